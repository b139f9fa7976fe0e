//! Gives each part of a guard its meaning.

use std::collections::{HashMap, HashSet};

use super::assumed::words_of;
use super::in_words::verb_and_names;
use super::resolve::{Resolver, Unresolved};
use super::usage::{add_names, lone_name};
use super::{Owner, Site, Variable, Variables};
use crate::fsm::expression::{Operator, Syntax};
use crate::fsm::inputs::MAX_VALUES_TRIED;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::expression_text::{expression_text, path_of};
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::spellings::expression;
use crate::fsm::notation::words::{is_word_character, variable};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::identifier::letters_and_digits;
use crate::util::wording::quoted;

/// The expression that a comparison, a flag or a state stands for, or else why the text is none.
pub(super) fn syntax_of(atom: &Condition, variables: &Variables) -> Result<Syntax, (String, String)> {
    let parsed = |text: &str| expression(text).map_err(|error| (error.message, error.help));
    match atom {
        Condition::Flag(text, _) if !variables.all_named(text).is_empty() => Ok(Syntax::Path(path_of(text))),
        Condition::Flag(text, _) => parsed(text),
        Condition::Compare(name, op, value) if variable(name).is_some() => {
            parsed(&format!("{name} {op} {value}"))
        }
        Condition::In(state) if variables.states.find(state, None).is_empty() => {
            parsed(&format!("in({state})"))
        }
        _ => Ok(atom.to_syntax()),
    }
}

/// An atom as it is written, whether or not it is negated.
fn text_of(atom: &Condition) -> String {
    match atom {
        Condition::Compare(name, op, value) => format!("{name} {op} {value}"),
        Condition::In(state) => format!("in({state})"),
        Condition::Flag(text, _) => text.clone(),
        _ => String::new(),
    }
}

