//! Finds the commit that a document was written at, and checks it there.

use std::collections::VecDeque;

use groundcheck::batch::{CommitRole, OwnCommit, findings_to_show, note_unknown_commit, pinned_commit};
use groundcheck::{Report, Source, Verdict};

use super::Shared;
use crate::Failure;
use crate::git_changes::{ChangedFiles, commit_named, is_end_of_shallow_clone, last_change_after, last_edit};
use crate::git_tree::Differences;
use crate::project::{Project, ProjectState};
use crate::system::System;

/// Each has a listing of the whole project. Documents that lie together were often written together, so a few will do.
const COMMITS_KEPT: usize = 6;

/// The commits that one thread has looked at last.
pub(super) struct OwnCommits<'a> {
    shared: &'a Shared<'a>,
    system: &'a dyn System,
    recent: VecDeque<(String, Project<'a>)>,
}

/// A document in one state of the project.
pub(super) struct Document<'a> {
    pub from_root: &'a str,
    pub source: &'a Source,
    /// The hash of that state. None for the one that is checked.
    pub commit: Option<&'a str>,
}

/// The commit that a document was written at.
enum Written {
    At(String, CommitRole),
    /// The document is new or has been edited, so it is about today's files.
    Now,
    /// The cause is worded to follow "since".
    Unknown(&'static str),
}

impl<'a> OwnCommits<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, system: &'a dyn System) -> Self {
        Self { shared, system, recent: VecDeque::new() }
    }

    /// `report` is the document's against the files of its state, and `check` makes one against other files.
    pub(super) fn apply(
        &mut self,
        document: &Document,
        report: &mut Report,
        check: &dyn Fn(&Project) -> Result<Report, Failure>,
    ) -> Result<(), Failure> {
        let (root, system) = (&self.shared.root, self.system);
        // A commit that was squashed away is not in the clone, and the one that took its place is then the best there is.
        let written = match pinned_commit(document.source).and_then(|name| commit_named(root, &name, system))
        {
            Some(hash) => Written::At(hash, CommitRole::Pinned),
            // Going back in history takes time, and this document has nothing to excuse.
            None if findings_to_show(report).is_empty() => return Ok(()),
            None => self.last_edit(document),
        };
        let (hash, role) = match written {
            Written::At(hash, role) => (hash, role),
            Written::Now => return Ok(()),
            Written::Unknown(cause) => {
                note_unknown_commit(report, cause);
                return Ok(());
            }
        };
        let Some(project) = self.project_at(&hash) else {
            note_unknown_commit(report, "git cannot list its files");
            return Ok(());
        };
        let last_change_of = &|since: &str, path: &str| last_change_after(root, since, path, system);
        OwnCommit { hash: &hash, role, report: check(project)?, last_change_of }.apply_to(report);

        if role == CommitRole::LastEdit
            && report.verdict == Verdict::Fail
            && let Some(parent) = commit_named(root, &format!("{hash}^"), system)
            && let Some(project) = self.project_at(&parent)
        {
            let role = CommitRole::BeforeLastEdit;
            OwnCommit { hash: &parent, role, report: check(project)?, last_change_of }
                .excuse_what_was_true(report);
        }
        Ok(())
    }

    fn last_edit(&self, document: &Document) -> Written {
        let (Shared { root, history, task, .. }, system) = (self.shared, self.system);
        let mut path = document.from_root;
        if document.commit.is_none() {
            let find = || ChangedFiles::since(root, "HEAD", task.flags.staged, system).ok();
            let Some(uncommitted) = history.uncommitted.get_or_init(find) else {
                return Written::Unknown("git knows no commit here");
            };
            if uncommitted.is_edited(path) {
                return Written::Now;
            }
            path = uncommitted.former_path(path);
        }
        match last_edit(root, document.commit.unwrap_or("HEAD"), path, system) {
            Some(hash) if is_end_of_shallow_clone(root, &hash, system) => {
                Written::Unknown("the clone is shallow")
            }
            Some(hash) => Written::At(hash, CommitRole::LastEdit),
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
