//! Puts the hook into a host's project settings, and takes it out again.

use std::path::Path;

use groundcheck::SETTINGS_PATH;
use serde_json::{Value, json};

use super::json_edit;
use crate::args::{AgentHost, HookInstall};
use crate::output::write_line;
use crate::system::{Stream, System};
use crate::{Failure, inside_root};

const ALL: [AgentHost; 3] = [AgentHost::Claude, AgentHost::Codex, AgentHost::Cursor];
const IN_PACKAGES: &str = "node_modules/.bin/groundcheck";
const TIMEOUT_SECONDS: u32 = 10;
const WITH_VERSION: &str = "{\n  \"version\": 1\n}\n";

impl AgentHost {
    fn settings(self) -> &'static str {
        [".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json"][self as usize]
    }

    /// What its settings are when it has none.
    fn empty_settings(self) -> &'static str {
        if self == Self::Cursor { WITH_VERSION } else { "{}\n" }
    }

    /// Each event, and the tools that it is wanted for.
    fn events(self) -> &'static [(&'static str, Option<&'static str>)] {
        match self {
            Self::Claude => &[
                (
                    "PreToolUse",
                    Some(
                        "^(Read|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|ExitPlanMode|SubagentHandback|mcp__.*)$",
                    ),
                ),
                ("Stop", None),
                ("SubagentStop", None),
            ],
            Self::Codex => &[
                ("PreToolUse", Some("^(Bash|apply_patch|mcp__.*)$")),
                ("Stop", None),
                ("SubagentStop", None),
            ],
            Self::Cursor => &[
                ("preToolUse", None),
                ("postToolUse", Some("Read|Write")),
                ("afterAgentResponse", None),
                ("stop", None),
            ],
        }
    }

    fn entry(self, command: &str, matcher: Option<&str>) -> Value {
        let mut entry = match self {
            Self::Cursor => json!({ "command": command }),
            _ => json!({ "hooks": [{ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS }] }),
        };
        matcher.into_iter().for_each(|matcher| entry["matcher"] = matcher.into());
        entry
    }
}

fn is_our_command(command: &str) -> bool {
    command.contains("groundcheck") && command.ends_with(" hook")
}

