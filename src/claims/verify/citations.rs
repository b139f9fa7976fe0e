//! Whether a symbol, code or words are at the lines that are cited for them.

use super::contents::{as_stated, if_nowhere, quotation_not_found};
use super::outcome::{Checked, Fault, Outcome};
use super::project::OpenFile;
use super::{Verifier, citation_evidence, fixes, line_ranges, places};
use crate::claims::ReasonCode;
use crate::claims::mention::{LineMention, Symbol};
use crate::claims::statement::{Attribution, ContentClaim, Naming, Statement, Subject, Wording};
use crate::code::{CodeFile, Extent, Likeness, Lines, Placement, extension, is_source};
use crate::report::DraftFix;
use crate::util::identifier::names_in;
use crate::util::wording::quoted;

/// "Around line 40" may be off by this many lines.
const APPROXIMATE_LINES: u64 = 10;
/// A range that starts at its definition may end this far past the file, since people guess the end.
const FORGIVEN_LINES: u64 = 20;
/// A shorter word that a file lacks may be the author's own abbreviation.
const LONG_WORD: usize = 6;
/// A quote with more lines is often condensed on purpose.
const SHORT_QUOTE_LINES: usize = 12;
const LANGUAGE_FAMILIES: &[&[&str]] = &[
    &["ts", "tsx", "mts", "js", "jsx", "mjs", "cjs", "typescript", "javascript", "vue", "svelte"],
    &["py", "python"],
    &["rs", "rust"],
    &["go", "golang"],
    &["sh", "bash", "zsh", "shell"],
    &["json", "jsonc"],
    &["yaml", "yml"],
    &["sql"],
    &["text"],
];

/// One claim, held against one of the files that it may be about.
pub(super) struct Citation<'c, 'a> {
    pub verifier: &'c Verifier<'a>,
    pub statement: &'c Statement,
    pub claim: &'c ContentClaim,
    pub lines: &'c LineMention,
    pub file: &'c OpenFile<'a>,
    is_only_file: bool,
}

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &ContentClaim,
    lines: &LineMention,
    files: &[OpenFile<'a>],
) -> Checked<'a> {
    let mut outcomes = Vec::new();
    let mut is_open_for_some_file = false;
    for file in files {
        match (Citation { verifier, statement, claim, lines, file, is_only_file: files.len() == 1 })
            .verify()?
        {
            Some(outcome) => outcomes.push(outcome),
            None => is_open_for_some_file = true,
        }
    }
    let Some(outcome) = Outcome::best(outcomes) else { return Ok(None) };
    if !outcome.has_fault() {
        return Ok(Some(outcome));
    }
    // Lines with no file of their own may be of another file nearby.
    if claim.place.naming != Naming::Direct {
        let others = places::open_others(verifier, &claim.place.other_files)?;
        if let Some(other) = others.iter().find(|file| is_there(&claim.subject.value, file, lines)) {
            return Ok(Some(Outcome::Confirmed(Some(other.path))));
        }
    }
    let was_found_elsewhere_in_file =
        matches!(&outcome, Outcome::Refuted(fault) if fault.finding.evidence.contains_key("line"));
    Ok(if is_open_for_some_file && !was_found_elsewhere_in_file { None } else { Some(outcome) })
}

pub(super) fn is_there(subject: &Subject, file: &CodeFile, lines: &LineMention) -> bool {
    matches!(placement(subject, file, lines), Placement::There)
}

pub(super) fn placement(subject: &Subject, file: &CodeFile, lines: &LineMention) -> Placement {
    let slack = if lines.is_approximate { APPROXIMATE_LINES } else { 0 };
    let widen = |lines: &Lines| Lines {
        first: lines.first.saturating_sub(slack).max(1),
        last: lines.last.saturating_add(slack),
    };
    let in_ranges = |ranges: &[Lines]| match subject {
        Subject::Symbol(symbol) => symbol_placement(symbol, file, ranges),
        Subject::Quotation(words) => file.place_words(words, ranges),
        Subject::Code(code) | Subject::Block { code, .. } => match file.place_quote(code, ranges) {
            Placement::Nowhere(_) if file.likeness(code, ranges[0]) == Likeness::Same => Placement::There,
            placement => placement,
        },
    };
    match in_ranges(&lines.ranges) {
        Placement::Moved(_) if slack > 0 => in_ranges(&lines.ranges.iter().map(widen).collect::<Vec<_>>()),
        placement => placement,
    }
}

