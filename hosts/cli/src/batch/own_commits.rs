//! Finds the commit that a document was written at, and checks it there.

use std::collections::VecDeque;

use groundcheck::batch::{OwnCommit, findings_to_show, note_unknown_commit, pinned_commit};
use groundcheck::{Report, Source};

use super::Shared;
use crate::Failure;
use crate::git_changes::{ChangedFiles, commit_named, is_end_of_shallow_clone, last_change_after, last_edit};
use crate::git_tree::Differences;
use crate::project::{Project, ProjectState};
use crate::system::System;

/// Each has a listing of the whole project. Documents that lie together were often written together, so a few will do.
const COMMITS_KEPT: usize = 4;

/// The commits that one thread has looked at last.
pub(super) struct OwnCommits<'a> {
    shared: &'a Shared<'a>,
    system: &'a dyn System,
    recent: VecDeque<(String, Project<'a>)>,
}

/// The commit that a document was written at.
enum Written {
    /// Its front matter names it.
    Pinned(String),
    LastEdited(String),
    /// The document is new or has been edited, so it is about today's files.
    Now,
    /// The cause is worded to follow "since".
    Unknown(&'static str),
}

impl<'a> OwnCommits<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, system: &'a dyn System) -> Self {
        Self { shared, system, recent: VecDeque::new() }
    }

    /// `today` is the document's report against today's files, and `check` makes one against other files.
    pub(super) fn apply(
        &mut self,
        from_root: &str,
        source: &Source,
        today: &mut Report,
        check: &dyn Fn(&Project) -> Result<Report, Failure>,
    ) -> Result<(), Failure> {
        let (root, system) = (&self.shared.root, self.system);
        // A commit that was squashed away is not in the clone, and the one that took its place is then the best there is.
        let written = match pinned_commit(source).and_then(|name| commit_named(root, &name, system)) {
            Some(hash) => Written::Pinned(hash),
            // Going back in history takes time, and this document has nothing to excuse.
            None if findings_to_show(today).is_empty() => return Ok(()),
            None => self.last_edit(from_root),
        };
        let (hash, is_pinned) = match written {
            Written::Pinned(hash) => (hash, true),
            Written::LastEdited(hash) => (hash, false),
            Written::Now => return Ok(()),
            Written::Unknown(cause) => {
                note_unknown_commit(today, cause);
                return Ok(());
            }
        };
        let Some(project) = self.project_at(&hash) else {
            note_unknown_commit(today, "git cannot list its files");
            return Ok(());
        };
        let last_change_of = |path: &str| last_change_after(root, &hash, path, system);
        OwnCommit { hash: &hash, is_pinned, report: check(project)?, last_change_of: &last_change_of }
            .apply_to(today);
        Ok(())
    }

    fn last_edit(&self, from_root: &str) -> Written {
        let (Shared { root, history, task, .. }, system) = (self.shared, self.system);
        let uncommitted = history
            .uncommitted
            .get_or_init(|| ChangedFiles::since(root, "HEAD", task.flags.staged, system).ok());
        let Some(uncommitted) = uncommitted else { return Written::Unknown("git knows no commit here") };
        if uncommitted.is_edited(from_root) {
            return Written::Now;
        }
        match last_edit(root, uncommitted.former_path(from_root), system) {
            Some(hash) if is_end_of_shallow_clone(root, &hash, system) => {
                Written::Unknown("the clone is shallow")
            }
            Some(hash) => Written::LastEdited(hash),
            None => Written::Now,
        }
    }

    fn project_at(&mut self, hash: &str) -> Option<&Project<'a>> {
        if !self.recent.iter().any(|(known, _)| known == hash) {
            let differences = Differences::of(&self.shared.root, Some(hash), self.system).ok()?;
            let mut project = ProjectState::new(&self.shared.root, Some(differences)).open(self.system);
            (project.shows_progress, project.lists_all_findings) = (false, true);
            self.recent.push_front((hash.to_owned(), project));
        }
        if self.recent.len() > COMMITS_KEPT
            && let Some((_, oldest)) = self.recent.pop_back()
        {
            oldest.close();
        }
        self.recent.iter().find(|(known, _)| known == hash).map(|(_, project)| project)
    }
}
