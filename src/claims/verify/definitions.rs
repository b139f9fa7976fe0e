//! Where the project defines a name, by the outlines of the files that have it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::Verifier;
use super::outcome::Unread;
use super::places::{self, PlaceFiles};
use super::project::OpenFile;
use super::search::Reach;
use crate::claims::mention::Symbol;
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::Place;
use crate::code::outline::{Definition, DefinitionKind, Span, Visibility};
use crate::util::identifier::letters_and_digits;
use crate::util::sort::Sort;
use crate::util::wording::quoted_path;

/// A name that more files have is too common to outline them all.
pub(super) const MAX_OUTLINED_FILES: usize = 80;

/// One definition in one file.
#[derive(Clone)]
pub(super) struct Defined<'a> {
    pub file: OpenFile<'a>,
    index: usize,
}

impl<'a> Defined<'a> {
    /// Those in a file that pass a test.
    pub(super) fn all_in(file: &OpenFile<'a>, test: impl Fn(&Definition) -> bool) -> Vec<Self> {
        let passing =
            file.outline().definitions.iter().enumerate().filter(|(_, definition)| test(definition));
        passing.map(|(index, _)| Self { file: file.clone(), index }).collect()
    }

    pub(super) fn definition(&self) -> &Definition {
        &self.file.outline().definitions[self.index]
    }

    pub(super) fn text(&self, span: &Span) -> &str {
        &self.file.text[span.clone()]
    }

    pub(super) fn line(&self) -> usize {
        self.file.line_at(self.definition().name_start)
    }

    /// Its file and line, for a message.
    pub(super) fn quoted_place(&self) -> String {
        quoted_path(&format!("{}:{}", self.file.path, self.line()))
    }
}

/// The files that have a name.
pub(super) struct Occurrences<'a> {
    pub files: Vec<OpenFile<'a>>,
    /// No other source file has it.
    pub is_complete: bool,
}

#[derive(Default)]
pub(super) struct OccurrenceCache<'a>(RefCell<HashMap<String, Rc<Occurrences<'a>>>>);

/// The definitions that a symbol may stand for.
pub(super) struct Meanings<'a> {
    pub all: Vec<Defined<'a>>,
    /// It stands for one of them, and not for one that was not looked at or for a library's.
    pub is_certain: bool,
}

pub(super) fn occurrences<'a>(verifier: &Verifier<'a>, name: &str) -> Result<Rc<Occurrences<'a>>, Unread> {
    if let Some(known) = verifier.occurrences.0.borrow().get(name) {
        return Ok(known.clone());
    }
    let files = verifier.search.files_with(name, Reach::Wide)?;
    let is_complete = files.len() <= MAX_OUTLINED_FILES && verifier.search.is_exhaustive();
    // A type is most often defined in the file that is named after it, and seldom in a test.
    let plain_name = letters_and_digits(name);
    let with_rank =
        |file: OpenFile<'a>| ((!is_named_after(file.path, &plain_name), is_test(file.path)), file);
    let mut ranked: Vec<_> = files.into_iter().map(with_rank).collect();
    ranked.order_by_key(|(rank, _)| *rank);
    let files = ranked.into_iter().map(|(_, file)| file).take(MAX_OUTLINED_FILES).collect();
    let found = Rc::new(Occurrences { files, is_complete });
    verifier.occurrences.0.borrow_mut().insert(name.to_owned(), found.clone());
    Ok(found)
}

fn is_named_after(path: &str, plain_name: &str) -> bool {
    path.rsplit(['/', '.']).nth(1).is_some_and(|stem| letters_and_digits(stem) == plain_name)
}

pub(super) fn is_test(path: &str) -> bool {
    kind_of(path) == FileKind::Test
}

/// Whether a definition makes a name that a document would speak of: no local variable, and no `impl` block.
pub(super) fn is_notable(definition: &Definition) -> bool {
    definition.kind != DefinitionKind::Extension
        && (definition.visibility != Visibility::Local || definition.kind == DefinitionKind::Function)
}

/// Whether the owner that is written before a name is its type, or a module that its file stands for.
pub(super) fn fits_owner(symbol: &Symbol, definition: &Definition, path: &str) -> bool {
    let Some(owner) = symbol.owners.last() else { return true };
    let plain_owner = letters_and_digits(owner);
    let own_owner = definition.owner.as_deref().and_then(|name| name.rsplit(['.', ':', '\\']).next());
    matches!(&**owner, "Self" | "self" | "this")
        || own_owner.is_some_and(|name| letters_and_digits(name) == plain_owner)
        || path.split(['/', '.']).any(|part| letters_and_digits(part) == plain_owner)
}

/// Those in the files of the place if there are any, and otherwise those of the whole project.
pub(super) fn meanings<'a>(
    verifier: &Verifier<'a>,
    symbol: &Symbol,
    place: Option<&Place>,
) -> Result<Meanings<'a>, Unread> {
    let in_files = |files: &[OpenFile<'a>]| -> Vec<Defined<'a>> {
        let having = files.iter().filter(|file| file.has(&symbol.name));
        having
            .flat_map(|file| {
                Defined::all_in(file, |it| {
                    it.is_named(&symbol.name) && is_notable(it) && fits_owner(symbol, it, file.path)
                })
            })
            .collect()
    };
    if let Some(place) = place
        && let PlaceFiles::Open { files, .. } =
            places::open(verifier, &Place { lines: None, ..place.clone() })?
    {
        let all = in_files(&files);
        if !all.is_empty() {
            return Ok(Meanings { all, is_certain: true });
        }
    }
    let occurrences = occurrences(verifier, &symbol.name)?;
    let mut all = in_files(&occurrences.files);
    // A test's stand-in for a function has the same name, and is not what is meant.
    if all.iter().any(|defined| !is_test(defined.file.path)) {
        all.retain(|defined| !is_test(defined.file.path));
    }
    Ok(Meanings { all, is_certain: occurrences.is_complete })
}
