//! Whether a missing path is a mistake. All the evidence is weighed here.
//!
//! Wording alone is weak evidence that a path is meant to be in this project: a guide names its reader's files, and a
//! plan those that it will make. So there are two steps. The first asks what the words and the kind of document make
//! of the path. If that is an error, the second asks whether the project bears it out, and gives a warning if not.

use super::neighbours::Group;
use super::outcome::Unread;
use super::project::Project;
use super::{Verifier, links, sibling_plans, sites};
use crate::claims::extract::Genre;
use crate::claims::mention::{PathMention, Role, Shape};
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

/// A missing path, and what the project says about it.
struct Missing<'g, 'a> {
    verifier: &'g Verifier<'a>,
    project: &'a Project<'a>,
    statement: &'g Statement,
    claim: &'g PathClaim,
    mention: &'g PathMention,
    /// The folder that it would be in is there.
    has_folder: bool,
    /// That folder has a file that it may be a slip for.
    is_slip: bool,
    /// A file of the very same name is in another folder.
    is_misplaced: bool,
    /// An agent names it while it works here, and so does not name a folder of this project by chance.
    is_new_text_about_here: bool,
}

/// `near` are the paths that `mention` may stand for.
pub(super) fn weigh<'g>(
    verifier: &'g Verifier,
    statement: &'g Statement,
    claim: &'g PathClaim,
    mention: &'g PathMention,
    near: &[&str],
) -> Result<Judgement<'g>, Unread> {
    let project = verifier.project;
    let has_folder = !project.folders_of(&mention.path).is_empty();
    let name = mention.name();
    let missing = Missing {
        verifier,
        project,
        statement,
        claim,
        mention,
        has_folder,
        is_slip: near.iter().any(|other| may_be_meant(project, mention, other)),
        is_misplaced: is_source(name) && !is_common(name) && near.iter().any(|other| split(other).1 == name),
        is_new_text_about_here: verifier.occasion == Occasion::Gate && (mention.is_bare_name() || has_folder),
    };
    match missing.by_wording()? {
        Judgement::Error => missing.by_project(),
        milder => Ok(milder),
    }
}

/// Why a path that is there confirms nothing. That a guide's own project has a `package.json` is chance.
pub(super) fn reason_not_to_confirm(verifier: &Verifier, claim: &PathClaim) -> Option<ReasonCode> {
    if is_followed(&claim.mention) || verifier.project.is_rooted(&claim.mention.path) {
        None
    } else {
        whose_else(verifier, claim)
    }
}

pub(super) fn is_followed(mention: &PathMention) -> bool {
    matches!(mention.role, Role::Link | Role::Include)
}

pub(super) fn is_common(name: &str) -> bool {
    COMMON_NAMES.contains(&&*name.split('.').next().unwrap_or(name).to_lowercase())
}

fn is_in_readme(project: &Project) -> bool {
    project.document.is_some_and(|own| split(own).1.to_lowercase().starts_with("readme"))
}

/// Whether a missing path may be a slip for one that is there.
fn may_be_meant(project: &Project, mention: &PathMention, other: &str) -> bool {
    let name = mention.name();
    let (other_folder, other_name) = split(other);
    let is_beside = mention.is_bare_name() || project.folders_of(&mention.path).contains(&other_folder);
    // A name in another letter case, or of another sort of file, says little.
    let is_alike = (is_source(other) && is_source(name)) || extension(other) == extension(name);
    let stem_of = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    let is_close = is_slip_for(name, other_name) || stem_of(other_name) == stem_of(name);
    // `step2.md` beside `step1.md` is the next in a row.
    let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let is_next_in_row = without_digits(other_name) == without_digits(name);
    // In running text, `openpgp.js` is a library, even if the project wraps it in an `openpgp.ts`.
    let may_be_library = mention.role == Role::Word && mention.is_bare_name() && extension(name) == "js";
    is_beside
        && is_alike
        && is_close
        && !may_be_library
        && !is_next_in_row
        && !other_name.eq_ignore_ascii_case(name)
}

