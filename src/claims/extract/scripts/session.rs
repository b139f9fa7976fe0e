//! Follows commands one after the other, to know where each runs and what those before it have made.

use std::ops::Range;

use super::arguments::{Word, is_name};
use super::{MAX_COMMAND_BYTES, build_tools, files, lines, package_managers};
use crate::claims::statement::{Assertion, Origin, ScriptClaim, ScriptScope, Wording};
use crate::shell::{self, Link};
use crate::workspace::path::is_absolute;
use crate::workspace::{join, normalized, split};

/// How many folders a command may be taken to run in, and how many made files are remembered.
const MAX_FOLDERS: usize = 4;
const MAX_MADE_FILES: usize = 100;
const MAX_FOLDER_BYTES: usize = 300;

/// Something that a command runs.
pub(super) struct Run {
    pub assertion: Assertion,
    pub span: Range<usize>,
    /// It is a file that may be of another repository.
    pub is_doubtful: bool,
}

impl Run {
    pub(super) fn of_script(claim: ScriptClaim) -> Self {
        Self { span: claim.name.span.clone(), assertion: Assertion::Script(claim), is_doubtful: false }
    }

    /// `around` is how the words around the command put it.
    pub(super) fn wording(&self, around: Wording) -> Wording {
        if self.is_doubtful && around.is_asserted() {
            Wording::Guessed
        } else if around == Wording::Denied {
            // What is denied of a command is not denied of its file.
            Wording::Dismissed
        } else {
            around
        }
    }
}

#[derive(Default)]
pub(super) struct Session {
    scope: ScriptScope,
    /// The names of the files that commands have written, copied or fetched.
    made: Vec<String>,
}

impl Session {
    pub(super) fn read_inline(&mut self, source: &str, text: &str, span: Range<usize>) -> Vec<Run> {
        self.read_line(source, lines::after_prompt(text).unwrap_or(text), span)
    }

    /// A command with no markup runs on into its sentence, so only the first thing that each program runs is taken.
    pub(super) fn read_unmarked(&mut self, source: &str, span: Range<usize>) -> Vec<Run> {
        let text = source[span.clone()].replace("&amp;", "&").replace(", ", " ; ").replace(". ", " ; ");
        self.read(source, text.trim_end().trim_end_matches(['.', ',', ':', '*']), span, 1)
    }

    /// `span` is where the document has the text.
    pub(super) fn read_line(&mut self, source: &str, text: &str, span: Range<usize>) -> Vec<Run> {
        self.read(source, text, span, usize::MAX)
    }

    fn read(
        &mut self,
        source: &str,
        text: &str,
        mut unread: Range<usize>,
        most_per_program: usize,
    ) -> Vec<Run> {
        let mut runs = Vec::new();
        if text.len() > MAX_COMMAND_BYTES {
            return runs;
        }
        let folders_before = self.scope.folders.clone();
        let mut is_cd_for_line = false;
        for command in shell::commands(&with_placeholders_as_variables(text)) {
            let words = locate(source, &command.words, &mut unread);
            let words = &words[words.len() - command.unwrapped().len()..];
            let Some((program, arguments)) = words.split_first() else { continue };
            if matches!(&*program.value, "cd" | "pushd" | "popd") {
                self.change_folder(arguments.first().map_or("..", |folder| &folder.value));
                is_cd_for_line |= command.link == Link::And || command.depth > 0;
                continue;
            }
            let mut claims = package_managers::claims(&program.value, arguments, &self.scope);
            claims.extend(build_tools::claims(&program.value, arguments, &self.scope));
            claims.retain(|claim| is_name(&claim.name.value));
            runs.extend(claims.into_iter().take(most_per_program).map(Run::of_script));
            let paths = files::run_by(words).into_iter().filter(|path| !self.has_made(&path.value));
            runs.extend(paths.filter_map(|path| files::path_run(&path, &self.scope)));
            self.note_effects(&program.value, arguments, command.output.as_deref());
        }
        // In a list of commands such as `cd web && npm test`, each line is meant to start where the first did.
        if is_cd_for_line && self.scope.origin == Origin::Project {
            self.add_folders(folders_before);
        }
        runs.retain(|run| !run.span.is_empty());
        runs
    }

    fn change_folder(&mut self, target: &str) {
        self.scope = moved(&self.scope, target);
        // It may also be meant from where the block started.
        if !target.starts_with("..") && self.scope.origin == Origin::Project {
            self.add_folders(vec![normalized(target)]);
        }
    }

    fn add_folders(&mut self, more: Vec<String>) {
        let folders = &mut self.scope.folders;
        folders.retain(|folder| !more.contains(folder));
        folders.extend(more);
        folders.drain(..folders.len().saturating_sub(MAX_FOLDERS));
    }

    fn has_made(&self, path: &str) -> bool {
        self.made.iter().any(|name| name == split(path).1)
    }

    fn note_effects(&mut self, program: &str, arguments: &[Word], output: Option<&str>) {
        let verb = arguments.first().map_or("", |word| &word.value);
        let starts_project = program.starts_with("create-")
            || matches!(verb, "create" | "create-project" | "init" | "new")
            || matches!(
                program,
                "degit" | "cookiecutter" | "tar" | "unzip" | "ssh" | "cmake" | "./configure"
            );
        if starts_project {
            self.scope.origin = Origin::Elsewhere;
        } else if matches!(program, "git" | "gh") && arguments.iter().any(|word| word.value == "clone") {
            self.scope = ScriptScope { origin: Origin::Checkout, ..ScriptScope::default() };
        }
        let writes_operands = matches!(program, "touch" | "cp" | "mv" | "ln" | "tee" | "curl" | "wget");
        let operands = if writes_operands { arguments } else { &[] };
        for path in operands.iter().map(|word| &*word.value).chain(output) {
            if self.made.len() < MAX_MADE_FILES {
                self.made.push(split(path).1.to_owned());
            }
        }
    }
}

/// The scope after a `cd`, or with an option such as `-C`.
pub(super) fn moved(scope: &ScriptScope, target: &str) -> ScriptScope {
    let folders: Vec<String> = scope.folders.iter().map(|folder| normalized(&join(folder, target))).collect();
    let is_unknown = target.starts_with('-')
        || target.contains(['$', '{', '*', '%'])
        || folders.iter().any(|folder| folder.len() > MAX_FOLDER_BYTES);
    if is_unknown {
        ScriptScope { origin: Origin::Elsewhere, ..scope.clone() }
    } else if is_absolute(target) || target.starts_with('~') {
        ScriptScope { folders: vec![normalized(target)], origin: Origin::Checkout, ..scope.clone() }
    } else {
        ScriptScope { folders, ..scope.clone() }
    }
}

/// A shell would take the brackets of `<name>` for redirections.
fn with_placeholders_as_variables(text: &str) -> String {
    let mut parts = text.split('<');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('>') {
            Some((_, rest)) if part.starts_with(char::is_alphabetic) => plain.extend(["$placeholder", rest]),
            _ => plain.extend(["<", part]),
        }
    }
    plain
}

/// Each word with its place, which is empty if the document writes it with escapes. `unread` moves past them.
fn locate(source: &str, words: &[String], unread: &mut Range<usize>) -> Vec<Word> {
    let locate_next = |word: &String| {
        let found = source.get(unread.clone()).and_then(|rest| rest.find(word.as_str()));
        let start = unread.start + found.unwrap_or(0);
        unread.start = start + found.map_or(0, |_| word.len());
        Word { value: word.clone(), span: start..unread.start }
    };
    words.iter().map(locate_next).collect()
}
