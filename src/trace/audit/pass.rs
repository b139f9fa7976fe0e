//! What a path must show in order to pass.

use std::collections::{HashMap, HashSet};

use super::evidence::WeighedEvidence;
use super::{Auditor, Case, fraction, non_null, percent, text};
use crate::code::{LINE_OUT_OF_RANGE, Lines};
use crate::report::Severity;
use crate::source::Node;
use crate::trace::codes::{
    TRACE_MUTANT_SURVIVED, TRACE_MUTATION_MISSING, TRACE_NOT_DISCRIMINATING, TRACE_PASS_VOIDED,
    TRACE_PASS_WITHOUT_EVIDENCE, TRACE_PBT_FAILED,
};
use crate::trace::files::{Files, Lookup, is_same_file};
use crate::trace::freshness::Freshness;
use crate::trace::record::split_place;
use crate::util::wording::{counted, listed, quoted, quoted_path};

const LEAST_KILL_RATE: f64 = 0.75;
const LEAST_MUTATIONS: usize = 3;

/// One item of a path's `branches`, such as `pay.py:12-14 (else)`.
#[derive(PartialEq, Eq, Hash)]
struct Branch {
    file: String,
    lines: Lines,
    /// What is written after the lines, which can tell the two ways of one `if` apart.
    label: String,
}

/// How many paths have each branch.
pub(super) struct Branches {
    counts: HashMap<Branch, usize>,
    /// How many paths there are in all.
    paths: usize,
}

fn branches(files: &Files, declaration: &Node) -> Vec<Branch> {
    let written = ["branches", "anchored", "anchored_branches", "synthetic_branches"]
        .into_iter()
        .flat_map(|key| declaration.texts_at(key));
    written
        .filter_map(split_place)
        .map(|(file, lines, rest)| Branch { file: files.normalize(file), lines, label: rest.to_owned() })
        .collect()
}

impl Branches {
    pub(super) fn of(files: &Files, cases: &[Case]) -> Self {
        let mut counts = HashMap::new();
        for branch in
            cases.iter().flat_map(|case| HashSet::<Branch>::from_iter(branches(files, &case.declaration)))
        {
            *counts.entry(branch).or_default() += 1;
        }
        Self { counts, paths: cases.len() }
    }
}

pub(super) fn check(auditor: &mut Auditor, case: &Case, all: &Branches, freshness: &Freshness) {
    let Some(result) = &case.result else { return };
    if case.strong().next().is_none() {
        report_no_strong_evidence(auditor, case, result);
    } else if case.strong().all(|item| item.shown.confirmed.is_some()) {
        check_own_branch(auditor, case, all);
    }
    check_mutants(auditor, case, result);
    if result.flag_at("pbt_applied") != Some(false) && result.flag_at("pbt_passed") == Some(false) {
        let message = format!("{} passed, but its property test failed", case.id);
        auditor.report(
            &TRACE_PBT_FAILED,
            result.span_at("pbt_passed"),
            message,
            "Log the path as a failure, with the input that the test found.",
        );
    }
    let change = match freshness {
        Freshness::Changed(paths) => format!("{paths} has changed"),
        Freshness::Gone(path) if !case.evidence.iter().any(WeighedEvidence::is_refuted) => {
            format!("{path} is gone")
        }
        _ => return,
    };
    let message = format!("{change} since {} passed", case.id);
    auditor.report(
        &TRACE_PASS_VOIDED,
        result.span_at("pass_file_hash"),
        message,
        "Traverse it again. `groundcheck trace resume` lists all such paths.",
    );
}

fn report_no_strong_evidence(auditor: &mut Auditor, case: &Case, result: &Node) {
    let cause = if case.evidence.iter().any(WeighedEvidence::is_refuted) {
        "its strong evidence is not in the files as it is cited"
    } else if case.evidence.iter().any(WeighedEvidence::is_reused) {
        "its strong evidence is reused from a path with the same `shared_prefix_hash`"
    } else if case.evidence.is_empty() {
        "it has no evidence"
    } else {
        "all its evidence is weak"
    };
    let help = "Read the code of this path, and log a quote of it with the weight `◆◆◆`.";
    auditor.report(
        &TRACE_PASS_WITHOUT_EVIDENCE,
        result.span_at("status"),
        format!("{} passed, but {cause}", case.id),
        help,
    );
}

