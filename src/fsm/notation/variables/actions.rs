//! Gives each action and receive its meaning, or says what is lost if it has none.

use std::collections::HashSet;

use super::in_words::{is_reading_verb, only_reads, verb_and_names};
use super::resolve::{Resolver, Unresolved};
use super::usage::lone_name;
use super::{Owner, Site, Variables};
use crate::fsm::expression::{Operator, Syntax, UpdateSyntax};
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::condition::number;
use crate::fsm::notation::expression_text::{expression_text, path_of};
use crate::fsm::notation::messages::Receive;
use crate::fsm::notation::remarks::{inferred, not_held};
use crate::fsm::notation::spellings::{assignment, expression, plain_update};
use crate::fsm::notation::words::is_word_character;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::{listed, quoted};

/// How many actions that change nothing are remembered for the note about them.
const MAX_NOTED: usize = 100;

const HOW_TO_UPDATE: &str = "Write it after the `/` of an arrow or of `entry /`, as an expression over what is declared: `n = 0`, `n += step`.";

/// An update of any form as an assignment of an expression.
pub(in crate::fsm::notation) fn as_syntax(update: &Update) -> UpdateSyntax {
    match update {
        Update::Expression(syntax) => syntax.clone(),
        Update::Constant(name, op, value) => {
            let operator = match *op {
                "inc" => Some(Operator::Add),
                "dec" => Some(Operator::Subtract),
                _ => None,
            };
            UpdateSyntax::Assign { target: path_of(name), operator, value: Syntax::Number(number(value)) }
        }
    }
}

