//! A missing path that git saw renamed. That is the best evidence there is that the path was this project's own.

use super::evidence::{is_common, is_followed, reason_not_to_confirm};
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::Project;
use super::tense::{self, Tense};
use super::{Verifier, fixes, links, paths, sites, sphinx};
use crate::claims::extract::Genre;
use crate::claims::mention::{PathMention, Role, Shape};
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::{ForgeLinkClaim, PathClaim, Statement, Wording};
use crate::claims::{Occasion, ReasonCode};
use crate::code::{PATH_NOT_FOUND, extension, is_source};
use crate::report::{DraftFix, Safety};
use crate::util::wording::quoted_path;
use crate::workspace::{ProjectFiles, split};

/// Both paths are from the root.
pub(super) struct Rename<'a> {
    pub old: String,
    /// It is in the project now.
    pub new: &'a str,
    is_certain: bool,
}

impl<'a> Rename<'a> {
    /// For a near path, whose fix is written as that of a rename is.
    pub(super) fn guessed(old: String, new: &'a str) -> Self {
        Self { old, new, is_certain: false }
    }
}

/// What a mention stood for before a rename.
struct Former<'a, 'c> {
    mention: &'c PathMention,
    rename: Rename<'a>,
    /// The mention has the whole path, and not only its end.
    is_whole: bool,
}

/// `outcome` is what became of a missing path with no regard to renames. None if it was taken for no path.
pub(super) fn reconsider<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &PathClaim,
    outcome: Option<Outcome<'a>>,
) -> Checked<'a> {
    if !is_open_to_evidence(verifier, statement, &claim.mention, outcome.as_ref()) {
        return Ok(outcome);
    }
    let mut spellings = [&*claim.mention].into_iter().chain(&claim.other_spellings);
    let Some(former) = spellings.find_map(|mention| former(verifier.project, mention)) else {
        return Ok(outcome);
    };
    let tense = tense::of(verifier, statement, &former.rename);
    let is_about_now = tense == Tense::Present || (tense == Tense::Past && is_followed(former.mention));
    let is_stale = is_about_now
        && (former.is_whole || outcome.is_some())
        && was_confirmed(verifier, claim, &former)
        && !may_still_work(verifier.project, &former)?;
    let fault = |is_safe| {
        let fix = fixes::rename_fix(verifier, claim, former.mention, &former.rename);
        renamed(&former.mention.path, &former.rename, fix, tense, is_safe)
    };
    let is_about_this_path = |fault: &Fault| fault.code.code == PATH_NOT_FOUND.code;
    Ok(match outcome {
        _ if is_stale => Some(Outcome::Refuted(fault(true))),
        Some(Outcome::Refuted(_)) => Some(Outcome::Refuted(fault(is_about_now && former.is_whole))),
        Some(Outcome::Warning(old)) if is_about_this_path(&old) => Some(Outcome::Warning(fault(false))),
        other => other,
    })
}

/// `path` is from the root, and is not there.
pub(super) fn of_forge_link(
    verifier: &Verifier,
    statement: &Statement,
    claim: &ForgeLinkClaim,
    path: &str,
) -> Option<Fault> {
    let rename = rename_of(verifier.project, path)?;
    let tense = tense::of(verifier, statement, &rename);
    let fix = fixes::forge_rename_fix(verifier, statement, claim, &rename);
    Some(renamed(path, &rename, fix, tense, tense <= Tense::Past))
}

/// Whether a rename could change the outcome. Git is not asked otherwise.
fn is_open_to_evidence(
    verifier: &Verifier,
    statement: &Statement,
    mention: &PathMention,
    outcome: Option<&Outcome>,
) -> bool {
    match outcome {
        // `lib/db` is no path if there is no `lib`, unless that folder was renamed.
        None => {
            let is_pattern = mention.path.contains(['<', '{', '$', ' ']);
            let is_route_or_package = mention.path.starts_with(['/', '@']);
            mention.role != Role::Word && !is_pattern && !is_route_or_package
        }
        // Other words of the document make or remove the path. In a plan or a guide, that excuses these words too.
        Some(Outcome::Unchecked(ReasonCode::Planned | ReasonCode::SaidAbsent)) => {
            let is_link_in_manual = mention.role == Role::Link && verifier.extracted.genre != Genre::Internal;
            statement.wording != Wording::WorkItem && (verifier.is_in_rule_file() || is_link_in_manual)
        }
        Some(Outcome::Unchecked(reason)) => !matches!(
            reason,
            ReasonCode::OutsideWorkspace
                | ReasonCode::UncheckedFolder
                | ReasonCode::SettingsIgnored
                | ReasonCode::GitIgnored
                | ReasonCode::Submodule
        ),
        // An agent is waiting, and going through git's history would only reword the refusal.
        Some(Outcome::Refuted(_)) => verifier.occasion == Occasion::Review,
        Some(_) => true,
    }
}

