//! The commands of a system as Promela's statements, with an assertion before each one that may have a fault.

use std::collections::{BTreeMap, BTreeSet};

use super::names::comment;
use super::system::Writer;
use super::terms::{MAX_TERM_LENGTH, Term, Terms, within};
use super::{history, joined, too_long};
use crate::fsm::commands::{Command, CommandId, Move};
use crate::fsm::expression::Expression;
use crate::fsm::guard::Interval;
use crate::fsm::model::{ChannelId, EventId, Statement, Update, VariableId};
use crate::fsm::write::export::{describe_command, folded_value};
use crate::source::{ParseError, Span};

/// SPIN takes about 2,000 statements in a `d_step`, and some of ours are macros for several.
pub(super) const MAX_STATEMENTS: usize = 1000;
/// A larger condition is not searched for what it says about the values of each variable.
const MAX_NARROWING_SIZE: usize = 64;

/// Writes the statements of one step.
///
/// Bounds count only when a step ends. The last assignment to a variable is still checked before it is made, so that
/// the variable's type need not hold a value that is out of bounds, and a state stays small.
pub(super) struct Step<'a> {
    writer: &'a Writer<'a>,
    /// For each variable, how many of the statements that are still to be written may assign it.
    assignments_left: BTreeMap<VariableId, usize>,
    /// The values that the variables may have which the statements so far may have changed.
    changed: BTreeMap<VariableId, Interval>,
    sent_on: BTreeSet<ChannelId>,
    /// The statements of the command that is being written.
    statements: Vec<String>,
    statement_count: usize,
}

impl Writer<'_> {
    /// The option of a process's loop that takes one command.
    pub(super) fn command_option(&self, id: CommandId) -> Result<String, ParseError> {
        let (model, command) = (self.model, &self.model.commands[id]);
        let transition = &model.transitions[command.transition];
        let guard = self.guard(&command.condition, transition.guard_span)?;
        let (mut conditions, mut statements) = (vec![self.is_in(transition.from)], Vec::new());
        if guard.requirements.is_empty() {
            conditions.extend(guard.holds());
        } else {
            // A guard that has a fault lets the step start, and its first assertion fails.
            let has_value = guard.requirements.join(" && ");
            conditions.push(format!("(!({has_value}) || {})", guard.operand()));
            statements.push(format!("assert({has_value})"));
        }
        let mut step = Step::new(self, [id]);
        statements.extend(step.command(command)?);
        statements.extend(step.finish(model.events_of(Move::of(id)), transition.span)?);
        let (conditions, statements) = (conditions.join(" && "), statements.join("; "));
        let option =
            format!("  {}\n  :: d_step {{ {conditions} -> {statements} }}", self.description(command));
        self.counted(option, transition.span)
    }

    /// The condition that a command can fire, with no fault in its guard.
    pub(super) fn is_enabled(&self, command: &Command) -> Result<String, ParseError> {
        let transition = &self.model.transitions[command.transition];
        let mut conditions = vec![self.is_in(transition.from)];
        conditions.extend(self.guard(&command.condition, transition.guard_span)?.holds());
        self.counted(joined(conditions, true), transition.span)
    }

    /// A comment that says which transitions a command fires, and what its channels do.
    pub(super) fn description(&self, command: &Command) -> String {
        comment(&describe_command(self.model, command))
    }
}

fn assigned_by(statement: &Statement) -> Vec<VariableId> {
    match statement {
        Statement::Update(update) => vec![update.variable],
        Statement::Assign { target, .. } => target.targets(),
        Statement::Send { .. } | Statement::Take { .. } => Vec::new(),
    }
}

impl<'a> Step<'a> {
    /// `commands` are all that the step may run. They must be written in the order in which it would run them.
    pub(super) fn new(writer: &'a Writer, commands: impl IntoIterator<Item = CommandId>) -> Self {
        let mut assignments_left = BTreeMap::new();
        for command in commands {
            for variable in writer.model.commands[command].statements.iter().flat_map(assigned_by) {
                *assignments_left.entry(variable).or_default() += 1;
            }
        }
        Self {
            writer,
            assignments_left,
            changed: BTreeMap::new(),
            sent_on: BTreeSet::new(),
            statements: Vec::new(),
            statement_count: 0,
        }
    }

