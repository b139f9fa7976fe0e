//! Tells our JSON formats, whole or damaged, from other data that shares some of their keys. One key proves nothing,
//! so each format is known by several keys and by the shape of their values.

use crate::report::Kind;
use crate::source::skim::{Member, Outer, Skim};
use crate::util::suggest::is_slip_for;

const MODEL_KEYS: &[&str] = &[
    "$schema", "name", "description", "narrative", "schemaVersion", "init", "states", "transitions",
    "variables", "sketch", "invariants", "concurrentPairs", "independentEvents", "idempotentEvents",
    "boundaryChecks", "resourcePairs", "allow", "stateMapping", "removedEvents", "claimsSimpler",
];
const RECORD_KEYS: &[&str] = &["units", "work", "field_defs"];
/// The keys of an XState state that say where it leads, or what it holds.
const XSTATE_STRUCTURE: &[&str] = &["on", "always", "after", "invoke", "onDone", "states"];
const XSTATE_OTHER_KEYS: &[&str] = &[
    "id", "type", "initial", "history", "target", "entry", "exit", "onEntry", "onExit", "activities",
    "description", "meta", "tags", "output", "data",
];
/// Nobody writes a larger input by hand, so a larger file that is broken is data.
const MAX_DAMAGED_BYTES: usize = 1 << 20;

/// The kind of a JSON document, if it is one of ours.
pub(super) fn kind_of_json(text: &str) -> Option<Kind> {
    let json = Skim::of(text);
    if near(&json, "envelope_version").is_some() || (json.has("artifact") && json.has("context_delta")) {
        Some(Kind::Envelope)
    } else if is_model(&json) || is_system(&json) || is_xstate(&json) {
        Some(Kind::Fsm)
    } else if is_record(&json) {
        Some(Kind::Record)
    } else if near(&json, "reproduction_evidence").is_some()
        || (json.has("mission_id") && json.has("determinism_verdict"))
    {
        Some(Kind::Repro)
    } else if json.is_whole || text.len() > MAX_DAMAGED_BYTES {
        None
    } else {
        kind_with_lost_bracket(&json, text)
    }
}

/// After a bracket too few or too many, keys are not at their depth, so they count wherever they are.
fn kind_with_lost_bracket(json: &Skim, text: &str) -> Option<Kind> {
    let mentions = |keys: &[&str]| keys.iter().all(|key| text.contains(&format!("\"{key}\"")));
    let first = json.members.first()?.key;
    if mentions(&["envelope_version", "artifact"]) {
        Some(Kind::Envelope)
    } else if MODEL_KEYS.contains(&first) && mentions(&["init", "states", "transitions"]) {
        Some(Kind::Fsm)
    } else if RECORD_KEYS.contains(&first) && mentions(&["units", "key", "kind"]) {
        Some(Kind::Record)
    } else {
        None
    }
}

/// The member with a key, or else with a misspelling of it.
fn near<'s, 'a>(json: &'s Skim<'a>, key: &str) -> Option<&'s Member<'a>> {
    json.get(key).or_else(|| json.members.iter().find(|member| is_slip_for(member.key, key)))
}

fn list<'s, 'a>(json: &'s Skim<'a>, key: &str) -> Option<&'s Member<'a>> {
    near(json, key).filter(|member| member.value == Outer::List)
}

/// How many of `keys` the items of a list have, misspelt or not.
fn count_in_items(list: Option<&Member>, keys: &[&str]) -> usize {
    let written = list.map_or(&[][..], |list| &list.inner_keys);
    // In a very short key, a slip is another word.
    let is_meant = |written: &str, key: &str| written == key || (key.len() > 3 && is_slip_for(written, key));
    keys.iter().filter(|key| written.iter().any(|written| is_meant(written, key))).count()
}

fn count_foreign_keys(json: &Skim, own: &[&str]) -> usize {
    let is_own = |key: &str| key.starts_with('_') || own.iter().any(|own| is_slip_for(key, own));
    json.members.iter().filter(|member| !is_own(member.key)).count()
}

fn is_model(json: &Skim) -> bool {
    let (states, transitions) = (list(json, "states"), list(json, "transitions"));
    let arrow_keys = count_in_items(transitions, &["from", "event", "to"]);
    let has_own_states = count_in_items(states, &["id"]) == 1;
    let has_few_foreign_keys = count_foreign_keys(json, MODEL_KEYS) <= 1;
    if near(json, "init").is_none() {
        return has_own_states && arrow_keys == 3 && has_few_foreign_keys;
    }
    let is_versioned = json.has("schemaVersion");
    let has_both = near(json, "states").is_some() && near(json, "transitions").is_some();
    let has_other_arrows = arrow_keys < 2 && transitions.is_some_and(|list| list.is_nested);
    arrow_keys == 3
        || (states.is_some() && arrow_keys == 2 && has_few_foreign_keys)
        || (has_own_states && (has_few_foreign_keys || is_versioned))
        || (has_both && states.or(transitions).is_some() && !has_other_arrows && has_few_foreign_keys)
        || (is_versioned && has_few_foreign_keys && (states.is_some() || !json.is_whole))
}

/// Other files have a list of `machines` too, so those must look like state machines.
fn is_system(json: &Skim) -> bool {
    let machines = list(json, "machines");
    let parts = count_in_items(machines, &["init", "states", "transitions"]);
    parts == 3 || (json.has("schemaVersion") && (parts == 2 || (parts == 1 && !json.is_whole)))
}

fn is_xstate(json: &Skim) -> bool {
    let Some(states) = json.get("states").filter(|states| states.value == Outer::Object) else {
        return false;
    };
    let has_start = json.text_at("initial").is_some()
        || json.get("initial").is_some_and(|initial| initial.value == Outer::Object)
        || json.text_at("type") == Some("parallel");
    let has_structure = states.inner_keys.iter().any(|key| XSTATE_STRUCTURE.contains(key));
    let is_foreign = |key: &&&str| !XSTATE_STRUCTURE.contains(key) && !XSTATE_OTHER_KEYS.contains(key);
    let foreign_keys = states.inner_keys.iter().filter(is_foreign).count();
    has_start && states.is_nested && !json.has("transitions") && foreign_keys <= usize::from(has_structure)
}

fn is_record(json: &Skim) -> bool {
    let Some(units) = list(json, "units") else { return false };
    let unit_keys = count_in_items(Some(units), &["key", "kind", "text", "evidence"]);
    let has_only_own_keys = count_foreign_keys(json, RECORD_KEYS) == 0;
    let has_evidence = units.inner_keys.contains(&"evidence");
    (has_evidence && unit_keys >= 3)
        || (has_only_own_keys && (unit_keys >= 3 || (unit_keys == 2 && (has_evidence || !json.is_whole))))
        || (has_only_own_keys && units.key == "units" && units.is_empty)
}

/// Whether a line is the first or second record of a trace, with no number before it.
pub(super) fn is_trace_opening(line: &str) -> bool {
    let record = Skim::of(line);
    let has_any = |keys: &[&str]| keys.iter().any(|key| record.has(key));
    match record.text_at("type") {
        Some("SCHEMA") => {
            !record.has("stream")
                && (has_any(&["version", "mode", "resume_format"]) || record.members.len() == 1)
        }
        Some("HEADER") => has_any(&["target_files", "requirements", "task_ref"]),
        _ => false,
    }
}
