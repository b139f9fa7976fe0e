//! Writes an envelope for a payload.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::event::{Event, event, trace_file};
use super::integrity::{hmac_sha256, sha256};
use super::schema::{ENVELOPE, is_slug};
use super::sidecars::without_extension;
use super::{context, performatives};
use crate::limits::MAX_INPUT_BYTES;
use crate::report::{Collector, Facts, Finding, Kind, OPTION_INVALID, Report};
use crate::source::shape::violations;
use crate::source::{Node, ParseError, ParseErrors, Source, parse_json};
use crate::util::digest::hex;
use crate::util::time::Time;
use crate::util::wording::bytes;
use crate::workspace::split;

const DEFAULT_TOKEN_BUDGET: u64 = 4000;

/// What goes into a new envelope. It is version 2.1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SealOptions {
    /// The payload's path. Only its last part is written, since the sidecar goes beside it. Required.
    pub file: Option<String>,
    /// The sender, as `name` or `name@1.2.3`. Default: the parent's addressee.
    pub from: Option<String>,
    /// The addressee, likewise. Default: the parent's sender.
    pub to: Option<String>,
    /// Default: `INFORM`.
    pub performative: Option<String>,
    /// What the hand-off is for, in at most 240 characters.
    pub objective: Option<String>,
    /// The kind of payload. Default: its name without the extension.
    pub kind: Option<String>,
    /// The text of the envelope that this one replies to.
    pub parent: Option<String>,
    /// `sha256` or `hmac-sha256`. Default: the HMAC if there is a key.
    pub method: Option<String>,
    /// `low`, `standard` (the default) or `high`, which needs a key.
    pub trust_level: Option<String>,
    /// ISE's `assertion_grade`. Default: `unverified` at high trust, and else none.
    pub grade: Option<String>,
    /// Default: `roster`.
    pub edge_origin: Option<String>,
    /// What is new since the parent. Default: the objective.
    pub summary: Option<String>,
    /// Default: 4,000.
    pub token_budget: Option<u64>,
    /// The inputs that the payload refers to.
    pub handles: Option<Vec<String>>,
    /// An escalation or a refusal needs one.
    pub assumptions: Option<Vec<String>>,
    /// The performative expected in reply. Default: `DECIDE` for a refusal, and else none.
    pub expect: Option<String>,
    /// The program that the sender runs in. Default: `groundcheck`.
    pub host: Option<String>,
    /// The sender's model. Default: `unknown`.
    pub model: Option<String>,
    /// The time, as RFC 3339. A host with a clock fills it in.
    pub now: Option<String>,
}

/// The `details` of the report on sealing. All are null unless its verdict is `pass`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SealDetails {
    /// The envelope.
    pub envelope: Option<Facts>,
    /// The name for its file, beside the payload.
    pub sidecar: Option<String>,
    /// The `emit` line for the thread's trace.
    pub event: Option<Event>,
    /// Where that line belongs, from the project's root.
    pub trace_file: Option<String>,
}

impl SealDetails {
    /// The details of a report on sealing.
    pub fn of(report: &Report) -> Option<Self> {
        report.details.typed()
    }
}

/// Seals a payload. `random` must be fresh for each envelope: it makes the id unique.
pub fn seal(payload: &[u8], options: &SealOptions, hmac_key: Option<&[u8]>, random: [u8; 10]) -> Report {
    let mut findings = Collector::default();
    let mut details = SealDetails::default();
    match compose(payload, options, hmac_key.filter(|key| !key.is_empty()), random) {
        Ok((envelope, now)) => match validate(envelope, now) {
            Ok(sealed) => details = sealed,
            Err(errors) => findings.add_parse_errors(&OPTION_INVALID, errors, None),
        },
        Err(BadOption { message, help }) => {
            findings.add_invalid(&OPTION_INVALID, Finding::new(&OPTION_INVALID, message, help))
        }
    }
    findings.finish(Kind::Envelope, &details)
}

/// Reads the new envelope back as a strict receiver would, so that none is written that would be refused.
fn validate(envelope: Value, now: Time) -> Result<SealDetails, ParseErrors> {
    let text = envelope.to_string();
    let mut errors = ParseErrors::default();
    let Some(node) = parse_json(&text, 0..text.len(), &mut errors) else { return Err(errors) };
    violations(&node, &ENVELOPE, &mut |violation| errors.add(|| violation.fault));
    let problems = [performatives::missing_assumption(&node), performatives::missing_expected_reply(&node)];
    for problem in problems.into_iter().flatten() {
        errors.add(|| ParseError::new(problem.span, problem.message, problem.help));
    }
    errors.finish(SealDetails {
        envelope: envelope.as_object().cloned(),
        sidecar: node
            .text_at("artifact.path")
            .map(|name| format!("{}.envelope.json", without_extension(name))),
        event: Some(event("emit", Some(&node), now)),
        trace_file: Some(trace_file(Some(&node))),
    })
}

/// Why no envelope can be made from the options.
struct BadOption {
    message: String,
    help: &'static str,
}

impl BadOption {
    fn new(message: impl Into<String>, help: &'static str) -> Self {
        Self { message: message.into(), help }
    }
}

