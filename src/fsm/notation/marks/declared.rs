//! The marks that declarations give: `cost road = 8`, `weight Sent -> Lost : drop = 1`, `entry Talk = claim`.

use std::collections::{HashMap, HashSet};

use super::{Mark, Marked, Moment, Quantity, has_amount};
use crate::fsm::notation::chart::Arrow;
use crate::fsm::notation::declarations::{Declaration, malformed, names, unknown_state};
use crate::fsm::notation::processes::{Part, process_of};
use crate::fsm::notation::state_names::{Place, StateNames};
use crate::fsm::notation::variables::Owner;
use crate::fsm::notation::words::{name, split_once};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::sort::Sort;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

/// The first words of these declarations.
pub(in crate::fsm::notation) const WORDS: &[&str] = &["cost", "weight", "entry", "exit"];

const ARROWS: &[&str] = &["-->", "->", "→"];

/// A state, and the position of one of its arrows.
type ArrowAt = (Place, usize);

/// Finds the arrows that a declaration names.
struct Arrows<'a> {
    names: &'a StateNames,
    by_event: HashMap<String, Vec<(ArrowAt, Owner)>>,
    /// By their source and their target, with their events, in the order of the text.
    by_ends: HashMap<[Place; 2], Vec<(ArrowAt, Option<String>, Span)>>,
}

impl Marked {
    pub(super) fn apply_declarations(
        &mut self,
        parts: &mut [Part],
        declarations: &[(Owner, Declaration)],
        states: &StateNames,
        errors: &mut ParseErrors,
    ) {
        let mut own =
            Vec::from_iter(declarations.iter().filter(|(_, known)| WORDS.iter().any(|word| known.is(word))));
        if own.is_empty() {
            return;
        }
        // What is said of one arrow counts over what is said of its event, so it is applied first.
        own.order_by_key(|(_, declaration)| !names_arrow(declaration.rest));
        let (arrows, mut events_given) = (Arrows::of(parts, states), HashSet::new());
        let has_regions = parts.iter().any(|part| part.chart.has_regions());
        for &(within, declaration) in own {
            let applied = match (split_once(declaration.rest, &["="]), self.marks_of(&declaration)) {
                (Some((subject, ..)), Some(marks)) => match marks[0] {
                    Mark::Action(..) if !names_arrow(subject) => {
                        let places = arrows.states(subject, within, declaration.span);
                        places.map(|places| {
                            self.mark_states(parts, &places, &marks, has_regions, declaration.span)
                        })
                    }
                    Mark::Amount(quantity, _)
                        if !names_arrow(subject)
                            && !names(subject)
                                .into_iter()
                                .all(|event| events_given.insert((quantity.word(), within, event))) =>
                    {
                        Err(malformed(&declaration))
                    }
                    _ => arrows.mark(parts, subject, &marks, (within, &declaration)),
                },
                _ => Err(malformed(&declaration)),
            };
            if let Err(error) = applied {
                errors.add(|| error);
            }
        }
    }

    /// What follows the `=`. There is at least one.
    fn marks_of(&self, declaration: &Declaration) -> Option<Vec<Mark>> {
        let (_, _, value) = split_once(declaration.rest, &["="])?;
        for quantity in [Quantity::Cost, Quantity::Weight] {
            if declaration.is(quantity.word()) {
                return Some(vec![Mark::Amount(quantity, self.needs.amount(value.trim())?)]);
            }
        }
        let moment = if declaration.is("entry") { Moment::Entry } else { Moment::Exit };
        let marks = Vec::from_iter(names(value).into_iter().map(|action| Mark::Action(moment, action)));
        if marks.is_empty() { None } else { Some(marks) }
    }

    fn mark_states(
        &mut self,
        parts: &mut [Part],
        places: &[Place],
        marks: &[Mark],
        has_regions: bool,
        span: Span,
    ) {
        for &(part, id) in places {
            let chart = &mut parts[part].chart;
            let is_own_state = self.needs.is_own_state(chart, id, has_regions)
                || (self.needs.is_system && chart.nodes[id].is_parallel);
            for mark in marks {
                let Mark::Action(moment, action) = mark else { continue };
                let node = &mut chart.nodes[id];
                match moment {
                    _ if is_own_state => self.of_states.push(((part, id), *moment, action.clone(), span)),
                    Moment::Entry => node.entry.push(mark.clone().into_action(span)),
                    Moment::Exit => node.exit.push(mark.clone().into_action(span)),
                }
            }
        }
    }
}

