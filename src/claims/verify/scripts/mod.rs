//! Whether the script or the target that a command runs is declared where the command would look for it.

mod declared;
mod evidence;
mod programs;
mod reach;

pub(super) use self::declared::Cache;
use self::declared::Declared;
use super::Verifier;
use super::outcome::{Checked, Fault, Outcome, Unread};
use crate::claims::ReasonCode;
use crate::claims::codes::SCRIPT_NOT_FOUND;
use crate::claims::statement::{Origin, Packages, ScriptClaim, ScriptKind, Statement};
use crate::util::suggest::{is_slip_for, nearest};
use crate::util::wording::{quoted, quoted_path};

/// In a project with more, only those nearest to the command are read.
const MAX_MANIFESTS: usize = 400;

/// A script, and the manifests that its command may read.
struct Lookup<'l, 'a> {
    verifier: &'l Verifier<'a>,
    statement: &'l Statement,
    claim: &'l ScriptClaim,
    /// With its module, if it is in one.
    name: String,
    in_reach: Vec<&'a Declared>,
}

pub(super) fn verify<'a>(verifier: &Verifier<'a>, statement: &Statement, claim: &ScriptClaim) -> Checked<'a> {
    let project = verifier.project;
    let unchecked =
        |reason| Ok(if programs::is_script_name(claim) { Some(Outcome::Unchecked(reason)) } else { None });
    let folders = reach::folders(project, claim);
    if claim.scope.origin == Origin::Elsewhere || folders.is_empty() {
        return unchecked(ReasonCode::FolderUnclear);
    }
    let nearest = reach::nearest_manifests(project, claim, &folders);
    let is_anywhere = nearest.is_empty() && !claim.scope.has_folder() && claim.scope.file.is_none();
    let mut in_reach = if claim.scope.packages == Packages::Nearest && !is_anywhere {
        declared::read_each(project, claim.kind, &nearest)?
    } else {
        let Some(all) = all_manifests(verifier, claim.kind)? else {
            return unchecked(ReasonCode::FolderUnclear);
        };
        all
    };
    if in_reach.is_empty() {
        return unchecked(ReasonCode::NoManifest);
    }
    if let Packages::Named(package) = &claim.scope.packages {
        in_reach.retain(|manifest| manifest.is_package(package));
    }
    // A package that is missing is a claim of its own.
    if in_reach.is_empty() {
        return Ok(None);
    }
    let Some(name) = full_name(claim, &in_reach) else { return Ok(None) };
    let lookup = Lookup { verifier, statement, claim, name, in_reach };
    if let Some(manifest) = lookup.in_reach.iter().find(|manifest| manifest.has(claim.kind, &lookup.name)) {
        return Ok(Some(match lookup.reason_not_to_confirm() {
            Some(reason) => Outcome::Unchecked(reason),
            None => Outcome::Confirmed(Some(&manifest.path)),
        }));
    }
    if !is_anywhere {
        return lookup.missing();
    }
    // The manifests further down may be of examples or of libraries, and a tool may generate the makefile.
    match claim.kind {
        ScriptKind::MakeTarget => unchecked(ReasonCode::NoManifest),
        _ if verifier.is_short_text() => lookup.missing(),
        _ if verifier.is_in_rule_file() => Ok(lookup.missing()?.map(Outcome::at_most_warning)),
        _ => unchecked(ReasonCode::NoManifest),
    }
}

/// None if they are too many to read.
fn all_manifests<'a>(verifier: &Verifier<'a>, kind: ScriptKind) -> Result<Option<Vec<&'a Declared>>, Unread> {
    let paths = declared::manifests(verifier.project, kind);
    if paths.len() > MAX_MANIFESTS {
        return Ok(None);
    }
    declared::read_each(verifier.project, kind, &Vec::from_iter(paths.iter().map(String::as_str))).map(Some)
}

