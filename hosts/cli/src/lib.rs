//! The `groundcheck` command, apart from the machine it runs on. It only translates: every rule is in the core.
//!
//! This library is for the hosts in this repository, and is no stable interface.

mod args;
mod batch;
mod check;
mod disk;
mod envelope;
mod explain;
mod fsm;
mod git;
mod git_changes;
mod git_tree;
mod hook;
mod human;
mod init;
mod input;
mod inside_root;
pub mod lock;
mod output;
mod places;
mod positioned;
mod progress;
mod project;
mod record;
mod removals;
mod repro;
mod session;
mod system;
mod trace;

use std::ffi::OsString;
use std::io;

use args::{ClaimsCommand, Cli, Command, EnvelopeCommand, FsmCommand, ReproCommand, SessionCommand};
use clap::Parser;
use groundcheck::Verdict;
use groundcheck::wording::printable;
pub use places::folder_of;
pub use positioned::{Offsets, Positioned};
pub use system::{Entry, Log, Status, Stream, System};

/// Why a command could not do its work. It exits as for an invalid input.
struct Failure(String);

impl Failure {
    /// For `map_err`: what was being done, and then the system's reason.
    fn of(doing: impl std::fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |error| Self(format!("{doing}: {error}"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::of("the output cannot be written")(error)
    }
}

/// Runs the command line, whose first word is the program's name, and gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>, system: &dyn System) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    // To the scripts that ask for ECL's format, 2 is a failed envelope and 1 is bad usage.
    let is_ecl = arguments.windows(2).any(|pair| pair == ["--format", "ecl"] || pair[1] == "--format=ecl");
    // To an agent host, 2 from a hook would block the call.
    let is_hook = arguments.get(1).is_some_and(|verb| verb == "hook")
        && !arguments
            .iter()
            .any(|word| matches!(word.to_str(), Some("install" | "uninstall" | "stats" | "doctor")));
    let unusable =
        if is_hook || (is_ecl && arguments[1] == "envelope") { 1 } else { Verdict::Invalid.exit_code() };
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => dispatch(cli.command, system),
        Err(error) => usage(&error, system).map(|()| if error.use_stderr() { unusable } else { 0 }),
    };
    outcome.unwrap_or_else(|Failure(message)| {
        // If this cannot be written either, the status is all that is left to say it with.
        let _ = system.write(Stream::Err, &format!("error: {}\n", printable(&message)));
        unusable
    })
}

fn dispatch(command: Command, system: &dyn System) -> Result<u8, Failure> {
    match command {
        Command::Check(arguments) => check::any_kind(&arguments, system),
        Command::Init(arguments) => init::init(&arguments, system),
        Command::Claims(ClaimsCommand::Check(arguments)) => check::claims(&arguments, system),
        Command::Claims(ClaimsCommand::Registry(arguments)) | Command::Registry(arguments) => {
            check::registry(&arguments, system)
        }
        Command::Session(SessionCommand::Check(arguments)) => session::check(&arguments, system),
        Command::Fsm(FsmCommand::Check(arguments)) => fsm::check(&arguments, system),
        Command::Fsm(FsmCommand::Convert(arguments)) => fsm::convert(&arguments, system),
        Command::Fsm(FsmCommand::Replay(arguments)) => fsm::replay(&arguments, system),
        Command::Envelope(EnvelopeCommand::Verify(arguments)) => envelope::verify(&arguments, system),
        Command::Envelope(EnvelopeCommand::Seal(arguments)) => envelope::seal(&arguments, system),
        Command::Repro(ReproCommand::Check(arguments)) => repro::check(&arguments, system),
        Command::Repro(ReproCommand::Run(arguments)) => repro::run(&arguments, system),
        Command::Record(command) => record::run(&command, system),
        Command::Trace(command) => trace::run(&command, system),
        Command::Hook(arguments) => hook::run(&arguments, system),
        Command::Explain(arguments) => explain::explain(&arguments, system).map(|()| 0),
        Command::Schema { name } => explain::schema(name.as_deref(), system).map(|()| 0),
    }
}

/// Help and the version are "errors" of the argument parser too.
fn usage(error: &clap::Error, system: &dyn System) -> Result<(), Failure> {
    let text: Vec<String> = error.render().to_string().lines().map(printable).collect();
    Ok(output::write_line(
        system,
        if error.use_stderr() { Stream::Err } else { Stream::Out },
        &text.join("\n"),
    )?)
}

/// Options with the clock's time as `now`, unless one was given.
fn with_time(mut options: serde_json::Value, system: &dyn System) -> Result<serde_json::Value, Failure> {
    if options["now"].is_null() {
        options["now"] = system.now().map_err(Failure::of("the time is not known"))?.precise().into();
    }
    Ok(options)
}
