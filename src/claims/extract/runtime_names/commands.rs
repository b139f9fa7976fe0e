//! The flags and variables of a command line, and the route that it asks a local server for.

use std::ops::Range;

use super::environment::is_variable_name;
use super::flags::flag_in;
use super::{MAX_TEXT_BYTES, new_claim, routes};
use crate::claims::document::CodeBlock;
use crate::claims::extract::scripts::commands_of;
use crate::claims::statement::{FlagOwner, ProgramName, RuntimeNameClaim, RuntimeNameKind};
use crate::shell::{Invocation, commands, invocations};

/// Programs whose first operand is the script to run. The flags after it are the script's.
const INTERPRETERS: &[&str] =
    &["python", "python3", "node", "tsx", "ts-node", "bun", "deno", "bash", "sh", "ruby", "php", "perl"];

pub(super) fn in_code_block(source: &str, block: &CodeBlock) -> Vec<RuntimeNameClaim> {
    let lines = commands_of(block).into_iter().filter(|(line, _)| line.len() <= MAX_TEXT_BYTES);
    lines.flat_map(|(line, span)| claims(source, span, &line)).collect()
}

/// `place` is where the document has the line.
pub(super) fn claims(source: &str, place: Range<usize>, line: &str) -> Vec<RuntimeNameClaim> {
    if !line.contains(' ') || !(line.contains("--") || line.contains('=') || line.contains("curl ")) {
        return Vec::new();
    }
    let line = &without_placeholders(line.trim().trim_start_matches("$ "));
    let mut claims = Vec::new();
    for command in commands(line) {
        // A line that only assigns sets a variable of the shell itself.
        if command.assignments().count() == command.words.len() {
            continue;
        }
        let names = command.assignments().filter_map(|word| Some(word.split_once('=')?.0));
        for name in names.filter(|name| is_variable_name(name)) {
            let claim = new_claim(source, place.clone(), name, RuntimeNameKind::EnvironmentVariable);
            claims.push(RuntimeNameClaim { is_explicit: false, ..claim });
        }
    }
    for invocation in invocations(line, "") {
        claims.extend(routes::in_request(source, place.clone(), &invocation));
        let (program, arguments) = program_and_arguments(line, &invocation);
        // What follows `--` is passed on to something else.
        for flag in arguments.iter().take_while(|word| *word != "--").filter_map(|word| flag_in(word)) {
            let kind = RuntimeNameKind::Flag(FlagOwner::Command(program.clone()));
            claims.push(new_claim(source, place.clone(), flag, kind));
        }
    }
    claims
}

/// The program that a line starts with.
pub(super) fn program_of(line: &str) -> Option<ProgramName> {
    if line.len() > MAX_TEXT_BYTES {
        return None;
    }
    invocations(line, "").first().map(|invocation| program_and_arguments(line, invocation).0)
}

/// A shell would take the brackets of `<file>` for redirections.
fn without_placeholders(line: &str) -> String {
    let is_placeholder = |word: &str| word.starts_with('<') && word.ends_with('>');
    line.split(' ').filter(|word| !is_placeholder(word)).collect::<Vec<_>>().join(" ")
}

fn program_and_arguments<'i>(line: &str, invocation: &'i Invocation) -> (ProgramName, &'i [String]) {
    let Invocation { program, arguments, .. } = invocation;
    let named = |name: &str, rest: &'i [String]| {
        let subcommand = rest.first().filter(|word| !word.starts_with('-')).cloned().unwrap_or_default();
        (ProgramName { name: name.to_owned(), subcommand }, rest)
    };
    let is_script = |word: &str| !word.starts_with('-') && word.contains(['.', '/']);
    if INTERPRETERS.contains(&&**program) {
        let after_verb = arguments.strip_prefix(&["run".to_owned()]).unwrap_or(arguments);
        if let [script, rest @ ..] = after_verb
            && is_script(script)
        {
            return named(script, rest);
        }
    }
    if invocation.is_local {
        let ending = format!("/{program}");
        let path = line.split(' ').find(|word| word.ends_with(&ending));
        return named(path.unwrap_or(program), arguments);
    }
    match (&**program, &arguments[..]) {
        ("go", [verb, package, rest @ ..]) if verb == "run" && is_script(package) => named(package, rest),
        ("cargo", [verb, ..]) if verb == "run" => {
            let own_start =
                arguments.iter().position(|word| word == "--").map_or(arguments.len(), |at| at + 1);
            // With no binary named, it runs that of the folder.
            named(
                invocation.option_value(&["--bin", "-p", "--package", "--example"]).unwrap_or("."),
                &arguments[own_start..],
            )
        }
        _ => named(program, arguments),
    }
}
