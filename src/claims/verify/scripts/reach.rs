//! Which manifests a command may read.

use super::declared::manifest_names;
use crate::claims::statement::{Origin, ScriptClaim, ScriptKind};
use crate::claims::verify::neighbours::is_called;
use crate::claims::verify::project::Project;
use crate::workspace::path::ancestors;
use crate::workspace::{join, normalized};

/// The folders of the project that it may run in. A reader starts in the document's folder or in one above it.
pub(super) fn folders(project: &Project, claim: &ScriptClaim) -> Vec<String> {
    let mut found = Vec::new();
    for written in &claim.scope.folders {
        let (first, rest) = written.split_once('/').unwrap_or((written, ""));
        let is_own_clone =
            claim.scope.origin == Origin::Clone && !first.is_empty() && is_called(project, first);
        let path = if is_own_clone { rest } else { written };
        let count_before = found.len();
        for start in ancestors(project.document_folder()) {
            let folder = normalized(&join(start, path));
            if folder.is_empty() || project.listing.is_folder(&folder) {
                found.push(folder);
            }
        }
        // An earlier block may have gone a part of the way.
        if found.len() == count_before && claim.scope.origin == Origin::Project && !path.starts_with("..") {
            let further = project.resolve(path).into_iter().filter(|path| project.listing.is_folder(path));
            found.extend(further.map(str::to_owned));
        }
    }
    found
}

/// The manifest for each of the folders. All tools but make also look in the folders above.
pub(super) fn nearest_manifests<'a>(
    project: &Project<'a>,
    claim: &ScriptClaim,
    folders: &[String],
) -> Vec<&'a str> {
    let file = claim.scope.file.as_deref();
    let names = if file.is_some() { file.as_slice() } else { manifest_names(claim.kind) };
    let levels = if claim.kind == ScriptKind::MakeTarget || file.is_some() { 1 } else { usize::MAX };
    let mut manifests = Vec::new();
    for folder in folders {
        let in_folder = |folder: &str| -> Vec<&'a str> {
            names.iter().filter_map(|name| project.listing.listed(&normalized(&join(folder, name)))).collect()
        };
        let nearest = ancestors(folder).take(levels).map(in_folder).find(|found| !found.is_empty());
        for path in nearest.unwrap_or_default() {
            if !manifests.contains(&path) {
                manifests.push(path);
            }
        }
    }
    manifests
}
