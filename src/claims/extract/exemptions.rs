//! What one part of a document says that excuses a name in all others: it is to be made, or it is gone.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::code_blocks::is_proposed;
use super::wording::wording_at;
use crate::claims::document::{Document, LabelKind, Sentence, Site};
use crate::claims::statement::{Assertion, Statement, Wording};
use crate::code::extension;
use crate::limits::MAX_NESTING;
use crate::util::identifier::names_in;
use crate::workspace::join;

#[derive(Default)]
pub(in crate::claims) struct Exemptions {
    /// The paths that are to be made, with each start and each end of them.
    planned_paths: HashSet<String>,
    /// Whatever is in one of these is to be made too.
    planned_folders: HashSet<String>,
    removed_paths: HashSet<String>,
    /// The names that are proposed, in a sentence or in a code block.
    /// They are found when first asked for, since most documents never need them.
    planned_names: OnceLock<HashSet<String>>,
    /// The last part of each web address. A file of that name is in another project.
    linked_names: HashSet<String>,
    /// The starts of the sections that speak of creating something, or have tasks that are still open.
    creating_sections: HashSet<usize>,
    /// The document warns that its line numbers are of an earlier commit.
    pub warns_of_drift: bool,
}

/// A path as other mentions of it are compared.
fn plain(path: &str) -> String {
    join("", path.trim_start_matches(['@', '/']))
}

fn may_create(sentence: &Sentence) -> bool {
    sentence.has_any(&["create", "creates", "new"])
        || sentence.labels.iter().any(|label| label.kind == LabelKind::OpenTask)
}

/// "Line numbers may have drifted", "Drift check: run `git diff` first".
fn warns_of_drift(sentence: &Sentence) -> bool {
    let says = |phrase| (0..sentence.len()).any(|at| sentence.says(at, phrase));
    sentence.says(0, "drift check")
        || (says("line numbers")
            && sentence.has_any(&["drift", "drifted", "shift", "shifted", "approximate", "pinned", "stale"]))
}

fn proposed_names(document: &Document) -> HashSet<String> {
    let mut names = HashSet::new();
    for sentence in &document.sentences {
        for at in (0..sentence.len()).filter(|&at| sentence.is_code(at)) {
            if wording_at(Site { sentence, at }) == Wording::Proposed {
                let text = &sentence.tokens[at].text;
                names.extend(names_in(text).chain([text.trim_start_matches('/')]));
            }
        }
    }
    for block in &document.code_blocks {
        if is_proposed(block, &document.sentences[block.introduction.clone()]) {
            names.extend(names_in(&block.text));
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

impl Exemptions {
    pub(super) fn of(document: &Document, statements: &[Statement]) -> Self {
        let mut exemptions = Self::default();
        for statement in statements {
            let Assertion::Path(claim) = &statement.assertion else { continue };
            for path in
                claim.other_spellings.iter().chain([&*claim.mention]).map(|mention| plain(&mention.path))
            {
                match statement.wording {
                    Wording::Proposed => exemptions.plan_path(path),
                    Wording::Denied | Wording::Dismissed => _ = exemptions.removed_paths.insert(path),
                    _ => {}
                }
            }
        }
        exemptions.warns_of_drift = document.sentences.iter().any(warns_of_drift);
        for block in &document.blocks {
            if document.sentences[block.sentences.clone()].iter().any(may_create) {
                exemptions.creating_sections.insert(block.surroundings.section);
            }
        }
        for address in document.source.split("://").skip(1) {
            let address = address.split(|end: char| end.is_whitespace() || ")>`\"#?".contains(end)).next();
            exemptions
                .linked_names
                .extend(address.and_then(|address| address.rsplit('/').next()).map(str::to_owned));
        }
        exemptions
    }

    fn plan_path(&mut self, path: String) {
        for (slash, _) in path.match_indices('/').take(MAX_NESTING) {
            self.planned_paths.extend([path[..slash].to_owned(), path[slash + 1..].to_owned()]);
        }
        if extension(&path).is_empty() {
            self.planned_folders.insert(path.clone());
        }
        self.planned_paths.insert(path);
    }

    pub(in crate::claims) fn is_planned_path(&self, path: &str) -> bool {
        self.planned_paths.contains(&plain(path))
    }

    pub(in crate::claims) fn is_planned_folder(&self, path: &str) -> bool {
        self.planned_folders.contains(path)
    }

    pub(in crate::claims) fn is_removed_path(&self, path: &str) -> bool {
        self.removed_paths.contains(&plain(path))
    }

    pub(in crate::claims) fn is_planned_name(&self, document: &Document, name: &str) -> bool {
        self.planned_names.get_or_init(|| proposed_names(document)).contains(name)
            || self.planned_paths.contains(name)
    }

    pub(in crate::claims) fn is_in_creating_section(&self, statement: &Statement) -> bool {
        self.creating_sections.contains(&statement.surroundings.section)
    }

    pub(in crate::claims) fn is_linked_name(&self, name: &str) -> bool {
        self.linked_names.contains(name)
    }
}
