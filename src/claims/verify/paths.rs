//! Whether a path leads to a file or a folder, and what to say if it does not.

use super::evidence::{self, Judgement};
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::Project;
use super::{Verifier, fixes, line_ranges, links, outside, renames};
use crate::claims::ReasonCode;
use crate::claims::codes::PATHS_MOSTLY_MISSING;
use crate::claims::mention::{PathMention, Role, Shape};
use crate::claims::statement::{PathClaim, Place, Statement};
use crate::code::{PATH_NOT_FOUND, extension, is_source, path_not_found};
use crate::workspace::{join, split};

pub(super) fn verify<'a>(verifier: &Verifier<'a>, statement: &Statement, claim: &PathClaim) -> Checked<'a> {
    let project = verifier.project;
    // That the project has a folder `health` does not make a path of the route `/health`.
    if claim.mention.shape == Shape::Doubtful
        && claim.mention.path.starts_with('/')
        && !project.is_absolute_into_project(&claim.mention.path)
    {
        return Ok(None);
    }
    let (mention, found) = spelling_that_is_there(project, claim);
    let Some(&first) = found.first() else {
        // In a tree, a missing folder speaks for all that is drawn in it.
        if verifier.neighbours.is_below_missing_entry(statement, &claim.mention) {
            return Ok(None);
        }
        let outcome = if is_path(project, claim) { Some(missing(verifier, statement, claim)?) } else { None };
        return renames::reconsider(verifier, statement, claim, outcome);
    };
    if mention.lines.is_some() {
        let place = Place { other_files: claim.other_files.clone(), ..Place::of(mention.clone().into()) };
        return line_ranges::verify(verifier, &place);
    }
    Ok(Some(match evidence::reason_not_to_confirm(verifier, claim) {
        Some(reason) => Outcome::Unchecked(reason),
        None => Outcome::Confirmed(Some(first)),
    }))
}

/// The files and folders that a claim's path stands for.
pub(super) fn find<'a>(project: &Project<'a>, claim: &PathClaim) -> Vec<&'a str> {
    spelling_that_is_there(project, claim).1
}

fn spelling_that_is_there<'a, 'c>(
    project: &Project<'a>,
    claim: &'c PathClaim,
) -> (&'c PathMention, Vec<&'a str>) {
    for mention in [&*claim.mention].into_iter().chain(&claim.other_spellings) {
        let mut found = resolve(project, mention);
        // If the top of a tree is a real folder, its entries are not looked for all over the project without it.
        let top = claim.mention.path.strip_suffix(&mention.path).unwrap_or_default();
        if !top.is_empty() && !project.resolve(top).is_empty() {
            found.retain(|path| project.candidates(&mention.path).iter().any(|exact| exact == path));
        }
        if !found.is_empty() {
            return (mention, found);
        }
    }
    (&claim.mention, Vec::new())
}

pub(super) fn resolve<'a>(project: &Project<'a>, mention: &PathMention) -> Vec<&'a str> {
    // The document need not have been saved yet.
    if let Some(own) = project.document
        && project.candidates(&mention.path).iter().any(|path| path == own)
        && project.listing.listed(own).is_none()
    {
        return vec![own];
    }
    if mention.role == Role::Link && !project.is_absolute_into_project(&mention.path) {
        return links::resolve(project, mention);
    }
    let found = project.resolve(&mention.path);
    if found.is_empty() && mention.role == Role::Include {
        return links::resolve_from_outer_folder(project, &mention.path)
            .into_iter()
            .map(|(_, path)| path)
            .collect();
    }
    // `cart.svelte` is also how `cart.svelte.ts` is imported.
    if found.is_empty() && matches!(extension(&mention.path), "" | "svelte") {
        as_module(project, &mention.path)
    } else {
        found
    }
}

/// Imports leave out the extension: `src/db` for `src/db.ts`.
fn as_module<'a>(project: &Project<'a>, path: &str) -> Vec<&'a str> {
    let files =
        project.listing.named_like(split(path).1).filter(|file| is_source(file) || extension(file) == "md");
    let mut extensions: Vec<&str> = files.take(100).map(extension).chain(["ts"]).collect();
    extensions.dedup();
    let mut spellings = extensions.iter().map(|ending| project.resolve(&format!("{path}.{ending}")));
    spellings.find(|found| !found.is_empty()).unwrap_or_default()
}

