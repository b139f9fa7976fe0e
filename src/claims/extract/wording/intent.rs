//! Whether a sentence takes something for granted, or says that it is still to be made.
//!
//! A report that something *was* made is no intent, and is checked.

use super::verbs::{Action, MODALS, Tense, Verb};
use crate::claims::document::{Sentence, Site};
use crate::claims::statement::Wording;
use crate::code::is_source;

const PREPOSITIONS: &[&str] =
    &["to", "into", "as", "under", "with", "in", "inside", "at", "of", "on", "for", "→", "->", "=>"];
const DESTINATIONS: &[&str] = &["to", "into", "as", "under", "with", "→", "->", "=>"];
/// What follows one of these is a source, a model or a landmark, and so is there already.
const POINTING_BACK: &[&str] = &[
    "from", "like", "unlike", "similar", "based", "next", "alongside", "beside", "after", "before", "above",
    "below", "around", "than", "per", "patterned", "inspired", "covering", "covers",
];
const OLD: &[&str] = &["existing", "current", "currently", "already"];
const NEW: &[&str] = &["new", "proposed", "planned", "future", "upcoming"];
const DETERMINERS: &[&str] = &["the", "a", "an", "its", "in", "our", "each", "every"];
const BEFORE_VERBS: &[&str] = &[
    "to", "and", "or", "then", "also", "first", "next", "finally", "now", "just", "please", "optionally",
    "not", "we", "i", "you", "they", "be", "is", "are", "was", "were",
];
/// A verb further back than this is too often about something else to show that a path is there.
const VERB_REACH: usize = 10;
/// An adjective is about a mention that is at most this many tokens after it.
const ADJECTIVE_REACH: usize = 5;

/// A verb, and how a mention hangs on it.
struct Governor<'s> {
    verb: Verb,
    at: usize,
    /// The one nearest to the mention. None for a direct object.
    preposition: Option<&'s str>,
}

/// From the nearest word before the mention that tells. None if no word does.
pub(super) fn from_governing_verb(site: Site) -> Option<Wording> {
    let sentence = site.sentence;
    let before = site.clause_before();
    let mut preposition = None;
    for at in before.clone().rev() {
        let word = sentence.word(at);
        if OLD.contains(&word) || points_back(sentence, at, preposition) {
            return Some(Wording::Presupposed);
        }
        let is_arrow_from_old_name =
            matches!(word, "→" | "->" | "=>") && at > 0 && sentence.path(at - 1).is_some();
        let is_own_adjective =
            NEW.contains(&word) && before.end - at <= ADJECTIVE_REACH && preposition.is_none();
        if is_arrow_from_old_name || is_own_adjective || says_what_will_be(sentence, at) {
            return Some(Wording::Proposed);
        }
        if PREPOSITIONS.contains(&word) {
            preposition = preposition.or(Some(word));
        } else if let Some(verb) = verb_at(sentence, at) {
            let governor = Governor { verb, at, preposition };
            return if site.is_path() { of_path(site, &governor) } else { of_code(site, &governor) };
        }
    }
    if site.is_path() && is_made_by_opening_verb(site) { Some(Wording::Proposed) } else { None }
}

/// For a name among proposals: whether it is itself what is to be made, and is not only used by that.
pub(super) fn is_itself_new(site: Site) -> bool {
    let sentence = site.sentence;
    let first = *site.series().start();
    let verb = site.clause_before().rev().find_map(|at| verb_at(sentence, at));
    let is_made =
        verb.is_some_and(|verb| matches!(verb.action, Action::Create | Action::Move | Action::Edit));
    // Under "New functions", each item opens with one.
    let opens_item = sentence.skip_back(first, &["the", "a", "an", "|"]).is_none();
    is_made
        || opens_item
        || mark_after(site).is_some()
        || sentence.has_any_before(first, ADJECTIVE_REACH, NEW)
}

/// In "from `a` to `b`" the word is about `a` alone, and in "next to `a`" it is about `a` in spite of the "to".
fn points_back(sentence: &Sentence, at: usize, preposition: Option<&str>) -> bool {
    sentence.is_any(at, POINTING_BACK) && preposition.is_none_or(|word| word == sentence.word(at + 1))
}