    pub(super) fn command(&mut self, command: &Command) -> Result<Vec<String>, ParseError> {
        let (names, span) = (&self.writer.names, self.writer.model.transitions[command.transition].span);
        for statement in &command.statements {
            match statement {
                Statement::Update(update) => self.update(command, update)?,
                Statement::Assign { target, value, span } => self.assign(command, target, value, *span)?,
                Statement::Send { channel, value, is_lost, span } => {
                    let message = self.message(command, *channel, value, *span)?;
                    if !is_lost {
                        let call = format!("send_{}({message})", names.channels[*channel]);
                        self.change_channel(*channel, call, "++");
                        self.sent_on.insert(*channel);
                    }
                }
                Statement::Take { is_left_in_place: true, .. } => {}
                Statement::Take { channel, position, .. } => {
                    let call = format!("remove_{}({position})", names.channels[*channel]);
                    self.change_channel(*channel, call, "--");
                }
            }
            self.check_length(span)?;
        }
        self.statements.extend(self.writer.fairness_notes(command));
        self.take_statements(span)
    }

    /// The statements that end the step: they sort its channels, note its events, and assert the bounds and the invariants.
    pub(super) fn finish(mut self, events: [EventId; 2], span: Span) -> Result<Vec<String>, ParseError> {
        let writer = self.writer;
        for &id in &self.sent_on {
            let channel = &writer.model.channels[id];
            if channel.is_unordered && channel.places.len() > 1 {
                self.statements.push(format!("sort_{}", writer.names.channels[id]));
            }
        }
        let mut in_bounds = Vec::new();
        for (&variable, &range) in &self.changed {
            in_bounds.extend(within(&writer.names.variables[variable], range, writer.bounds[variable]));
        }
        self.assert(&in_bounds);
        self.statements.extend(history::on_firing(writer.model, events));
        let may_change = writer.assertions.iter().filter(|assertion| {
            assertion.reads_history || self.changed.keys().any(|variable| assertion.reads.contains(variable))
        });
        let invariants = Vec::from_iter(may_change.map(|assertion| assertion.name.clone()));
        self.statements.extend(invariants.iter().map(|name| format!("assert({name})")));
        self.take_statements(span)
    }

    fn take_statements(&mut self, span: Span) -> Result<Vec<String>, ParseError> {
        self.check_length(span)?;
        self.statement_count += self.statements.len() + 1;
        Ok(std::mem::take(&mut self.statements))
    }

    fn check_length(&self, span: Span) -> Result<(), ParseError> {
        if self.statement_count + self.statements.len() > MAX_STATEMENTS {
            Err(too_long(span))
        } else {
            Ok(())
        }
    }

    fn assert(&mut self, conditions: &[String]) {
        if !conditions.is_empty() {
            self.statements.push(format!("assert({})", conditions.join(" && ")));
        }
    }

    /// Calls `write` with what is known of the variables at this point of a command.
    fn with_terms<T>(&self, command: &Command, span: Span, write: impl FnOnce(&Terms) -> T) -> T {
        let can_narrow = command.condition.size() <= MAX_NARROWING_SIZE;
        let range_of = &|variable| {
            let values = self.writer.values_of(variable);
            match self.changed.get(&variable) {
                Some(&range) => range,
                None if can_narrow => command.condition.narrow(true, variable, values).unwrap_or(values),
                None => values,
            }
        };
        write(&Terms { model: self.writer.model, names: &self.writer.names, range_of, span })
    }

    fn update(&mut self, command: &Command, update: &Update) -> Result<(), ParseError> {
        let (writer, &Update { variable, change, span }) = (self.writer, update);
        if let Some(machine) = writer.model.machines.get(variable) {
            let state = &writer.names.states[machine.states.start + change.apply(0) as usize];
            self.statements.push(format!("{} = {state}", writer.names.variables[variable]));
            self.changed.insert(variable, writer.values_of(variable));
            return Ok(());
        }
        let value = folded_value(update, writer.ranges[variable].kept);
        self.assign(command, &Expression::Variable(variable), &value, span)
    }

