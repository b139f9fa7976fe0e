//! The gates on the envelope's own form: E-1 to E-9, I-1, S-1, S-2 and S-4.

use super::details::Level;
use super::gates::{GateId, Ledger};
use super::options::Settings;
use super::problem::Problem;
use super::reason::GateReason;
use super::schema::{ENVELOPE, FOREIGN_PERFORMATIVES, PERFORMATIVES, is_uuid};
use super::version;
use crate::source::shape::{Flaw, Violation, violations};
use crate::source::{Node, ParseError, ParseErrors, Value};
use crate::util::wording::{printable, quoted};

/// The last day on which a receiver must accept version 1.
const LAST_DAY_OF_V1: (i32, u8, u8) = (2027, 5, 13);

/// The gates that are about one field each, and are recorded for every envelope.
const FIELD_GATES: &[(GateId, &str)] = &[
    (GateId::E3, "envelope_version"),
    (GateId::E4, "performative"),
    (GateId::E5, "from.eidolon"),
    (GateId::E5, "to.eidolon"),
    (GateId::E6, "artifact.path"),
    (GateId::E8, "trace.tier"),
    (GateId::I1, "integrity.value"),
];

/// E-1: the sidecar parses without an error, as one object. Returns that object.
pub(super) fn require_one_object<'a>(
    document: Option<Node<'a>>,
    mut errors: ParseErrors,
    ledger: &mut Ledger,
) -> Option<Node<'a>> {
    if let Some(root) = &document
        && !matches!(root.value, Value::Object(_))
    {
        let message = format!("an envelope is an object, but this is {}", root.describe());
        errors.add(|| ParseError::new(root.span, message, "Give the sidecar."));
    }
    ledger.reach(GateId::E1);
    for error in errors.listed {
        ledger.breach(GateId::E1, GateReason::NotOneObject, error.into());
    }
    if ledger.holds(GateId::E1) { document } else { None }
}

pub(super) fn check(envelope: &Node, settings: &Settings, ledger: &mut Ledger) {
    reach_schema_gates(envelope, ledger);
    violations(envelope, &ENVELOPE, &mut |violation| record_violation(violation, envelope, ledger));
    ledger.reach(GateId::E7);
    if envelope.text_at("edge_origin").is_none_or(str::is_empty) {
        let help = "Give that of the edge's contract, such as `roster`.";
        ledger.breach(
            GateId::E7,
            GateReason::FieldMissing,
            Problem::at(envelope, "edge_origin", "`edge_origin` is not filled in", help),
        );
    }
    check_version(envelope, settings, ledger);
    check_ids(envelope, ledger);
    check_consults(envelope, ledger);
}

/// Records the gates that the schema decides. They stay `ok` unless a violation breaks them.
fn reach_schema_gates(envelope: &Node, ledger: &mut Ledger) {
    ledger.reach(GateId::E2);
    ledger.reach(GateId::E9);
    for &(id, _) in FIELD_GATES {
        ledger.reach(id);
    }
    if envelope.get("ise").is_some() {
        ledger.reach(GateId::S1);
        ledger.reach(GateId::S2);
    }
    if envelope.at("ise.verification").is_some() && version(envelope) == Some((2, 1)) {
        ledger.reach(GateId::S4);
    }
}

/// Whether a dotted path is `outer` itself, or a field inside it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Breaks the gates that a violation of the schema bears on, and adds one finding for it.
fn record_violation(violation: Violation, envelope: &Node, ledger: &mut Ledger) {
    let Violation { path, flaw, fault: error } = violation;
    let mut problem = Problem::from(error);
    let mut reason = match flaw {
        Flaw::Missing => GateReason::FieldMissing,
        Flaw::Unknown => GateReason::FieldUnknown,
        Flaw::Wrong => GateReason::FieldInvalid,
    };
    let text = match flaw {
        Flaw::Missing => format!("{path} missing"),
        Flaw::Unknown | Flaw::Wrong => {
            format!("{} invalid: {}", printable(&path), problem.message.replace('`', ""))
        }
    };
    if matches!(&*path, "integrity.value" | "artifact.sha256")
        && envelope.text_at(&path).is_some_and(is_placeholder)
    {
        reason = GateReason::Placeholder;
        problem.message = format!("{} is a placeholder: the envelope was never filled in", quoted(&path));
        problem.help =
            "The sender must seal the finished payload, for instance with `groundcheck envelope seal`."
                .to_owned();
    }
    // An object that is missing, or is no object, also breaks the gates of the fields inside it.
    let mut first_broken = None;
    for &(id, field) in FIELD_GATES {
        if flaw != Flaw::Unknown && is_within(field, &path) {
            ledger.mark_broken(id, reason, text.clone());
            first_broken.get_or_insert(id);
        }
    }
    let id = match &*path {
        _ if flaw == Flaw::Missing && !path.contains('.') => GateId::E2,
        // A method that is unknown fails I-3, if that gate is reached.
        "integrity.method" if flaw == Flaw::Wrong && envelope.text_at(&path).is_some() => return,
        "ise" | "ise.assertion_grade" if flaw != Flaw::Unknown => GateId::S1,
        _ if is_within(&path, "ise.receiver_authorization")
            && envelope.at("ise.receiver_authorization").is_some() =>
        {
            GateId::S2
        }
        _ if is_within(&path, "ise.verification") && ledger.is_recorded(GateId::S4) => GateId::S4,
        _ => first_broken.unwrap_or(GateId::E9),
    };
    ledger.breach_with_text(id, reason, problem, text);
}