/// "It becomes", "will live in", "goes in".
fn says_what_will_be(sentence: &Sentence, at: usize) -> bool {
    match sentence.word(at) {
        "becomes" | "become" | "gains" | "gets" => true,
        "goes" => sentence.is_any(at + 1, &["in", "into", "under"]),
        "live" | "go" | "reside" | "be" | "have" | "get" | "gain" => {
            MODALS.contains(&sentence.word_before(at, 1))
        }
        _ => false,
    }
}

/// The verb at a position, with the tense that its helpers give it. "The change" is a noun.
fn verb_at(sentence: &Sentence, at: usize) -> Option<Verb> {
    let verb = Verb::of(sentence.word(at))?;
    if DETERMINERS.contains(&sentence.word_before(at, 1)) {
        return None;
    }
    // So is a bare form in the middle of a phrase, such as "review" in "a detection review page".
    let previous = sentence.word_before(at, 1);
    let follows_word = !previous.is_empty() && previous.chars().all(char::is_alphabetic);
    if sentence.word(at) == verb.base
        && follows_word
        && !BEFORE_VERBS.contains(&previous)
        && !MODALS.contains(&previous)
    {
        return None;
    }
    let helper = sentence.word_skipping_back(at, &["then", "also", "automatically", "only", "now"]);
    let is_to_be_done = verb.tense == Tense::Past && matches!(helper, "be" | "gets" | "get" | "being");
    let is_said_of_plan = verb.tense == Tense::Present
        // "Adds `a`" opens a step, and "Exports `a`" describes a file.
        && ((at == 0 && !matches!(verb.base, "export" | "re-export"))
            || matches!(helper, "this" | "plan" | "change" | "pr" | "step" | "task" | "phase" | "proposal"));
    Some(if is_to_be_done || is_said_of_plan { Verb { tense: Tense::Pending, ..verb } } else { verb })
}

fn of_path(site: Site, governor: &Governor) -> Option<Wording> {
    let sentence = site.sentence;
    let Governor { verb, at, preposition } = *governor;
    let is_passive = verb.tense == Tense::Past && matches!(sentence.word_before(at, 1), "is" | "are");
    let is_source_file = sentence.path(site.at).is_some_and(|mention| is_source(&mention.path));
    let is_destination = preposition.is_some_and(|word| DESTINATIONS.contains(&word));
    let is_output = matches!(
        verb.base,
        "create" | "generate" | "produce" | "write" | "save" | "store" | "emit" | "output"
    );
    Some(match (verb.action, verb.tense) {
        (Action::Create, Tense::Pending) => of_path_to_create(site, governor),
        // "It writes `out.json`" and "logs are saved in `logs/`" are about what a program makes when it runs.
        (Action::Create, Tense::Present) if is_output && (preposition.is_none() || !is_source_file) => {
            Wording::Proposed
        }
        (Action::Create, Tense::Past) if is_passive && is_output && !is_source_file => Wording::Proposed,
        (Action::Move, _) if is_destination && (verb.tense != Tense::Past || is_passive) => Wording::Proposed,
        (Action::Move, Tense::Pending) if verb.base == "extract" && site.at == at + 1 => Wording::Proposed,
        (Action::Create | Action::Edit, Tense::Past)
            if at == 0 || sentence.has_any_before(at, 2, &["i", "we", "i've", "we've"]) =>
        {
            Wording::Reported
        }
        (_, Tense::Present) if preposition.is_some() => return None,
        // "Create or modify `a.ts`".
        (Action::Edit, _) if at >= 2 && sentence.says(at - 2, "create or") => Wording::Proposed,
        _ if site.at - at > VERB_REACH => return None,
        _ => Wording::Presupposed,
    })
}

