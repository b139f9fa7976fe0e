//! Logs as inputs. They are read in pieces, since a log may be larger than any other input.

use super::context::Context;
use super::input::Input;
use super::rejection::Rejection;
use super::run::RunState;
use crate::conversation::{Activity, ActivityReader};
use crate::util::sort::Sort;
use crate::workspace::path::child;
use crate::workspace::{Entry, FileError};

/// What locations call a log that is a further input and has no name.
pub(super) const UNNAMED_SESSION: &str = "<session>";

/// Gives each piece of a log to `take`. `name` is what a rejection calls the log.
pub(super) async fn read_pieces(
    input: Input,
    name: &str,
    take: &mut dyn FnMut(&[u8]),
    context: &Context<'_>,
) -> Result<(), Rejection> {
    if let Some(source) = &input.source {
        take(source.readable().as_bytes());
    } else if input.streamed {
        loop {
            context.wait_for(RunState::NeedsLog).await;
            let Some(piece) = context.log_piece.take() else { break };
            take(&piece);
        }
    } else if let (Some(path), None, None) = (&input.path, &input.text, &input.within) {
        read_file(path, take, context).await.map_err(|error| Rejection::of_file(name, error))?;
    } else {
        take(&context.bytes(input).await?);
    }
    Ok(())
}

/// The same for a log that is a file of the host's.
pub(super) async fn read_file(
    path: &str,
    take: &mut dyn FnMut(&[u8]),
    context: &Context<'_>,
) -> Result<(), FileError> {
    context.with_files(|| context.files.working_tree.read_log(path, take)).await
}

/// What an agent did, by its log. The inner error is for bytes that are no log: a message and its help.
pub(super) async fn read_activity(
    input: Input,
    placeholder: &str,
    context: &Context<'_>,
) -> Result<Result<Activity, (String, String)>, Rejection> {
    let name = input.given_name().unwrap_or(placeholder).to_owned();
    let mut reader = ActivityReader::new(&name);
    read_pieces(input, &name, &mut |piece| reader.push(piece), context).await?;
    Ok(reader.finish().map_err(|unreadable| (unreadable.message, unreadable.help.to_owned())))
}

/// The files in a folder, at any depth, that are named like logs. Logs are kept outside any project, so git's rules
/// play no part.
pub(super) fn logs_in(top: String, context: &Context) -> Result<Vec<String>, Rejection> {
    let tree = &context.files.working_tree;
    let mut logs = Vec::new();
    let mut folders = vec![top];
    while let Some(folder) = folders.pop() {
        let mut entries = tree.host.list(&folder).map_err(|error| Rejection::of_file(&folder, error))?;
        entries.order_by(|one, other| one.0.cmp(&other.0));
        for (name, entry) in entries {
            let path = child(&folder, &name);
            let name = name.to_lowercase();
            if entry == Entry::Folder && !matches!(&*name, ".git" | ".groundcheck") {
                folders.push(path);
            } else if name.trim_end_matches(".zst").ends_with(".jsonl")
                && tree.target(&path) == Ok(Entry::File)
            {
                logs.push(path);
            }
        }
    }
    Ok(logs)
}
