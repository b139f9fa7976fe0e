//! Whether a missing path is a mistake. All the evidence is weighed here.
//!
//! Wording alone is weak evidence that a path is meant to be in this project: a guide names its reader's files, and a
//! plan those that it will make. So the project itself is asked too, and mixed evidence gives a warning.

use super::neighbours::Group;
use super::outcome::Unread;
use super::{Verifier, links, sites};
use crate::claims::extract::Genre;
use crate::claims::mention::{PathMention, Role};
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::{PathClaim, Statement, Wording};
use crate::claims::{Occasion, ReasonCode};
use crate::code::{extension, is_source};
use crate::util::suggest::is_slip_for;
use crate::workspace::split;

/// Any project may have a file with one of these names, and prose uses them for files of that sort.
const COMMON_NAMES: &[&str] = &[
    "main", "lib", "mod", "build", "index", "setup", "__init__", "__main__", "conftest", "manage", "readme",
    "changelog", "contributing", "claude", "agents", "gemini", "skill", "file", "script", "test", "app",
    "generated", "memory",
];

pub(super) enum Judgement<'g> {
    Error,
    Warning,
    /// One warning stands for all the missing paths of the group.
    WarningForGroup(&'g Group<'g>),
    Unchecked(ReasonCode),
}

/// What the project says about a missing path.
struct Evidence {
    /// The folder that it would be in is there.
    has_folder: bool,
    /// That folder has a file that it may be a slip for.
    is_slip: bool,
    /// A file of the very same name is in another folder.
    is_misplaced: bool,
    /// No other path of the document is missing, or the others do not count.
    is_lone: bool,
}

/// `near` are the paths that `mention` may stand for.
pub(super) fn weigh<'g>(
    verifier: &'g Verifier,
    statement: &Statement,
    claim: &PathClaim,
    mention: &PathMention,
    near: &[&str],
) -> Result<Judgement<'g>, Unread> {
    let evidence = Evidence::of(verifier, mention, near);
    let is_followed = matches!(mention.role, Role::Link | Role::Include);
    if !is_followed && let Some(reason) = whose_else(verifier, claim) {
        return Ok(in_text_for_others(verifier, claim, mention, &evidence, reason));
    }
    if !is_new_text_about_here(verifier, mention)
        && let Some(group) = verifier.neighbours.estranged_group(statement)
    {
        return Ok(Judgement::WarningForGroup(group));
    }
    let is_listed_in_plan =
        statement.wording == Wording::Neutral && verifier.neighbours.plans_new_files && !evidence.is_lone;
    let judgement = if is_followed {
        of_link(verifier, statement, mention)?
    } else if statement.wording == Wording::WorkItem || is_listed_in_plan {
        of_work_item(verifier, statement, mention, &evidence)
    } else if mention.is_bare_name() && mention.lines.is_none() {
        of_bare_name(verifier, statement, mention, &evidence)
    } else {
        of_path_with_folder(verifier, statement, mention, &evidence)
    };
    // A name that a long plan comes back to is meant as it is written, however near another one is.
    let is_deliberate = !verifier.is_short_text()
        && verifier.neighbours.plans_new_files
        && verifier.is_repeated(mention.name());
    if !matches!(judgement, Judgement::Error) || (evidence.is_slip && !is_deliberate) {
        return Ok(judgement);
    }
    let may_be_planned = verifier.extracted.genre == Genre::Internal && mention.lines.is_none();
    if may_be_planned && verifier.sibling_plans.propose(verifier.project, mention)? {
        return Ok(Judgement::Unchecked(ReasonCode::Planned));
    }
    let is_taken_at_its_word = verifier.is_short_text()
        || statement.wording == Wording::Reported
        || is_new_text_about_here(verifier, mention);
    let is_beyond_doubt = if is_followed {
        is_broken_everywhere(verifier, mention, &evidence)
    } else {
        is_taken_at_its_word || belongs_here_and_now(verifier, statement, claim, mention, &evidence)
    };
    Ok(if is_beyond_doubt { Judgement::Error } else { Judgement::Warning })
}

