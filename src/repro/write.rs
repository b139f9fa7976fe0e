//! Carries out the protocol for a host that can run a command, and writes the record.

use super::protocol::{Determinism, FIRST_ATTEMPTS, Outcome, Statistics, classify_attempts, rounded};
use super::read::{AUTHORITIES, is_mission_id};
use super::signature::{Ending, Signature, printable_output};
use crate::util::time::Time;
use crate::util::wording::{is_unprintable, quoted};

const KEPT_LINES: usize = 200;
const KEPT_LINE_CHARS: usize = 1000;
const MARK: &str = "x_generated_by: groundcheck";

/// Whether a record was written by [`Session::record`], and so can be written again.
#[doc(hidden)]
pub fn is_generated(record: &str) -> bool {
    record.lines().any(|line| line == MARK)
}

#[derive(Clone, Debug)]
struct Attempt {
    ending: Ending,
    signature: Option<Signature>,
    tail: Vec<String>,
}

/// The attempts so far to reproduce one failure.
#[derive(Clone, Debug)]
pub struct Session {
    command: Vec<String>,
    folder: String,
    mission_id: String,
    authority: String,
    attempts: Vec<Attempt>,
}

impl Session {
    /// `folder` is the absolute path in which the command runs. The error is a message.
    pub fn new(
        command: Vec<String>,
        folder: String,
        mission_id: Option<&str>,
        authority: &str,
        now: Time,
    ) -> Result<Self, String> {
        let (year, month, day) = now.date();
        let mission_id =
            mission_id.map_or_else(|| format!("VIGIL-{year:04}{month:02}{day:02}-001"), str::to_owned);
        if !is_mission_id(&mission_id) {
            return Err(format!("{} is not a mission id such as `VIGIL-20260513-001`", quoted(&mission_id)));
        }
        if !AUTHORITIES.contains(&authority) {
            return Err(format!(
                "the authority {} is not one of {}",
                quoted(authority),
                AUTHORITIES.join(", ")
            ));
        }
        Ok(Self { command, folder, mission_id, authority: authority.to_owned(), attempts: Vec::new() })
    }

    /// Adds a run, with all that it printed, and gives its signature if it failed.
    pub fn add(&mut self, ending: Ending, output: &str) -> Option<&Signature> {
        let output = printable_output(output);
        let lines: Vec<&str> = output.lines().collect();
        let tail = lines[lines.len().saturating_sub(KEPT_LINES)..]
            .iter()
            .map(|line| line.chars().take(KEPT_LINE_CHARS).collect());
        // Equal signatures can be worded differently, so each failure keeps the words of its first attempt.
        let signature = Signature::of(ending, &output, &self.folder).map(|signature| {
            let mut earlier = self.attempts.iter().filter_map(|attempt| attempt.signature.as_ref());
            earlier.find(|earlier| **earlier == signature).cloned().unwrap_or(signature)
        });
        self.attempts.push(Attempt { ending, signature, tail: tail.collect() });
        self.attempts.last()?.signature.as_ref()
    }

    fn classify(&self) -> (Option<Determinism>, Option<Statistics>) {
        let outcomes: Vec<Outcome> = self
            .attempts
            .iter()
            .map(|attempt| attempt.signature.as_ref().map(Signature::full_text))
            .collect();
        let (first, further) = outcomes.split_at(outcomes.len().min(FIRST_ATTEMPTS));
        classify_attempts(first, further)
    }