/// None if the word is an argument of the recipe before it.
fn full_name(claim: &ScriptClaim, manifests: &[&Declared]) -> Option<String> {
    let name = &claim.name.value;
    let Some(before) = &claim.after else { return Some(name.clone()) };
    let module = format!("{before}::");
    if manifests.iter().flat_map(|manifest| &manifest.targets.names).any(|own| own.starts_with(&module)) {
        Some(module + name)
    } else if manifests.iter().any(|manifest| manifest.targets.without_parameters.contains(before)) {
        Some(name.clone())
    } else {
        None
    }
}

impl<'a> Lookup<'_, 'a> {
    fn missing(&self) -> Checked<'a> {
        let Self { verifier, claim, name, in_reach, .. } = self;
        if programs::may_be_installed(self)? {
            return Ok(None);
        }
        for manifest in in_reach {
            verifier.project.require(&manifest.path)?;
        }
        if in_reach.iter().any(|manifest| !manifest.is_whole) {
            return Ok(Some(Outcome::Unchecked(ReasonCode::NotReadCleanly)));
        }
        if in_reach.iter().any(|manifest| manifest.has_pattern_for(name))
            || programs::is_made_without_rule(self)
        {
            return Ok(Some(Outcome::Unchecked(ReasonCode::MaybeGenerated)));
        }
        let Some(mut elsewhere) = all_manifests(verifier, claim.kind)? else {
            return Ok(Some(Outcome::Unchecked(ReasonCode::FolderUnclear)));
        };
        elsewhere.retain(|manifest| manifest.has(claim.kind, name));
        self.weigh(&elsewhere).map(Some)
    }

    fn declared_names(&self) -> impl Iterator<Item = &str> {
        self.in_reach.iter().flat_map(|manifest| manifest.names(self.claim.kind)).map(String::as_str)
    }

    fn is_slip(&self) -> bool {
        self.declared_names().any(|other| is_slip_for(&self.name, other))
    }

    /// A name with a few other letters, or else one with the same first part, as `db:seed` is for `db:fill`.
    fn near_name(&self) -> Option<&str> {
        let first_part = self.name.split([':', '-']).next();
        let of_same_family =
            || self.declared_names().find(|other| other.split([':', '-']).next() == first_part);
        nearest(&self.name, self.declared_names()).or_else(of_same_family)
    }

    /// `elsewhere` are the manifests out of reach that have it.
    fn fault(&self, elsewhere: &[&Declared]) -> Fault {
        let (noun, name) = (noun(self.claim.kind), quoted(&self.name));
        let message = match &self.in_reach[..] {
            [first, others @ ..] if others.is_empty() || self.claim.scope.packages == Packages::Nearest => {
                format!("{} has no {noun} {name}", quoted_path(&first.path))
            }
            _ => format!("the project has no {noun} {name}"),
        };
        let near = self.near_name();
        let help = match (elsewhere.first(), near) {
            (Some(other), _) => format!("{} has it. Say where the command is run.", quoted_path(&other.path)),
            (None, Some(near)) => format!("Did you mean {}?", quoted(near)),
            (None, None) => format!("Correct the command. If the {noun} is still to be added, say so."),
        };
        Fault::new(&SCRIPT_NOT_FOUND, message, help)
            .with("name", &*self.name)
            .with("near", Vec::from_iter(near))
    }
}

fn noun(kind: ScriptKind) -> &'static str {
    match kind {
        ScriptKind::NpmScript | ScriptKind::ComposerScript => "script",
        ScriptKind::NpmPackage | ScriptKind::CargoPackage => "package",
        ScriptKind::DenoTask => "task",
        ScriptKind::MakeTarget => "target",
        ScriptKind::JustRecipe => "recipe",
        ScriptKind::CargoAlias => "alias",
        ScriptKind::CargoBinary => "binary",
        ScriptKind::CargoExample => "example",
        ScriptKind::CargoTest => "test target",
        ScriptKind::CargoBenchmark => "benchmark",
        ScriptKind::CargoFeature => "feature",
    }
}
