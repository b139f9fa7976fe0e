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

/// A file, lines in it, and what follows them, which can tell the two ways of one `if` apart.
type Branch = (String, Lines, String);

/// How many paths have each branch.
pub(super) struct Branches {
    counts: HashMap<Branch, usize>,
    paths: usize,
}

fn branches(files: &Files, declaration: &Node) -> Vec<Branch> {
    let written = ["branches", "anchored", "anchored_branches", "synthetic_branches"]
        .into_iter()
        .flat_map(|key| declaration.texts_at(key));
    written
        .filter_map(split_place)
        .map(|(file, lines, rest)| (files.normalize(file), lines, rest.to_owned()))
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
        without_evidence(auditor, case, result);
    } else if case.strong().all(|item| item.shown.confirmed.is_some()) {
        discriminates(auditor, case, all);
    }
    mutants(auditor, case, result);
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

fn without_evidence(auditor: &mut Auditor, case: &Case, result: &Node) {
    let cause = match () {
        _ if case.evidence.iter().any(WeighedEvidence::is_refuted) => {
            "its strong evidence is not in the files as it is cited"
        }
        _ if case.evidence.iter().any(WeighedEvidence::is_reused) => {
            "its strong evidence is reused from a path with the same `shared_prefix_hash`"
        }
        _ if case.evidence.is_empty() => "it has no evidence",
        _ => "all its evidence is weak",
    };
    let help = "Read the code of this path, and log a quote of it with the weight `◆◆◆`.";
    auditor.report(
        &TRACE_PASS_WITHOUT_EVIDENCE,
        result.span_at("status"),
        format!("{} passed, but {cause}", case.id),
        help,
    );
}

fn discriminates(auditor: &mut Auditor, case: &Case, all: &Branches) {
    let (mut own, span) = (branches(&auditor.files, &case.declaration), case.declaration.span_at("branches"));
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
    for (file, lines, _) in &own {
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
    let covers = |item: &WeighedEvidence, (file, lines, _): &Branch| {
        auditor.files.is_same_file(file, &item.path)
            && item.covered.iter().any(|line| (lines.first..=lines.last).contains(line))
    };
    if own.iter().any(|branch| case.strong().any(|item| covers(item, branch))) {
        return;
    }
    let places =
        listed(own.iter().map(|(file, lines, _)| quoted_path(&format!("{file}:{}", lines.first))), "or");
    let (message, help) = match own.is_empty() {
        true => (
            format!("{} has no branch that another path lacks", case.id),
            "Add the line that only this path reaches to its `branches`.".to_owned(),
        ),
        false => (
            format!("no strong evidence of {} covers a branch of its own", case.id),
            format!("Quote the code at {places}."),
        ),
    };
    auditor.report(&TRACE_NOT_DISCRIMINATING, span, message, &help);
}

fn mutants(auditor: &mut Auditor, case: &Case, result: &Node) {
    let (id, is_real) = (&case.id, !auditor.is_virtual);
    let declared = non_null(result, "mutation_kill_rate").and_then(fraction);
    let rate =
        if auditor.measured.mutants.is_some() { auditor.kill_rate(case, result, declared) } else { declared };
    let is_live = auditor.has_live_mutants;
    let outcome = text(result, "mutation_outcome");
    let imagined = non_null(result, "mutations").filter(|_| !is_real).map(Node::items);
    let missing = match () {
        _ if !result.is_true("mutation_tested")
            && (is_real || non_null(result, "mutation_tested").is_some()) =>
        {
            Some(("mutation_tested", "it was not tested with mutants".to_owned()))
        }
        _ if is_real && outcome.is_none() => {
            Some(("mutation_outcome", "it has no `mutation_outcome`".to_owned()))
        }
        _ if is_real && rate.is_none() && auditor.measured.mutants.is_some() => {
            Some(("mutation_tested", "the mutation report has no mutant in its files".to_owned()))
        }
        _ if is_real && rate.is_none() && is_live => Some((
            "mutation_kill_rate",
            "it has no `mutation_kill_rate`, although mutants really ran".to_owned(),
        )),
        _ => imagined.filter(|all| all.len() < LEAST_MUTATIONS).map(|all| {
            (
                "mutations",
                format!("it lists {} and needs {LEAST_MUTATIONS}", counted(all.len() as u64, "mutation")),
            )
        }),
    };
    if let Some((key, cause)) = missing {
        let help = "Break the code of this path, see that its evidence notices, and log the outcome.";
        auditor.report(
            &TRACE_MUTATION_MISSING,
            result.span_at(key),
            format!("{id} passed, but {cause}"),
            help,
        );
    }
    let survived = match (
        outcome.filter(|it| !it.eq_ignore_ascii_case("killed")),
        rate.filter(|rate| is_live && *rate < LEAST_KILL_RATE),
    ) {
        (Some(outcome), _) => ("mutation_outcome", format!("its `mutation_outcome` is {}", quoted(&outcome))),
        (_, Some(rate)) => (
            "mutation_kill_rate",
            format!(
                "only {} of the mutants were killed, and {} must be",
                percent(rate),
                percent(LEAST_KILL_RATE)
            ),
        ),
        _ => return,
    };
    let help = "The evidence would fit wrong code too. Find what tells the two apart.";
    auditor.report(
        &TRACE_MUTANT_SURVIVED,
        result.span_at(survived.0),
        format!("{id} passed, but {}", survived.1),
        help,
    );
}
