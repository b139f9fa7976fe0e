//! What a model declares to be checked: pairs, boundaries, a refactoring, and the findings it accepts.

use super::{ModelReader, PROPERTY_KEYS};
use crate::fsm::checks::{CHECKS, MODEL_UNKNOWN_EVENT};
use crate::fsm::model::{
    BoundaryCheck, ConcurrentPair, EventName, MAX_PERMUTED_EVENTS, Refactoring, ResourcePair,
};
use crate::fsm::notation::{MODEL_ASSUMED_CONSTANT, MODEL_INFERRED, MODEL_NEVER_WRITTEN};
use crate::source::{Field, Fields, ParseError, ParseErrors, Span, Value};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

impl<'a> ModelReader<'a> {
    /// Each model of a composition adds its own.
    pub(super) fn properties(&mut self, root: &Fields<'a>) {
        self.invariants(root);
        let pairs = self.list(root.get("concurrentPairs"), Self::concurrent_pair);
        self.model.concurrent_pairs.extend(pairs);
        if let Some(list) = root.get("independentEvents") {
            let events = self.independent_events(list);
            self.model.independent_events.push((events, list.span()));
        }
        let events = self.list(root.get("idempotentEvents"), Self::event);
        self.model.idempotent_events.extend(events);
        let checks = self.list(root.get("boundaryChecks"), Self::boundary_checks);
        self.model.boundary_checks.extend(checks.into_iter().flatten());
        let pairs = self.list(root.get("resourcePairs"), Self::resource_pair);
        self.model.resource_pairs.extend(pairs);
        self.tick_events(root);
        let codes = self.list(root.get("allow"), Self::allowed_codes);
        self.model.allowed.extend(codes.into_iter().flatten());
        self.model.refactoring = self.refactoring(root);
        self.model.properties = PROPERTY_KEYS
            .iter()
            .filter_map(|&key| Some((key.to_owned(), root.get(key)?.node.to_json())))
            .collect();
    }

    pub(super) fn event(&mut self, field: Field<'a>) -> Option<EventName> {
        let name = self.event_name(field)?;
        Some(EventName { id: self.events.get(&name).copied(), name, span: field.span() })
    }

    pub(super) fn event_at(&mut self, fields: &Fields<'a>, key: &str) -> Option<EventName> {
        self.errors.required(fields, key).and_then(|field| self.event(field))
    }

    fn refactoring(&mut self, root: &Fields<'a>) -> Refactoring {
        let removed_events = self.list(root.get("removedEvents"), Self::event);
        Refactoring {
            state_mapping: root
                .get("stateMapping")
                .map(|mapping| state_mapping(&mut self.errors, mapping))
                .unwrap_or_default(),
            removed_events: removed_events
                .into_iter()
                .map(|event| (event.name.to_string(), event.span))
                .collect(),
            claims_simpler: self.is_set(root, "claimsSimpler"),
        }
    }

    fn concurrent_pair(&mut self, item: Field<'a>) -> Option<ConcurrentPair> {
        if !matches!(&item.node.value, Value::List(events) if events.len() == 2) {
            return self.errors.mismatch(item, "a list of two events");
        }
        Some(ConcurrentPair {
            events: self.list(Some(item), Self::event).try_into().ok()?,
            span: item.span(),
        })
    }

    fn independent_events(&mut self, list: Field<'a>) -> Vec<EventName> {
        let events = self.list(Some(list), Self::event);
        if events.len() > MAX_PERMUTED_EVENTS {
            let message = format!(
                "`independentEvents` has {} events, and the limit is {MAX_PERMUTED_EVENTS}",
                events.len()
            );
            self.errors.add(|| {
                ParseError::new(
                    list.span(),
                    message,
                    "Name fewer, or check them two at a time in `concurrentPairs`.",
                )
            });
        }
        events
    }

    /// One for each element, if the variable is an array.
    fn boundary_checks(&mut self, item: Field<'a>) -> Option<Vec<BoundaryCheck>> {
        let fields = self.errors.object(item, "a boundary check", &["variable", "values"])?;
        let list = self.errors.required(&fields, "values");
        let values = self.list(list, |this, value| Some((this.integer(value)?, value.span())));
        let variables = self.variables_at(&fields)?;
        self.spend(variables.len() * (1 + values.len()), item.span())?;
        let check = |variable| BoundaryCheck { variable, values: values.clone(), span: item.span() };
        Some(variables.into_iter().map(check).collect())
    }

    fn resource_pair(&mut self, item: Field<'a>) -> Option<ResourcePair> {
        let keys = &["resource", "acquireEvent", "releaseEvent", "failEvent"];
        let fields = self.errors.object(item, "a resource pair", keys)?;
        let resource = self.errors.required(&fields, "resource").and_then(|field| self.errors.name(field));
        let [acquire, release] = ["acquireEvent", "releaseEvent"].map(|key| self.event_at(&fields, key));
        let fail = fields.get("failEvent").and_then(|field| self.event(field));
        Some(ResourcePair {
            resource: resource?.into(),
            acquire: acquire?,
            release: release?,
            fail,
            span: item.span(),
        })
    }

    /// The codes that one item of `allow` stands for.
    fn allowed_codes(&mut self, item: Field<'a>) -> Option<Vec<&'static str>> {
        let name = self.errors.name(item)?;
        let of_checks = CHECKS.iter().flat_map(|check| check.codes.iter().map(|code| (check.id, code.code)));
        let allowable = of_checks.chain(
            [&MODEL_UNKNOWN_EVENT, &MODEL_NEVER_WRITTEN, &MODEL_INFERRED, &MODEL_ASSUMED_CONSTANT]
                .map(|code| (code.code, code.code)),
        );
        let is_named =
            |(id, code): &(&str, &str)| id.eq_ignore_ascii_case(name) || code.eq_ignore_ascii_case(name);
        let codes: Vec<_> = allowable.clone().filter(is_named).map(|(_, code)| code).collect();
        if codes.is_empty() {
            self.errors.add(|| {
                let names = CHECKS.iter().map(|check| check.id).chain(allowable.map(|(_, code)| code));
                let message = format!("{} is not a check or a code that a model can allow", quoted(name));
                ParseError::new(item.span(), message, suggest(name, names))
            });
        }
        Some(codes)
    }
}

/// An object from old ids to new ones.
fn state_mapping(errors: &mut ParseErrors, mapping: Field) -> Vec<(String, String, Span)> {
    if !matches!(mapping.node.value, Value::Object(_)) {
        errors.mismatch::<()>(mapping, "an object from old state ids to new ones");
    }
    let pairs = mapping.node.members().filter_map(|(old, new)| {
        Some((old.to_owned(), errors.name(mapping.get(old)?)?.to_owned(), new.span))
    });
    pairs.collect()
}
