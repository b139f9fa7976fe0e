//! What a step does, as the conjuncts of an action.
//!
//! Statements apply in order, while an action gives each variable one new value. So the last write to `x` is `x'`,
//! which later statements read, and each earlier one is bound to a name such as `Now1_x`.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::{Changed, Precedence, Terms};
use super::text::{string, with_commas};
use super::variables::{Shape, TlaVariableId, Type, state_literal};
use super::{INTEGERS, Writer, too_long};
use crate::fsm::commands::Command;
use crate::fsm::expression::Expression;
use crate::fsm::guard::Interval;
use crate::fsm::model::{ChannelId, Statement, Update};
use crate::fsm::write::export::folded_value;
use crate::source::{ParseError, Span};

/// Each bound name nests the rest of its action more deeply, and TLC's parser recurses.
const MAX_BOUND_NAMES: usize = 200;

/// A command, with the condition under which it runs if it is one of several that a machine chooses from.
pub(super) type Branch<'a> = (Option<String>, &'a Command);

/// Statements of different branches that write the same variable, or none. At most one of them runs.
struct Stage<'a> {
    written: Option<TlaVariableId>,
    statements: Vec<(Option<&'a str>, &'a Statement)>,
}

/// The conjuncts of an action, each on a line.
#[derive(Default)]
pub(super) struct Conjuncts {
    pub text: String,
    bound_names: usize,
}

impl Conjuncts {
    pub(super) fn add(&mut self, conjunct: &str) {
        self.text += &format!("\n  {}/\\ {conjunct}", "     ".repeat(self.bound_names));
    }

    pub(super) fn add_unchanged(&mut self, names: Vec<&str>) {
        match names[..] {
            [] => {}
            [only] => self.add(&format!("UNCHANGED {only}")),
            _ => self.add(&format!("UNCHANGED <<{}>>", with_commas(names))),
        }
    }

    /// Gives a value a name for all conjuncts that follow. Unlike a `LET`, this makes TLC work it out at once.
    fn bind(&mut self, variable: &str, value: &str) -> String {
        let name = format!("Now{}_{variable}", self.bound_names + 1);
        self.add(&format!("\\E {name} \\in {{{value}}} :"));
        self.bound_names += 1;
        name
    }
}

impl Writer<'_> {
    /// Adds the updates of some machines, in their order, and says that all else is unchanged.
    pub(super) fn add_updates(
        &self,
        machines: &[Vec<Branch>],
        conjuncts: &mut Conjuncts,
        span: Span,
    ) -> Result<(), ParseError> {
        let stages = Vec::from_iter(machines.iter().flat_map(|branches| self.stages(branches)));
        let last_stages =
            BTreeMap::from_iter(stages.iter().zip(0..).map(|(stage, number)| (stage.written, number)));
        let (mut changed, mut sent_on) = (Changed::new(), BTreeSet::new());
        for (stage, number) in stages.iter().zip(0..) {
            let mut cases = Vec::new();
            for &(condition, statement) in &stage.statements {
                let terms = Terms { writer: self, changed: &changed, span: statement.span().unwrap_or(span) };
                let mut checks = Vec::new();
                let value = terms.new_value(statement, condition.is_some(), &mut checks)?;
                for check in checks {
                    conjuncts
                        .add(&condition.map_or(check.clone(), |condition| format!("{condition} => {check}")));
                }
                cases.extend(value.map(|value| (condition, value)));
                sent_on.extend(statement.channel_sent_on());
            }
            let Some(id) = stage.written else { continue };
            let variable = &self.variables.all[id];
            let mut value = one_of(cases, changed.get(&id).unwrap_or(&variable.name));
            if last_stages[&stage.written] != number {
                changed.insert(id, conjuncts.bind(&variable.name, &value));
            } else {
                if let Shape::Queue(channel) = variable.shape
                    && self.model.channels[channel].is_unordered
                    && sent_on.contains(&channel)
                {
                    value = self.sorted(&value, variable.value_type);
                }
                conjuncts.add(&format!("{}' = {value}", variable.name));
                changed.insert(id, format!("{}'", variable.name));
            }
            if conjuncts.bound_names > MAX_BOUND_NAMES {
                return Err(too_long(span));
            }
            self.check_room_for(&conjuncts.text, span)?;
        }
        let kept = (0..self.variables.all.len()).filter(|id| !changed.contains_key(id));
        conjuncts.add_unchanged(kept.map(|id| self.variables.all[id].name.as_str()).collect());
        Ok(())
    }

    /// The statements of all branches, each branch's in their order, with those that can share a stage together.
    fn stages<'a>(&self, branches: &'a [Branch]) -> Vec<Stage<'a>> {
        let mut rests = Vec::from_iter(
            branches.iter().map(|(condition, command)| (condition.as_deref(), &command.statements[..])),
        );
        let mut stages = Vec::new();
        // The longest goes first, so that the others can join it for the writes that they all end with.
        while let Some([next, ..]) = rests.iter().map(|(_, rest)| *rest).max_by_key(|rest| rest.len()) {
            let mut stage = Stage { written: self.written_by(next), statements: Vec::new() };
            for (condition, rest) in &mut rests {
                if let [first, later @ ..] = rest
                    && self.written_by(first) == stage.written
                {
                    stage.statements.push((*condition, first));
                    *rest = later;
                }
            }
            stages.push(stage);
        }
        stages
    }

    fn written_by(&self, statement: &Statement) -> Option<TlaVariableId> {
        let variable = match statement {
            Statement::Update(update) => update.variable,
            Statement::Assign { target, .. } => *target.targets().first()?,
            Statement::Send { is_lost: true, .. } | Statement::Take { is_left_in_place: true, .. } => {
                return None;
            }
            Statement::Send { channel, .. } | Statement::Take { channel, .. } => {
                self.model.channels[*channel].length
            }
        };
        self.variables.holder_of(variable)
    }

    fn sorted(&self, messages: &str, value_type: Type) -> String {
        match value_type {
            Type::Enum(position) => format!("SortedAs({messages}, {})", self.variables.enums[position].name),
            _ => format!("Sorted({messages})"),
        }
    }
}

