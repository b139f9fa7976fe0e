//! The gates on the envelope's own form: E-1 to E-9, I-1, S-1, S-2 and S-4.

use super::details::Level;
use super::gates::{GateId, Ledger};
use super::options::Settings;
use super::schema::{ENVELOPE, FOREIGN_PERFORMATIVES, PERFORMATIVES, is_uuid};
use super::version;
use crate::source::shape::{Flaw, Violation, violations};
use crate::source::{Node, ParseError, ParseErrors, Value};
use crate::util::wording::quoted;

/// The last day on which a receiver must accept version 1.
const LAST_DAY_OF_V1: (i32, u8, u8) = (2027, 5, 13);

/// The gates that are about one field each, and are recorded for every envelope.
const SUBJECTS: &[(GateId, &str)] = &[
    (GateId::E3, "envelope_version"),
    (GateId::E4, "performative"),
    (GateId::E5, "from.eidolon"),
    (GateId::E5, "to.eidolon"),
    (GateId::E6, "artifact.path"),
    (GateId::E8, "trace.tier"),
    (GateId::I1, "integrity.value"),
];

/// E-1.
pub(super) fn one_object<'a>(
    document: Option<Node<'a>>,
    mut errors: ParseErrors,
    ledger: &mut Ledger,
) -> Option<Node<'a>> {
    if let Some(other) = document.as_ref().filter(|root| !matches!(root.value, Value::Object(_))) {
        errors.add(|| {
            ParseError::new(
                other.span,
                format!("an envelope is an object, but this is {}", other.describe()),
                "Give the sidecar.",
            )
        });
    }
    ledger.gate(GateId::E1);
    errors.listed.into_iter().for_each(|fault| ledger.judge(GateId::E1, Some(fault)));
    document.filter(|_| ledger.holds(GateId::E1))
}

pub(super) fn check(envelope: &Node, settings: &Settings, ledger: &mut Ledger) {
    let is_2_1 = version(envelope) == Some((2, 1));
    let of_ise = [(GateId::S1, "ise"), (GateId::S2, "ise"), (GateId::S4, "ise.verification")];
    let present =
        of_ise.into_iter().filter(|&(id, path)| envelope.at(path).is_some() && (id != GateId::S4 || is_2_1));
    for id in
        [GateId::E2, GateId::E9].into_iter().chain(SUBJECTS.iter().copied().chain(present).map(|(id, _)| id))
    {
        ledger.gate(id);
    }
    violations(envelope, &ENVELOPE, &mut |violation| record(violation, envelope, ledger));
    let origin = envelope.text_at("edge_origin").filter(|origin| !origin.is_empty());
    let no_origin = || {
        ParseError::new(
            envelope.span_at("edge_origin"),
            "`edge_origin` is not filled in",
            "Give that of the edge's contract, such as `roster`.",
        )
    };
    ledger.judge(GateId::E7, origin.is_none().then(no_origin));
    versions(envelope, settings, ledger);
    ids(envelope, ledger);
    consults(envelope, ledger);
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn record(Violation { path, flaw, mut fault }: Violation, envelope: &Node, ledger: &mut Ledger) {
    let reason = match flaw {
        Flaw::Missing => format!("{path} missing"),
        Flaw::Unknown | Flaw::Wrong => {
            format!("{} invalid: {}", crate::util::wording::printable(&path), fault.message.replace('`', ""))
        }
    };
    // An object that is missing, or is no object, takes the fields in it along.
    let broken = SUBJECTS
        .iter()
        .filter(|(_, subject)| flaw != Flaw::Unknown && is_within(subject, &path))
        .map(|(id, _)| *id);
    for id in broken.clone() {
        ledger.mark_broken(id, reason.clone());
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
        _ => broken.min().unwrap_or(GateId::E9),
    };
    let is_placeholder = |text: &str| {
        text.is_empty() || ["PARENT_FILLS_", "<", "TODO"].iter().any(|start| text.starts_with(start))
    };
    if matches!(&*path, "integrity.value" | "artifact.sha256")
        && envelope.text_at(&path).is_some_and(is_placeholder)
    {
        fault.message = format!("{} is a placeholder: the envelope was never filled in", quoted(&path));
        fault.help =
            "The sender must seal the finished payload, for instance with `groundcheck envelope seal`."
                .to_owned();
    }
    ledger.breach(id, fault, reason);
}

fn versions(envelope: &Node, settings: &Settings, ledger: &mut Ledger) {
    let Some(own @ (major, minor)) = version(envelope) else { return };
    let span = envelope.span_at("envelope_version");
    if let Some((least_major, least_minor)) = settings.min_version.filter(|&least| own < least) {
        let message = format!(
            "the envelope is version {major}.{minor}, and the receiver requires {least_major}.{least_minor}"
        );
        ledger.judge(
            GateId::E3,
            Some(ParseError::new(span, message, "The sender must seal it in a newer version.")),
        );
    }
    if major == 1 {
        let is_late = settings.now.date() > LAST_DAY_OF_V1;
        if is_late {
            ledger.gate(GateId::E3Compat).level = if ledger.is_strict { Level::Must } else { Level::Should };
        }
        let late = || {
            ParseError::new(
                span,
                "version 1 envelopes had to be accepted only until 2027-05-13",
                "The sender should move to version 2.1.",
            )
        };
        ledger.judge(GateId::E3Compat, is_late.then(late));
    }
    for (path, since) in [("ise", (2, 0)), ("ise.verification", (2, 1))] {
        if let Some(node) = envelope.at(path).filter(|_| own < since) {
            let message = format!(
                "`{path}` exists from version {}.{}, but the envelope is {major}.{minor}",
                since.0, since.1
            );
            ledger.note_or_fail(
                "version",
                GateId::E9,
                ParseError::new(node.span, message, "Raise `envelope_version`, or leave the field out."),
            );
        }
    }
}

fn ids(envelope: &Node, ledger: &mut Ledger) {
    for key in ["message_id", "thread_id", "parent_id"] {
        if let Some(id) = envelope.text_at(key).filter(|id| !id.is_empty() && !is_uuid(id)) {
            let message = format!("`{key}` {} is not a UUID", quoted(id));
            ledger.note_or_fail(
                "uuid",
                GateId::E9,
                ParseError::new(envelope.span_at(key), message, "Use a UUID, of version 7 if you can."),
            );
        }
    }
}

/// The published schemas list other performatives here than the standard has.
fn consults(envelope: &Node, ledger: &mut Ledger) {
    for consult in envelope.items_at("ise.provenance.lateral_consults") {
        let (Some(performative), span) = (consult.text_at("performative"), consult.span_at("performative"))
        else {
            continue;
        };
        let named = quoted(performative);
        if FOREIGN_PERFORMATIVES.contains(&performative) {
            let help = "It is accepted because the published schema lists it.";
            ledger.note(
                "consult",
                ParseError::new(span, format!("{named} is not one of ECL's ten performatives"), help),
            );
        } else if ledger.is_strict
            && PERFORMATIVES.contains(&performative)
            && !matches!(performative, "INFORM" | "REQUEST")
        {
            let message = format!("the published schema does not allow {named} in `lateral_consults`");
            ledger.judge(
                GateId::E9,
                Some(ParseError::new(
                    span,
                    message,
                    "Use `INFORM` or `REQUEST`, which every receiver accepts.",
                )),
            );
        }
    }
}
