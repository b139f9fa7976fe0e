//! A script or a target that a command runs.

use super::Spanned;

pub(in crate::claims) struct ScriptClaim {
    pub name: Spanned<String>,
    pub kind: ScriptKind,
    pub scope: ScriptScope,
    /// The tool runs an installed program if there is no such script, as `pnpm tsc` and `cargo audit` do.
    pub may_be_program: bool,
    /// The word before it in `just a b`, which may be a module, a recipe, or a recipe that takes it as its argument.
    pub after: Option<String>,
    /// A label such as "Development" says that the command is for those who work on the project.
    pub is_for_maintainers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::claims) enum ScriptKind {
    /// Of a `package.json`, whichever tool runs it.
    NpmScript,
    NpmPackage,
    ComposerScript,
    DenoTask,
    MakeTarget,
    JustRecipe,
    CargoAlias,
    CargoPackage,
    CargoBinary,
    CargoExample,
    CargoTest,
    CargoBenchmark,
    CargoFeature,
}

/// What a command tells about which manifest it reads.
#[derive(Clone)]
pub(in crate::claims) struct ScriptScope {
    /// Where it may run, from where the reader starts. There are several if it is unclear whether a `cd` still holds.
    pub folders: Vec<String>,
    pub origin: Origin,
    /// The manifest itself, as in `make -f tools.mk`.
    pub file: Option<String>,
    pub packages: Packages,
}

/// Whose files the commands before it have led to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Origin {
    Project,
    /// They have cloned a repository or gone to an absolute path. Either may be this project.
    Checkout,
    /// They have made or unpacked a project, or gone to a folder that is not known.
    Elsewhere,
}

/// The packages of a workspace that a command is for.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::claims) enum Packages {
    /// The one that its folder is in.
    Nearest,
    /// All of them, or those that match a pattern.
    Any,
    /// The one with this name or folder.
    Named(String),
}

impl Default for ScriptScope {
    fn default() -> Self {
        Self {
            folders: vec![String::new()],
            origin: Origin::Project,
            file: None,
            packages: Packages::Nearest,
        }
    }
}

impl ScriptScope {
    /// Whether the command surely runs in another folder than the reader starts in.
    pub(in crate::claims) fn has_folder(&self) -> bool {
        !self.folders.iter().any(String::is_empty)
    }
}

impl ScriptClaim {
    pub(in crate::claims) fn new(kind: ScriptKind, name: Spanned<String>, scope: ScriptScope) -> Self {
        Self { name, kind, scope, may_be_program: false, after: None, is_for_maintainers: false }
    }
}
