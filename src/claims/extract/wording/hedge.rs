//! Whether a sentence has any word that may put what it names in another time, another project or doubt.
//!
//! The other rules ask which word governs a mention, and real sentences have more shapes than any rule knows. This one
//! does not ask. It never changes what a statement is taken to claim, and only keeps a doubtful one from being an error.

use super::verbs::{Action, MODALS, Verb};
use crate::claims::document::{Form, Sentence};

const HEDGES: &[&str] = &[
    "if", "unless", "was", "were", "new", "planned", "future", "later", "old", "previously", "formerly",
    "instead", "optional", "optionally", "example", "e.g", "upstream", "untracked", "uncommitted",
    "gitignored", "ignored", "local", "missing", "absent", "not", "no", "never", "before", "gone", "stale",
    "fixed", "scope", "suggested", "proposed", "recommended", "bumped", "raised", "lowered", "increased",
    "reduced", "changed",
];

pub(in crate::claims) fn is_hedged(sentence: &Sentence) -> bool {
    sentence.tokens.iter().filter(|token| token.form == Form::Word).any(|token| {
        let word = &*token.word;
        HEDGES.contains(&word)
            || MODALS.contains(&word)
            || word.ends_with("n't")
            || word.starts_with("pre-")
            || makes_or_removes_files(word)
    })
}

fn makes_or_removes_files(word: &str) -> bool {
    Verb::of(word).is_some_and(|verb| {
        matches!(verb.action, Action::Move | Action::Remove)
            || matches!(verb.base, "create" | "generate" | "produce")
    })
}