/// Whether a digest is what a template has in its place.
fn is_placeholder(digest: &str) -> bool {
    digest.is_empty() || ["PARENT_FILLS_", "<", "TODO"].iter().any(|start| digest.starts_with(start))
}

/// The version is not too old for the receiver, and the envelope has no field of a later one.
fn check_version(envelope: &Node, settings: &Settings, ledger: &mut Ledger) {
    let Some((major, minor)) = version(envelope) else { return };
    let span = envelope.span_at("envelope_version");
    if let Some((least_major, least_minor)) = settings.min_version
        && (major, minor) < (least_major, least_minor)
    {
        let message = format!(
            "the envelope is version {major}.{minor}, and the receiver requires {least_major}.{least_minor}"
        );
        ledger.breach(
            GateId::E3,
            GateReason::VersionTooOld,
            Problem::new(span, message, "The sender must seal it in a newer version."),
        );
    }
    if major == 1 {
        ledger.reach(GateId::E3Compat);
        if settings.now.date() > LAST_DAY_OF_V1 {
            ledger.reach(GateId::E3Compat).level = if ledger.is_strict { Level::Must } else { Level::Should };
            let message = "version 1 envelopes had to be accepted only until 2027-05-13";
            let help = "The sender should move to version 2.1.";
            ledger.breach(GateId::E3Compat, GateReason::VersionExpired, Problem::new(span, message, help));
        }
    }
    for (path, since) in [("ise", (2, 0)), ("ise.verification", (2, 1))] {
        if (major, minor) < since
            && let Some(node) = envelope.at(path)
        {
            let message = format!(
                "`{path}` exists from version {}.{}, but the envelope is {major}.{minor}",
                since.0, since.1
            );
            let help = "Raise `envelope_version`, or leave the field out.";
            ledger.note_or_breach(
                "version",
                GateId::E9,
                GateReason::FieldTooNew,
                Problem::new(node.span, message, help),
            );
        }
    }
}

fn check_ids(envelope: &Node, ledger: &mut Ledger) {
    for key in ["message_id", "thread_id", "parent_id"] {
        if let Some(id) = envelope.text_at(key).filter(|id| !id.is_empty() && !is_uuid(id)) {
            let message = format!("`{key}` {} is not a UUID", quoted(id));
            let help = "Use a UUID, of version 7 if you can.";
            ledger.note_or_breach(
                "uuid",
                GateId::E9,
                GateReason::NotUuid,
                Problem::at(envelope, key, message, help),
            );
        }
    }
}

/// For `lateral_consults`, the published schemas list other performatives than the standard has.
fn check_consults(envelope: &Node, ledger: &mut Ledger) {
    for consult in envelope.items_at("ise.provenance.lateral_consults") {
        let Some(performative) = consult.text_at("performative") else { continue };
        let span = consult.span_at("performative");
        let named = quoted(performative);
        if FOREIGN_PERFORMATIVES.contains(&performative) {
            let message = format!("{named} is not one of ECL's ten performatives");
            let help = "It is accepted because the published schema lists it.";
            ledger.note("consult", Problem::new(span, message, help));
        } else if ledger.is_strict
            && PERFORMATIVES.contains(&performative)
            && !matches!(performative, "INFORM" | "REQUEST")
        {
            let message = format!("the published schema does not allow {named} in `lateral_consults`");
            let help = "Use `INFORM` or `REQUEST`, which every receiver accepts.";
            ledger.breach(GateId::E9, GateReason::ConsultNotAllowed, Problem::new(span, message, help));
        }
    }
}
