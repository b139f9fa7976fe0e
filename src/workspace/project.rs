//! The project's files, as every check sees them on every host.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::{Arc, LazyLock, PoisonError};

use super::listing::Listing;
use super::path::{ancestors, child, is_absolute, normalized, relative_to};
use super::settings::SETTINGS_PATH;
use super::{Checkout, File, FileSystem, FormerFiles, GitObject, ProjectCache, Tree, Workspace};

static NOT_CHECKED_OUT: LazyLock<File> =
    LazyLock::new(|| File::Refused("is tracked, but the sparse checkout leaves it out".to_owned()));

/// The files that requests are held against. It lists them once and keeps what it reads, so make a new one when they
/// may have changed.
pub struct ProjectFiles<'a> {
    pub(crate) working_tree: Tree<'a>,
    commit: Option<Tree<'a>>,
    /// False if the host has no files to give.
    pub(crate) is_given: bool,
    /// A copy of the one in the cache, less the files that have gone since.
    listing: RefCell<Option<Listing>>,
    cache: ProjectCache,
    /// By each name that the host was asked for. None if it had no answer.
    git_objects: RefCell<BTreeMap<String, Option<Rc<GitObject>>>>,
}

impl<'a> ProjectFiles<'a> {
    /// For a host that has no files. A check that needs some cannot pass.
    pub fn none() -> Self {
        Self { is_given: false, ..Self::in_snapshot(&Workspace::partial()) }
    }

    /// For a host that has a listing, and the content of some files.
    pub fn in_snapshot(snapshot: &Workspace) -> Self {
        Self::of(Tree::of_snapshot(snapshot.clone()))
    }

    /// For a host that can read files at once. `root` is the project's folder: absolute, and with links resolved.
    pub fn on_disk(host: impl FileSystem + 'a, root: &str) -> Self {
        Self::of(Tree::new(Box::new(host), root.to_owned()))
    }

    fn of(working_tree: Tree<'a>) -> Self {
        Self {
            working_tree,
            commit: None,
            is_given: true,
            listing: RefCell::default(),
            cache: ProjectCache::default(),
            git_objects: RefCell::default(),
        }
    }

    /// Holds requests against the files of a commit. Their inputs, and the settings, contracts and stored records,
    /// are still those of the working tree.
    pub fn at_commit(self, commit: &Workspace) -> Self {
        let mut tree = Tree::of_snapshot(commit.clone());
        // What is known of an earlier commit does not hold for this one.
        if self.commit.is_none() {
            tree.cache = self.cache.commit.clone();
        }
        Self { commit: Some(tree), listing: RefCell::default(), ..self }
    }

    /// Shares what it learns with the others that have this cache. They must all be of the same files.
    #[doc(hidden)]
    pub fn with_cache(mut self, cache: &ProjectCache) -> Self {
        self.working_tree.cache = cache.working_tree.clone();
        if let Some(commit) = &mut self.commit {
            commit.cache = cache.commit.clone();
        }
        Self { cache: cache.clone(), listing: RefCell::default(), ..self }
    }

    /// Gives a file that a run needs, or that it is expected to need.
    pub fn provide(&self, path: &str, file: File) {
        // A file that has gone since it was listed must not confirm a claim.
        if file == File::Missing
            && let Some(listing) = &mut *self.listing.borrow_mut()
        {
            listing.files.remove(path);
            listing.files.start_memo();
        }
        self.tree().provide(path, file);
    }