fn compose(
    payload: &[u8],
    options: &SealOptions,
    key: Option<&[u8]>,
    random: [u8; 10],
) -> Result<(Value, Time), BadOption> {
    if payload.len() > MAX_INPUT_BYTES {
        let message = format!("the payload is larger than the limit of {}", bytes(MAX_INPUT_BYTES as u64));
        return Err(BadOption::new(message, "Split it."));
    }
    let now = Time::from_option(options.now.as_deref())
        .map_err(|message| BadOption::new(message, "Correct the option."))?;
    let Some(file) = &options.file else {
        return Err(BadOption::new("the payload has no name", "Give the option `file`."));
    };
    let (_, name) = split(file);
    let parent_source = options.parent.as_deref().map(|text| Source::new("parent", text));
    let parent = parent_source.as_ref().map(read_parent).transpose()?;
    let is_high = options.trust_level.as_deref() == Some("high");
    let method =
        options.method.as_deref().unwrap_or(if key.is_some() || is_high { "hmac-sha256" } else { "sha256" });
    let digest = sha256(payload);
    let value = match (method, key) {
        ("hmac-sha256", Some(key)) => hmac_sha256(key, payload),
        ("hmac-sha256", None) => {
            let help = "Set `ECL_HMAC_KEY`, or give the option `hmacKey`.";
            return Err(BadOption::new("an HMAC is called for, and there is no key", help));
        }
        _ if is_high => {
            return Err(BadOption::new(
                "a high-trust envelope needs an HMAC",
                "Use the method `hmac-sha256`.",
            ));
        }
        _ => digest.clone(),
    };
    let or = |given: &Option<String>, default: &str| given.clone().unwrap_or_else(|| default.to_owned());
    let objective = or(&options.objective, &format!("Hand off {name}").chars().take(240).collect::<String>());
    let summary = or(&options.summary, &objective);
    let tokens_used = context::tokens(&summary) as u64;
    let token_budget = options.token_budget.unwrap_or(DEFAULT_TOKEN_BUDGET);
    if tokens_used > token_budget {
        let message = format!("the summary is about {tokens_used} tokens, but the budget is {token_budget}");
        return Err(BadOption::new(message, "Shorten it."));
    }
    // A reply goes back along its parent's edge.
    let from = agent("from", options.from.as_deref(), parent.as_ref().and_then(|parent| parent.get("to")))?;
    let to = agent("to", options.to.as_deref(), parent.as_ref().and_then(|parent| parent.get("from")))?;
    let id = uuid_v7(now, random);
    let of_parent = |key| parent.as_ref().and_then(|parent| parent.text_at(key));
    let performative = or(&options.performative, "INFORM");
    let mut envelope = json!({
        "envelope_version": "2.1",
        "message_id": id,
        "thread_id": of_parent("thread_id").unwrap_or(&id),
        "parent_id": of_parent("message_id"),
        "from": from,
        "to": to,
        "performative": performative,
        "edge_origin": or(&options.edge_origin, "roster"),
        "objective": objective,
        "artifact": { "kind": or(&options.kind, &kind_of(name)), "schema_version": "1.0", "path": name, "sha256": digest, "size_bytes": payload.len() },
        "context_delta": { "token_budget": token_budget, "tokens_used": tokens_used, "input_handles": options.handles.clone().unwrap_or_default(), "summary": summary },
        "constraints": { "trust_level": or(&options.trust_level, "standard") },
        "integrity": { "method": method, "value": value },
        "trace": { "ts": now.to_string(), "host": or(&options.host, "groundcheck"), "model": or(&options.model, "unknown"), "tier": "standard" },
    });
    if let Some(assumptions) = &options.assumptions {
        envelope["assumptions"] = json!(assumptions);
    }
    if is_high || options.grade.is_some() {
        envelope["ise"] = json!({ "assertion_grade": or(&options.grade, "unverified") });
    }
    if performative == "REFUSE" || options.expect.is_some() {
        envelope["expected_response"] = json!({ "performative": or(&options.expect, "DECIDE") });
    }
    Ok((envelope, now))
}

/// The sender or the addressee: as `written` in the option, or else as the parent has it.
fn agent(option: &str, written: Option<&str>, of_parent: Option<&Node>) -> Result<Value, BadOption> {
    if let Some(written) = written {
        let (name, version) = written.split_once('@').unwrap_or((written, "n/a"));
        return Ok(json!({ "eidolon": name, "version": version }));
    }
    of_parent.map(Node::to_json).ok_or_else(|| {
        BadOption::new(
            format!("the option `{option}` is missing"),
            "Name the agent as `name` or `name@1.2.3`.",
        )
    })
}

fn read_parent(source: &Source) -> Result<Node<'_>, BadOption> {
    let mut errors = ParseErrors::default();
    if let Some(parent) = source.json_document("envelope_version", &mut errors)
        && errors.listed.is_empty()
        && ["message_id", "thread_id"].iter().all(|key| parent.text_at(key).is_some())
    {
        return Ok(parent);
    }
    let cause = errors.listed.first().map_or("it lacks `message_id` or `thread_id`", |error| &error.message);
    let help = "Give the sidecar of the message that this one replies to.";
    Err(BadOption::new(format!("the parent is not an envelope: {cause}"), help))
}

/// The default `artifact.kind`: `My Findings.md` gives `my-findings`.
fn kind_of(name: &str) -> String {
    let lower = without_extension(name).to_lowercase();
    let words: Vec<&str> = lower
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let kind = words.join("-");
    if is_slug(&kind) { kind } else { "report".to_owned() }
}

/// RFC 9562: 48 bits of milliseconds, then random bits around the version and the variant.
fn uuid_v7(now: Time, mut random: [u8; 10]) -> String {
    random[0] = 0x70 | random[0] & 0x0f;
    random[2] = 0x80 | random[2] & 0x3f;
    let digits = hex(&now.unix_millis().to_be_bytes()[2..]) + &hex(&random);
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &digits[range]).join("-")
}
