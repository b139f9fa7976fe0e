//! The states that stand on one side of an arrow, such as `approved (by an admin) | rejected`.

use std::collections::HashSet;

use super::tokens::{Kind, Token};
use crate::fsm::notation::words::{is_among, place};
use crate::fsm::state_words::sounds_like_state;
use crate::util::identifier::letters_and_digits;

const MAX_NAME_WORDS: usize = 4;
/// An arrow between two groups is a step for each pair of their names, so their size is bounded.
const MAX_NAMES: usize = 30;
/// Words with which a remark follows a name.
const CONNECTIVES: &[&str] = &[
    "when", "on", "if", "after", "via", "by", "upon", "once", "with", "without", "until", "is", "are", "as",
    "for", "because", "unless", "only", "at", "through", "due", "while", "before", "requires", "and", "then",
    "+",
];

/// After these, "for" and "on" are part of the name, as in "out for delivery".
const BEFORE_FOR: &[&str] = &["ready", "waiting", "wait", "out", "up"];

/// The keys of the names that are surely states.
pub(super) type Known = HashSet<String>;

/// What the spellings of one name have in common, as `In Progress` and `IN_PROGRESS` do.
pub(in crate::fsm::notation) fn key(name: &str) -> String {
    letters_and_digits(name)
}

#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub text: &'a str,
    /// The bracket that it stands in, as in `[Idle]`.
    pub bracket: Option<char>,
    /// What is said after it, in brackets or after a word such as "when".
    pub remark: &'a str,
}

#[derive(Clone)]
pub(super) struct Group<'a> {
    pub names: Vec<Name<'a>>,
    /// What stands in brackets before the first name, as in `→ (pay) Paid`.
    pub label: &'a str,
    pub column: usize,
    /// The column after the last name, and that after its remark.
    pub name_end: usize,
    pub end: usize,
}

/// Whether a word is written as code writes a constant, such as `PAID` or `on_hold`.
pub(super) fn is_constant(word: &str) -> bool {
    word.contains('_') || is_upper_case(word)
}

pub(super) fn is_upper_case(text: &str) -> bool {
    text.len() > 1 && text.starts_with(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// Whether a text could be the name of a state, as a call, a file or a sentence could not.
pub(super) fn is_name(text: &str) -> bool {
    let is_file = text.rsplit_once('.').is_some_and(|(_, ending)| {
        (1..=4).contains(&ending.len()) && ending.chars().all(|mark| mark.is_ascii_lowercase())
    });
    let is_code = text.starts_with('_')
        || (text.contains('.') && text.contains('_') && text.contains(char::is_lowercase));
    let is_plain = |mark: char| mark.is_alphanumeric() || !mark.is_ascii() || " _-.:='&".contains(mark);
    text.split_whitespace().count() <= MAX_NAME_WORDS
        && text.chars().count() <= 48
        && text.contains(char::is_alphanumeric)
        && text.chars().all(is_plain)
        && !is_file
        && !is_code
}

/// Divides words into a name and the remark that follows it, as in "running when a worker is free".
fn name_and_remark<'a>(words: &'a str, known: &Known) -> (&'a str, &'a str) {
    if known.contains(&key(words)) {
        return (words, "");
    }
    let all = Vec::from_iter(words.split_whitespace());
    for (position, word) in all.iter().enumerate().skip(1) {
        let is_lower = |word: &&str| word.starts_with(char::is_lowercase);
        // In "Ready for Review", the capitals show that all is one name.
        let is_title = all[0].starts_with(char::is_uppercase)
            && !is_constant(all[0])
            && position + 2 == all.len()
            && !is_lower(&all[position + 1]);
        let is_one_phrase =
            is_title || (is_among(all[position - 1], BEFORE_FOR) && ["for", "on"].contains(word));
        let is_connective = CONNECTIVES.contains(word) && position + 1 < all.len() && !is_one_phrase;
        let leaves_constant = is_constant(all[position - 1]) && all[position - 1].len() > 3 && is_lower(word);
        let ends_sentence = position + 1 == all.len() && CONNECTIVES[..6].contains(word) && all.len() > 2;
        if is_connective || leaves_constant || ends_sentence {
            let (name, remark) = words.split_at(place(words, word).start);
            return (name.trim_end(), remark);
        }
    }
    (words, "")
}

pub(super) fn without_markup<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    &tokens[tokens.iter().take_while(|token| token.kind == Kind::Markup).count()..]
}