/// An entry that runs another hook beside ours is the user's own.
fn is_ours(entry: &Value) -> bool {
    let hooks = entry["hooks"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
    matches!(hooks, [only] if only["command"].as_str().is_some_and(is_our_command))
}

/// The text of a file of settings, which is JSON. `empty` stands in for one that is blank or not there.
fn read_settings(name: &str, empty: &str, root: &Path, system: &dyn System) -> Result<String, Failure> {
    let bytes = inside_root::read(root, name, system)
        .map_err(|error| unusable(name, &format!("cannot be read ({error})")))?;
    let text = String::from_utf8(bytes.unwrap_or_default()).map_err(|_| unusable(name, "is not UTF-8"))?;
    let text = if text.trim().is_empty() { empty.to_owned() } else { text };
    parse(&text).map_err(|error| unusable(name, &format!("is not JSON ({error})")))?;
    Ok(text)
}

fn parse(text: &str) -> serde_json::Result<Value> {
    text.trim_start_matches('\u{feff}').parse()
}

fn unusable(name: &str, cause: &str) -> Failure {
    Failure(format!("`{name}` {cause}, so it is left as it is"))
}

fn write_settings(name: &str, text: &str, root: &Path, system: &dyn System) -> Result<(), Failure> {
    inside_root::place(root, name, system)
        .and_then(|path| system.replace_file(&path, text.as_bytes()))
        .map_err(Failure::of(format!("`{name}` cannot be written")))
}

/// Lets `edit` change the text of a host's settings, and says what came of it: `news` if it changed, or else `otherwise`.
/// Tells whether it changed.
fn change(
    host: AgentHost,
    root: &Path,
    [news, otherwise]: [&str; 2],
    edit: impl Fn(&mut String) -> Option<()>,
    system: &dyn System,
) -> Result<bool, Failure> {
    let name = host.settings();
    let before = read_settings(name, host.empty_settings(), root, system)?;
    let mut text = before.clone();
    edit(&mut text).ok_or_else(|| unusable(name, "has `hooks` in a form that its host does not read"))?;
    let has_changed = text != before;
    if has_changed {
        write_settings(name, &text, root, system)?;
    }
    write_line(system, Stream::Out, &format!("{name}: {}", if has_changed { news } else { otherwise }))?;
    Ok(has_changed)
}

fn checks_final_answers(root: &Path, system: &dyn System) -> bool {
    let text = read_settings(SETTINGS_PATH, WITH_VERSION, root, system).unwrap_or_default();
    parse(&text).is_ok_and(|settings| settings["hook"]["finalAnswers"] == true)
}

/// Turns the check of final answers on or off in `groundcheck.json`.
fn set_final_answers(is_on: bool, root: &Path, system: &dyn System) -> Result<(), Failure> {
    if checks_final_answers(root, system) != is_on {
        let mut text = read_settings(SETTINGS_PATH, WITH_VERSION, root, system)?;
        json_edit::set(&mut text, &["hook", "finalAnswers"], is_on.into())
            .ok_or_else(|| unusable(SETTINGS_PATH, "has no place for `hook.finalAnswers`"))?;
        write_settings(SETTINGS_PATH, &text, root, system)?;
    }
    let state = if is_on { "are" } else { "are not" };
    let news =
        format!("{SETTINGS_PATH}: final answers and pull requests {state} held against the session's log.");
    Ok(write_line(system, Stream::Out, &news)?)
}

/// The host that is named, or else each that the project has a folder for, or else Claude Code.
fn hosts(options: &HookInstall, root: &Path, system: &dyn System) -> Vec<AgentHost> {
    let is_used = |host: &AgentHost| {
        root.join(host.settings()).parent().is_some_and(|folder| system.kind(folder).is_ok())
    };
    let used = Vec::from_iter(ALL.into_iter().filter(is_used));
    options.host.or(used.is_empty().then_some(AgentHost::Claude)).map_or(used, |host| vec![host])
}

fn remove_all(text: &mut String, host: AgentHost, matches: impl Fn(&Value) -> bool) {
    for (event, _) in host.events() {
        while json_edit::remove(text, &["hooks", event], &matches).is_some() {}
    }
}

pub(super) fn install(options: &HookInstall, root: &Path, system: &dyn System) -> Result<(), Failure> {
    let mut is_new = false;
    for host in hosts(options, root, system) {
        let command = match &options.program {
            Some(program) => format!("{program} hook"),
            None if system.kind(&root.join(IN_PACKAGES)).is_err() => "groundcheck hook".to_owned(),
            None if host == AgentHost::Claude => format!("\"$CLAUDE_PROJECT_DIR\"/{IN_PACKAGES} hook"),
            None if host == AgentHost::Codex => {
                format!("\"$(git rev-parse --show-toplevel)\"/{IN_PACKAGES} hook")
            }
            None => format!("{IN_PACKAGES} hook"),
        };
        if !is_our_command(&command) {
            return Err(Failure(
                "`--program` must have `groundcheck` in it, by which the entry is found again".to_owned(),
            ));
        }
        let add = |text: &mut String| {
            let wanted =
                Vec::from_iter(host.events().iter().map(|&(_, matcher)| host.entry(&command, matcher)));
            remove_all(text, host, |entry| is_ours(entry) && !wanted.contains(entry));
            let settings = parse(text).ok()?;
            let mut missing = host.events().iter().zip(&wanted).filter(|((event, _), entry)| {
                !settings["hooks"][event].as_array().is_some_and(|known| known.contains(entry))
            });
            missing
                .try_for_each(|((event, _), entry)| json_edit::push(text, &["hooks", event], entry.clone()))
        };
        let news = format!(
            "the agent's calls now go through `{command}`. `groundcheck hook uninstall` undoes this."
        );
        is_new |= change(host, root, [&news, "the hook is there already."], add, system)?;
    }
    if options.final_answers {
        set_final_answers(true, root, system)?;
    } else if is_new && !checks_final_answers(root, system) {
        let advice = "`groundcheck hook install --final-answers` also sends the agent back when its log refutes its \
            answer, such as \"all tests pass\" after a run that failed.";
        write_line(system, Stream::Out, advice)?;
    }
    Ok(())
}

pub(super) fn uninstall(options: &HookInstall, root: &Path, system: &dyn System) -> Result<(), Failure> {
    for host in hosts(options, root, system) {
        let remove = |text: &mut String| {
            remove_all(text, host, is_ours);
            Some(())
        };
        change(host, root, ["the hook is removed.", "the hook is not there."], remove, system)?;
    }
    if options.final_answers {
        set_final_answers(false, root, system)?;
    }
    Ok(())
}