fn names_arrow(subject: &str) -> bool {
    split_once(subject, ARROWS).is_some()
}

impl<'a> Arrows<'a> {
    fn of(parts: &[Part], names: &'a StateNames) -> Self {
        let mut arrows = Self { names, by_event: HashMap::new(), by_ends: HashMap::new() };
        for (part, Part { chart, .. }) in parts.iter().enumerate() {
            for (id, node) in chart.nodes.iter().enumerate() {
                for (position, Arrow { label, targets, span, .. }) in node.arrows.iter().enumerate() {
                    let at = ((part, id), position);
                    if let Some(event) = &label.event {
                        arrows.by_event.entry(event.clone()).or_default().push((at, process_of(chart, id)));
                    }
                    let ends = [(part, id), (part, targets.first().copied().unwrap_or(id))];
                    arrows.by_ends.entry(ends).or_default().push((at, label.event.clone(), *span));
                }
            }
        }
        arrows
    }

    fn states(&self, list: &str, within: Owner, span: Span) -> Result<Vec<Place>, ParseError> {
        let mut places = Vec::new();
        for state in if list.trim().is_empty() { vec![String::new()] } else { names(list) } {
            let found = self.names.find(&state, within);
            if found.is_empty() {
                return Err(unknown_state(&state, span, self.names.all.iter().map(String::as_str)));
            }
            places.extend(found);
        }
        Ok(places)
    }

    fn mark(
        &self,
        parts: &mut [Part],
        subject: &str,
        marks: &[Mark],
        (within, declaration): (Owner, &Declaration),
    ) -> Result<(), ParseError> {
        let span = declaration.span;
        let found = match split_once(subject, ARROWS) {
            Some((from, _, rest)) => self.between(from, rest, within, span)?,
            None => self.with_events(subject, within, span)?,
        };
        if found.is_empty() {
            let message = format!("there is no arrow {}", quoted(subject.trim()));
            return Err(ParseError::new(
                span,
                message,
                "Name one as `A -> B`, `A -> B : event`, or by its event alone.",
            ));
        }
        for ((part, id), position) in found {
            let actions = &mut parts[part].chart.nodes[id].arrows[position].label.actions;
            match marks[0] {
                Mark::Amount(quantity, _) if has_amount(actions, quantity) => {
                    if names_arrow(subject) {
                        return Err(malformed(declaration));
                    }
                }
                _ => actions.extend(marks.iter().map(|mark| mark.clone().into_action(span))),
            }
        }
        Ok(())
    }

    /// `rest` is `B` or `B : event`, and may end in `#2` for the second such arrow.
    fn between(&self, from: &str, rest: &str, within: Owner, span: Span) -> Result<Vec<ArrowAt>, ParseError> {
        let numbered =
            rest.rsplit_once('#').and_then(|(rest, number)| Some((rest, number.trim().parse().ok()?)));
        let (rest, number): (_, Option<usize>) =
            numbered.map_or((rest, None), |(rest, number)| (rest, Some(number)));
        let (to, event) = match split_once(rest, &[":"]) {
            Some((to, _, event)) => (to, Some(name(event.trim()))),
            None => (rest, None),
        };
        let targets = self.states(to, within, span)?;
        let mut found = Vec::new();
        for source in self.states(from, within, span)? {
            found.extend(targets.iter().filter_map(|&target| self.by_ends.get(&[source, target])).flatten());
        }
        found.retain(|(_, own, _)| event.is_none() || *own == event);
        found.order_by_key(|(_, _, span)| span.start);
        let found = found.into_iter().map(|(at, ..)| *at);
        Ok(match number {
            Some(number) => found.skip(number.wrapping_sub(1)).take(1).collect(),
            None => found.collect(),
        })
    }

    /// After a `process`, only that one's arrows are meant.
    fn with_events(&self, list: &str, within: Owner, span: Span) -> Result<Vec<ArrowAt>, ParseError> {
        let mut found = Vec::new();
        for event in names(list) {
            let Some(having) = self.by_event.get(&event) else {
                let mut known = Vec::from_iter(self.by_event.keys().map(String::as_str));
                known.order_by(Ord::cmp);
                let message = format!("no arrow has the event {}", quoted(&event));
                return Err(ParseError::new(span, message, suggest(&event, known.into_iter())));
            };
            found.extend(
                having.iter().filter(|(_, owner)| within.is_none() || *owner == within).map(|(at, _)| *at),
            );
        }
        Ok(found)
    }
}
