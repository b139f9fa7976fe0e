//! Guards and updates that are written as if they were part of an event's name.

use std::collections::HashSet;

use super::in_words::{has_changing_mark, is_changing_verb, update_in_words};
use super::usage::{Usage, Usages};
use super::{Variables, possible_names};
use crate::fsm::notation::action::{Action, Update, gaps};
use crate::fsm::notation::chart::Chart;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::declarations::first_index;
use crate::fsm::notation::label::{Label, in_brackets, split_guard};
use crate::fsm::notation::processes::Part;
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::spellings::expression;
use crate::fsm::notation::words::{after_word, is_word_character, outside, split, split_once};
use crate::source::{ParseErrors, Span};
use crate::util::identifier::letters_and_digits;
use crate::util::wording::quoted;

const COMPARISONS: &[&str] = &["==", "!=", "<=", ">=", "<", ">"];
const DIVIDERS: [char; 8] = [' ', ',', ';', ':', '&', '-', '>', '/'];

/// Some names, which are recognised in any letter case and after any `ctx.`.
struct Names(HashSet<String>);

impl Names {
    fn of(names: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let letters =
            names.map(|name| letters_and_digits(name.as_ref().rsplit('.').next().unwrap_or_default()));
        Self(letters.filter(|letters| !letters.is_empty()).collect())
    }

    fn are_in(&self, text: &str) -> bool {
        !self.0.is_empty() && possible_names(text).iter().any(|name| self.0.contains(name))
    }
}

fn labels(chart: &mut Chart) -> impl Iterator<Item = &mut Label> {
    chart.nodes.iter_mut().flat_map(|node| &mut node.arrows).map(|arrow| &mut arrow.label)
}

fn unquoted_event(label: &Label) -> Option<String> {
    if label.is_event_quoted { None } else { label.event.clone() }
}

/// Each way to cut a text into an event and what follows it, with the shortest event first.
fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let marks = outside(text).filter(|&at| b",;:".contains(&text.as_bytes()[at])).take(1);
    let later =
        marks.chain(gaps(text)).map(|at| (text[..at].trim_end_matches(DIVIDERS), text[at + 1..].trim()));
    [("", text)].into_iter().chain(in_brackets(text, ['(', ')'])).chain(later)
}

/// The event, and the guard over some of these variables that is written with it.
fn hidden_guard(text: &str, has_actions: bool, variables: &Names) -> Option<(String, String)> {
    let is_formal = |part: &str| {
        let has_mark = part.contains(['<', '>', '=', '!', '&', '|', '≤', '≥', '≠'])
            || after_word(part.trim(), "not").is_some();
        // Where no update follows, `gear = HIGH` may as well be one.
        has_mark
            && (has_actions || !has_changing_mark(part))
            && variables.are_in(part)
            && expression(part).is_ok()
    };
    let bracket =
        outside(text).find(|&at| text.as_bytes()[at] == b'[' && !text[..at].ends_with(is_word_character));
    if let Some(at) = bracket
        && let Some((guard, rest)) = first_index(&text[at..])
        && variables.are_in(guard)
    {
        return Some((format!("{} {rest}", &text[..at]), guard.to_owned()));
    }
    let spaced = format!(" {text}");
    let in_words = split_once(&spaced, &[" if ", " when "]).map(|(event, _, guard)| (event, guard));
    let (event, guard) = in_words
        .filter(|(_, guard)| variables.are_in(guard))
        .or_else(|| split_guard(text, &is_formal))
        .or_else(|| cuts(text).find(|(event, guard)| is_formal(guard) && !variables.are_in(event)))?;
    Some((event.to_owned(), guard.to_owned()))
}

/// Whether a comparison in a text has one of these variables on a side.
fn compares(text: &str, variables: &Names) -> bool {
    let text =
        text.replace("->", " ").replace("=>", " ").replace("<-", " ").replace('≤', "<").replace('≥', ">");
    COMPARISONS.iter().flat_map(|mark| text.match_indices(mark)).take(8).any(|(at, mark)| {
        let sides =
            [text[..at].split_whitespace().next_back(), text[at + mark.len()..].split_whitespace().next()];
        sides.into_iter().flatten().any(|side| variables.are_in(side))
    })
}

/// Divides `acked < sent and user is admin`, which was taken for one piece of prose, and tells whether it did.
fn split_at_words(atom: &mut Condition, variables: &Names) -> bool {
    let Condition::Flag(text, truth) = &*atom else { return false };
    let alternatives =
        Vec::from_iter(split(text, &[" or "]).into_iter().map(|all| split(all, &[" and "]).join(" && ")));
    let joined = alternatives.join(" || ");
    if joined == *text || !compares(text, variables) {
        return false;
    }
    let Some(parts) = Condition::parse(&joined) else { return false };
    *atom = if *truth { parts } else { parts.negated() };
    true
}

/// The actions in a text, if all are updates and one is of these variables.
fn updates_of(
    text: &str,
    span: Span,
    variables: &Names,
    in_words: &dyn Fn(&str) -> Option<Update>,
) -> Option<Vec<Action>> {
    let mut actions = Action::list(text, span);
    let mut has_variable = false;
    for action in &mut actions {
        let update = action.update.take().or_else(|| in_words(&action.text))?;
        has_variable |= variables.are_in(&update.target()?);
        action.update = Some(update);
    }
    has_variable.then_some(actions)
}

