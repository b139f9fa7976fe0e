//! The marks that labels have: `/ cost 8`, `/ weight 3`, and `entry / lock` where `lock` acquires a resource.

use super::{Mark, Marked, Moment, Quantity, has_amount};
use crate::fsm::notation::action::Action;
use crate::fsm::notation::chart::{Arrow, Chart, NodeId, ROOT};
use crate::fsm::notation::label::Label;
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::words::{inside, name};
use crate::source::{ParseError, ParseErrors};
use crate::util::wording::quoted;

/// How much of an arrow's text is searched for an amount that was not read.
const MAX_SEARCHED_BYTES: usize = 1000;

impl Quantity {
    /// The words with which an action may give it.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Cost => &["cost", "costs"],
            Self::Weight => &["weight", "probability", "prob", "chance", "p"],
        }
    }

    /// The rest of `cost 8`, `cost: 8` or `cost(8)`.
    fn written_in(self, action: &Action) -> Option<&str> {
        let (word, rest) = action.text.split_at(action.text.find([' ', ':', '('])?);
        if action.update.is_some() || !self.words().contains(&&*word.to_lowercase()) {
            return None;
        }
        let rest = rest.trim_start_matches([' ', ':']);
        Some(inside(rest, ['(', ')']).unwrap_or(rest))
    }

    /// Whether a text seems to give one, as `road (cost = 8)` and `drop 10%` do.
    fn is_hinted_in(self, text: &str) -> bool {
        let text = text.to_lowercase();
        let is_before_number = |(at, word): (usize, &str)| {
            let rest = text[at + word.len()..].trim_start_matches([' ', ':', '=', '(', '$', '.']);
            let is_own_word = !text[..at].ends_with(|mark: char| mark.is_alphanumeric() || mark == '_');
            let is_comparison = text[at + word.len()..].trim_start().starts_with("==");
            let is_name = word == "p" && !text[at + 1..].trim_start().starts_with('=');
            is_own_word && !is_comparison && !is_name && rest.starts_with(|mark: char| mark.is_ascii_digit())
        };
        let is_percentage = |(at, _)| text[..at].ends_with(|mark: char| mark.is_ascii_digit());
        self.words().iter().any(|word| text.match_indices(word).any(is_before_number))
            || (self == Self::Weight && text.match_indices('%').any(is_percentage))
    }
}

impl Marked {
    pub(super) fn read_amounts(&self, chart: &mut Chart, errors: &mut ParseErrors) {
        for quantity in
            [Quantity::Cost, Quantity::Weight].into_iter().filter(|&known| self.needs.reads(known))
        {
            for arrow in chart.nodes.iter_mut().flat_map(|node| &mut node.arrows) {
                let mut is_repeated = false;
                for action in &mut arrow.label.actions {
                    let Some(written) = quantity.written_in(action) else { continue };
                    match self.needs.amount(written) {
                        Some(amount) if !is_repeated => {
                            *action = Mark::Amount(quantity, amount).into_action(action.span)
                        }
                        _ => errors.add(|| {
                            let word = quantity.word();
                            let message =
                                format!("{} is no number, or repeats a {word}", quoted(&action.text));
                            ParseError::new(
                                action.span,
                                message,
                                format!("Write it once, as `{word} 3`, with no unit."),
                            )
                        }),
                    }
                    is_repeated = true;
                }
            }
        }
    }

    /// An amount in some other form must not count as 1 in silence.
    pub(super) fn note_unread_amounts(&mut self, text: &str, chart: &Chart) {
        for quantity in
            [Quantity::Cost, Quantity::Weight].into_iter().filter(|&known| self.needs.reads(known))
        {
            for arrow in chart.nodes.iter().flat_map(|node| &node.arrows) {
                let written =
                    text.get(arrow.span.start as usize..arrow.span.end as usize).unwrap_or_default();
                let written = &written[..written.floor_char_boundary(MAX_SEARCHED_BYTES)];
                let event = arrow.label.event.as_deref().unwrap_or_default();
                let is_hinted = quantity.is_hinted_in(written) || quantity.is_hinted_in(event);
                if is_hinted && !arrow.label.is_event_quoted && !has_amount(&arrow.label.actions, quantity) {
                    let word = quantity.word();
                    let message =
                        format!("this seems to give a {word}, which is not read, so the {word} is 1");
                    let help =
                        format!("Write it as an action, `/ {word} 3`, or declare it: `{word} A -> B = 3`.");
                    self.remarks.push(not_held(arrow.span, message, &help));
                }
            }
        }
    }

