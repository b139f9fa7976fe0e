//! The top of a module: its name, how to run TLC on it, and the operators that the rest calls.

use crate::fsm::write::export::stem_of;

/// A module cannot have the name of one that comes with TLC, also on a file system that ignores case.
const STANDARD_MODULES: [&str; 14] = [
    "Bags", "FiniteSets", "Integers", "Json", "Naturals", "Randomization", "RealTime", "Reals", "Sequences",
    "TLC", "TLCExt", "Toolbox", "TLAPS", "Peano",
];

/// Each calls only those before it. They come before the variables, so no parameter clashes with one.
const OPERATORS: [(&str, &str); 11] = [
    ("Min", "Min(S) == CHOOSE a \\in S : \\A b \\in S : a <= b"),
    ("Max", "Max(S) == CHOOSE a \\in S : \\A b \\in S : a >= b"),
    ("Abs", "Abs(a) == IF a < 0 THEN -a ELSE a"),
    (
        "Quotient",
        "\\* Division that rounds towards zero.\n\
         Quotient(a, b) == (IF (a < 0) = (b < 0) THEN 1 ELSE -1) * (Abs(a) \\div Abs(b))",
    ),
    ("Remainder", "Remainder(a, b) == a - b * Quotient(a, b)"),
    (
        "NumberOf",
        "\\* The position of a value in its enum, from 0.\n\
         NumberOf(value, values) == (CHOOSE k \\in DOMAIN values : values[k] = value) - 1",
    ),
    ("Without", "Without(s, k) == SubSeq(s, 1, k - 1) \\o SubSeq(s, k + 1, Len(s))"),
    (
        "Sorted",
        "\\* An unordered channel is kept sorted, so that the order of arrival makes no new state.\n\
         Sorted(s) == SortSeq(s, LAMBDA a, b : a < b)",
    ),
    (
        "SortedAs",
        "\\* An unordered channel is kept in the order of its enum, so that the order of arrival makes no new state.\n\
         SortedAs(s, values) == SortSeq(s, LAMBDA a, b : NumberOf(a, values) < NumberOf(b, values))",
    ),
    (
        "Holding",
        "\\* The numbers of the guards that hold.\nHolding(guards) == {k \\in DOMAIN guards : guards[k]}",
    ),
    (
        "HoldingOrNone",
        "\\* A machine stays out of a broadcast, with 0, if no guard holds, or if some inputs let none hold.\n\
         HoldingOrNone(guards, mayRefuse) ==\n  \
         Holding(guards) \\cup (IF Holding(guards) = {} \\/ mayRefuse THEN {0} ELSE {})",
    ),
];

/// TLC wants the file to be named after the module, so the module is named after the input, as far as TLA+ allows.
pub(super) fn module_name(input: &str) -> String {
    let file = input.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = stem_of(file.split('.').next().unwrap_or_default());
    if stem.is_empty() || file.starts_with('<') {
        return "Model".to_owned();
    }
    // Keywords are in capitals, and `WF_` and `SF_` start a fairness condition.
    let may_be_keyword = !stem.contains(|mark: char| mark.is_ascii_lowercase())
        || stem.starts_with("WF_")
        || stem.starts_with("SF_");
    let is_standard = STANDARD_MODULES.iter().any(|module| module.eq_ignore_ascii_case(&stem));
    if may_be_keyword || is_standard || !stem.starts_with(|mark: char| mark.is_ascii_alphabetic()) {
        return format!("Model_{stem}");
    }
    stem
}

/// The comment at the top. Each configuration is a list of lines, and `liveness` is empty if there is no `leads-to`.
pub(super) fn how_to_run(module: &str, safety: &[String], liveness: &[String]) -> String {
    let run = |purpose: &str, file: String, lines: &[String]| {
        let lines = lines.join("\n       ");
        format!(
            "\n\n   To look for {purpose}, save this as {file}:\n\n       {lines}\n\n   \
             and run: java -cp tla2tools.jar tlc2.TLC -config {file} {module}.tla"
        )
    };
    let mut text = format!("(* Written by groundcheck. Save it as {module}.tla.");
    text += &run("deadlocks and broken invariants", format!("{module}.cfg"), safety);
    if !liveness.is_empty() {
        text += &run("a broken leads-to", format!("{module}_liveness.cfg"), liveness);
    }
    text + "\n*)"
}

/// The definitions of the operators that some blocks of text call.
pub(super) fn operators_called_in(blocks: &[String]) -> String {
    let mut needed: Vec<&str> = Vec::new();
    for (name, definition) in OPERATORS.into_iter().rev() {
        let call = format!("{name}(");
        if blocks.iter().any(|block| block.contains(&call))
            || needed.iter().any(|caller| caller.contains(&call))
        {
            needed.push(definition);
        }
    }
    needed.reverse();
    needed.join("\n")
}