/// Whether an event's name seems to say that one of these variables changes: `fail (tries + 1)`, `fail, tries raised`
/// or `fail/double tries`.
fn tells_of_change(text: &str, variables: &Names) -> bool {
    let is_summed = text
        .split_once('+')
        .and_then(|(left, _)| left.split_whitespace().next_back())
        .is_some_and(|left| variables.are_in(left));
    let is_after_slash =
        text.split_once('/').is_some_and(|(_, rest)| rest.trim().contains(' ') && variables.are_in(rest));
    let (verbs, others): (Vec<_>, Vec<_>) =
        text.split(|mark| !is_word_character(mark)).partition(|word| is_changing_verb(word));
    is_summed || is_after_slash || (!verbs.is_empty() && variables.are_in(&others.join(" ")))
}

impl Variables<'_> {
    /// Takes `timeout, tries < MAX` and the like for an event and a guard, and tells whether there was any.
    pub(super) fn find_hidden_guards(
        &mut self,
        parts: &mut [Part],
        usages: &Usages,
        errors: &mut ParseErrors,
    ) -> bool {
        let mut written = Vec::from_iter(self.all.iter().map(|variable| variable.name.clone()));
        written.extend(self.channels.iter().map(|channel| channel.name.clone()));
        written.extend(usages.all.iter().filter(|usage| usage.is_written()).map(|usage| usage.name.clone()));
        for event in parts
            .iter_mut()
            .flat_map(|part| labels(&mut part.chart))
            .filter_map(|label| unquoted_event(label))
        {
            if event.contains("++") || event.contains("+=") {
                written.extend(cuts(&event).find_map(|(_, rest)| Update::parse(rest)?.target()));
            }
        }
        let (variables, mut found) = (Names::of(written.iter()), false);
        for label in parts.iter_mut().flat_map(|part| labels(&mut part.chart)) {
            let Some(text) = unquoted_event(label).filter(|text| variables.are_in(text)) else { continue };
            if let Some((event, guard)) = hidden_guard(&text, !label.actions.is_empty(), &variables) {
                label.add_guard(&guard, label.guard_span, errors);
                label.set_event(&event);
                found = true;
            } else if compares(&text, &variables) {
                let message = format!(
                    "{} is taken as the name of an event, though it compares a variable",
                    quoted(&text)
                );
                let help = "Put the guard in square brackets: `event [tries < 3]`.";
                self.remarks.push(not_held(label.guard_span, message, help));
            }
        }
        for guard in
            parts.iter_mut().flat_map(|part| labels(&mut part.chart)).filter_map(|label| label.guard.as_mut())
        {
            guard.change_atoms(&mut |atom| found |= split_at_words(atom, &variables));
        }
        found
    }

    /// Takes `fail, tries++` and the like for an event and an update, and tells whether there was any.
    pub(super) fn find_hidden_updates(&mut self, parts: &mut [Part], usages: &Usages) -> bool {
        let declared_or = |is_wanted: &dyn Fn(&Usage) -> bool| {
            let used = usages.all.iter().filter(|usage| is_wanted(usage)).map(|usage| &usage.name);
            Names::of(self.all.iter().map(|variable| &variable.name).chain(used))
        };
        let is_tested = |usage: &Usage| usage.is_compared || self.watched.contains(&usage.name);
        let written = declared_or(&Usage::is_written);
        let read = declared_or(&|usage| is_tested(usage) || usage.is_flag);
        // "clear error" is a usual name for an event, so an unknown called `error` is not enough to doubt it.
        let variables = declared_or(&|usage| is_tested(usage) || (usage.is_flag && usage.is_written()));
        let (mut remarks, mut loose) = (Vec::new(), Vec::new());
        for label in parts.iter_mut().flat_map(|part| labels(&mut part.chart)) {
            let span = label.guard_span;
            if let Some(guard) = &label.doubtful_guard
                && label.actions.is_empty()
                && written.are_in(guard)
            {
                let message = format!("{} is taken as a guard, and may be meant as an update", quoted(guard));
                remarks.push(not_held(
                    span,
                    message,
                    "Put a guard in square brackets, and an update after a `/`.",
                ));
            }
            let Some(text) = label.event.clone().filter(|text| read.are_in(text)) else { continue };
            // In `reset tries / tries = 0`, the words only describe the update.
            let explicit =
                Names::of(label.actions.iter().filter_map(|action| action.update.as_ref()?.target()));
            let in_words = |words: &str| {
                let update = update_in_words(words, &|name| usages.holds(name, self))?;
                update
                    .target()
                    .is_some_and(|target| variables.are_in(&target) && !explicit.are_in(&target))
                    .then_some(update)
            };
            let hidden = cuts(&text)
                .find_map(|(event, rest)| Some((event, updates_of(rest, span, &read, &in_words)?)));
            match hidden {
                // Names in quotes are written by programs too, and only `"fail / tries++"` is plainly a whole label.
                Some((event, actions))
                    if !label.is_event_quoted || (!event.is_empty() && text.contains(['/', ','])) =>
                {
                    let message = format!(
                        "the name of the event {} has an update in it, which is taken to run",
                        quoted(&text)
                    );
                    let help = format!(
                        "Put a `/` before it: {}.",
                        quoted(format!("{event} / {}", actions[0].text).trim())
                    );
                    remarks.push(not_held(span, message, &help));
                    label.actions.splice(..0, actions);
                    label.set_event(event);
                }
                _ if label.is_event_quoted => {}
                _ => {
                    // With nothing else to write it, `yes, strict=true (stop)` tests the variable.
                    let is_marked = has_changing_mark(&text.replace(" -- ", " "))
                        && (written.are_in(&text) || text.contains('+'));
                    if is_marked || (tells_of_change(&text, &written) && !explicit.are_in(&text)) {
                        loose.push(Action { text, span, is_aside: true, ..Action::default() });
                    }
                }
            }
        }
        let found = !remarks.is_empty() || !loose.is_empty();
        self.remarks.append(&mut remarks);
        parts[0].chart.loose_actions.append(&mut loose);
        found
    }
}