    /// Marks the actions that acquire or release a resource.
    pub(super) fn read_actions(&mut self, part: usize, chart: &mut Chart) {
        if self.needs.resource_actions.is_empty() {
            return;
        }
        let has_regions = chart.has_regions();
        for id in 0..chart.nodes.len() {
            let node = &mut chart.nodes[id];
            for arrow in &mut node.arrows {
                // In `lock / lock()`, the event and the action are one and the same.
                self.mark(&mut arrow.label.actions, Moment::Entry, arrow.label.event.as_deref());
            }
            self.mark(&mut node.start_actions, Moment::Entry, None);
            self.mark(&mut node.entry, Moment::Entry, None);
            self.mark(&mut node.exit, Moment::Exit, None);
            if chart.is_diagram {
                leave_before_the_end(chart, id);
            }
            let is_own_state = self.needs.is_own_state(chart, id, has_regions);
            if !is_own_state && id != ROOT {
                continue;
            }
            let node = &mut chart.nodes[id];
            for action in node.entry.iter_mut().chain(&mut node.exit) {
                let Some(Mark::Action(moment, name)) = action.mark.take() else { continue };
                if is_own_state {
                    self.of_states.push(((part, id), moment, name, action.span));
                } else {
                    let message =
                        format!("{} is left out, since it belongs to the whole machine", quoted(&name));
                    self.remarks.push(not_held(action.span, message, "Move it to a state or an arrow."));
                }
            }
        }
        for action in &chart.loose_actions {
            if let Some(name) = self.resource_action(action) {
                let message = format!("{} is left out, since it is not known when it runs", quoted(&name));
                self.remarks.push(not_held(
                    action.span,
                    message,
                    "Write it after `entry /`, `exit /` or an arrow's `/`.",
                ));
            }
        }
    }

    fn mark(&self, actions: &mut [Action], moment: Moment, except: Option<&str>) {
        for action in actions {
            if let Some(name) = self.resource_action(action)
                && Some(&*name) != except
            {
                *action = Mark::Action(moment, name).into_action(action.span);
            }
        }
    }

    /// The name of an action such as `lock` or `lock()`, if it acquires or releases a resource.
    fn resource_action(&self, action: &Action) -> Option<String> {
        let call = action.text.strip_suffix(')').and_then(|call| call.split_once('('));
        let forms = [Some(&*action.text), call.map(|(function, _)| function)];
        forms.into_iter().flatten().map(name).find(|name| self.needs.resource_actions.contains(name))
    }
}

/// A bare `A --> [*]` is read as saying that `A` is terminal. If `A` has a marked exit action, it is a step again.
fn leave_before_the_end(chart: &mut Chart, id: NodeId) {
    let node = &mut chart.nodes[id];
    if !node.is_terminal || node.is_final || node.exit.iter().all(|action| action.mark.is_none()) {
        return;
    }
    node.is_terminal = false;
    let span = node.span;
    let is_end = |child: &NodeId| chart.nodes[*child].is_final;
    let known = chart.nodes[ROOT].children.iter().copied().find(is_end);
    let end = known.unwrap_or_else(|| chart.add_child("[*]".to_owned(), ROOT, span));
    (chart.nodes[end].is_final, chart.nodes[end].is_terminal) = (true, true);
    chart.nodes[id].arrows.push(Arrow::new(Label { guard_span: span, ..Label::default() }, end, span));
}
