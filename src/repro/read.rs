//! Finds the data in a `reproduction.md`, and holds it against its schema.

use std::ops::Range;

use crate::report::{Code, Severity};
use crate::source::shape::{FLAG, FRACTION, Shape, TEXT, open, violations};
use crate::source::{Node, ParseError, ParseErrors, Source, Value, markdown, parse_yaml};

pub(super) const REPRO_INVALID: Code = Code {
    code: "REPRO_INVALID",
    severity: Severity::Error,
    title: "The reproduction record cannot be read",
    explanation: "The data is not YAML, or a field is missing or of the wrong form. It is read from the front \
        matter if that has `mission_id`, else from the first `yaml` block that has, else from the whole file.",
    example: "methodology_version: 1.0",
};

pub(super) const AUTHORITIES: &[&str] = &["read-only", "sandbox", "write"];

/// `TEST_ASSERTION` is in VIGIL's prose but not in its schema, and stands for `LOGIC_ERROR`.
const ERROR_CLASSES: &[&str] = &[
    "LOGIC_ERROR", "REGRESSION", "BUILD_ERROR", "TYPE_ERROR", "LINT_VIOLATION", "RUNTIME_ERROR",
    "INTEGRATION_ERROR", "ENVIRONMENT_ERROR", "HEISENBUG", "COMPOUND", "SPEC_DEFECT", "TEST_ASSERTION",
];

pub(super) fn is_mission_id(text: &str) -> bool {
    let numbers = text
        .strip_prefix("VIGIL-")
        .filter(|rest| rest.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()));
    numbers.is_some_and(|numbers| numbers.split('-').map(str::len).eq([8, 3]))
}

const SEED: Shape = Shape::Other(
    |node| {
        matches!(node.value, Value::Null | Value::Text(_))
            || node.number().is_some_and(|seed| seed.fract() == 0.0)
    },
    "a string, an integer or `null`",
);

const SIGNATURE: Shape = open(
    &[
        ("command", TEXT),
        ("error_class", Shape::Choice(ERROR_CLASSES)),
        ("assertion", Shape::Text(|text| text.chars().count() >= 5, "a string of 5 or more characters")),
        ("stack_top", Shape::List(&TEXT, 1, 5)),
    ],
    &[
        ("base_commit", TEXT),
        (
            "env_pinned",
            open(
                &[],
                &[("language_version", TEXT), ("deps_lockfile_sha", TEXT), ("os", TEXT), ("seed", SEED)],
            ),
        ),
    ],
);

const ATTEMPT: Shape = open(
    &[("attempt", Shape::Integer(1)), ("result", Shape::Choice(&["FAIL_MATCH", "FAIL_DIFFERENT", "PASS"]))],
    &[
        ("signature_match", FLAG),
        ("stderr_tail_ref", TEXT),
        ("stderr_tail", TEXT),
        ("observed_signature", Shape::OrNull(&TEXT)),
    ],
);

/// The published schema wants 3 failures or more, which no honest `intermittent` record can have.
const STATISTICS: Shape = open(
    &[],
    &[
        ("runs", Shape::Integer(5)),
        ("failures", Shape::Integer(0)),
        ("failure_rate", FRACTION),
        ("signature_consistency", FRACTION),
        ("ci_95", Shape::List(&Shape::Other(|node| node.number().is_some(), "a number"), 2, 2)),
    ],
);

const RECORD: Shape = open(
    &[
        ("mission_id", Shape::Text(is_mission_id, "an id such as `VIGIL-20260513-001`")),
        ("methodology_version", Shape::Text(|text| text == "1.0", "the string `1.0`")),
        ("authority", Shape::Choice(AUTHORITIES)),
        ("failure_signature", SIGNATURE),
        ("reproduction_mode", Shape::Choice(&["deterministic", "statistical"])),
        ("reproduction_evidence", Shape::List(&ATTEMPT, 2, usize::MAX)),
        ("determinism_verdict", Shape::Choice(&["stable", "flaky", "intermittent", "not_reproduced"])),
    ],
    &[
        ("upstream_artifact", Shape::OrNull(&TEXT)),
        ("statistical_evidence", Shape::OrNull(&STATISTICS)),
        ("markers", Shape::List(&Shape::Choice(&["FLAKE", "GAP", "DISPUTED"]), 0, usize::MAX)),
        ("telemetry", open(&[], &[("tool_calls", Shape::Integer(0)), ("wall_clock_s", Shape::Integer(0))])),
    ],
);

/// The parsed record, if it has the right shape.
pub(super) fn record(source: &Source, errors: &mut ParseErrors) -> Option<Node<'static>> {
    let text = source.text().map_err(|error| errors.add(|| error)).ok()?;
    let record = parse_yaml(text, yaml_range(text), errors)?;
    violations(&record, &RECORD, &mut |violation| errors.add(|| violation.fault));
    if record.text_at("reproduction_mode") == Some("statistical")
        && record.get("statistical_evidence").is_none()
    {
        let message = "a statistical record needs `statistical_evidence`";
        errors.add(|| {
            ParseError::new(
                record.span_at("reproduction_mode"),
                message,
                "Add the figures of the further runs.",
            )
        });
    }
    let mut numbers = std::collections::BTreeSet::new();
    for number in record.items_at("reproduction_evidence").iter().filter_map(|attempt| attempt.get("attempt"))
    {
        if number.integer().is_some_and(|number| !numbers.insert(number)) {
            errors.add(|| {
                ParseError::new(
                    number.span,
                    "two attempts have this number",
                    "Number the attempts from 1, in the order they ran.",
                )
            });
        }
    }
    errors.listed.is_empty().then_some(record)
}

/// Where the record's YAML is: the front matter or the fenced block that has `mission_id`, or else all of the
/// text.
fn yaml_range(text: &str) -> Range<usize> {
    let front_matter = markdown::front_matter(text).map(|(range, _)| range);
    let fences = || {
        markdown::fences(text)
            .into_iter()
            .filter(|(language, _)| matches!(&**language, "yaml" | "yml"))
            .map(|(_, range)| range)
    };
    let has_id = |range: &Range<usize>| {
        let is_key = |(at, key): (usize, &str)| {
            text[range.start + at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
        };
        text[range.clone()].match_indices("mission_id").any(is_key)
    };
    if let Some(with_id) = front_matter.clone().filter(has_id).or_else(|| fences().find(has_id)) {
        return with_id;
    }
    let whole = 0..text.len();
    if has_id(&whole) {
        return whole;
    }
    // With no id anywhere, the block that was meant gives better messages than the prose around it.
    front_matter.or_else(|| fences().next()).unwrap_or(whole)
}
