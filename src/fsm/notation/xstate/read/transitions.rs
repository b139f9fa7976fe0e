//! All that a state does: its transitions, timers, invocations and routes.

use super::actions::named_actions;
use super::states::is_set;
use super::{Reader, is_absent, label, value_of};
use crate::fsm::notation::chart::{Arrow, NodeId, ROOT, Trigger};
use crate::fsm::notation::javascript::{Js, Member};
use crate::fsm::notation::label::Label;
use crate::fsm::notation::xstate::calls::Version;
use crate::fsm::notation::xstate::statechart::{Target, Test, Transition};
use crate::source::Span;

const TRANSITION_KEYS: &[&str] =
    &["target", "guard", "cond", "in", "actions", "reenter", "internal", "description", "meta"];

/// What makes some transitions fire.
#[derive(Clone)]
struct Occasion {
    trigger: Trigger,
    /// What the model calls the event.
    event: Option<String>,
    /// What XState calls it.
    descriptor: String,
}

impl Occasion {
    const ALWAYS: Self = Self { trigger: Trigger::Always, event: None, descriptor: String::new() };

    fn own(event: String, descriptor: String) -> Self {
        Self { trigger: Trigger::Own, event: Some(event), descriptor }
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn behaviour(&mut self, id: NodeId, members: &[Member<'a>]) {
        for member in members.iter().filter(|member| !is_absent(member.value)) {
            match &*member.key {
                "on" => {
                    for on in &self.object(member.value, "`on`", None) {
                        let occasion = self.event(on);
                        self.transitions(id, &occasion, on);
                    }
                }
                "after" => {
                    for timer in &self.object(member.value, "`after`", None) {
                        let descriptor = format!("xstate.after.{}.{}", timer.key, self.machine.states[id].id);
                        self.transitions(
                            id,
                            &Occasion::own(format!("after {}", timer.label()), descriptor),
                            timer,
                        );
                    }
                }
                "always" => self.transitions(id, &Occasion::ALWAYS, member),
                "onDone" => {
                    let descriptor = self.machine.states[id].done_event();
                    self.transitions(
                        id,
                        &Occasion { trigger: Trigger::Done, event: None, descriptor },
                        member,
                    );
                }
                "invoke" => {
                    for (position, invoked) in member.value.one_or_more().into_iter().enumerate() {
                        self.invoke(id, invoked, position);
                    }
                }
                "route" if id != ROOT && is_set(member.value) => self.route(id, members, member),
                "entry" | "onEntry" => {
                    let effects = self.effects(member.value);
                    self.machine.states[id].entry.extend(effects);
                    self.chart.nodes[id].entry.extend(named_actions(member.value));
                }
                "exit" | "onExit" => {
                    let effects = self.effects(member.value);
                    self.machine.states[id].exit.extend(effects);
                    self.chart.nodes[id].exit.extend(named_actions(member.value));
                }
                _ => {}
            }
        }
    }

    fn event(&mut self, on: &Member) -> Occasion {
        if on.key.is_empty() {
            self.refuse_with_setup(on.written_key, "an empty event", "Use `always`.");
            return Occasion::ALWAYS;
        }
        let name = self.event_names.entry(on.key.clone()).or_insert_with(|| on.label());
        Occasion { trigger: Trigger::Label, event: Some(name.clone()), descriptor: on.key.clone() }
    }

    /// Only XState 5 has `setup`, and it throws on meeting some forms of version 4.
    fn refuse_with_setup(&mut self, at: Js, what: &str, help: &str) {
        if self.has_setup {
            self.add_error(at, format!("XState 5 refuses {what}"), help);
        }
    }

    fn invoke(&mut self, id: NodeId, invoked: Js<'a>, position: usize) {
        let members = self.object(invoked, "`invoke`", None);
        let own_id = value_of(&members, "id");
        let mut name =
            own_id.and_then(label).or_else(|| label(value_of(&members, "src")?)).unwrap_or("invoke".into());
        if own_id.is_none() && position > 0 {
            name = format!("{name} {}", position + 1);
        }
        let actor = own_id
            .and_then(Js::string)
            .unwrap_or_else(|| format!("{position}.{}", self.machine.states[id].id));
        for member in members.iter().filter(|member| !is_absent(member.value)) {
            let Some(outcome) = member.key.strip_prefix("on").map(str::to_lowercase) else { continue };
            let kind = if outcome == "snapshot" { "" } else { ".actor" };
            let occasion =
                Occasion::own(format!("{outcome} {name}"), format!("xstate.{outcome}{kind}.{actor}"));
            self.transitions(id, &occasion, member);
        }
    }

    /// A route is a transition of the root, which XState adds only if the state has an id.
    fn route(&mut self, id: NodeId, members: &[Member<'a>], route: &Member<'a>) {
        if value_of(members, "id").is_none() {
            return;
        }
        let occasion =
            Occasion::own(format!("route #{}", self.machine.states[id].id), "xstate.route".to_owned());
        let mut parts = self.object(route.value, "a route", Some(TRANSITION_KEYS));
        parts.retain(|part| part.key != "target");
        let span = (route.written_key.range().start..route.value.range().end).into();
        self.add_transition(ROOT, &occasion, vec![Target::State(id)], &parts, span);
    }

    fn transitions(&mut self, id: NodeId, occasion: &Occasion, member: &Member<'a>) {
        let branches = member.value.one_or_more();
        for &branch in &branches {
            let end = if branches.len() == 1 { member.value } else { branch };
            let start = if branches.len() == 1 { member.written_key } else { branch };
            let span = (start.range().start..end.range().end).into();
            let parts = if branch.resolved().first() == "{" {
                self.object(branch, "a transition", Some(TRANSITION_KEYS))
            } else {
                vec![Member { key: "target".into(), value: branch, ..*member }]
            };
            let written = value_of(&parts, "target").map(Js::one_or_more).unwrap_or_default();
            let targets = written.into_iter().filter_map(|target| self.target(id, target)).collect();
            self.add_transition(id, occasion, targets, &parts, span);
        }
    }

    fn add_transition(
        &mut self,
        id: NodeId,
        on: &Occasion,
        targets: Vec<Target>,
        parts: &[Member<'a>],
        span: Span,
    ) {
        let mut label = Label { event: on.event.clone(), guard_span: span, ..Label::default() };
        // XState 4 leaves a state for any target that does not start with a dot.
        let written = value_of(parts, "target").map(Js::one_or_more).unwrap_or_default();
        let has_dot = written.iter().any(|target| target.name().is_some_and(|name| name.starts_with('.')));
        let mut reenters = self.version == Version::Four && id != ROOT && !has_dot;
        let (mut guard, mut effects) = (None, Vec::new());
        for Member { key, written_key, value, .. } in parts.iter().filter(|part| !is_absent(part.value)) {
            match &**key {
                "guard" | "cond" | "in" => {
                    if key == "cond" {
                        self.refuse_with_setup(*written_key, "`cond`", "Call it `guard`.");
                    }
                    let test = if key == "in" { self.is_in_near(id, *value) } else { self.guard(*value, 0) };
                    guard = Some(match guard {
                        Some(earlier) => Test::All(vec![earlier, test]),
                        None => test,
                    });
                    label.guard_span = value.range().into();
                }
                "reenter" => reenters = is_set(*value),
                "internal" if self.version != Version::Five => reenters = !is_set(*value),
                "actions" => (effects, label.actions) = (self.effects(*value), named_actions(*value)),
                _ => {}
            }
        }
        let node = |target: &Target| match *target {
            Target::State(id) => id,
            Target::History(history) => self.machine.histories[history].parent,
        };
        let arrow =
            Arrow { trigger: on.trigger, label, targets: targets.iter().map(node).collect(), reenters, span };
        self.chart.nodes[id].arrows.push(arrow);
        let descriptor = on.descriptor.clone();
        self.machine.states[id].transitions.push(Transition { descriptor, targets, guard, effects });
    }
}
