//! Reads a JSON document as a [`Model`], or else gives all of its errors.

mod channels;
mod conditions;
mod constants;
mod expressions;
mod fairness;
mod invariants;
mod machines;
mod names;
mod paths;
mod properties;
mod quantities;
#[cfg(feature = "schema")]
pub(super) mod schema;
mod scope;
mod step_pattern;
mod transitions;
mod updates;
mod variables;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

pub(super) use conditions::guard_text;
use expressions::{EachCopy, Readable};
use machines::Process;
use scope::Scope;
use variables::Variables;

use super::commands::{self, MAX_SIZE};
use super::details::Notation;
use super::inputs;
use super::model::{Enumeration, EventId, EventName, JointEvent, MachineId, Model};
use crate::report::{Code, Severity};
use crate::source::{Field, Fields, Node, ParseError, ParseErrors, Span, Value, canonical_sha256_without};

pub(super) const MODEL_INVALID: Code = Code {
    code: "MODEL_INVALID",
    severity: Severity::Error,
    title: "The model cannot be read",
    explanation: "The input holds no machine that can be read, or it has an unknown or repeated key, a name that is not declared, \
        a repeated id or a value of the wrong type. Nothing is checked, because skipping the faulty part \
        could drop an invariant and pass a broken machine. All faults are reported at once.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "DONE", "terminal": true }],
  "transitions": [{ "from": "IDLE", "event": "finish", "to": "DOEN" }] }"#,
};

const MODEL_KEYS: &[&str] = &[
    "schemaVersion", "init", "states", "transitions", "variables", "sketch", "invariants", "concurrentPairs",
    "independentEvents", "idempotentEvents", "boundaryChecks", "resourcePairs", "tickEvents", "allow",
    "stateMapping", "removedEvents", "claimsSimpler",
];
/// The keys that say what is to be checked, and not what the machine does.
pub(super) const PROPERTY_KEYS: &[&str] = MODEL_KEYS.split_at(6).1;

const SYSTEM_KEYS: &[&str] = &[
    "schemaVersion", "constants", "variables", "channels", "machines", "rendezvous", "broadcast", "fair",
    "sketch", "invariants", "concurrentPairs", "independentEvents", "idempotentEvents", "boundaryChecks",
    "resourcePairs", "tickEvents", "allow", "stateMapping", "removedEvents", "claimsSimpler",
];

fn is_note(key: &str) -> bool {
    key.starts_with('_')
}

fn has_notes(node: &Node) -> bool {
    node.items().iter().any(has_notes) || node.members().any(|(key, value)| is_note(key) || has_notes(value))
}

pub(super) fn is_annotation(key: &str) -> bool {
    is_note(key) || matches!(key, "$schema" | "name" | "description" | "narrative")
}

/// What the reader has to know besides the document.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    /// What the document was made from.
    pub notation: Notation,
    /// Values for some constants, which count over the document's. One that it does not declare is ignored.
    pub constants: &'a BTreeMap<String, i64>,
}

/// After an error the model may be in any state: reading goes on only to find the other errors.
struct ModelReader<'a> {
    errors: ParseErrors,
    model: Model,
    /// Text may stand for a guard, an update or a number.
    is_version_2: bool,
    constants: BTreeMap<&'a str, i64>,
    shared_variables: Variables<'a>,
    /// For each variable, the machine that it belongs to.
    owners: Vec<Option<MachineId>>,
    channels: Scope<'a>,
    /// For each value of an enum, the enums that have it, and its number in each.
    symbols: BTreeMap<Arc<str>, Vec<(Enumeration, i64)>>,
    processes: Vec<Process<'a>>,
    /// For each machine, its position in `processes`.
    process_of: Vec<usize>,
    /// `P[1]` is one machine, and `P` all of its copies.
    machines_by_name: BTreeMap<Arc<str>, Range<MachineId>>,
    /// For each state id, the processes that have it.
    processes_by_state: HashMap<&'a str, Vec<usize>>,
    events: HashMap<Arc<str>, EventId>,
    /// In a composition, the events and actions that several models have and each takes alone.
    private_events: HashSet<&'a str>,
    /// The machine whose text is being read.
    current: Option<MachineId>,
    readable: Readable,
    /// The variables of the quantifiers around the expression that is being read, the innermost last.
    bound: Vec<(String, i64)>,
    each_copy: Option<EachCopy>,
    /// How many transitions and parts of expressions have been spelt out.
    size: usize,
}

pub(super) fn read_model<'a>(
    document: &'a Node<'a>,
    errors: ParseErrors,
    reading: Reading,
) -> Result<Model, ParseErrors> {
    let mut this = ModelReader::new(errors, reading.notation);
    // The shape decides, so that a wrong number is one error and not one for each key.
    let has = |key| document.get(key).is_some();
    let says_2 = document.get("schemaVersion").and_then(Node::integer) == Some(2);
    if (has("machines") && (says_2 || !has("transitions"))) || (says_2 && !has("transitions")) {
        this.system(document, reading.constants);
    } else {
        this.version_1_models(&[("", document)], &[]);
    }
    if reading.notation == Notation::Json && has_notes(document) {
        this.model.hash_without_notes = Some(canonical_sha256_without(document, is_note));
    }
    this.finish()
}

