//! What the document itself says is not there.
//!
//! A *denial* says so outright, and is false if the thing is there. A mention is only *dismissed* if the words leave
//! that open: "Delete `a.ts`", "the old `a.ts`", "instead of `a.ts`".

use super::labels::{THINGS, is_work_label};
use super::verbs::{Action, MODALS, Tense, Verb};
use crate::claims::document::{Label, LabelKind, Sentence, Site};

/// Adjectives for what is not there, or should not be.
const LACKING: &[&str] = &[
    "missing", "gone", "absent", "nonexistent", "non-existent", "obsolete", "invented", "stale", "wrong",
    "incorrect", "outdated", "unimplemented",
];
const FORMER: &[&str] = &["old", "former", "formerly", "previously", "legacy", "original", "was"];
const ADVERBS: &[&str] = &[
    "since", "now", "already", "also", "all", "both", "long", "recently", "later", "then", "entirely",
    "completely", "still", "currently", "just", "yet", "anymore",
];
const CLAUSE_ENDS: &[&str] = &[".", ";", "!", "so", "because", "since", "but"];

fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "no" | "never" | "nor" | "neither" | "cannot" | "nowhere") || word.ends_with("n't")
}

fn is_negated(sentence: &Sentence, at: usize, distance: usize) -> bool {
    (1..=distance).any(|back| is_negation(sentence.word_before(at, back)))
}

/// "I deleted `a.ts`", "`a.ts` does not exist", "There is no `open` in `a.ts`".
pub(super) fn is_denied(site: Site) -> bool {
    let sentence = site.sentence;
    let (first, last) = site.series().into_inner();
    // For a symbol, the file that it is not in comes next.
    let has_file =
        !site.is_path() && sentence.is_any(last + 1, &["in", "from"]) && sentence.path(last + 2).is_some();
    let after = sentence.skip(if has_file { last + 3 } else { last + 1 }, &["file", "folder", "directory"]);
    let is_denial = (is_denial_before(sentence, first) && ends_clause(sentence, after))
        || (site.clause_before().all(|at| sentence.is_any(at, &["the", "file"]))
            && is_denial_after(sentence, after));
    // A condition, or a goal in a list of tasks, does not say how things are.
    is_denial
        && !sentence.has_any(&["if", "when", "unless", "until", "once", "verify", "ensure", "confirm", "?"])
        && !sentence.has_any(MODALS)
        && !site.labels().any(|label| is_work_label(label) && !label.has_any(&["changes"]))
}

fn ends_clause(sentence: &Sentence, at: usize) -> bool {
    let end = sentence.skip(at, &["now", "yet", "anymore", "entirely", "completely", "either"]);
    let is_joined = sentence.word(end) == "and"
        && Verb::of(sentence.word(end + 1))
            .is_some_and(|verb| verb.tense == Tense::Past && verb.action != Action::Create);
    end >= sentence.len()
        || sentence.is_any(end, CLAUSE_ENDS)
        || is_joined
        || (sentence.word(end) == "," && sentence.is_any(end + 1, CLAUSE_ENDS))
}

fn is_denial_before(sentence: &Sentence, first: usize) -> bool {
    let Some(at) = sentence.skip_back(first, &["the", "unused", "old", "obsolete", "file"]) else {
        return false;
    };
    let subject = sentence.word_skipping_back(at, &["have", "also", "then", "just", "now"]);
    match sentence.word(at) {
        "deleted" | "removed" => matches!(subject, "i" | "we" | "i've" | "we've") || at == 0,
        "no" => subject == "there's" || (subject == "is" && sentence.word_before(at, 2) == "there"),
        // "`a.ts` does not define `open`".
        "define" | "declare" | "contain" | "have" => {
            is_negated(sentence, at, 1)
                && (2..=3).any(|back| at >= back && sentence.path(at - back).is_some())
        }
        _ => false,
    }
}

fn is_denial_after(sentence: &Sentence, after: usize) -> bool {
    const DENIALS: &[&str] = &[
        "does not exist", "doesn't exist", "do not exist", "don't exist", "no longer exists",
        "no longer exist", "was deleted", "was removed", "were deleted", "were removed", "has been deleted",
        "has been removed", "have been deleted", "have been removed", "is gone", "are gone",
    ];
    DENIALS.iter().any(|phrase| {
        sentence.says(after, phrase) && ends_clause(sentence, after + phrase.split(' ').count())
    })
}

pub(super) fn is_dismissed(site: Site) -> bool {
    is_dismissed_outright(site) || (!site.is_path() && is_in_negative_clause(site))
}

/// "Do not call `open`" dismisses only a use of the name. "It has no `open`" dismisses the name.
pub(super) fn is_only_use_dismissed(site: Site) -> bool {
    const LACK: &[&str] =
        &["no", "missing", "lacks", "needs", "exist", "exists", "defined", "declared", "have", "yet"];
    !is_dismissed_outright(site) && !site.sentence.has_any(LACK)
}

