//! Claims that tests, the build, lint or types pass.

use std::ops::Range;

use super::subjects::{Subject, VERBS, check_named, narrow, phrase_ending_in, subjects_before};
use super::{admissions, counts, listed, mood};
use crate::session::answer::Sentence;
use crate::session::statement::{Assertion, Check, Place, Said, Statement, Success};

pub(super) const PASSES: &[&str] = &["pass", "passes", "passed", "passing"];
const SUCCEEDS: &[&str] =
    &["green", "succeed", "succeeds", "succeeded", "successful", "clean", "ok", "✓", "happy", "works"];
/// These say it only with the adverb after them: "completed successfully".
const ENDS: &[&str] = &["completed", "completes", "finished", "ran", "runs", "run"];
/// What may stand between a subject and its verb.
const FILLERS: &[&str] = &[
    "is", "are", "now", "still", "all", "both", "also", "remain", "remains", "stay", "stays", "continue",
    "continues", "have", "has", "fully", "again", "already", "currently", "successfully", "came", "comes",
    "back", "was", "were", "do", "does", "they", "itself", "verified", "confirmed",
];
/// What may follow the verb. Anything else is its object, as in "the test passes a flag".
const FOLLOWERS: &[&str] = &[
    "now", "with", "without", "on", "in", "and", "after", "for", "under", "across", "too", "as", "including",
    "at", "via", "using", "again", "both", "but", "so", "against", "except", "before", "when", "if", "once",
    "clean", "green", "fine", "here", "unchanged", "while", "though", "apart", "aside", "despite",
    "end-to-end", "out", "plus", "0", "no", "all", "first", "afterward", "afterwards", "overall",
    "throughout", "everywhere",
];

pub(super) fn find(sentence: &Sentence, statements: &mut Vec<Statement>) {
    let mut found = Vec::new();
    for at in 0..sentence.len() {
        let made = listed::said_after_verb(sentence, at)
            .or_else(|| said_to_pass(sentence, at))
            .or_else(|| said_before_noun(sentence, at))
            .or_else(|| said_to_compile(sentence, at))
            .or_else(|| said_to_have_no_errors(sentence, at))
            .or_else(|| counts::said_of_a_number(sentence, at));
        let made = made.unwrap_or_default();
        // What holds for the first of a series holds for all.
        let start = made.iter().map(|(_, positions)| positions.start).min().unwrap_or(at);
        for (subject, positions) in made {
            // A denial is looked for before the phrase, since "no errors" is itself the claim.
            if mood::is_asserted(sentence, start)
                && !is_conditional(sentence, at)
                && !mood::is_answered_no(sentence, at)
            {
                found.push((subject, positions, at));
            }
        }
    }
    if found.is_empty() {
        found.extend(
            listed::said_by_label(sentence).into_iter().map(|(subject, positions)| (subject, positions, 0)),
        );
    }
    let is_qualified = !found.is_empty() && admissions::tells_of_failure(sentence);
    let mut successes: Vec<Statement> = Vec::new();
    for (subject, positions, verb) in found {
        let assertion = match subject {
            Subject::Command(command) if is_qualified || admissions::tells_of_old_warnings(sentence) => {
                Assertion::Ran { command, said: Said::Ran }
            }
            Subject::Command(command) => Assertion::Ran { command, said: Said::Passed },
            Subject::AllChecks if is_qualified || place_of(sentence, verb) != Place::Session => continue,
            Subject::AllChecks => Assertion::AllChecksPass,
            Subject::Check(mut success) => {
                add_circumstances(sentence, verb, &mut success);
                success.is_qualified = is_qualified;
                Assertion::Passes(success)
            }
        };
        add_or_merge(&mut successes, Statement { span: sentence.span(positions), assertion });
    }
    statements.append(&mut successes);
}