/// Looks a mention up among the former paths, by the same rules as among today's.
fn former<'a, 'c>(project: &Project<'a>, mention: &'c PathMention) -> Option<Former<'a, 'c>> {
    let listing = project.files.former_files().listing(project.listing);
    let no_contents = ProjectFiles::none();
    let then = Project::new(&listing, &no_contents, project.settings, project.document);
    let mut old_paths = paths::resolve(&then, mention);
    old_paths.retain(|path| !path.is_empty() && project.listing.listed(path).is_none());
    let mut renames = old_paths.iter().map(|path| rename_of(project, path));
    let rename = renames.next()??;
    // A file that moved twice has two former paths of one name. Otherwise it is not known which was meant.
    if !renames.all(|other| other.is_some_and(|other| other.new == rename.new)) {
        return None;
    }
    let is_whole = is_followed(mention)
        || then.is_rooted(&mention.path)
        || project.candidates(&mention.path).contains(&rename.old);
    Some(Former { mention, rename, is_whole })
}

/// None unless what was at a path is now at another.
fn rename_of<'a>(project: &Project<'a>, old: &str) -> Option<Rename<'a>> {
    let destination = project.files.former_files().destination(old)?;
    let new = project.listing.listed(&destination.path)?;
    Some(Rename { old: old.to_owned(), new, is_certain: destination.is_certain })
}

/// Whether the words plainly meant the renamed file, and did not match it by chance.
fn was_confirmed(verifier: &Verifier, claim: &PathClaim, former: &Former) -> bool {
    let Former { mention, rename, is_whole } = former;
    if is_followed(mention) || (*is_whole && !mention.is_bare_name()) {
        return true;
    }
    if reason_not_to_confirm(verifier, claim).is_some() {
        return false;
    }
    if *is_whole {
        return mention.shape != Shape::Doubtful || mention.role == Role::Code;
    }
    let name = mention.name();
    // Any project has an `index.ts` or a `utils/`, and a test has its own `config.json`.
    let is_any_of_its_sort = mention.is_bare_name() && (is_common(name) || extension(name).is_empty());
    let is_test_data = kind_of(&rename.old) == FileKind::Test && !is_source(name);
    !is_any_of_its_sort && !is_test_data
}

/// A tool may now make a file at the old path, an import may name what the new file is compiled to, and a site may
/// redirect an old address or find a page by its name.
fn may_still_work(project: &Project, former: &Former) -> Result<bool, Unread> {
    let Former { mention, rename, .. } = former;
    let is_folder = project.listing.is_folder(rename.new);
    if project.settings.ignores(&rename.old) || project.is_git_ignored(&rename.old, is_folder)? {
        return Ok(true);
    }
    if mention.role != Role::Link {
        let is_compiled = rename.old.strip_suffix(".js").is_some_and(|old| rename.new == format!("{old}.ts"));
        return Ok(is_compiled && mention.path.starts_with('.'));
    }
    let names_the_file = mention.name() == split(&rename.old).1;
    let is_built_from_file = sphinx::follows(project, mention) && extension(&mention.path) != "html";
    if is_built_from_file || (names_the_file && !sites::serves_document(project)) {
        return Ok(false);
    }
    Ok(links::is_page_address(&mention.path) || sites::may_serve(project, mention)?)
}

/// `is_safe` tells that the words are about the file as it is today.
fn renamed(written: &str, rename: &Rename, fix: Option<DraftFix>, tense: Tense, is_safe: bool) -> Fault {
    let (old, new) = (quoted_path(written), quoted_path(rename.new));
    let (message, help) = if rename.is_certain {
        (format!("{old} was renamed to {new}"), "Write the new path. If the old one is meant, say so.")
    } else {
        (format!("{old} is gone, and may have been renamed to {new}"), "See whether that is what is meant.")
    };
    let mut fault = Fault::new(&PATH_NOT_FOUND, message, help)
        .with("path", written)
        .with("near", vec![rename.new])
        .with("renamedTo", rename.new);
    // "`a.ts` became `b.ts`" would turn into nonsense.
    if tense != Tense::KnowsNewPath {
        let safety = if is_safe && rename.is_certain { Safety::Safe } else { Safety::Unsafe };
        fault.fixes.extend(fix.map(|fix| DraftFix { safety, ..fix }));
    }
    fault
}
