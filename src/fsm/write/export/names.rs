//! Identifiers and comments, made of names that may have any character.

use std::collections::BTreeMap;

use crate::util::wording::is_unprintable;

const MAX_NAME_LENGTH: usize = 60;
const MAX_COMMENT_LENGTH: usize = 200;

/// The names that are in use, each with the last number that was added to it to make another.
#[derive(Default)]
pub(in crate::fsm::write) struct Taken(BTreeMap<String, usize>);

impl Taken {
    /// A new name, which its prefix keeps apart from keywords.
    pub(in crate::fsm::write) fn name(&mut self, prefix: &str, written: &str) -> String {
        self.unique(format!("{prefix}_{}", stem_of(written)))
    }

    /// A name that is in use gets a number.
    pub(in crate::fsm::write) fn unique(&mut self, stem: String) -> String {
        let mut name = stem.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry(stem.clone()).or_default();
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// What an identifier can keep of a name: `P[1].x` becomes `P_1_x`.
pub(in crate::fsm::write) fn stem_of(written: &str) -> String {
    let words = written.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '_');
    let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    stem.truncate(MAX_NAME_LENGTH);
    stem
}

/// The start of a text, with a space for each line break and invisible character.
pub(in crate::fsm::write) fn on_one_line(text: &str) -> String {
    let visible = |mark: char| if is_unprintable(mark) || mark.is_whitespace() { ' ' } else { mark };
    let mut kept = String::from_iter(text.chars().take(MAX_COMMENT_LENGTH).map(visible));
    if text.chars().nth(MAX_COMMENT_LENGTH).is_some() {
        kept += "...";
    }
    kept
}