/// Of the ways to read a path that is not there, the one whose folder is.
pub(super) fn likely_spelling<'c>(project: &Project, claim: &'c PathClaim) -> &'c PathMention {
    let has_folder = |mention: &&PathMention| !project.folders_of(&mention.path).is_empty();
    let is_below_top_of_tree =
        |mention: &&PathMention| !mention.path.contains(' ') && !project.is_rooted(&claim.mention.path);
    let others = || claim.other_spellings.iter();
    if has_folder(&&*claim.mention) {
        return &claim.mention;
    }
    others().find(has_folder).or_else(|| others().find(is_below_top_of_tree)).unwrap_or(&claim.mention)
}

/// Whether the words are a path at all, now that the project's folders are known.
pub(super) fn is_path(project: &Project, claim: &PathClaim) -> bool {
    let mention = likely_spelling(project, claim);
    let path = &mention.path;
    match mention.shape {
        Shape::Path => true,
        Shape::Doubtful => !find(project, claim).is_empty(),
        // DocC writes a link to a symbol as ``Module/Type``.
        Shape::Possible if project.document_folder().contains(".docc") => !find(project, claim).is_empty(),
        // A command such as `open docs/a.md` has no folder that is there.
        Shape::Possible if path.contains(' ') => !project.folders_of(path).is_empty(),
        // `src/db.open` is a module and a symbol.
        Shape::Possible if starts_with_module(project, path) => !find(project, claim).is_empty(),
        Shape::Possible => project.is_rooted(path) || !find(project, claim).is_empty(),
    }
}

fn starts_with_module(project: &Project, path: &str) -> bool {
    let (folder, name) = split(path);
    let Some((stem, _)) = name.split_once('.').filter(|(stem, _)| !stem.is_empty()) else { return false };
    let module = join(folder, stem);
    !as_module(project, &module).is_empty() || !project.resolve(&module).is_empty()
}

fn missing<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &PathClaim,
) -> Result<Outcome<'a>, Unread> {
    let project = verifier.project;
    let mention = likely_spelling(project, claim);
    if let Some(reason) = outside::reason(project, verifier.extracted, mention)? {
        return Ok(Outcome::Unchecked(reason));
    }
    let near = near_paths(verifier, mention);
    Ok(match evidence::weigh(verifier, statement, claim, mention, &near)? {
        Judgement::Error => Outcome::Refuted(not_found(verifier, mention, &near)),
        Judgement::Warning => Outcome::Warning(not_found(verifier, mention, &near)),
        Judgement::Unchecked(reason) => Outcome::Unchecked(reason),
        Judgement::WarningForGroup(group) => match group.take_warning() {
            Some(message) => {
                let help =
                    "If they are meant to be here, correct them. If they are still to be made, say so.";
                Outcome::Warning(
                    Fault::new(&PATHS_MOSTLY_MISSING, message, help).with("paths", group.listed_paths()),
                )
            }
            None => Outcome::Unchecked(ReasonCode::AmongMissingPaths),
        },
    })
}

fn near_paths<'a>(verifier: &Verifier<'a>, mention: &PathMention) -> Vec<&'a str> {
    const MAX_FOLDERS: usize = 8;
    let project = verifier.project;
    let mut folders = project.folders_of(&mention.path);
    if mention.is_bare_name() {
        folders.extend([project.document_folder(), project.base.unwrap_or_default()]);
        folders.extend(verifier.search.named_folders().take(MAX_FOLDERS));
    }
    let mut near = project.listing.near_paths(mention.name(), folders.into_iter().take(MAX_FOLDERS));
    // A name alone can be of a file in any folder. One with a letter or two less is found there without a scan.
    if mention.is_bare_name()
        && let Some((stem, ending)) = mention.name().split_once('.')
    {
        let shorter = (1..=2)
            .filter_map(|extra| stem.get(..stem.len().checked_sub(extra)?))
            .filter(|shorter| shorter.len() > 2);
        let found = shorter.flat_map(|shorter| project.resolve(&format!("{shorter}.{ending}"))).next();
        near.extend(found.filter(|path| !near.contains(path)));
    }
    near
}

fn not_found(verifier: &Verifier, mention: &PathMention, near: &[&str]) -> Fault {
    let mut finding = path_not_found(&mention.path, near);
    if near.is_empty() {
        finding.help += " If it is still to be made, say so, for instance with `(new)`.";
    }
    let fix = |near: &&str| fixes::path_fix(verifier, mention, near);
    Fault { fixes: near.iter().filter_map(fix).collect(), ..Fault::of(&PATH_NOT_FOUND, finding) }
}
