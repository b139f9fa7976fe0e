//! The labels by which a document shows a machine before and after a change.

use super::words::{lines, lower_words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm) enum Version {
    Before,
    After,
}

const WORDS: [(&[&str], Version); 2] = [
    (&["before", "old", "current", "currently", "existing", "original", "today"], Version::Before),
    (&["after", "new", "proposed", "refactored", "simplified", "revised"], Version::After),
];
/// What may follow "before" and "after". "After payment" is about the machine's own steps.
const CHANGE: &[&str] = &[
    "refactor", "refactoring", "change", "changes", "fix", "rewrite", "state", "machine", "diagram", "table",
    "it", "we", "new",
];
const BOTH: &[&str] = &["and", "vs", "versus", "after"];
/// A line this short is a label, and counts over the heading.
const MAX_SHORT_WORDS: usize = 4;
const MAX_LABEL_WORDS: usize = 14;

/// The headings that a place in a document is under, each with its level and what it says.
#[derive(Default)]
pub(super) struct Headings(Vec<(usize, Option<Version>)>);

impl Headings {
    /// Whether a machine is labelled as before or after a change: by a diagram's own title, the line that leads into
    /// it, or else the innermost heading that says. `above` is the text since the previous machine.
    pub(super) fn version(&mut self, above: &str, machine: &str) -> Option<Version> {
        for heading in above.lines().filter(|line| line.starts_with('#')) {
            let level = heading.bytes().take_while(|&mark| mark == b'#').count();
            self.0.retain(|&(outer, _)| outer < level);
            self.0.push((level, of_label(heading)));
        }
        let title = lines(machine)
            .take(5)
            .find_map(|line| line.trim().strip_prefix("title:").or(line.trim().strip_prefix("%% ")));
        let is_words = |line: &&str| {
            line.contains(char::is_alphabetic)
                && !["```", "~~~", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark))
        };
        let lead = above.lines().rfind(is_words).filter(|lead| !lead.starts_with('#'));
        // The first heading is the title, such as "A new checkout", and says nothing of one machine.
        let heading = self
            .0
            .iter()
            .rev()
            .filter(|&&(level, _)| level > 1 || self.0.len() == 1)
            .find_map(|&(_, version)| version);
        let is_label = lead.is_some_and(|lead| lead.split_whitespace().count() <= MAX_SHORT_WORDS);
        let title = title.filter(|title| !title.starts_with("groundcheck")).and_then(of_label);
        let lead = lead.and_then(of_label);
        if is_label { title.or(lead).or(heading) } else { title.or(heading).or(lead) }
    }
}

/// The version that a label names. Its first such word decides, unless the label names both, as "Before and
/// after" does.
fn of_label(label: &str) -> Option<Version> {
    if label.split_whitespace().count() > MAX_LABEL_WORDS {
        return None;
    }
    let clauses = label.split([':', '(', ')', ',', '—', '–']).flat_map(|clause| clause.split(" - "));
    let found = clauses.map(lower_words).find_map(|mut words| {
        words.retain(|word| !["the", "this", "our"].contains(&&**word));
        words.iter().enumerate().find_map(|(at, word)| {
            let next = words.get(at + 1).map(String::as_str);
            let says = |(known, _): &&(&[&str], Version)| {
                known.contains(&&**word)
                    && (word != known[0]
                        || next.is_none_or(|next| CHANGE.contains(&next) || BOTH.contains(&next)))
            };
            WORDS
                .iter()
                .find(says)
                .map(|&(_, version)| next.is_none_or(|next| !BOTH.contains(&next)).then_some(version))
        })
    });
    found.flatten()
}
