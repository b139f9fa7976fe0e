//! How the paths that stand together fare: those of one list or tree, of one section, and of the whole document.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::project::Project;
use super::{links, outside, paths};
use crate::claims::document::Document;
use crate::claims::extract::Extracted;
use crate::claims::mention::{PathMention, Role, Shape, Syntax};
use crate::claims::statement::{Assertion, Statement, Wording};
use crate::util::identifier::letters_and_digits;
use crate::util::wording::{listed, quoted_path};
use crate::workspace::split;

/// Fewer missing paths than this are each a fault of their own.
const SEVERAL: usize = 3;

/// The different paths that one part of a document asserts. Those that are excused anyway do not count.
#[derive(Default)]
pub(super) struct Group<'a> {
    /// What a message calls it.
    name: &'static str,
    found: HashSet<&'a str>,
    missing: BTreeSet<&'a str>,
    /// The folder from which all the missing paths do lead somewhere, if there is one.
    common_start: Option<String>,
    is_reported: Cell<bool>,
}

pub(super) struct Neighbours<'a> {
    lists: HashMap<usize, Group<'a>>,
    sections: HashMap<usize, Group<'a>>,
    document: Group<'a>,
    /// The front matter names another project.
    pub is_other_project: bool,
    /// The document proposes files that are not there, or is mostly a list of work. Its names need not exist yet either.
    pub plans_new_files: bool,
}

impl<'a> Neighbours<'a> {
    pub(super) fn of(project: &Project<'a>, document: &Document, extracted: &'a Extracted) -> Self {
        let group = |name| Group { name, ..Group::default() };
        let mut neighbours = Self {
            lists: HashMap::new(),
            sections: HashMap::new(),
            document: group("document"),
            is_other_project: false,
            plans_new_files: is_plan(project, extracted),
        };
        for statement in &extracted.statements {
            let Assertion::Path(claim) = &statement.assertion else { continue };
            if !statement.wording.is_asserted() || document.ignored.covers(statement.span.start) {
                continue;
            }
            let is_found = !paths::find(project, claim).is_empty();
            let is_excused = || {
                !matches!(
                    outside::reason(project, extracted, paths::likely_spelling(project, claim)),
                    Ok(None)
                )
            };
            if !is_found && (!paths::is_path(project, claim) || is_excused()) {
                continue;
            }
            let list = statement
                .surroundings
                .list
                .map(|start| neighbours.lists.entry(start).or_insert_with(|| group("list")));
            let section =
                neighbours.sections.entry(statement.surroundings.section).or_insert_with(|| group("section"));
            for group in list.into_iter().chain([section, &mut neighbours.document]) {
                if is_found {
                    group.found.insert(&claim.mention.path)
                } else {
                    group.missing.insert(&claim.mention.path)
                };
            }
        }
        neighbours.document.common_start = common_start(project, &neighbours.document.missing);
        let Group { found, missing, .. } = &neighbours.document;
        neighbours.is_other_project = extracted
            .repository
            .as_ref()
            .is_some_and(|name| missing.len() > found.len() && !is_called(project, name));
        neighbours
    }

    /// The widest part of the document around a statement that does not seem to be about this project.
    pub(super) fn estranged_group(&self, statement: &Statement) -> Option<&Group<'a>> {
        let section = self.sections.get(&statement.surroundings.section);
        let list = statement.surroundings.list.and_then(|start| self.lists.get(&start));
        let is_estranged = |group: &&Group| {
            group.common_start.is_some()
                || (group.missing.len() >= SEVERAL && group.missing.len() > group.found.len())
        };
        [Some(&self.document), section, list].into_iter().flatten().find(is_estranged)
    }

    /// How many different paths of the document are missing with no excuse.
    pub(super) fn missing_in_document(&self) -> usize {
        self.document.missing.len()
    }

    /// Whether a path is drawn in a tree below a folder that is missing itself.
    pub(super) fn is_below_missing_entry(&self, statement: &Statement, mention: &PathMention) -> bool {
        let is_in_tree = mention.role == Role::Code
            && mention.written.iter().all(|written| written.syntax == Syntax::Bare);
        let folder = split(mention.path.trim_end_matches('/')).0;
        let tree = statement.surroundings.list.and_then(|start| self.lists.get(&start));
        is_in_tree
            && tree.is_some_and(|tree| {
                tree.missing.contains(folder) || tree.missing.contains(&*format!("{folder}/"))
            })
    }
}

