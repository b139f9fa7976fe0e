//! What `npm test` and `make check` run: from the project's files, or from what the package manager printed.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::selection::selection_of;
use crate::conversation::{Action, Activity, EventKind};
use crate::shell::Invocation;
use crate::source::{ParseErrors, Source};
use crate::workspace::path::{ancestors, child, from_folder, normalized, relative_to};
use crate::workspace::{File, ProjectFiles};

const PACKAGE_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
const TASK_RUNNERS: &[&str] =
    &["make", "just", "task", "mise", "turbo", "nx", "rake", "composer", "hatch", "poe"];
const FOLDER_OPTIONS: &[&str] = &["-C", "--prefix", "--dir", "--cwd"];
const PACKAGE_OPTIONS: &[&str] = &["--filter", "-F", "--workspace", "workspace"];

/// A call of a script or target by its name.
pub(super) struct Script {
    runner: String,
    pub name: String,
    pub folder: String,
    /// The packages of a monorepo that it is run in.
    pub packages: Vec<String>,
    /// Those, and the files or tests that its arguments choose.
    pub selection: Vec<String>,
    arguments: Vec<String>,
}

impl Script {
    pub(super) fn called_by(invocation: &Invocation) -> Option<Self> {
        let runner = &*invocation.program;
        if !PACKAGE_MANAGERS.contains(&runner) && !TASK_RUNNERS.contains(&runner) {
            return None;
        }
        let mut folder = invocation.folder.clone();
        let (mut name, mut packages, mut arguments) = (None, Vec::new(), Vec::new());
        let mut words = invocation.arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, value) =
                word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
            if FOLDER_OPTIONS.contains(&option) {
                folder = normalized(&from_folder(&folder, value.or_else(|| words.next())?));
            } else if PACKAGE_OPTIONS.contains(&option) || (runner == "npm" && option == "-w") {
                packages.push(value.or_else(|| words.next())?.to_owned());
            } else if name.is_some() {
                arguments.push(word.to_owned());
            } else if !word.starts_with('-')
                && value.is_none()
                && !["run", "run-script", "exec"].contains(&word)
            {
                name = Some(if word == "t" { "test" } else { word });
            }
        }
        let selection = [packages.clone(), selection_of(&arguments, runner)].concat();
        // With no target, make builds.
        let name = name.or((runner == "make").then_some("build"))?.to_owned();
        Some(Self { runner: runner.to_owned(), name, folder, packages, selection, arguments })
    }

    pub(super) fn title(&self) -> String {
        format!("{} {}", self.runner, self.name)
    }

    pub(super) fn is_of_a_package(&self) -> bool {
        PACKAGE_MANAGERS.contains(&&*self.runner)
    }

    /// The same call, if the name is a program's.
    pub(super) fn as_tool(&self) -> Option<Invocation> {
        let (program, arguments) = (self.name.clone(), self.arguments.clone());
        self.is_of_a_package().then(|| Invocation { program, arguments, ..Invocation::default() })
    }
}

/// The commands of each script in one file.
type Bodies = Rc<HashMap<String, String>>;