/// Whether a link that leads to no file is broken on a site too, which may copy, join and generate pages.
fn is_broken_everywhere(verifier: &Verifier, mention: &PathMention, evidence: &Evidence) -> bool {
    let project = verifier.project;
    if verifier.is_short_text() || project.once_had(&mention.path) {
        return true;
    }
    if verifier.extracted.genre == Genre::Internal && !sites::has_site(project) {
        return true;
    }
    let is_of_known_type =
        !links::is_page_address(&mention.path) && project.has_extension(extension(&mention.path));
    is_of_known_type
        && (evidence.has_folder || mention.is_bare_name())
        && !sites::has_namesake(project, mention)
}

/// Whether the project shows that a path in a long document is its own, and is not one that is still to come.
fn belongs_here_and_now(
    verifier: &Verifier,
    statement: &Statement,
    claim: &PathClaim,
    mention: &PathMention,
    evidence: &Evidence,
) -> bool {
    let project = verifier.project;
    let path = &*mention.path;
    if claim.is_hedged && mention.lines.is_none() {
        return false;
    }
    if project.once_had(path) {
        return true;
    }
    // Programs and their users make settings and data, and a prompt makes up its examples.
    let is_data = !is_source(path) && !matches!(extension(path), "" | "md");
    if mention.lines.is_none() && (is_data || verifier.extracted.genre == Genre::Prompt) {
        return false;
    }
    // A plan speaks of its new folders and its new tests as if they were there.
    if verifier.neighbours.plans_new_files && mention.lines.is_none() {
        let is_folder = extension(path).is_empty();
        let is_in_new_folder = !evidence.has_folder && extension(path) != "md";
        // A path that the plan comes back to is one that it builds on. A slip is made once.
        let is_built_on = statement.wording != Wording::Presupposed && verifier.is_repeated(mention.name());
        if is_folder || is_in_new_folder || is_built_on || kind_of(path) == FileKind::Test {
            return false;
        }
    }
    if project.is_rooted(path) {
        return true;
    }
    // What starts at no top folder may be of a library or of another project.
    let is_cited_alone = mention.is_bare_name() && mention.lines.is_some() && evidence.is_lone;
    let is_in_own_folder = !mention.is_bare_name() && evidence.has_folder && is_source(path);
    (is_cited_alone || is_in_own_folder) && !is_shorthand(verifier, mention)
}

/// People write `di/errors.ts` for `packages/di/src/errors.ts`, and `Runner.ts` for `runner.ts`.
fn is_shorthand(verifier: &Verifier, mention: &PathMention) -> bool {
    const MAX_NAMESAKES: usize = 200;
    let folders = split(&mention.path).0.to_lowercase();
    let namesakes = verifier.project.listing.named_like(mention.name()).take(MAX_NAMESAKES);
    namesakes.filter(|other| split(other).1.eq_ignore_ascii_case(mention.name())).any(|other| {
        let real_folders = split(other).0.to_lowercase();
        folders.split(['/', '-', '_']).all(|word| real_folders.contains(word))
    })
}

/// Why a path that is there confirms nothing. That a guide's own project has a `package.json` is chance.
pub(super) fn reason_not_to_confirm(verifier: &Verifier, claim: &PathClaim) -> Option<ReasonCode> {
    let is_followed = matches!(claim.mention.role, Role::Link | Role::Include);
    if is_followed || verifier.project.is_rooted(&claim.mention.path) {
        None
    } else {
        whose_else(verifier, claim)
    }
}

/// An agent that is working here does not name a folder of this project by chance, so its neighbours excuse nothing.
fn is_new_text_about_here(verifier: &Verifier, mention: &PathMention) -> bool {
    verifier.occasion == Occasion::Gate
        && (mention.is_bare_name() || !verifier.project.folders_of(&mention.path).is_empty())
}

