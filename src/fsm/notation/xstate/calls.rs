//! The calls of `createMachine` in a script, and what else the script says of their machines.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::fsm::notation::javascript::{Code, Js, Kind, SPREAD, Script};

/// Through how many constants and calls of `extend` a `setup` is followed.
const MAX_SETUPS: usize = 16;

/// What only code for one version has, as tokens with spaces between them.
const SIGNS_OF_4: &[&str] =
    &["cond :", "\"cond\" :", "predictableActionArguments", "preserveActionOrder", "tsTypes"];
const SIGNS_OF_5: &[&str] = &["guard :", "\"guard\" :", "reenter :", "types : {", "( { context", "( { event"];
const WEAK_SIGNS_OF_4: &[&str] = &[
    "internal :", "schema :", "services :", "activities :", "onEntry :", "onExit :", "( context ,",
    "( context )", "( context :", "context =>", "( ctx", "ctx =>", "( _ , event", "( _ , e )", "send (",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    Four,
    Five,
    /// Nothing tells. It is read as version 5, and what only version 4 accepts is not refused.
    Unknown,
}

/// A script, and what holds for all machines in it.
pub(in crate::fsm::notation) struct Program {
    pub script: Script,
    /// The guards and actions that are given to some machine later, as by `provide`.
    provided: HashSet<String>,
    /// Something is given later that cannot be read.
    provides_anything: bool,
    pub(super) provides_context: bool,
    /// The keys whose value is a `raise(…)`, in whatever object.
    pub(super) raising: HashSet<String>,
    version: Version,
}

#[derive(Clone)]
pub(in crate::fsm::notation) struct Call {
    pub program: Arc<Program>,
    /// The tokens of the function's name and of the bracket before its arguments.
    name: usize,
    open: usize,
    /// How many calls the script has.
    pub(super) count: usize,
}

/// All that a call gives to its machine.
pub(in crate::fsm::notation) struct Parts<'a> {
    pub config: Js<'a>,
    /// The objects that have `guards` and `actions`. A later one overrides an earlier.
    pub(super) implementations: Vec<Js<'a>>,
    pub(super) has_setup: bool,
    /// The function is `Machine`, as it was once called. Other libraries have that name too.
    pub has_old_name: bool,
    /// Version 4 takes another context as its third argument.
    pub(super) has_other_context: bool,
}

fn has_any(js: Js, signs: &[&str]) -> bool {
    signs.iter().any(|sign| js.has(&Vec::from_iter(sign.split(' '))))
}

impl Program {
    pub(in crate::fsm::notation) fn new(text: &str, range: Range<usize>) -> Self {
        let mut program = Self {
            script: Script::new(text, range),
            provided: HashSet::new(),
            provides_anything: false,
            provides_context: false,
            raising: HashSet::new(),
            version: Version::Unknown,
        };
        let code = Code::new(text, &program.script);
        let all = code.all();
        let mut given = Vec::new();
        for position in 0..all.end {
            let arguments = || all.group(position + 1).inside("(").map(Js::list).unwrap_or_default();
            match all.token(position) {
                "provide" | "withConfig" if all.before(position) == "." => given.extend(arguments().first()),
                "useMachine" | "useInterpret" => given.extend(arguments().get(1)),
                "withContext" => program.provides_context = true,
                "raise" if all.before(position) == ":" && position > 1 => {
                    program.raising.insert(all.token(position - 2).trim_matches(['"', '\'']).to_owned());
                }
                "createActor" | "fromPromise" => program.version = Version::Five,
                "interpret" if program.version == Version::Unknown => program.version = Version::Four,
                _ => {}
            }
        }
        for options in given {
            let Some(names) = names_given(options) else {
                program.provides_anything = true;
                continue;
            };
            program.provided.extend(names);
            program.provides_context |= Js::get(options, "context").is_some();
        }
        program
    }

    /// Whether the guard or the action of this name may be replaced before the machine runs.
    pub(super) fn may_replace(&self, name: &str) -> bool {
        self.provides_anything || self.provided.contains(name)
    }