    /// The `reproduction.md`, or `None` while the protocol calls for another run.
    pub fn record(&self, seconds: u64) -> Option<String> {
        let (Some(determinism), statistics) = self.classify() else { return None };
        let failures = || self.attempts.iter().filter_map(|attempt| attempt.signature.as_ref());
        // The record is about the commonest failure, and of several the first.
        let main =
            failures().rev().max_by_key(|signature| failures().filter(|other| other == signature).count());
        let none = Signature::none();
        let Signature { error_class, assertion, stack_top, .. } = main.unwrap_or(&none);
        let mut lines = vec![
            "---".to_owned(),
            format!(
                "mission_id: {}\nmethodology_version: \"1.0\"\nauthority: {}",
                self.mission_id, self.authority
            ),
            format!("failure_signature:\n  command: {}", yaml_text(&self.command_line())),
            format!("  error_class: {error_class}\n  assertion: {}\n  stack_top:", yaml_text(assertion)),
        ];
        lines.extend(stack_top.iter().map(|frame| format!("    - {}", yaml_text(frame))));
        lines.push(format!(
            "reproduction_mode: {}\nreproduction_evidence:",
            if statistics.is_some() { "statistical" } else { "deterministic" }
        ));
        for (attempt, number) in self.attempts.iter().zip(1..) {
            let other = attempt.signature.as_ref().filter(|&signature| Some(signature) != main);
            let result = if attempt.signature.is_none() {
                "PASS"
            } else if other.is_some() {
                "FAIL_DIFFERENT"
            } else {
                "FAIL_MATCH"
            };
            lines.push(format!(
                "  - attempt: {number}\n    result: {result}\n    signature_match: {}",
                result == "FAIL_MATCH"
            ));
            if let Some(signature) = other {
                lines.push(format!("    observed_signature: {}", yaml_text(&signature.full_text())));
            }
            lines.push(format!("    stderr_tail_ref: \"#attempt-{number}\""));
        }
        if let Some(figures) = statistics {
            lines.push(statistical_evidence(figures));
        }
        let mut markers = Vec::new();
        if determinism == Determinism::Flaky {
            markers.push("FLAKE");
        }
        if determinism.halts() {
            markers.push("GAP");
        }
        if failures().any(|other| Some(other) != main) {
            markers.push("DISPUTED");
        }
        lines.push(format!("determinism_verdict: {}\nmarkers: [{}]", determinism.name(), markers.join(", ")));
        lines.push(format!(
            "telemetry:\n  tool_calls: {}\n  wall_clock_s: {seconds}\n{MARK}\n---\n\n# Reproduction",
            self.attempts.len()
        ));
        for (attempt, number) in self.attempts.iter().zip(1..) {
            let ending =
                if attempt.tail.is_empty() { "It printed nothing." } else { "The end of its output:\n" };
            lines.push(format!("\n## Attempt {number}\n\nThe command {}. {ending}", attempt.ending));
            // Indented, not fenced, so that no output can end the block.
            lines.extend(attempt.tail.iter().map(|line| format!("    {line}").trim_end().to_owned()));
        }
        Some(lines.join("\n") + "\n")
    }

    /// Each argument as it was given, in quotes where a shell would read it otherwise.
    fn command_line(&self) -> String {
        let is_plain = |word: &str| {
            !word.is_empty()
                && word
                    .chars()
                    .all(|character| character.is_alphanumeric() || "-_./:=@+,%".contains(character))
        };
        let word = |word: &String| {
            if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        self.command.iter().map(word).collect::<Vec<_>>().join(" ")
    }
}

fn statistical_evidence(figures: Statistics) -> String {
    let mut yaml = format!("statistical_evidence:\n  runs: {}", figures.runs);
    // The published schema refuses fewer than 3 failures; the rate still tells how many there were.
    if figures.failures >= 3 {
        yaml += &format!("\n  failures: {}", figures.failures);
    }
    yaml += &format!("\n  failure_rate: {}", rounded(figures.rate()));
    if let Some(share) = figures.consistency() {
        yaml += &format!("\n  signature_consistency: {}", rounded(share));
    }
    let [low, high] = figures.interval().map(rounded);
    yaml + &format!("\n  ci_95: [{low}, {high}]")
}

/// A double-quoted scalar on one line.
fn yaml_text(text: &str) -> String {
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_unprintable(character) || matches!(character, '\u{fffe}' | '\u{ffff}') => {
            format!("\\u{:04x}", character as u32)
        }
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