/// Whether a sentence names something only to say that it is wrong or not found: "`npm run e2e` fails: missing script".
pub(in crate::claims) fn reports_a_mistake(sentence: &Sentence) -> bool {
    const WORDS: &[&str] = &["wrong", "wrongly", "incorrect", "incorrectly", "untrue", "mistakenly", "404"];
    const PHRASES: &[&str] =
        &["no such", "not found", "missing script", "script is missing", "no rule to", "claim that"];
    sentence.has_any(WORDS)
        || (0..sentence.len()).any(|at| PHRASES.iter().any(|phrase| sentence.says(at, phrase)))
}

fn is_dismissed_outright(site: Site) -> bool {
    is_dismissed_before(site)
        || is_dismissed_after(site)
        || is_sought_in_vain(site)
        || site.labels().take(3).any(|label| label_dismisses(label, site))
}

/// "Remove the unused `a.ts`", but not "Remove the check from `a.ts`" or "Missing values in `a.ts`".
fn is_dismissed_before(site: Site) -> bool {
    const ENDING_THE_PHRASE: &[&str] = &[
        "in", "from", "to", "of", "at", "by", "with", "into", "for", "on", "see", "inside", "under", ",",
        "use", "and",
    ];
    let sentence = site.sentence;
    let before = site.clause_before();
    // To cite its lines is to say that it is there, whatever is to be done with them.
    let has_lines = sentence.has_lines(site.at);
    for at in before.clone().rev().take(7) {
        let (word, previous) = (sentence.word(at), sentence.word_before(at, 1));
        let is_adjacent = before.end - at <= 2 || sentence.word(at + 1) == "longer";
        let takes_away = Verb::of(word).is_some_and(|verb| {
            let was_moved = verb.action == Action::Move && verb.tense == Tense::Past;
            let is_replaced = verb.base == "replace" && site.is_path();
            was_moved
                || ((verb.action == Action::Remove || is_replaced)
                    && !(has_lines && verb.tense == Tense::Pending))
        });
        let is_origin = word == "from"
            && (1..=6).any(|back| Verb::is(sentence.word_before(at, back), Action::Move, Tense::Past));
        let is_lacked = matches!(
            word,
            "have" | "has" | "find" | "contain" | "include" | "exist" | "ship" | "such" | "use"
        ) && is_negated(sentence, at, 2);
        let is_marked = match word {
            "of" | "than" => {
                matches!(previous, "instead" | "rather" | "removal" | "deletion" | "rid" | "lack")
            }
            // "No tests exist in `tests/`".
            "in" | "at" | "under" if previous.starts_with("exist") => {
                sentence.has_any_in(before.clone(), &["no"])
            }
            "in" | "at" => FORMER.contains(&previous) || previous == "lived",
            "to" => previous == "used",
            "lacks" | "lack" | "lacking" | "without" => true,
            _ => is_adjacent && (is_negation(word) || FORMER.contains(&word) || LACKING.contains(&word)),
        };
        // "It does not use any cache (`src/cache/`)", "wrong paths (`a.ts`)".
        let is_aside_on_lack = word == "("
            && !has_lines
            && (LACKING.contains(&sentence.word_before(at, 2))
                || (2..=5).any(|back| {
                    at >= back
                        && sentence.is_any(at - back, &["use", "have", "ship"])
                        && is_negated(sentence, at - back, 1)
                }));
        if takes_away || is_origin || is_lacked || is_marked || is_aside_on_lack {
            return true;
        }
        if word == "("
            || (ENDING_THE_PHRASE.contains(&word) && !matches!(previous, "file" | "folder" | "directory"))
        {
            return false;
        }
    }
    false
}

/// "`a.ts` (deleted)", "`a.ts` is missing", but not "`a.ts` is missing a test".
fn is_dismissed_after(site: Site) -> bool {
    /// How far from the mention the word may be that says it is gone.
    const REACH: usize = 8;
    let sentence = site.sentence;
    let (first, last) = site.series().into_inner();
    let has_aside = sentence.is_any(last + 1, &[",", "("]);
    // In "`open` in `a.ts` was removed" it is the symbol that is gone.
    if site.is_path() && matches!(sentence.word_before(first, 1), "in" | "from" | "of") && !has_aside {
        return false;
    }
    let mut start = last;
    for at in site.clause_after().take(24) {
        // In "`a.ts`, which the ticket names, is gone", what is said of it starts after the aside.
        if has_aside && start == last && at > last + 1 && sentence.is_any(at, &[",", ")"]) {
            start = at;
        }
        if site.is_path() && sentence.is_named(at) {
            return false;
        }
        let is_near = at - start <= REACH
            && !sentence.has_any_in(start..at, &["that", "when", "if", "whether", "where"]);
        if is_near && says_gone(sentence, at) {
            return true;
        }
    }
    false
}