impl Variables<'_> {
    /// Leaves each site the updates that the model holds.
    pub(super) fn understand_actions(
        &mut self,
        sites: &mut [Site],
        loose: &[Action],
        errors: &mut ParseErrors,
    ) {
        for site in sites.iter_mut() {
            if let Some(receive) = &mut site.receive {
                self.understand_receive(receive, site.owner, site.span, errors);
            }
        }
        let mut not_run = Vec::new();
        for site in sites.iter_mut() {
            for action in site.actions.iter_mut() {
                let understood = self.understand_update(action, site.owner, errors);
                if understood.is_none() {
                    not_run.push(action.clone());
                }
                action.update = understood;
            }
        }
        self.note_not_run(not_run.iter().chain(loose));
        for site in sites {
            let is_lost = |target: String| {
                self.find(&target, site.owner).is_some_and(|position| self.all[position].is_lost)
            };
            site.actions.retain(|action| {
                action.mark.is_some()
                    || action.update.as_ref().is_some_and(|update| !update.target().is_some_and(is_lost))
            });
        }
    }

    fn understand_receive(
        &mut self,
        receive: &mut Receive,
        owner: Owner,
        span: Span,
        errors: &mut ParseErrors,
    ) {
        if matches!(&*receive.argument, "" | "_") {
            return receive.argument.clear();
        }
        let mut resolver = Resolver::new(self, owner);
        let (message, help) = match expression(&receive.argument).map(|syntax| resolver.expression(&syntax)) {
            Ok(Ok(syntax)) => {
                let is_target = matches!(syntax, Syntax::Path(_));
                for (order, position) in resolver.met.into_iter().enumerate() {
                    self.all[position].is_kept = true;
                    self.all[position].is_written |= is_target && order == 0;
                }
                receive.argument = expression_text(&syntax, &|state| format!("in({})", state.name()));
                return;
            }
            Ok(Err(unresolved)) => self.explain(unresolved, false),
            Err(error) => (error.message, error.help),
        };
        errors.add(|| ParseError::new(span, message, help));
    }

    /// The update that the model holds for an action, if there is one.
    fn understand_update(
        &mut self,
        action: &Action,
        owner: Owner,
        errors: &mut ParseErrors,
    ) -> Option<Update> {
        if let Some(Update::Constant(name, op, value)) = &action.update
            && let Some(position) = self.find(self.usual_spelling(name), owner)
            && self.all[position].is_plain()
        {
            let known = &mut self.all[position];
            known.is_written = true;
            known.may_be_negative |=
                value.as_i64().is_some_and(|value| if *op == "dec" { value > 0 } else { value < 0 });
            return Some(Update::Constant(known.name.clone(), op, value.clone()));
        }
        let written = as_syntax(action.update.as_ref()?);
        let mut resolver = Resolver::new(self, owner);
        let update = match resolved(&written, &mut resolver, self) {
            Ok(update) => update?,
            Err(Unresolved::Unknown(_)) if matches!(written, UpdateSyntax::Assign { .. }) => return None,
            Err(unresolved) => {
                let (message, help) = self.explain(unresolved, false);
                errors.add(|| ParseError::new(action.span, message, help));
                return None;
            }
        };
        let met = resolver.met;
        let UpdateSyntax::Assign { target, operator, value } = &update else {
            self.keep(&met);
            return Some(Update::Expression(update));
        };
        let (&position, read) = met.split_first()?;
        if target.segments.len() > 1 {
            let message = format!(
                "{} belongs to another process, which alone can change it",
                quoted(&self.all[position].name)
            );
            errors.add(|| ParseError::new(action.span, message, "To share it, declare it before `process`."));
            return None;
        }
        // An input keeps no value that an update could read or change.
        if !self.matters(position) || met.iter().any(|&other| self.all[other].declares("input")) {
            return None;
        }
        self.keep(read);
        let known = &mut self.all[position];
        known.is_written = true;
        known.may_be_negative |= *operator == Some(Operator::Subtract);
        let op = match operator {
            None => Some("set"),
            Some(Operator::Add) => Some("inc"),
            Some(Operator::Subtract) => Some("dec"),
            Some(_) => None,
        };
        Some(match (op, value) {
            (Some(op), Syntax::Number(value)) if known.is_plain() && known.holds_integers() => {
                Update::Constant(known.name.clone(), op, (*value).into())
            }
            _ => Update::Expression(update),
        })
    }

    fn keep(&mut self, positions: &[usize]) {
        for &position in positions {
            self.all[position].is_kept = true;
        }
    }

    /// Whether a variable's value can decide anything.
    fn matters(&self, position: usize) -> bool {
        let known = &self.all[position];
        known.is_read || known.is_needed || known.declared.is_some() || self.watched.contains(&known.name)
    }

    /// The variables that a text names and that matter.
    fn named_in(&self, text: &str) -> Vec<usize> {
        self.mentioned(text).into_iter().filter(|&position| self.matters(position)).collect()
    }

    /// The variables that matter and that an action seems to change.
    fn changed_by(&self, action: &Action) -> Vec<usize> {
        if let Some(target) = action.update.as_ref().and_then(Update::target) {
            return self.named_in(&target);
        }
        let text = plain_update(&action.text);
        let subject = assignment(&text).map_or(&*text, |(target, ..)| target);
        let mut changed = self.named_in(subject);
        for word in subject.split(|mark| !is_word_character(mark)) {
            if let Some((verb, [name, _])) = verb_and_names(word)
                && !verb.is_empty()
                && !is_reading_verb(verb)
            {
                changed.extend(self.named_in(&name));
            }
        }
        changed
    }

    /// Says what follows from each action that is not run.
    fn note_not_run<'t>(&mut self, actions: impl Iterator<Item = &'t Action>) {
        let (mut harmless, mut reported, mut seen) = (Vec::<&Action>::new(), HashSet::new(), HashSet::new());
        for action in actions {
            let text = &action.text;
            let is_reading = only_reads(text);
            let changed = if is_reading { Vec::new() } else { self.changed_by(action) };
            let is_message = text.contains(['(', '?', '!']) && self.mentioned_channel(text).is_some();
            let may_do_more =
                action.update.is_none() && !action.is_aside && !is_reading && !self.named_in(text).is_empty();
            for &position in changed.iter().filter(|&&position| reported.insert(position)) {
                self.lose(position, action);
            }
            if !changed.is_empty() || action.is_aside || !seen.insert(&action.text) {
                continue;
            }
            if is_message || may_do_more {
                let message = format!("{} cannot be followed, so it is left out", quoted(&action.text));
                let help = if is_message {
                    "A send is `channel!value`, and a receive, `channel?x`, stands before the guard."
                } else {
                    HOW_TO_UPDATE
                };
                self.remarks.push(not_held(action.span, message, help));
            } else if harmless.len() < MAX_NOTED {
                harmless.push(action);
            }
        }
        if let Some(first) = harmless.first() {
            let message = format!(
                "no variable is taken to be changed by {}",
                listed(harmless.iter().map(|action| quoted(&action.text)), "or")
            );
            self.remarks.push(inferred(
                first.span,
                message,
                "If one is, write that as an update: `n++`, `n = 0`.",
            ));
        }
    }

    /// Makes an input of a variable that an action changes unknowably, unless something needs its value.
    fn lose(&mut self, position: usize, action: &Action) {
        let known = &mut self.all[position];
        let has_direction = known.declares("monotonic");
        known.is_lost =
            known.is_plain() && !known.is_kept && !has_direction && !self.watched.contains(&known.name);
        known.is_written = true;
        let instead = if known.is_lost { "it may have any value at each step" } else { "that is left out" };
        let message = format!(
            "what {} does to {} cannot be followed, so {instead}",
            quoted(&action.text),
            quoted(&known.name)
        );
        self.remarks.push(not_held(action.span, message, HOW_TO_UPDATE));
    }

    /// Makes the updates that run at the start part of the first values, and tells whether all of them can be.
    pub(in crate::fsm::notation) fn fold_into_first_values(&mut self, updates: &[(Owner, &Update)]) -> bool {
        let before = Vec::from_iter(self.all.iter().map(|known| known.first_value.clone()));
        let can_fold = updates.iter().all(|&(owner, update)| self.fold(owner, update).is_some());
        if !can_fold {
            for (known, first_value) in self.all.iter_mut().zip(before) {
                known.first_value = first_value;
            }
        }
        can_fold
    }

    fn fold(&mut self, owner: Owner, update: &Update) -> Option<()> {
        let position = self.find(&update.target()?, owner)?;
        let known = &self.all[position];
        let keys = self.keys(known);
        let has_copies = owner.is_some_and(|owner| self.processes[owner].copies.is_some());
        if known.is_array() || (has_copies && known.owner.is_none()) {
            return None;
        }
        let value = match update {
            Update::Constant(_, "set", value) if !known.holds_integers() => (number(value) != 0).into(),
            Update::Constant(_, op, value) => {
                let value = match *op {
                    "set" => number(value),
                    "inc" => keys["init"].as_i64()?.checked_add(number(value))?,
                    _ => keys["init"].as_i64()?.checked_sub(number(value))?,
                };
                let is_outside = keys["min"].as_i64().is_some_and(|min| value < min)
                    || keys["max"].as_i64().is_some_and(|max| value > max);
                if is_outside {
                    return None;
                }
                value.into()
            }
            Update::Expression(UpdateSyntax::Assign { operator: None, value, .. }) => {
                let is_fixed = |name: &String| {
                    known.values.contains(name) || (self.is_constant(name) && known.holds_integers())
                };
                lone_name(value).filter(is_fixed)?.into()
            }
            Update::Expression(_) => return None,
        };
        self.all[position].first_value = Some(value);
        Some(())
    }
}

/// An update with its names looked up, or `None` if it is about no variable or channel of the model.
fn resolved(
    update: &UpdateSyntax,
    resolver: &mut Resolver,
    variables: &Variables,
) -> Result<Option<UpdateSyntax>, Unresolved> {
    Ok(match update {
        UpdateSyntax::Assign { target, operator, value } => match resolver.variable(target)? {
            Some(target) => {
                Some(UpdateSyntax::Assign { target, operator: *operator, value: resolver.expression(value)? })
            }
            None => None,
        },
        UpdateSyntax::Send { channel, value } if variables.has_channel(&channel.name()) => {
            let value = value.as_ref().map(|value| resolver.expression(value)).transpose()?;
            Some(UpdateSyntax::Send { channel: channel.clone(), value })
        }
        UpdateSyntax::Send { .. } => None,
    })
}
