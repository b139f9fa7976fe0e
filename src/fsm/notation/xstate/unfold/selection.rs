//! Which transitions are selected on one occasion, for each way in which their guards can turn out.

use std::collections::{HashMap, HashSet};

use super::microstep::TransitionId;
use crate::fsm::notation::chart::{Arrow, Chart, NodeId, ROOT, Trigger};
use crate::fsm::notation::choices::{Choice, Chooser};
use crate::fsm::notation::xstate::statechart::Statechart;
use crate::util::sort::Sort;

/// An event that may come while the machine waits.
pub(super) struct Event<'a> {
    pub name: String,
    descriptor: &'a str,
    /// For a timer, an invocation or a route, its state and its transitions.
    own: Option<(NodeId, Vec<&'a Arrow>)>,
}

pub(super) struct Selector<'a> {
    chart: &'a Chart,
    machine: &'a Statechart,
    ids: HashMap<*const Arrow, TransitionId>,
    by_event: HashMap<(NodeId, &'a str), Vec<&'a Arrow>>,
    /// For each state, its transitions for `*` and `mouse.*`, with the longest of those first.
    wildcards: Vec<Vec<(&'a str, &'a Arrow)>>,
    /// The events under `on` and `onDone` anywhere, in the order of the states, each with the model's name for it.
    all_events: Vec<(&'a str, Option<&'a str>)>,
    names: HashMap<&'a str, Option<&'a str>>,
    all_wildcards: Vec<&'a str>,
}

fn is_wildcard(descriptor: &str) -> bool {
    descriptor == "*" || descriptor.ends_with(".*")
}

