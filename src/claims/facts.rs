//! What the workspace says, read no further than the claims need.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::code::{CodeFile, extension};
use crate::workspace::settings::Settings;
use crate::workspace::{File, IgnoreRules, MAX_MATCHES, Workspace, candidates, join, split};

/// Content is needed that has not been read. [`ProjectFacts::needs`] or [`ProjectFacts::refused`] has the paths.
pub(super) struct Pending;

/// Gives a file that the workspace has as unread.
pub(super) type Read<'a> = &'a dyn Fn(&str) -> &'a File;

pub(super) struct ProjectFacts<'a> {
    pub files: &'a Workspace,
    read: Read<'a>,
    pub settings: &'a Settings,
    /// The document's path from the root, if it is in the workspace.
    pub document: Option<&'a str>,
    pub needs: RefCell<Vec<&'a str>>,
    /// What a claim is about and the host will not give, with the cause.
    pub refused: RefCell<Vec<(&'a str, &'a str)>>,
    opened: RefCell<HashMap<&'a str, Rc<CodeFile<'a>>>>,
    rules: RefCell<HashMap<&'a str, Rc<IgnoreRules>>>,
    extensions: OnceCell<HashSet<&'a str>>,
}

impl<'a> ProjectFacts<'a> {
    pub(super) fn new(
        files: &'a Workspace,
        read: Read<'a>,
        settings: &'a Settings,
        document: Option<&'a str>,
    ) -> Self {
        Self {
            files,
            read,
            settings,
            document,
            needs: RefCell::default(),
            refused: RefCell::default(),
            opened: RefCell::default(),
            rules: RefCell::default(),
            extensions: OnceCell::new(),
        }
    }

    pub(super) fn candidates(&self, written: &str) -> Vec<String> {
        let written = candidates(written, self.document);
        written.iter().map(|path| self.files.follow_links(path).into_owned()).collect()
    }

    pub(super) fn resolve(&self, written: &str) -> Vec<&'a str> {
        self.files.resolve(written, self.document)
    }

    /// Whether the path starts in a folder at the top or beside the document, or ends in a folder that is there.
    pub(super) fn is_rooted(&self, written: &str) -> bool {
        let path = written.trim_start_matches(['@', '/']).trim_start_matches("./").trim_end_matches('/');
        let starts_well = |first: &str| {
            first == ".." || self.candidates(first).iter().any(|found| self.files.is_folder(found))
        };
        path.split_once('/').is_some_and(|(first, rest)| {
            starts_well(first)
                || ((rest.contains('/') || !extension(rest).is_empty()) && self.has_parent(path))
        })
    }

    pub(super) fn has_parent(&self, written: &str) -> bool {
        self.resolve(split(written.trim_end_matches('/')).0).iter().any(|found| self.files.is_folder(found))
    }

    /// The content of those of the paths that are files which can be read. None if there are too many.
    pub(super) fn open_all(&self, paths: &[&'a str]) -> Result<Option<Vec<Rc<CodeFile<'a>>>>, Pending> {
        if paths.len() > MAX_MATCHES {
            return Ok(None);
        }
        // All are asked for before any is missed, so that one more round is enough.
        let opened: Vec<_> = paths.iter().map(|path| self.open(path)).collect();
        let files = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
        paths.iter().try_for_each(|path| self.require(path, self.file(path)))?;
        let is_whole =
            files.iter().zip(paths).all(|(file, path)| file.is_some() || self.files.is_folder(path));
        Ok(Some(files.into_iter().flatten().collect::<Vec<_>>())
            .filter(|files| is_whole && !files.is_empty()))
    }

    pub(super) fn open(&self, path: &'a str) -> Result<Option<Rc<CodeFile<'a>>>, Pending> {
        if let Some(file) = self.opened.borrow().get(path) {
            return Ok(Some(file.clone()));
        }
        let file = self.bytes(path)?.map(|bytes| Rc::new(CodeFile::new(path, bytes)));
        self.opened.borrow_mut().extend(file.clone().map(|file| (path, file)));
        Ok(file)
    }

    fn file(&self, path: &str) -> &'a File {
        let known = self.files.get(path);
        if matches!(known, File::Unread) { (self.read)(path) } else { known }
    }

    /// Rules out `pass` if the host has refused a file or a folder that a claim cannot be judged without.
    pub(super) fn require(&self, path: &'a str, file: &'a File) -> Result<(), Pending> {
        let File::Refused(cause) = file else { return Ok(()) };
        let mut refused = self.refused.borrow_mut();
        if refused.iter().all(|(known, _)| *known != path) {
            refused.push((path, cause));
        }
        Err(Pending)
    }

    pub(super) fn bytes(&self, path: &'a str) -> Result<Option<&'a [u8]>, Pending> {
        match self.file(path) {
            File::Content(bytes) => Ok(Some(bytes)),
            File::Unread => {
                self.needs.borrow_mut().push(path);
                Err(Pending)
            }
            _ => Ok(None),
        }
    }

    fn open_listed(&self, path: &str) -> Result<Option<Rc<CodeFile<'a>>>, Pending> {
        self.files.listed(path).map_or(Ok(None), |path| self.open(path))
    }

    /// By the `.gitignore` files of the workspace, for a path that need not exist.
    pub(super) fn is_git_ignored(&self, path: &str, is_folder: bool) -> Result<bool, Pending> {
        let mut all_rules = Vec::new();
        let mut start = 0;
        for end in path.match_indices('/').map(|(end, _)| end).chain([path.len()]) {
            if let Some(file) = self.open_listed(&join(&path[..start], ".gitignore"))? {
                all_rules.push((
                    start,
                    self.rules
                        .borrow_mut()
                        .entry(file.path)
                        .or_insert_with(|| IgnoreRules::new(&file.text).into())
                        .clone(),
                ));
            }
            let may_be_folder = end < path.len() || is_folder || extension(path).is_empty();
            if all_rules
                .iter()
                .rev()
                .find_map(|(from, rules)| rules.ignores(&path[*from..end], may_be_folder))
                == Some(true)
            {
                return Ok(true);
            }
            start = end + 1;
        }
        Ok(false)
    }

    /// The folders that `.gitmodules` names.
    pub(super) fn submodules(&self) -> Result<Vec<String>, Pending> {
        let file = self.open_listed(".gitmodules")?;
        Ok(file
            .iter()
            .flat_map(|file| file.assignments("path"))
            .map(|(_, folder)| folder.to_owned())
            .collect())
    }

    pub(super) fn has_extension(&self, wanted: &str) -> bool {
        self.extensions.get_or_init(|| self.files.below("").map(extension).collect()).contains(wanted)
    }
}
