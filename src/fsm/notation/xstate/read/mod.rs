//! A machine's configuration as a chart and a statechart.

mod actions;
mod guards;
mod states;
mod targets;
mod terms;
mod transitions;

use std::collections::HashMap;

use self::terms::Scope;
use super::WRITE_OUT;
use super::calls::{Parts, Program, Version};
use super::statechart::{Field, State, Statechart, Target, Term};
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::javascript::{Js, Member, SPREAD};
use crate::source::{ParseError, ParseErrors};
use crate::util::identifier::is_name_character;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

/// Keys that do not bear on which state follows which.
const NOTES: &[&str] = &[
    "context",
    "types",
    "description",
    "meta",
    "tags",
    "output",
    "version",
    "options",
    "data",
    "schema",
    "schemas",
    "tsTypes",
    "predictableActionArguments",
    "preserveActionOrder",
    "strict",
    "key",
    "order",
    "activities",
    "$schema",
];
/// How many fields of the context may be followed.
const MAX_FIELDS: usize = 200;

/// The guards or the actions of a machine, by name.
type Named<'a> = HashMap<String, Member<'a>>;

struct Reader<'a, 'r> {
    program: &'r Program,
    errors: &'r mut ParseErrors,
    version: Version,
    has_setup: bool,
    guards: Named<'a>,
    actions: Named<'a>,
    chart: Chart,
    machine: Statechart,
    ids: HashMap<String, Target>,
    children: HashMap<(NodeId, String), Target>,
    /// The key of some state is a constant whose value is not known.
    has_computed_state: bool,
    /// Each state's members, which are read once all states are known.
    bodies: Vec<(Target, Vec<Member<'a>>)>,
    /// For each type of event, how it was first written.
    event_names: HashMap<String, String>,
}

pub(super) fn chart(program: &Program, parts: &Parts, errors: &mut ParseErrors) -> Chart {
    let config = parts.config;
    let mut reader = Reader {
        program,
        errors,
        version: parts.version(program),
        has_setup: parts.has_setup,
        guards: named(program, parts, "guards"),
        actions: named(program, parts, "actions"),
        chart: Chart { is_ordered: true, ..Chart::new(config.until(config.start + 1).span()) },
        machine: Statechart { states: vec![State::default()], ..Statechart::default() },
        ids: HashMap::new(),
        children: HashMap::new(),
        has_computed_state: false,
        bodies: Vec::new(),
        event_names: HashMap::new(),
    };
    reader.machine.reenters_alone = reader.version == Version::Four;
    reader.declare(ROOT, config, "(machine)".to_owned(), 0);
    if reader.chart.nodes.len() == 1 {
        // A machine that only changes its context is always in the same state.
        reader.add_state("(machine)".to_owned(), ROOT, reader.chart.nodes[ROOT].span);
    }
    reader.chart.link();
    for (target, members) in std::mem::take(&mut reader.bodies) {
        match target {
            Target::State(id) => reader.behaviour(id, &members),
            Target::History(history) => reader.history_default(history, &members),
        }
    }
    if let Some(context) = config.get("context")
        && !program.provides_context
        && !parts.has_other_context
    {
        reader.machine.context = fields(context).unwrap_or_default();
    }
    Chart { statechart: Some(reader.machine), ..reader.chart }
}

/// The guards or the actions that are certain to be the ones that run.
fn named<'a>(program: &Program, parts: &Parts<'a>, key: &str) -> Named<'a> {
    let mut named = Named::new();
    for options in &parts.implementations {
        let Some(members) = options.members() else {
            named.clear();
            continue;
        };
        for member in members.iter().filter(|member| member.key == key || member.key == SPREAD) {
            for entry in
                member.value.members().unwrap_or_else(|| vec![Member { key: SPREAD.into(), ..*member }])
            {
                if entry.key == SPREAD {
                    named.clear();
                } else if !program.may_replace(&entry.key) {
                    named.insert(entry.key.clone(), entry);
                }
            }
        }
    }
    named
}

/// The fields of a context whose first values are known.
fn fields(context: Js) -> Option<Vec<Field>> {
    let object = match context.function() {
        Some(function) => function.result()?,
        None => context,
    };
    let mut fields = Vec::new();
    for member in object.members()? {
        if member.key == SPREAD || member.is_computed {
            fields.clear();
            continue;
        }
        fields.retain(|field: &Field| field.name != member.key);
        let first = Scope::default().term(member.value);
        let is_known = matches!(first, Term::Number(_) | Term::Truth(_) | Term::Symbol(_));
        let is_plain = !member.key.is_empty() && member.key.chars().all(is_name_character);
        if is_known && is_plain && fields.len() < MAX_FIELDS {
            let changed_at = context.assignment_to_property(&member.key).map(Js::span);
            fields.push(Field { name: member.key, first, span: member.written_key.span(), changed_at });
        }
    }
    Some(fields)
}

/// Whether a value says that there is none.
fn is_absent(js: Js) -> bool {
    ["undefined", "null", "''", "\"\""].contains(&js.text())
}

/// A string, or the name of a constant as it is written.
fn label(js: Js) -> Option<String> {
    if js.is_path() { Some(js.words()) } else { js.string() }
}

impl<'a> Reader<'a, '_> {
    fn add_error(&mut self, at: Js, message: String, help: &str) {
        self.errors.add(|| ParseError::new(at.span(), message, help));
    }

    /// The members of an object. With `known`, it may have no other keys.
    fn object(&mut self, js: Js<'a>, what: &str, known: Option<&[&str]>) -> Vec<Member<'a>> {
        let Some(mut members) = js.members() else {
            let message = format!("{what} is {}, and not an object that is written out", quoted(&js.words()));
            self.add_error(js, message, WRITE_OUT);
            return Vec::new();
        };
        members.retain(|member| {
            let key = &*member.key;
            if key == SPREAD {
                let message = format!("{what} has {}, which cannot be read", quoted(&member.value.words()));
                self.add_error(member.value, message, WRITE_OUT);
            } else if let Some(known) = known.filter(|known| !known.contains(&key) && !NOTES.contains(&key)) {
                let message = format!("{} is not a key of {what}", quoted(key));
                self.add_error(member.written_key, message, &suggest(key, known.iter().copied()));
            } else if member.is_repeated {
                let message = format!("the key {} is there twice", quoted(key));
                self.add_error(member.written_key, message, "Remove one, or join them in a list.");
            } else {
                return true;
            }
            false
        });
        members
    }
}

/// The value of a key, unless it says that there is none.
fn value_of<'a>(members: &[Member<'a>], key: &str) -> Option<Js<'a>> {
    members.iter().find(|member| member.key == key && !is_absent(member.value)).map(|member| member.value)
}

/// The name of a guard or an action that is written as `'name'` or as `{ type: 'name' }`, and its definition.
fn look_up<'a>(named: &Named<'a>, js: Js<'a>) -> Option<(String, Option<Js<'a>>)> {
    let written = js.get("type").unwrap_or(js);
    if let Some(name) = written.string() {
        let definition = named.get(&name).map(|member| member.value);
        return Some((name, definition));
    }
    // It is a constant whose value is not known, or a function that is also listed under its own name.
    let name = written.words();
    let member = named.get(&name).filter(|member| member.is_computed || member.value.words() == name)?;
    Some((name, Some(member.value)))
}
