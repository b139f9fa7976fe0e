//! The `groundcheck:` comments, which say what a notation has no way to say.

use super::spellings::quoted_length;
use super::words::{inside, lines, name, outside, place, split, variable};
use crate::source::{ParseError, Span};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

const MARK: &str = "groundcheck";

/// Each declaration's first word, and how the rest is written.
pub(super) const FORMS: &[(&str, &str)] = &[
    ("terminal", "DONE, FAILED"),
    ("recovery", "IDLE"),
    ("init", "IDLE"),
    ("var", "tries 0..3 = 0"),
    ("input", "level 0..100"),
    ("const", "N = 3"),
    ("chan", "data 2 of 0..1 lossy"),
    ("process", "Worker[N]"),
    ("fair", "strong Worker"),
    ("rendezvous", "request, reply"),
    ("broadcast", "reset"),
    ("interleaved", "timeout"),
    ("never", "BROKEN"),
    ("always", "tries <= 3 || in(FAILED)"),
    ("before", "approve -> LIVE"),
    ("forbid", "DRAFT -> PAID on pay"),
    ("leads-to", "SENT -> DONE"),
    ("can-reach", "SENT -> DONE"),
    ("sequence", "open, write, close"),
    ("atomicity", "debit, credit -> commit, rollback"),
    ("resource", "mutex -> lock, unlock"),
    ("entry", "BUSY = lock"),
    ("exit", "BUSY = unlock"),
    ("range", "rpm 0..0 when OPEN"),
    ("cost", "DEPOT -> HUB : road = 8"),
    ("budget", "100"),
    ("weight", "SENT -> LOST : drop = 0.1"),
    ("probability", "DONE >= 0.9"),
    ("deadline", "HOT = 3"),
    ("ticks", "second"),
    ("concurrent", "pay, cancel"),
    ("independent", "pay, ship"),
    ("idempotent", "pay"),
    ("allow", "S5, A1"),
    ("map", "OLD -> NEW"),
    ("removed", "legacy_login"),
    ("simpler", ""),
    ("states", "IDLE, BUSY"),
    ("name", "s1 \"Awaiting payment\""),
    ("sketch", "false"),
    ("invariant", "{ \"kind\": \"never-states\", \"states\": [\"BROKEN\"] }"),
];

/// Other first words, each with the usual one.
const SYNONYMS: &[(&str, &str)] = &[
    ("channel", "chan"),
    ("constant", "const"),
    ("tick", "ticks"),
    ("maxTicks", "deadline"),
    ("onEntry", "entry"),
    ("onExit", "exit"),
    ("var-in-range", "range"),
];

#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    /// Such as `terminal`.
    pub word: &'a str,
    pub rest: &'a str,
    pub span: Span,
}

/// The declarations in the text of a comment, which starts after the comment's own mark. They stand one to a line,
/// or with `;` between them.
pub(super) fn in_comment<'a>(text: &'a str, comment: &'a str) -> Vec<Declaration<'a>> {
    let Some((_, body)) =
        comment.trim_start().split_at_checked(MARK.len()).filter(|(mark, _)| mark.eq_ignore_ascii_case(MARK))
    else {
        return Vec::new();
    };
    let (has_colon, body) = (body.trim_start().starts_with(':'), body.trim_start().trim_start_matches(':'));
    let all = if body.trim_start().starts_with('{') {
        vec![body.trim()]
    } else {
        // Each line of a comment may have the mark again.
        let unmarked = |line: &'a str| line.trim_start().strip_prefix("groundcheck:").unwrap_or(line);
        lines(body).flat_map(|line| split(unmarked(line), &[";"])).collect()
    };
    let declaration = |line: &'a str| {
        let (word, rest) = line
            .split_at(line.find(|mark: char| !mark.is_alphanumeric() && mark != '-').unwrap_or(line.len()));
        Declaration {
            word,
            rest: rest.trim_start().trim_start_matches([':', '=']).trim(),
            span: place(text, line).into(),
        }
    };
    // The marks that hide claims from their check are not about a machine.
    let all = Vec::from_iter(
        all.into_iter().filter(|line| !line.is_empty() && !line.starts_with("ignore")).map(declaration),
    );
    // Without the colon, it may be a remark about groundcheck.
    if has_colon || all.first().is_some_and(Declaration::is_known) { all } else { Vec::new() }
}

/// The declarations in the lines of a diagram or of code that have a comment with this mark.
pub(super) fn in_lines<'a>(text: &'a str, block: &'a str, mark: &str) -> Vec<Declaration<'a>> {
    lines(block)
        .filter_map(|line| line.split_once(mark))
        .flat_map(|(_, comment)| in_comment(text, comment))
        .collect()
}

/// The names in a list with commas.
pub(super) fn names(list: &str) -> Vec<String> {
    items(list).into_iter().map(name).collect()
}

/// The name with which a text starts, and what follows it.
pub(super) fn first_name(text: &str) -> Option<(String, &str)> {
    let end = if text.starts_with('"') {
        quoted_length(text)
    } else {
        text.find(|mark: char| mark.is_whitespace() || "=:[{".contains(mark)).unwrap_or(text.len())
    };
    Some((variable(&text[..end])?, &text[end..]))
}

/// What is in the square brackets with which a text starts, and what follows them.
pub(super) fn first_index(text: &str) -> Option<(&str, &str)> {
    let end = outside(text).nth(1)? + 1;
    Some((inside(text.get(..end)?, ['[', ']'])?, &text[end..]))
}

/// The parts of a list with commas, as they are written.
pub(super) fn items(list: &str) -> Vec<&str> {
    let list = list.trim();
    let list = list
        .strip_prefix('[')
        .and_then(|list| list.strip_suffix(']'))
        .filter(|inner| inner.starts_with('"'))
        .unwrap_or(list);
    split(list, &[","]).into_iter().filter(|part| !part.is_empty()).collect()
}

pub(super) fn malformed(declaration: &Declaration) -> ParseError {
    let word = quoted(declaration.word);
    match FORMS.iter().find(|(word, _)| declaration.is(word)) {
        Some((word, rest)) => ParseError::new(
            declaration.span,
            format!("this `{word}` declaration cannot be read, or repeats another"),
            format!("Write it as `{word} {rest}`."),
        ),
        None => ParseError::new(
            declaration.span,
            format!("{word} is nothing that can be declared"),
            suggest(declaration.word, FORMS.iter().map(|(word, _)| *word)),
        ),
    }
}

pub(super) fn unknown_state<'a>(
    name: &str,
    span: Span,
    states: impl Iterator<Item = &'a str> + Clone,
) -> ParseError {
    ParseError::new(span, format!("there is no state {}", quoted(name)), suggest(name, states))
}

impl Declaration<'_> {
    pub(super) fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
            || SYNONYMS.iter().any(|&(other, usual)| usual == word && self.word.eq_ignore_ascii_case(other))
    }

    /// Whether it is `terminal -`, which keeps any end from being inferred.
    pub(super) fn says_no_end(&self) -> bool {
        self.is("terminal") && self.rest == "-"
    }

    pub(super) fn is_known(&self) -> bool {
        FORMS.iter().any(|(word, _)| self.is(word))
    }

    /// The lists on the two sides of `->`. With no arrow, the second is empty.
    pub(super) fn sides(&self) -> [Vec<String>; 2] {
        match split(self.rest, &["->"])[..] {
            [left, right] => [names(left), names(right)],
            _ => [names(self.rest), Vec::new()],
        }
    }
}
