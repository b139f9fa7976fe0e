//! The form of an envelope and of a contract. The 2.1 form serves for every version.

pub(super) use crate::source::recognition::is_slug;
use crate::source::shape::{FILLED, FLAG, FRACTION, Shape, TEXT, TEXTS, closed, open};
use crate::util::time::Time;
use crate::util::wording::is_unprintable;

pub(super) const PERFORMATIVES: &[&str] = &[
    "REQUEST", "INFORM", "PROPOSE", "CRITIQUE", "DECIDE", "DELEGATE", "ACKNOWLEDGE", "ESCALATE", "RESUME",
    "REFUSE",
];

/// What the published schemas allow in `lateral_consults`, though they are no performatives of ECL.
pub(super) const FOREIGN_PERFORMATIVES: &[&str] =
    &["QUERY", "INFORM-RESULT", "INFORM-FAILURE", "COMMIT", "REJECT", "ACK", "CANCEL", "SUBSCRIBE"];

/// From the lowest to the highest.
pub(super) const TRUST_LEVELS: &[&str] = &["low", "standard", "high"];

pub(super) fn is_hex64(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// How many numbers the text joins with dots; 0 if it is anything else.
fn dotted_numbers(text: &str) -> usize {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if text.split('.').all(is_number) { text.split('.').count() } else { 0 }
}

pub(super) fn is_agent_version(text: &str) -> bool {
    text == "n/a" || dotted_numbers(text) == 3
}

/// The major and minor version, if it is one that is accepted.
pub(super) fn version(text: &str) -> Option<(u8, u8)> {
    let mut parts = text.split('.');
    let version = match (parts.next()?, parts.next()?) {
        ("1", minor @ ("0" | "1" | "2")) => (1, minor.parse().ok()?),
        ("2", minor @ ("0" | "1")) => (2, minor.parse().ok()?),
        _ => return None,
    };
    matches!(dotted_numbers(text), 2 | 3).then_some(version)
}

/// Whether a path can only lead below the folder that it is taken from, on any system.
pub(super) fn is_safe_path(text: &str) -> bool {
    let has_drive = matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !(text.is_empty()
        || text.starts_with('/')
        || text.contains("..")
        || text.contains('\\')
        || has_drive
        || text.contains(is_unprintable))
}

/// Whether a key is a vendor's own, such as `x_build_id`.
fn is_extension(key: &str) -> bool {
    key.strip_prefix("x_").is_some_and(|name| !name.contains('-') && is_slug(&name.replace('_', "-")))
}

const SLUG: Shape =
    Shape::Text(is_slug, "a name of lower-case letters, digits and `-` that starts with a letter");
const HEX64: Shape = Shape::Text(is_hex64, "64 lower-case hex digits");
const PATH: Shape =
    Shape::Text(is_safe_path, "a relative path with no `..`, backslash, drive or control character");
const TIME: Shape = Shape::Text(|text| Time::parse(text).is_some(), "a time such as `2026-05-13T10:00:00Z`");
const COUNT: Shape = Shape::Integer(0);
const PERFORMATIVE: Shape = Shape::Choice(PERFORMATIVES);
const TRUST_LEVEL: Shape = Shape::Choice(TRUST_LEVELS);
const EDGE_ORIGIN: Shape = Shape::Choice(&["roster", "composition", "implicit", "emitted-request"]);
const AGENT: Shape = closed(
    &[("eidolon", SLUG), ("version", Shape::Text(is_agent_version, "a version such as `1.2.3`, or `n/a`"))],
    &[],
);

const ARTIFACT: Shape = closed(
    &[
        ("kind", SLUG),
        (
            "schema_version",
            Shape::Text(|text| matches!(dotted_numbers(text), 2 | 3), "a version such as `1.0`"),
        ),
        ("path", PATH),
        ("sha256", HEX64),
        ("size_bytes", COUNT),
    ],
    &[],
);

const CONTEXT_DELTA: Shape = closed(
    &[
        ("token_budget", COUNT),
        ("tokens_used", COUNT),
        ("input_handles", Shape::List(&PATH, 0, usize::MAX)),
        ("summary", FILLED),
    ],
    &[],
);

const CONSULT: Shape = open(
    &[
        ("eidolon", TEXT),
        (
            "performative",
            Shape::Text(
                |text| PERFORMATIVES.contains(&text) || FOREIGN_PERFORMATIVES.contains(&text),
                "a performative",
            ),
        ),
    ],
    &[],
);

const METHODOLOGY: Shape = Shape::Text(
    |text| text.rsplit_once('-').is_some_and(|(name, version)| is_slug(name) && dotted_numbers(version) == 3),
    "a name and a version, such as `atlas-1.5.1`",
);

const ISE: Shape = closed(
    &[("assertion_grade", Shape::Choice(&["unverified", "self-attested", "validated", "human-reviewed"]))],
    &[
        (
            "provenance",
            closed(
                &[("methodology_version", METHODOLOGY)],
                &[
                    ("tool_surface", Shape::List(&TEXT, 0, 32)),
                    ("lateral_consults", Shape::List(&CONSULT, 0, 8)),
                ],
            ),
        ),
        (
            "receiver_authorization",
            closed(&[], &[("auto_route", FLAG), ("auto_merge", FLAG), ("auto_deploy", FLAG)]),
        ),
        (
            "verification",
            closed(
                &[
                    ("fresh_context", FLAG),
                    ("checker", SLUG),
                    ("transcript_access", Shape::Choice(&["none", "artifact-only"])),
                ],
                &[],
            ),
        ),
    ],
);

pub(super) const ENVELOPE: Shape = Shape::Object {
    required: &[
        (
            "envelope_version",
            Shape::Text(
                |text| version(text).is_some(),
                "one of the strings `1.0`, `1.1`, `1.2`, `2.0` and `2.1`",
            ),
        ),
        ("message_id", FILLED),
        ("thread_id", FILLED),
        ("parent_id", Shape::OrNull(&FILLED)),
        ("from", AGENT),
        ("to", AGENT),
        ("performative", PERFORMATIVE),
        (
            "objective",
            Shape::Text(|text| (1..=240).contains(&text.chars().count()), "a string of 1 to 240 characters"),
        ),
        ("artifact", ARTIFACT),
        (
            "integrity",
            closed(&[("method", Shape::Choice(&["sha256", "hmac-sha256"])), ("value", HEX64)], &[]),
        ),
        (
            "trace",
            closed(
                &[
                    ("ts", TIME),
                    ("host", TEXT),
                    ("model", TEXT),
                    ("tier", Shape::Choice(&["standard", "trance"])),
                ],
                &[],
            ),
        ),
    ],
    optional: &[
        ("edge_origin", EDGE_ORIGIN),
        ("context_delta", CONTEXT_DELTA),
        ("constraints", closed(&[], &[("deadline_ts", Shape::OrNull(&TIME)), ("trust_level", TRUST_LEVEL)])),
        ("expected_response", closed(&[], &[("performative", PERFORMATIVE), ("shape_hint", TEXT)])),
        ("confidence", FRACTION),
        ("assumptions", TEXTS),
        ("ise", ISE),
    ],
    accepts: is_extension,
};

const ALLOWED_ARTIFACT: Shape = closed(
    &[("kind", SLUG), ("schema_ref", FILLED)],
    &[("required_sections", TEXTS), ("evidence_anchor_required", FLAG)],
);

pub(super) const CONTRACT: Shape = closed(
    &[
        ("contract_version", Shape::Text(|text| version(text) == Some((1, 0)), "the string `1.0`")),
        ("from", SLUG),
        ("to", SLUG),
        ("edge_origin", EDGE_ORIGIN),
        ("performatives_allowed", Shape::List(&PERFORMATIVE, 1, usize::MAX)),
        ("artifacts", Shape::List(&ALLOWED_ARTIFACT, 1, usize::MAX)),
    ],
    &[
        ("context_delta", closed(&[], &[("token_budget_max", COUNT), ("required_handles", TEXTS)])),
        ("trust_level", TRUST_LEVEL),
        ("notes", TEXT),
    ],
);
