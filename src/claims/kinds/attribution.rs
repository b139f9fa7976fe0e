//! Which symbols and quotes a sentence attributes to which file.

use std::collections::HashSet;

use crate::claims::document::{Form, Sentence};
use crate::claims::exempt::MentionSite;
use crate::claims::judge::Judge;
use crate::claims::mention::Mention;

pub(super) const NOUNS: &[&str] = &[
    "function", "functions", "method", "methods", "class", "classes", "struct", "enum", "trait", "interface",
    "type", "types", "constant", "constants", "const", "variable", "field", "property", "helper", "helpers",
    "macro", "variant", "hook", "component", "handler", "definition", "declaration", "implementation",
    "call", "export", "script", "test", "symbol", "fn", "signature", "member",
];
const PLACING: &[&str] = &["in", "at", "from", "inside", "within", "on", "of", "around", "near", "by"];
const MARKS: &[&str] = &["(", "[", "|", "-", "—", "–", ":", "@", "→", "->"];
const BEING: &[&str] = &[
    "is", "are", "was", "which", "that", "the", ",", ")", "currently", "already", "now", "also", "both",
    "all", "defined", "declared", "implemented", "located", "found", "exported", "provided", "called",
    "used", "set", "lives", "live", "sits", "resides", "starts", "begins", "comes", "come", "appears",
    "exists", "can", "be", "over", "see", "added", "introduced", "imported", "invoked", "file", "module",
    "back",
];
const HAVING: &[&str] = &[
    "defines", "exports", "contains", "has", "declares", "provides", "implements", "calls", "uses",
    "imports", "sets", "reads", "says", "holds", "exposes", "includes", "s", "is", "shows", "invokes",
    "checks", "returns", "define", "contain", "hold", "show", "read", "find",
];
const BETWEEN: &[&str] = &[
    "the", "a", "an", "its", "which", "that", ",", "'", "’", "already", "currently", "also", "now", "file",
    "module", "named", "called", "where", "we", "you", "it", "new", "existing", "exported", "public",
    "private", "async",
];

/// A file, and what is said to be in it.
pub(super) struct Attribution {
    pub file: usize,
    pub things: Vec<usize>,
    /// The words leave no doubt that they are said to be there. Else they are only named next to it.
    pub is_explicit: bool,
}

pub(super) fn attributions(judge: &Judge, sentence: &Sentence) -> Vec<Attribution> {
    let files = || (0..sentence.tokens.len()).filter(|&at| matches!(sentence.mention(at), Mention::Path(_)));
    let own = |at: &usize| matches!(sentence.mention(*at), Mention::Path(path) if path.symbol.is_some());
    let mut all: Vec<Attribution> =
        files().filter(own).map(|file| Attribution { file, things: vec![file], is_explicit: true }).collect();
    // In "`a.ts` calls `open` in `b.ts`", the file after the symbol has it.
    let mut used: HashSet<usize> = HashSet::new();
    for find in [before_file, after_file] {
        for file in files().filter(|at| !own(at)) {
            let Some((thing, is_explicit)) =
                find(sentence, file).filter(|(thing, _)| !used.contains(thing) && !used.contains(&file))
            else {
                continue;
            };
            let (first, last) = MentionSite { sentence, at: thing }.list();
            let (first, last) = if thing < file { (first, thing) } else { (thing, last) };
            let things: Vec<usize> = (first..=last)
                .filter(|&at| is_thing(sentence, at) && !judge.is_taken(sentence, at) && used.insert(at))
                .collect();
            used.extend(is_explicit.then_some(file));
            all.push(Attribution { file, things, is_explicit });
        }
    }
    all
}

fn is_thing(sentence: &Sentence, at: usize) -> bool {
    matches!(sentence.mention(at), Mention::Symbol(_) | Mention::Snippet)
}