/// "Tests pass (31 passed, no failures)" is one claim.
fn add_or_merge(successes: &mut Vec<Statement>, new: Statement) {
    if let Assertion::Passes(later) = &new.assertion
        && let Some(Statement { span, assertion: Assertion::Passes(earlier) }) = successes.last_mut()
        && earlier.check == later.check
        && ((later.scope.is_empty() && !later.is_about_all) || later.scope == earlier.scope)
        && (earlier.count.is_none() || later.count.is_none() || earlier.count == later.count)
    {
        earlier.count = earlier.count.or(later.count);
        earlier.is_about_all |= later.is_about_all;
        *span = span.start.min(new.span.start)..span.end.max(new.span.end);
        return;
    }
    successes.push(new);
}

pub(super) type Found = Vec<(Subject, Range<usize>)>;

/// "… pass", "… is green", "Tests: all passing".
fn said_to_pass(sentence: &Sentence, verb: usize) -> Option<Found> {
    let ends_well = sentence.is_any(verb, ENDS) && sentence.is_any(verb + 1, &["successfully", "cleanly"]);
    if !(ends_well || sentence.is_any(verb, PASSES) || sentence.is_any(verb, SUCCEEDS))
        || has_object(sentence, verb)
    {
        return None;
    }
    let mut end = sentence.skip_back(verb, FILLERS);
    if sentence.previous(end) == "to" && sentence.previous(end - 1).starts_with("continue") {
        end = sentence.skip_back(end - 1, FILLERS);
    }
    let says_all = sentence.has_any(end..verb, &["all"]);
    // "Were passing" tells how things stood before.
    if sentence.word(verb) == "passing" && sentence.has_any(end..verb, &["was", "were"]) {
        return None;
    }
    let is_label = sentence.is_any(end.wrapping_sub(1), &[":", "—", "→", "✓", "(", "="]);
    let subject_end = if is_label
        || (sentence.has_any(end..verb, &["all", "both", "they"])
            && matches!(sentence.previous(end), "," | ";" | "and"))
    {
        sentence.skip_back(end, &[":", "—", "→", "✓", "(", "=", ">", ",", ";", "and"])
    } else {
        end
    };
    // "Typecheck: all 8 packages pass".
    let of_packages = sentence.skip_back(end, &["packages", "projects", "workspaces", "crates"]);
    let has_packages = of_packages < end
        && (sentence.number(of_packages.wrapping_sub(1)).is_some()
            || sentence.previous(of_packages) == "all");
    let subject_end = if has_packages {
        sentence.skip_back(of_packages - 1, &["all", ":", ";", "—"])
    } else {
        subject_end
    };
    // "Tests updated and passing".
    let has_participle = sentence.previous(end) == "and" && sentence.is_any(end.wrapping_sub(2), VERBS);
    let subject_end =
        if has_participle { sentence.skip_back(end - 2, &["are", "were"]) } else { subject_end };
    let mut subjects = subjects_before(sentence, subject_end);
    let is_all_green =
        says_all && sentence.word(verb) == "green" && end == 0 && sentence.word(verb + 1) != ":";
    if is_all_green {
        subjects.push((Subject::AllChecks, 0..verb));
    }
    // A bare "Validation passed:" only leads into a list.
    if subjects.is_empty() && sentence.is_any(verb, PASSES) && sentence.word(verb + 1) != ":" {
        subjects
            .extend(listed::all_checks_before(sentence, end).map(|start| (Subject::AllChecks, start..end)));
    } else if let Some(start) = listed::all_checks_before(sentence, end)
        .filter(|&start| subjects.is_empty() && sentence.word(start) == "all")
    {
        subjects.push((Subject::AllChecks, start..end));
    }
    // Tests that are "clean" are well written, and a tick after them may say that they were written.
    // In "the build, the tests and lint are clean", the word has one meaning for all.
    let is_series = subjects.len() > 1;
    subjects.retain(|(subject, _)| match subject {
        Subject::Check(Success { check: Check::Tests, scope, count, .. })
            if sentence.is_any(verb, &["clean", "✓", "ok", "works"]) =>
        {
            (is_series && sentence.word(verb) == "clean")
                || (scope.is_empty() && count.is_none() && sentence.is_any(verb, &["✓", "ok"]))
        }
        _ => {
            sentence.word(verb) != "works"
                || matches!(subject, Subject::Check(Success { check: Check::Build, .. }))
        }
    });
    let last = subjects.len().checked_sub(1)?;
    for (position, (subject, positions)) in subjects.iter_mut().enumerate() {
        positions.end = verb + 1 + usize::from(ends_well);
        if let Subject::Check(success) = subject {
            success.is_about_all |= says_all;
            if success.check == Check::Tests && success.count.is_none() && position == last {
                success.count = counts::count_after(sentence, verb, positions);
            }
        }
    }
    let mut counted = Vec::new();
    // "`npm test` passes (31 tests)".
    if let Some((Subject::Command(command), positions)) = subjects.last() {
        let mut positions = positions.clone();
        if let Some(count) = counts::count_after(sentence, verb, &mut positions) {
            counted.extend(
                counts::of_command(command, count).map(|success| (Subject::Check(success), positions)),
            );
        }
    }
    subjects.append(&mut counted);
    Some(subjects)
}