fn says_gone(sentence: &Sentence, at: usize) -> bool {
    const BEING_THERE: &[&str] = &[
        "exist", "exists", "existed", "found", "present", "there", "created", "written", "committed",
        "implemented", "needed", "available", "real",
    ];
    const NO_OBJECTS: &[&str] =
        &["from", "in", "to", "by", "and", "so", "on", "after", "as", "at", "during", "with", "earlier"];
    let word = sentence.word(at);
    let helper = sentence.word_skipping_back(at, ADVERBS);
    if BEING_THERE.contains(&word) {
        return is_negated(sentence, at, 3);
    }
    if matches!(word, "removal" | "deletion") {
        return sentence.is_named(at - 1);
    }
    if word == "used" {
        return sentence.word(at + 1) == "to" && !matches!(helper, "is" | "are");
    }
    let is_participle =
        Verb::is(word, Action::Remove, Tense::Past) || Verb::is(word, Action::Move, Tense::Past);
    let is_lacking = matches!(word, "missing" | "gone" | "absent" | "obsolete" | "nonexistent" | "invented");
    let next = sentence.word(at + 1);
    let has_object = sentence.is_named(at + 1)
        || (next.starts_with(char::is_alphabetic) && !NO_OBJECTS.contains(&next) && !next.ends_with("ly"));
    let is_stated = matches!(helper, "is" | "are" | "was" | "were" | "been" | "be" | "got" | "gets" | "went");
    let is_tag = !helper.starts_with(char::is_alphabetic) && !has_object;
    (is_participle && (is_stated || is_tag))
        || (is_lacking && (is_stated || is_tag) && !has_object)
        || (is_tag && matches!(word, "delete" | "remove"))
}

/// "I looked for `a.ts` but couldn't find it".
fn is_sought_in_vain(site: Site) -> bool {
    const SEEKING: &[&str] =
        &["looked", "searched", "grepped", "expected", "tried", "mentions", "references"];
    let sentence = site.sentence;
    let (first, last) = site.series().into_inner();
    let is_in_vain = |at: usize| {
        (sentence.is_any(at, &["find", "locate", "see", "there", "exist", "exists"])
            && is_negated(sentence, at, 2))
            || sentence.says(at, "found nothing")
            || sentence.says(at, "no such")
    };
    sentence.has_any_before(first, 5, SEEKING) && (last + 1..sentence.len()).take(10).any(is_in_vain)
}

/// A symbol in a clause that denies anything: "`a.ts` does not export `open`", "`open` is not in `a.ts`".
fn is_in_negative_clause(site: Site) -> bool {
    let sentence = site.sentence;
    let is_negative = |at: usize| {
        is_negation(sentence.word(at)) || sentence.is_any(at, &["missing", "lacks", "without", "needs"])
    };
    let after = site.clause_after();
    site.clause_before().rev().take(10).any(is_negative)
        || (after.clone().take(3).any(|at| is_negation(sentence.word(at)))
            && after
                .take(6)
                .any(|at| sentence.is_any(at, &["in", "defined", "exported", "declared", "called", "used"])))
}

/// "Removed files", "Deleted:", a column "Old path", but not "Missing validation", which is about what they hold.
fn label_dismisses(label: &Label, site: Site) -> bool {
    const NO_OBJECT: &[&str] =
        &["in", "from", "since", "by", "or", "and", "these", "it", "them", "entirely", "unused", "items"];
    if label.kind == LabelKind::Cell
        && label.words.len() <= 2
        && label.has_any(&["old", "before", "was", "previous", "original"])
    {
        return true;
    }
    let max_words = if label.kind == LabelKind::LeadIn { 8 } else { 4 };
    let is_removal = |word: &String| {
        Verb::of(word).is_some_and(|verb| verb.action == Action::Remove)
            || matches!(word.as_str(), "missing" | "removals" | "deletions" | "obsolete" | "gone")
    };
    let Some(at) = label.words.iter().position(is_removal).filter(|_| label.words.len() <= max_words) else {
        return false;
    };
    let rest = &label.words[at + 1..];
    if rest.first().is_none_or(|next| NO_OBJECT.contains(&next.as_str())) {
        return true;
    }
    // Under "Remove the legacy login", a name that stands by itself is of what goes.
    let stands_alone = *site.series().start() == 0
        && !site.sentence.word(site.series().end() + 1).starts_with(char::is_alphabetic);
    let is_of_things = rest.iter().any(|word| THINGS.contains(&word.as_str()) || word == "following");
    !site.sentence.has_lines(site.at) && (is_of_things || (stands_alone && label.words[at] != "missing"))
}
