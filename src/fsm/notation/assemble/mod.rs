//! A chart and its declarations as the document of a JSON model, in which each part keeps its place in the source.

mod declare;

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::fsm::checks::S1_UNREACHABLE_STATE;
use crate::fsm::details::Notation;
use crate::fsm::model::Remark;
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::declarations::{Declaration, FORMS, names};
use crate::fsm::notation::flatten::{Flat, FlatTransition, flatten};
use crate::fsm::notation::label::too_deep;
use crate::fsm::notation::remarks::{inferred, not_held, remark};
use crate::fsm::notation::variables::Variables;
use crate::fsm::notation::words::{is_word_character, name, split_once};
use crate::limits::MAX_NESTING;
use crate::source::{Node, ParseError, ParseErrors, Span};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

struct Assembly<'a, 'r> {
    text: &'a str,
    errors: &'r mut ParseErrors,
    flat: Flat,
    /// The flat states that each name stands for.
    named: HashMap<String, Vec<usize>>,
    is_recovery: Vec<bool>,
    variables: Variables,
    /// The keys that declarations give.
    keys: Vec<(String, Node<'a>)>,
    invariant_ids: HashSet<String>,
}

pub(super) fn assemble<'a>(
    text: &'a str,
    (mut chart, notation): (Chart, Notation),
    declarations: &[Declaration<'a>],
    errors: &mut ParseErrors,
) -> Option<(Node<'a>, Vec<Remark>)> {
    let span = chart.nodes[ROOT].span;
    let order = arrange(&mut chart, declarations, errors);
    let Some(&first) = chart.nodes[ROOT].children.first() else {
        errors.add(|| ParseError::new(span, "this machine has no states", "Give it at least one."));
        return None;
    };
    let mut remarks = std::mem::take(&mut chart.remarks);
    if notation == Notation::Mermaid && chart.nodes[ROOT].initial.is_none() && !chart.nodes[ROOT].is_parallel
    {
        let message = format!(
            "no arrow comes from `[*]`, so the machine starts in {}",
            quoted(&chart.nodes[first].name)
        );
        remarks.push(inferred(
            chart.nodes[first].span,
            message,
            "If it starts elsewhere, add `[*] --> State`.",
        ));
    }
    if !errors.listed.is_empty() {
        return None;
    }
    let flat = match flatten(&chart) {
        Ok(flat) => flat,
        Err(error) => {
            errors.add(|| error);
            return None;
        }
    };
    remarks.extend(flat.never_entered.iter().map(|&id| &chart.nodes[id]).map(|node| Remark {
        evidence: json!({ "state": node.name }),
        ..remark(
            &S1_UNREACHABLE_STATE,
            node.span,
            format!("no run enters {}", quoted(&node.name)),
            "Add a transition to it, or remove it.",
        )
    }));
    let mut named: HashMap<String, Vec<usize>> =
        flat.never_entered.iter().map(|&id| (chart.nodes[id].name.clone(), Vec::new())).collect();
    for (position, state) in flat.states.iter().enumerate() {
        let parts = state.active.nodes[1..]
            .iter()
            .map(|&id| &chart.nodes[id].name)
            .filter(|part| **part != state.name);
        for name in parts.chain([&state.name]) {
            named.entry(name.clone()).or_default().push(position);
        }
    }
    let mut this = Assembly {
        text,
        errors,
        is_recovery: vec![false; flat.states.len()],
        flat,
        named,
        variables: Variables::default(),
        keys: Vec::new(),
        invariant_ids: HashSet::new(),
    };
    this.infer_variables(declarations, &chart, &mut remarks);
    for declaration in declarations {
        if this.declare(declaration).is_none() {
            this.errors.add(|| malformed(declaration));
        }
    }
    let variables = this.variables.finish(&mut remarks);
    let transitions =
        this.flat.transitions.iter().map(|transition| this.transition(transition)).collect::<Vec<_>>();
    if let Some(deep) = transitions.iter().find(|transition| transition.depth() + 2 > MAX_NESTING) {
        this.errors.add(|| too_deep(deep.span));
    }
    let mut states = std::collections::BTreeMap::new();
    for (position, state) in this.flat.states.iter().enumerate() {
        let keys = json!({ "id": state.name, "terminal": state.is_terminal, "recovery": this.is_recovery[position] });
        states.insert(
            (Vec::from_iter(state.active.leaves(&chart).map(|id| order[id])), position),
            Node::from_json(&keys, state.span),
        );
    }
    let start = &this.flat.states[0];
    let mut keys = vec![
        ("schemaVersion".to_owned(), Node::from_json(&json!(1), span)),
        ("init".to_owned(), Node::from_json(&json!(start.name), start.span)),
        ("states".to_owned(), Node::list(states.into_values().collect(), span)),
        ("variables".to_owned(), Node::list(variables, span)),
        ("transitions".to_owned(), Node::list(transitions, span)),
    ];
    if this.keys.iter().all(|(key, _)| key != "sketch") {
        keys.push(("sketch".to_owned(), Node::from_json(&json!(true), span)));
    }
    keys.append(&mut this.keys);
    Some((Node::object(keys, span), remarks))
}

fn malformed(declaration: &Declaration) -> ParseError {
    let word = quoted(declaration.word);
    match FORMS.iter().find(|(word, _)| declaration.is(word)) {
        Some((word, rest)) => ParseError::new(
            declaration.span,
            format!("this `{word}` declaration cannot be read, or repeats another"),
            format!("Write it as `{word} {rest}`."),
        ),
        None => ParseError::new(
            declaration.span,
            format!("{word} is nothing that can be declared"),
            suggest(declaration.word, FORMS.iter().map(|(word, _)| *word)),
        ),
    }
}

/// Applies what is declared about the chart's own states, and gives each one's place in their order.
fn arrange(chart: &mut Chart, declarations: &[Declaration], errors: &mut ParseErrors) -> Vec<usize> {
    let ids = |chart: &Chart| {
        HashMap::<String, NodeId>::from_iter(
            (1..chart.nodes.len()).map(|id| (chart.nodes[id].name.clone(), id)),
        )
    };
    let (mut known, mut listed) = (ids(chart), Vec::new());
    for declaration in declarations.iter().filter(|declaration| declaration.is("name")) {
        match split_once(declaration.rest, &[" "])
            .and_then(|(id, _, title)| Some((known.get(id)?, name(title))))
        {
            Some((&id, title)) => chart.nodes[id].name = title,
            None => errors.add(|| malformed(declaration)),
        }
    }
    known = ids(chart);
    for declaration in declarations.iter().filter(|declaration| declaration.is("states")) {
        for name in names(declaration.rest) {
            listed.push(*known.entry(name.clone()).or_insert_with(|| {
                let id = chart.add(name, ROOT, declaration.span);
                chart.nodes[ROOT].children.push(id);
                id
            }));
        }
    }
    for declaration in
        declarations.iter().filter(|declaration| declaration.is("init") || declaration.is("initial"))
    {
        let state = name(declaration.rest);
        chart.nodes[ROOT].initial = known.get(&state).copied();
        if chart.nodes[ROOT].initial.is_none() {
            errors.add(|| {
                unknown_state(&state, declaration.span, chart.nodes[1..].iter().map(|node| &*node.name))
            });
        }
    }
    let mut order = Vec::from_iter(listed.len()..listed.len() + chart.nodes.len());
    for (position, id) in listed.into_iter().enumerate() {
        order[id] = position;
    }
    order
}

fn unknown_state<'a>(name: &str, span: Span, states: impl Iterator<Item = &'a str> + Clone) -> ParseError {
    ParseError::new(span, format!("there is no state {}", quoted(name)), suggest(name, states))
}