impl Variables<'_> {
    /// `n < MAX` compares with a number if `MAX` is a variable that is declared with one, and no action names it.
    pub(super) fn put_in_fixed_variables(&self, sites: &mut [Site]) {
        let actions = sites.iter().flat_map(|site| site.actions.iter());
        let targets = sites.iter().filter_map(|site| Some(&*site.receive.as_ref()?.argument));
        let subjects = actions.flat_map(|action| action.text.split('=').take(1)).chain(targets);
        let words = subjects.flat_map(|subject| subject.split(|mark| !is_word_character(mark)));
        let mut changed = HashSet::new();
        for word in words {
            changed.insert(letters_and_digits(word));
            changed.extend(verb_and_names(word).map(|(_, [name, _])| letters_and_digits(&name)));
        }
        let is_fixed = |known: &&Variable| {
            known.is_plain() && !known.is_input() && !changed.contains(&letters_and_digits(&known.name))
        };
        let is_shared = |known: &&Variable| known.owner.is_none() && self.all_named(&known.name).len() == 1;
        let fixed = self.all.iter().filter(is_shared).filter(is_fixed);
        let values = HashMap::<&str, i64>::from_iter(
            fixed.filter_map(|known| Some((&*known.name, known.declared.as_ref()?["init"].as_i64()?))),
        );
        for guard in sites.iter_mut().filter_map(|site| site.guard.as_mut()) {
            guard.put_in(&|name| values.get(name).copied());
        }
    }

    /// Gives a comparison or a flag that names a plain variable that variable's usual name, and tells whether it does.
    pub(super) fn respell_plain(&self, atom: &mut Condition, owner: Owner) -> bool {
        let (Condition::Compare(name, ..) | Condition::Flag(name, _)) = atom else { return false };
        let found = self.find(self.usual_spelling(name), owner).map(|position| &self.all[position]);
        let Some(known) = found.filter(|known| known.is_of_model && known.is_plain()) else { return false };
        name.clone_from(&known.name);
        true
    }

    /// A resolved expression in the form of version 1, if it has one.
    pub(super) fn simplest(&self, syntax: Syntax, owner: Owner, truth: bool) -> Condition {
        let is_integer = |side: &Syntax| {
            let position = lone_name(side).and_then(|name| self.find(&name, owner));
            position.is_some_and(|position| self.all[position].holds_integers())
        };
        let mut condition = match &syntax {
            Syntax::In(path)
                if self.processes.is_empty() && self.states.is_unique(&path.name()) && !path.has_index() =>
            {
                Some(Condition::In(path.name()))
            }
            Syntax::Chain(left, rest) => match (&**left, &rest[..]) {
                (side, &[(Operator::Compare(_), Syntax::Number(_))])
                | (Syntax::Number(_), [(Operator::Compare(_), side)])
                    if is_integer(side) =>
                {
                    Condition::parse(&expression_text(&syntax, &|_| String::new()))
                        .filter(Condition::compares)
                }
                _ => None,
            },
            _ => None,
        }
        .unwrap_or(Condition::Expression(syntax));
        if !truth {
            condition = condition.negated();
        }
        condition
    }

    pub(super) fn understand_guard(&mut self, site: &mut Site, errors: &mut ParseErrors) {
        let Some(guard) = &mut site.guard else { return };
        let (owner, span) = (site.owner, site.span);
        guard.change_atoms(&mut |atom| {
            if !self.respell_plain(atom, owner) {
                self.understand_atom(atom, owner, span, errors);
            }
        });
        self.note_reads(guard, owner, span);
    }

    fn understand_atom(&mut self, atom: &mut Condition, owner: Owner, span: Span, errors: &mut ParseErrors) {
        let mut resolver = Resolver::new(self, owner);
        let mut cause = "";
        let unknown_name;
        match syntax_of(atom, self).map(|syntax| resolver.expression(&syntax)) {
            // Without processes, `true` and `false` are the two answers to a question, as they are out of a choice.
            Ok(Ok(syntax))
                if resolver.touches_model || (!self.processes.is_empty() && lone_name(&syntax).is_none()) =>
            {
                for position in resolver.met {
                    self.all[position].is_read = true;
                    self.all[position].is_compared = true;
                }
                *atom = self.simplest(syntax, owner, !matches!(atom, Condition::Flag(_, false)));
                return;
            }
            Ok(Err(Unresolved::Misused(message, help))) => {
                errors.add(|| ParseError::new(span, message, help))
            }
            Ok(Err(Unresolved::Unknown(name))) if !text_of(atom).contains(" is ") => {
                unknown_name = format!(", since {} is not declared", quoted(&name));
                cause = &unknown_name;
            }
            _ => {}
        }
        let text = text_of(atom);
        let is_state = matches!(atom, Condition::In(_)) || text.contains("in(");
        if matches!(atom, Condition::In(_)) {
            *atom = Condition::Flag(text.clone(), true);
        }
        let is_channel = text.contains(['(', '?', '.']) && self.mentioned_channel(&text).is_some();
        let is_self =
            owner.is_some() && text.split(|mark| !is_word_character(mark)).any(|word| word == "self");
        // `triesLeft()` is about `tries`, and in `gear == LOW || HIGH` the last word is about `gear`.
        let words = if text.ends_with("()") { words_of(&text).join(" ") } else { text.clone() };
        let is_about_model = !self.mentioned(&words).is_empty()
            || self.symbols.contains_key(&text)
            || is_channel
            || is_self
            || (is_state && !cause.is_empty());
        let is_reported =
            || self.remarks.last().is_some_and(|last| last.span == span && last.evidence["guard"] == text);
        if is_about_model && !is_reported() {
            let message = format!(
                "the guard {} cannot be followed{cause}, so it is taken to be true or false at each step",
                quoted(&text)
            );
            let help = "Write it as an expression over what is declared, such as `tries < 3` or `in(Busy)`.";
            let mut remark = not_held(span, message, help);
            remark.evidence["guard"] = text.into();
            self.remarks.push(remark);
        }
        // An array or an enum cannot be read as a flag or a number, so an input of another name stands for it.
        if let Condition::Compare(name, ..) | Condition::Flag(name, _) = atom
            && self.all_named(name).iter().any(|&position| self.all[position].is_array())
        {
            *name = format!("{name}[]");
        }
    }

    /// An expression is tried for each value of its inputs. Where those are too many, an unknown stands for it.
    pub(super) fn give_up_wide_inputs(&mut self, site: &mut Site) {
        let Some(guard) = site.guard.as_mut().filter(|guard| guard.has_expression()) else { return };
        guard.change_atoms(&mut |atom| {
            let Condition::Expression(syntax) = &*atom else { return };
            let Some(input) = self.too_wide_input(syntax, site.owner) else { return };
            let text = expression_text(syntax, &|state| format!("in({})", state.name()));
            let message = format!(
                "the guard {} is taken to be true or false at each step, since {} may have too many values",
                quoted(&text),
                quoted(&input)
            );
            self.remarks.push(not_held(
                site.span,
                message,
                "Declare narrow bounds for it, as in `input level 0..100`.",
            ));
            *atom = Condition::Flag(text, true);
        });
        self.note_reads(guard, site.owner, site.span);
    }

    fn too_wide_input(&self, syntax: &Syntax, owner: Owner) -> Option<String> {
        let mut names = Vec::new();
        add_names(syntax, &mut names);
        let variables = Vec::from_iter(
            names.iter().filter_map(|name| self.find(name, owner)).map(|position| &self.all[position]),
        );
        // A variable that is only compared with a constant need not be tried value by value.
        if let (Syntax::Chain(left, rest), [only]) = (syntax, &variables[..])
            && let [(Operator::Compare(_), right)] = &rest[..]
            && [&**left, right].iter().any(|side| lone_name(side).as_ref() == Some(&only.name))
        {
            return None;
        }
        let is_wide = |known: &&Variable| {
            let keys = self.keys(known);
            let span = keys["max"].as_i64().zip(keys["min"].as_i64()).map(|(max, min)| max.abs_diff(min));
            keys["max"].is_null()
                || keys["min"].is_null()
                || span.is_some_and(|span| span >= MAX_VALUES_TRIED)
        };
        variables
            .into_iter()
            .filter(|known| known.is_input() && known.holds_integers())
            .find(is_wide)
            .map(|known| known.name.clone())
    }

    /// Notes what the comparisons and flags of a guard read, and adds an input for each name that is no variable.
    pub(super) fn note_reads(&mut self, guard: &Condition, owner: Owner, span: Span) {
        let is_compared = guard.compares();
        guard.for_each_atom(&mut |atom| {
            let (Condition::Compare(name, ..) | Condition::Flag(name, _)) = atom else { return };
            let position = self
                .find(name, owner)
                .unwrap_or_else(|| self.add(Variable { name: name.clone(), span, ..Variable::default() }));
            let known = &mut self.all[position];
            known.is_read = true;
            known.is_compared |=
                is_compared && (matches!(atom, Condition::Compare(..)) || variable(name).is_some());
            if let Condition::Compare(_, op, value) = atom {
                known.is_integer |= value.is_number();
                // `n < 0` asks about the negatives too.
                known.may_be_negative |=
                    value.as_i64().is_some_and(|value| value < i64::from(matches!(*op, "<" | ">=")));
            }
        });
    }
}
