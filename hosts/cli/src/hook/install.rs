//! Puts the hook into a host's project settings, and takes it out again.

use std::path::Path;

use serde_json::{Value, json};

use super::json_edit;
use crate::args::{AgentHost, HookInstall};
use crate::output::write_line;
use crate::system::{Stream, System};
use crate::{Failure, inside_root};

const ALL: [AgentHost; 3] = [AgentHost::Claude, AgentHost::Codex, AgentHost::Cursor];
const IN_PACKAGES: &str = "node_modules/.bin/groundcheck";
const TIMEOUT_SECONDS: u32 = 10;

impl AgentHost {
    fn settings(self) -> &'static str {
        [".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json"][self as usize]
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
            ],
            Self::Codex => &[("PreToolUse", Some("^(Bash|apply_patch|mcp__.*)$")), ("Stop", None)],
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

/// Lets `edit` change the text of a host's settings, and says what came of it: `news` if it changed, or else `otherwise`.
fn change(
    host: AgentHost,
    root: &Path,
    [news, otherwise]: [&str; 2],
    edit: impl Fn(&mut String) -> Option<()>,
    system: &dyn System,
) -> Result<(), Failure> {
    let name = host.settings();
    let unusable = |cause: &str| Failure(format!("`{name}` {cause}, so it is left as it is"));
    let bytes = inside_root::read(root, name, system)
        .map_err(|error| unusable(&format!("cannot be read ({error})")))?;
    let before = String::from_utf8(bytes.unwrap_or_default()).map_err(|_| unusable("is not UTF-8"))?;
    let empty = if host == AgentHost::Cursor { "{\n  \"version\": 1\n}\n" } else { "{}\n" };
    let before = if before.trim().is_empty() { empty.to_owned() } else { before };
    before
        .trim_start_matches('\u{feff}')
        .parse::<Value>()
        .map_err(|error| unusable(&format!("is not JSON ({error})")))?;
    let mut text = before.clone();
    edit(&mut text).ok_or_else(|| unusable("has `hooks` in a form that its host does not read"))?;
    if text != before {
        inside_root::place(root, name, system)
            .and_then(|path| system.replace_file(&path, &text))
            .map_err(Failure::of(format!("`{name}` cannot be written")))?;
    }
    Ok(write_line(
        system,
        Stream::Out,
        &format!("{name}: {}", if text == before { otherwise } else { news }),
    )?)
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
            let settings: Value = text.trim_start_matches('\u{feff}').parse().ok()?;
            let mut missing = host.events().iter().zip(&wanted).filter(|((event, _), entry)| {
                !settings["hooks"][event].as_array().is_some_and(|known| known.contains(entry))
            });
            missing
                .try_for_each(|((event, _), entry)| json_edit::push(text, &["hooks", event], entry.clone()))
        };
        let news = format!(
            "the agent's calls now go through `{command}`. `groundcheck hook uninstall` undoes this."
        );
        change(host, root, [&news, "the hook is there already."], add, system)?;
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
    Ok(())
}
