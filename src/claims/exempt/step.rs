//! A step of a plan that brings a name into a file without saying "add": "Call `drain()` in `db.ts`".

use super::MentionSite;
use crate::claims::mention::Mention;
use crate::code::is_source;

/// What comes before the verb of a step.
const LEADING: &[&str] = &["then", "also", "next", "first", "finally", "now", "and", ",", "-", ":"];
const PUTTING_IN: &[&str] = &[
    "call", "use", "import", "mock", "stub", "test", "catch", "handle", "throw", "raise", "wire",
    "re-export", "reexport", "invoke", "inject", "apply",
];
const ALTERING: &[&str] = &["change", "update", "switch", "swap", "extend"];

pub(super) fn brings_it(site: MentionSite) -> bool {
    let verb = site.sentence.skip(0, LEADING);
    match site.sentence.mention(site.at) {
        _ if verb >= site.list().0 || site.sentence.has(&["existing", "already", "currently"]) => false,
        Mention::Path(path) => path.lines.is_empty() && makes_file(site, verb, &path.path),
        _ => puts_in_name(site, verb),
    }
}

fn puts_in_name(site: MentionSite, verb: usize) -> bool {
    let (sentence, (first, last)) = (site.sentence, site.list());
    let link = sentence.skip_back(first, &["the", "up"]).min(first);
    let is_placed = matches!(sentence.word(last + 1), "in" | "inside");
    match sentence.word(verb) {
        // With a line, "Use `open()` in `db.ts:9`" points to what is there.
        word if PUTTING_IN.contains(&word) && link == verb => {
            (is_placed && !sentence.cites(last + 2)) || word.ends_with("export")
        }
        // "Change `a` to `b`", "Extend `Mode` with `Mode::Turbo`".
        word if ALTERING.contains(&word) => {
            matches!(sentence.word(link), "to" | "with" | "for") && (verb..link).any(|at| site.is_mention(at))
        }
        // "Add a call to `x`".
        "add" | "insert" => {
            matches!(sentence.before(link, 1), "call" | "calls" | "import" | "use" | "reference")
                && matches!(sentence.word(link), "to" | "of" | "for")
        }
        _ => false,
    }
}

fn makes_file(site: MentionSite, verb: usize, path: &str) -> bool {
    let sentence = site.sentence;
    let link = sentence.skip_back(site.list().0, &["the"]).min(site.at);
    let is_test = path.contains("test") || path.contains("spec");
    let is_sole = !(verb..link).any(|at| matches!(sentence.word(at), "from" | "like" | "as" | "see"));
    let is_place = is_sole && matches!(sentence.word(link), "in" | "with");
    match sentence.word(verb) {
        // "Test: `a.test.ts`" in a step's list of files.
        "test" | "tests" if sentence.word(verb + 1) == ":" => {
            is_test && link == verb + 1 && site.labels().next().is_some_and(|label| label.has(&["files"]))
        }
        "cover" | "test" => is_place && is_test,
        "document" | "describe" => is_place && !is_source(path),
        "build" => link == verb,
        "set" => link == verb + 1 && sentence.word(link) == "up",
        _ => false,
    }
}