/// Why the words may speak of a project other than this one.
fn whose_else(verifier: &Verifier, claim: &PathClaim) -> Option<ReasonCode> {
    match verifier.extracted.genre {
        _ if claim.mention.lines.is_some() => None,
        Genre::Guide | Genre::Documentation => Some(ReasonCode::ReadersProject),
        Genre::Prompt => Some(ReasonCode::Prompt),
        _ if is_in_readme(verifier.project) && claim.addresses_reader => Some(ReasonCode::ReadersProject),
        _ => None,
    }
}

/// The first step.
impl<'g> Missing<'g, '_> {
    fn by_wording(&self) -> Result<Judgement<'g>, Unread> {
        let neighbours = &self.verifier.neighbours;
        let wording = self.statement.wording;
        if !is_followed(self.mention)
            && let Some(reason) = whose_else(self.verifier, self.claim)
        {
            return Ok(self.in_text_for_others(reason));
        }
        if !self.is_new_text_about_here
            && let Some(group) = neighbours.estranged_group(self.statement)
        {
            return Ok(Judgement::WarningForGroup(group));
        }
        let is_listed_in_plan = wording == Wording::Neutral && neighbours.plans_new_files && !self.is_lone();
        Ok(if is_followed(self.mention) {
            self.as_link()?
        } else if wording == Wording::WorkItem || is_listed_in_plan {
            self.as_work_item()
        } else if self.mention.is_bare_name() && self.mention.lines.is_none() {
            self.as_bare_name()
        } else {
            self.as_path_with_folder()
        })
    }

    /// No other path of the document is missing, or the others do not count.
    fn is_lone(&self) -> bool {
        self.verifier.neighbours.missing_in_document() == 1 || self.is_new_text_about_here
    }

    fn was_once_there(&self) -> bool {
        self.project.once_had(&self.mention.path)
    }

    /// In a guide or a prompt, only the project can show that a path is its own.
    fn in_text_for_others(&self, reason: ReasonCode) -> Judgement<'g> {
        let path = &self.mention.path;
        if !self.has_folder || !self.project.is_rooted(path) {
            return Judgement::Unchecked(reason);
        }
        // Every project has its own `.github/`, so a near name there says nothing.
        let is_slip = self.is_slip && !path.starts_with('.');
        let is_for_maintainers = match self.verifier.extracted.genre {
            Genre::Prompt => true,
            Genre::Documentation => {
                self.verifier.occasion == Occasion::Gate || !sites::has_site(self.project)
            }
            _ => false,
        };
        if is_slip || (is_for_maintainers && !self.claim.addresses_reader) || self.was_once_there() {
            Judgement::Error
        } else {
            Judgement::Warning
        }
    }

    /// A link to a file is broken for whoever follows it, unless a site serves something there.
    fn as_link(&self) -> Result<Judgement<'g>, Unread> {
        let is_in_task =
            self.statement.wording == Wording::WorkItem && self.verifier.extracted.genre == Genre::Internal;
        Ok(if is_in_task {
            Judgement::Unchecked(ReasonCode::Planned)
        } else if sites::may_serve(self.project, self.mention)? {
            Judgement::Unchecked(ReasonCode::SitePage)
        } else {
            Judgement::Error
        })
    }

    /// A list of work has new files and old ones, and seldom says which are which.
    fn as_work_item(&self) -> Judgement<'g> {
        let exemptions = &self.verifier.extracted.exemptions;
        let path = &self.mention.path;
        let is_in_planned_folder = !self.has_folder && exemptions.is_planned_path(split(path).0);
        let may_be_created = exemptions.is_in_creating_section(self.statement);
        let is_in_place = self.has_folder || is_source(path);
        if is_in_planned_folder {
            Judgement::Unchecked(ReasonCode::Planned)
        } else if self.is_slip || (self.is_lone() && is_in_place && !may_be_created) || self.was_once_there()
        {
            Judgement::Error
        } else if may_be_created && kind_of(path) == FileKind::Test {
            Judgement::Unchecked(ReasonCode::Planned)
        } else {
            Judgement::Warning
        }
    }

    /// A name with no folder may be of a file that a program makes, or of any file of its sort.
    fn as_bare_name(&self) -> Judgement<'g> {
        let Self { project, mention, statement, .. } = self;
        let name = mention.name();
        let stem = name.split('.').next().unwrap_or(name);
        let is_one_word = stem.bytes().all(|byte| byte.is_ascii_lowercase());
        // Programs seldom make source files, or the documents that a reader is sent to.
        let is_of_project = (is_source(name) && (mention.role == Role::Code || !is_one_word))
            || (extension(name) == "md" && statement.wording == Wording::Presupposed);
        // People say `SUMMARY.md` for `01-SUMMARY.md`.
        let is_short_form = sibling_plans::has_name_ending_in(project, name);
        if is_common(name) || is_short_form || stem.len() == 1 && !is_source(name) {
            Judgement::Unchecked(ReasonCode::CommonFileName)
        } else if mention.path.ends_with('/') && !self.is_slip {
            Judgement::Unchecked(ReasonCode::OtherProject)
        } else if self.is_slip || statement.wording == Wording::Reported || (is_of_project && self.is_lone())
        {
            Judgement::Error
        } else if is_of_project || (!is_one_word && project.has_extension(extension(name))) {
            Judgement::Warning
        } else {
            Judgement::Unchecked(ReasonCode::RuntimeFile)
        }
    }

    fn as_path_with_folder(&self) -> Judgement<'g> {
        let mention = self.mention;
        let is_anchored = self.has_folder || self.is_misplaced || self.project.is_rooted(&mention.path);
        if is_anchored || mention.lines.is_some() {
            Judgement::Error
        } else if mention.path.ends_with('/') {
            Judgement::Unchecked(ReasonCode::OtherProject)
        } else if (self.is_lone() && !is_common(mention.name()))
            || self.statement.wording == Wording::Reported
            || self.was_once_there()
        {
            Judgement::Error
        } else {
            Judgement::Warning
        }
    }
}