fn symbol_placement(symbol: &Symbol, file: &CodeFile, ranges: &[Lines]) -> Placement {
    // A member is as well cited by the line on which its type starts.
    let is_at_owner = || {
        let definitions = symbol.owners.last().map(|owner| file.definitions(owner)).unwrap_or_default();
        definitions.iter().any(|&line| ranges.iter().any(|cited| cited.first == line as u64))
    };
    match file.place_symbol(&symbol.name, ranges) {
        Placement::Moved(_) if is_at_owner() || is_label_of_block(&symbol.name, file, ranges[0]) => {
            Placement::There
        }
        placement => placement,
    }
}

/// Whether the cited lines are in a block that a string names, as in `case 'open':` or `route('open', () => {`.
fn is_label_of_block(name: &str, file: &CodeFile, cited: Lines) -> bool {
    let in_strings = file.uses_in_code(name).filter(|(_, before, _)| before.ends_with(['"', '\'']));
    let Some((line, ..)) = in_strings.take_while(|(line, ..)| (*line as u64) < cited.first).last() else {
        return false;
    };
    // The call's first argument may be on a line of its own.
    let start = if file.line(line - 1).ends_with('(') { line - 1 } else { line };
    cited.first <= file.extent(start).last as u64
}

/// Whether a code span is a formula or a description: it has three plain words in a row, or a placeholder.
pub(super) fn is_prose(code: &str) -> bool {
    let outside_strings: String = code.split(['"', '\'']).step_by(2).collect();
    let words: Vec<&str> = outside_strings.split(' ').collect();
    let is_plain = |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_placeholder = |part: &str| part.starts_with('<') && part.ends_with('>');
    let starts_with_keywords = words.len() > 2 && words[..2].iter().all(is_plain);
    (words.windows(3).any(|three| three.iter().all(is_plain)) && !starts_with_keywords)
        || code.ends_with("_*")
        || code.contains("><")
        || is_route_or_citation(code)
        || code.split(['.', ' ', '/']).any(is_placeholder)
        || !code.is_ascii() && !code.contains(['"', '\'', '…'])
}

/// `POST /orders`, or a place such as `.env.example:38` whose file has no name that is known as one.
fn is_route_or_citation(code: &str) -> bool {
    let is_route = matches!(code.split_once(' '), Some(("GET" | "POST" | "PUT" | "PATCH" | "DELETE", _)));
    let is_citation = code.rsplit_once(':').is_some_and(|(file, lines)| {
        file.contains(['.', '/'])
            && !file.contains(' ')
            && lines.starts_with(|digit: char| digit.is_ascii_digit())
    });
    is_route || is_citation
}

