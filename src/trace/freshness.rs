//! Whether the files that a result rests on are as they were when it was written.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::Trace;
use super::files::{CitedFile, Files, Lookup};
use super::log::TracedPath;
use super::record::Name;
use crate::source::{Node, Span};
use crate::util::digest::{hex, hex_digest, is_digest_of};
use crate::util::sort::Sort;
use crate::util::wording::{listed, quoted_path};

#[derive(Clone, PartialEq)]
pub(super) enum Freshness {
    Unchanged,
    /// With the files whose white space has changed.
    WhitespaceChanged(Rc<str>),
    /// With what has changed.
    Changed(Rc<str>),
    /// With the file that is not there.
    Gone(Rc<str>),
    NoHash,
    Unread,
}

/// The files of one result as they are now.
pub(super) struct Snapshot<'a> {
    /// In the order of their paths, which are as the trace writes them.
    files: Vec<(String, Rc<CitedFile<'a>>)>,
    /// Of all their bytes in that order, and in the order in which they are cited, as another tool may take it.
    joined: [String; 2],
}

impl<'a> Snapshot<'a> {
    pub(super) fn take(trace: &Trace, files: &Files<'a>, names: &[Name]) -> Result<Self, Freshness> {
        let found: Vec<_> = names
            .iter()
            .map(|&name| trace.lines.names.get(name))
            .map(|path| (files.normalize(path), files.find(path)))
            .collect();
        let mut all: Vec<(String, Rc<CitedFile>)> = Vec::new();
        for (path, found) in found {
            match found {
                Lookup::Files(_) if all.iter().any(|(known, _)| *known == path) => {}
                Lookup::Files(opened) => all.extend(opened.into_iter().map(|file| (path.clone(), file))),
                Lookup::Missing => return Err(Freshness::Gone(quoted_path(&path).into())),
                Lookup::Unread => return Err(Freshness::Unread),
            }
        }
        let joined = |all: &[(String, Rc<CitedFile>)]| match all {
            [(_, only)] => only.digest().to_owned(),
            _ => hex(&all
                .iter()
                .fold(Sha256::new(), |digest, (_, file)| digest.chain_update(file.bytes))
                .finalize()),
        };
        let as_cited = joined(&all);
        all.order_by(|one, other| one.0.cmp(&other.0));
        Some(Self { joined: [joined(&all), as_cited], files: all })
            .filter(|_| !names.is_empty())
            .ok_or(Freshness::NoHash)
    }

    pub(super) fn has_hash(&self, hash: &str) -> bool {
        self.joined.iter().any(|digest| is_digest_of(hash, digest))
    }

    /// `pass_file_hash` and `pass_files`.
    pub(super) fn fields(&self) -> [serde_json::Value; 2] {
        let of_file = |file: &CitedFile| json!({ "raw": format!("sha256:{}", file.digest()), "blind": format!("sha256:{}", file.blind_digest()) });
        [
            format!("sha256:{}", self.joined[0]).into(),
            self.keyed().map(|(key, file)| (key, of_file(file))).collect(),
        ]
    }

    /// A path that is the end of several stands for none of them alone.
    fn keyed(&self) -> impl Iterator<Item = (&str, &CitedFile<'a>)> {
        let groups = self.files.chunk_by(|one, next| one.0 == next.0);
        groups.flat_map(|group| {
            group.iter().map(|(path, file)| (if group.len() == 1 { path } else { file.code.path }, &**file))
        })
    }

    fn compare(&self, hash: &str, earlier: Option<&Node>) -> Freshness {
        let differing = |key: &str, digest: for<'f> fn(&'f CitedFile<'a>) -> &'f str| {
            let is_same = |path: &str, file| {
                earlier
                    .and_then(|all| all.get(path)?.text_at(key))
                    .is_some_and(|old| is_digest_of(old, digest(file)))
            };
            let paths =
                self.keyed().filter(|(path, file)| !is_same(path, file)).map(|(path, _)| quoted_path(path));
            Some(listed(paths, "and")).filter(|paths| !paths.is_empty())
        };
        let is_itemised = earlier.is_some_and(|all| {
            all.members().count() == self.files.len() && all.members().all(|(_, it)| it.get("raw").is_some())
        });
        match differing("raw", CitedFile::digest).filter(|_| is_itemised) {
            None if self.has_hash(hash) => Freshness::Unchanged,
            None => Freshness::Changed(listed(self.keyed().map(|(path, _)| quoted_path(path)), "or").into()),
            Some(paths) => differing("blind", CitedFile::blind_digest)
                .map_or(Freshness::WhitespaceChanged(paths.into()), |paths| Freshness::Changed(paths.into())),
        }
    }
}

/// Answers for many paths, most of which share their files.
pub(super) struct FreshnessCheck<'t, 'a> {
    trace: &'t Trace,
    files: &'t Files<'a>,
    snapshots: HashMap<Vec<Name>, Result<Snapshot<'a>, Freshness>>,
    /// The files and the hashes of the last result, and what they came to.
    last: Option<(Vec<Name>, [&'t str; 2], Freshness)>,
}

impl<'t, 'a> FreshnessCheck<'t, 'a> {
    pub(super) fn new(trace: &'t Trace, files: &'t Files<'a>) -> Self {
        Self { trace, files, snapshots: HashMap::new(), last: None }
    }

    pub(super) fn freshness(&mut self, path: &TracedPath) -> Freshness {
        let trace = self.trace;
        let Some(result) = path.result else { return Freshness::NoHash };
        let written = [trace.text(result.hash), trace.text(result.files)];
        let names = trace.log.files_of(&path.evidence);
        // Comparing slices goes byte by byte in WebAssembly, and this does not.
        let is_same = |one: &str, other: &str| {
            one.len() == other.len() && memchr::arch::all::is_equal(one.as_bytes(), other.as_bytes())
        };
        if let Some((_, _, freshness)) = self.last.as_ref().filter(|(files, last, _)| {
            *files == names && is_same(last[0], written[0]) && is_same(last[1], written[1])
        }) {
            return freshness.clone();
        }
        let Some(hash) = hex_digest(written[0].trim_matches('"')) else { return Freshness::NoHash };
        let snapshot =
            self.snapshots.entry(names.clone()).or_insert_with(|| Snapshot::take(trace, self.files, &names));
        let compare = |snapshot: &Snapshot| {
            snapshot
                .compare(hash, (result.files != Span::default()).then(|| trace.node(result.files)).as_ref())
        };
        self.last.insert((names, written, snapshot.as_ref().map_or_else(Clone::clone, compare))).2.clone()
    }
}