impl Group<'_> {
    /// The message of the group's one warning. None once it has been taken.
    pub(super) fn take_warning(&self) -> Option<String> {
        if self.is_reported.replace(true) {
            return None;
        }
        let paths = listed(self.missing.iter().map(|path| quoted_path(path)), "and");
        Some(match &self.common_start {
            Some(folder) => format!(
                "{paths} lead nowhere from here, but all do from {}",
                quoted_path(&format!("./{folder}"))
            ),
            None => {
                let total = self.missing.len() + self.found.len();
                format!(
                    "{} of the {total} paths in this {} do not exist: {paths}",
                    self.missing.len(),
                    self.name
                )
            }
        })
    }

    pub(super) fn listed_paths(&self) -> Vec<&str> {
        const MAX_LISTED: usize = 100;
        self.missing.iter().copied().take(MAX_LISTED).collect()
    }
}

fn is_plan(project: &Project, extracted: &Extracted) -> bool {
    const PLANS: &[&str] = &[
        "plan", "plans", "design", "spec", "specs", "proposal", "proposals", "rfc", "rfcs", "tasks", "phases",
    ];
    // A guide's commands have many scripts, packages, flags and variables, which would outweigh all else that it says.
    let all = extracted.statements.iter();
    let statements: Vec<&Statement> = all
        .filter(|it| {
            !matches!(
                it.assertion,
                Assertion::RuntimeName(_) | Assertion::Script(_) | Assertion::Dependency(_)
            )
        })
        .collect();
    let proposes_file = |statement: &Statement| match &statement.assertion {
        Assertion::Path(claim) => {
            statement.wording == Wording::Proposed
                && claim.mention.shape == Shape::Path
                && paths::find(project, claim).is_empty()
        }
        _ => false,
    };
    let work = statements
        .iter()
        .filter(|statement| matches!(statement.wording, Wording::WorkItem | Wording::Proposed));
    let proposals = statements.iter().filter(|statement| statement.wording == Wording::Proposed);
    let own_path = project.document.unwrap_or_default().to_lowercase();
    let is_called_a_plan =
        own_path.split(|mark: char| !mark.is_alphabetic()).any(|word| PLANS.contains(&word));
    let least_proposals = if is_called_a_plan { 2 } else { 2 * SEVERAL };
    4 * work.count() > statements.len()
        || proposals.count() >= least_proposals
        || statements.into_iter().any(proposes_file)
}

/// The one folder from which two or more missing paths all lead somewhere.
fn common_start(project: &Project, missing: &BTreeSet<&str>) -> Option<String> {
    let mut starts =
        missing.iter().map(|path| links::resolve_from_outer_folder(project, path).map(|(start, _)| start));
    let first = starts.next()??;
    if missing.len() >= 2 && starts.all(|start| start.as_ref() == Some(&first)) { Some(first) } else { None }
}

/// Whether the project goes by a name, in its folder's name, its manifest or the title of its README.
pub(super) fn is_called(project: &Project, name: &str) -> bool {
    const NAMING_FILES: &[&str] =
        &["package.json", "Cargo.toml", "pyproject.toml", "go.mod", "composer.json", "README.md"];
    const LINES_WITH_THE_NAME: usize = 6;
    let name = letters_and_digits(name);
    let has_name = |path: &&str| {
        let file = project.open_if_listed(path).ok().flatten();
        file.is_some_and(|file| {
            file.text.lines().take(LINES_WITH_THE_NAME).any(|line| letters_and_digits(line).contains(&name))
        })
    };
    project.listing.root_name().is_some_and(|folder| letters_and_digits(folder) == name)
        || NAMING_FILES.iter().any(has_name)
}
