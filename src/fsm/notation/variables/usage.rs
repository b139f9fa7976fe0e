//! How the labels and properties use each name, before it is known which names are variables.

use std::collections::HashMap;

use super::assumed::{is_in_capitals, names_a_limit};
use super::in_words::{Holds, has_changing_mark, update_in_words};
use super::{Owner, Variables, sites};
use crate::fsm::expression::{Operator, Path, Syntax, UpdateSyntax};
use crate::fsm::guard::Op;
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::processes::Part;
use crate::fsm::notation::spellings::{assignment, expression, plain_update};
use crate::fsm::notation::words::{is_word_character, variable};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Usage {
    pub name: String,
    /// Where it is first used.
    pub span: Span,
    /// The processes that use it, and `None` for a property or a machine that is no process.
    pub users: Vec<Owner>,
    /// It is a guard by itself.
    pub is_flag: bool,
    pub is_compared: bool,
    /// It meets a number, arithmetic, or a comparison such as `<`.
    pub is_numeric: bool,
    /// It is set to a constant, or raised or lowered by one.
    pub has_constant_update: bool,
    /// The other values that it is given, with `None` for one that cannot be read.
    pub assigned: Vec<Option<Syntax>>,
    /// The names that `==` or `!=` compares it with.
    pub equals: Vec<String>,
    /// It stands in quotes, as a string does.
    pub is_quoted: bool,
    /// The channels that give it values, each with the process that receives.
    pub received: Vec<(Owner, String)>,
}

/// The names in one comparison or update of a label. Those of an update start with its target.
pub(super) struct Meeting {
    pub names: Vec<String>,
    pub is_update: bool,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Usages {
    /// In the order in which they are met.
    pub all: Vec<Usage>,
    positions: HashMap<String, usize>,
    pub meetings: Vec<Meeting>,
    /// The names that are read for the value of a send.
    pub sent: Vec<String>,
}

struct Census<'a> {
    variables: &'a Variables<'a>,
    usages: Usages,
    owner: Owner,
    span: Span,
}

/// Adds the names that an expression reads as values, without those that its quantifiers bind.
pub(in crate::fsm::notation) fn add_names(syntax: &Syntax, names: &mut Vec<String>) {
    let add_indices = |path: &Path, names: &mut Vec<String>| {
        for index in path.segments.iter().filter_map(|segment| segment.index.as_ref()) {
            add_names(index, names);
        }
    };
    match syntax {
        Syntax::Number(_) | Syntax::Length(_) => {}
        Syntax::Path(path) => {
            names.push(path.name());
            add_indices(path, names);
        }
        Syntax::In(path) => add_indices(path, names),
        Syntax::Not(part) | Syntax::Negative(part) => add_names(part, names),
        Syntax::Chain(first, rest) => {
            for part in [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)) {
                add_names(part, names);
            }
        }
        Syntax::If(parts) => parts.iter().for_each(|part| add_names(part, names)),
        Syntax::Quantified(quantified) => {
            let mut inner = Vec::new();
            for part in [&quantified.low, &quantified.high, &quantified.condition] {
                add_names(part, &mut inner);
            }
            names.extend(inner.into_iter().filter(|name| *name != quantified.name));
        }
    }
}

/// The name, if the expression is nothing else.
pub(super) fn lone_name(syntax: &Syntax) -> Option<String> {
    match syntax {
        Syntax::Path(path) if !path.has_index() => Some(path.name()),
        _ => None,
    }
}

impl Usage {
    pub(super) fn is_written(&self) -> bool {
        self.has_constant_update || !self.assigned.is_empty() || !self.received.is_empty()
    }

    pub(super) fn is_read(&self) -> bool {
        self.is_flag || self.is_compared
    }
}

impl Usages {
    /// Also gives the actions that are updates in words their update.
    pub(super) fn of(variables: &Variables, parts: &mut [Part], properties: &[(Owner, Condition)]) -> Self {
        let mut census = Census { variables, usages: Self::default(), owner: None, span: Span::default() };
        let mut sites = sites(parts);
        for site in &sites {
            (census.owner, census.span) = (site.owner, site.span);
            if let Some(guard) = &site.guard {
                guard.for_each_atom(&mut |atom| census.add_atom(atom));
            }
            if let Some(receive) = &site.receive
                && let Some(Syntax::Path(target)) = receive.syntax()
            {
                census.usage(&target.name()).received.push((site.owner, receive.channel.clone()));
            }
        }
        // Words such as "reset tries" are an update only if the name is known, so the plain updates come first.
        for in_words in [false, true] {
            for site in &mut sites {
                census.owner = site.owner;
                for action in site.actions.iter_mut().filter(|action| action.update.is_none() == in_words) {
                    if in_words {
                        action.update =
                            update_in_words(&action.text, &|name| census.usages.holds(name, variables));
                    }
                    census.add_action(action, action.update.as_ref());
                }
            }
        }
        for action in parts.iter().flat_map(|part| &part.chart.loose_actions) {
            // `MAX_RETRIES = 5` in a description is no update of it.
            let target = action.update.as_ref().and_then(Update::target);
            if !(action.is_aside
                && target.is_some_and(|target| is_in_capitals(&target) || names_a_limit(&target)))
            {
                census.add_action(action, None);
            }
        }
        let of_labels = census.usages.meetings.len();
        for (owner, property) in properties {
            census.owner = *owner;
            property.for_each_atom(&mut |atom| census.add_atom(atom));
        }
        census.usages.meetings.truncate(of_labels);
        census.usages
    }

