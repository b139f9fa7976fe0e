//! Finds the files that have a name, for a claim that gives no file: first among the likely ones, then among many.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use memchr::memmem::Finder;

use super::facts::{Pending, ProjectFacts};
use crate::code::{CodeFile, is_source};
use crate::source::{Source, is_utf16};
use crate::workspace::split;

/// Each step reads more: the files that the document names, those around them, and the rest up to a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchReach {
    Named,
    Near,
    Wide,
}

const MAX_NEAR_FILES: usize = 150;
const MAX_WIDE_FILES: usize = 5000;

/// Searching for one name is about this many times as fast as going through every word.
const SEARCHES_BEFORE_INDEX: usize = 20;

type Contents<'a> = Vec<(&'a str, &'a [u8])>;
type Index<'a> = HashMap<&'a [u8], Vec<&'a str>>;

pub(super) struct Search<'a> {
    facts: &'a ProjectFacts<'a>,
    named: Vec<&'a str>,
    /// All names that may be asked for, so that each file is gone through once.
    wanted: HashSet<&'a [u8]>,
    /// The source files, those closest to the named ones first.
    ranked: OnceCell<Vec<&'a str>>,
    scopes: [Scope<'a>; 3],
}

/// The files of one reach.
#[derive(Default)]
struct Scope<'a> {
    /// None if some are unread.
    contents: OnceCell<Option<Contents<'a>>>,
    searches: Cell<usize>,
    index: OnceCell<Index<'a>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        facts: &'a ProjectFacts<'a>,
        paths: impl Iterator<Item = &'a str>,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let mut seen = HashSet::new();
        let named = paths.filter(|path| is_source(path) && seen.insert(*path)).collect();
        Self {
            facts,
            named,
            wanted: names.map(str::as_bytes).collect(),
            ranked: OnceCell::new(),
            scopes: Default::default(),
        }
    }

    /// The folders of the files that the document names.
    pub(super) fn named_folders(&self) -> impl Iterator<Item = &'a str> {
        let mut seen = HashSet::new();
        self.named.iter().map(|path| split(path).0).filter(move |folder| seen.insert(*folder))
    }

    /// Whether the widest search covers every source file.
    pub(super) fn is_exhaustive(&self) -> bool {
        self.ranked().len() <= MAX_WIDE_FILES
    }

    fn ranked(&self) -> &[&'a str] {
        self.ranked.get_or_init(|| {
            let folders: HashSet<&str> = self.named.iter().map(|path| split(path).0).collect();
            let parents: HashSet<&str> = folders.iter().map(|folder| split(folder).0).collect();
            let mut ranks = [const { Vec::new() }; 4];
            let mut last = None;
            for path in self
                .facts
                .files
                .below("")
                .filter(|path| is_source(path) && !self.facts.settings.ignores(path))
            {
                let (folder, name) = split(path);
                let of_folder = || {
                    if folders.contains(folder) {
                        1
                    } else {
                        3 - usize::from(parents.contains(split(folder).0) || parents.contains(folder))
                    }
                };
                let rank =
                    last.filter(|(known, _)| *known == folder).map_or_else(of_folder, |(_, rank)| rank);
                last = Some((folder, rank));
                let holds_constants = ["const", "config", "settings", "defaults", "limits", "types"]
                    .iter()
                    .any(|start| name.starts_with(start));
                ranks[if holds_constants { rank - 1 } else { rank }].push(path);
            }
            ranks.concat()
        })
    }

    fn contents(&self, reach: SearchReach) -> Option<Contents<'a>> {
        let paths = match reach {
            SearchReach::Named => &self.named,
            SearchReach::Near => &self.ranked()[..self.ranked().len().min(MAX_NEAR_FILES)],
            SearchReach::Wide => &self.ranked()[..self.ranked().len().min(MAX_WIDE_FILES)],
        };
        // All are asked for before any is missed, so that one more round is enough.
        let contents: Vec<_> = paths
            .iter()
            .map(|path| Some((*path, self.facts.bytes(path).ok()?.unwrap_or_default())))
            .collect();
        contents.into_iter().collect()
    }

    /// The files within a reach that may have a name.
    fn candidates(&self, name: &str, reach: SearchReach) -> Result<Vec<&'a str>, Pending> {
        let scope = &self.scopes[reach as usize];
        let contents = scope.contents.get_or_init(|| self.contents(reach)).as_ref().ok_or(Pending)?;
        if scope.searches.replace(scope.searches.get() + 1) < SEARCHES_BEFORE_INDEX
            || !self.wanted.contains(name.as_bytes())
        {
            let finder = Finder::new(name);
            return Ok(contents
                .iter()
                .filter(|(_, bytes)| is_utf16(bytes) || finder.find(bytes).is_some())
                .map(|(path, _)| *path)
                .collect());
        }
        Ok(scope.index.get_or_init(|| self.index(contents)).get(name.as_bytes()).cloned().unwrap_or_default())
    }

    fn index(&self, contents: &Contents<'a>) -> Index<'a> {
        // Most words can be passed over by their ends and their length alone.
        let sketch = |word: &[u8]| {
            let ends = usize::from(word[0]) << 5 ^ usize::from(word[word.len() - 1]);
            (ends % 4096, 1_u32 << (word.len() % 32))
        };
        let mut lengths = [0; 4096];
        for (ends, length) in self.wanted.iter().filter(|name| !name.is_empty()).map(|name| sketch(name)) {
            lengths[ends] |= length;
        }
        let is_part: [bool; 256] =
            std::array::from_fn(|byte| crate::util::identifier::is_name_character(char::from(byte as u8)));
        let mut index = Index::new();
        for (path, bytes) in contents {
            let decoded = is_utf16(bytes).then(|| Source::lossy(bytes));
            let bytes = decoded.as_ref().map_or(*bytes, |text| text.as_bytes());
            let words = bytes.split(|&byte| !is_part[usize::from(byte)]).filter(|word| !word.is_empty());
            for word in words.filter(|word| lengths[sketch(word).0] & sketch(word).1 != 0) {
                let Some(name) = self.wanted.get(word) else { continue };
                let having = index.entry(name).or_default();
                having.extend((having.last() != Some(path)).then_some(path));
            }
        }
        index
    }

    /// The files within a reach that have a name, and besides those the ones that are named after it.
    pub(super) fn having(&self, name: &str, reach: SearchReach) -> Result<Vec<Rc<CodeFile<'a>>>, Pending> {
        let snake: String = name
            .chars()
            .enumerate()
            .flat_map(|(at, letter)| {
                (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter])
            })
            .collect();
        let stems = [name.to_owned(), snake.replace('_', "-"), snake];
        let namesakes = stems
            .iter()
            .flat_map(|stem| self.facts.files.named_like(stem).filter(|path| is_source(path)).take(10));
        let namesakes: Vec<_> = namesakes.map(|path| self.facts.open(path)).collect();
        let mut files = Vec::new();
        for step in [SearchReach::Named].into_iter().chain((reach != SearchReach::Named).then_some(reach)) {
            files.extend(self.candidates(name, step)?.into_iter().map(|path| self.facts.open(path)));
        }
        let mut files: Vec<_> =
            files.into_iter().chain(namesakes).filter_map(Result::transpose).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.path) && file.has(name));
        Ok(files)
    }
}
