//! `groundcheck record`.

mod check;
mod lists;

use std::io::{self, BufRead, Read};
use std::path::Path;

pub(crate) use check::{Quoted, judge};
use groundcheck::record::{Conversation, ConversationOptions, ConversationReader, STORE_PATH};
use groundcheck::{File, Workspace};

use crate::args::{Reading, RecordCommand};
use crate::input::name_of;
use crate::system::System;
use crate::{Failure, confined};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

pub(crate) fn run(command: &RecordCommand, system: &dyn System) -> Result<u8, Failure> {
    match command {
        RecordCommand::Messages(arguments) => lists::messages(arguments, system),
        RecordCommand::Check(arguments) => check::check(arguments, None, system),
        RecordCommand::Save(arguments) => check::check(&arguments.check, Some(arguments), system),
        RecordCommand::Search(arguments) => lists::search(arguments, system),
        RecordCommand::Pending(arguments) => lists::pending(arguments, system),
    }
}

/// In pieces, since a log can be larger than any other input.
fn read_conversation(
    path: &Path,
    reading: &Reading,
    root: &Path,
    system: &dyn System,
) -> io::Result<Conversation> {
    let mut input = if path == Path::new("-") { system.stdin() } else { system.open(path)? };
    let mut start = Vec::new();
    input.by_ref().take(ZSTD_MAGIC.len() as u64).read_to_end(&mut start)?;
    let mut input = io::BufReader::new(start.as_slice().chain(input));
    let mut options = ConversationOptions::default();
    options.all_replies = reading.all_replies;
    // Under WASI the project can be `/`, which says nothing of where the log's session had it.
    options.root = root.parent().map(|_| root.display().to_string());
    let (mut reader, mut buffer) = (ConversationReader::new(&name_of(path), options), vec![0; 1 << 18]);
    let mut take_all = |input: &mut dyn Read| -> io::Result<()> {
        while let length @ 1.. = input.read(&mut buffer)? {
            reader.push(&buffer[..length]);
        }
        Ok(())
    };
    if start == ZSTD_MAGIC {
        // A log that was added to has several frames, and a decoder reads one.
        while !input.fill_buf()?.is_empty() {
            take_all(&mut ruzstd::decoding::StreamingDecoder::new(&mut input).map_err(io::Error::other)?)?;
        }
    } else {
        take_all(&mut input)?;
    }
    Ok(reader.finish())
}

/// Puts the store among the files. Only if nothing at all is at its path is there none.
fn add_store(files: &mut Workspace, root: &Path, system: &dyn System) -> Result<(), Failure> {
    let file = match confined::below(root, STORE_PATH, system) {
        File::Missing if system.kind(&root.join(STORE_PATH)).is_ok() => {
            File::Refused("is not a regular file".to_owned())
        }
        file => file,
    };
    files.set(STORE_PATH, file).map_err(Failure)
}

pub(crate) fn only_store(root: &Path, system: &dyn System) -> Result<Workspace, Failure> {
    let mut files = Workspace::default();
    add_store(&mut files, root, system).map(|()| files)
}