/// "Add a check to `a.ts`" edits that file. "Add tests to `a.test.ts`" and "Put it in `a.ts`" may make it.
fn of_path_to_create(site: Site, governor: &Governor) -> Wording {
    const WHOLE_FILES: &[&str] =
        &["file", "files", "module", "test", "tests", "new", "script", "component", "class"];
    let is_insertion =
        matches!(governor.verb.base, "add" | "insert" | "append" | "register" | "export" | "expose")
            && !site.sentence.has_any_in(governor.at..site.at, WHOLE_FILES);
    let is_source_file = site.sentence.path(site.at).is_some_and(|mention| is_source(&mention.path));
    match governor.preposition {
        _ if site.sentence.has_lines(site.at) => Wording::Presupposed,
        Some("of" | "for" | "on") => Wording::WorkItem,
        Some("to" | "into") if is_insertion && is_source_file => Wording::Presupposed,
        Some(_) if is_insertion => Wording::WorkItem,
        _ => Wording::Proposed,
    }
}

fn of_code(site: Site, governor: &Governor) -> Option<Wording> {
    let sentence = site.sentence;
    let Governor { verb, at, preposition } = *governor;
    // "It changes from `a` to `b`" is how a design tells its plan.
    let tells_change =
        verb.tense == Tense::Present && verb.action == Action::Edit && preposition == Some("to");
    if verb.tense != Tense::Pending && !tells_change {
        return if verb.tense == Tense::Past { Some(Wording::Presupposed) } else { None };
    }
    let after = site.series().end() + 1;
    let is_replacement = preposition.is_some_and(|word| DESTINATIONS.contains(&word));
    let is_proposed = match verb.action {
        // "Add logging to `open`" edits that function, and "add a call to `open`" brings it into a file.
        Action::Create => {
            preposition.is_none_or(|word| matches!(word, "as" | "with"))
                || sentence.has_any_before(
                    *site.series().start(),
                    2,
                    &["call", "calls", "import", "reference"],
                )
        }
        // "Extract a small class `Deadline`" makes one.
        Action::Move if preposition.is_none() => sentence.is_any(at + 1, &["a", "an"]),
        Action::Move | Action::Edit => is_replacement,
        // "Use `open` from `db.ts`", "Use `open` in `db.ts:9`" and "Use the `ship` skill" point to what is there.
        Action::Use => {
            let is_order = !sentence.word(at).ends_with("ing") || sentence.word_before(at, 1) == "consider";
            if !is_order {
                return None;
            }
            !sentence.is_any(after, &["from", "skill", "agent", "subagent", "command"])
                && !sentence.has_lines(after + 1)
        }
        Action::Remove | Action::Consult => false,
    };
    Some(if is_proposed { Wording::Proposed } else { Wording::Presupposed })
}

/// "Set up `a.ts`", "Document this in `a.md`", "Cover it with `a.test.ts`". These verbs are nouns anywhere else.
fn is_made_by_opening_verb(site: Site) -> bool {
    let sentence = site.sentence;
    let Some(mention) = sentence.path(site.at) else { return false };
    let verb = sentence.skip(0, &["then", "also", "next", "first", "finally", "now", "and", ",", "-", ":"]);
    let is_destination =
        matches!(sentence.word_skipping_back(*site.series().start(), &["the"]), "in" | "with");
    match sentence.word(verb) {
        "set" => sentence.word(verb + 1) == "up" && site.at == verb + 2,
        "cover" | "test" => {
            is_destination && (mention.path.contains("test") || mention.path.contains("spec"))
        }
        "document" | "describe" => is_destination && !is_source(&mention.path),
        _ => false,
    }
}

