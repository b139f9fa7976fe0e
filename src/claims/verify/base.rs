//! Where a path leads in a document whose paths start from a folder that the settings name.

use crate::workspace::path::relative_to;
use crate::workspace::{MAX_MATCHES, Workspace, join, normalized, split};

/// What a path is from the base and from the document's folder. A path whose first part the base does not have may
/// also start at the root, as one into another package does.
pub(super) fn candidates(
    listing: &Workspace,
    base: &str,
    written: &str,
    document_folder: &str,
) -> Vec<String> {
    let path = join("", written.trim_start_matches(['@', '/']));
    let first_part = path.split('/').next().unwrap_or_default();
    let mut starts = vec![base, document_folder];
    if listing.listed(&join(base, first_part)).is_none() {
        starts.push("");
    }
    let mut all: Vec<String> = Vec::new();
    for candidate in starts.into_iter().map(|start| normalized(&join(start, &path))) {
        let is_inside = !candidate.is_empty() && candidate.split('/').next() != Some("..");
        if is_inside && !all.contains(&candidate) {
            all.push(candidate);
        }
    }
    all
}

/// The first candidate that is there, or else the paths below the base that end in what is written.
pub(super) fn resolve<'a>(
    listing: &'a Workspace,
    base: &str,
    written: &str,
    document_folder: &str,
) -> Vec<&'a str> {
    let candidates = candidates(listing, base, written, document_folder);
    if let Some(found) = candidates.iter().find_map(|path| listing.listed(path)) {
        return vec![found];
    }
    if written.starts_with(['~', '/']) {
        return Vec::new();
    }
    let end = format!("/{}", join("", written.trim_start_matches('@')).trim_start_matches("../"));
    let is_match = |path: &&str| path.ends_with(&end) && relative_to(base, path).is_some();
    let further = listing.named_like(split(&end).1).filter(is_match);
    further.take(MAX_MATCHES + 1).filter_map(|path| listing.listed(path)).collect()
}