fn is_common(name: &str) -> bool {
    COMMON_NAMES.contains(&&*name.split('.').next().unwrap_or(name).to_lowercase())
}

impl Evidence {
    fn of(verifier: &Verifier, mention: &PathMention, near: &[&str]) -> Self {
        let folders = verifier.project.folders_of(&mention.path);
        let name = mention.name();
        // A name in another letter case, or of another sort of file, says little.
        let is_alike =
            |other: &str| (is_source(other) && is_source(name)) || extension(other) == extension(name);
        let is_beside = |other: &str| mention.is_bare_name() || folders.contains(&split(other).0);
        // `step2.md` beside `step1.md` is the next in a row, and `a.test.ts` beside `a.ts` its test.
        let stem_of = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
        let is_meant = |other: &str| {
            let other = split(other).1;
            let is_close = is_slip_for(name, other) || stem_of(other) == stem_of(name);
            is_close && without_digits(other) != without_digits(name) && !other.eq_ignore_ascii_case(name)
        };
        Self {
            has_folder: !folders.is_empty(),
            is_slip: near.iter().any(|other| is_beside(other) && is_alike(other) && is_meant(other)),
            is_misplaced: is_source(name)
                && !is_common(name)
                && near.iter().any(|other| split(other).1 == name),
            is_lone: verifier.neighbours.missing_in_document() == 1
                || is_new_text_about_here(verifier, mention),
        }
    }
}

/// Why the words may speak of a project other than this one.
fn whose_else(verifier: &Verifier, claim: &PathClaim) -> Option<ReasonCode> {
    let is_readme =
        verifier.project.document.is_some_and(|own| split(own).1.to_lowercase().starts_with("readme"));
    match verifier.extracted.genre {
        _ if claim.mention.lines.is_some() => None,
        Genre::Guide | Genre::Documentation => Some(ReasonCode::ReadersProject),
        Genre::Prompt => Some(ReasonCode::Prompt),
        _ if is_readme && claim.addresses_reader => Some(ReasonCode::ReadersProject),
        _ => None,
    }
}

/// In a guide or a prompt, only the project can show that a path is its own.
fn in_text_for_others<'g>(
    verifier: &Verifier,
    claim: &PathClaim,
    mention: &PathMention,
    evidence: &Evidence,
    reason: ReasonCode,
) -> Judgement<'g> {
    let project = verifier.project;
    if !evidence.has_folder || !project.is_rooted(&mention.path) {
        return Judgement::Unchecked(reason);
    }
    // Every project has its own `.github/`, so a near name there says nothing.
    let is_slip = evidence.is_slip && !mention.path.starts_with('.');
    let is_for_maintainers = match verifier.extracted.genre {
        Genre::Prompt => true,
        Genre::Documentation => verifier.occasion == Occasion::Gate || !sites::has_site(project),
        _ => false,
    };
    if is_slip || (is_for_maintainers && !claim.addresses_reader) || project.once_had(&mention.path) {
        Judgement::Error
    } else {
        Judgement::Warning
    }
}

/// A link to a file is broken for whoever follows it. An address on a site may be made when the site is built.
fn of_link<'g>(
    verifier: &Verifier,
    statement: &Statement,
    mention: &PathMention,
) -> Result<Judgement<'g>, Unread> {
    let project = verifier.project;
    let is_address = links::is_page_address(&mention.path);
    let is_from_top = mention.path.starts_with('/');
    let is_generated = || matches!(extension(&mention.path), "xml" | "json" | "txt");
    if statement.wording == Wording::WorkItem && verifier.extracted.genre == Genre::Internal {
        return Ok(Judgement::Unchecked(ReasonCode::Planned));
    }
    let is_found_by_name = sites::links_by_name(project) && sites::has_namesake(project, mention);
    if is_found_by_name
        || sites::has_page_of_other_type(project, mention)
        || sites::is_in_navigation(project, mention)?
    {
        return Ok(Judgement::Unchecked(ReasonCode::SitePage));
    }
    if mention.role == Role::Include || (!is_address && !is_from_top) {
        return Ok(Judgement::Error);
    }
    if is_generated()
        || !sites::has_sibling_pages(project, mention)
        || (is_address && sites::may_be_declared(project, mention)?)
    {
        return Ok(Judgement::Unchecked(ReasonCode::SitePage));
    }
    Ok(Judgement::Error)
}