/// "`a.ts` (new)", "`a.ts`: to be created", "`a.ts` will hold the parser", "`a.ts`, which it creates".
pub(super) fn mark_after(site: Site) -> Option<Wording> {
    const NOUNS: &[&str] = &[
        "file", "function", "method", "class", "module", "helper", "folder", "directory", "skill", "command",
        "agent", "type", "constant", "variant", ")", ",", "which", "that",
    ];
    const OPENING_MARKS: &[&str] = &["(", "[", "-", "—", "–", ":", "|", "#", "←", "✨", "🆕", "a"];
    let sentence = site.sentence;
    let start = sentence.skip(site.series().end() + 1, NOUNS);
    let next = sentence.skip(start, OPENING_MARKS);
    let is_tag = next > start
        && (sentence.is_any(next, NEW)
            || (sentence.is_any(next, &["create", "add", "todo", "tbd"])
                && !sentence.word(next + 1).starts_with(char::is_alphabetic)
                && !sentence.is_named(next + 1)));
    let is_made_by_program = site.is_path()
        && sentence.word(next) == "it"
        && Verb::is(sentence.word(next + 1), Action::Create, Tense::Present);
    let is_aim = site.clause_after().take(4).any(|at| {
        matches!(sentence.word(at), "intended" | "goal" | "eventual" | "planned")
            && sentence.has_any_before(at, 2, &["is", "are"])
    });
    if is_tag || is_made_by_program || is_aim || is_foretold(site, next) {
        Some(Wording::Proposed)
    } else {
        None
    }
}

/// Whether the words from `start` on say that the mention will be made, or what it will do.
fn is_foretold(site: Site, start: usize) -> bool {
    const HELPERS: &[&str] = &[
        "needs", "need", "has", "is", "are", "gets", "going", "yet", "still", "to", "be", "also", "then",
        "not",
    ];
    let sentence = site.sentence;
    let is_helper = |at: usize| sentence.is_any(at, HELPERS) || sentence.is_any(at, MODALS);
    let main = (start..sentence.len()).find(|&at| !is_helper(at)).unwrap_or(start);
    let is_future = sentence.has_any_in(start..main, MODALS)
        || sentence.has_any_in(start..main, &["be", "needs", "need"]);
    let word = sentence.word(main);
    let creates = Verb::of(word).is_some_and(|verb| verb.action == Action::Create);
    let is_made_later =
        |at: usize| sentence.word(at) == "be" && Verb::is(sentence.word(at + 1), Action::Create, Tense::Past);
    (main > start
        && matches!(word, "new" | "created" | "generated")
        && sentence.word_before(main, 1) != "has")
        || (is_future
            && (creates
                || matches!(word, "hold" | "contain" | "house" | "live" | "go" | "wrap" | "replace" | "own")))
        || (!site.is_path()
            && site.clause_after().take(12).any(|at| is_made_later(at) || sentence.says(at, "( new )")))
}

/// "Set `LIMIT` to 5", "`LIMIT` should be 5", "if `LIMIT` is 0": a value or a size that is wanted, or supposed.
/// `number` is the position of that value. What comes later, as in "(~900 lines) should be split", is not about it.
pub(in crate::claims) fn is_wanted(site: Site, number: usize) -> bool {
    const ADJUSTING: &[&str] = &[
        "set", "setting", "change", "raise", "lower", "increase", "decrease", "reduce", "bump", "make",
        "pass", "try", "keep", "trim", "shrink", "cut", "target", "goal", "ensure", "export", "run",
    ];
    const SUPPOSING: &[&str] = &[
        "if", "when", "whenever", "unless", "until", "once", "afterwards", "suppose", "whether", "was",
        "previously",
    ];
    let sentence = site.sentence;
    let is_aside = sentence.word(number + 1) == ")" || sentence.word(number + 2) == ")";
    let reach_of_modal = if is_aside { number } else { number + 4 };
    // "Change it so that `LIMIT` is 5".
    let is_aim = sentence.has_any_in(0..site.at, &["so"])
        && (sentence.is_any(0, ADJUSTING) || Verb::is(sentence.word(0), Action::Edit, Tense::Pending));
    let opens_with_condition = site.clause_before().start == 0
        && sentence.is_any(0, &["with", "after", "before", "use"])
        && !sentence.has_any(&["today", "currently", "stands"]);
    is_aim
        || sentence.says(0, "fix :")
        || opens_with_condition
        || sentence.has_any_in(0..reach_of_modal, MODALS)
        || sentence.has_any_in(site.clause_before(), ADJUSTING)
        || sentence.has_any_in(site.clause_before(), SUPPOSING)
}
