//! A name that only illustrates, or that the reader's own project may have.

use super::MentionSite;

const ASSERTING: &[&str] = &[
    "has", "have", "there's", "contains", "ships", "includes", "provides", "defines", "exports", "added",
    "created",
];

pub(in crate::claims) fn is_example(site: MentionSite) -> bool {
    let sentence = site.sentence;
    let (first, last) = site.list();
    let is_introduced = site.preceding().take(8).any(|at| {
        let is_adjacent = first - at <= 2;
        match sentence.word(at) {
            "e.g" | "eg" | "suppose" | "imagine" => true,
            "example" | "examples" | "instance" => {
                matches!(sentence.word(at + 1), ":" | "," | "")
                    && sentence.before(at, 1) != "see"
                    && first - at <= 4
            }
            "as" => sentence.before(at, 1) == "such" && first - at <= 3,
            "like" => {
                is_adjacent
                    && (sentence.before(at, 1).ends_with('s')
                        || matches!(sentence.before(at, 1), "something" | "name" | "path" | "file" | "look"))
            }
            "your" | "user's" | "their" | "any" | "each" | "every" | "optional" | "say" => {
                // In "your change in `a.ts`", the file is this project's.
                let is_of_other =
                    at + 1 < first && matches!(sentence.before(first, 1), "in" | "to" | "at" | "of");
                first - at <= 3 && !is_of_other
            }
            "a" | "an" => is_indefinite(site, at, first),
            "avoid" | "good" | "bad" => first - at <= 2 && sentence.word(at + 1) == ":",
            "if" | "unless" | "whether" => is_adjacent,
            _ => false,
        }
    });
    let is_conditional = (last + 1..last + 5).any(|at| {
        [
            "if present", "if it exists", "if exists", "if any", "( optional", "or similar", "if needed",
            "if available",
        ]
        .iter()
        .any(|phrase| sentence.says(at, phrase))
    });
    is_introduced
        || is_conditional
        || is_in_speech(site)
        || site.labels().take(2).any(|label| label.words.len() <= 4 && label.has(&["example", "examples"]))
}

/// "A small `install.sh`" is any such file, but "it has a `deploy` skill" says that there is one.
fn is_indefinite(site: MentionSite, article: usize, first: usize) -> bool {
    let is_adjective = |at: usize| {
        site.sentence.word(at).len() > 3
            && !matches!(site.sentence.word(at), "from" | "into" | "with" | "under" | "like")
    };
    let verb = site.sentence.skip_back(article, &["already", "also"]);
    let asserts = ASSERTING.contains(&site.sentence.word(verb))
        || (site.sentence.before(verb, 1), site.sentence.word(verb)) == ("there", "is");
    first - article <= 2
        && (article + 1..first).all(is_adjective)
        && !asserts
        && !site.is_mention(first.wrapping_sub(1))
}

/// Inside quotation marks with other words, it is something that someone says or might say.
fn is_in_speech(site: MentionSite) -> bool {
    let is_mark = |at: &usize| matches!(site.sentence.word(*at), "\"" | "“" | "”");
    let opening = (0..site.at).filter(is_mark).enumerate().last().filter(|(count, _)| count % 2 == 0);
    let closing = (site.at..site.sentence.tokens.len()).find(is_mark);
    opening.zip(closing).is_some_and(|((_, opening), closing)| closing - opening > 3)
}
