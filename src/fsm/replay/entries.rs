//! Sorts the lines of a log: into steps of instances, lines that are no events, and damaged ones.

use std::collections::BTreeSet;

use super::codes::REPLAY_LINES_SKIPPED;
use super::follower::{Follower, Judge, Step};
use super::log::{Damage, EVENT, Entry, FILTER, FROM, Fields, INSTANCE, Layout, ROLES, Read, STATE};
use super::tracker::Observation;
use super::wording::{Fault, text_of};
use super::{LogFields, Options};
use crate::fsm::machines::InvalidInput;
use crate::report::Finding;
use crate::util::wording::{counted, listed, quoted};

const MAX_NAMES_LISTED: usize = 20;

/// The lines that were passed over for one reason.
#[derive(Default)]
struct Skipped {
    count: u64,
    first_line: u64,
    /// The first few of their events.
    events: BTreeSet<Vec<u8>>,
}

impl Skipped {
    fn add(&mut self, line: u64, event: Option<&[u8]>) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
        if let Some(event) = event
            && self.events.len() < MAX_NAMES_LISTED
            && !self.events.contains(event)
        {
            self.events.insert(event.to_vec());
        }
    }
}

pub(super) struct Entries {
    pub follower: Follower,
    layout: Layout,
    ignored_events: BTreeSet<Vec<u8>>,
    ignores_unknown: bool,
    /// What a line must have in the field of the filter. Empty if there is none.
    wanted_value: Vec<u8>,
    /// For each field, whether some line has had a value for it.
    is_seen: [bool; ROLES],
    without_event: Skipped,
    without_instance: Skipped,
    ignored: Skipped,
    filtered: Skipped,
    /// How many events were ignored on lines whose states were checked.
    ignored_in_part: u64,
}

impl Entries {
    pub(super) fn new(follower: Follower, layout: Layout, options: &Options) -> Self {
        let ignored_events =
            options.ignore_events.iter().flatten().map(|name| name.trim().as_bytes().to_vec());
        Self {
            follower,
            layout,
            ignored_events: ignored_events.collect(),
            ignores_unknown: options.ignore_unknown == Some(true),
            is_seen: [false; ROLES],
            without_event: Skipped::default(),
            without_instance: Skipped::default(),
            ignored: Skipped::default(),
            filtered: Skipped::default(),
            wanted_value: options.filter().map_or("", |(_, value)| value).into(),
            ignored_in_part: 0,
        }
    }

    pub(super) fn add(&mut self, read: Read, line: u64) {
        match read {
            Read::Nothing => {}
            Read::Text => self.without_event.add(line, None),
            Read::Entry(entry) => self.add_entry(&entry),
            Read::Damaged(damage) => self.add_damage(damage),
        }
    }

    pub(super) fn add_damage(&mut self, damage: Damage) {
        self.follower.judge.details.damaged += 1;
        self.follower.judge.findings.add_damage(damage);
    }

    fn add_entry(&mut self, entry: &Entry) {
        let (line, values) = (entry.line, entry.values.each_ref().map(Option::as_deref));
        for (is_seen, value) in self.is_seen.iter_mut().zip(values) {
            *is_seen |= value.is_some();
        }
        if values[FILTER].unwrap_or_default() != self.wanted_value {
            return self.filtered.add(line, None);
        }
        if values[EVENT].is_some_and(|name| self.ignored_events.contains(name)) {
            return self.ignored.add(line, values[EVENT]);
        }
        if entry.may_be_cut.is_some_and(|role| self.is_cut_name(role, values[role])) {
            return self.add_damage(Damage::cut_short(line));
        }
        let (observation, unknown) = self.observe(values);
        let says_nothing = observation == Observation::default();
        let mut step = Step { line, id: values[INSTANCE].unwrap_or_default(), observation, unknown };
        if self.layout.fields[INSTANCE].is_some()
            && step.id.is_empty()
            && (!says_nothing || step.unknown.is_some())
        {
            if says_nothing {
                return self.without_instance.add(line, values[EVENT]);
            }
            let field = quoted(self.layout.fields[INSTANCE].as_deref().unwrap_or_default());
            return self
                .add_damage(Damage { line, cause: format!("it has no {field} to tell its instance") });
        }
        if self.ignores_unknown && matches!(step.unknown, Some(Fault::UnknownEvent(_))) {
            // The model is not about this event, so the state must be one that needs none.
            self.ignored.add(line, values[EVENT]);
            (step.observation, step.unknown) =
                self.observe([None, values[INSTANCE], values[STATE], values[FROM], None]);
            if says_nothing && step.unknown.is_none() {
                return;
            }
            self.ignored_in_part += 1;
        } else if says_nothing && step.unknown.is_none() {
            return self.without_event.add(line, None);
        }
        self.follower.follow(step);
    }

