//! What a tool accepts although no manifest declares it: an installed program, a dependency, a file.

use super::Lookup;
use crate::claims::statement::{ScriptClaim, ScriptKind};
use crate::claims::verify::outcome::Unread;
use crate::util::identifier::whole_names;
use crate::workspace::{join, split};

/// Names that projects give to their scripts, and that no well-known package gives to a program.
const SCRIPT_NAMES: &[&str] = &[
    "bench", "build", "check", "clean", "compile", "coverage", "dev", "docs", "e2e", "fix", "fmt", "format",
    "generate", "lint", "migrate", "preview", "release", "seed", "start", "test", "type-check", "typecheck",
    "verify", "watch",
];

/// Whether the name itself shows that a script is meant, and no program.
pub(super) fn is_script_name(claim: &ScriptClaim) -> bool {
    let name = &*claim.name.value;
    match claim.kind {
        _ if claim.after.is_some() => false,
        _ if !claim.may_be_program => true,
        ScriptKind::CargoAlias => name == "xtask",
        _ => name.contains(':') || SCRIPT_NAMES.contains(&name),
    }
}

/// Which programs a package installs is known only once it is installed, so any name that looks like one may be.
pub(super) fn may_be_installed(lookup: &Lookup) -> Result<bool, Unread> {
    let Lookup { verifier, claim, name, .. } = lookup;
    let project = verifier.project;
    if claim.kind == ScriptKind::CargoPackage {
        // `-p` also takes a dependency.
        let lock = project.open_if_listed("Cargo.lock")?;
        return Ok(lock.is_some_and(|lock| lock.text.contains(&format!("name = \"{name}\""))));
    }
    if claim.kind == ScriptKind::NpmPackage {
        // A folder selects all the packages in it.
        return Ok(project.resolve(name).iter().any(|path| project.listing.is_folder(path)));
    }
    if !claim.may_be_program {
        return Ok(false);
    }
    let paths: Vec<&str> = lookup.in_reach.iter().map(|manifest| &*manifest.path).collect();
    let manifests = project.open_each(&paths)?;
    if is_script_name(claim) {
        let as_dependency = format!("\"{name}\":");
        let is_yarns_own = name == "check" && project.listing.listed("yarn.lock").is_some();
        return Ok(is_yarns_own || manifests.iter().any(|manifest| manifest.text.contains(&as_dependency)));
    }
    // A manifest names a program among its dependencies, or in a script that runs it.
    let is_named = manifests.iter().any(|manifest| whole_names(&manifest.text, name).next().is_some());
    // Programs such as `tsc` and `tsx` are a letter away from many a script.
    const MIN_SLIP_BYTES: usize = 4;
    let is_like_script = SCRIPT_NAMES.contains(&name.split('-').next().unwrap_or(name))
        && claim.kind != ScriptKind::CargoAlias;
    Ok(is_named || !(is_like_script || (name.len() >= MIN_SLIP_BYTES && lookup.is_slip())))
}

/// Make accepts the name of a file, and has its own rules to build `app` from `app.c`.
pub(super) fn is_made_without_rule(lookup: &Lookup) -> bool {
    let listing = lookup.verifier.project.listing;
    let has_source = |folder: &str| {
        let mut paths = [".c", ".cc", ".cpp", ".sh"].iter().map(|ending| join(folder, &lookup.name) + ending);
        paths.any(|path| listing.listed(&path).is_some())
    };
    lookup.claim.kind == ScriptKind::MakeTarget
        && (lookup.name.contains(['.', '/'])
            || lookup.in_reach.iter().any(|makefile| has_source(split(&makefile.path).0)))
}
