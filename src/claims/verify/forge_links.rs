//! Whether a link into the project's own repository on its forge leads to a file, to its lines or to its heading.

use super::addresses::OwnRepository;
use super::line_ranges::out_of_range;
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::page_anchors::Renderer;
use super::project::Project;
use super::renames::Rename;
use super::{Verifier, anchors, commits, fixes, renames};
use crate::claims::ReasonCode;
use crate::claims::statement::{ForgeLinkClaim, LinkedPart, Statement, Wording};
use crate::code::{CodeFile, Lines, PATH_NOT_FOUND, extension, path_not_found};
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::path::{ancestors, relative_to};
use crate::workspace::{File, GitObject, join, normalized, split};

/// GitHub leads from the old name to the new one, so either may stand for the default branch.
const USUAL_DEFAULT_BRANCHES: &[&str] = &["main", "master"];

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &ForgeLinkClaim,
) -> Checked<'a> {
    let Some(own) = verifier.own_repository(&claim.repository)? else { return Ok(None) };
    let outcome = if is_current(verifier, &claim.file.revision) {
        in_project(verifier, statement, claim, own)?
    } else {
        at_other_revision(verifier, claim, own)?
    };
    // A plan's code blocks are drafts, which link to what it will make.
    let is_in_doubt = own.may_be_upstream || (claim.is_in_code_block && verifier.is_long_plan());
    Ok(if is_in_doubt { outcome.map(Outcome::at_most_warning) } else { outcome })
}

/// Whether the project's files are those of a branch, or will be once they are merged.
fn is_current(verifier: &Verifier, revision: &str) -> bool {
    let checkout = verifier.checkout();
    let default = checkout.default_branch.as_deref().unwrap_or(USUAL_DEFAULT_BRANCHES[0]);
    revision == "HEAD"
        || revision == default
        || checkout.current_branch.as_deref() == Some(revision)
        || (USUAL_DEFAULT_BRANCHES.contains(&revision) && USUAL_DEFAULT_BRANCHES.contains(&default))
}

fn in_project<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &ForgeLinkClaim,
    own: &OwnRepository,
) -> Checked<'a> {
    let project = verifier.project;
    let from_top = normalized(&claim.file.path);
    let path = relative_to(&own.root_from_top, &from_top).filter(|path| !path.starts_with(".."));
    let Some(path) = path else { return Ok(Some(Outcome::Unchecked(ReasonCode::OutsideWorkspace))) };
    let found = if path.is_empty() { Some("") } else { project.listing.listed(path) };
    match (found, &claim.part) {
        // The claim about the file itself reports it.
        (None, LinkedPart::Anchor) => Ok(None),
        // Code may add the rest of the address.
        (None, _) if claim.is_in_code_block && extension(path).is_empty() => {
            Ok(Some(Outcome::Unchecked(ReasonCode::MaybeBuiltAtRunTime)))
        }
        (None, _) => Ok(Some(missing(verifier, statement, claim, path)?)),
        (Some(found), LinkedPart::Whole) => Ok(Some(Outcome::Confirmed(Some(found)))),
        (Some(found), LinkedPart::Lines(lines)) => {
            let Some(files) = project.open_all(&[found])? else {
                return Ok(Some(Outcome::Unchecked(ReasonCode::NotOneFile)));
            };
            project.note_cited(statement.span.start, &files, lines);
            Ok(Some(with_lines(&files[0], lines, Some(found))))
        }
        (Some(_), LinkedPart::Anchor) if !anchors::may_be_heading(&claim.file.fragment) => Ok(None),
        (Some(found), LinkedPart::Anchor) => {
            let Some(page) = page_shown_at(project, found) else { return Ok(None) };
            let renderer = if claim.repository.is_on_github() { Renderer::GitHub } else { Renderer::Unknown };
            // Bitbucket puts this before each heading's anchor.
            let name = claim.file.fragment.trim_start_matches("markdown-header-");
            anchors::on_page(verifier, name, Some(page), renderer)
        }
    }
}

/// A range that runs past the end still leads to its first line.
fn with_lines<'a>(file: &CodeFile, cited: &[Lines], confirmed_by: Option<&'a str>) -> Outcome<'a> {
    match out_of_range(file, cited) {
        None => Outcome::Confirmed(confirmed_by),
        Some(fault) if ends_slightly_late(file, cited) => Outcome::Warning(fault),
        Some(fault) => Outcome::Refuted(fault),
    }
}

fn ends_slightly_late(file: &CodeFile, cited: &[Lines]) -> bool {
    const MAX_EXTRA_LINES: u64 = 2;
    let count = file.line_count() as u64;
    cited.iter().all(|lines| lines.first <= count && lines.last <= count + MAX_EXTRA_LINES)
}

/// The Markdown file at a path, or the README that a forge shows for a folder.
fn page_shown_at<'a>(project: &Project<'a>, path: &'a str) -> Option<&'a str> {
    if !project.listing.is_folder(path) {
        return if matches!(extension(path), "md" | "mdx" | "markdown") { Some(path) } else { None };
    }
    // For the top, GitHub prefers the README in `.github`.
    let folders: &[&str] = if path.is_empty() { &[".github", ""] } else { &[path] };
    folders.iter().find_map(|folder| {
        let find = || project.listing.children(folder).find(|name| name.eq_ignore_ascii_case("readme.md"));
        let name = project.memo().get_or_init("readme", folder, || find().map(str::to_owned)).as_ref()?;
        project.listing.listed(&join(folder, name))
    })
}

