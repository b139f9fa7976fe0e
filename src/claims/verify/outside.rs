//! Why a missing path may be real all the same, or is not expected: it is outside the project, built, or planned.

use super::outcome::Unread;
use super::project::Project;
use crate::claims::ReasonCode;
use crate::claims::extract::Extracted;
use crate::claims::mention::{PathMention, Role};
use crate::code::{extension, is_source};
use crate::workspace::{File, join, split};

const BUILD_FOLDERS: &[&str] = &[
    "node_modules", "dist", "build", "target", "out", "coverage", ".next", "__pycache__", ".venv", "venv",
    "vendor", ".git", "tmp", "site-packages", ".cache", "bin", "obj", "generated",
];

pub(super) fn reason(
    project: &Project,
    extracted: &Extracted,
    mention: &PathMention,
) -> Result<Option<ReasonCode>, Unread> {
    let exemptions = &extracted.exemptions;
    let path = &*mention.path;
    let is_in_planned_folder = || {
        let plain = join("", path);
        let mut folders = plain.match_indices('/').map(|(end, _)| &plain[..end]);
        folders.any(|folder| exemptions.is_planned_folder(folder) && project.resolve(folder).is_empty())
    };
    if exemptions.is_planned_path(path) || is_in_planned_folder() {
        return Ok(Some(ReasonCode::Planned));
    }
    if exemptions.is_removed_path(path) {
        return Ok(Some(ReasonCode::SaidAbsent));
    }
    let is_address = mention.role == Role::Link && path.starts_with('/');
    if !is_address && let Some(reason) = not_kept_here(project, path)? {
        return Ok(Some(reason));
    }
    if mention.role == Role::Link {
        return Ok(None);
    }
    if mention.is_bare_name() && exemptions.is_linked_name(mention.name()) {
        return Ok(Some(ReasonCode::LinkedElsewhere));
    }
    of_something_else(project, mention)
}

/// The path is one whose file the project would not have even if it were real.
pub(super) fn not_kept_here(project: &Project, written: &str) -> Result<Option<ReasonCode>, Unread> {
    let listing = project.listing;
    let mut candidates = project.candidates(written);
    // If its folder is there from one start, that is the start meant.
    if written.contains('/')
        && let Some(meant) =
            candidates.iter().find(|path| path.contains('/') && listing.is_folder(split(path).0))
    {
        candidates = vec![meant.clone()];
    }
    let is_absolute =
        written.starts_with('/') || written.split('/').next().is_some_and(|first| first.ends_with(':'));
    let is_elsewhere = is_absolute
        && !project.is_absolute_into_project(written)
        && (written.contains(':') || !project.is_rooted(written));
    if candidates.is_empty() || written.starts_with('~') || is_elsewhere {
        return Ok(Some(ReasonCode::OutsideWorkspace));
    }
    let submodules = absent_submodules(project)?;
    for path in &candidates {
        let folders = || path.match_indices('/').map(|(end, _)| &path[..end]);
        for folder in folders().filter_map(|folder| listing.listed(folder)) {
            project.require(folder)?;
        }
        let is_built = |folder: &str| BUILD_FOLDERS.contains(&split(folder).1) && !listing.is_folder(folder);
        let reason = if folders().chain([&**path]).any(|part| *listing.get(part) != File::Missing) {
            ReasonCode::UncheckedFolder
        } else if folders().any(is_built) || (written.ends_with('/') && is_built(path)) {
            ReasonCode::BuildOutput
        } else if project.settings.ignores(path) {
            ReasonCode::SettingsIgnored
        } else if project.is_git_ignored(path, written.ends_with('/'))? {
            ReasonCode::GitIgnored
        } else if folders()
            .chain([&**path])
            .any(|folder| submodules.iter().any(|submodule| submodule == folder))
        {
            ReasonCode::Submodule
        } else {
            continue;
        };
        return Ok(Some(reason));
    }
    Ok(None)
}

/// The folders that `.gitmodules` names and that are not checked out.
fn absent_submodules(project: &Project) -> Result<Vec<String>, Unread> {
    let Some(file) = project.open_if_listed(".gitmodules")? else { return Ok(Vec::new()) };
    let folders = file.assignments("path").into_iter().map(|path| path.value.to_owned());
    Ok(folders.filter(|folder| !project.listing.is_folder(folder)).collect())
}

/// The path itself shows that it belongs to a tool, a dependency or another project.
fn of_something_else(project: &Project, mention: &PathMention) -> Result<Option<ReasonCode>, Unread> {
    const HOST_FOLDERS: &[&str] = &[".claude/rules", ".claude/skills", ".cursor/rules"];
    let (path, name) = (mention.path.trim_start_matches("./"), mention.name());
    let is_rooted = project.is_rooted(&mention.path);
    // With the right name and another extension, it is a slip and not another project's file.
    let folders = project.folders_of(path);
    let has_namesake = || project.listing.named_like(name).any(|other| folders.contains(&split(other).0));
    let is_foreign = is_source(name) && !project.has_extension(extension(name));
    if is_foreign && !has_namesake() && (!is_rooted || !absent_submodules(project)?.is_empty()) {
        return Ok(Some(ReasonCode::OtherLanguage));
    }
    // `settings.local.json` is one person's, and is often ignored by their own git settings.
    if name.contains(".local.") && !is_source(name) {
        return Ok(Some(ReasonCode::RuntimeFile));
    }
    if HOST_FOLDERS.contains(&path.trim_end_matches('/')) {
        return Ok(Some(ReasonCode::CommonFolderName));
    }
    // An import such as `../types.js` starts at the file that has it, and may name what that is compiled to.
    let end = path.trim_start_matches("../");
    let is_import = mention.is_bare_name() || mention.path.starts_with("./") || end.len() < path.len();
    if is_import
        && end.strip_suffix(".js").is_some_and(|module| !project.resolve(&format!("{module}.ts")).is_empty())
    {
        return Ok(Some(ReasonCode::RelativeToOtherFile));
    }
    let Some((first, rest)) = path.split_once('/').filter(|_| !is_rooted) else { return Ok(None) };
    // A dependency's source is unpacked in a folder such as `tokio-1.40.0`.
    let has_version = first.rsplit_once(['-', '@']).is_some_and(|(_, version)| {
        version.starts_with(|digit: char| digit.is_ascii_digit()) && version.contains('.')
    });
    Ok(if first.starts_with('.') {
        Some(ReasonCode::ToolFolder)
    } else if has_version {
        Some(ReasonCode::OtherProject)
    } else if rest.contains('/') && project.listing.listed(rest).is_some() {
        Some(ReasonCode::ProjectNamePrefix)
    } else {
        None
    })
}
