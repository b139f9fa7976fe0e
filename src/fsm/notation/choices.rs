//! Which arrows of a chart are taken on one occasion, for each way in which their guards can turn out.

use std::cell::Cell;

use super::active::{Active, Taken};
use super::chart::{Arrow, Chart, NodeId};
use super::condition::Condition;

/// One way in which the guards can turn out, and the arrows that are then taken. With none, nothing happens.
#[derive(Clone, Default)]
pub(super) struct Choice<'a> {
    pub conditions: Vec<Condition>,
    /// Some guard holds, so this is not what is left over by the others.
    pub is_guarded: bool,
    pub taken: Vec<Taken<'a>>,
}

pub(super) struct Chooser<'a, 'b> {
    pub chart: &'a Chart,
    pub active: &'b Active,
    /// `active` has the states of all regions, and so decides which state the machine is in.
    pub is_whole: bool,
    /// How much more work may be done. At 0, choices are left out.
    pub budget: &'b Cell<u64>,
}

impl<'a> Choice<'a> {
    /// Both choices at once. `None` if their conditions contradict each other.
    pub(super) fn and(&self, other: &Self) -> Option<Self> {
        let mut both = self.clone();
        for condition in &other.conditions {
            if both.conditions.contains(&condition.negated()) {
                return None;
            }
            if !both.conditions.contains(condition) {
                both.conditions.push(condition.clone());
            }
        }
        both.is_guarded |= other.is_guarded;
        both.taken.extend(&other.taken);
        Some(both)
    }
}

impl<'a> Chooser<'a, '_> {
    /// The choices of a state and all that is active inside it. An inner state has the first say, and regions act
    /// together.
    pub(super) fn within(&self, id: NodeId, arrows: &dyn Fn(NodeId) -> Vec<&'a Arrow>) -> Vec<Choice<'a>> {
        // Finding its children takes a look at every active state.
        if self.active.nodes.len() > 16 && !self.spend(self.active.nodes.len() / 16) {
            return Vec::new();
        }
        let mut choices = vec![Choice::default()];
        for child in self.active.children(self.chart, id) {
            let inner = self.within(child, arrows);
            choices = choices.iter().flat_map(|choice| self.each_with(choice, &inner)).collect();
        }
        self.or_else(choices, &self.among(id, &arrows(id)))
    }

    /// The choices, with the case that nothing happens left to `next`.
    fn or_else(&self, mut choices: Vec<Choice<'a>>, next: &[Choice<'a>]) -> Vec<Choice<'a>> {
        if let Some(at) = choices.iter().position(|choice| choice.taken.is_empty()) {
            let nothing = choices.remove(at);
            choices.extend(self.each_with(&nothing, next));
        }
        choices
    }

    pub(super) fn each_with(&self, choice: &Choice<'a>, others: &[Choice<'a>]) -> Vec<Choice<'a>> {
        if choice.conditions.is_empty() && choice.taken.is_empty() {
            return others.to_vec();
        }
        let affordable =
            others.iter().take_while(|other| self.spend(choice.conditions.len() + other.conditions.len()));
        affordable.filter_map(|other| choice.and(other)).collect()
    }

    pub(super) fn spend(&self, work: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(1 + work as u64));
        self.budget.get() > 0
    }

    /// An arrow's guard with the active states put in, or else its truth if they decide it.
    fn guard(&self, arrow: &Arrow) -> Result<Condition, bool> {
        let is_in = |name: &str| {
            self.is_whole.then(|| self.active.nodes.iter().any(|&id| self.chart.nodes[id].name == name))
        };
        arrow.label.guard.as_ref().map_or(Err(true), |guard| guard.given(&is_in))
    }

    /// The choices among the arrows of one state.
    pub(super) fn among(&self, id: NodeId, arrows: &[&'a Arrow]) -> Vec<Choice<'a>> {
        let (mut choices, mut defaults, mut nothing) = (Vec::new(), Vec::new(), Choice::default());
        let mut some_guard_holds = false;
        for &arrow in arrows {
            let taken = vec![(id, arrow)];
            match self.guard(arrow) {
                Err(false) => {}
                Err(true) if arrow.label.guard.is_some() && !self.chart.is_ordered => {
                    some_guard_holds = true;
                    choices.push(Choice {
                        conditions: vec![Condition::All(Vec::new())],
                        is_guarded: true,
                        taken,
                    });
                }
                Err(true) => defaults.push(Choice { taken, ..Choice::default() }),
                Ok(guard) => {
                    let negated = guard.negated();
                    let holding = Choice { conditions: vec![guard], is_guarded: true, taken };
                    choices.extend(if self.chart.is_ordered {
                        self.each_with(&nothing, &[holding])
                    } else {
                        vec![holding]
                    });
                    if self.chart.is_ordered && nothing.conditions.contains(&negated.negated()) {
                        return choices;
                    }
                    nothing.conditions.push(negated);
                }
            }
            if self.chart.is_ordered && !defaults.is_empty() {
                break;
            }
        }
        if some_guard_holds {
            return choices;
        }
        let rest = if defaults.is_empty() { vec![Choice::default()] } else { defaults };
        choices.extend(self.each_with(&nothing, &rest));
        choices
    }

    /// The choices for an arrow that waits for no event or message. An `else` waits for the others to fail.
    pub(super) fn by_itself(&self, id: NodeId, arrow: &'a Arrow) -> Vec<Choice<'a>> {
        let mut arrows = Vec::new();
        if arrow.label.is_else && arrow.label.guard.is_none() {
            let is_rival = |other: &&Arrow| !other.label.is_triggered() && other.label.guard.is_some();
            arrows.extend(self.chart.nodes[id].arrows.iter().filter(is_rival));
        }
        arrows.push(arrow);
        let mut choices = self.among(id, &arrows);
        choices.retain(|choice| choice.taken.iter().any(|(_, taken)| std::ptr::eq(*taken, arrow)));
        choices
    }
}