    fn assign(
        &mut self,
        command: &Command,
        target: &Expression,
        value: &Expression,
        span: Span,
    ) -> Result<(), ParseError> {
        let (writer, targets) = (self.writer, target.targets());
        let enumeration = writer.model.variables[targets[0]].enumeration.as_ref();
        let value = self.with_terms(command, span, |terms| terms.value(value, enumeration))?;
        let (mut requirements, assignment) =
            self.with_terms(command, span, |terms| assignment(terms, target, &value))?;
        requirements.extend_from_slice(&value.requirements);
        let mut is_last = true;
        for variable in &targets {
            let left = self.assignments_left.entry(*variable).or_insert(1);
            *left -= 1;
            is_last &= *left == 0;
        }
        if is_last {
            requirements.extend(value.within(writer.bounds[targets[0]]));
        }
        for &variable in &targets {
            let range = self.changed.entry(variable).or_insert_with(|| writer.values_of(variable));
            if !is_last {
                *range = range.hull(value.range);
                let stored = &mut writer.stored.borrow_mut()[variable];
                *stored = stored.hull(value.range);
            }
        }
        self.assert(&requirements);
        self.statements.push(assignment);
        Ok(())
    }

    /// Asserts that a message has a value that its channel can carry, and gives its text.
    fn message(
        &mut self,
        command: &Command,
        id: ChannelId,
        value: &Expression,
        span: Span,
    ) -> Result<String, ParseError> {
        let channel = &self.writer.model.channels[id];
        let mut message =
            self.with_terms(command, span, |terms| terms.value(value, channel.enumeration.as_ref()))?;
        let bounds = channel.places.clone().next().map(|place| self.writer.bounds[place]).or(channel.range);
        let is_in_range = bounds.map(|bounds| message.within(bounds)).unwrap_or_default();
        message.requirements.extend(is_in_range);
        self.assert(&message.requirements);
        Ok(message.text)
    }

    /// `call` is that of the channel's macro. A channel of signals has none, since it is only a length.
    fn change_channel(&mut self, id: ChannelId, call: String, change: &str) {
        let (writer, channel) = (self.writer, &self.writer.model.channels[id]);
        if channel.capacity == 0 {
            return;
        }
        let length = &writer.names.variables[channel.length];
        self.statements.push(if channel.range.is_some() { call } else { format!("{length}{change}") });
        for variable in channel.length..channel.places.end {
            self.changed.insert(variable, writer.values_of(variable));
        }
    }
}

/// What the target of an assignment requires, and the statement.
fn assignment(terms: &Terms, target: &Expression, value: &Term) -> Result<(Vec<String>, String), ParseError> {
    let Expression::Select(selection) = target else {
        return Ok((Vec::new(), format!("{} = {}", terms.expression(target)?.text, value.text)));
    };
    let index = terms.index(selection)?;
    let statement = match terms.array_of(selection) {
        // SPIN refuses a target in which an array comes up twice, as in `a[a[0]]`.
        Some(array) if index.text.contains('[') => {
            format!("place = {}; {array}[place] = {}", index.text, value.text)
        }
        Some(array) => format!("{array}[{}] = {}", index.text, value.text),
        None => {
            if selection.options.len() > MAX_STATEMENTS / 2
                || selection.options.len() * value.text.len() > MAX_TERM_LENGTH
            {
                return Err(too_long(terms.span));
            }
            let (mut requirements, mut options) = (index.requirements, Vec::new());
            for (position, option) in selection.options.iter().enumerate() {
                let (required, statement) = assignment(terms, option, value)?;
                if !required.is_empty() {
                    requirements.push(format!(
                        "(({}) != {position} || {})",
                        index.text,
                        joined(required, true)
                    ));
                }
                options.push(format!(":: place == {position} -> {statement}"));
            }
            return Ok((
                requirements,
                format!("place = {}; if {} :: else -> skip fi", index.text, options.join(" ")),
            ));
        }
    };
    Ok((index.requirements, statement))
}
