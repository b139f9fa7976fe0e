//! Whether the files that a result rests on are as they were when it was written.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::Trace;
use super::files::{CitedFile, Files, Lookup};
use super::log::TracedPath;
use super::record::Name;
use crate::source::Node;
use crate::util::digest::{hex, hex_digest, is_digest_of};
use crate::util::sort::Sort;
use crate::util::wording::{listed, quoted_path};

#[derive(Clone, PartialEq)]
pub(super) enum Freshness {
    Unchanged,
    /// These files, listed as in a message, have changed in white space only.
    WhitespaceChanged(Rc<str>),
    /// These files have changed. If there is one hash for all files, all are listed.
    Changed(Rc<str>),
    /// This file no longer exists.
    Gone(Rc<str>),
    /// There is no hash to compare with, or no file to hash.
    NoHash,
    /// The host has not given one of the files.
    Unread,
}

/// The files of one result as they are now.
pub(super) struct Snapshot<'a> {
    /// In the order of their paths, which are as the trace writes them.
    files: Vec<(String, Rc<CitedFile<'a>>)>,
    /// The digest of all their bytes in that order, which is the one that `append` writes.
    digest: String,
    /// The same in the order in which they are cited, which another tool may have written.
    digest_as_cited: String,
}

impl<'a> Snapshot<'a> {
    /// The error says why the files have no digest.
    pub(super) fn take(trace: &Trace, files: &Files<'a>, names: &[Name]) -> Result<Self, Freshness> {
        if names.is_empty() {
            return Err(Freshness::NoHash);
        }
        // All are looked up before any can end this early, so that the host is asked for all at once.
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
        let digest_as_cited = joined_digest(&all);
        all.order_by(|one, other| one.0.cmp(&other.0));
        Ok(Self { digest: joined_digest(&all), digest_as_cited, files: all })
    }

    pub(super) fn has_hash(&self, hash: &str) -> bool {
        is_digest_of(hash, &self.digest) || is_digest_of(hash, &self.digest_as_cited)
    }

    /// The values of `pass_file_hash` and `pass_files`.
    pub(super) fn fields(&self) -> [serde_json::Value; 2] {
        let of_file = |file: &CitedFile| json!({ "raw": format!("sha256:{}", file.digest()), "blind": format!("sha256:{}", file.blind_digest()) });
        [
            format!("sha256:{}", self.digest).into(),
            self.keyed().map(|(key, file)| (key, of_file(file))).collect(),
        ]
    }

    /// Each file with its key in `pass_files`: the path as it is cited, or its full path if the cited one matches
    /// several files.
    fn keyed(&self) -> impl Iterator<Item = (&str, &CitedFile<'a>)> {
        let groups = self.files.chunk_by(|one, next| one.0 == next.0);
        groups.flat_map(|group| {
            group.iter().map(|(path, file)| (if group.len() == 1 { path } else { file.code.path }, &**file))
        })
    }

    /// Compares the files with a result's `pass_file_hash`, and with its `pass_files` if it has them.
    fn compare(&self, hash: &str, pass_files: Option<&Node>) -> Freshness {
        if let Some(recorded) = pass_files
            && recorded.members().count() == self.files.len()
            && recorded.members().all(|(_, digests)| digests.get("raw").is_some())
            && let Some(touched) = self.differing(recorded, "raw", CitedFile::digest)
        {
            return match self.differing(recorded, "blind", CitedFile::blind_digest) {
                Some(changed) => Freshness::Changed(changed.into()),
                None => Freshness::WhitespaceChanged(touched.into()),
            };
        }
        if self.has_hash(hash) {
            Freshness::Unchanged
        } else {
            Freshness::Changed(listed(self.keyed().map(|(path, _)| quoted_path(path)), "or").into())
        }
    }

    /// Lists the files whose digest is not the one that `pass_files` has under `key`. None if all are the same.
    fn differing(
        &self,
        pass_files: &Node,
        key: &str,
        digest: for<'f> fn(&'f CitedFile<'a>) -> &'f str,
    ) -> Option<String> {
        let mut paths = Vec::new();
        for (path, file) in self.keyed() {
            let recorded = pass_files.get(path).and_then(|digests| digests.text_at(key));
            if !recorded.is_some_and(|recorded| is_digest_of(recorded, digest(file))) {
                paths.push(quoted_path(path));
            }
        }
        if paths.is_empty() { None } else { Some(listed(paths, "and")) }
    }
}

fn joined_digest(files: &[(String, Rc<CitedFile>)]) -> String {
    if let [(_, only)] = files {
        return only.digest().to_owned();
    }
    let mut digest = Sha256::new();
    for (_, file) in files {
        digest.update(file.bytes);
    }
    hex(&digest.finalize())
}

/// Tells the freshness of one path after another. Most paths share their files, so it remembers what it has seen.
pub(super) struct FreshnessCheck<'t, 'a> {
    trace: &'t Trace,
    files: &'t Files<'a>,
    snapshots: HashMap<Vec<Name>, Result<Snapshot<'a>, Freshness>>,
    last: Option<LastAnswer<'t>>,
}

/// The result that was last asked about. The next one often has the same files and hashes.
struct LastAnswer<'t> {
    names: Vec<Name>,
    hash: &'t str,
    pass_files: &'t str,
    freshness: Freshness,
}

/// In WebAssembly, `==` on strings goes byte by byte, and this is faster.
fn is_same_text(one: &str, other: &str) -> bool {
    one.len() == other.len() && memchr::arch::all::is_equal(one.as_bytes(), other.as_bytes())
}

impl<'t, 'a> FreshnessCheck<'t, 'a> {
    pub(super) fn new(trace: &'t Trace, files: &'t Files<'a>) -> Self {
        Self { trace, files, snapshots: HashMap::new(), last: None }
    }

    pub(super) fn freshness(&mut self, path: &TracedPath) -> Freshness {
        let trace = self.trace;
        let Some(result) = path.result else { return Freshness::NoHash };
        let hash = trace.text(result.hash);
        let pass_files = trace.text(result.files);
        let names = trace.log.files_of(&path.evidence);
        if let Some(last) = &self.last
            && last.names == names
            && is_same_text(last.hash, hash)
            && is_same_text(last.pass_files, pass_files)
        {
            return last.freshness.clone();
        }
        let Some(digits) = hex_digest(hash.trim_matches('"')) else { return Freshness::NoHash };
        let snapshot =
            self.snapshots.entry(names.clone()).or_insert_with(|| Snapshot::take(trace, self.files, &names));
        let freshness = match snapshot {
            Ok(snapshot) if pass_files.is_empty() => snapshot.compare(digits, None),
            Ok(snapshot) => snapshot.compare(digits, Some(&trace.node(result.files))),
            Err(freshness) => freshness.clone(),
        };
        self.last = Some(LastAnswer { names, hash, pass_files, freshness: freshness.clone() });
        freshness
    }
}