    /// What the model knows of a line's names, and the first that it does not.
    fn observe<'a>(&mut self, values: Fields<&'a [u8]>) -> (Observation, Option<Fault<'a>>) {
        let names = &mut self.follower.judge.tracker.names;
        let event = values[EVENT].and_then(|name| names.learn_event(name)).map(|event| event as u32);
        let before = values[FROM].and_then(|name| names.learn_state(name));
        let after = values[STATE].and_then(|name| names.learn_state(name));
        let unknown = match [(values[EVENT], event), (values[FROM], before), (values[STATE], after)] {
            [(Some(name), None), ..] => Some(Fault::UnknownEvent(name)),
            [_, (Some(name), None), _] if !is_placeholder(name) => Some(Fault::UnknownState(name)),
            [.., (Some(name), None)] => Some(Fault::UnknownState(name)),
            _ => None,
        };
        (Observation { event, before, after }, unknown)
    }

    /// Whether the value with which a log ends is no name of the model's, and only the start of one.
    fn is_cut_name(&self, role: usize, value: Option<&[u8]>) -> bool {
        let tracker = &self.follower.judge.tracker;
        let (model, value) = (&tracker.rules.model, value.unwrap_or_default());
        let goes_on = |name: &str| name.as_bytes().starts_with(value);
        match role {
            EVENT => tracker.names.event(value).is_none() && model.events.iter().any(|name| goes_on(name)),
            INSTANCE | FILTER => false,
            _ => !tracker.names.is_state(value) && model.states.iter().any(|state| goes_on(&state.name)),
        }
    }

    /// It fails if no line has a field that an option names. What was found without that field would only mislead.
    pub(super) fn finish(self, options: &Options) -> Result<Judge, InvalidInput> {
        let is_lacking = |&role: &usize| options.fields()[role].is_some() && !self.is_seen[role];
        if let Some(field) = (0..ROLES).filter(is_lacking).find_map(|role| self.layout.fields[role].as_ref())
        {
            return Err(self.follower.judge.findings.invalid_log(self.layout.lacks(field)));
        }
        let mut judge = self.follower.finish();
        let reasons = [
            (&self.without_event, "no event or state"),
            (&self.without_instance, "no instance, and nothing that the model knows"),
            (&self.ignored, "an event that is to be ignored"),
            (&self.filtered, "another value than the filter"),
        ];
        for (skipped, reason) in reasons.into_iter().filter(|(skipped, _)| skipped.count > 0) {
            judge.details.skipped += skipped.count;
            let code = &REPLAY_LINES_SKIPPED;
            judge.findings.add_as(code.severity, code, skipped.first_line, || skipped_lines(skipped, reason));
        }
        judge.details.skipped -= self.ignored_in_part;
        let [event, instance, state, from, _] = self.layout.fields.clone();
        judge.details.fields = LogFields { event, instance, state, from };
        judge.details.format = Some(self.layout.format);
        Ok(judge)
    }
}

/// What a log has for the state before an instance's first.
fn is_placeholder(value: &[u8]) -> bool {
    ["-", "null", "none", "nil", "n/a", "na", "nan"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

fn skipped_lines(skipped: &Skipped, reason: &str) -> Finding {
    let verb = if skipped.count == 1 { "has" } else { "have" };
    let mut message = format!("{} {verb} {reason}", counted(skipped.count, "line"));
    let events = Vec::from_iter(skipped.events.iter().map(|event| text_of(event)));
    if !events.is_empty() {
        message += &format!(": {}", listed(events.iter().map(|event| quoted(event)), "or"));
    }
    Finding::new(
        &REPLAY_LINES_SKIPPED,
        message,
        "This is the first. Make sure that none is a step of the model.",
    )
    .with("count", skipped.count)
    .with("events", events)
}
