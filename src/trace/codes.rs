//! The finding codes of traces. Those of paths, lines and citations are shared with claims.

use crate::report::{Code, Severity};

pub(super) const TRACE_INVALID: Code = Code {
    code: "TRACE_INVALID",
    severity: Severity::Error,
    title: "A file cannot be read as a trace",
    explanation: "No line of it is a record, its encoding cannot be read, or its version is newer than this \
        groundcheck knows. Nothing is added to such a file.",
    example: r#"0001:{"type":"SCHEMA","version":"3.0"}"#,
};

pub(super) const TRACE_TORN_LINE: Code = Code {
    code: "TRACE_TORN_LINE",
    severity: Severity::Warning,
    title: "A line of a trace breaks off midway",
    explanation: "Its writer was interrupted. The line does not count, its number is not used again, and \
        `append` starts a new line after it.",
    example: r#"0001:{"type":"PATH","id"#,
};

pub(super) const TRACE_BAD_LINE: Code = Code {
    code: "TRACE_BAD_LINE",
    severity: Severity::Error,
    title: "A line of a trace is broken",
    explanation: "It is not JSON, or lacks what is needed to place it: a `type`, a path's `id`, the location \
        and weight of evidence, or the `path_id` and `status` of a result. The other lines are still read.",
    example: r#"0001:{"type":"PATH"}"#,
};

pub(super) const TRACE_SEQ_GAP: Code = Code {
    code: "TRACE_SEQ_GAP",
    severity: Severity::Warning,
    title: "Numbers are missing from a trace",
    explanation: "Records are numbered from 1 without gaps, so a line may have been lost or taken out.",
    example: r#"0002:{"type":"PATH","id":"P1"}"#,
};

