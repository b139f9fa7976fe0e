//! A name that only illustrates, or that the reader's own project may have.

use crate::claims::document::{Label, LabelKind, Site};

pub(super) fn is_example(site: Site) -> bool {
    // Nobody makes up line numbers for an illustration, unless to show how they are written.
    if site.sentence.has_lines(site.at) && !site.sentence.has_any_before(site.at, 3, &["e.g"]) {
        return false;
    }
    site.clause_before().rev().take(8).any(|at| introduces_example(site, at))
        || is_supposed(site)
        || is_argument_of_option(site)
        || is_in_speech(site)
        || site.labels().take(2).any(announces_examples)
}

/// Whether the word at a position makes an example of the mention.
fn introduces_example(site: Site, at: usize) -> bool {
    let sentence = site.sentence;
    let first = *site.series().start();
    let distance = first - at;
    let previous = sentence.word_before(at, 1);
    match sentence.word(at) {
        "e.g" | "eg" | "suppose" | "imagine" => true,
        "example" | "examples" | "instance" => {
            distance <= 4 && previous != "see" && sentence.is_any(at + 1, &[":", ",", ""])
        }
        "as" => distance <= 3 && previous == "such",
        "like" => {
            distance <= 2
                && (previous.ends_with('s')
                    || matches!(previous, "something" | "name" | "path" | "file" | "look"))
        }
        // In "your change in `a.ts`", the file is this project's.
        "your" | "user's" | "their" | "any" | "each" | "every" | "optional" | "say" => {
            distance <= 3 && !sentence.has_any_in(at..first, &["in", "to", "at", "of"])
        }
        "a" | "an" => distance <= 2 && is_indefinite(site, at),
        "avoid" | "good" | "bad" => distance <= 2 && sentence.word(at + 1) == ":",
        "if" | "unless" | "whether" => distance <= 2,
        _ => false,
    }
}

/// "A small `install.sh`" is any such file, but "it has a `deploy.sh`" says that there is one.
fn is_indefinite(site: Site, article: usize) -> bool {
    const ASSERTING: &[&str] = &[
        "has", "have", "there's", "contains", "ships", "includes", "provides", "defines", "exports", "added",
        "created",
    ];
    let sentence = site.sentence;
    let is_adjective = |at: usize| {
        sentence.word(at).len() > 3 && !sentence.is_any(at, &["from", "into", "with", "under", "like"])
    };
    let verb = sentence.word_skipping_back(article, &["already", "also"]);
    let asserts =
        ASSERTING.contains(&verb) || (verb == "is" && sentence.has_any_before(article, 3, &["there"]));
    !asserts && (article + 1..*site.series().start()).all(is_adjective)
}

/// "`a.ts`, if it exists", "`a.ts` (or equivalent)", "If someone committed `a.ts`, it would be skipped".
fn is_supposed(site: Site) -> bool {
    const HEDGES: &[&str] = &[
        "if present", "if it exists", "if exists", "if any", "if needed", "if available", "( optional",
        "or similar", "or equivalent", "or wherever",
    ];
    let sentence = site.sentence;
    let after = site.series().end() + 1;
    let is_counterfactual = sentence.word(0) == "if"
        && !sentence.has_any_in(0..site.at, &[","])
        && sentence.has_any_in(after..sentence.len(), &["would"]);
    let is_scenario = (sentence.says(0, "for example") || sentence.says(0, "for instance"))
        && sentence.has_any_in(0..site.at, &["if", "when", "given"]);
    let is_question = sentence.word(sentence.len() - 1) == "?";
    is_counterfactual
        || is_scenario
        || is_question
        || (after..after + 4).any(|at| HEDGES.iter().any(|phrase| sentence.says(at, phrase)))
}

/// `-o out/app.js`, in a usage text with no code marks.
fn is_argument_of_option(site: Site) -> bool {
    let option = site.sentence.word_before(site.at, 1).strip_prefix('-');
    option.is_some_and(|name| name.contains(char::is_alphabetic))
}

/// Inside quotation marks with other words, it is something that someone says or might say.
fn is_in_speech(site: Site) -> bool {
    site.sentence
        .quotations()
        .iter()
        .any(|&(opening, closing)| opening < site.at && site.at < closing && closing - opening > 3)
}

/// "Examples", or a lead-in such as "For example, these names are accepted:".
fn announces_examples(label: &Label) -> bool {
    let is_about_them = label.words.len() <= 4 || label.kind == LabelKind::LeadIn;
    is_about_them && label.has_any(&["example", "examples", "e.g"])
}