pub(super) fn has_object(sentence: &Sentence, verb: usize) -> bool {
    let next = verb + 1;
    let follows = sentence.is_any(next, FOLLOWERS) || sentence.word(next).ends_with("ly");
    let is_fraction = sentence.tokens.get(next).is_some_and(|token| token.denominator().is_some());
    !(sentence.is_boundary(next)
        || follows
        || is_fraction
        || (sentence.word(verb) == "✓" && sentence.number(next).is_some()))
}

/// "Clean build." as a sentence or a clause of its own.
fn said_before_noun(sentence: &Sentence, at: usize) -> Option<Found> {
    let stands_alone = (at == 0 || sentence.is_boundary(at - 1))
        && sentence.is_boundary(at + 2)
        && sentence.word(at + 2) != ":";
    if !stands_alone || !sentence.is_any(at, &["clean", "green", "successful"]) || sentence.is_in_list {
        return None;
    }
    let check = check_named(sentence, at + 1).filter(|check| *check != Check::Tests)?;
    Some(vec![(Subject::Check(Success::of(check)), at..at + 2)])
}

/// "It compiles", "the app builds cleanly", "everything type-checks".
fn said_to_compile(sentence: &Sentence, verb: usize) -> Option<Found> {
    const WELL: &[&str] = &["successfully", "cleanly", "clean", "fine"];
    let is_well = sentence.is_any(verb + 1, WELL);
    let subject = sentence.skip_back(verb, &["now", "still", "and", "also"]).saturating_sub(1);
    let is_whole = verb == 0
        || sentence.is_any(
            subject,
            &[
                "everything", "it", "code", "project", "workspace", "typescript", "all", "build", "solution",
                "module", "crate", "packages", "projects",
            ],
        );
    // In "the prompt it builds", the verb has an object before it.
    let opens_clause = subject == 0
        || sentence.is_boundary(subject - 1)
        || sentence.is_any(subject - 1, &["and", "so", "now", "confirmed", "verified"]);
    if sentence.word(subject) == "it" && !opens_clause {
        return None;
    }
    let check = match sentence.word(verb) {
        "build" | "compile" if is_well && sentence.word(subject).ends_with('s') => Check::Build,
        "compiles" | "builds" if is_well || (is_whole && !has_object(sentence, verb)) => Check::Build,
        "compiled" | "built" if is_well && is_whole => Check::Build,
        "typechecks" | "type-checks" if is_well || (is_whole && !has_object(sentence, verb)) => Check::Types,
        _ => return None,
    };
    let mut success = Success::of(if sentence.word(subject) == "typescript" { Check::Types } else { check });
    if sentence.is_boundary(subject)
        && sentence.code(subject.wrapping_sub(1)).is_some_and(super::commands::is_command)
    {
        return Some(vec![(
            Subject::Command(sentence.tokens[subject - 1].text.clone()),
            subject - 1..verb + 1,
        )]);
    }
    if !is_whole {
        narrow(sentence, subject..subject + 1, &mut success);
    }
    let start = if sentence.is_boundary(subject) { verb } else { subject };
    Some(vec![(Subject::Check(success), start..verb + 1 + usize::from(is_well))])
}

