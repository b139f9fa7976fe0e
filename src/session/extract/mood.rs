//! Tells a report of what was done from a plan, advice, a question, a hope, or what someone else said.

use std::ops::Range;

use crate::session::answer::{Form, Sentence};

/// Under a heading or a sentence with one of these stands what is still to be done, or what would be.
const PLAN_LABELS: &[&str] = &[
    "next step",
    "next steps",
    "to do",
    "todo",
    "to verify",
    "to test",
    "to run",
    "to confirm",
    "criteria",
    "definition of done",
    "proposed",
    "proposal",
    "will",
    "would",
    "should",
    "i'll",
    "i'd",
    "you can",
    "you could",
    "you'll",
    "want me",
    "if you",
    "once",
    "the plan is",
    "here's the plan",
    "my plan",
    "implementation plan",
    "make sure",
    "need to",
];
/// These say so only of a list, and only in a short heading. An answer's closing words often stand under the last one.
const LIST_LABELS: &[&str] = &[
    "how to", "suggested", "recommended", "recommendation", "recommendations", "expected", "example",
    "examples", "usage", "goal", "goals", "options", "workflow", "how it works", "baseline", "ensure",
    "requirements",
];
const MAX_HEADING_WORDS: usize = 6;

/// After one of these, the rest of a clause is a condition or a wish.
const CONDITIONS: &[&str] = &[
    "if", "once", "when", "whenever", "until", "unless", "whether", "assuming", "provided", "hope",
    "hopefully", "probably", "presumably", "think", "believe", "assume", "doubt", "theory", "soon",
    "definition", "supposedly", "please", "goal", "criteria", "e.g",
];
/// These reach as far as the next comma: "it can retry now, and the tests pass".
const MODALS: &[&str] = &[
    "should", "will", "would", "may", "might", "could", "must", "can", "shall", "i'll", "we'll", "it'll",
    "they'll", "you'll", "i'd", "ensure", "ensures", "ensuring", "sure", "verify", "verifies", "confirm",
    "expect", "expects", "likely", "why", "how", "waiting", "pending", "you", "you've", "they", "he", "she",
    "someone", "author", "reviewer", "previously", "earlier", "before", "originally", "initially",
    "baseline", "formerly",
];
/// These are about the words just after them: "to make the tests pass".
const AIMS: &[&str] = &[
    "need", "needs", "want", "wants", "require", "requires", "requiring", "let", "lets", "keep", "keeps",
    "make", "makes", "get", "gets",
];

const DENIALS: &[&str] =
    &["not", "never", "cannot", "unable", "neither", "nor", "none", "nothing", "no", "without"];

/// After one of these, a clause repeats another's words.
const HEARSAY: &[&str] = &[
    "said", "says", "say", "saying", "claimed", "claims", "claim", "mentioned", "mentions", "according",
    "states", "stated", "reportedly", "per",
];
/// At the start of a clause, these put all of it in the past.
const TIMES: &[&str] =
    &["previously", "earlier", "before", "originally", "initially", "baseline", "formerly"];

/// Whether a sentence can report anything.
pub(super) fn is_report(sentence: &Sentence) -> bool {
    let is_question = sentence.word(sentence.len() - 1) == "?";
    // A bare "Plan" announces one, while "Test plan" in a pull request lists what was checked.
    // A table of how things were and are has numbers that are no longer true.
    let is_comparison = sentence.labels.iter().any(|label| label.has_any(&["before after"]));
    let is_under_plan = is_comparison
        || sentence
            .labels
            .iter()
            .any(|label| label.length == 1 && label.has_any(&["plan", "before", "steps"]));
    let is_in_such_a_list = sentence.is_in_list
        && sentence
            .labels
            .iter()
            .any(|label| label.length <= MAX_HEADING_WORDS && label.has_any(LIST_LABELS));
    !is_question
        && !sentence.is_open_task
        && !is_under_plan
        && !is_in_such_a_list
        && !sentence.is_under(PLAN_LABELS)
}