/// In a table, the headings must say that one column has the places of the other.
fn is_explicit_in_row(sentence: &Sentence, thing: usize, file: usize) -> bool {
    let heading =
        |at: usize, any: &[&str]| sentence.tokens[at].column.as_ref().is_some_and(|column| column.has(any));
    let has_no_headings = sentence.tokens[file].column.is_none() && sentence.cites(file);
    has_no_headings
        || heading(
            file,
            &["file", "location", "path", "where", "defined", "source", "module", "at", "citation", "line"],
        ) && (heading(thing, NOUNS)
            || heading(thing, &["name", "symbols", "exports", "api", "code", "what", "item"]))
}

/// "`open` in `db.ts`", "the `open` function, defined at `db.ts:40`", "`open()` (`db.ts:40`)".
fn before_file(sentence: &Sentence, file: usize) -> Option<(usize, bool)> {
    let is_filler = |at: &usize| {
        [NOUNS, PLACING, MARKS, BEING].iter().any(|words| words.contains(&sentence.word(*at)))
            && !is_thing(sentence, *at)
    };
    let thing = (0..file).rev().take(10).find(|at| !is_filler(at)).filter(|&at| is_thing(sentence, at))?;
    let gap: Vec<&str> = (thing + 1..file).map(|at| sentence.word(at)).collect();
    let has = |any: &[&str]| gap.iter().any(|word| any.contains(word));
    let cites = sentence.cites(file);
    let is_explicit = match () {
        _ if has(&["|"]) => is_explicit_in_row(sentence, thing, file),
        _ if has(&["by"]) => has(&["exported", "provided", "defined", "declared"]),
        _ if has(&["see"]) => cites,
        _ if has(PLACING) => {
            gap[0] != "," || has(&["which", "defined", "declared", "found", "located", "at", "exported"])
        }
        _ => has(&["(", "["]) || (has(MARKS) && (cites || (thing == 0 && sentence.tokens.len() <= file + 2))),
    };
    (has(PLACING) || has(MARKS) || (gap.len() <= 1 && cites && (thing == 0 || gap.is_empty()))).then_some((
        thing,
        is_explicit && (sentence.tokens[thing].form == Form::Code || has_call(sentence, thing)),
    ))
}

fn has_call(sentence: &Sentence, at: usize) -> bool {
    matches!(sentence.mention(at), Mention::Symbol(symbol) if symbol.arguments.is_some() || symbol.is_scoped)
}

/// "`db.ts` exports `open`", "in `db.ts`, `open` takes a lock", "`db.ts:40` - `open()`".
fn after_file(sentence: &Sentence, file: usize) -> Option<(usize, bool)> {
    let is_filler = |at: &usize| {
        [NOUNS, MARKS, HAVING, BETWEEN, &[")"]].iter().any(|words| words.contains(&sentence.word(*at)))
            && !is_thing(sentence, *at)
    };
    let thing = (file + 1..sentence.tokens.len())
        .take(10)
        .find(|at| !is_filler(at))
        .filter(|&at| is_thing(sentence, at))?;
    let has = |any: &[&str]| (file + 1..thing).any(|at| any.contains(&sentence.word(at)));
    let cites = sentence.cites(file);
    let opens_with_place = file <= 3
        && matches!(
            sentence.word(sentence.skip_back(file, &["the", "file"])),
            "in" | "at" | "inside" | "within" | "on"
        );
    let is_subject = !PLACING.contains(&sentence.before(file, 1)) || has(&["which", "that", "s", "where"]);
    let end = sentence.skip(MentionSite { sentence, at: thing }.list().1 + 1, NOUNS);
    let stands_alone = matches!(sentence.word(end), ")" | "." | ";") || end >= sentence.tokens.len();
    let is_explicit = match () {
        _ if has(&["|"]) => is_explicit_in_row(sentence, thing, file),
        _ if opens_with_place && !has(MARKS) => true,
        _ if has(HAVING) && !has(MARKS) => {
            is_subject && (cites || !has(&["is", "reads", "returns", "checks", "shows"]))
        }
        _ if has(MARKS) => {
            (stands_alone && (cites || has_call(sentence, thing))) || (cites && has_call(sentence, thing))
        }
        _ if cites && (thing == file + 1 || has(&["where"])) => stands_alone || has(&["where"]),
        _ => return None,
    };
    Some((thing, is_explicit && (sentence.tokens[thing].form == Form::Code || has_call(sentence, thing))))
}
