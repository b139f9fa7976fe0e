//! `groundcheck record messages`, `search` and `pending`.

use std::path::{Path, PathBuf};

use groundcheck::record::{self, ConversationDetails, PendingLogs, SearchOptions};
use groundcheck::{Kind, Time};

use super::{only_store, read_conversation};
use crate::Failure;
use crate::args::{OutputFormat, RecordMessages, RecordPending, RecordSearch};
use crate::input::{name_of, unreadable};
use crate::output::{Output, write_line};
use crate::system::{Entry, Stream, System};

pub(super) fn messages(arguments: &RecordMessages, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Conversation, &arguments.common, system)?;
    let path = arguments.file.as_ref().or(arguments.conversation.as_ref()).expect("the parser requires one");
    let report = match read_conversation(path, &arguments.reading, &output.root, system) {
        Ok(conversation) => record::messages(conversation, None, Some(&only_store(&output.root, system)?)),
        Err(error) => unreadable(path, &error).report(Kind::Conversation),
    };
    if arguments.common.format == OutputFormat::Human {
        // Standard output has the messages alone, so that it can be saved and quoted from.
        let messages = ConversationDetails::of(&report).unwrap_or_default().messages;
        if let Some(text) = record::printout(&messages).strip_suffix('\n') {
            write_line(system, Stream::Out, text)?;
        }
        output.aside();
    }
    output.add(report, path, None, system)?;
    output.finish(system)
}

pub(super) fn search(arguments: &RecordSearch, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Search, &arguments.common, system)?;
    let from_root = |path: &String| {
        let real = system.resolve(Path::new(path)).ok()?;
        Some(real.strip_prefix(&output.root).ok()?.display().to_string())
    };
    let mut options = SearchOptions::default();
    options.path = arguments.path.as_ref().map(|path| from_root(path).unwrap_or(path.clone()));
    options.all = Some(arguments.all);
    let report =
        record::search(&arguments.words.join(" "), None, Some(&only_store(&output.root, system)?), &options);
    output.add(report, Path::new(record::STORE_PATH), None, system)?;
    output.finish(system)
}

pub(super) fn pending(arguments: &RecordPending, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Pending, &arguments.common, system)?;
    let now = Time::from_option(Some(&crate::now(arguments.now.as_ref(), system)?)).map_err(Failure)?;
    let mut logs = PendingLogs::new(None, Some(&only_store(&output.root, system)?), now);
    let mut folders: Vec<PathBuf> = vec![arguments.folder.clone()];
    while let Some(folder) = folders.pop() {
        let mut entries =
            system.list(&folder).map_err(Failure::of(format!("`{}` cannot be listed", folder.display())))?;
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        for (name, kind) in entries {
            let (path, name) = (folder.join(&name), name.to_string_lossy().to_lowercase());
            if kind == Entry::Folder && !matches!(&*name, ".git" | ".groundcheck") {
                folders.push(path);
            } else if name.trim_end_matches(".zst").ends_with(".jsonl")
                && system.resolved_kind(&path).is_ok_and(|kind| kind == Entry::File)
            {
                match read_conversation(&path, &arguments.reading, &output.root, system) {
                    Ok(log) => logs.add(&name_of(&path), &log),
                    Err(error) => logs.lack(&name_of(&path), &format!("cannot be read: {error}")),
                }
            }
        }
    }
    output.add(logs.finish(), &arguments.folder, None, system)?;
    output.finish(system)
}
