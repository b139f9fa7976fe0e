//! Holds a record's verdict and figures against its own attempts.

use super::Details;
use super::protocol::{
    Determinism, FIRST_ATTEMPTS, FURTHER_RUNS, Outcome, Statistics, classify_attempts, rounded,
};
use super::signature::NOTHING_RAN;
use crate::report::{Code, Collector, Finding, Kind, Report, Severity};
use crate::source::{Node, Source, Span};
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted_up_to};

pub(super) const REPRO_MISSTATED: Code = Code {
    code: "REPRO_MISSTATED",
    severity: Severity::Error,
    title: "A record's verdict or figure does not follow from its attempts",
    explanation: "The verdict, the counts, the failure rate, the signature consistency and the Wilson interval \
        are worked out again from the attempts. A fraction may be off by 0.01. Only the runs after the first \
        two count towards the figures.",
    example: "statistical_evidence: { runs: 5, failures: 4, ci_95: [0.37, 0.99] }",
};

pub(super) const REPRO_HALT: Code = Code {
    code: "REPRO_HALT",
    severity: Severity::Error,
    title: "The failure is not reproduced reliably",
    explanation: "The attempts give the verdict `intermittent` or `not_reproduced`. The record may be honest, \
        but a cause cannot be shown for a failure that cannot be brought about, so the work halts with a GAP.",
    example: "groundcheck repro run -- true",
};

pub(super) const REPRO_INCOMPLETE: Code = Code {
    code: "REPRO_INCOMPLETE",
    severity: Severity::Warning,
    title: "The record lists too few attempts for a verdict",
    explanation: "The attempts disagree, which calls for five further runs, and the record does not list them; \
        or it does not say how an attempt failed, and the verdict depends on that. It is inconclusive.",
    example: "reproduction_evidence: [{ attempt: 1, result: FAIL_MATCH }, { attempt: 2, result: PASS }]",
};

pub(super) const REPRO_OMISSION: Code = Code {
    code: "REPRO_OMISSION",
    severity: Severity::Warning,
    title: "The record leaves out a marker or a signature",
    explanation: "A flaky failure has the marker FLAKE. An attempt that failed in another way has its \
        `observed_signature`, and brings the marker DISPUTED.",
    example: "determinism_verdict: flaky\nmarkers: []",
};

pub(super) const REPRO_NOTHING_RAN: Code = Code {
    code: "REPRO_NOTHING_RAN",
    severity: Severity::Warning,
    title: "The command failed before it ran anything",
    explanation: "A program, script or target was not found, or a test runner found no test. That fails every time, \
        and is likely a slip in the command and not the failure that is looked for, so the record is inconclusive.",
    example: "groundcheck repro run -- pytest tests/test_pya.py",
};

const TOLERANCE: f64 = 0.01 + 1e-9;

struct ReproAudit<'a> {
    source: &'a Source,
    record: &'a Node<'a>,
    findings: Collector,
}

pub(super) fn audit(source: &Source, record: &Node) -> Report {
    let mut audit = ReproAudit { source, record, findings: Collector::default() };
    let mut attempts: Vec<&Node> = record.items_at("reproduction_evidence").iter().collect();
    attempts.order_by_key(|attempt| attempt.get("attempt").and_then(Node::integer));
    for attempt in &attempts {
        audit.check_attempt(attempt);
    }

    let declared = Determinism::ALL
        .into_iter()
        .find(|verdict| Some(verdict.name()) == record.text_at("determinism_verdict"));
    // Failures without a signature may or may not be the same failure. A verdict stands only if it holds either way.
    let (if_unnamed_differ, statistics) = audit.recompute(&attempts, false);
    let (if_unnamed_alike, _) = audit.recompute(&attempts, true);
    let mut determinism = if if_unnamed_differ == if_unnamed_alike { if_unnamed_differ } else { None };
    audit.check_verdict(declared, determinism, &attempts);
    audit.check_figures(statistics, determinism);
    audit.check_markers(declared, &attempts);
    let assertion = "failure_signature.assertion";
    if let Some(cause) = record.text_at(assertion).and_then(|said| said.strip_prefix(NOTHING_RAN)) {
        let message = format!("the command ran nothing: {}", quoted_up_to(cause, 200));
        audit.add(
            &REPRO_NOTHING_RAN,
            record.span_at(assertion),
            message,
            "Correct the command. If a missing file is the failure, reproduce it with a test that looks for it.",
        );
        audit.findings.leave_open();
        // A slip in the command comes back every time, which says nothing of the failure that is looked for.
        if determinism.is_some_and(|verdict| !verdict.halts()) {
            determinism = None;
        }
    }
    let mut gap = None;
    if let Some(verdict) = determinism
        && verdict.halts()
    {
        gap = Some(audit.report_halt(verdict, statistics));
    }

    let details = Details {
        determinism,
        declared,
        attempts: attempts
            .iter()
            .filter_map(|attempt| attempt.text_at("result"))
            .map(str::to_owned)
            .collect(),
        error_class: record
            .text_at("failure_signature.error_class")
            .map(|class| class.replace("TEST_ASSERTION", "LOGIC_ERROR")),
        runs: statistics.map(|figures| figures.runs),
        failures: statistics.map(|figures| figures.failures),
        failure_rate: statistics.map(|figures| rounded(figures.rate())),
        signature_consistency: statistics.and_then(Statistics::consistency).map(rounded),
        ci95: statistics.map(|figures| figures.interval().map(rounded)),
        gap,
    };
    audit.findings.finish(Kind::Repro, &details)
}

