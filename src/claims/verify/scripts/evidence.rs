//! Whether a missing script is a mistake.
//!
//! A guide gives commands for its reader's project, a plan those that it will add, and any document may have said in
//! words where they are run.

use std::collections::HashSet;

use super::Lookup;
use super::declared::Declared;
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::statement::{Assertion, Origin, Packages, ScriptKind, Statement, Wording};
use crate::claims::verify::outcome::{Outcome, Unread};
use crate::claims::verify::{sibling_plans, sites};
use crate::util::identifier::whole_names;
use crate::workspace::path::is_absolute;
use crate::workspace::settings::DocumentKind;
use crate::workspace::split;

/// Weighing a missing script searches the whole document. After so many, the others are warnings.
const MAX_WEIGHED: usize = 200;
/// So many missing scripts in one section are more likely another project's than all stale.
const SEVERAL: usize = 3;

/// Words in the path of a document that tells of work on the project, and so is no manual.
const WORKING_DOCUMENTS: &[&str] = &[
    "review", "audit", "report", "notes", "research", "summary", "handoff", "issue", "plan", "task", "spec",
    "thoughts",
];

/// Whose commands a document gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    /// Those who work on this project.
    Maintainers,
    /// It may be for either.
    Mixed,
    /// Those who use it in their own.
    Users,
}

