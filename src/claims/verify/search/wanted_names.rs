//! For a document with very many names: which files have each, from one pass through all files.

use std::collections::{HashMap, HashSet};

use super::file::ReadFile;
use crate::util::identifier::is_name_character;

/// For each name, the files that have it.
pub(super) type Index<'a> = HashMap<&'a [u8], Vec<&'a ReadFile>>;

pub(super) fn index_of<'a>(files: &[&'a ReadFile], wanted: &HashSet<&'a [u8]>) -> Index<'a> {
    // Hashing every word would be slow. Most can be passed over by their first and last bytes and their length.
    let slot = |word: &[u8]| (usize::from(word[0]) << 5 ^ usize::from(word[word.len() - 1])) % 4096;
    let length_bit = |word: &[u8]| 1_u32 << (word.len() % 32);
    let mut wanted_lengths = [0; 4096];
    for name in wanted {
        wanted_lengths[slot(name)] |= length_bit(name);
    }
    let is_in_name: [bool; 256] = std::array::from_fn(|byte| is_name_character(char::from(byte as u8)));
    let mut index = Index::new();
    for &file in files {
        for word in file.text().split(|&byte| !is_in_name[usize::from(byte)]) {
            if !word.is_empty()
                && wanted_lengths[slot(word)] & length_bit(word) != 0
                && let Some(name) = wanted.get(word)
            {
                let files = index.entry(name).or_default();
                if !files.last().is_some_and(|last| std::ptr::eq(*last, file)) {
                    files.push(file);
                }
            }
        }
    }
    index
}
