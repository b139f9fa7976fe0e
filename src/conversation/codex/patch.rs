//! The patches of `apply_patch`.

use crate::conversation::{ChangeKind, FileChange};
use crate::source::Node;

/// What `apply_patch` prints when it has done its work.
pub(super) const SUCCESS: &str = "Success. Updated the following files";

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

/// What a patch does, file by file.
pub(super) fn changes(patch: &str) -> Vec<FileChange> {
    let mut changes: Vec<FileChange> = Vec::new();
    let mut is_in_run = false;
    for line in patch.lines() {
        let Some(header) = line.strip_prefix("*** ") else {
            if let Some(change) = changes.last_mut() {
                is_in_run = add_line(change, line, is_in_run);
            }
            continue;
        };
        is_in_run = false;
        let (kind, path) = match header.split_once(": ") {
            Some(("Add File", path)) => (ChangeKind::Written, path),
            Some(("Update File", path)) => (ChangeKind::Edited, path),
            Some(("Delete File", path)) => (ChangeKind::Deleted, path),
            Some(("Move to", path)) => {
                if let Some(moved) = changes.last_mut() {
                    moved.kind = ChangeKind::Deleted;
                }
                (ChangeKind::Written, path)
            }
            _ => continue,
        };
        changes.push(FileChange::new(path.trim(), kind));
    }
    changes
}

/// The same from the host's account of a patch.
pub(super) fn reported_changes(end: &Node) -> Vec<FileChange> {
    let mut changes = Vec::new();
    for (path, change) in end.members_at("changes") {
        // Older versions have the kind as the only key.
        let (kind, change) = match change.text_at("type") {
            Some(kind) => (kind, change),
            None => change.members().next().unwrap_or(("update", change)),
        };
        match (kind, change.text_at("move_path")) {
            ("add", _) => changes.push(FileChange::new(path, ChangeKind::Written)),
            ("delete", _) => changes.push(FileChange::new(path, ChangeKind::Deleted)),
            (_, Some(target)) => {
                changes.push(FileChange::new(path, ChangeKind::Deleted));
                changes.push(FileChange::new(target, ChangeKind::Written));
            }
            (_, None) => {
                let mut edit = FileChange::new(path, ChangeKind::Edited);
                let diff = change.text_at("unified_diff").unwrap_or_default();
                let mut is_in_run = false;
                for line in
                    diff.lines().skip_while(|line| line.starts_with("--- ") || line.starts_with("+++ "))
                {
                    is_in_run = add_line(&mut edit, line, is_in_run);
                }
                changes.push(edit);
            }
        }
    }
    changes
}

/// Adds a line of a hunk. Each run of removed and added lines is one replacement. True if the line is in one.
fn add_line(change: &mut FileChange, line: &str, is_in_run: bool) -> bool {
    if change.kind != ChangeKind::Edited || !line.starts_with(['-', '+']) {
        return false;
    }
    if !is_in_run {
        change.replacements.push(Default::default());
    }
    if let Some((old, new)) = change.replacements.last_mut() {
        let side = if line.starts_with('-') { old } else { new };
        side.extend([&line[1..], "\n"]);
    }
    true
}

/// The folder after `cd`, if any, and the patch of a shell line that does nothing but apply it. The host
/// applies such a patch itself.
pub(super) fn in_shell_line(line: &str) -> Option<(Option<&str>, &str)> {
    let line = line.trim_start();
    let (folder, command) = match line.strip_prefix("cd ").and_then(|rest| rest.split_once("&&")) {
        Some((folder, command)) => (Some(folder.trim().trim_matches(['"', '\''])), command.trim_start()),
        None => (None, line),
    };
    let rest = command.strip_prefix("apply_patch").or(command.strip_prefix("applypatch"))?;
    let start = rest.find(BEGIN)?;
    let end = start + rest[start..].find(&format!("\n{END}"))? + 1 + END.len();
    let is_alone = !rest[..start].contains([';', '&', '|']) && rest[end..].split_whitespace().count() <= 1;
    is_alone.then(|| (folder, &rest[start..end]))
}