fn missing<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &ForgeLinkClaim,
    path: &str,
) -> Result<Outcome<'a>, Unread> {
    let project = verifier.project;
    for folder in ancestors(path).filter_map(|folder| project.listing.listed(folder)) {
        project.require(folder)?;
    }
    let is_planned = verifier.extracted.exemptions.is_planned_path(path);
    let reason = if is_planned || statement.wording == Wording::WorkItem {
        ReasonCode::Planned
    } else if ancestors(path).any(|folder| *project.listing.get(folder) == File::Outside) {
        ReasonCode::UncheckedFolder
    } else if project.settings.ignores(path) {
        ReasonCode::SettingsIgnored
    } else if let Some(fault) = renames::of_forge_link(verifier, statement, claim, path) {
        return Ok(Outcome::Refuted(fault));
    } else {
        let (folder, name) = split(path);
        let near = project.listing.near_paths(name, project.listing.listed(folder).into_iter().chain([""]));
        let fix = |near: &&str| {
            fixes::forge_rename_fix(verifier, statement, claim, &Rename::guessed(path.to_owned(), near))
        };
        let fixes = near.iter().filter_map(fix).collect();
        let fault = Fault { fixes, ..Fault::of(&PATH_NOT_FOUND, path_not_found(path, &near)) };
        let is_in_doubt = may_be_above_root(verifier, path);
        return Ok(if is_in_doubt { Outcome::Warning(fault) } else { Outcome::Refuted(fault) });
    };
    Ok(Outcome::Unchecked(reason))
}

/// With no remote to tell, the root may be a package's folder, which a path from the repository's top leads through.
fn may_be_above_root(verifier: &Verifier, path: &str) -> bool {
    let listing = verifier.project.listing;
    let Some(root) = listing.root_name() else { return false };
    let below_root = path.rsplit_once(&format!("{root}/")).map(|(_, rest)| rest);
    verifier.checkout().origin.is_none() && below_root.is_some_and(|rest| listing.listed(rest).is_some())
}

/// The names that git may have for a link's revision. A clone has most branches only as its remote's.
fn revisions_to_ask_for(verifier: &Verifier, claim: &ForgeLinkClaim, own: &OwnRepository) -> Vec<String> {
    let revision = &claim.file.revision;
    // Any other character may be an operator of git's.
    let is_plain = revision.chars().all(|mark| mark.is_ascii_alphanumeric() || "._-".contains(mark));
    let is_same_repository = own.root_from_top == verifier.checkout().root_from_top;
    let is_from_top = !claim.file.path.split('/').any(|part| matches!(part, "." | ".."));
    if !is_plain || !is_same_repository || !is_from_top || matches!(claim.part, LinkedPart::Anchor) {
        return Vec::new();
    }
    vec![format!("origin/{revision}"), revision.clone()]
}

fn file_name(revision: &str, claim: &ForgeLinkClaim) -> String {
    format!("{revision}:{}", claim.file.path)
}

/// All that git must be asked for to settle a link.
pub(super) fn object_names(verifier: &Verifier, claim: &ForgeLinkClaim) -> Result<Vec<String>, Unread> {
    let Some(own) = verifier.own_repository(&claim.repository)? else { return Ok(Vec::new()) };
    if is_current(verifier, &claim.file.revision) {
        return Ok(Vec::new());
    }
    let revisions = revisions_to_ask_for(verifier, claim, own);
    Ok(revisions
        .iter()
        .flat_map(|revision| [commits::object_name(revision), file_name(revision, claim)])
        .collect())
}

fn at_other_revision<'a>(
    verifier: &Verifier<'a>,
    claim: &ForgeLinkClaim,
    own: &OwnRepository,
) -> Checked<'a> {
    for revision in revisions_to_ask_for(verifier, claim, own) {
        if verifier.git_object(&commits::object_name(&revision))?.as_deref() != Some(&GitObject::Commit) {
            continue;
        }
        let outcome = match (verifier.git_object(&file_name(&revision, claim))?.as_deref(), &claim.part) {
            (Some(GitObject::File(bytes)), LinkedPart::Lines(lines)) => {
                with_lines(&CodeFile::new(&claim.file.path, bytes), lines, None)
            }
            (Some(GitObject::File(_) | GitObject::Folder), LinkedPart::Whole) => Outcome::Confirmed(None),
            (Some(GitObject::Missing), _) if !verifier.checkout().is_partial => {
                Outcome::Refuted(not_at_revision(claim))
            }
            _ => break,
        };
        // A branch may have moved on since it was fetched.
        let may_have_moved = revision.starts_with("origin/");
        return Ok(Some(if may_have_moved { outcome.at_most_warning() } else { outcome }));
    }
    Ok(Some(Outcome::Unchecked(ReasonCode::OtherRevision)))
}

fn not_at_revision(claim: &ForgeLinkClaim) -> Fault {
    let (path, revision) = (&*claim.file.path, &*claim.file.revision);
    let message = format!("{} does not exist at {}", quoted_path(path), quoted(revision));
    Fault::new(&PATH_NOT_FOUND, message, "Correct the path or the revision.")
        .with("path", path)
        .with("revision", revision)
}
