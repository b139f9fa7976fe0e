//! Finds the files that have a name, for a claim that gives no file: first among the likely ones, then among many.

use std::cell::{Cell, OnceCell};
use std::collections::{HashMap, HashSet};

use memchr::memmem::Finder;

use super::outcome::Unread;
use super::project::{OpenFile, Project};
use crate::claims::document::Document;
use crate::code::{extension, is_source};
use crate::source::{Source, is_utf16};
use crate::util::identifier::{is_name_character, names_in};
use crate::workspace::split;

/// Each step reads more: the files that the document names, those around them, and the rest up to a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Named,
    Near,
    Wide,
}

const MAX_NEAR_FILES: usize = 150;
const MAX_WIDE_FILES: usize = 5000;
/// A name with more matches than this, such as `index.ts`, does not tell which files the document is about.
const MAX_MATCHES_OF_NAMED: usize = 3;
/// Searching for one name is about this many times as fast as going through every word.
const SEARCHES_BEFORE_INDEX: usize = 60;
/// Besides source code, these define names that prose writes as symbols: keys, columns and variables.
const DECLARING_EXTENSIONS: &[&str] =
    &["sql", "proto", "graphql", "prisma", "toml", "yaml", "yml", "gd", "tf"];
/// Scripts and settings, which have the names that a program is given when it runs.
const SUPPORTING_EXTENSIONS: &[&str] = &[
    "env", "envrc", "ini", "cfg", "conf", "properties", "gradle", "groovy", "mk", "cmake", "just", "bat",
    "cmd", "zsh", "fish", "nix", "hcl", "tfvars", "service", "j2", "tmpl", "tpl", "template", "example",
    "sample", "jsonc", "rake", "gemspec", "erb", "csproj", "props", "targets", "dockerfile", "pl",
];
/// Most JSON and XML is data. Only a file with one of these in its name is taken for settings.
const SETTINGS_NAMES: &[&str] = &[
    "package.", "settings", "config", "openapi", "swagger", "vercel", "turbo", "devcontainer", "mcp", "pom.",
];
const MAX_SUPPORTING_FILES: usize = 1000;

type Contents<'a> = Vec<(&'a str, &'a [u8])>;
/// For each name, the files that have it.
type Index<'a> = HashMap<&'a [u8], Vec<&'a str>>;