#[derive(Default)]
pub(super) struct Scripts<'a> {
    project: Option<(&'a Activity, &'a ProjectFiles<'a>)>,
    is_same_project: OnceCell<bool>,
    /// By the file's path from the root. None for a file that is not there.
    read: RefCell<HashMap<String, Option<Bodies>>>,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(activity: &'a Activity, files: &'a ProjectFiles<'a>) -> Self {
        Self { project: files.is_given.then_some((activity, files)), ..Self::default() }
    }

    pub(super) fn none() -> Self {
        Self::default()
    }

    /// The shell line of a script. What the call printed comes first, since the project may have changed since.
    pub(super) fn body(&self, script: &Script, output: &str) -> Option<String> {
        echoed_body(script, output).or_else(|| self.body_in_project(script))
    }

    fn body_in_project(&self, script: &Script) -> Option<String> {
        let is_make = script.runner == "make";
        if !script.packages.is_empty() || !(is_make || script.is_of_a_package()) {
            return None;
        }
        let folder = self.folder_from_root(&script.folder)?;
        let bodies = if is_make {
            self.bodies(&child(&folder, "Makefile"), make_targets)?
        } else {
            ancestors(&folder)
                .find_map(|folder| self.bodies(&child(folder, "package.json"), package_scripts))?
        };
        let own = bodies.get(&script.name)?;
        Some(
            bodies
                .get(&format!("pre{}", script.name))
                .map_or(own.clone(), |before| format!("{before} && {own}")),
        )
    }

    /// A log may be of a copy of the project in another place, or of another project altogether.
    fn folder_from_root(&self, folder: &str) -> Option<String> {
        let (activity, files) = self.project?;
        if let Some(inside) = files.path_from_root(&child(folder, "any file"), None) {
            return Some(inside.trim_end_matches("any file").trim_end_matches('/').to_owned());
        }
        let start = normalized(activity.folder.as_deref()?);
        if !self.is_same_project.get_or_init(|| has_files_of_session(activity, &start, files)) {
            return None;
        }
        relative_to(&start, folder).map(str::to_owned)
    }

    fn bodies(&self, path: &str, parse: fn(&Source) -> HashMap<String, String>) -> Option<Bodies> {
        let (_, files) = self.project?;
        let read = || match &*files.working_tree.read_inside(path) {
            File::Content(bytes) => Some(parse(&Source::new(path, &bytes[..])).into()),
            _ => None,
        };
        self.read.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }
}

/// Whether the project has one of the first files that the session worked on, if it worked on any.
fn has_files_of_session(activity: &Activity, start: &str, files: &ProjectFiles) -> bool {
    let paths = activity.events.iter().filter_map(|event| match &event.kind {
        EventKind::Call(call) => match &call.action {
            Action::Edit { changes } => Some(&changes.first()?.path),
            Action::Read { path, .. } => Some(path),
            _ => None,
        },
        _ => None,
    });
    let inside =
        paths.filter_map(|path| Some(relative_to(start, &normalized(&from_folder(start, path)))?.to_owned()));
    // Most projects have the files at the top, such as a README.
    let first = Vec::from_iter(inside.filter(|path| path.contains('/')).take(5));
    first.is_empty()
        || first.iter().any(|path| matches!(*files.working_tree.read_inside(path), File::Content(_)))
}

/// npm and pnpm print `> app@1.0.0 test`, and then `> vitest run`.
fn echoed_body(script: &Script, output: &str) -> Option<String> {
    let lines = Vec::from_iter(output.lines().take(200).filter_map(|line| line.strip_prefix("> ")));
    let body_of = |name: &str| {
        let is_title = |line: &str| line.split(' ').nth(1) == Some(name) || line == name;
        lines.windows(2).find(|pair| is_title(pair[0])).map(|pair| pair[1].trim())
    };
    let own = body_of(&script.name)?;
    Some(
        body_of(&format!("pre{}", script.name)).map_or(own.to_owned(), |before| format!("{before} && {own}")),
    )
}

fn package_scripts(source: &Source) -> HashMap<String, String> {
    let Some(root) = source.json_document("scripts", &mut ParseErrors::default()) else {
        return HashMap::new();
    };
    root.members_at("scripts")
        .filter_map(|(name, body)| Some((name.to_owned(), body.text()?.to_owned())))
        .collect()
}

/// Each target as a shell line: `make` for each target that it depends on, and then its recipe.
fn make_targets(source: &Source) -> HashMap<String, String> {
    let mut rules: Vec<(&str, &str, Vec<&str>)> = Vec::new();
    for line in source.readable().lines() {
        if let Some(command) = line.strip_prefix('\t') {
            if let Some((.., recipe)) = rules.last_mut() {
                recipe.push(command.trim_start_matches(['@', '+']));
            }
        } else if let Some((target, needs)) = line.split_once(':')
            && !needs.starts_with('=')
            && !target.starts_with('#')
        {
            rules.push((target.trim(), needs.split('#').next().unwrap_or_default(), Vec::new()));
        }
    }
    let body = |needs: &str, recipe: &[&str]| {
        let mut commands = Vec::from_iter(needs.split_whitespace().map(|target| format!("make {target}")));
        commands.extend(recipe.iter().map(|command| command.replace("$(MAKE)", "make")));
        commands.join("\n")
    };
    rules.iter().map(|(target, needs, recipe)| ((*target).to_owned(), body(needs, recipe))).collect()
}