/// The group with which some tokens start, and the tokens after it.
pub(super) fn read_group<'t, 'a>(
    tokens: &'t [Token<'a>],
    known: &Known,
) -> Option<(Group<'a>, &'t [Token<'a>])> {
    let column = tokens.first()?.column;
    let mut rest = without_markup(tokens);
    let mut label = "";
    if let [first, later @ ..] = rest
        && let Kind::Brackets(_, inner) = first.kind
        && !known.contains(&key(inner))
        && without_markup(later).first().is_some_and(|next| {
            next.kind == Kind::Words && (known.contains(&key(next.text)) || !next.text.contains(' '))
        })
    {
        (label, rest) = (inner, later);
    }
    let mut group = Group { names: Vec::new(), label, column, name_end: column, end: column };
    rest = group.add_name(rest, known)?;
    while let [or, later @ ..] = without_markup(rest)
        && or.kind == Kind::Or
    {
        // As in "a, b, or c".
        let later = if later.first().is_some_and(|next| next.kind == Kind::Or) { &later[1..] } else { later };
        if !group.is_continued_by(or, later, known) {
            break;
        }
        rest = group.add_name(later, known)?;
    }
    if group.names.len() > MAX_NAMES { None } else { Some((group, without_markup(rest))) }
}

impl<'a> Group<'a> {
    /// A group for a dash after an arrow, which says that no state follows.
    pub(super) fn nothing(column: usize) -> Self {
        let names = vec![Name { text: "∅", bracket: None, remark: "" }];
        Self { names, label: "", column, name_end: column, end: column }
    }

    pub(super) fn has_distant_remark(&self) -> bool {
        const MAX_GAP_AND_BRACKETS: usize = 5;
        self.end > self.name_end + self.names[0].remark.len() + MAX_GAP_AND_BRACKETS
    }

    /// Adds the name with which the tokens start, and gives the tokens after it.
    fn add_name<'t>(&mut self, tokens: &'t [Token<'a>], known: &Known) -> Option<&'t [Token<'a>]> {
        let (first, rest) = without_markup(tokens).split_first()?;
        match first.kind {
            Kind::Words => {
                let words = first.text.strip_prefix("or ").unwrap_or(first.text);
                let (text, remark) = name_and_remark(words, known);
                self.names.push(Name { text, bracket: None, remark });
            }
            Kind::Brackets(bracket, inner) => self.add_bracketed(bracket, inner),
            _ => return None,
        }
        (self.name_end, self.end) = (first.end_column, first.end_column);
        let mut rest = rest;
        // As in "`locked` on a timeout".
        if let [next, later @ ..] = without_markup(rest)
            && next.kind == Kind::Words
            && next.column <= first.end_column + 3
            && next.text.split_once(' ').is_some_and(|(word, _)| ["on", "when", "+"].contains(&word))
            && without_markup(later).is_empty()
        {
            self.names.last_mut()?.remark = next.text;
            rest = later;
        }
        while let [next, later @ ..] = without_markup(rest)
            && let Kind::Brackets(bracket, inner) = next.kind
        {
            let last = self.names.last_mut()?;
            // In `[Failed]    [Stopped]`, the second is another state.
            let is_apart = next.column > self.end + 1;
            if is_apart
                && last.bracket.is_some()
                && (last.bracket == Some(bracket) || bracket == '[' || inner == "none")
            {
                break;
            }
            if let Some(other) = inner.strip_prefix("or ").map(|other| other.trim_matches('`'))
                && is_name(other)
                && (!other.contains(' ') || known.contains(&key(other)))
            {
                self.names.push(Name { text: other, bracket: None, remark: "" });
            } else if last.remark.is_empty() {
                // Square brackets are kept, since they make a guard.
                last.remark = if bracket == '[' { next.text } else { inner };
            } else {
                break;
            }
            self.end = next.end_column;
            rest = later;
        }
        Some(rest)
    }

    /// Brackets hold one name, or a choice such as `{done, failed}`.
    fn add_bracketed(&mut self, bracket: char, inner: &'a str) {
        let trimmed = |text: &'a str| text.trim().trim_matches(['`', '"', '\'']);
        let parts = inner.split([',', '|', '/']).flat_map(|part| part.split(" or "));
        let parts = Vec::from_iter(parts.map(trimmed));
        let is_one_word = |part: &&str| is_name(part) && !part.contains(' ');
        let is_choice = parts.iter().all(is_one_word)
            && (bracket == '{'
                || inner.contains('|')
                || parts.iter().any(|part| sounds_like_state(part) || is_constant(part)));
        if parts.len() > 1 && is_choice {
            self.names.extend(parts.into_iter().map(|text| Name { text, bracket: None, remark: "" }));
            return;
        }
        let (text, remark) = inner.split_once(" (").unwrap_or((inner, ""));
        self.names.push(Name {
            text: trimmed(text),
            bracket: Some(bracket),
            remark: remark.trim_end_matches(')'),
        });
    }

    /// Whether what follows a comma, a slash or an "or" is another state, and not more of the sentence.
    fn is_continued_by(&self, or: &Token, later: &[Token<'a>], known: &Known) -> bool {
        let (Some(last), Some(next)) = (self.names.last(), without_markup(later).first()) else {
            return false;
        };
        let text = match next.kind {
            Kind::Words => name_and_remark(next.text.strip_prefix("or ").unwrap_or(next.text), known).0,
            Kind::Brackets(bracket, _) => return last.bracket == Some(bracket) || or.text != ",",
            _ => return false,
        };
        // In "failed when it times out or crashes", the remark goes on.
        let is_in_remark = last.remark.split(' ').next().is_some_and(|word| is_among(word, CONNECTIVES))
            && self.end == self.name_end;
        if known.contains(&key(text)) || (or.text.ends_with('|') && is_name(text)) {
            return true;
        }
        let is_alike = is_upper_case(text) == is_upper_case(last.text)
            && text.starts_with(char::is_uppercase) == last.text.starts_with(char::is_uppercase)
            && text.is_ascii() == last.text.is_ascii();
        let is_marked = later[0].kind == Kind::Markup;
        let is_short = !text.contains(' ') || text.starts_with(char::is_uppercase) || sounds_like_state(text);
        is_name(text) && (is_marked || (is_alike && is_short && !is_in_remark))
    }
}
