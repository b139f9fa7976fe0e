//! The titles and bodies that a shell's line gives to `gh issue` and `gh pr`.

use super::Gate;
use super::texts::{Text, is_this_project};
use crate::shell::{self, Command};
use crate::workspace::path::from_folder;

const VERBS: &[&str] = &["create", "new", "edit", "comment", "review", "close", "reopen", "merge"];
/// These run the command that follows them, and their options.
const WRAPPERS: &[&str] =
    &["env", "command", "exec", "time", "timeout", "nohup", "sudo", "if", "then", "else", "do", "!", "{"];

/// One call of `gh`, in its line.
struct GhCall<'a> {
    gate: &'a Gate<'a>,
    /// The commands of the line up to this one, which is the last.
    commands: &'a [Command],
    arguments: &'a [String],
    /// Where the line's `cd` commands have led, from the agent's folder.
    folder: &'a str,
}

pub(super) fn texts(gate: &Gate, line: &str) -> Vec<Text> {
    let commands = shell::commands(line);
    let mut texts = Vec::new();
    let mut folder = String::new();
    for (at, command) in commands.iter().enumerate() {
        if let [cd, target] = &command.words[..]
            && cd == "cd"
        {
            folder = from_folder(&folder, target);
        }
        let is_lead = |word: &String| {
            word.contains('=')
                || WRAPPERS.contains(&&**word)
                || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
        };
        if let [program, arguments @ ..] =
            &command.words[command.words.iter().take_while(|word| is_lead(word)).count()..]
            && program.rsplit('/').next() == Some("gh")
        {
            let call = GhCall { gate, commands: &commands[..=at], arguments, folder: &folder };
            texts.extend(call.texts().into_iter().flatten());
        }
    }
    texts
}

impl GhCall<'_> {
    fn texts(&self) -> Option<Vec<Text>> {
        let is_verb = |pair: &[String]| ["issue", "pr"].contains(&&*pair[0]) && VERBS.contains(&&*pair[1]);
        let (verb, rest) =
            self.arguments[self.arguments.windows(2).position(is_verb)? + 1..].split_first()?;
        if self.has_left_the_project() || !is_this_project(self.gate, self.repository(rest).as_deref()) {
            return None;
        }
        // For `pr review`, `--comment` takes no text.
        let body = if matches!(&**verb, "close" | "reopen") { ["--comment", "-c"] } else { ["--body", "-b"] };
        let from_file = || self.content(&self.value(&["--body-file", "-F"])?);
        let parts =
            [("title", self.value(&["--title", "-t"])), ("body", self.value(&body).or_else(from_file))];
        Some(parts.into_iter().filter_map(|(key, text)| Some(Text::of_field(key, &text?))).collect())
    }

    fn has_left_the_project(&self) -> bool {
        // A `cd` to a variable or to `~` cannot be followed, and is taken to stay inside.
        let is_known = !self.folder.contains(['$', '~', '`']);
        is_known && self.gate.path_from_root(&from_folder(self.folder, "any file")).is_none()
    }

    /// From its option, the address of the issue, or the environment. `rest` follows the verb.
    fn repository(&self, rest: &[String]) -> Option<String> {
        let address = rest.first().and_then(|first| first.strip_prefix("https://")?.split('/').nth(2));
        address
            .map(str::to_owned)
            .or_else(|| self.value(&["--repo", "-R"]))
            .or_else(|| self.variable("GH_REPO"))
    }

    fn value(&self, names: &[&str]) -> Option<String> {
        let apart = self.arguments.windows(2).find(|pair| names.contains(&&*pair[0])).map(|pair| &*pair[1]);
        let mut joined = self.arguments.iter().filter_map(|word| word.split_once('='));
        let word = apart.or_else(|| Some(joined.find(|(name, _)| names.contains(name))?.1))?;
        let named = word.strip_prefix('$').and_then(|name| self.variable(name.trim_matches(['{', '}'])));
        let word = named.as_deref().unwrap_or(word);
        shell::file_read_by(word).map_or(Some(word.to_owned()), |path| self.content(path))
    }

    /// What the line itself has set it to.
    fn variable(&self, name: &str) -> Option<String> {
        let assignments = self.commands.iter().flat_map(Command::assignments);
        assignments.filter_map(|word| word.strip_prefix(name)?.strip_prefix('=')).last().map(str::to_owned)
    }

    /// A file as it will be when the call runs. `-` is its input.
    fn content(&self, path: &str) -> Option<String> {
        let own = self.commands.last()?;
        let path = match (path, &own.input) {
            ("-", Some(text)) => return Some(text.clone()),
            ("-", None) => own.input_file.as_deref()?,
            _ => path,
        };
        match self.commands.iter().rfind(|earlier| earlier.output.as_deref() == Some(path)) {
            Some(writer) => writer.printed(),
            None => self.gate.text_of(&self.gate.path_from_root(&from_folder(self.folder, path))?),
        }
    }
}