impl<'a> Lookup<'_, 'a> {
    fn audience(&self) -> Audience {
        let Self { verifier, claim, .. } = self;
        let project = verifier.project;
        let (folder, name) = split(project.document.unwrap_or_default());
        let is_readme = name.to_lowercase().starts_with("readme");
        let path = project.document.unwrap_or_default().to_lowercase();
        let is_for_contributors = path.contains("contribut") || path.contains("develop");
        let is_working_document = path.is_empty()
            || self.verifier.is_in_rule_file()
            || WORKING_DOCUMENTS.iter().any(|word| path.contains(word));
        let is_beside_manifest = self.in_reach.iter().any(|manifest| split(&manifest.path).0 == folder);
        match verifier.extracted.genre {
            _ if project.settings.kind(project.document) == Some(DocumentKind::Internal) => {
                Audience::Maintainers
            }
            Genre::Internal if verifier.is_short_text() || is_for_contributors || is_working_document => {
                Audience::Maintainers
            }
            Genre::Prompt if folder.starts_with('.') => Audience::Mixed,
            Genre::Prompt => Audience::Users,
            _ if is_readme && (claim.is_for_maintainers || claim.scope.origin == Origin::Checkout) => {
                Audience::Maintainers
            }
            Genre::Internal => Audience::Mixed,
            _ if is_for_contributors => Audience::Mixed,
            Genre::Documentation if !sites::has_site(project) => Audience::Mixed,
            _ if is_readme && is_beside_manifest => Audience::Mixed,
            _ if claim.scope.origin == Origin::Checkout || claim.scope.has_folder() => Audience::Mixed,
            _ => Audience::Users,
        }
    }

    fn whose_else(&self) -> ReasonCode {
        if self.verifier.extracted.genre == Genre::Prompt {
            ReasonCode::Prompt
        } else {
            ReasonCode::ReadersProject
        }
    }

    /// That a guide's own project has a script `build` is chance.
    pub(super) fn reason_not_to_confirm(&self) -> Option<ReasonCode> {
        let is_distinctive = self.name.contains([':', '-', '_']);
        if self.audience() == Audience::Users && !is_distinctive { Some(self.whose_else()) } else { None }
    }

    /// `elsewhere` are the manifests out of reach that have it.
    pub(super) fn weigh(&self, elsewhere: &[&Declared]) -> Result<Outcome<'a>, Unread> {
        let Self { verifier, claim, .. } = self;
        let audience = self.audience();
        if audience == Audience::Users {
            return Ok(Outcome::Unchecked(self.whose_else()));
        }
        if verifier.scripts.weighed.replace(verifier.scripts.weighed.get() + 1) >= MAX_WEIGHED {
            return Ok(Outcome::Warning(self.fault(elsewhere)));
        }
        if audience == Audience::Mixed && self.follows_new_project() {
            return Ok(Outcome::Unchecked(self.whose_else()));
        }
        if self.is_planned()? {
            return Ok(Outcome::Unchecked(ReasonCode::Planned));
        }
        let is_place_given = verifier.project.base.is_some()
            || claim.scope.has_folder()
            || claim.scope.packages != Packages::Nearest;
        // In a workspace of Yarn 2 or later, a script with a colon in its name can be run from any package.
        let may_be_shared =
            self.name.contains(':') && verifier.project.listing.listed(".yarnrc.yml").is_some();
        let is_place_unclear = (!is_place_given || may_be_shared) && !elsewhere.is_empty();
        if is_place_unclear && (!verifier.is_short_text() || self.names_a_folder_of(elsewhere)) {
            return Ok(Outcome::Unchecked(ReasonCode::FolderUnclear));
        }
        let is_doubtful = audience == Audience::Mixed
            || claim.scope.folders.iter().any(|folder| is_absolute(folder))
            || self.follows_new_project()
            || self.is_doubtful_in_long_text();
        let fault = self.fault(elsewhere);
        let is_beyond_doubt = !is_doubtful || (self.is_slip() && !verifier.is_repeated(&self.name));
        Ok(if is_beyond_doubt && !is_place_unclear {
            Outcome::Refuted(fault)
        } else {
            Outcome::Warning(fault)
        })
    }

    fn is_doubtful_in_long_text(&self) -> bool {
        let Self { verifier, statement, .. } = self;
        if verifier.is_short_text() {
            return false;
        }
        // A rule file says what to run today, even under "Steps" or after "Before you push".
        let may_be_to_come =
            verifier.is_long_plan() || statement.wording == Wording::WorkItem || statement.is_hedged;
        (may_be_to_come && !self.verifier.is_in_rule_file()) || self.is_among_missing_scripts()
    }

    /// Whether several scripts of its kind are missing in its section, and none is there.
    fn is_among_missing_scripts(&self) -> bool {
        let mut missing = HashSet::new();
        for other in &self.verifier.extracted.statements {
            if let Assertion::Script(claim) = &other.assertion
                && claim.kind == self.claim.kind
                && other.surroundings.section == self.statement.surroundings.section
            {
                if self.in_reach.iter().any(|manifest| manifest.has(claim.kind, &claim.name.value)) {
                    return false;
                }
                missing.insert(&claim.name.value);
            }
        }
        missing.len() >= SEVERAL
    }

    fn names_a_folder_of(&self, manifests: &[&Declared]) -> bool {
        let text = self.verifier.document.source.to_lowercase();
        manifests.iter().any(|manifest| {
            let folder = split(split(&manifest.path).0).1.to_lowercase();
            !folder.is_empty() && whole_names(&text, &folder).next().is_some()
        })
    }

    /// Whether the document has told its reader to start a project.
    fn follows_new_project(&self) -> bool {
        const STARTS: &[&str] = &[
            "npx create-", "npm create ", "npm init ", "pnpm create ", "yarn create ", "bun create ",
            "cargo new ",
        ];
        let before = self.verifier.document.source.get(..self.statement.span.start).unwrap_or_default();
        STARTS.iter().any(|command| before.contains(command))
    }

    /// Whether words elsewhere in the document propose it: in a command, or by its name alone.
    fn is_proposed(&self) -> bool {
        let Self { verifier, statement, name, .. } = self;
        let proposes_it = |other: &Statement| {
            other.wording == Wording::Proposed
                && matches!(&other.assertion, Assertion::Script(claim) if claim.name.value == *name)
        };
        let alone = format!("`{name}`");
        let is_named_alone =
            verifier.document.source.match_indices(&alone).any(|(at, _)| at != statement.span.start);
        verifier.extracted.statements.iter().any(proposes_it)
            || (is_named_alone && verifier.is_planned_name(name))
    }

    /// Whether this document, or a plan beside it, adds it.
    fn is_planned(&self) -> Result<bool, Unread> {
        let Self { verifier, claim, name, .. } = self;
        if shows_declaration(verifier.document.source, claim.kind, name) || self.is_proposed() {
            return Ok(true);
        }
        if !verifier.neighbours.plans_new_files {
            return Ok(false);
        }
        let siblings = sibling_plans::containing(verifier.project, name)?;
        Ok(siblings.iter().any(|plan| shows_declaration(&plan.text, claim.kind, name)))
    }
}

/// Whether a text has the line of a manifest that would declare it, or the file that Cargo would find for it.
fn shows_declaration(text: &str, kind: ScriptKind, name: &str) -> bool {
    let forms: &[(&str, &str)] = match kind {
        ScriptKind::NpmScript | ScriptKind::ComposerScript | ScriptKind::DenoTask => {
            &[("\"", "\":"), ("scripts.", "")]
        }
        ScriptKind::NpmPackage => &[("\"name\": \"", "\""), ("/", "/package.json")],
        ScriptKind::MakeTarget => &[("\n", ":"), ("\n+", ":"), ("  ", ":"), ("`", ":")],
        ScriptKind::JustRecipe => &[("\n", ":"), ("\n+", ":"), ("  ", ":"), ("\n", " *"), ("\n", " +")],
        ScriptKind::CargoAlias | ScriptKind::CargoFeature => &[("", " = ")],
        ScriptKind::CargoPackage => &[("name = \"", "\""), ("", "/Cargo.toml")],
        _ => &[("name = \"", "\""), ("/", ".rs"), ("/", "/main.rs")],
    };
    forms.iter().any(|(before, after)| text.contains(&[before, name, after].concat()))
}