/// Some strong evidence must cover a branch that another path lacks. Code that all paths run shows nothing about one.
fn check_own_branch(auditor: &mut Auditor, case: &Case, all: &Branches) {
    let mut own = branches(&auditor.files, &case.declaration);
    let span = case.declaration.span_at("branches");
    if own.is_empty() {
        let message = format!(
            "the branches of {} give no lines, so it is not known whether its evidence is its own",
            case.id
        );
        return auditor.report_as(
            Severity::Info,
            &TRACE_NOT_DISCRIMINATING,
            span,
            message,
            "Write each branch as `file:line`.",
        );
    }
    // A range past the end of its file is made up, and would be covered by any quote.
    for Branch { file, lines, .. } in &own {
        let is_quoted = !auditor.is_virtual && case.strong().any(|item| is_same_file(file, &item.path));
        if is_quoted
            && let Lookup::Files(files) = auditor.files.find(file)
            && let [only] = &files[..]
            && let Some(finding) = only.code.out_of_range(&[*lines])
        {
            auditor.add(&LINE_OUT_OF_RANGE, span, finding);
        }
    }
    own.retain(|branch| all.paths == 1 || all.counts[branch] < all.paths);
    let covers = |item: &WeighedEvidence, Branch { file, lines, .. }: &Branch| {
        auditor.files.is_same_file(file, &item.path) && item.covered.iter().any(|&line| lines.contains(line))
    };
    if own.iter().any(|branch| case.strong().any(|item| covers(item, branch))) {
        return;
    }
    let (message, help) = if own.is_empty() {
        (
            format!("{} has no branch that another path lacks", case.id),
            "Add the line that only this path reaches to its `branches`.".to_owned(),
        )
    } else {
        let places = own.iter().map(|branch| quoted_path(&format!("{}:{}", branch.file, branch.lines.first)));
        (
            format!("no strong evidence of {} covers a branch of its own", case.id),
            format!("Quote the code at {}.", listed(places, "or")),
        )
    };
    auditor.report(&TRACE_NOT_DISCRIMINATING, span, message, &help);
}

/// A pass must have been tested with mutants, and enough of them must have been killed.
fn check_mutants(auditor: &mut Auditor, case: &Case, result: &Node) {
    let declared = non_null(result, "mutation_kill_rate").and_then(fraction);
    let rate =
        if auditor.measured.mutants.is_some() { auditor.kill_rate(case, result, declared) } else { declared };
    let passed_but = |cause: String| format!("{} passed, but {cause}", case.id);
    if let Some((field, cause)) = missing_mutation_test(auditor, result, rate) {
        let help = "Break the code of this path, see that its evidence notices, and log the outcome.";
        auditor.report(&TRACE_MUTATION_MISSING, result.span_at(field), passed_but(cause), help);
    }
    if let Some((field, cause)) = surviving_mutants(auditor, result, rate) {
        let help = "The evidence would fit wrong code too. Find what tells the two apart.";
        auditor.report(&TRACE_MUTANT_SURVIVED, result.span_at(field), passed_but(cause), help);
    }
}

/// If the result does not show a test with mutants: the field that is at fault, and what is wrong.
fn missing_mutation_test(
    auditor: &Auditor,
    result: &Node,
    rate: Option<f64>,
) -> Option<(&'static str, String)> {
    // Only a virtual trace may leave the flag out.
    let needs_flag = !auditor.is_virtual || non_null(result, "mutation_tested").is_some();
    if needs_flag && !result.is_true("mutation_tested") {
        return Some(("mutation_tested", "it was not tested with mutants".to_owned()));
    }
    if auditor.is_virtual {
        let count = non_null(result, "mutations")?.items().len();
        if count >= LEAST_MUTATIONS {
            return None;
        }
        let cause = format!("it lists {} and needs {LEAST_MUTATIONS}", counted(count as u64, "mutation"));
        return Some(("mutations", cause));
    }
    let (field, cause) = if text(result, "mutation_outcome").is_none() {
        ("mutation_outcome", "it has no `mutation_outcome`")
    } else if rate.is_none() && auditor.measured.mutants.is_some() {
        ("mutation_tested", "the mutation report has no mutant in its files")
    } else if rate.is_none() && auditor.has_live_mutants {
        ("mutation_kill_rate", "it has no `mutation_kill_rate`, although mutants really ran")
    } else {
        return None;
    };
    Some((field, cause.to_owned()))
}

/// If too many mutants survived: the field that shows it, and what it shows.
fn surviving_mutants(auditor: &Auditor, result: &Node, rate: Option<f64>) -> Option<(&'static str, String)> {
    if let Some(outcome) = text(result, "mutation_outcome")
        && !outcome.eq_ignore_ascii_case("killed")
    {
        return Some(("mutation_outcome", format!("its `mutation_outcome` is {}", quoted(&outcome))));
    }
    if auditor.has_live_mutants
        && let Some(rate) = rate
        && rate < LEAST_KILL_RATE
    {
        let cause = format!(
            "only {} of the mutants were killed, and {} must be",
            percent(rate),
            percent(LEAST_KILL_RATE)
        );
        return Some(("mutation_kill_rate", cause));
    }
    None
}
