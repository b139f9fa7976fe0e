//! What is worked out from a file's text when it is first needed. It can outlive one check, and be shared by threads.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::outline::{Definition, FileOutline, Visibility};
use super::{CodeFile, loose_quote, quote};
use crate::util::identifier::{is_name_character, names_in, whole_names};
use crate::util::sort::Sort;
use crate::util::vocabulary::Vocabulary;

/// A shorter text is searched about as fast as an index.
const MIN_INDEXED_BYTES: usize = 32 << 10;
/// Indexing a text's names takes about as long as this many searches.
const SEARCHES_BEFORE_INDEX: usize = 200;
/// Fewer definitions are gone through about as fast as an index.
const MIN_INDEXED_DEFINITIONS: usize = 200;

#[derive(Default)]
pub(crate) struct Derived {
    pub(super) line_starts: OnceLock<Vec<usize>>,
    pub(super) squeezed_without_comments: OnceLock<quote::Squeezed>,
    pub(super) squeezed_with_comments: OnceLock<quote::Squeezed>,
    pub(super) letters: OnceLock<loose_quote::Letters>,
    pub(super) outline: OnceLock<Arc<FileOutline>>,
    distinct_names: OnceLock<Vocabulary>,
    defined_names: OnceLock<Vocabulary>,
    searches: AtomicUsize,
    /// Each name in the text, with its offset.
    name_offsets: OnceLock<NameIndex>,
    /// Each definition's name, with its position in the outline.
    definition_positions: OnceLock<NameIndex>,
}

/// Numbers by the hash of a name. No input is so large that they need more than 32 bits.
struct NameIndex(Vec<(u32, u32)>);

impl NameIndex {
    fn of(entries: &mut dyn Iterator<Item = (&str, usize)>) -> Self {
        let mut entries: Vec<_> = entries.map(|(name, number)| (hash(name), number as u32)).collect();
        entries.order_by_key(|(hash, _)| *hash);
        Self(entries)
    }

    /// In the order in which they were given. Some may be of other names.
    fn candidates(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        let wanted = hash(name);
        let from_there = self.0[self.0.partition_point(|(hash, _)| *hash < wanted)..].iter();
        from_there.take_while(move |(hash, _)| *hash == wanted).map(|(_, number)| *number as usize)
    }
}

/// FNV-1a.
fn hash(name: &str) -> u32 {
    name.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl CodeFile<'_> {
    /// Where a name stands in the text, and is not part of a longer name.
    pub(super) fn offsets_of<'s>(&'s self, name: &'s str) -> Box<dyn Iterator<Item = usize> + 's> {
        let text = &*self.text;
        let is_worth_an_index = text.len() >= MIN_INDEXED_BYTES
            && name.chars().all(is_name_character)
            && self.derived.searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_INDEX;
        if !is_worth_an_index {
            return Box::new(whole_names(text, name));
        }
        let index = self.derived.name_offsets.get_or_init(|| {
            NameIndex::of(&mut names_in(text).map(|name| (name, name.as_ptr().addr() - text.as_ptr().addr())))
        });
        Box::new(index.candidates(name).filter(move |&at| names_in(&text[at..]).next() == Some(name)))
    }

    pub(crate) fn definitions_of<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Definition> {
        let all = &self.outline().definitions;
        let positions: Box<dyn Iterator<Item = usize>> = if all.len() < MIN_INDEXED_DEFINITIONS {
            Box::new(0..all.len())
        } else {
            let index = || NameIndex::of(&mut all.iter().map(Definition::plain_name).zip(0..));
            Box::new(self.derived.definition_positions.get_or_init(index).candidates(name))
        };
        positions.map(|position| &all[position]).filter(move |definition| definition.is_named(name))
    }

    /// Each name in the file once, in the order of the text.
    pub(crate) fn distinct_names(&self) -> &Vocabulary {
        self.derived.distinct_names.get_or_init(|| {
            let mut seen = HashSet::new();
            names_in(&self.text).filter(|name| seen.insert(*name)).collect()
        })
    }

    /// The names that the file defines outside its functions, to suggest one for a name that it lacks.
    pub(crate) fn defined_names(&self) -> &Vocabulary {
        self.derived.defined_names.get_or_init(|| {
            let outer = self.outline().definitions.iter().filter(|it| it.visibility != Visibility::Local);
            outer.map(|definition| &*definition.name).collect()
        })
    }
}
