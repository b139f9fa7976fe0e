//! Whether the verdict that a trace declares follows from evidence that is really in the files.

mod evidence;
mod failure;
mod fields;
mod fixes;
mod grounding;
mod measured;
mod order;
mod pass;
mod reading;
mod run;
mod verdict;

use std::collections::BTreeMap;

pub use measured::Measurements;
pub(crate) use reading::Session;
use sha2::{Digest, Sha256};

use self::evidence::{Reused, WeighedEvidence};
use self::measured::Measured;
use super::details::{Audit, Details, Input, Mode, Proof, Status};
use super::files::{Files, Lookup};
use super::freshness::Freshness;
use super::log::{TracedPath, last_record_with};
use super::record::{names_at, non_null, word};
use super::{Project, Trace};
use crate::report::{Code, Collector, Finding, Kind, Report, Severity, Verdict};
use crate::source::{Node, Span};
use crate::util::digest::hex;
use crate::util::wording::quoted;

/// What all rules of the audit share.
struct Auditor<'t> {
    trace: &'t Trace,
    files: Files<'t>,
    findings: Collector,
    measured: Measured,
    session: Option<&'t Session<'t>>,
    is_virtual: bool,
    /// Mutants really ran, and were not only thought through.
    has_live_mutants: bool,
    /// The id of the path that findings are about.
    subject: Option<&'t str>,
    /// How many errors the rules have found, including those that the report has no room to list.
    errors: usize,
}

/// One path under audit, with its records parsed.
struct Case<'t> {
    path: &'t TracedPath,
    /// Its id in backticks, as a message shows it.
    id: String,
    declaration: Node<'t>,
    /// Its last result, unless a later record has opened the path again.
    result: Option<Node<'t>>,
    evidence: Vec<WeighedEvidence>,
    proof: Proof,
    has_error: bool,
}

impl Trace {
    /// Reads each strong citation again, applies every rule, and holds the footer against the verdict that follows.
    pub fn audit(&self, project: Project, measurements: Measurements) -> Report {
        self.audit_with_session(project, measurements, None)
    }

    /// The same. With a session, it also checks that the strong citations were read in it.
    pub(crate) fn audit_with_session(
        &self,
        project: Project,
        measurements: Measurements,
        session: Option<&Session>,
    ) -> Report {
        let files = Files::new(project);
        let mut findings = self.lines.damage.clone();
        let measured = Measured::read(self, &files, measurements, &mut findings);
        if findings.verdict() == Verdict::Invalid {
            return findings.finish(Kind::Trace, &Details::default());
        }
        let mut freshness = Vec::new();
        let mut details = self.progress(&files, &mut findings, |it| freshness.push(it));
        let mutation_mode = last_record_with(&self.source, &self.log.schemas, "mutation_mode")
            .and_then(|schema| Some(schema.text_at("mutation_mode")?.trim().to_ascii_lowercase()));
        let has_live_mutants =
            measured.mutants.is_some() || matches!(mutation_mode.as_deref(), Some("live" | "hybrid"));
        let is_virtual = self.log.mode == Mode::Virtual;
        let mut auditor = Auditor {
            trace: self,
            files,
            findings,
            measured,
            session,
            is_virtual,
            has_live_mutants,
            subject: None,
            errors: 0,
        };

        fields::check_headers(&mut auditor);
        let cases = auditor.check_paths(&freshness);
        let mut audit = auditor.header_fields();
        order::check(&mut auditor, &cases);
        audit.coverage = auditor.coverage();
        audit.requirements = run::check(&mut auditor, &cases, &audit.coverage);
        let is_ungrounded = grounding::check(&mut auditor, &cases);
        (audit.inputs, audit.fingerprint) = auditor.inputs(&cases);
        details.declared = auditor.declared();
        details.computed = verdict::check(&mut auditor, &cases, is_ungrounded);
        audit.proofs = cases.into_iter().map(Case::into_proof).collect();
        details.audit = Some(audit);
        auditor.files.report_unread(&mut auditor.findings);
        auditor.findings.finish(Kind::Trace, &details)
    }
}

impl<'t> Auditor<'t> {
    fn report(&mut self, code: &Code, span: Span, message: String, help: &str) {
        self.report_as(code.severity, code, span, message, help);
    }

    fn report_as(&mut self, severity: Severity, code: &Code, span: Span, message: String, help: &str) {
        self.add(code, span, Finding { severity, ..Finding::new(code, message, help) });
    }

    fn add(&mut self, code: &Code, span: Span, finding: Finding) {
        if finding.severity == Severity::Error {
            self.errors += 1;
        }
        self.findings.add_as(finding.severity, code, || {
            let source = &self.trace.source;
            let finding = fixes::with_fixes(finding, source, span, &self.files).at(source, span);
            match self.subject {
                Some(id) => finding.with("pathId", id),
                None => finding,
            }
        });
    }

