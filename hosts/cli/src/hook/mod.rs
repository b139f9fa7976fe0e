//! `groundcheck hook`: a gate on what an agent writes, and records at the moment that they matter.

mod call;
mod events;
mod gate;
mod gh;
mod install;
mod json_edit;
mod patch;
mod records;
mod shell;
mod texts;

use std::path::{Path, PathBuf};

use call::{Answer, Call, Moment};
use groundcheck::wording::printable;

use crate::Failure;
use crate::args::{Hook, HookCommand};
use crate::input::MOST_BYTES;
use crate::output::write_line;
use crate::places::enclosing_root;
use crate::system::{Stream, System, read};

/// One call of an agent, in its project.
struct Site<'a> {
    call: &'a Call,
    /// Both are resolved.
    root: PathBuf,
    folder: PathBuf,
}

pub(crate) fn run(arguments: &Hook, system: &dyn System) -> Result<u8, Failure> {
    let root = |system: &dyn System| crate::places::root(arguments.root.as_deref(), system);
    match &arguments.command {
        Some(HookCommand::Install(options)) if !options.undo => {
            install::install(options, &root(system)?, system)?
        }
        Some(HookCommand::Install(options) | HookCommand::Uninstall(options)) => {
            install::uninstall(options, &root(system)?, system)?
        }
        Some(HookCommand::Stats { format }) => events::stats(*format, &root(system)?, system)?,
        // A fault of our own never stands in the agent's way.
        None => answer(arguments, system).unwrap_or_else(|failure| warn(&failure, system)),
    }
    Ok(0)
}

/// The agent does not see this, and the host's own log does.
fn warn(Failure(message): &Failure, system: &dyn System) {
    let _ = write_line(system, Stream::Err, &format!("groundcheck hook: {}", printable(message)));
}

fn answer(arguments: &Hook, system: &dyn System) -> Result<(), Failure> {
    let call =
        Call::read(&read(system.stdin(), MOST_BYTES).map_err(Failure::of("the call cannot be read"))?)?;
    let folder = system
        .resolve(Path::new(call.folder().unwrap_or(".")))
        .map_err(Failure::of("the agent's folder cannot be used"))?;
    let root = match &arguments.root {
        Some(root) => crate::places::root(Some(root), system)?,
        None => enclosing_root(&folder, system),
    };
    let site = Site { call: &call, root, folder };
    // Each part goes on without the others.
    let ask = |part: fn(&Site, &dyn System) -> Result<Option<Answer>, Failure>| {
        part(&site, system).unwrap_or_else(|failure| {
            warn(&failure, system);
            None
        })
    };
    let answer = match call.moment {
        Moment::BeforeTool => {
            ask(gate::before_tool).or_else(|| ask(records::dead_end)).or_else(|| ask(records::anchored))
        }
        Moment::AfterTool => ask(records::anchored),
        Moment::AfterAnswer => ask(gate::keep_answer),
        Moment::Stop => ask(gate::final_answer),
        Moment::Other => None,
    };
    Ok(answer
        .and_then(|answer| call.reply(answer))
        .map_or(Ok(()), |reply| write_line(system, Stream::Out, &reply.to_string()))?)
}

impl Site<'_> {
    /// The path from the root of a file that need not exist, if it is below the root.
    fn inside(&self, path: &str, system: &dyn System) -> Option<String> {
        let path = self.folder.join(path.replace('\\', "/"));
        let (real, rest) = path
            .ancestors()
            .skip(1)
            .find_map(|folder| Some((system.resolve(folder).ok()?, path.strip_prefix(folder).ok()?)))?;
        let inside = real.join(rest).strip_prefix(&self.root).ok()?.to_string_lossy().replace('\\', "/");
        Some(inside).filter(|inside| !inside.split('/').any(|part| part == ".."))
    }

    /// The text of a file below the root.
    fn text_of(&self, inside: &str, system: &dyn System) -> Option<String> {
        let groundcheck::File::Content(bytes) = crate::confined::below(&self.root, inside, system) else {
            return None;
        };
        Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
    }
}