    /// The calls that may make a machine, in the order of the text.
    pub(in crate::fsm::notation) fn calls(self: &Arc<Self>, all: Js) -> Vec<Call> {
        let mut names = HashSet::from(["createMachine", "Machine"]);
        let mut calls = Vec::new();
        for name in 0..all.end {
            if !names.contains(all.token(name)) {
                continue;
            }
            // `import { createMachine as make }`
            if all.token(name + 1) == "as" && all.kind(name + 2) == Some(Kind::Name) {
                names.insert(all.token(name + 2));
            }
            let open = after_type_arguments(all, name + 1 + usize::from(all.token(name + 1) == "?."));
            let has_typed_parameter =
                all.kind(open + 1) == Some(Kind::Name) && [":", "?"].contains(&all.token(open + 2));
            let is_method = all.token(all.group(open).end) == "{" && all.token(open + 1) != "{";
            let is_definition = all.before(name) == "function" || has_typed_parameter || is_method;
            if all.token(open) == "(" && !is_definition {
                calls.push((name, open));
            }
        }
        calls
            .iter()
            .map(|&(name, open)| Call { program: self.clone(), name, open, count: calls.len() })
            .collect()
    }
}

/// The position after the `<…>` that may start at a token.
fn after_type_arguments(all: Js, position: usize) -> usize {
    const MAX_PARTS: usize = 200;
    if all.token(position) != "<" || all.kind(position) == Some(Kind::Open) {
        return if all.token(position) == "<" { all.group(position).end } else { position };
    }
    // A type with operators in it, such as a conditional one, looks like a comparison.
    let mut rest = all.from(position).outer().take(MAX_PARTS);
    rest.find(|&at| all.token(at) == "(" && all.before(at) == ">").unwrap_or(position)
}

/// The names of the guards and actions in some options. `None` if they cannot be told.
fn names_given(options: Js) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for member in options.members()? {
        if member.key == "guards" || member.key == "actions" {
            names.extend(member.value.members()?.into_iter().map(|given| given.key));
        } else if member.key == SPREAD {
            return None;
        }
    }
    if names.iter().any(|name| name == SPREAD) { None } else { Some(names) }
}

impl Call {
    /// The call as it is written, from the function's name on.
    pub(in crate::fsm::notation) fn written<'a>(&self, all: Js<'a>) -> Js<'a> {
        all.at(self.name, all.group(self.open).end)
    }

    pub(in crate::fsm::notation) fn parts<'a>(&self, all: Js<'a>) -> Parts<'a> {
        let arguments = all.group(self.open).inside("(").map(Js::list).unwrap_or_default();
        let mut config = arguments.first().map_or(all.group(self.open), |first| first.resolved());
        // A snippet may end without closing the call.
        if config.first() == "{" && all.token(all.group(config.start).end) == ";" {
            config = all.group(config.start);
        }
        let (mut implementations, has_setup) = setups(all, self.name);
        implementations.extend(arguments.get(1));
        Parts {
            config,
            implementations,
            has_setup,
            has_old_name: all.token(self.name) == "Machine",
            has_other_context: arguments.len() > 2,
        }
    }
}

/// The arguments of the `setup(…).extend(…)` before a name, and whether the `setup` itself was found.
fn setups(all: Js<'_>, name: usize) -> (Vec<Js<'_>>, bool) {
    let mut found = Vec::new();
    let mut receiver = if all.before(name) == "." { all.until(name - 1) } else { all.until(0) };
    for _ in 0..MAX_SETUPS {
        if let Some((function, arguments)) = receiver.callee() {
            let called = function.before(function.end);
            if called != "setup" && called != "extend" {
                break;
            }
            found.splice(..0, arguments.list().first().copied());
            if called == "setup" {
                return (found, true);
            }
            receiver = function.until(function.end.saturating_sub(2));
        } else if let Some(value) = receiver.from(receiver.end.saturating_sub(1)).definition() {
            receiver = value.bare();
        }
    }
    (found, false)
}

impl<'a> Parts<'a> {
    pub(super) fn of_object(config: Js<'a>) -> Self {
        Self {
            config,
            implementations: Vec::new(),
            has_setup: false,
            has_old_name: false,
            has_other_context: false,
        }
    }

    pub(super) fn version(&self, program: &Program) -> Version {
        let mut own = vec![self.config];
        own.extend(self.implementations.iter().map(|options| options.resolved()));
        let shows = |signs| own.iter().any(|&js| has_any(js, signs));
        if self.has_setup {
            Version::Five
        } else if self.has_old_name || shows(SIGNS_OF_4) {
            Version::Four
        } else if shows(SIGNS_OF_5) {
            Version::Five
        } else if program.version == Version::Unknown && shows(WEAK_SIGNS_OF_4) {
            Version::Four
        } else {
            program.version
        }
    }
}