    /// The tree that claims and citations are about.
    pub(crate) fn tree(&self) -> &Tree<'a> {
        self.commit.as_ref().unwrap_or(&self.working_tree)
    }

    /// The files that were asked for since the last call, and could not be had at once.
    pub(crate) fn take_unread(&self) -> Vec<String> {
        let mut unread = self.working_tree.take_unread();
        if let Some(commit) = &self.commit {
            unread.extend(commit.take_unread());
        }
        unread
    }

    pub(crate) fn is_provided(&self, path: &str) -> bool {
        self.tree().is_provided(path)
    }

    pub(crate) fn is_snapshot(&self) -> bool {
        self.working_tree.snapshot.is_some()
    }

    pub(crate) fn is_at_commit(&self) -> bool {
        self.commit.is_some()
    }

    /// Every path of the project, with nothing read. None if the host does not know them all. The error is a message.
    pub(crate) fn listing(&self) -> Result<Option<Workspace>, String> {
        if self.is_partial() { Ok(None) } else { self.known_paths().map(Some) }
    }

    /// Whether the project may have files that the host has not named.
    pub(crate) fn is_partial(&self) -> bool {
        self.tree().snapshot.as_ref().is_some_and(|snapshot| !snapshot.is_whole())
    }

    /// The same, as far as the host knows them.
    pub(crate) fn known_paths(&self) -> Result<Workspace, String> {
        let tree = self.tree();
        if let Some(listing) = &*self.listing.borrow() {
            return Ok(listing.files.clone());
        }
        // Other threads wait here, so that the project is listed once.
        let mut shared = tree.cache.listing.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.is_none() {
            let mut listing = self.list()?;
            // It is not final until git's own files have been read.
            if tree.has_unread() {
                return Ok(listing.files);
            }
            listing.files.start_memo();
            *shared = Some(listing);
        }
        self.listing.replace(shared.clone());
        Ok(shared.as_ref().map(|listing| listing.files.clone()).unwrap_or_default())
    }

    fn list(&self) -> Result<Listing, String> {
        let tree = self.tree();
        // A commit has only tracked files, and of a partial snapshot it is not known what git would say.
        if self.is_at_commit() || self.is_partial() {
            return Listing::with_ignored("", tree);
        }
        let Some(snapshot) = &tree.snapshot else { return Listing::of_project(&tree.root, tree) };
        // An editor checks against one large snapshot on every keystroke, so the snapshot keeps its listing.
        let kept = &snapshot.shared.project_listing;
        if let Some(listing) = kept.get()
            && (listing.is_current(tree) || tree.has_unread())
        {
            return Ok(listing.clone());
        }
        let listing = Listing::of_project("", tree)?;
        if !tree.has_unread() {
            kept.get_or_init(|| listing.clone());
        }
        Ok(listing)
    }

    /// The files that git once had, as far as the host knows. The host is asked once.
    pub(crate) fn former_files(&self) -> &FormerFiles {
        self.cache.former_files.get_or_init(|| FormerFiles::new(self.working_tree.host.removals()))
    }

    pub(crate) fn checkout(&self) -> Checkout {
        let mut checkout = Checkout::of(&self.working_tree);
        if self.is_at_commit() {
            checkout.current_branch = None;
        }
        checkout
    }

    /// Asks the host, in one call, for those of the names that it was not asked for before.
    pub(crate) fn ask_git(&self, names: Vec<String>) {
        let mut known = self.git_objects.borrow_mut();
        let is_new = |name: &String| !known.contains_key(name) && !name.contains(char::is_control);
        let names: Vec<String> =
            names.into_iter().filter(is_new).collect::<BTreeSet<_>>().into_iter().collect();
        if names.is_empty() {
            return;
        }
        let mut objects = self.working_tree.host.git_objects(&names).unwrap_or_default().into_iter();
        for name in names {
            known.insert(name, objects.next().map(Rc::new));
        }
    }

    /// The answer to [`Self::ask_git`] for one name.
    pub(crate) fn git_object(&self, name: &str) -> Option<Rc<GitObject>> {
        self.git_objects.borrow().get(name)?.clone()
    }

    /// The content of a file of the listing.
    pub(crate) fn read_listed(&self, path: &str) -> &File {
        if self.is_left_out(path) {
            return &NOT_CHECKED_OUT;
        }
        self.tree().read_listed(path)
    }

    /// The content at a path from the root that an input cites. It may be one that git ignores.
    pub(crate) fn read_cited(&self, path: &str) -> Arc<File> {
        let file = self.tree().read_inside(path);
        if *file == File::Missing && self.listing().is_ok() && self.is_left_out(path) {
            return Arc::new(NOT_CHECKED_OUT.clone());
        }
        file
    }

    /// Whether the listing has a file as tracked, and left out by a sparse checkout.
    fn is_left_out(&self, path: &str) -> bool {
        self.listing.borrow().as_ref().is_some_and(|listing| listing.not_checked_out.contains(path))
    }

    /// Adds the settings to some files. They count also if git ignores them.
    pub(crate) fn with_settings(&self, mut files: Workspace) -> Workspace {
        files.fill(SETTINGS_PATH, self.working_tree.read_inside(SETTINGS_PATH));
        files
    }

    /// The project's folder as an absolute path. A snapshot knows only the one that the request has `stated`.
    pub(crate) fn absolute_root<'s>(&'s self, stated: Option<&'s str>) -> Option<&'s str> {
        match &self.working_tree.snapshot {
            Some(snapshot) => stated.or(snapshot.root.as_deref()),
            None => Some(&self.working_tree.root),
        }
    }

    /// The path from the root of a file that need not exist, if it is below the root. Links are resolved in its folder
    /// and not in its name, since a document cites files from where it is named.
    pub(crate) fn path_from_root(&self, path: &str, stated_root: Option<&str>) -> Option<String> {
        let tree = &self.working_tree;
        let inside = if tree.snapshot.is_none() {
            let (real, rest) = ancestors(path)
                .skip(1)
                .find_map(|folder| Some((tree.host.real_path(folder).ok()?, relative_to(folder, path)?)))?;
            relative_to(&tree.root, &normalized(&child(&real, rest)))?.to_owned()
        } else if is_absolute(path) {
            relative_to(&normalized(self.absolute_root(stated_root)?), &normalized(path))?.to_owned()
        } else {
            normalized(path)
        };
        if inside.split('/').any(|part| part == "..") { None } else { Some(inside) }
    }
}