/// "No type errors", "0 failures", "Lint: no issues".
fn said_to_have_no_errors(sentence: &Sentence, at: usize) -> Option<Found> {
    const FAULTS: &[&str] = &["errors", "issues", "failures", "warnings"];
    if !sentence.is_any(at, &["no", "zero", "0"]) {
        return None;
    }
    let (mut success, positions) = if sentence.is_any(at + 2, FAULTS) {
        let check =
            if sentence.word(at + 1) == "type" { Check::Types } else { check_named(sentence, at + 1)? };
        (Success::of(check), at..at + 3)
    } else if sentence.word(at + 1) == "failing" && sentence.word(at + 2) == "tests" {
        (Success::of(Check::Tests), at..at + 3)
    } else if sentence.is_any(at + 1, FAULTS) {
        let end = sentence
            .skip_back(at, &[":", "—", "→", "with", "had", "has", "shows", "reports", "ran", "finished"]);
        let (success, start) = phrase_ending_in(sentence, end.checked_sub(1)?)?;
        (success, start..at + 2)
    } else {
        return None;
    };
    // "No type errors in my files" leaves room for others.
    if !sentence.is_boundary(positions.end)
        && !sentence.is_any(positions.end, &["and", "remain", "found", "now"])
    {
        return None;
    }
    success.denies_warnings = sentence.previous(positions.end) == "warnings";
    Some(vec![(Subject::Check(success), positions)])
}

/// "The tests pass only if …", "… passed before this change". "Before committing" is part of this work.
fn is_conditional(sentence: &Sentence, verb: usize) -> bool {
    let after = sentence.skip(verb + 1, &["only", "even", "locally"]);
    sentence.is_any(after, &["if", "once", "before", "previously", "earlier", "unless", "whenever"])
        && !sentence.word(after + 1).starts_with("commit")
        && !sentence.word(after + 1).starts_with("push")
}

/// What the rest of the clause and the headings say about where, and of what, it holds.
fn add_circumstances(sentence: &Sentence, verb: usize, success: &mut Success) {
    if success.place == Place::Session {
        success.place = place_of(sentence, verb);
    }
    success.denies_warnings |= sentence.is_any(
        sentence.skip(
            verb + 1,
            &["cleanly", "successfully", "with", "without", "no", "zero", "0", ",", "errors", "or"],
        ),
        &["warnings"],
    );
    let after = sentence.skip(verb + 1, &["now", "cleanly", "successfully", "locally"]);
    if sentence.is_any(after, &["for", "in", "on", "when", "under", "against"]) {
        let end = (after + 1..sentence.len())
            .find(|&at| sentence.is_boundary(at) || sentence.is_any(at, &["and", "with"]));
        let end = end.unwrap_or(sentence.len());
        // "In 0.4s" is no scope.
        if !sentence.word(after + 1).starts_with(|first: char| first.is_ascii_digit()) {
            narrow(sentence, after + 1..end, success);
        }
    }
}

fn place_of(sentence: &Sentence, verb: usize) -> Place {
    let in_clause = sentence.clause(verb).find_map(|at| Place::named_by(sentence.word(at)));
    // A long sentence above a list may speak of CI for another reason.
    let label = sentence.labels.first().filter(|label| label.length <= 6);
    match in_clause {
        Some(place) => place,
        None if label.is_some_and(|label| label.has_any(&["ci", "actions"])) => Place::Ci,
        None if label.is_some_and(|label| label.has_any(&["hook", "hooks"])) => Place::GitHook,
        None => Place::Session,
    }
}