pub(super) const TRACE_DUPLICATE_SEQ: Code = Code {
    code: "TRACE_DUPLICATE_SEQ",
    severity: Severity::Error,
    title: "Two records have the same number",
    explanation: "Two writers took the same number. Both records count, in the order of the file. If they \
        are equal it is a warning, and they count once.",
    example: concat!(r#"0001:{"type":"PATH","id":"P1"}"#, "\n", r#"0001:{"type":"PATH","id":"P2"}"#),
};

pub(super) const TRACE_LEGACY_FORMAT: Code = Code {
    code: "TRACE_LEGACY_FORMAT",
    severity: Severity::Warning,
    title: "A trace is in the old form",
    explanation: "Its lines have no numbers, or its `resume_format` is `marker`. It is read in the order of \
        the file, and `trace repair` writes it out in the new form.",
    example: r#"{"type":"PATH","id":"P1"}"#,
};

pub(super) const TRACE_ORPHAN_RECORD: Code = Code {
    code: "TRACE_ORPHAN_RECORD",
    severity: Severity::Warning,
    title: "A record belongs to no path",
    explanation: "A start or a deferral has no `path_id`, or evidence has none and no path has been started.",
    example: r#"0001:{"type":"PATH_START"}"#,
};

pub(super) const TRACE_RECORD_INVALID: Code = Code {
    code: "TRACE_RECORD_INVALID",
    severity: Severity::Error,
    title: "A record cannot be added to a trace",
    explanation: "It is not one JSON object, or lacks what is needed to place it. The trace is left as it \
        is.",
    example: r#"{"type":"PATH_RESULT","path_id":"P1","status":"OK"}"#,
};

pub(super) const TRACE_NO_HASH: Code = Code {
    code: "TRACE_NO_HASH",
    severity: Severity::Warning,
    title: "A result was added without the hash of its files",
    explanation: "The path cites no file, or one that does not exist, or the result came with a hash that is \
        not that of the files. A resume takes its files as changed.",
    example: r#"{"type":"PATH_RESULT","path_id":"P1","status":"PASS"}"#,
};

pub(super) const TRACE_STALE: Code = Code {
    code: "TRACE_STALE",
    severity: Severity::Warning,
    title: "The files of a result have changed in white space",
    explanation: "Line ends, trailing space, blank lines or indentation differ. The result holds, and its \
        line numbers may be off.",
    example: "A formatter is run after a path has passed.",
};

pub(super) const TRACE_PASS_VOIDED: Code = Code {
    code: "TRACE_PASS_VOIDED",
    severity: Severity::Error,
    title: "The files of a pass have changed",
    explanation: "Its hash is not that of the files as they are now, so it says nothing about them. Traverse \
        the path again.",
    example: "The code is edited after a path has passed.",
};

pub(super) const TRACE_UNFINISHED: Code = Code {
    code: "TRACE_UNFINISHED",
    severity: Severity::Warning,
    title: "A trace has no footer",
    explanation: "It has declared no verdict, or has been resumed since. The rules about the whole run are \
        not applied, and the audit is at best inconclusive.",
    example: r#"0001:{"type":"PATH","id":"P1"}"#,
};

pub(super) const TRACE_NO_PATHS: Code = Code {
    code: "TRACE_NO_PATHS",
    severity: Severity::Error,
    title: "A finished trace has no path",
    explanation: "A verdict on nothing is no verdict.",
    example: r#"0001:{"type":"FOOTER","status":"PASS"}"#,
};

pub(super) const TRACE_PATH_FAILED: Code = Code {
    code: "TRACE_PATH_FAILED",
    severity: Severity::Error,
    title: "A path failed",
    explanation: "The trace itself says so. It may be sound in every other way, and it is still no pass.",
    example: r#"{"type":"PATH_RESULT","path_id":"P1","status":"FAIL"}"#,
};

pub(super) const TRACE_PATH_UNRESOLVED: Code = Code {
    code: "TRACE_PATH_UNRESOLVED",
    severity: Severity::Error,
    title: "A finished trace has a path with no result",
    explanation: "The path is pending, interrupted or deferred, or has a virtual result in a REAL trace. For \
        a `V_INCONCLUSIVE` result it is a warning, and the audit is inconclusive.",
    example: r#"{"type":"PATH_DEFERRED","path_id":"P1","reason":"no time"}"#,
};

pub(super) const TRACE_REVIEW_CONFLICT: Code = Code {
    code: "TRACE_REVIEW_CONFLICT",
    severity: Severity::Error,
    title: "A reviewer disagreed with a result",
    explanation: "A person has to settle it.",
    example: r#""reviewer_disagreement": true"#,
};

pub(super) const TRACE_DRIFT: Code = Code {
    code: "TRACE_DRIFT",
    severity: Severity::Error,
    title: "A plan has drifted from what it was made from",
    explanation: "The virtual trace has a `V_DRIFT` record.",
    example: r#"{"type":"V_DRIFT","reason":"the parent spec has changed"}"#,
};

pub(super) const TRACE_REGRESSION: Code = Code {
    code: "TRACE_REGRESSION",
    severity: Severity::Info,
    title: "A failure is proof of a regression",
    explanation: "A HAPPY path failed while a NEGATIVE or an EDGE path passed, so the code does run, and its \
        main use is broken.",
    example: "P1 (HAPPY) fails, and P2 (EDGE) passes.",
};

pub(super) const TRACE_WEIGHT_OVERSTATED: Code = Code {
    code: "TRACE_WEIGHT_OVERSTATED",
    severity: Severity::Warning,
    title: "Evidence has the top weight without its grounds",
    explanation: "In a REAL trace, `◆◆◆+` needs mutants that really ran (`mutation_mode` is `live` or \
        `hybrid`) and a property test that passed.",
    example: r#""weight": "◆◆◆+""#,
};

pub(super) const TRACE_SHORT_QUOTE: Code = Code {
    code: "TRACE_SHORT_QUOTE",
    severity: Severity::Error,
    title: "Strong evidence quotes too little",
    explanation: "It must quote at least 3 lines of the file, or all of it. A single line is too easy to \
        recall without reading.",
    example: r#""quoted_code": "return total""#,
};

pub(super) const TRACE_PASS_WITHOUT_EVIDENCE: Code = Code {
    code: "TRACE_PASS_WITHOUT_EVIDENCE",
    severity: Severity::Error,
    title: "A pass has no strong evidence",
    explanation: "None was logged, or what was logged has dropped: its quote is not in the file, or it was \
        reused from a path with the same `shared_prefix_hash`.",
    example: r#"{"type":"PATH_RESULT","path_id":"P1","status":"PASS"}"#,
};

pub(super) const TRACE_NOT_DISCRIMINATING: Code = Code {
    code: "TRACE_NOT_DISCRIMINATING",
    severity: Severity::Error,
    title: "The evidence of a pass would fit every path",
    explanation: "Some strong item must cover a branch of this path that another path lacks. If `branches` \
        give no `file:line`, this cannot be told, and it is a note.",
    example: r#""branches": ["pay.py:20"], with a quote of lines 1 to 5"#,
};

pub(super) const TRACE_MUTATION_MISSING: Code = Code {
    code: "TRACE_MUTATION_MISSING",
    severity: Severity::Error,
    title: "A pass was not tested with mutants",
    explanation: "A REAL pass needs `mutation_tested: true` and a `mutation_outcome`, and a kill rate if \
        mutants really ran. A VIRTUAL pass is held to the fields that it has, and a `mutations` list needs \
        3.",
    example: r#""mutation_tested": false"#,
};

pub(super) const TRACE_MUTANT_SURVIVED: Code = Code {
    code: "TRACE_MUTANT_SURVIVED",
    severity: Severity::Error,
    title: "A mutant survived on a path that passed",
    explanation: "The outcome is not `killed`, or mutants really ran and under 75% of them were killed.",
    example: r#""mutation_outcome": "survived""#,
};

pub(super) const TRACE_PBT_FAILED: Code = Code {
    code: "TRACE_PBT_FAILED",
    severity: Severity::Error,
    title: "A path passed although its property test failed",
    explanation: "The test found an input on which the path is wrong.",
    example: r#""pbt_applied": true, "pbt_passed": false"#,
};

pub(super) const TRACE_FAIL_INCOMPLETE: Code = Code {
    code: "TRACE_FAIL_INCOMPLETE",
    severity: Severity::Error,
    title: "A failure cannot be acted on",
    explanation: "It needs a real location, a snippet and a fix proposal, and a `propagation` table may have \
        at most 8 hops, all real. A snippet that is not 5 to 15 lines, and no table, are warnings.",
    example: r#"{"type":"PATH_RESULT","path_id":"P1","status":"FAIL"}"#,
};

pub(super) const TRACE_REQ_MISSING: Code = Code {
    code: "TRACE_REQ_MISSING",
    severity: Severity::Error,
    title: "A path names no requirement",
    explanation: "Without a `req_id` it cannot be told what the path shows.",
    example: r#"{"type":"PATH","id":"P1","category":"HAPPY"}"#,
};

pub(super) const TRACE_REQ_UNCOVERED: Code = Code {
    code: "TRACE_REQ_UNCOVERED",
    severity: Severity::Error,
    title: "A requirement has no pass that stands",
    explanation: "Each requirement of the header or of a path needs a path that passed with no error about \
        it. If one of its paths is `V_INCONCLUSIVE`, this is a warning.",
    example: r#""requirements": ["R1", "R2"], with paths for R1 alone"#,
};

pub(super) const TRACE_KILLER: Code = Code {
    code: "TRACE_KILLER",
    severity: Severity::Warning,
    title: "There is not exactly one killer path",
    explanation: "One HAPPY path must have `killer: true`: the one whose failure makes the rest pointless.",
    example: r#"{"type":"PATH","id":"P1","category":"EDGE","killer":true}"#,
};

pub(super) const TRACE_ORDER: Code = Code {
    code: "TRACE_ORDER",
    severity: Severity::Warning,
    title: "Paths were run out of order",
    explanation: "The killer comes first, then HAPPY, NEGATIVE, EDGE and the rest. After a HAPPY failure \
        nothing starts until a resume.",
    example: "An EDGE path is started before a HAPPY one.",
};

pub(super) const TRACE_COVERAGE_LOW: Code = Code {
    code: "TRACE_COVERAGE_LOW",
    severity: Severity::Error,
    title: "Too little was covered",
    explanation: "Statements need 80% and branches 70%. Of the paths, all HAPPY, 80% of NEGATIVE and 60% of \
        EDGE ones need a result.",
    example: r#"{"type":"COVERAGE","statement":0.6,"branch":0.9}"#,
};

pub(super) const TRACE_COVERAGE_MISSING: Code = Code {
    code: "TRACE_COVERAGE_MISSING",
    severity: Severity::Warning,
    title: "A REAL trace gives no coverage",
    explanation: "It has no `COVERAGE` record with both figures, and no LCOV file was given, so the \
        thresholds were not applied.",
    example: r#"{"type":"COVERAGE","statement":0.9}"#,
};

pub(super) const TRACE_CATEGORY_MISSING: Code = Code {
    code: "TRACE_CATEGORY_MISSING",
    severity: Severity::Warning,
    title: "A category has no path",
    explanation: "A trace should have HAPPY, NEGATIVE and EDGE paths.",
    example: "All paths are HAPPY.",
};

pub(super) const TRACE_COUNT_MISMATCH: Code = Code {
    code: "TRACE_COUNT_MISMATCH",
    severity: Severity::Error,
    title: "A declared count is not that of the records",
    explanation: "`evidence_count`, `strong_evidence`, `anchored_count` and `synthetic_count` are held \
        against the evidence that the path has logged.",
    example: r#""evidence_count": 5, after two PATH_EVIDENCE records"#,
};

pub(super) const TRACE_FIGURE_DIFFERS: Code = Code {
    code: "TRACE_FIGURE_DIFFERS",
    severity: Severity::Error,
    title: "A declared figure is not the measured one",
    explanation: "The LCOV file or the mutation report gives a figure that is over one point lower. If it \
        gives a higher one, this is a warning.",
    example: "groundcheck trace audit trace.jsonl --lcov lcov.info",
};

pub(super) const TRACE_MOSTLY_IMAGINED: Code = Code {
    code: "TRACE_MOSTLY_IMAGINED",
    severity: Severity::Error,
    title: "A virtual trace rests mostly on its own plan",
    explanation: "At least half the strong evidence must be from real code, for each path and overall, and \
        at most 30% of paths may have none. If the footer says `V_INCONCLUSIVE`, this is a warning.",
    example: r#""source": "artifact", on all the evidence"#,
};

pub(super) const TRACE_VERDICT_OVERSTATED: Code = Code {
    code: "TRACE_VERDICT_OVERSTATED",
    severity: Severity::Error,
    title: "The footer is better than the records bear out",
    explanation: "`details.computed` has the verdict that follows. If the two differ only in degree, as \
        `PASS` and `PASS_WITH_NOTES` do, this is a warning.",
    example: r#"{"type":"FOOTER","status":"PASS"}, after a path has failed"#,
};

pub(super) const TRACE_VERDICT_UNDERSTATED: Code = Code {
    code: "TRACE_VERDICT_UNDERSTATED",
    severity: Severity::Info,
    title: "The footer declares no pass, although the records give one",
    explanation: "The audit goes by the records, so it passes. The trace's author may know of a fault that it has \
        not logged.",
    example: r#"{"type":"FOOTER","status":"FAIL"}, after every path has passed"#,
};

pub(super) const TRACE_FIELD_INVALID: Code = Code {
    code: "TRACE_FIELD_INVALID",
    severity: Severity::Error,
    title: "A field that the audit needs cannot be read",
    explanation: "Its value is of another type, or a pass has a `verdict` that is none. For a count or a rate, \
        this is a warning.",
    example: r#""pbt_passed": "no""#,
};

pub(super) const TRACE_NOT_MEASURED: Code = Code {
    code: "TRACE_NOT_MEASURED",
    severity: Severity::Warning,
    title: "The measured coverage leaves out a file that the trace is about",
    explanation: "Tools leave out a file that no test loads, which makes the figure too good. So the audit is inconclusive.",
    example: r#"0002:{"type":"HEADER","target_files":["src/a.ts","src/never-loaded.ts"]}"#,
};

pub(super) const TRACE_CITATION_NOT_READ: Code = Code {
    code: "TRACE_CITATION_NOT_READ",
    severity: Severity::Warning,
    title: "Strong evidence cites lines that the session did not read",
    explanation: "The quote is in its file, but the log that was given shows no read of those lines since the file last \
        changed. The evidence keeps its weight, since an earlier session may have written that part of the trace.",
    example: "groundcheck trace audit trace.jsonl --session log-of-other-work.jsonl",
};

pub(super) const TRACE_READING_UNKNOWN: Code = Code {
    code: "TRACE_READING_UNKNOWN",
    severity: Severity::Info,
    title: "The session's log does not settle whether strong evidence was read",
    explanation: "The log shows no read of the lines, but a subagent, a command that is not understood, or a part that \
        the log lacks may have shown them. So the audit is inconclusive.",
    example: "groundcheck trace audit trace.jsonl --session log-with-a-subagent.jsonl",
};

pub(super) const MEASUREMENT_INVALID: Code = Code {
    code: "MEASUREMENT_INVALID",
    severity: Severity::Error,
    title: "An LCOV file or a mutation report cannot be used",
    explanation: "It is of another format, is cut off, or has none of the files that the trace is about.",
    example: "groundcheck trace rank --failing coverage.xml",
};

pub(super) const GRAPH_INVALID: Code = Code {
    code: "GRAPH_INVALID",
    severity: Severity::Error,
    title: "A control-flow graph cannot be read",
    explanation: "It is neither JSON with `edges` nor a Mermaid flowchart, names a node that it does not \
        have, or is past a limit.",
    example: r#"{"nodes": ["a"], "edges": [["a", "b"]]}"#,
};

pub(super) const EDGE_UNCOVERABLE: Code = Code {
    code: "EDGE_UNCOVERABLE",
    severity: Severity::Error,
    title: "No path from an entry to an exit has an edge",
    explanation: "The edge cannot be reached, or no exit can be reached after it. The paths cover all other \
        edges.",
    example: r#"{"edges": [["a", "b"], ["a", "c"], ["c", "c"]]}"#,
};

pub(super) const PATHS_OVER_CAP: Code = Code {
    code: "PATHS_OVER_CAP",
    severity: Severity::Warning,
    title: "A graph needs more paths than its cap",
    explanation: "The cap is three times the complexity, and at most the budget of the tier. All paths are \
        listed.",
    example: "groundcheck trace paths switch.mmd --tier 0",
};

pub(crate) const CODES: &[&Code] = &[
    &TRACE_INVALID,
    &TRACE_TORN_LINE,
    &TRACE_BAD_LINE,
    &TRACE_SEQ_GAP,
    &TRACE_DUPLICATE_SEQ,
    &TRACE_LEGACY_FORMAT,
    &TRACE_ORPHAN_RECORD,
    &TRACE_RECORD_INVALID,
    &TRACE_NO_HASH,
    &TRACE_STALE,
    &TRACE_PASS_VOIDED,
    &TRACE_UNFINISHED,
    &TRACE_NO_PATHS,
    &TRACE_PATH_FAILED,
    &TRACE_PATH_UNRESOLVED,
    &TRACE_REVIEW_CONFLICT,
    &TRACE_DRIFT,
    &TRACE_REGRESSION,
    &TRACE_WEIGHT_OVERSTATED,
    &TRACE_SHORT_QUOTE,
    &TRACE_PASS_WITHOUT_EVIDENCE,
    &TRACE_NOT_DISCRIMINATING,
    &TRACE_MUTATION_MISSING,
    &TRACE_MUTANT_SURVIVED,
    &TRACE_PBT_FAILED,
    &TRACE_FAIL_INCOMPLETE,
    &TRACE_REQ_MISSING,
    &TRACE_REQ_UNCOVERED,
    &TRACE_KILLER,
    &TRACE_ORDER,
    &TRACE_COVERAGE_LOW,
    &TRACE_COVERAGE_MISSING,
    &TRACE_CATEGORY_MISSING,
    &TRACE_COUNT_MISMATCH,
    &TRACE_FIGURE_DIFFERS,
    &TRACE_MOSTLY_IMAGINED,
    &TRACE_VERDICT_OVERSTATED,
    &TRACE_VERDICT_UNDERSTATED,
    &TRACE_FIELD_INVALID,
    &TRACE_NOT_MEASURED,
    &TRACE_CITATION_NOT_READ,
    &TRACE_READING_UNKNOWN,
    &MEASUREMENT_INVALID,
    &GRAPH_INVALID,
    &EDGE_UNCOVERABLE,
    &PATHS_OVER_CAP,
];
