//! One pass over a record, and what all its rules share.

use std::collections::{BTreeSet, HashMap};

use super::codes::{RECORD_REFUSED, RECORD_SECRET, RECORD_SHAPE};
use super::context::Context;
use super::conversation::Conversation;
use super::details::{Details, FoundQuote, Saved};
use super::quotable::Quotable;
use super::rule::Rule;
use super::shape::RECORD;
use super::store::{Change, Store};
use crate::report::{Code, Collector, Finding};
use crate::source::shape::violations;
use crate::source::{Node, Source, Span};
use crate::util::secrets::secrets;
use crate::workspace::Workspace;

/// The conversation's messages, ready for looking up quotes.
pub(super) struct Messages<'a> {
    pub all: Vec<Quotable<'a>>,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> Messages<'a> {
    /// The message that a quote names, and its position.
    pub(super) fn cited_by(&self, quote: &Node) -> Option<(usize, &Quotable<'a>)> {
        self.by_id.get(quote.text_at("source")?).map(|&index| (index, &self.all[index]))
    }
}

/// The state of one check. Each group of rules adds its methods in a file of its own.
pub(super) struct Audit<'a> {
    source: &'a Source,
    pub messages: std::rc::Rc<Messages<'a>>,
    pub context: Context,
    pub files: Option<&'a Workspace>,
    pub findings: Collector,
    pub is_refused: bool,
    /// The key of the unit that is being checked, which its findings name.
    pub unit: Option<String>,
    /// The quotes found so far in that unit.
    pub quotes: Vec<FoundQuote>,
    /// The positions of the messages with a found quote.
    pub quoted: BTreeSet<usize>,
    /// Secrets that are quoted without their label, such as `password=`, so that no pattern would mask them.
    pub secret_parts: Vec<String>,
}

/// Whether a member holds a key or a path. These are never masked, since other records refer to them.
pub(super) fn is_name_member(key: &str) -> bool {
    matches!(key, "key" | "path" | "supersedes" | "conflicts" | "answers")
}

impl<'a> Audit<'a> {
    pub(super) fn new(
        source: &'a Source,
        conversation: &'a Conversation,
        store: &Store,
        context: Context,
        files: Option<&'a Workspace>,
        findings: Collector,
    ) -> Self {
        // Asking the store means hashing the message, and only an automatic run needs the answer.
        let is_traced = |message| context.auto && store.has_traced(context.session.as_deref(), message);
        let all =
            conversation.messages.iter().map(|message| Quotable::new(message, is_traced(message))).collect();
        let by_id = conversation.messages.iter().map(|message| &*message.id).zip(0..).collect();
        let messages = Messages { all, by_id }.into();
        Self {
            source,
            messages,
            context,
            files,
            findings,
            is_refused: false,
            unit: None,
            quotes: Vec::new(),
            quoted: BTreeSet::new(),
            secret_parts: Vec::new(),
        }
    }

    /// The details of the report, and the changes that a save would add to the store.
    pub(super) fn check_record(&mut self, root: &Node) -> (Details, Vec<Change>) {
        let before = Saved::of(&self.context);
        self.check_shape(root);
        if self.is_refused {
            return (Details { context: before, ..Details::default() }, Vec::new());
        }
        self.note_secrets(root);
        let mut changes = self.check_definitions(root.items_at("field_defs"));
        let definition_quotes = std::mem::take(&mut self.quotes);
        let mut units = self.check_units(root.items_at("units"));
        let closed = self.apply_links(&mut units);
        let work = self.check_work(root, &mut changes);
        if self.is_refused {
            return (Details { context: before, ..Details::default() }, Vec::new());
        }
        let held_back = self.mark_held_back(&mut units);
        let mut outcomes = Vec::new();
        for unit in units {
            self.explain_candidate(&unit);
            changes.push(Change::Record(unit.known(), unit.stored));
            outcomes.push(unit.outcome);
        }
        changes.extend(closed.iter().cloned().map(Change::State));
        let details = Details {
            refused: false,
            saved: false,
            units: outcomes,
            work,
            closed,
            held_back,
            definition_quotes,
            traced: self.quoted.iter().map(|&index| self.messages.all[index].message.id.clone()).collect(),
            messages: self.messages.all.len() as u64,
            context: Saved::of(&self.context),
        };
        (details, changes)
    }

    fn check_shape(&mut self, root: &Node) {
        shape_findings(self.source, root, &mut |span, finding| {
            self.is_refused = true;
            self.add(&RECORD_SHAPE, span, finding);
        });
    }

    pub(super) fn note_secret(&mut self, span: Span) {
        let help = "Quote the words around it instead. A save stores it masked. If it is real, replace it.";
        self.note(
            &RECORD_SECRET,
            Rule::Secret,
            span,
            "this text holds what looks like a secret".to_owned(),
            help,
        );
    }

    fn note_secrets(&mut self, node: &Node) {
        if node.text().is_some_and(|text| !secrets(text).is_empty()) {
            self.note_secret(node.span);
        }
        // A command or a symbol with a secret is left out, with a warning of its own.
        let members =
            node.members().filter(|(key, _)| !is_name_member(key) && !matches!(*key, "commands" | "symbol"));
        for inner in members.map(|(_, member)| member).chain(node.items()) {
            self.note_secrets(inner);
        }
    }

    pub(super) fn add(&mut self, code: &Code, span: Span, mut finding: Finding) {
        if let Some(key) = &self.unit {
            finding = finding.with("unit", key.clone());
        }
        let source = self.source;
        self.findings.add(code, || finding.at(source, span));
    }

    /// Reports a finding that names its rule.
    pub(super) fn note(&mut self, code: &Code, rule: Rule, span: Span, message: String, help: &str) {
        self.add(code, span, Finding::new(code, message, help).with("rule", rule));
    }

    /// Reports a broken rule that turns the whole record down.
    pub(super) fn refuse(&mut self, rule: Rule, span: Span, message: String, help: &str) {
        self.is_refused = true;
        self.note(&RECORD_REFUSED, rule, span, message, help);
    }
}

/// Gives each way in which a record lacks the form of one.
pub(super) fn shape_findings(source: &Source, root: &Node, add: &mut dyn FnMut(Span, Finding)) {
    let text = source.text().unwrap_or_default();
    violations(root, &RECORD, &mut |mut violation| {
        // Masking goes by a secret's shape, which the start of a string may be too short to show.
        if violation.shows_shortened_value() && !secrets(&text[violation.fault.span.range()]).is_empty() {
            violation.hide_value();
        }
        let error = violation.fault;
        add(error.span, Finding::new(&RECORD_SHAPE, error.message, error.help).with("path", violation.path));
    });
}
