//! The paths that git tracks, from its index file (`man gitformat-index`, versions 2 to 4).
//!
//! The file is read here, and git is not asked, so that a browser and a sandbox get the same answer as a terminal.

use crate::limits::MAX_INPUT_BYTES;
use crate::util::digest::hex;

/// The times, sizes and owners that start each entry.
const STAT_BYTES: usize = 40;
/// Of SHA-1 and of SHA-256. The index does not say which it uses, but only one of them fits it.
const HASH_BYTES: [usize; 2] = [20, 32];
const HAS_EXTENDED_FLAGS: u16 = 0x4000;
const NAME_LENGTH: u16 = 0x0fff;
const SKIP_WORKTREE: u16 = 0x4000;

pub(super) struct Tracked {
    /// From the top of the repository. In a sparse index, one that ends in `/` stands for a whole folder.
    pub path: String,
    /// A sparse checkout leaves it out of the working tree.
    pub is_skipped: bool,
}

#[derive(Default)]
pub(super) struct GitIndex {
    /// In the byte order of their paths.
    pub entries: Vec<Tracked>,
    /// For a split index: the name of the file beside it that has the other entries.
    pub shared_file: Option<String>,
}

impl GitIndex {
    /// None if the bytes are not an index of a known version.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        HASH_BYTES.into_iter().find_map(|hash_bytes| parse(Cursor(bytes), hash_bytes))
    }

    /// Adds the entries of a split index's other file. One that was untracked since git wrote that file still counts.
    pub(super) fn add_shared(&mut self, shared: Self) {
        self.entries.extend(shared.entries);
        crate::util::sort::Sort::order_by(&mut *self.entries, |one, other| one.path.cmp(&other.path));
    }

    pub(super) fn tracks_file(&self, path: &str) -> bool {
        self.first_from(path) == Some(path)
    }

    pub(super) fn tracks_files_in(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.first_from(&prefix).is_some_and(|path| path.starts_with(&prefix))
    }

    fn first_from(&self, start: &str) -> Option<&str> {
        let position = self.entries.partition_point(|entry| *entry.path < *start);
        Some(&self.entries.get(position)?.path)
    }
}

fn parse(mut cursor: Cursor, hash_bytes: usize) -> Option<GitIndex> {
    let signature = cursor.take(4)?;
    let version = cursor.u32()?;
    if signature != b"DIRC" || !(2..=4).contains(&version) {
        return None;
    }
    let mut index = GitIndex::default();
    let mut path = Vec::new();
    let mut path_bytes = 0;
    for _ in 0..cursor.u32()? {
        let left_at_start = cursor.0.len();
        cursor.take(STAT_BYTES + hash_bytes)?;
        let flags = cursor.u16()?;
        let extended_flags = if flags & HAS_EXTENDED_FLAGS != 0 { cursor.u16()? } else { 0 };
        // Version 4 gives only the end in which a path differs from the one before it.
        let dropped = if version == 4 { usize::try_from(cursor.varint()?).ok()? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        path.extend(cursor.until_nul()?);
        if version < 4 {
            let length = left_at_start - cursor.0.len();
            cursor.take(length.next_multiple_of(8) - length)?;
        }
        path_bytes += path.len();
        let has_stated_length = path.len().min(NAME_LENGTH.into()) == usize::from(flags & NAME_LENGTH);
        if !has_stated_length || path_bytes > MAX_INPUT_BYTES {
            return None;
        }
        // In a split index, an entry with no path updates one of the other file.
        if !path.is_empty() {
            let path = String::from_utf8_lossy(&path).into_owned();
            index.entries.push(Tracked { path, is_skipped: extended_flags & SKIP_WORKTREE != 0 });
        }
    }
    // Extensions follow, and then the checksum.
    while cursor.0.len() != hash_bytes {
        let name = cursor.take(4)?;
        let length = usize::try_from(cursor.u32()?).ok()?;
        let content = cursor.take(length)?;
        if name == b"link" {
            index.shared_file = Some(format!("sharedindex.{}", hex(content.get(..hash_bytes)?)));
        }
    }
    Some(index)
}

/// The bytes that are still to be read.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.take(4)?.try_into().ok()?))
    }

    fn until_nul(&mut self) -> Option<&'a [u8]> {
        let text = self.take(memchr::memchr(0, self.0)?)?;
        self.take(1)?;
        Some(text)
    }

    /// Seven bits a byte, the highest first. Each byte but the last has its top bit set, and counts one more.
    fn varint(&mut self) -> Option<u32> {
        let mut value: u32 = 0;
        loop {
            let byte = self.take(1)?[0];
            value = value.checked_add(u32::from(byte & 0x7f))?;
            if byte & 0x80 == 0 {
                return Some(value);
            }
            value = value.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