impl<'a> Citation<'_, 'a> {
    fn verify(&self) -> Checked<'a> {
        let subject = &self.claim.subject.value;
        let placement = placement(subject, self.file, self.lines);
        if let Some(fault) = line_ranges::out_of_range(self.file, &self.lines.ranges) {
            let outcome = self.past_the_end(fault, &placement);
            let is_in_doubt = line_ranges::may_fit_other_file(self.verifier, &self.claim.place, self.lines)?;
            return Ok(if is_in_doubt { outcome.map(Outcome::at_most_warning) } else { outcome });
        }
        let outcome = self.as_read(placement.clone())?;
        if matches!(outcome, Some(Outcome::Refuted(_)))
            && !citation_evidence::is_beyond_doubt(self, &placement)?
        {
            return Ok(outcome.map(Outcome::at_most_warning));
        }
        Ok(outcome)
    }

    /// The outcome if the words mean just what they were taken to.
    fn as_read(&self, placement: Placement) -> Checked<'a> {
        let subject = &self.claim.subject.value;
        Ok(match (&placement, subject) {
            (Placement::There, Subject::Symbol(symbol)) if self.is_only_in_comment(&symbol.name) => {
                Some(Outcome::Unchecked(ReasonCode::RelationNotSeen))
            }
            (Placement::There, Subject::Symbol(symbol)) => {
                Some(as_stated(self.verifier, self.claim, symbol, self.file)?)
            }
            (Placement::There, _) => Some(Outcome::Confirmed(Some(self.file.path))),
            (Placement::Moved(_), Subject::Block { .. }) => Some(self.moved_block(placement)),
            (Placement::Moved(_), _) if self.is_for_rival() => None,
            (Placement::Moved(_), _) => self.moved(placement),
            (Placement::Nowhere(_), Subject::Symbol(symbol)) => {
                self.absent_symbol(symbol, placement, self.is_for_rival())?
            }
            (Placement::Nowhere(_), Subject::Quotation(words)) => match self.claim.attribution {
                Attribution::Explicit => Some(Outcome::Refuted(quotation_not_found(words, self.file))),
                _ => Some(Outcome::Warning(quotation_not_found(words, self.file))),
            },
            (Placement::Nowhere(_), Subject::Code(code)) => self.absent_code(code, placement),
            (Placement::Nowhere(_), Subject::Block { code, language }) => {
                Some(self.absent_block(code, language, placement))
            }
        })
    }

    /// Whether the lines may be meant for something else that the sentence names.
    pub(super) fn is_for_rival(&self) -> bool {
        self.claim.rivals.iter().any(|rival| is_there(rival, self.file, self.lines))
    }

    /// Whether the cited lines have a name in a comment, and no code at or around them has it.
    fn is_only_in_comment(&self, name: &str) -> bool {
        let is_cited = |line: usize| self.lines.ranges.iter().any(|cited| cited.is_near(line));
        let starts_in_definition = |&line: &usize| {
            let Extent { first, last } = self.file.extent(line);
            self.lines.ranges.iter().any(|cited| (first as u64..=last as u64).contains(&cited.first))
        };
        let in_code = || self.file.uses_in_code(name).map(|(line, ..)| line);
        in_code().next().is_none()
            || (!in_code().any(is_cited)
                && self.file.uses(name).any(|(line, ..)| is_cited(line))
                && !self.file.definitions(name).iter().any(starts_in_definition))
    }

    /// None if the claim about the lines alone can say as much.
    fn past_the_end(&self, mut fault: Fault, placement: &Placement) -> Option<Outcome<'a>> {
        let is_proposed = self.statement.wording == Wording::WorkItem
            && matches!(self.claim.subject.value, Subject::Block { .. });
        let is_lost = matches!(placement, Placement::Nowhere(_))
            && (self.claim.attribution < Attribution::Explicit || self.claim.place.naming != Naming::Direct);
        if is_lost || is_proposed || self.claim.attribution == Attribution::Topic {
            return None;
        }
        *fault.finding = placement.with_real_line(*fault.finding, &self.subject_in_message());
        fault.fixes.extend(self.fix(placement));
        let starts_definition = |lines: &Lines| match &self.claim.subject.value {
            Subject::Symbol(symbol) => {
                self.file.definitions(&symbol.name).iter().any(|&line| lines.first.abs_diff(line as u64) <= 2)
            }
            _ => false,
        };
        let count = self.file.line_count() as u64;
        let is_forgiven = |lines: &Lines| {
            lines.first <= count && lines.last <= count + FORGIVEN_LINES && starts_definition(lines)
        };
        let is_nearly_right = matches!(placement, Placement::There)
            && line_ranges::ends_slightly_late(self.verifier, self.file, self.lines);
        Some(if is_nearly_right || self.lines.ranges.iter().all(is_forgiven) {
            Outcome::Warning(fault)
        } else {
            Outcome::Refuted(fault)
        })
    }

    fn moved(&self, placement: Placement) -> Option<Outcome<'a>> {
        let subject = &self.claim.subject.value;
        let is_tied = match (self.claim.attribution, subject) {
            (Attribution::Topic, _) => false,
            (Attribution::Adjacent, Subject::Symbol(symbol)) => symbol.is_distinctive(),
            (_, Subject::Code(code)) => !is_route_or_citation(code),
            _ => true,
        };
        if !is_tied || citation_evidence::shares_block(self, &placement) {
            return None;
        }
        Some(Outcome::Refuted(self.misplaced(placement)))
    }

    /// A line or two that the file has elsewhere may be what is proposed for this place too.
    fn moved_block(&self, placement: Placement) -> Outcome<'a> {
        let is_short =
            matches!(&self.claim.subject.value, Subject::Block { code, .. } if code.lines().count() < 3);
        if is_short && self.statement.wording == Wording::WorkItem {
            return Outcome::Unchecked(ReasonCode::ProposedCode);
        }
        // A quote that starts inside the range and goes on past it leads the reader to the right place.
        let starts_inside =
            matches!(&placement, Placement::Moved(real) if self.lines.ranges[0].contains(real.line));
        let fault = self.misplaced(placement);
        // A step shows the code that it is to leave there.
        if starts_inside || self.statement.wording == Wording::WorkItem {
            Outcome::Warning(fault.without_safe_fixes())
        } else {
            Outcome::Refuted(fault)
        }
    }

    fn absent_symbol(&self, symbol: &Symbol, placement: Placement, is_for_rival: bool) -> Checked<'a> {
        let if_nowhere = || if_nowhere(self.verifier, self.claim, symbol, std::slice::from_ref(self.file));
        if self.claim.attribution < Attribution::Explicit {
            return if_nowhere();
        }
        let fault = self.misplaced(placement);
        // If some other file has it, the lines may be of that file, or of another thing in the sentence.
        let is_certain = self.claim.place.naming == Naming::Direct && !is_for_rival;
        Ok(if is_certain || if_nowhere()?.is_some() {
            Some(Outcome::Refuted(fault))
        } else if is_for_rival {
            None
        } else {
            Some(Outcome::Warning(fault))
        })
    }

    fn absent_code(&self, code: &str, placement: Placement) -> Option<Outcome<'a>> {
        if !is_source(self.file.path)
            || is_prose(code)
            || names_in(code).next().is_none()
            || self.claim.attribution == Attribution::Topic
        {
            return None;
        }
        // Prose shortens and rewords code, and a word or a number that the file lacks shows more than that.
        let is_certain =
            self.claim.attribution == Attribution::Explicit && self.claim.place.naming == Naming::Direct;
        let is_reworded = code.ends_with("== true") || code.ends_with("== false");
        let is_nowhere =
            |word: &str| word.len() >= LONG_WORD && self.verifier.search.is_nowhere(word).unwrap_or(false);
        let is_invented = !is_reworded && self.unknown_words(code).any(|word| is_certain || is_nowhere(word));
        let fault = self.misplaced(placement);
        Some(if is_invented { Outcome::Refuted(fault) } else { Outcome::Warning(fault) })
    }

    /// The names and numbers of some code that the file does not have.
    pub(super) fn unknown_words<'t>(&self, code: &'t str) -> impl Iterator<Item = &'t str> {
        code.lines().flat_map(|line| names_in(self.file.code_of(line))).filter(|word| !self.file.has(word))
    }

    fn absent_block(&self, code: &str, language: &str, placement: Placement) -> Outcome<'a> {
        let family = |name: &str| LANGUAGE_FAMILIES.iter().position(|family| family.contains(&name));
        if self.statement.wording == Wording::WorkItem {
            return Outcome::Unchecked(ReasonCode::ProposedCode);
        }
        if family(language).is_some() && family(language) != family(extension(self.file.path)) {
            return Outcome::Unchecked(ReasonCode::OtherCode);
        }
        let has_every_line = matches!(placement, Placement::Nowhere(None));
        let mut fault = self.misplaced(placement);
        // One block for several places is a pattern, and no quote of any of them.
        let is_pattern = self.lines.ranges.len() > 1;
        let is_sketch = code.lines().count() > SHORT_QUOTE_LINES || code.contains("...");
        let is_condensed = is_sketch && self.unknown_words(code).all(|word| word.len() < LONG_WORD);
        if is_pattern || (is_condensed && !has_every_line) {
            return Outcome::Warning(fault);
        }
        if has_every_line || self.file.likeness(code, self.lines.ranges[0]) == Likeness::Abridged {
            fault.finding.message =
                format!("the quoted code leaves out a part of {} without saying so", self.lines.ranges[0]);
            fault.finding.help = "Mark what is left out with `...`.".to_owned();
            return Outcome::Warning(fault);
        }
        Outcome::Refuted(fault)
    }

    fn subject_in_message(&self) -> String {
        match &self.claim.subject.value {
            Subject::Symbol(_) => quoted(
                self.verifier.document.source[self.claim.subject.span.clone()].trim_matches(['`', ' ']),
            ),
            Subject::Code(text) | Subject::Quotation(text) => quoted(text),
            Subject::Block { .. } => "the quoted code".to_owned(),
        }
    }

    fn fix(&self, placement: &Placement) -> Option<DraftFix> {
        let Self { claim, lines, file, .. } = self;
        let is_line_meant = match &claim.subject.value {
            Subject::Symbol(symbol) => fixes::is_line_meant(symbol, claim.relation, lines, file, placement),
            _ => true,
        };
        let is_file_meant = self.is_only_file && claim.place.naming != Naming::Earlier;
        let is_certain = is_file_meant && is_line_meant && claim.attribution == Attribution::Explicit;
        fixes::line_fix(self.verifier.document.source, self.lines, self.file, placement, is_certain)
    }

    /// `placement` is not `There`.
    fn misplaced(&self, placement: Placement) -> Fault {
        let fixes = self.fix(&placement).into_iter().collect();
        let remedy = "Copy it from the file, or say that it is proposed.";
        let found = self.file.misplaced(&self.subject_in_message(), placement, &self.lines.ranges, remedy);
        let (code, finding) = found.expect("only what is not there is misplaced");
        Fault { fixes, ..Fault::of(code, finding) }
    }
}