pub(super) struct Search<'a> {
    project: &'a Project<'a>,
    document: &'a Document<'a>,
    named: OnceCell<Vec<&'a str>>,
    /// All names that may be asked for, so that each file is gone through once.
    wanted: OnceCell<HashSet<&'a [u8]>>,
    /// The files to search, those closest to the named ones first.
    ranked: OnceCell<Vec<&'a str>>,
    scopes: [Scope<'a>; 3],
    /// The scripts and settings that are not among the ranked files. None if some are unread.
    supporting: OnceCell<Option<Contents<'a>>>,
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
    pub(super) fn new(project: &'a Project<'a>, document: &'a Document<'a>) -> Self {
        Self {
            project,
            document,
            named: OnceCell::new(),
            wanted: OnceCell::new(),
            ranked: OnceCell::new(),
            scopes: Default::default(),
            supporting: OnceCell::new(),
        }
    }

    /// The source files that the document names.
    fn named(&self) -> &[&'a str] {
        self.named.get_or_init(|| {
            let mentions = self
                .document
                .sentences
                .iter()
                .flat_map(|sentence| (0..sentence.len()).filter_map(|at| sentence.path(at)));
            let matches = mentions.map(|mention| self.project.resolve(&mention.path));
            let mut seen = HashSet::new();
            let files = matches.filter(|paths| paths.len() <= MAX_MATCHES_OF_NAMED).flatten();
            files.filter(|path| is_source(path) && seen.insert(*path)).collect()
        })
    }

    fn wanted(&self) -> &HashSet<&'a [u8]> {
        self.wanted.get_or_init(|| {
            let sentences = self.document.sentences.iter();
            let tokens = sentences.flat_map(|sentence| {
                (0..sentence.len()).filter(|&at| sentence.is_named(at)).map(|at| &sentence.tokens[at])
            });
            let names = tokens.flat_map(|token| names_in(&token.text));
            names.flat_map(|name| without_short_endings(name).chain([name])).map(str::as_bytes).collect()
        })
    }

    /// The source files that the document names, as far as they can be read.
    pub(super) fn named_files(&self) -> Result<Vec<OpenFile<'a>>, Unread> {
        self.project.open_each(&self.named()[..self.named().len().min(MAX_NEAR_FILES)])
    }

    /// The folders of the files that the document names.
    pub(super) fn named_folders(&self) -> impl Iterator<Item = &'a str> {
        let mut seen = HashSet::new();
        self.named().iter().map(|path| split(path).0).filter(move |folder| seen.insert(*folder))
    }

    /// Whether the widest search covers every source file.
    pub(super) fn is_exhaustive(&self) -> bool {
        self.ranked().len() <= MAX_WIDE_FILES
    }

    fn ranked(&self) -> &[&'a str] {
        const HOLDING_CONSTANTS: &[&str] = &["const", "config", "settings", "defaults", "limits", "types"];
        self.ranked.get_or_init(|| {
            let folders: HashSet<&str> = self.named_folders().collect();
            let parents: HashSet<&str> = folders.iter().map(|folder| split(folder).0).collect();
            let rank_of = |folder: &str| {
                if folders.contains(folder) {
                    1
                } else if parents.contains(folder) || parents.contains(split(folder).0) {
                    2
                } else {
                    3
                }
            };
            let is_searched = |path: &&str| {
                (is_source(path) || DECLARING_EXTENSIONS.contains(&extension(path)))
                    && !self.project.settings.ignores(path)
            };
            let paths: Vec<&str> = self.project.listing.paths().filter(is_searched).collect();
            let mut by_rank = [const { Vec::new() }; 4];
            for in_folder in paths.chunk_by(|one, other| split(one).0 == split(other).0) {
                let rank = rank_of(split(in_folder[0]).0);
                for path in in_folder {
                    let holds_constants =
                        HOLDING_CONSTANTS.iter().any(|start| split(path).1.starts_with(start));
                    by_rank[if holds_constants { rank - 1 } else { rank }].push(*path);
                }
            }
            by_rank.concat()
        })
    }

    fn contents_of(&self, reach: Reach) -> Result<&Contents<'a>, Unread> {
        self.scopes[reach as usize].contents.get_or_init(|| self.read(reach)).as_ref().ok_or(Unread)
    }

    fn read(&self, reach: Reach) -> Option<Contents<'a>> {
        let paths = match reach {
            Reach::Named => self.named(),
            Reach::Near => &self.ranked()[..self.ranked().len().min(MAX_NEAR_FILES)],
            Reach::Wide => &self.ranked()[..self.ranked().len().min(MAX_WIDE_FILES)],
        };
        self.read_all(paths)
    }

    fn read_all(&self, paths: &[&'a str]) -> Option<Contents<'a>> {
        // All are asked for before any is missed, so that one more round is enough.
        let read = |path: &&'a str| Some((*path, self.project.bytes(path).ok()?.unwrap_or_default()));
        paths.iter().map(read).collect::<Vec<_>>().into_iter().collect()
    }

    /// The files within a reach that may have a name. They are searched only as far as they are asked for.
    fn candidates<'s>(
        &'s self,
        name: &'s str,
        reach: Reach,
    ) -> Result<Box<dyn Iterator<Item = &'a str> + 's>, Unread> {
        let scope = &self.scopes[reach as usize];
        let contents = self.contents_of(reach)?;
        scope.searches.set(scope.searches.get() + 1);
        if scope.searches.get() > SEARCHES_BEFORE_INDEX && self.wanted().contains(name.as_bytes()) {
            let index = scope.index.get_or_init(|| index_of(contents, self.wanted()));
            return Ok(Box::new(index.get(name.as_bytes()).into_iter().flatten().copied()));
        }
        let finder = Finder::new(name);
        let matching =
            contents.iter().filter(move |(_, bytes)| is_utf16(bytes) || finder.find(bytes).is_some());
        Ok(Box::new(matching.map(|(path, _)| *path)))
    }

    /// The files within a reach that have a name, and besides those the ones that are named after it.
    pub(super) fn files_with(&self, name: &str, reach: Reach) -> Result<Vec<OpenFile<'a>>, Unread> {
        let mut paths: Vec<&str> = self.candidates(name, Reach::Named)?.collect();
        if reach != Reach::Named {
            paths.extend(self.candidates(name, reach)?);
        }
        let snake_case = with_underscores(name);
        for stem in [name, &snake_case.replace('_', "-"), &snake_case] {
            paths.extend(self.project.listing.named_like(stem).filter(|path| is_source(path)).take(10));
        }
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(*path));
        let mut files = self.project.open_each(&paths)?;
        files.retain(|file| file.has(name));
        Ok(files)
    }

    /// The nearest file that has a name outside its comments.
    pub(super) fn first_with(&self, name: &str) -> Result<Option<OpenFile<'a>>, Unread> {
        self.first_where(name, |file| file.uses_in_code(name).next().is_some())
    }

    pub(super) fn first_where(
        &self,
        name: &str,
        test: impl Fn(&OpenFile) -> bool,
    ) -> Result<Option<OpenFile<'a>>, Unread> {
        for reach in [Reach::Named, Reach::Near, Reach::Wide] {
            for path in self.candidates(name, reach)? {
                if let Some(file) = self.project.open(path)?.filter(&test) {
                    return Ok(Some(file));
                }
            }
        }
        Ok(None)
    }

    fn supporting(&self) -> Result<&Contents<'a>, Unread> {
        let read = || {
            let is_searched = |path: &&str| is_supporting(path) && !self.project.settings.ignores(path);
            let paths = self.project.listing.paths().filter(is_searched);
            self.read_all(&paths.take(MAX_SUPPORTING_FILES).collect::<Vec<_>>())
        };
        self.supporting.get_or_init(read).as_ref().ok_or(Unread)
    }

    /// The source files, scripts and settings whose path and bytes pass a test.
    pub(super) fn files_where(
        &self,
        test: &dyn Fn(&str, &[u8]) -> bool,
    ) -> Result<Vec<OpenFile<'a>>, Unread> {
        // Both are asked for before either is missed, so that one more round is enough.
        let (sources, supporting) = (self.contents_of(Reach::Wide), self.supporting());
        let mut paths = Vec::new();
        for &(path, bytes) in sources?.iter().chain(supporting?) {
            let passes =
                if is_utf16(bytes) { test(path, Source::lossy(bytes).as_bytes()) } else { test(path, bytes) };
            if passes {
                paths.push(path);
            }
        }
        self.project.open_each(&paths)
    }

    /// The source files, scripts and settings that have a text, even as part of a longer name.
    pub(super) fn files_containing(&self, text: &str) -> Result<Vec<OpenFile<'a>>, Unread> {
        let finder = Finder::new(text);
        self.files_where(&|_, bytes| finder.find(bytes).is_some())
    }

    /// Whether [`Self::files_where`] covers every file of its kinds.
    pub(super) fn covers_supporting_files(&self) -> Result<bool, Unread> {
        Ok(self.is_exhaustive() && self.supporting()?.len() < MAX_SUPPORTING_FILES)
    }

    /// Whether it is certain that no source file has a name, and that no file is called so.
    pub(super) fn is_nowhere(&self, name: &str) -> Result<bool, Unread> {
        if self.project.listing.named_like(name).next().is_some() || !self.is_exhaustive() {
            return Ok(false);
        }
        Ok(self.first_where(name, |file| file.has(name))?.is_none())
    }
}

