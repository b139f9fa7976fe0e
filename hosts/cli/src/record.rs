//! `groundcheck record`.

use std::path::Path;

use groundcheck::Kind;
use groundcheck::record::{self, ConversationDetails};
use serde_json::{Value, json};

use crate::args::{OutputFormat, RecordCheck, RecordCommand, RecordMessages, RecordPending, RecordSearch};
use crate::disk::as_text;
use crate::output::{Output, write_line};
use crate::project::Project;
use crate::system::{Stream, System};
use crate::{Failure, input, with_time};

pub(crate) fn run(command: &RecordCommand, system: &dyn System) -> Result<u8, Failure> {
    match command {
        RecordCommand::Messages(arguments) => messages(arguments, system),
        RecordCommand::Check(arguments) => check("checkRecord", arguments, json!(arguments), system),
        RecordCommand::Save(arguments) => {
            check("saveRecord", &arguments.check, with_time(json!(arguments), system)?, system)
        }
        RecordCommand::Search(arguments) => search(arguments, system),
        RecordCommand::Pending(arguments) => pending(arguments, system),
    }
}

fn check(verb: &str, arguments: &RecordCheck, options: Value, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::new(Kind::Record, &arguments.common, system)?;
    let RecordCheck { file, conversation, context, .. } = arguments;
    input::refuse_stdin_twice([file, conversation].into_iter().chain(context))?;
    let request = json!({
        "verb": verb,
        "conversation": input::at(conversation),
        "context": input::maybe_at(context),
        "options": options,
    });
    let project = Project::open(&output.root, arguments.revision.rev.as_deref(), system)?;
    project.check_each(std::slice::from_ref(file), request, output)
}

fn messages(arguments: &RecordMessages, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Conversation, &arguments.common, system)?;
    let path = arguments.file.as_ref().or(arguments.conversation.as_ref()).expect("the parser requires one");
    let request = json!({ "verb": "readConversation", "input": input::at(path), "options": arguments });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    if arguments.common.format == OutputFormat::Human {
        // Standard output has the messages alone, so that it can be saved and quoted from.
        let messages = ConversationDetails::of(&answer.report).unwrap_or_default().messages;
        if let Some(text) = record::printout(&messages).strip_suffix('\n') {
            write_line(system, Stream::Out, text)?;
        }
        output.aside();
    }
    output.add_answer(answer, path, system)?;
    output.finish(system)
}

fn search(arguments: &RecordSearch, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Search, &arguments.common, system)?;
    let mut request =
        json!({ "verb": "searchRecords", "query": arguments.words.join(" "), "options": arguments });
    // A path that is there from the working folder is meant so. Any other is from the root.
    if let Some(path) = &arguments.path
        && let Ok(real) = system.resolve(Path::new(path))
        && let Ok(inside) = real.strip_prefix(&output.root)
    {
        request["options"]["path"] = as_text(inside).into();
    }
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    output.add_answer(answer, Path::new(record::STORE_PATH), system)?;
    output.finish(system)
}

fn pending(arguments: &RecordPending, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Pending, &arguments.common, system)?;
    let options = with_time(json!(arguments), system)?;
    let request = json!({ "verb": "listPending", "path": as_text(&arguments.folder), "options": options });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    output.add_answer(answer, &arguments.folder, system)?;
    output.finish(system)
}