fn matches(wildcard: &str, event: &str) -> bool {
    let rest = wildcard.strip_suffix(".*").and_then(|stem| event.strip_prefix(stem));
    wildcard == "*" || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'a> Selector<'a> {
    pub(super) fn new(chart: &'a Chart, machine: &'a Statechart) -> Self {
        let mut this = Self {
            chart,
            machine,
            ids: HashMap::new(),
            by_event: HashMap::new(),
            wildcards: vec![Vec::new(); chart.nodes.len()],
            all_events: Vec::new(),
            names: HashMap::new(),
            all_wildcards: Vec::new(),
        };
        for id in 0..chart.nodes.len() {
            for (position, (descriptor, arrow)) in this.arrows(id).enumerate() {
                this.ids.insert(arrow, (id, position));
                if arrow.trigger == Trigger::Own {
                    continue;
                }
                this.by_event.entry((id, descriptor)).or_default().push(arrow);
                if is_wildcard(descriptor) {
                    this.wildcards[id].push((descriptor, arrow));
                }
                if !this.names.contains_key(descriptor) {
                    this.names.insert(descriptor, arrow.label.event.as_deref());
                    this.all_events.push((descriptor, arrow.label.event.as_deref()));
                }
            }
            this.wildcards[id].order_by_key(|(wildcard, _)| usize::MAX - wildcard.len());
        }
        this.all_wildcards =
            this.all_events.iter().map(|&(event, _)| event).filter(|event| is_wildcard(event)).collect();
        this
    }

    fn arrows(&self, id: NodeId) -> impl Iterator<Item = (&'a str, &'a Arrow)> + use<'a> {
        let descriptors =
            self.machine.states[id].transitions.iter().map(|transition| &*transition.descriptor);
        descriptors.zip(&self.chart.nodes[id].arrows)
    }

    pub(super) fn id(&self, arrow: &Arrow) -> TransitionId {
        self.ids[&std::ptr::from_ref(arrow)]
    }

    /// Whether any state at all has a transition for an event.
    pub(super) fn is_handled(&self, event: &str) -> bool {
        self.names.contains_key(event) || self.all_wildcards.iter().any(|wildcard| matches(wildcard, event))
    }

    /// What the model calls an event.
    pub(super) fn name<'e>(&self, event: &'e str) -> &'e str
    where
        'a: 'e,
    {
        self.names.get(event).copied().flatten().unwrap_or(event)
    }

    /// The events that some of these states have a transition for.
    pub(super) fn events(&self, active: &[NodeId]) -> Vec<Event<'a>> {
        let arrows = || {
            active
                .iter()
                .flat_map(|&id| self.arrows(id).map(move |(descriptor, arrow)| (id, descriptor, arrow)))
        };
        let shared = arrows().filter(|(.., arrow)| arrow.trigger == Trigger::Label);
        let mut listed =
            Vec::from_iter(shared.map(|(_, descriptor, arrow)| (descriptor, arrow.label.event.as_deref())));
        if listed.iter().any(|(descriptor, _)| is_wildcard(descriptor)) {
            listed.clone_from(&self.all_events);
        }
        let (mut events, mut seen) = (Vec::new(), HashSet::new());
        for (descriptor, name) in listed {
            if let Some(name) = name.filter(|name| seen.insert(*name)) {
                events.push(Event { name: name.to_owned(), descriptor, own: None });
            }
        }
        // How many states have each of the other events.
        let mut owners = HashMap::<String, usize>::new();
        let first_own = events.len();
        for (id, descriptor, arrow) in arrows().filter(|(.., arrow)| arrow.trigger == Trigger::Own) {
            let name = arrow.label.event.clone().unwrap_or_default();
            if let Some(Event { name: last, own: Some((owner, arrows)), .. }) = events.last_mut()
                && (*owner, &*last) == (id, &name)
            {
                arrows.push(arrow);
            } else {
                *owners.entry(name.clone()).or_default() += 1;
                events.push(Event { name, descriptor, own: Some((id, vec![arrow])) });
            }
        }
        for event in &mut events[first_own..] {
            if let Some((id, _)) = event.own
                && (owners[&event.name] > 1 || seen.contains(&*event.name))
            {
                event.name = format!("{} in {}", event.name, self.chart.nodes[id].name);
            }
        }
        events
    }

    pub(super) fn on_event(&self, chooser: &Chooser<'a, '_>, event: &Event<'a>) -> Vec<Choice<'a>> {
        self.select(chooser, event.descriptor, event.own.as_ref())
    }

    /// The choices for an event from the machine's own queue.
    pub(super) fn on_raised(&self, chooser: &Chooser<'a, '_>, event: &str) -> Vec<Choice<'a>> {
        self.select(chooser, event, None)
    }

    /// In each state, the wildcards come after the transitions for the event itself.
    fn select(
        &self,
        chooser: &Chooser<'a, '_>,
        event: &str,
        own: Option<&(NodeId, Vec<&'a Arrow>)>,
    ) -> Vec<Choice<'a>> {
        chooser.within(ROOT, &|id| {
            let mut arrows = match own {
                Some((owner, arrows)) if *owner == id => arrows.clone(),
                _ => self.by_event.get(&(id, event)).cloned().unwrap_or_default(),
            };
            chooser.spend(self.wildcards[id].len() / 16);
            let wider = self.wildcards[id]
                .iter()
                .filter(|(wildcard, _)| *wildcard != event && matches(wildcard, event));
            arrows.extend(wider.map(|&(_, arrow)| arrow));
            arrows
        })
    }

    /// Each leaf selects the first eventless transition that is enabled in it or around it. So these choices have
    /// each arrow with the leaf that selects it, and not with its own state.
    pub(super) fn eventless(&self, chooser: &Chooser<'a, '_>) -> Vec<Choice<'a>> {
        let mut choices = vec![Choice::default()];
        for leaf in chooser.active.leaves(self.chart) {
            let around = [leaf].into_iter().chain(self.chart.ancestors(leaf));
            let arrows =
                Vec::from_iter(around.filter_map(|id| self.by_event.get(&(id, ""))).flatten().copied());
            if !arrows.is_empty() {
                let own = chooser.among(leaf, &arrows);
                choices = choices.iter().flat_map(|choice| chooser.each_with(choice, &own)).collect();
            }
        }
        choices
    }
}