/// The second step.
impl<'g> Missing<'g, '_> {
    fn by_project(&self) -> Result<Judgement<'g>, Unread> {
        let Self { verifier, mention, .. } = self;
        // A name that a long document comes back to is meant as it is written, however near another one is.
        let may_be_other_file =
            verifier.is_long_plan() || (self.statement.is_hedged && !verifier.is_short_text());
        let is_new_test = verifier.is_long_plan() && kind_of(&mention.path) == FileKind::Test;
        let is_deliberate = is_new_test || (may_be_other_file && verifier.is_repeated(mention.name()));
        if self.is_slip && !is_deliberate {
            return Ok(Judgement::Error);
        }
        let may_be_planned = verifier.extracted.genre == Genre::Internal && mention.lines.is_none();
        if may_be_planned && sibling_plans::propose(self.project, mention)? {
            return Ok(Judgement::Unchecked(ReasonCode::Planned));
        }
        // A plan builds on the source files of the plans beside it, whatever words those have for them.
        let may_be_of_sibling = may_be_planned && verifier.is_long_plan() && is_source(&mention.path);
        let is_beyond_doubt =
            if may_be_of_sibling && !sibling_plans::naming(self.project, mention)?.is_empty() {
                self.was_once_there()
            } else if is_followed(mention) {
                self.is_broken_everywhere()
            } else {
                self.is_taken_at_its_word() || self.belongs_here_and_now()
            };
        Ok(if is_beyond_doubt { Judgement::Error } else { Judgement::Warning })
    }

    /// A short page of a manual is no short text: it is one of many, and takes their subject for granted.
    fn is_taken_at_its_word(&self) -> bool {
        let is_page = self.verifier.extracted.genre != Genre::Internal || is_in_readme(self.project);
        let is_doubtful_on_page = is_page && (self.statement.is_hedged || self.mention.path.starts_with('.'));
        self.is_new_text_about_here
            || self.statement.wording == Wording::Reported
            || (self.verifier.is_short_text() && !is_doubtful_on_page)
    }

    /// Whether a link that leads to no file is broken on a site too, which may copy, join and generate pages.
    fn is_broken_everywhere(&self) -> bool {
        let Self { verifier, project, mention, .. } = self;
        let has_namesake = sites::has_namesake(project, mention);
        // The site may be built in another repository, and may have its own way from a file's path to its address.
        let is_written_for_site = mention.path.starts_with('/') || links::is_page_address(&mention.path);
        let may_be_on_site = verifier.extracted.genre != Genre::Internal || verifier.is_long_plan();
        if is_written_for_site && has_namesake && may_be_on_site {
            return false;
        }
        let is_for_forge = verifier.extracted.genre == Genre::Internal || verifier.is_short_text();
        if (is_for_forge && !sites::has_site(project))
            || (!has_namesake && sites::has_near_page(project, mention))
        {
            return true;
        }
        // A site that has moved a page may redirect its old address, but not a link to its old file.
        if links::is_page_address(&mention.path) {
            return false;
        }
        // Tools write a reference's Markdown just before the site that includes it is built.
        if mention.role == Role::Include && extension(&mention.path) == "md" {
            return self.was_once_there();
        }
        let is_of_known_type = project.has_extension(extension(&mention.path));
        let is_in_place = self.has_folder || mention.is_bare_name();
        // A text outside the site's folder may be linked or copied into it, and its links start from there.
        let may_be_copied_in = verifier.extracted.genre == Genre::Internal && has_namesake;
        self.was_once_there()
            || (verifier.is_short_text() && !may_be_copied_in)
            || (is_of_known_type && is_in_place && !has_namesake)
    }

    /// Whether the project shows that the path is its own, and is not one that is gone or still to come.
    fn belongs_here_and_now(&self) -> bool {
        let mention = self.mention;
        // A folder `[provider]` that is not there stands for any of those that are.
        let has_placeholder = !self.has_folder && mention.path.contains('[');
        if has_placeholder || (mention.lines.is_none() && self.statement.is_hedged) {
            return false;
        }
        if self.was_once_there() {
            return true;
        }
        // `pkg/client/Run` may be a package and its function.
        let may_be_no_path = mention.shape != Shape::Path;
        // An import starts at the file that has it, and any project has a `.claude/CLAUDE.md`.
        let may_start_elsewhere =
            mention.path.starts_with("../") || (mention.path.starts_with('.') && is_common(mention.name()));
        if may_be_no_path || may_start_elsewhere || (mention.lines.is_none() && self.may_be_made_later()) {
            return false;
        }
        if self.project.is_rooted(&mention.path) {
            return true;
        }
        // What starts at no top folder may be of a library or of another project.
        let is_cited_alone = mention.is_bare_name() && mention.lines.is_some() && self.is_lone();
        let is_in_own_folder = !mention.is_bare_name() && self.has_folder && is_source(&mention.path);
        (is_cited_alone || is_in_own_folder) && !self.is_shorthand()
    }

    fn may_be_made_later(&self) -> bool {
        let path = &*self.mention.path;
        // Programs and their users make settings and data, and a prompt has its reader make what it names.
        let is_data = !is_source(path) && !matches!(extension(path), "" | "md");
        if is_data || self.verifier.extracted.genre == Genre::Prompt {
            return true;
        }
        // A plan speaks of its new files as if they were there, and even edits its new folders and its new tests.
        let is_folder = extension(path).is_empty();
        let is_in_new_folder = !self.has_folder && extension(path) != "md";
        let is_taken_for_granted = self.statement.wording == Wording::Presupposed;
        self.verifier.neighbours.plans_new_files
            && (is_folder || is_in_new_folder || kind_of(path) == FileKind::Test || !is_taken_for_granted)
    }

    /// People write `di/errors.ts` for `packages/di/src/errors.ts`, and `Runner.ts` for `runner.ts`.
    fn is_shorthand(&self) -> bool {
        const MAX_NAMESAKES: usize = 200;
        let name = self.mention.name();
        let folders = split(&self.mention.path).0.to_lowercase();
        let namesakes = self.project.listing.named_like(name).take(MAX_NAMESAKES);
        namesakes.filter(|other| split(other).1.eq_ignore_ascii_case(name)).any(|other| {
            let real_folders = split(other).0.to_lowercase();
            folders.split(['/', '-', '_']).all(|word| real_folders.contains(word))
        })
    }
}
