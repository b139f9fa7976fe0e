//! Some files that one document searches, and what all documents have learnt about each.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use memchr::memmem::Finder;

use super::text_filter::{Grams, TextFilter};
use crate::claims::verify::project::Project;
use crate::source::{Source, is_utf16};

/// Making a file's filter takes about as long as this many searches of it.
const SEARCHES_BEFORE_FILTER: u32 = 20;

/// What a file may be used for. Each stands for one test of a file's path and bytes, whose answer is kept.
#[derive(Clone, Copy)]
pub(in crate::claims::verify) enum Purpose {
    BindsVariables,
    HoldsSettings,
    DeclaresFlags,
    RegistersRoutes,
    DeclaresTables,
}

const PURPOSES: usize = Purpose::DeclaresTables as usize + 1;

/// It is shared by all documents of a run.
#[derive(Default)]
pub(super) struct SearchedFile {
    pub path: String,
    /// The host has answered for it, so that it can be had at once.
    is_read: AtomicBool,
    searches: AtomicU32,
    filter: OnceLock<TextFilter>,
    purposes: [OnceLock<bool>; PURPOSES],
}

impl SearchedFile {
    pub(super) fn new(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }
}

/// A text to look for.
pub(super) struct Needle<'t> {
    finder: Finder<'t>,
    grams: Grams,
}

impl<'t> Needle<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { finder: Finder::new(text), grams: Grams::of(text) }
    }
}

/// A file that has been read. Its bytes are looked up only if they are needed.
pub(super) struct ReadFile<'a> {
    shared: &'a SearchedFile,
    bytes: OnceCell<&'a [u8]>,
}

/// None if some are unread.
pub(super) fn read_all<'a>(
    project: &Project<'a>,
    files: impl IntoIterator<Item = &'a SearchedFile>,
) -> Option<Vec<ReadFile<'a>>> {
    let mut is_whole = true;
    let read = |shared: &'a SearchedFile| {
        let file = ReadFile { shared, bytes: OnceCell::new() };
        if !shared.is_read.load(Ordering::Acquire) {
            // All are asked for before any is missed, so that one more round is enough.
            if let Ok(bytes) = project.bytes(&shared.path) {
                file.bytes.get_or_init(|| bytes.unwrap_or_default());
                shared.is_read.store(true, Ordering::Release);
            } else {
                is_whole = false;
            }
        }
        file
    };
    let files = files.into_iter().map(read).collect();
    if is_whole { Some(files) } else { None }
}

impl<'a> ReadFile<'a> {
    pub(super) fn path(&self) -> &'a str {
        &self.shared.path
    }

    /// Its bytes, in UTF-8 if it is stored in UTF-16.
    pub(super) fn text(&self, project: &Project<'a>) -> Cow<'a, [u8]> {
        let bytes = *self.bytes.get_or_init(|| project.bytes(self.path()).ok().flatten().unwrap_or_default());
        if is_utf16(bytes) { Source::lossy(bytes).into_owned().into_bytes().into() } else { bytes.into() }
    }

    /// Whether it has a text, even as part of a longer name.
    #[inline]
    pub(super) fn contains(&self, project: &Project<'a>, needle: &Needle) -> bool {
        self.shared.filter.get().is_none_or(|filter| filter.may_have(&needle.grams))
            && self.search(project, needle)
    }

    fn search(&self, project: &Project<'a>, needle: &Needle) -> bool {
        let SearchedFile { searches, filter, .. } = self.shared;
        let text = self.text(project);
        if filter.get().is_none() && searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_FILTER {
            filter.get_or_init(|| TextFilter::of(&text));
        }
        needle.finder.find(&text).is_some()
    }

    pub(super) fn serves(
        &self,
        project: &Project<'a>,
        purpose: Purpose,
        test: &dyn Fn(&str, &[u8]) -> bool,
    ) -> bool {
        *self.shared.purposes[purpose as usize].get_or_init(|| test(self.path(), &self.text(project)))
    }
}