/// A list of work has new files and old ones, and seldom says which are which.
fn of_work_item<'g>(
    verifier: &Verifier,
    statement: &Statement,
    mention: &PathMention,
    evidence: &Evidence,
) -> Judgement<'g> {
    let exemptions = &verifier.extracted.exemptions;
    let is_in_planned_folder = !evidence.has_folder && exemptions.is_planned_path(split(&mention.path).0);
    let may_be_created = exemptions.is_in_creating_section(statement);
    let is_in_place = evidence.has_folder || is_source(mention.name());
    if is_in_planned_folder {
        Judgement::Unchecked(ReasonCode::Planned)
    } else if evidence.is_slip
        || (evidence.is_lone && is_in_place && !may_be_created)
        || verifier.project.once_had(&mention.path)
    {
        Judgement::Error
    } else if may_be_created && kind_of(&mention.path) == FileKind::Test {
        Judgement::Unchecked(ReasonCode::Planned)
    } else {
        Judgement::Warning
    }
}

/// A name with no folder may be of a file that a program makes, or of any file of its sort.
fn of_bare_name<'g>(
    verifier: &Verifier,
    statement: &Statement,
    mention: &PathMention,
    evidence: &Evidence,
) -> Judgement<'g> {
    let name = mention.name();
    let stem = name.split('.').next().unwrap_or(name);
    let is_one_word = stem.bytes().all(|byte| byte.is_ascii_lowercase());
    // Programs seldom make source files, or the documents that a reader is sent to.
    let is_of_project = (is_source(name) && (mention.role == Role::Code || !is_one_word))
        || (extension(name) == "md" && statement.wording == Wording::Presupposed);
    // People say `SUMMARY.md` for `01-SUMMARY.md`.
    let project = verifier.project;
    let is_short_form =
        project.listing.children(project.document_folder()).any(|other| other.ends_with(&format!("-{name}")));
    if is_common(name) || is_short_form || stem.len() == 1 && !is_source(name) {
        Judgement::Unchecked(ReasonCode::CommonFileName)
    } else if mention.path.ends_with('/') && !evidence.is_slip {
        Judgement::Unchecked(ReasonCode::OtherProject)
    } else if evidence.is_slip
        || statement.wording == Wording::Reported
        || (is_of_project && evidence.is_lone)
    {
        Judgement::Error
    } else if is_of_project || (!is_one_word && project.has_extension(extension(name))) {
        Judgement::Warning
    } else {
        Judgement::Unchecked(ReasonCode::RuntimeFile)
    }
}

fn of_path_with_folder<'g>(
    verifier: &Verifier,
    statement: &Statement,
    mention: &PathMention,
    evidence: &Evidence,
) -> Judgement<'g> {
    let project = verifier.project;
    let is_anchored = evidence.has_folder || evidence.is_misplaced || project.is_rooted(&mention.path);
    if is_anchored || mention.lines.is_some() {
        Judgement::Error
    } else if mention.path.ends_with('/') {
        Judgement::Unchecked(ReasonCode::OtherProject)
    } else if (evidence.is_lone && !is_common(mention.name()))
        || statement.wording == Wording::Reported
        || project.once_had(&mention.path)
    {
        Judgement::Error
    } else {
        Judgement::Warning
    }
}