    /// Applies the rules about single paths.
    fn check_paths(&mut self, freshness: &[Freshness]) -> Vec<Case<'t>> {
        let trace = self.trace;
        let mut cases: Vec<Case> = trace.log.paths.iter().map(|path| Case::of(trace, path)).collect();
        let branches = pass::Branches::of(&self.files, &cases);
        let mut reused = Reused::default();
        // In this order, a quote that two paths share counts for the one that logged it first.
        for at in order::as_worked_on(trace) {
            let case = &mut cases[at];
            let errors_before = self.errors;
            self.subject = Some(trace.lines.names.get(case.path.id));
            evidence::weigh(self, case, &mut reused);
            if case.path.status.is_pass() {
                fields::check_pass(self, case);
                pass::check(self, case, &branches, &freshness[at]);
            } else if case.path.status.is_failure() {
                case.proof.failure = failure::check(self, case);
            }
            verdict::check_path(self, case);
            let is_checked =
                freshness[at] != Freshness::Unread && case.strong().all(|it| it.shown.confirmed.is_some());
            case.has_error = self.errors > errors_before;
            case.proof.stands = self.has_passed(case) && !case.has_error && is_checked;
        }
        self.subject = None;
        cases
    }

    /// Whether the path's result is a pass. In a REAL trace, `V_PASS` does not count as one.
    fn has_passed(&self, case: &Case) -> bool {
        case.path.status == Status::Pass || (self.is_virtual && case.path.status == Status::VPass)
    }

    /// The verdict in the footer, as it is written.
    fn declared(&self) -> Option<String> {
        text(&self.trace.node(self.trace.log.footer?), "status")
    }

    /// An audit that has only what the header and the footer say.
    fn header_fields(&self) -> Audit {
        let field = |key| text(&self.trace.header_with(key)?, key);
        let key = "targets_failure_modes";
        let failure_modes =
            self.trace.header_with(key).map(|header| names_at(&header, key)).unwrap_or_default();
        Audit {
            finished: self.trace.log.footer.is_some(),
            task: field("task_ref"),
            tier: field("tier"),
            failure_modes,
            ..Audit::default()
        }
    }

    /// The files that the trace is about, and the fingerprint.
    fn inputs(&self, cases: &[Case]) -> (Vec<Input>, String) {
        let trace = self.trace;
        let mut inputs = BTreeMap::new();
        let named =
            trace.log.targets.iter().chain(&trace.log.artifact).map(|&name| trace.lines.names.get(name));
        for path in named.chain(cases.iter().flat_map(|case| case.strong().map(|it| &*it.shown.file))) {
            let Lookup::Files(files) = self.files.find(path) else { continue };
            inputs.extend(files.iter().map(|file| (file.code.path.to_owned(), file.digest().to_owned())));
        }
        let records = trace
            .lines
            .entries
            .iter()
            .filter(|entry| entry.event.is_some())
            .map(|entry| trace.text(entry.span));
        let mut digest = Sha256::new();
        for line in records.chain(inputs.values().map(String::as_str)) {
            digest.update(line);
            digest.update("\n");
        }
        (inputs.into_iter().map(|(path, sha256)| Input { path, sha256 }).collect(), hex(&digest.finalize()))
    }
}

impl<'t> Case<'t> {
    fn of(trace: &'t Trace, path: &'t TracedPath) -> Self {
        let declaration = trace.node(path.span);
        let proof = Proof {
            requirements: names_at(&declaration, "req_id"),
            category: text(&declaration, "category"),
            killer: path.is_killer,
            description: text(&declaration, "description"),
            ..Proof::default()
        };
        let result = match path.result {
            Some(result) if path.status.is_result() => Some(trace.node(result.span)),
            _ => None,
        };
        Self {
            path,
            id: quoted(trace.lines.names.get(path.id)),
            declaration,
            result,
            evidence: Vec::new(),
            proof,
            has_error: false,
        }
    }

    fn strong(&self) -> impl Iterator<Item = &WeighedEvidence> {
        self.evidence.iter().filter(|item| item.is_strong())
    }

    fn into_proof(self) -> Proof {
        Proof { evidence: self.evidence.into_iter().map(|item| item.shown).collect(), ..self.proof }
    }
}

/// A field that is a string or a whole number, as text.
fn text(record: &Node, key: &str) -> Option<String> {
    record.get(key).and_then(word).map(Into::into)
}

/// `0.85`, `85` or `"85%"`, as a fraction.
fn fraction(node: &Node) -> Option<f64> {
    let percentage = || Some(node.text()?.trim().strip_suffix('%')?.trim().parse::<f64>().ok()? / 100.0);
    let number = node.number().or_else(|| node.text()?.trim().parse().ok());
    number
        .map(|number| if number > 1.0 { number / 100.0 } else { number })
        .or_else(percentage)
        .filter(|fraction| (0.0..=1.0).contains(fraction))
}

/// A fraction as a percentage. It is rounded down, so that a figure under a threshold never reads as meeting it.
fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1000.0 + 1e-6).floor() / 10.0)
}
