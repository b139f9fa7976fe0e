//! The commands that a project installs, from its manifests and its layout.

use crate::claims::statement::ProgramName;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::Project;
use crate::claims::verify::runtime_names::code_text::is_test_or_sample;
use crate::code::{CodeFile, extension};
use crate::source::parse_toml;
use crate::workspace::path::relative_to;
use crate::workspace::{join, split};

const MANIFESTS: &[&str] =
    &["package.json", "Cargo.toml", "pyproject.toml", "setup.py", "setup.cfg", "go.mod"];
const MAX_MANIFESTS: usize = 200;
/// What is in these folders serves the project's developers, and is no part of a program that it installs.
const TOOL_FOLDERS: &[&str] = &["scripts", "script", "hack", "ci", ".github", "xtask", "benches", "docs"];

pub(super) struct Program {
    pub name: String,
    /// That of its manifest or its entry point.
    folder: String,
    /// It is only a package that Python can run, and may be a part of another program.
    is_module: bool,
}

impl Program {
    pub(super) fn is_run_by(&self, command: &ProgramName) -> bool {
        let ProgramName { name, subcommand } = command;
        // `./target/release/tool` is the program once it is built, and `go run .` runs that of the folder.
        split(name).1 == self.name
            || format!("{name}-{subcommand}") == self.name
            || (name == "." && self.folder.is_empty())
    }

    /// Whether a file can be a part of it: it is no tool, and no other program is nearer to it.
    pub(super) fn may_include(&self, path: &str, programs: &[Program]) -> bool {
        let below_folder = relative_to(&self.folder, path).unwrap_or(path);
        let is_tool = split(below_folder).0.split('/').any(|folder| TOOL_FOLDERS.contains(&folder));
        let around = || programs.iter().filter(|it| !it.is_module && relative_to(&it.folder, path).is_some());
        let nearest_folder =
            around().map(|it| &*it.folder).max_by_key(|folder| folder.len()).unwrap_or_default();
        let is_nearest = around().any(|it| it.folder == nearest_folder && it.name == self.name);
        !is_tool && (nearest_folder.is_empty() || is_nearest || self.is_module)
    }
}

pub(super) fn of_project<'a>(project: &Project<'a>) -> Result<&'a [Program], Unread> {
    project.memo().get_or_try_init("programs", "", || find_all(project)).map(Vec::as_slice)
}

fn find_all(project: &Project) -> Result<Vec<Program>, Unread> {
    let mut programs = Vec::new();
    let mut manifests = Vec::new();
    for path in project.listing.paths() {
        let (folder, name) = split(path);
        let (parent, folder_name) = split(folder);
        let program = match (split(parent).1, folder_name, name) {
            ("cmd", _, "main.go") | (_, _, "__main__.py") | ("bin", _, "main.rs") => {
                Some((folder_name, folder))
            }
            ("src", "bin", _) if extension(name) == "rs" => {
                Some((name.trim_end_matches(".rs"), split(parent).0))
            }
            (_, "exe", _) => Some((name, parent)),
            _ => None,
        };
        if (program.is_some() || MANIFESTS.contains(&name)) && !is_test_or_sample(path) {
            match program {
                Some((command, folder)) => programs.push(Program {
                    name: command.to_owned(),
                    folder: folder.to_owned(),
                    is_module: name == "__main__.py",
                }),
                None => manifests.push(path),
            }
        }
    }
    manifests.truncate(MAX_MANIFESTS);
    for manifest in project.open_each(&manifests)? {
        let (folder, name) = split(manifest.path);
        let has = |entry: &str| project.listing.listed(&join(folder, entry)).is_some();
        let names = match name {
            "package.json" => npm_commands(&manifest),
            "Cargo.toml" => cargo_commands(&manifest, has("src/main.rs")),
            "go.mod" if has("main.go") => go_command(&manifest).into_iter().collect(),
            "pyproject.toml" => pyproject_commands(&manifest),
            _ => setuptools_commands(&manifest),
        };
        programs.extend(names.into_iter().map(|name| Program {
            name,
            folder: folder.to_owned(),
            is_module: false,
        }));
    }
    Ok(programs)
}

/// The keys of `bin`, and the package's own name, by which `npx` runs it.
fn npm_commands(manifest: &CodeFile) -> Vec<String> {
    let Ok(package) = serde_json::from_str::<serde_json::Value>(&manifest.text) else { return Vec::new() };
    let Some(bin) = package.get("bin") else { return Vec::new() };
    let mut names: Vec<String> = bin.as_object().into_iter().flat_map(|bin| bin.keys().cloned()).collect();
    names.extend(package["name"].as_str().map(|name| split(name).1.to_owned()));
    names
}

fn cargo_commands(manifest: &CodeFile, has_main: bool) -> Vec<String> {
    let Some(tree) = parse_toml(&manifest.text) else { return Vec::new() };
    let mut names: Vec<&str> = tree.items_at("bin").iter().filter_map(|bin| bin.text_at("name")).collect();
    if has_main {
        names.extend(tree.text_at("package.name"));
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The last part of the module's path that is not its major version.
fn go_command(manifest: &CodeFile) -> Option<String> {
    let module = manifest.text.lines().find_map(|line| line.strip_prefix("module "))?;
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u16>().is_ok());
    module.trim().rsplit('/').find(|part| !is_version(part)).map(str::to_owned)
}

fn pyproject_commands(manifest: &CodeFile) -> Vec<String> {
    let Some(tree) = parse_toml(&manifest.text) else { return Vec::new() };
    let scripts = tree.members_at("project.scripts").chain(tree.members_at("tool.poetry.scripts"));
    scripts.map(|(name, _)| name.to_owned()).collect()
}

/// The entry points of `setup.py` and `setup.cfg`, which both write `name = package.module:function`.
fn setuptools_commands(manifest: &CodeFile) -> Vec<String> {
    let Some((_, entry_points)) = manifest.text.split_once("console_scripts") else { return Vec::new() };
    let entries = entry_points.lines().filter_map(|line| line.rsplit_once('='));
    let names = entries.filter(|(_, target)| target.contains(':')).map(|(before, _)| before.trim_end());
    names.filter_map(|before| before.rsplit(['"', '\'', ' ', '\t']).next()).map(str::to_owned).collect()
}