fn is_supporting(path: &str) -> bool {
    let name = split(path).1;
    match extension(path) {
        // `Makefile` and `bin/setup`, but not `LICENSE`.
        "" => name.contains(char::is_lowercase),
        "json" | "xml" => SETTINGS_NAMES.iter().any(|part| name.to_lowercase().contains(part)),
        other if is_source(path) || DECLARING_EXTENSIONS.contains(&other) => false,
        other => {
            SUPPORTING_EXTENSIONS.contains(&other)
                || name.starts_with(".env")
                || name.starts_with("Dockerfile")
        }
    }
}

/// A name without its last letter, its last two and its last three, as long as a name is left.
pub(super) fn without_short_endings(name: &str) -> impl Iterator<Item = &str> {
    const SHORTEST_NAME: usize = 4;
    (name.len().saturating_sub(3).max(SHORTEST_NAME)..name.len()).rev().map(|length| &name[..length])
}

/// `Job_Queue` for `JobQueue`. File names are compared in any letter case.
fn with_underscores(name: &str) -> String {
    let mut spelt = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !spelt.is_empty() {
            spelt.push('_');
        }
        spelt.push(letter);
    }
    spelt
}

fn index_of<'a>(contents: &Contents<'a>, wanted: &HashSet<&'a [u8]>) -> Index<'a> {
    // Hashing every word would be slow. Most can be passed over by their first and last bytes and their length.
    let slot = |word: &[u8]| (usize::from(word[0]) << 5 ^ usize::from(word[word.len() - 1])) % 4096;
    let length_bit = |word: &[u8]| 1_u32 << (word.len() % 32);
    let mut wanted_lengths = [0; 4096];
    for name in wanted {
        wanted_lengths[slot(name)] |= length_bit(name);
    }
    let is_in_name: [bool; 256] = std::array::from_fn(|byte| is_name_character(char::from(byte as u8)));
    let mut index = Index::new();
    for &(path, bytes) in contents {
        let decoded = if is_utf16(bytes) { Some(Source::lossy(bytes)) } else { None };
        let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
        for word in bytes.split(|&byte| !is_in_name[usize::from(byte)]) {
            if !word.is_empty()
                && wanted_lengths[slot(word)] & length_bit(word) != 0
                && let Some(name) = wanted.get(word)
            {
                let files = index.entry(name).or_default();
                if files.last() != Some(&path) {
                    files.push(path);
                }
            }
        }
    }
    index
}