/// Reads version 1 models, each with its name, as the machines of one system.
pub(super) fn read_composition<'a>(
    documents: &[(&'a str, &'a Node<'a>)],
    rendezvous: &[String],
) -> Result<Model, ParseErrors> {
    let mut this = ModelReader::new(ParseErrors::default(), Notation::Json);
    this.model.is_system = true;
    let mut met = HashSet::new();
    for (_, document) in documents {
        let events =
            document.items_at("transitions").iter().filter_map(|transition| transition.text_at("event"));
        let parts = document.items_at("states").iter().chain(document.items_at("transitions"));
        let actions = parts.flat_map(|part| part.texts_at("onEntry").chain(part.texts_at("onExit")));
        for event in HashSet::<&str>::from_iter(events.chain(actions)) {
            if !met.insert(event) && !rendezvous.iter().any(|shared| shared == event) {
                this.private_events.insert(event);
            }
        }
    }
    this.version_1_models(documents, rendezvous);
    this.finish()
}

impl<'a> ModelReader<'a> {
    fn new(errors: ParseErrors, notation: Notation) -> Self {
        Self {
            errors: ParseErrors { is_annotation: Some(is_annotation), ..errors },
            model: Model { notation, ..Model::default() },
            is_version_2: false,
            constants: BTreeMap::new(),
            shared_variables: Variables::default(),
            owners: Vec::new(),
            channels: Scope::new("channel"),
            symbols: BTreeMap::new(),
            processes: Vec::new(),
            process_of: Vec::new(),
            machines_by_name: BTreeMap::new(),
            processes_by_state: HashMap::new(),
            events: HashMap::new(),
            private_events: HashSet::new(),
            current: None,
            readable: Readable::Constants,
            bound: Vec::new(),
            each_copy: None,
            size: 0,
        }
    }

    fn finish(self) -> Result<Model, ParseErrors> {
        let mut model = self.errors.finish(self.model)?;
        inputs::eliminate(&mut model)?;
        commands::lower(&mut model)?;
        Ok(model)
    }

    fn version(&mut self, root: &Fields<'a>, wanted: i64) {
        if let Some(version) = self.errors.required(root, "schemaVersion")
            && version.node.integer() != Some(wanted)
        {
            let message =
                format!("`schemaVersion` must be the number {wanted}, but it is {}", version.node.describe());
            let help = match (wanted, version.node.integer()) {
                (1, Some(2)) => {
                    "Write the number 1 here. In version 2, the states and transitions stand under `machines`."
                }
                (1, _) => "Write the number 1 here.",
                _ => "Write the number 2 here, since the model has `machines`.",
            };
            self.add_error::<()>(version.span(), message, help);
        }
    }

    fn version_1_models(
        &mut self,
        documents: &[(&'a str, &'a Node<'a>)],
        rendezvous: &[String],
    ) -> Option<()> {
        for &(name, document) in documents {
            let root = self.errors.object(Field::root(document), "a model", MODEL_KEYS)?;
            self.version(&root, 1);
            self.model.is_sketch |= self.is_set(&root, "sketch");
            self.declare_process(name, root, None)?;
        }
        self.declare_state_variables();
        self.for_each_machine(Self::declare_own_variables);
        self.for_each_machine(Self::transitions);
        self.model.group_transitions();
        for name in rendezvous {
            let event = EventName {
                name: name.as_str().into(),
                id: self.events.get(&**name).copied(),
                span: self.model.init_span,
            };
            self.model.joint_events.push(JointEvent { event, is_broadcast: false });
        }
        self.for_each_machine(|this, root| this.properties(&root));
        Some(())
    }

    fn system(&mut self, document: &'a Node<'a>, overrides: &BTreeMap<String, i64>) -> Option<()> {
        (self.is_version_2, self.model.is_system) = (true, true);
        let root = self.errors.object(Field::root(document), "a version 2 model", SYSTEM_KEYS)?;
        self.version(&root, 2);
        self.model.is_sketch = self.is_set(&root, "sketch");
        // Without the constants and the machines, nearly every name would be an error of its own.
        self.declare_constants(root.get("constants"), overrides)?;
        self.declare_processes(&root)?;
        self.declare_state_variables();
        self.shared_variables = self.declare_variables(&root);
        self.declare_channels(&root);
        self.for_each_machine(Self::declare_own_variables);
        self.for_each_machine(Self::transitions);
        // Past the limit on its size, some transitions were not read, and their events would seem unknown.
        self.spend(0, root.span)?;
        self.model.group_transitions();
        self.joint_events(&root);
        self.properties(&root);
        self.for_each_machine(|this, machine| this.invariants(&machine));
        self.fairness(&root);
        let mut written = document.to_json();
        for (name, &value) in overrides.iter().filter(|(name, _)| self.constants.contains_key(name.as_str()))
        {
            written["constants"][name] = value.into();
        }
        self.model.document = Some(written);
        Some(())
    }

    fn is_set(&mut self, fields: &Fields<'a>, key: &str) -> bool {
        fields.get(key).and_then(|flag| self.errors.flag(flag)) == Some(true)
    }

    /// Reads each item of a list, and keeps those that have no error.
    fn list<T>(
        &mut self,
        list: Option<Field<'a>>,
        read: impl Fn(&mut Self, Field<'a>) -> Option<T>,
    ) -> Vec<T> {
        self.errors.items(list).filter_map(|item| read(self, item)).collect()
    }

    fn add_error<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.errors.add(|| ParseError::new(span, message, help));
        None
    }

    /// Counts parts of a system that are spelt out. Past the limit it gives `None`, with an error the first time.
    fn spend(&mut self, size: usize, span: Span) -> Option<()> {
        if !self.is_version_2 {
            return Some(());
        }
        let was_within = self.size <= MAX_SIZE;
        self.size = self.size.saturating_add(size);
        if was_within && self.size > MAX_SIZE {
            self.errors.add(|| commands::too_large(span));
        }
        (self.size <= MAX_SIZE).then_some(())
    }
}

/// Whether a list declares names that could not be read.
fn lost_some(list: Option<Field>, read: usize) -> bool {
    list.is_some_and(|list| !matches!(&list.node.value, Value::List(items) if items.len() == read))
}
