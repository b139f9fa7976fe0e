//! Which fields of the context are followed, and of what kind they are.
//!
//! A field is known if its first value and all that is written to it are understood, and of one kind. It is followed
//! if a guard or a property also needs its value.

use std::collections::{HashMap, HashSet};

use crate::fsm::expression::Operator;
use crate::fsm::guard::Op;
use crate::fsm::notation::xstate::statechart::{Effect, Field, Statechart, Term, Test};
use crate::source::Span;
use crate::util::sort::Sort;

/// How many values an enum may have.
const MAX_SYMBOLS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Integer,
    Boolean,
    Enum,
}

pub(super) struct Known<'a> {
    pub field: &'a Field,
    pub kind: Kind,
    pub writes: Vec<(&'a Term, Span)>,
    /// For an enum, its values. Sorted.
    pub symbols: Vec<&'a str>,
}

pub(super) struct Fields<'a> {
    pub known: HashMap<&'a str, Known<'a>>,
    /// In the order of the context.
    pub followed: Vec<&'a str>,
    /// For each other field whose first value is known, what changes it in a way that is not.
    pub lost: HashMap<&'a str, Span>,
}

/// The parts of all guards that are functions.
pub(super) fn guard_terms(machine: &Statechart) -> Vec<&Term> {
    let transitions = machine.states.iter().flat_map(|state| &state.transitions);
    transitions.filter_map(|transition| transition.guard.as_ref()).flat_map(terms_of).collect()
}

pub(super) fn terms_of(test: &Test) -> Vec<&Term> {
    match test {
        Test::Part(_, term) => vec![term],
        Test::Not(part) | Test::Code { body: Some(part), .. } => terms_of(part),
        Test::All(parts) | Test::Any(parts) => parts.iter().flat_map(terms_of).collect(),
        _ => Vec::new(),
    }
}