    pub(super) fn get(&self, name: &str) -> Option<&Usage> {
        self.positions.get(name).map(|&position| &self.all[position])
    }

    pub(super) fn is_written(&self, name: &str) -> bool {
        self.get(name).is_some_and(Usage::is_written)
    }

    /// What a name holds, if it may be a plain variable.
    pub(super) fn holds(&self, name: &str, variables: &Variables) -> Option<Holds> {
        let declared = variables.all_named(name).first().map(|&position| &variables.all[position]);
        let usage = self.get(name).filter(|usage| usage.is_read() || usage.has_constant_update);
        if declared.is_some_and(|declared| !declared.is_plain()) || (declared.is_none() && usage.is_none()) {
            return None;
        }
        let is_integer = match declared {
            Some(declared) if declared.declares("kind") || declared.declares("init") => {
                declared.holds_integers()
            }
            _ => usage.is_some_and(|usage| usage.is_numeric),
        };
        Some(if is_integer { Holds::Integers } else { Holds::Other })
    }
}

impl Census<'_> {
    fn usage(&mut self, name: &str) -> &mut Usage {
        let name = self.variables.usual_spelling(name);
        let Usages { all, positions, .. } = &mut self.usages;
        let position = *positions.entry(name.to_owned()).or_insert(all.len());
        if position == all.len() {
            all.push(Usage { name: name.to_owned(), span: self.span, ..Usage::default() });
        }
        if !all[position].users.contains(&self.owner) {
            all[position].users.push(self.owner);
        }
        &mut all[position]
    }

    /// Notes the names of an expression that is written as `text`, and gives them in their usual spelling.
    fn names(&mut self, syntax: &Syntax, text: &str) -> Vec<String> {
        let mut names = Vec::new();
        add_names(syntax, &mut names);
        let has_quotes = text.contains(['"', '\'']);
        for name in &mut names {
            let is_quoted =
                has_quotes && ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
            let usage = self.usage(name);
            usage.is_quoted |= is_quoted;
            name.clone_from(&usage.name);
        }
        names
    }

    fn add_atom(&mut self, atom: &Condition) {
        match atom {
            Condition::Compare(name, _, value) => {
                let usage = self.usage(name);
                usage.is_compared = true;
                usage.is_numeric |= value.is_number();
            }
            Condition::Flag(text, _)
                if variable(text).is_some() || !self.variables.all_named(text).is_empty() =>
            {
                self.usage(text).is_flag = true;
            }
            Condition::Flag(text, _) => {
                if let Ok(syntax) = expression(text) {
                    self.add_condition(&syntax, text);
                }
            }
            _ => {}
        }
    }

    fn add_condition(&mut self, syntax: &Syntax, text: &str) {
        let names = self.names(syntax, text);
        let mut is_equality = false;
        if let Syntax::Chain(left, rest) = syntax
            && let [(Operator::Compare(Op::Equal | Op::NotEqual), right)] = &rest[..]
            && lone_name(left).and(lone_name(right)).is_some()
        {
            is_equality = true;
            self.usage(&names[0]).equals.push(names[1].clone());
            self.usage(&names[1]).equals.push(names[0].clone());
        }
        // Prose can have the form of an expression too, as `retry-limit` and `user is admin` have.
        if !text.contains(['<', '>', '=', '(', '[']) {
            return;
        }
        for name in &names {
            let usage = self.usage(name);
            usage.is_compared = true;
            usage.is_numeric |= !is_equality && text.contains(['<', '>', '+', '-', '*', '/', '%']);
        }
        self.usages.meetings.push(Meeting { names, is_update: false, span: self.span });
    }

    fn add_action(&mut self, action: &Action, update: Option<&Update>) {
        self.span = action.span;
        match update {
            Some(Update::Constant(name, op, value)) => {
                let usage = self.usage(name);
                usage.has_constant_update = true;
                usage.is_numeric |=
                    value.is_number() && (*op != "set" || action.text.contains(['=', '←', '<']));
            }
            Some(Update::Expression(UpdateSyntax::Assign { target, operator, value })) => {
                let mut names = self.names(&Syntax::Path(target.clone()), "");
                names.extend(self.names(value, &action.text));
                let is_arithmetic = operator.is_some() || action.text.contains(['+', '-', '*', '/', '%']);
                if is_arithmetic && lone_name(value).is_none() {
                    for name in &names {
                        self.usage(name).is_numeric = true;
                    }
                }
                let usage = self.usage(&names[0]);
                usage.is_numeric |= operator.is_some();
                usage.assigned.push(Some(value.clone()));
                self.usages.meetings.push(Meeting { names, is_update: true, span: action.span });
            }
            Some(Update::Expression(UpdateSyntax::Send { channel, value: Some(value) }))
                if self.variables.has_channel(&channel.name()) =>
            {
                let names = self.names(value, &action.text);
                self.usages.sent.extend(names);
            }
            _ => self.add_unknown_action(&action.text),
        }
    }

    /// Notes what an action that cannot be run seems to assign to.
    fn add_unknown_action(&mut self, text: &str) {
        let in_words = update_in_words(text, &|name| self.usages.holds(name, self.variables));
        let text = plain_update(text);
        let mut targets = Vec::from_iter(in_words.and_then(|update| update.target()));
        if has_changing_mark(&text) {
            let subject = assignment(&text).map_or(&*text, |(target, ..)| target);
            let words = subject.split(|mark| !is_word_character(mark) && mark != '.');
            targets.extend(words.filter_map(variable));
        }
        for target in targets {
            self.usage(&target).assigned.push(None);
        }
    }
}