/// The value of the case whose condition holds, or else the value so far.
fn one_of(mut cases: Vec<(Option<&str>, String)>, so_far: &str) -> String {
    match &mut cases[..] {
        [(None, value)] => std::mem::take(value),
        [(Some(condition), value)] => format!("IF {condition} THEN {value} ELSE {so_far}"),
        _ => {
            let arms = cases
                .iter()
                .map(|(condition, value)| format!("{} -> {value} [] ", condition.unwrap_or("TRUE")));
            format!("CASE {}OTHER -> {so_far}", String::from_iter(arms))
        }
    }
}

impl Terms<'_> {
    /// The whole new value of the variable that a statement writes. `checks` gets what must be tested before.
    fn new_value(
        &self,
        statement: &Statement,
        is_joint: bool,
        checks: &mut Vec<String>,
    ) -> Result<Option<String>, ParseError> {
        let (model, written) = (self.writer.model, self.writer.written_by(statement));
        if let Statement::Send { channel, value, .. } = statement {
            self.check_message(*channel, value, written.is_some(), checks)?;
        }
        let Some(id) = written else { return Ok(None) };
        let (variable, current) = (&self.writer.variables.all[id], self.current(id));
        Ok(Some(match (statement, variable.shape) {
            (Statement::Update(Update { variable: machine, change, .. }), Shape::State) => {
                state_literal(model, model.machines[*machine].states.start + change.apply(0) as usize)
            }
            (Statement::Update(update), _) => {
                let value = folded_value(update, self.writer.ranges[update.variable].kept);
                self.assigned(id, &Expression::Variable(update.variable), &value, checks)?
            }
            (Statement::Assign { target, value, .. }, _) => self.assigned(id, target, value, checks)?,
            (Statement::Send { channel, value, .. }, shape) => {
                // A command's own condition leaves room for its sends, but not for those of the machines before it.
                if is_joint && self.changed.contains_key(&id) {
                    let length =
                        if shape == Shape::Signals { current.to_owned() } else { format!("Len({current})") };
                    checks.push(format!("{length} < {}", model.channels[*channel].capacity));
                }
                match shape {
                    Shape::Signals => format!("{current} + 1"),
                    _ => format!("Append({current}, {})", self.value(value, variable.value_type)?.text),
                }
            }
            (Statement::Take { .. }, Shape::Signals) => format!("{current} - 1"),
            (Statement::Take { position: 0, .. }, _) => format!("Tail({current})"),
            (Statement::Take { position, .. }, _) => format!("Without({current}, {})", position + 1),
        }))
    }

    fn assigned(
        &self,
        id: TlaVariableId,
        target: &Expression,
        value: &Expression,
        checks: &mut Vec<String>,
    ) -> Result<String, ParseError> {
        let variable = &self.writer.variables.all[id];
        let index = match target {
            Expression::Select(selection) => {
                let index = self.value(&selection.index, Type::Integer)?;
                let (text, last) = (index.text.clone(), selection.options.len() as i64 - 1);
                // TLC only warns of an `EXCEPT` that is out of range.
                if !index.is_within(Interval { low: 0, high: last }) || self.array_of(selection).is_none() {
                    let message = string(&format!("an index of {} is out of range", variable.name));
                    checks.push(format!(
                        "Assert({} \\in 0..{last}, {message})",
                        index.binding(Precedence::Sum)
                    ));
                }
                if self.array_of(selection).is_none() {
                    // A machine can change only its own variables, so this is `P[i].x` where `P` has one copy.
                    return self.assigned(id, &selection.options[0], value, checks);
                }
                text
            }
            _ if variable.shape == Shape::Array => (target.targets()[0] - variable.holds.start).to_string(),
            _ => {
                let value = self.value(value, variable.value_type)?;
                return Ok(if value.value_type == Type::Boolean {
                    value.binding(Precedence::Atom)
                } else {
                    value.text
                });
            }
        };
        let value = self.value(value, variable.value_type)?.text;
        Ok(format!("[{} EXCEPT ![{index}] = {value}]", self.current(id)))
    }

    /// A message must have a value that its channel carries, even if it is not stored.
    fn check_message(
        &self,
        channel: ChannelId,
        value: &Expression,
        is_stored: bool,
        checks: &mut Vec<String>,
    ) -> Result<(), ParseError> {
        let channel = &self.writer.model.channels[channel];
        let Some(range) = channel.range else { return Ok(()) };
        let message = self.value(value, Type::Integer)?;
        let is_plain = matches!(value, Expression::Number(_) | Expression::Variable(_));
        if !message.is_within(range) || !(is_stored || is_plain) {
            let low = self.number(INTEGERS.nearest_to(range.low))?.binding(Precedence::Atom);
            let high = self.number(INTEGERS.nearest_to(range.high))?.binding(Precedence::Atom);
            let complaint = string(&format!("a message on {} is out of range", channel.name));
            checks.push(format!(
                "Assert({} \\in {low}..{high}, {complaint})",
                message.binding(Precedence::Sum)
            ));
        }
        Ok(())
    }
}
