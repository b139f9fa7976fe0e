//! A session log as a conversation: its messages get ids, and its edits get paths from the project's root.

use std::collections::HashSet;

use super::{Conversation, Form, Message, Role};
use crate::conversation::{Host, Log, LoggedMessage, Speaker, is_absolute, resolve_path};
use crate::record::context::{Context, Edit};
use crate::source::Location;
use crate::util::wording::{counted, quoted};
use crate::workspace::normalized;

pub(super) fn conversation(log: Log, root: Option<&str>) -> Conversation {
    let Log { host, dialogue, activity, skipped_lines, first_skipped_line } = log;
    let name = quoted(&activity.name);
    let mut conversation = Conversation {
        form: Some(match host {
            Host::ClaudeCode => Form::ClaudeCode,
            Host::Codex => Form::Codex,
        }),
        messages: with_ids(dialogue.messages),
        context: Context {
            session: dialogue.session,
            session_started_at: dialogue.started_at,
            record_tool_turns: dialogue.record_tool_turns,
            edits: edits_in_project(dialogue.edits, dialogue.folder.as_deref(), root),
            ..Context::default()
        },
        skipped_lines,
        is_damaged: skipped_lines > 0,
        ..Conversation::default()
    };
    if dialogue.unread_inputs > 0 {
        let inputs = counted(dialogue.unread_inputs, "input");
        let message = format!("the log has {inputs} to the model that it does not show the user typing");
        let help = "Such input is usually injected, so it is left out and cannot be quoted.";
        conversation.warn("layers", message, help);
    }
    if !conversation.messages.iter().any(|message| message.role == Role::Owner) {
        let help = "Tool output, injected context and what one agent tells another are not the owner's. Give the log of the main session.";
        conversation.errors =
            Conversation::invalid(format!("{name} has no message from the owner"), help).errors;
    } else if dialogue.is_headless {
        let message = format!("{name} is of a headless run, so its prompts may not be a person's");
        conversation.warn(
            "headless",
            message,
            "Take an adoption from it only if you know who wrote the prompt.",
        );
    }
    if skipped_lines > 0 {
        let message = format!("{} of {name} could not be read", counted(skipped_lines, "line"));
        let help =
            "The last line of a session that still runs is often half written. All other lines were read.";
        conversation.warn("skipped", message, help);
        let line = first_skipped_line;
        let place = Location { file: activity.name, line, column: 1, end_line: line, end_column: 1 };
        conversation.warnings.last_mut().expect("it was just added").location = Some(place);
    }
    conversation
}

/// Stored records cite messages by id, so the asides after `s3` are `s3.1`, `s3.2` and so on, and shift none.
fn with_ids(logged: Vec<LoggedMessage>) -> Vec<Message> {
    let (mut number, mut aside) = (0u64, 0u64);
    let with_id = |logged: LoggedMessage| {
        let id = if logged.is_aside {
            aside += 1;
            format!("s{number}.{aside}")
        } else {
            (number, aside) = (number + 1, 0);
            format!("s{number}")
        };
        let role = if logged.speaker == Speaker::Owner { Role::Owner } else { Role::Assistant };
        let mut message = Message {
            id,
            question: logged.is_question,
            taken_back: logged.is_taken_back,
            canned: logged.is_canned,
            ..Message::new(role, logged.text, logged.turn.as_deref(), logged.time.as_deref())
        };
        message.wrapped_fingerprint = logged.wrapped_text.map(|text| message.fingerprint_with(&text));
        message
    };
    logged.into_iter().map(with_id).collect()
}

/// Each edit inside the project once, with its path from the root if the session ran inside that.
fn edits_in_project(
    edits: Vec<(String, Option<String>)>,
    folder: Option<&str>,
    root: Option<&str>,
) -> Vec<Edit> {
    let folder = normalized(folder.unwrap_or_default());
    let root = root.map(normalized).filter(|root| *root == folder || relative_to(&folder, root).is_some());
    let mut seen = HashSet::new();
    let in_project = |(path, turn): (String, Option<String>)| {
        let path = normalized(&resolve_path(&folder, &path));
        let path = relative_to(&path, root.as_ref().unwrap_or(&folder))?.to_owned();
        let is_new = seen.insert(format!("{path}\n{}", turn.as_deref().unwrap_or_default()));
        is_new.then_some(Edit { path, turn })
    };
    edits.into_iter().filter_map(in_project).collect()
}

/// The rest of a path below a folder. Windows spells one folder in either letter case.
fn relative_to<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path).filter(|path| !is_absolute(path) && !path.starts_with("../"));
    }
    let (start, rest) = path.split_at_checked(folder.trim_end_matches('/').len())?;
    let is_same = start == folder.trim_end_matches('/')
        || (!folder.starts_with('/') && start.eq_ignore_ascii_case(folder));
    if is_same { rest.strip_prefix('/') } else { None }
}