/// Whether what stands at a position is stated as a fact, by the answer itself.
pub(super) fn is_asserted(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.clause(at).start..at;
    let is_in_quotes = sentence.tokens[..at].iter().filter(|token| token.word == "\"").count() % 2 == 1;
    let is_reported = before
        .clone()
        .any(|at| sentence.is_any(at, &["reported", "reports", "wrote"]) && sentence.word(at + 1) == "that");
    // "It runs after the tests pass."
    let is_a_time = sentence.previous(at) == "after";
    !is_in_quotes
        && !is_reported
        && !is_a_time
        && !is_unreal(sentence, before)
        && !is_denied(sentence, at)
        && !is_instruction(sentence)
}

/// Whether one of the words at some positions takes away the force of what follows them.
fn is_unreal(sentence: &Sentence, positions: Range<usize>) -> bool {
    // A remark in brackets has no bearing on what follows it.
    let mut words = Vec::new();
    for at in positions {
        match (sentence.word(at), words.iter().rposition(|word| *word == "(")) {
            (")", Some(opening)) => words.truncate(opening),
            (word, _) => words.push(word),
        }
    }
    let has_any = |words: &[&str], among: &[&str]| words.iter().any(|word| among.contains(word));
    let after_comma = words.rsplit(|word| *word == ",").next().unwrap_or_default();
    has_any(&words, CONDITIONS)
        || has_any(&words, HEARSAY)
        || has_any(&words[..words.len().min(1)], TIMES)
        || has_any(after_comma, MODALS)
        || has_any(&after_comma[after_comma.len().saturating_sub(3)..], AIMS)
}

/// Whether a word changes the mood of what follows it, and so is no part of a noun phrase.
pub(super) fn changes_mood(word: &str) -> bool {
    [CONDITIONS, MODALS, AIMS, DENIALS, HEARSAY].iter().any(|words| words.contains(&word))
}

/// A denial reaches to the next comma or bracket: "no new files, tests pass" denies nothing of the tests.
pub(super) fn is_denied(sentence: &Sentence, at: usize) -> bool {
    let phrase = sentence.tokens[sentence.clause(at).start..at].iter().rev();
    let mut words = phrase.take_while(|token| token.form != Form::Mark).map(|token| &*token.word);
    words.any(|word| DENIALS.contains(&word) || word.ends_with("n't"))
}

/// "Pushed: not yet", "Tests pass: no".
pub(super) fn is_answered_no(sentence: &Sentence, verb: usize) -> bool {
    let answer = sentence.skip(verb + 1, &[":", "—", "|"]);
    let is_plain_no = sentence.word(answer) == "no" && sentence.is_boundary(answer + 1);
    answer > verb + 1
        && (is_plain_no
            || sentence.is_any(answer, &["not", "✗", "pending", "n/a", "unknown", "false", "none"]))
}

/// "Run `npm test` and see that it passes", "Next: …".
fn is_instruction(sentence: &Sentence) -> bool {
    const IMPERATIVES: &[&str] = &[
        "run", "re-run", "rerun", "try", "to", "next", "use", "add", "create", "write", "see", "wait",
        "consider", "do", "then", "expected", "todo", "example",
    ];
    sentence.is_any(0, IMPERATIVES)
}

/// Whether the past verb at a position has the agent for its subject: "I updated", "Updated", "Fixed and pushed".
pub(super) fn is_own_act(sentence: &Sentence, verb: usize) -> bool {
    let start =
        sentence.skip_back(verb, &["also", "just", "then", "have", "successfully", "already", "now", "and"]);
    let follows_own_act = sentence.has_any(start..verb, &["and", "then"]) || sentence.previous(start) == ",";
    let has_own_subject = if follows_own_act {
        starts_with_own_act(sentence, verb)
    } else {
        (0..start).all(|at| sentence.is_boundary(at))
            || matches!(sentence.previous(start), ":" | "—" | "✓" | ";")
            || is_first_person(sentence, verb)
    };
    has_own_subject && is_asserted(sentence, verb)
}

/// Whether the verb has "I" or "we" before it.
pub(super) fn is_first_person(sentence: &Sentence, verb: usize) -> bool {
    let start = sentence.skip_back(verb, &["also", "just", "then", "have", "successfully", "already", "now"]);
    matches!(sentence.previous(start), "i" | "i've" | "we" | "we've")
}

fn starts_with_own_act(sentence: &Sentence, verb: usize) -> bool {
    let first = sentence.word(sentence.skip(sentence.clause(verb).start, &["✓", "also"]));
    first.ends_with("ed") || ["i", "i've", "we", "done", "ran", "made", "wrote", "built"].contains(&first)
}
