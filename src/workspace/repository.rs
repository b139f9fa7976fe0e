//! What the git repository around a folder says of it: the ignore rules from above, and the files that are tracked.

use std::cell::RefCell;
use std::sync::Arc;

use super::git_index::GitIndex;
use super::gitignore::IgnoreRules;
use super::path::{ancestors, child, from_folder, relative_to};
use super::{Entry, File, Tree};
use crate::source::Source;

/// Installed packages are never the project's own, also where no `.gitignore` says so.
const BUILT_IN_RULES: &str = "node_modules/";

pub(super) struct Repository<'t> {
    tree: &'t Tree<'t>,
    /// The folder that has `.git`. Without one, the project's root.
    pub top: String,
    /// Each of git's files that was read. A listing is right for as long as they stay the same.
    pub consulted: RefCell<Vec<(String, Arc<File>)>>,
}

impl<'t> Repository<'t> {
    /// `folder` has its links resolved.
    pub(super) fn around(folder: &str, tree: &'t Tree<'t>) -> Self {
        let with_git = ancestors(folder).find(|above| tree.host.entry(&child(above, ".git")).is_ok());
        let without_git = if relative_to(&tree.root, folder).is_some() { &tree.root } else { folder };
        Self { tree, top: with_git.unwrap_or(without_git).to_owned(), consulted: RefCell::default() }
    }

    /// The rules that hold in `folder` before its own are read, the weakest first. Each comes with the folder that its
    /// patterns start from, as a path from the top.
    pub(super) fn rules_above(&self, folder: &str) -> Vec<(String, IgnoreRules)> {
        let mut all = vec![(String::new(), IgnoreRules::new(BUILT_IN_RULES))];
        if let Some(rules) = self.rules(&child(&self.common_folder(), "info/exclude")) {
            all.push((String::new(), rules));
        }
        let above =
            Vec::from_iter(ancestors(folder).skip(1).map_while(|above| relative_to(&self.top, above)));
        for above in above.into_iter().rev() {
            if let Some(rules) = self.rules(&child(&child(&self.top, above), ".gitignore")) {
                all.push((above.to_owned(), rules));
            }
        }
        all
    }

    pub(super) fn rules(&self, path: &str) -> Option<IgnoreRules> {
        Some(IgnoreRules::new(&self.text(path)?))
    }

    /// Without an index that can be read, nothing is known to be tracked.
    pub(super) fn index(&self) -> GitIndex {
        let git_folder = self.git_folder();
        let read = |name: &str| match &*self.read(&child(&git_folder, name))? {
            File::Content(bytes) => GitIndex::parse(bytes),
            _ => None,
        };
        let mut index = read("index").unwrap_or_default();
        if let Some(shared) = index.shared_file.as_deref().and_then(read) {
            index.add_shared(shared);
        }
        index
    }

    /// In a worktree or a submodule, `.git` is a file that names the folder.
    pub(super) fn git_folder(&self) -> String {
        let path = child(&self.top, ".git");
        match self.text(&path).as_deref().and_then(|text| text.strip_prefix("gitdir:")) {
            Some(named) => from_folder(&self.top, named.trim()),
            None => path,
        }
    }

    /// A worktree shares the settings, the branches and the excluded paths of the main checkout, which are here.
    pub(super) fn common_folder(&self) -> String {
        let git_folder = self.git_folder();
        let common = self.text(&child(&git_folder, "commondir")).unwrap_or_default();
        from_folder(&git_folder, common.trim())
    }

    pub(super) fn text(&self, path: &str) -> Option<String> {
        match &*self.read(path)? {
            File::Content(bytes) => Some(Source::lossy(bytes).into_owned()),
            _ => None,
        }
    }

    /// As git does, it reads only a regular file, and none through a link.
    fn read(&self, path: &str) -> Option<Arc<File>> {
        if self.tree.host.entry(path) != Ok(Entry::File) {
            return None;
        }
        let file = self.tree.read(path);
        self.consulted.borrow_mut().push((path.to_owned(), file.clone()));
        Some(file)
    }
}
