//! What a running verb can ask of its host: inputs, and the project's files.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use super::input::{Input, is_placeholder};
use super::rejection::Rejection;
use super::run::RunState;
use crate::report::Report;
use crate::source::{Source, UNNAMED};
use crate::util::job::Pace;
use crate::workspace::{File, FileError, ProjectFiles, Workspace};

pub(crate) struct Context<'a> {
    pub files: Rc<ProjectFiles<'a>>,
    pub pace: Pace,
    attachments: RefCell<Vec<Vec<u8>>>,
    /// Why the work has paused, unless it is only at the end of a slice.
    pub(super) waiting_for: Cell<Option<RunState>>,
    pub(super) log_piece: Cell<Option<Vec<u8>>>,
    pub(super) never_given: RefCell<Vec<String>>,
    pub(super) lists_all_findings: Cell<bool>,
}

impl<'a> Context<'a> {
    pub(super) fn new(files: Rc<ProjectFiles<'a>>, attachments: Vec<Vec<u8>>) -> Self {
        Self {
            files,
            pace: Pace::default(),
            attachments: attachments.into(),
            waiting_for: Cell::default(),
            log_piece: Cell::default(),
            never_given: RefCell::default(),
            lists_all_findings: Cell::default(),
        }
    }

    /// Gives way to the host until its next step.
    pub(super) async fn wait_for(&self, state: RunState) {
        let mut state = Some(state);
        poll_fn(|_| match state.take() {
            Some(state) => {
                self.waiting_for.set(Some(state));
                Poll::Pending
            }
            None => Poll::Ready(()),
        })
        .await;
    }

    /// The `needs` loop: does some work that reads files, asks the host for those that it could not give at once, and
    /// does the work again. It ends when nothing is lacking, or the host has nothing more.
    pub(super) async fn with_files<T>(&self, mut work: impl FnMut() -> T) -> T {
        loop {
            let result = work();
            if !self.fetch_unread().await {
                return result;
            }
        }
    }

    /// Tells whether the host gave any.
    async fn fetch_unread(&self) -> bool {
        let mut unread = self.files.take_unread();
        if unread.is_empty() {
            return false;
        }
        self.wait_for(RunState::NeedsFiles(unread.clone())).await;
        let has_any = unread.iter().any(|path| self.files.is_provided(path));
        if !has_any {
            self.never_given.borrow_mut().append(&mut unread);
        }
        has_any
    }

    /// For a checker that takes a snapshot and lists what it lacks in `needs`: fills those in and checks again.
    pub(super) async fn check_snapshot(
        &self,
        snapshot: &mut Workspace,
        read: &dyn Fn(&str) -> Arc<File>,
        check: &mut dyn FnMut(&Workspace) -> Report,
    ) -> Report {
        loop {
            let report = check(snapshot);
            if !self.fill(snapshot, &report.needs, read).await {
                return report;
            }
        }
    }

    /// Reads those of the paths that a snapshot has as unread, and tells whether any could be had.
    pub(super) async fn fill(
        &self,
        snapshot: &mut Workspace,
        paths: &[String],
        read: &dyn Fn(&str) -> Arc<File>,
    ) -> bool {
        let mut has_any = false;
        let read_all = || {
            for path in paths {
                if *snapshot.get(path) != File::Unread {
                    continue;
                }
                let file = read(path);
                if *file != File::Unread {
                    snapshot.fill(path, file);
                    has_any = true;
                }
            }
        };
        self.with_files(read_all).await;
        has_any
    }

    /// Every path of the project. None if the host does not know them all.
    pub(super) async fn listing(&self) -> Result<Option<Workspace>, Rejection> {
        self.with_files(|| self.files.listing()).await.map_err(Rejection::of_listing)
    }

    /// Where an input is, as a path from the root. None if it is outside the project, or in no file.
    pub(super) fn place_of(&self, source: &Source, stated_root: Option<&str>) -> Option<String> {
        if is_placeholder(source.name()) {
            None
        } else {
            self.files.path_from_root(source.name(), stated_root)
        }
    }

    /// The main input of a request, as text.
    pub(super) async fn source(&self, mut input: Input) -> Result<Rc<Source>, Rejection> {
        if let Some(source) = input.source.take() {
            return Ok(source);
        }
        let name = input.given_name().unwrap_or(UNNAMED).to_owned();
        Ok(Source::new(name, self.bytes(input).await?).into())
    }

    /// A further input, which locations call `placeholder` unless it has a name. It may be the same for many runs, and
    /// a pipe can be read only once, so its file is kept.
    pub(super) async fn further_source(
        &self,
        input: Option<Input>,
        placeholder: &str,
    ) -> Result<Option<Source>, Rejection> {
        let Some(input) = input else { return Ok(None) };
        let name = input.given_name().unwrap_or(placeholder).to_owned();
        let tree = &self.files.working_tree;
        let path = input.path.clone();
        if let Some(File::Content(kept)) = path.as_ref().and_then(|path| tree.kept(path)) {
            return Ok(Some(Source::new(name, &kept[..])));
        }
        let bytes = self.bytes(input).await?;
        if let Some(path) = path {
            tree.keep(&path, || File::Content(bytes.clone()).into());
        }
        Ok(Some(Source::new(name, bytes)))
    }

    /// An input as it is stored, for what is hashed.
    pub(super) async fn bytes(&self, input: Input) -> Result<Vec<u8>, Rejection> {
        let attached = input.attachment.and_then(|position| {
            self.attachments.borrow_mut().get_mut(position as usize).map(std::mem::take)
        });
        let content = input.bytes.or(attached).or(input.text.map(String::into_bytes));
        match (content, input.path) {
            (Some(content), None) => Ok(content),
            (None, Some(path)) => {
                let read = self.with_files(|| self.read_input(&path, input.within.as_deref())).await;
                read.map_err(|error| Rejection::of_file(input.name.as_deref().unwrap_or(&path), error))
            }
            _ => {
                Err(Rejection::of_input("an input must have either `text` or `path`", "Give one of the two."))
            }
        }
    }

    pub(super) async fn optional_bytes(&self, input: Option<Input>) -> Result<Option<Vec<u8>>, Rejection> {
        match input {
            Some(input) => Ok(Some(self.bytes(input).await?)),
            None => Ok(None),
        }
    }

    fn read_input(&self, path: &str, within: Option<&str>) -> Result<Vec<u8>, FileError> {
        let tree = &self.files.working_tree;
        let Some(folder) = within else { return tree.read_bytes(path) };
        Arc::unwrap_or_clone(tree.read_within(path, &[&tree.host.real_path(folder)?])).into_bytes()
    }
}