fn observed_signature<'a>(attempt: &'a Node) -> Option<&'a str> {
    attempt.text_at("observed_signature").map(str::trim).filter(|signature| !signature.is_empty())
}

fn failed_differently(attempt: &Node) -> bool {
    attempt.text_at("result") == Some("FAIL_DIFFERENT")
}

impl ReproAudit<'_> {
    fn add(&mut self, code: &Code, span: Span, message: String, help: &str) {
        self.findings.add(code, || Finding::new(code, message, help).at(self.source, span));
    }

    fn figure(&self, key: &str) -> Option<&Node<'_>> {
        self.record.get("statistical_evidence")?.get(key)
    }

    /// The verdict and the figures that the attempts give. With `alike`, all other failures that have no
    /// signature count as the same one.
    fn recompute(&self, attempts: &[&Node], alike: bool) -> (Option<Determinism>, Option<Statistics>) {
        let outcome = |(index, attempt): (usize, &&Node)| match (
            attempt.text_at("result"),
            observed_signature(attempt),
        ) {
            (Some("PASS"), _) => None,
            (Some("FAIL_MATCH"), _) => Some(String::new()),
            (_, Some(signature)) => Some(format!("={signature}")),
            (_, None) => Some(format!("?{}", if alike { 0 } else { index })),
        };
        let outcomes: Vec<Outcome> = attempts.iter().enumerate().map(outcome).collect();
        // Five attempts cannot be the first two and the further five, so they are the further ones alone.
        let lists_only_further =
            self.record.text_at("reproduction_mode") == Some("statistical") && outcomes.len() == FURTHER_RUNS;
        let (first, further) = outcomes.split_at(if lists_only_further { 0 } else { FIRST_ATTEMPTS });
        classify_attempts(first, further)
    }

    fn check_attempt(&mut self, attempt: &Node) {
        let result = attempt.text_at("result").unwrap_or_default();
        if let Some(stated) = attempt.flag_at("signature_match")
            && stated != (result == "FAIL_MATCH")
        {
            let message = format!("`signature_match` is `{stated}`, but the result is `{result}`");
            self.add(
                &REPRO_MISSTATED,
                attempt.span_at("signature_match"),
                message,
                "Correct one of the two.",
            );
        }
        if failed_differently(attempt) && observed_signature(attempt).is_none() {
            let message = "this attempt failed in another way, but does not say how".to_owned();
            self.add(&REPRO_OMISSION, attempt.span_at("result"), message, "Add its `observed_signature`.");
        }
    }

    fn check_verdict(
        &mut self,
        declared: Option<Determinism>,
        computed: Option<Determinism>,
        attempts: &[&Node],
    ) {
        let span = self.record.span_at("determinism_verdict");
        let stated = declared.map_or("", Determinism::name);
        let passes = attempts.iter().filter(|attempt| attempt.text_at("result") == Some("PASS")).count();
        let results =
            || attempts.iter().map(|attempt| (attempt.text_at("result"), observed_signature(attempt)));
        let are_alike = results().all(|result| Some(result) == results().next());
        let contradiction = match (computed, declared) {
            (Some(computed), _) if Some(computed) != declared => {
                Some(format!("the attempts give `{}`", computed.name()))
            }
            (None, Some(Determinism::Stable)) if !are_alike => Some("the attempts disagree".to_owned()),
            (None, Some(Determinism::NotReproduced)) => {
                Some(format!("{} failed", counted((attempts.len() - passes) as u64, "attempt")))
            }
            _ => None,
        };
        if let Some(contradiction) = contradiction {
            self.add(
                &REPRO_MISSTATED,
                span,
                format!("the verdict is given as `{stated}`, but {contradiction}"),
                "State what the attempts show, or run the command again.",
            );
        }
        if computed.is_none() {
            self.findings.leave_open();
            let message = format!(
                "the {} listed give no verdict, so `{stated}` is not borne out",
                counted(attempts.len() as u64, "attempt")
            );
            self.add(&REPRO_INCOMPLETE, span, message, "After two attempts that disagree, list five further runs, each other failure with its signature.");
        }
    }

    fn check_figures(&mut self, listed: Option<Statistics>, determinism: Option<Determinism>) {
        let count = |key| u64::try_from(self.figure(key)?.integer()?).ok();
        // With the runs not listed, the figures must at least agree with each other.
        let stated = count("runs").zip(count("failures")).map(|(runs, failures)| Statistics {
            runs,
            failures: failures.min(runs),
            alike: 0,
        });
        if listed.is_none()
            && determinism.is_some()
            && ["runs", "failure_rate", "ci_95"].iter().any(|key| self.figure(key).is_some())
        {
            let message = "there are figures for further runs, but no such runs are listed".to_owned();
            self.add(
                &REPRO_MISSTATED,
                self.record.span_at("statistical_evidence"),
                message,
                "List the runs, or remove the figures.",
            );
        }
        let Some(figures) = listed.or(stated) else { return };
        let basis = if listed.is_some() { "the further runs give" } else { "the record's own counts give" };
        // Without a verdict, it is not known which failures are alike.
        let consistency = if determinism.is_some() { listed.and_then(Statistics::consistency) } else { None };
        let expected = [
            ("runs", Some(vec![figures.runs as f64])),
            ("failures", Some(vec![figures.failures as f64])),
            ("failure_rate", Some(vec![figures.rate()])),
            ("signature_consistency", consistency.map(|share| vec![share])),
            ("ci_95", Some(figures.interval().to_vec())),
        ];
        for (key, expected_values) in expected {
            let path = format!("statistical_evidence.{key}");
            let Some((node, expected_values)) = self.record.at(&path).zip(expected_values) else { continue };
            let given: Vec<f64> =
                [node].into_iter().chain(self.record.items_at(&path)).filter_map(Node::number).collect();
            if given
                .iter()
                .zip(&expected_values)
                .any(|(given, expected)| (given - expected).abs() > TOLERANCE)
            {
                let mut correct = expected_values
                    .iter()
                    .map(|&figure| rounded(figure).to_string())
                    .collect::<Vec<_>>()
                    .join(", ");
                if expected_values.len() > 1 {
                    correct = format!("[{correct}]");
                }
                let written = node.to_json().to_string().replace(',', ", ");
                let message = format!("`{key}` is given as {written}, but {basis} {correct}");
                self.add(&REPRO_MISSTATED, node.span, message, &format!("Write {correct}."));
            }
        }
    }

    fn check_markers(&mut self, declared: Option<Determinism>, attempts: &[&Node]) {
        let needed = [
            (
                "GAP",
                &REPRO_MISSTATED,
                declared.is_some_and(Determinism::halts),
                "a verdict that halts the work",
            ),
            ("FLAKE", &REPRO_OMISSION, declared == Some(Determinism::Flaky), "a flaky failure"),
            (
                "DISPUTED",
                &REPRO_OMISSION,
                attempts.iter().any(|attempt| failed_differently(attempt)),
                "an attempt that failed in another way",
            ),
        ];
        for (marker, code, applies, cause) in needed {
            if applies && !self.record.texts_at("markers").any(|given| given == marker) {
                let span = self
                    .record
                    .get("markers")
                    .map_or(self.record.span_at("determinism_verdict"), |markers| markers.span);
                self.add(code, span, format!("{cause} needs the marker `{marker}`"), "Add it to `markers`.");
            }
        }
    }

    /// Reports that the work must halt, and gives the `[GAP]` line.
    fn report_halt(&mut self, verdict: Determinism, statistics: Option<Statistics>) -> String {
        let gap = match (verdict, statistics) {
            (Determinism::Intermittent, Some(Statistics { runs, alike, .. })) => format!(
                "[GAP] the failure is intermittent: only {alike} of {runs} further runs failed in one way"
            ),
            _ => "[GAP] the failure was not reproduced: no attempt failed".to_owned(),
        };
        let help = "Halt, and do not attribute a cause. Find the conditions under which it fails, or pass it to a person.";
        self.add(&REPRO_HALT, self.record.span_at("determinism_verdict"), gap.clone(), help);
        gap
    }
}