impl<'a> Fields<'a> {
    /// `given_up` has the fields that are not to be known, and `watched` those that a declaration names.
    pub(super) fn new(machine: &'a Statechart, given_up: &HashSet<&str>, watched: &[&'a str]) -> Self {
        let mut fields = Self { known: HashMap::new(), followed: Vec::new(), lost: HashMap::new() };
        for field in machine.context.iter().filter(|field| !given_up.contains(&*field.name)) {
            if let Some(cause) = field.changed_at.or(machine.opaque_action) {
                fields.lost.insert(&field.name, cause);
            } else if let Some(kind) = fields.kind(&field.first) {
                fields
                    .known
                    .insert(&field.name, Known { field, kind, writes: Vec::new(), symbols: Vec::new() });
            }
        }
        for effect in &machine.effects {
            let Effect::Assign(writes, span) = effect else { continue };
            for (name, term) in writes {
                if let Some(known) = fields.known.get_mut(&**name) {
                    known.writes.push((term, *span));
                }
            }
        }
        let guards = guard_terms(machine);
        fields.lose_what_is_not_understood(machine);
        fields.gather_symbols(&guards);
        fields.lose_what_is_not_understood(machine);
        let mut needed = watched.to_vec();
        for term in guards.into_iter().filter(|term| fields.is_condition(term)) {
            needed.extend(fields.variables_of_guard(term));
        }
        let needed = fields.with_sources(needed);
        fields.followed =
            machine.context.iter().map(|field| &*field.name).filter(|name| needed.contains(name)).collect();
        fields
    }

    fn lose_what_is_not_understood(&mut self, machine: &'a Statechart) {
        loop {
            let count = self.known.len();
            for field in &machine.context {
                let Some(known) = self.known.get(&*field.name) else { continue };
                let unclear = known.writes.iter().find(|(term, _)| self.kind(term) != Some(known.kind));
                let is_too_wide = known.symbols.len() > MAX_SYMBOLS;
                if unclear.is_some() || is_too_wide {
                    self.lost.insert(&field.name, unclear.map_or(field.span, |&(_, span)| span));
                    self.known.remove(&*field.name);
                }
            }
            if self.known.len() == count {
                return;
            }
        }
    }

    /// The known ones of some fields, and all that their values are worked out from.
    pub(super) fn with_sources(&self, mut pending: Vec<&'a str>) -> HashSet<&'a str> {
        let mut all = HashSet::new();
        while let Some(name) = pending.pop() {
            if let Some(known) = self.known.get(name)
                && all.insert(name)
            {
                let sources = known.writes.iter().flat_map(|(term, _)| term.fields());
                pending.extend(sources.filter(|source| self.constant(source).is_none()));
            }
        }
        all
    }

    /// The value of a number or a boolean that nothing writes, such as a limit.
    pub(super) fn constant(&self, name: &str) -> Option<Term> {
        let known =
            self.known.get(name).filter(|known| known.writes.is_empty() && known.kind != Kind::Enum)?;
        Some(known.field.first.clone())
    }

    /// The fields of a guard that stay variables. If all are constants they stay too, so that the transition is kept.
    pub(super) fn variables_of_guard<'t>(&self, term: &'t Term) -> Vec<&'t str> {
        let mut names = term.fields();
        if names.iter().any(|name| self.constant(name).is_none()) {
            names.retain(|name| self.constant(name).is_none());
        }
        names
    }

    /// `None` if it is not understood, or mixes kinds, where JavaScript has rules of its own.
    pub(super) fn kind(&self, term: &Term) -> Option<Kind> {
        match term {
            Term::Number(_) => Some(Kind::Integer),
            Term::Truth(_) => Some(Kind::Boolean),
            Term::Symbol(_) => Some(Kind::Enum),
            Term::Field(name) => self.known.get(&**name).map(|known| known.kind),
            Term::Not(part) if self.is_condition(part) => Some(Kind::Boolean),
            Term::If(parts) if self.is_condition(&parts[0]) => self.common_kind(&parts[1], &parts[2]),
            Term::Binary(operator, parts) => match (operator, self.common_kind(&parts[0], &parts[1])?) {
                (Operator::Compare(_), Kind::Enum)
                    if parts.iter().any(|part| matches!(part, Term::If(_))) =>
                {
                    None
                }
                (Operator::Compare(Op::Equal | Op::NotEqual), _)
                | (Operator::Compare(_), Kind::Integer)
                | (Operator::And | Operator::Or, Kind::Boolean) => Some(Kind::Boolean),
                (Operator::And | Operator::Or | Operator::Compare(_), _) => None,
                (_, Kind::Integer) => Some(Kind::Integer),
                _ => None,
            },
            _ => None,
        }
    }

    fn common_kind(&self, one: &Term, other: &Term) -> Option<Kind> {
        self.kind(one).filter(|&kind| self.kind(other) == Some(kind))
    }

    /// Whether it is understood where only its truth counts.
    pub(super) fn is_condition(&self, term: &Term) -> bool {
        match term {
            Term::Binary(Operator::And | Operator::Or, _) | Term::If(_) => {
                term.parts().iter().all(|part| self.is_condition(part))
            }
            _ => self.kind(term).is_some(),
        }
    }

    /// Gives each enum the symbols that it meets. Those that are copied or compared have the same ones.
    fn gather_symbols(&mut self, guards: &[&'a Term]) {
        // The terms of each list are the same kind of thing.
        let mut meetings = Vec::<(Vec<&'a str>, Vec<&'a Term>)>::new();
        let mut pending = guards.to_vec();
        for (&name, known) in &self.known {
            let written = known.writes.iter().map(|&(term, _)| term);
            pending.extend(written.clone());
            if known.kind == Kind::Enum {
                meetings.push((vec![name], written.chain([&known.field.first]).collect()));
            }
        }
        while let Some(term) = pending.pop() {
            pending.extend(term.parts());
            if matches!(term, Term::Binary(Operator::Compare(_), _)) && self.kind(term).is_some() {
                meetings.push((Vec::new(), term.parts().iter().collect()));
            }
        }
        // For each enum, the one that stands for all that it is joined with.
        let mut leaders = HashMap::<&str, &str>::from_iter(self.known.keys().map(|&name| (name, name)));
        let mut symbols = Vec::new();
        for (mut names, mut terms) in meetings {
            let mut met = Vec::new();
            while let Some(term) = terms.pop() {
                match term {
                    Term::Symbol(symbol) => met.push(&**symbol),
                    Term::Field(name) if self.kind(term) == Some(Kind::Enum) => names.push(name),
                    Term::If(parts) => terms.extend(&parts[1..]),
                    _ => {}
                }
            }
            let Some(&first) = names.first() else { continue };
            for name in names {
                let (old, new) = (leaders[name], leaders[first]);
                for leader in leaders.values_mut().filter(|leader| **leader == old) {
                    *leader = new;
                }
            }
            symbols.extend(met.into_iter().map(|symbol| (first, symbol)));
        }
        symbols.order_by_key(|&(_, symbol)| symbol);
        for (name, known) in &mut self.known {
            let own = symbols.iter().filter(|(other, _)| leaders[other] == leaders[name]);
            known.symbols = own.map(|&(_, symbol)| symbol).collect();
            known.symbols.dedup();
        }
    }
}