impl<'a> Assembly<'a, '_> {
    fn infer_variables(&mut self, declarations: &[Declaration], chart: &Chart, remarks: &mut Vec<Remark>) {
        for declaration in
            declarations.iter().filter(|declaration| declaration.is("var") || declaration.is("input"))
        {
            if self.variables.declare(declaration.rest, declaration.is("input"), declaration.span).is_none() {
                self.errors.add(|| malformed(declaration));
            }
        }
        let invariants = Vec::from_iter(
            declarations
                .iter()
                .filter(|declaration| declaration.is("always") || declaration.word.starts_with("invariant")),
        );
        for name in
            invariants.iter().flat_map(|invariant| invariant.rest.split(|mark| !is_word_character(mark)))
        {
            self.variables.watch(name);
        }
        if let Some(variable) =
            declarations.iter().find(|declaration| chart.is_ordered && declaration.is("var"))
        {
            let message = "XState's actions are never run, so this variable keeps its first value".to_owned();
            remarks.push(not_held(
                variable.span,
                message,
                "To have it counted, convert the machine to a table and add the updates.",
            ));
        }
        self.variables.put_in_constants(&mut self.flat.transitions);
        for FlatTransition { label, .. } in &self.flat.transitions {
            if let Some(guard) = &label.guard {
                self.variables.note_guard(guard, label.guard_span);
            }
        }
        self.variables.note_actions(&mut self.flat.transitions, &chart.loose_actions, remarks);
    }

    fn transition(&self, FlatTransition { from, to, label, span }: &FlatTransition) -> Node<'a> {
        let [from, to] =
            [from, to].map(|&state| Node::from_json(&json!(self.flat.states[state].name), *span));
        let updates = label.actions.iter().filter_map(|action| {
            let (variable, op, value) = action.update.as_ref()?;
            Some(Node::from_json(&json!({ "variable": variable, "op": op, "value": value }), action.span))
        });
        let mut keys = vec![("from", from), ("to", to), ("updates", Node::list(updates.collect(), *span))];
        if let Some(event) = &label.event {
            keys.push(("event", Node::from_json(&json!(event), *span)));
        }
        if let Some(guard) = &label.guard {
            keys.push(("guard", Node::from_json(&self.guard(guard), label.guard_span)));
        }
        Node::object(keys, *span)
    }

    fn guard(&self, guard: &Condition) -> Value {
        guard.to_json(&|name| self.variables.is_integer(name), &|name| self.flat_names(name))
    }

    /// The flat states that a name stands for. An unknown name stands for itself, so that the model's reader
    /// reports it.
    fn flat_names(&self, name: &str) -> Vec<String> {
        let states = self
            .named
            .get(name)
            .map(|states| states.iter().map(|&state| self.flat.states[state].name.clone()));
        states.map_or_else(|| vec![name.to_owned()], Iterator::collect)
    }
}
