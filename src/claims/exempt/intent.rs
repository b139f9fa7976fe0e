//! What is still to be made: "Create `a.ts`", "`a.ts` (new)", a list under "New files", proposed code.
//!
//! A report that something *was* made is no intent, and is checked.

use super::{MentionSite, THINGS, step};
use crate::claims::document::{Fence, Label, LabelKind, Sentence};
use crate::claims::exempt::not_path::Likeness;
use crate::claims::mention::Mention;

const MAKING: &[&str] = &[
    "create", "creates", "creating", "add", "adding", "introduce", "introduces", "introducing", "write",
    "writes", "writing", "generate", "generates", "generating", "scaffold", "implement", "implementing",
    "define", "declare", "put", "place", "save", "saves", "emit", "emits", "produce", "produces", "touch",
    "new", "proposed", "propose", "planned", "future", "draft", "expose", "export", "insert", "register",
    "make", "store", "output", "outputs", "suggest", "adds", "need", "needs",
];
const MADE: &[&str] = &[
    "created", "added", "introduced", "written", "generated", "implemented", "defined", "placed", "put",
    "saved", "stored", "named", "called", "exported", "produced", "emitted", "made", "built",
];
const MOVING: &[&str] = &[
    "move", "moves", "moving", "rename", "renames", "renaming", "extract", "extracting", "split",
    "splitting", "copy", "copies", "copying", "relocate", "migrate", "convert", "port", "refactor", "merge",
    "consolidate", "replace", "factor", "pull", "promote",
];
const MOVED: &[&str] = &[
    "moved", "renamed", "extracted", "split", "copied", "relocated", "migrated", "converted", "merged",
    "replaced",
];
const FUTURE: &[&str] =
    &["will", "would", "should", "shall", "must", "could", "can", "may", "we'll", "i'll", "let's"];
const SUGGESTING: &[&str] = &["consider", "try", "suggest", "recommend", "start", "please"];
/// After one of these, a name is of something that is there.
const EXISTING: &[&str] = &[
    "existing", "current", "currently", "already", "from", "see", "like", "unlike", "similar", "based",
    "following", "follows", "mirroring", "mirrors", "using", "uses", "use", "calls", "call", "calling",
    "imports", "import", "importing", "wraps", "wrapping", "extends", "extending", "reads", "read", "update",
    "modify", "edit", "change", "fix", "next", "alongside", "beside", "replaces", "replacing", "after",
    "before", "above", "below", "covering", "covers", "depends", "reusing", "reuse", "reuses", "around",
    "matching", "than", "modelled", "modeled", "patterned", "inspired",
];

/// Whether a verb's participle is about the future: "will be added", "to be moved", "is generated".
fn is_pending(sentence: &Sentence, at: usize) -> bool {
    let helper = sentence.skip_back(at, &["then", "also", "automatically", "only", "now"]);
    matches!(sentence.word(helper), "be" | "gets" | "get" | "being")
        || (matches!(sentence.word(helper), "is" | "are")
            && matches!(
                sentence.word(at),
                "created"
                    | "generated"
                    | "written"
                    | "saved"
                    | "produced"
                    | "added"
                    | "moved"
                    | "renamed"
                    | "copied"
            ))
}

pub(in crate::claims) fn is_intended(site: MentionSite) -> bool {
    is_marked(site) || step::brings_it(site) || by_verb(site).unwrap_or_else(|| is_labelled(site))
}

/// From the nearest word before it that tells. None if no word does.
fn by_verb(site: MentionSite) -> Option<bool> {
    let sentence = site.sentence;
    let mut is_destination = false;
    for at in site.preceding() {
        let word = sentence.word(at);
        is_destination |= matches!(word, "to" | "into" | "as" | "→" | "->" | "=>" | "with" | "under");
        let is_noun = matches!(sentence.before(at, 1), "the" | "a" | "an" | "its" | "this" | "in")
            && !matches!(word, "new" | "proposed" | "planned" | "future");
        let is_near = site.list().0 - at <= 5;
        match word {
            "becomes" | "become" => return Some(true),
            "→" | "->" | "=>" if matches!(sentence.mention(at.wrapping_sub(1)), Mention::Path(_)) => {
                return Some(true);
            }
            // "Consider using `X` in `a.ts`" does not say that the file has it.
            "use" | "using" | "call" | "calling" | "import" | "importing"
                if !site.is_path()
                    && sentence.word(site.list().1 + 1) == "in"
                    && [FUTURE, SUGGESTING].concat().contains(&sentence.before(at, 1)) =>
            {
                return Some(true);
            }
            _ if EXISTING.contains(&word) => return Some(false),
            _ if is_noun => {}
            "new" | "proposed" | "planned" | "future"
                if is_near
                    && !(at..site.list().0).any(|at| is_preposition(sentence.word(at)) && site.is_path()) =>
            {
                return Some(true);
            }
            "new" | "proposed" | "planned" | "future" => {}
            // These say what code does as often as what is to be done, so they count only for their own object.
            _ if MAKING.contains(&word) && word.ends_with('s') => {
                return Some(
                    site.is_path() && is_near
                        || sentence.before(at, 1) == "this"
                        || matches!(sentence.before(at, 1), "plan" | "change" | "pr" | "step" | "proposal"),
                );
            }
            // "Sessions are created in `a.ts`" tells what that code does.
            "created" | "generated" | "produced" | "added"
                if matches!(sentence.before(at, 1), "is" | "are")
                    && matches!(sentence.word(at + 1), "in" | "by")
                    && matches!(sentence.mention(site.at), Mention::Path(path) if crate::code::is_source(&path.path))
                    && !sentence.has(&["new", "file", "files", "module"]) =>
            {
                return Some(false);
            }
            _ if MAKING.contains(&word) || (MADE.contains(&word) && is_pending(sentence, at)) => {
                return Some(!is_added_to(site, at));
            }
            _ if MOVING.contains(&word) || (MOVED.contains(&word) && is_pending(sentence, at)) => {
                return Some(is_destination);
            }
            "goes" if !matches!(sentence.word(at + 1), "in" | "into" | "under") => {}
            "live" | "go" | "goes" | "reside" | "be" | "have" | "get" | "gain" | "gets" | "gains"
                if word.ends_with('s') || FUTURE.contains(&sentence.before(at, 1)) =>
            {
                return Some(true);
            }
            _ => {}
        }
    }
    None
}

fn is_preposition(word: &str) -> bool {
    matches!(word, "in" | "to" | "of" | "for" | "on")
}

/// "Add a check to `a.ts`" takes that source file for granted, as "to `open`" does that function.
/// "Add tests to `a.test.ts`" does not.
fn is_added_to(site: MentionSite, verb: usize) -> bool {
    let sentence = site.sentence;
    let link = sentence.word(sentence.skip_back(site.list().0, &["the"]));
    let path = match sentence.mention(site.at) {
        Mention::Path(path) if path.likeness > Likeness::IfThere => path,
        _ => return matches!(link, "to" | "of" | "on" | "into" | "inside") && sentence.word(verb) != "need",
    };
    let is_of_files = (verb..site.at).any(|at| {
        matches!(
            sentence.word(at),
            "file" | "files" | "module" | "test" | "tests" | "new" | "script" | "component" | "class"
        )
    });
    !path.lines.is_empty()
        || (matches!(sentence.word(verb), "add" | "adding" | "insert" | "added")
            && link == "to"
            && crate::code::is_source(&path.path)
            && !is_of_files)
}

/// "`a.ts` (new)", "`a.ts`: to be created", "`a.ts` will hold the parser".
fn is_marked(site: MentionSite) -> bool {
    let sentence = site.sentence;
    let start = sentence.skip(
        site.list().1 + 1,
        &[
            "file", "function", "method", "class", "module", "helper", "folder", "directory", "skill",
            "command", "agent", "type", "constant", "variant", ")", ",", "which", "that",
        ],
    );
    let next = sentence.skip(start, &["(", "[", "-", "—", "–", ":", "|", "#", "←", "✨", "🆕", "a"]);
    let is_alone = matches!(
        sentence.word(next + 1),
        "" | "("
            | ")"
            | "]"
            | ","
            | ":"
            | "."
            | ";"
            | "-"
            | "—"
            | "|"
            | "file"
            | "module"
            | "folder"
            | "directory"
    );
    let is_mark = next > start
        && is_alone
        && matches!(
            sentence.word(next),
            "new" | "create" | "add" | "planned" | "proposed" | "future" | "todo" | "tbd"
        );
    let verb = sentence.skip(
        next,
        &[
            FUTURE,
            &[
                "needs", "need", "has", "is", "are", "gets", "going", "yet", "still", "to", "be", "also",
                "then", "not",
            ],
        ]
        .concat(),
    );
    let is_foretold = (next..verb).any(|at| FUTURE.contains(&sentence.word(at)) || sentence.word(at) == "to");
    let made = &MADE[..if is_foretold { MADE.len() } else { 0 }];
    is_mark
        || (verb > next
            && (made.contains(&sentence.word(verb))
                || matches!(sentence.word(verb), "new")
                || (matches!(sentence.word(verb), "writing" | "creating" | "adding")
                    && sentence.before(verb, 1).starts_with("need"))
                || (matches!(sentence.word(verb), "created" | "generated" | "written")
                    && is_pending(sentence, verb))))
        || (is_foretold
            && matches!(
                sentence.word(verb),
                "create"
                    | "add"
                    | "hold"
                    | "contain"
                    | "house"
                    | "live"
                    | "go"
                    | "provide"
                    | "define"
                    | "export"
                    | "implement"
                    | "wrap"
                    | "replace"
                    | "own"
            ))
        || (!site.is_path()
            && site.following().take(12).any(|at| {
                MADE.contains(&sentence.word(at)) && sentence.before(at, 1) == "be"
                    || sentence.says(at, "( new )")
            }))
}

/// "**File**: `a.ts`" under a step of a plan: one that creates something, or any unless the file seems misplaced.
pub(in crate::claims) fn is_file_of_step(site: MentionSite, seems_misplaced: bool) -> bool {
    let mut headings = site.labels().filter(|label| label.kind == LabelKind::Heading).peekable();
    let verb = headings
        .peek()
        .and_then(|heading| heading.words.iter().find(|word| word.starts_with(char::is_alphabetic)));
    let creates = verb.is_some_and(|verb| matches!(&**verb, "create" | "new" | "scaffold"));
    let cites = site.sentence.cites(site.at);
    let is_step = |heading: &Label| heading.has(&["phase", "step", "task", "required"]);
    let changes = verb.is_some_and(|verb| {
        matches!(&**verb, "update" | "modify" | "fix" | "change" | "extend" | "enhance" | "refactor")
    });
    site.at == 2
        && site.sentence.says(0, "file :")
        && !cites
        && (creates || (!seems_misplaced && !changes && headings.any(is_step)))
}

fn is_labelled(site: MentionSite) -> bool {
    site.labels()
        .enumerate()
        .any(|(depth, label)| announces(label) && (label.kind != LabelKind::Heading || depth < 3))
}

/// "New files", "Files to create", "Proposed layout", "Create:".
pub(in crate::claims) fn announces(label: &Label) -> bool {
    let words: Vec<&str> = label
        .words
        .iter()
        .flat_map(|word| word.split('/'))
        .filter(|word| !word.starts_with(char::is_numeric))
        .collect();
    let is_of_things =
        |at: usize| words.len() <= 2 || words[at + 1..].iter().take(3).any(|word| THINGS.contains(word));
    words.iter().enumerate().any(|(at, word)| match *word {
        "proposed" | "planned" | "deliverables" => true,
        "requirements" => at > 0 && words[at - 1] == "implementation",
        "new" | "target" | "future" | "desired" | "suggested" | "recommended" => {
            is_of_things(at)
                && (*word == "new" && !label.has(&["what's", "existing"])
                    || label.has(&["structure", "layout", "tree"]))
        }
        "create" | "creates" | "generate" | "generates" => {
            label.kind != LabelKind::Heading
                || is_of_things(at)
                || at + 1 == words.len()
                || (at > 0 && label.has(THINGS))
        }
        "add" | "write" | "introduce" => {
            at + 1 == words.len() || (label.kind == LabelKind::Lead && is_of_things(at))
        }
        "created" | "added" => {
            at > 0 && words[at - 1] == "be" || (label.kind == LabelKind::Cell && words.len() == 1)
        }
        "after" | "to" | "destination" => words.len() == 1,
        _ => false,
    })
}

/// Whether a code block shows what is to be, from the words that lead into it and its headings.
pub(in crate::claims) fn is_proposed(fence: &Fence, intro: &[Sentence]) -> bool {
    /// These propose code even next to a word of `QUOTING`: "replace the current code with".
    const EDITING: &[&str] =
        &["add", "change", "replace", "update", "modify", "insert", "rewrite", "refactor"];
    const PROPOSING: &[&str] = &[
        "fix", "implement", "create", "extend", "enhance", "wrap", "new", "proposed", "propose", "suggested",
        "suggest", "suggestion", "consider", "recommended", "should", "would", "will", "could", "become",
        "becomes", "after", "instead", "solution", "required", "needed", "needs", "example", "pseudocode",
        "sketch", "simplified", "roughly", "like", "planned", "desired", "expected", "target", "changes",
        "enhancement",
    ];
    const QUOTING: &[&str] = &["current", "currently", "existing", "today", "before", "reads", "original"];
    let last = intro.last();
    let is_quoted = last.is_some_and(|last| last.has(QUOTING) && !last.has(EDITING));
    let is_announced = fence.labels.iter().rev().take(3).any(|label| {
        (label.has(EDITING) || label.has(PROPOSING))
            && (label.kind != LabelKind::Heading || label.words.len() < 12)
            && !label.has(&["like"])
    });
    let says_so = intro.iter().any(|sentence| {
        sentence.tokens.iter().enumerate().any(|(at, token)| {
            (EDITING.contains(&&*token.word) || PROPOSING.contains(&&*token.word))
                && !(token.word == "like" && sentence.before(at, 1).starts_with("look"))
        })
    });
    fence.language() == "suggestion" || (!is_quoted && (says_so || is_announced))
}

/// "Set `LIMIT` to 5", "`LIMIT` should be 5", "if `LIMIT` is 0": a value or a size that is wanted, or supposed.
/// `number` is where that stands. What comes later, as in "(~900 lines) should be split", is about something else.
pub(in crate::claims) fn is_wanted(site: MentionSite, number: usize) -> bool {
    /// A sentence that opens with one of these states an aim after "so that".
    const ADJUSTING: &[&str] = &["set", "setting", "change", "raise", "lower", "increase", "decrease"];
    const WANTING: &[&str] = &[
        "reduce", "bump", "make", "use", "pass", "try", "keep", "trim", "shrink", "cut", "if", "when",
        "whenever", "unless", "until", "once", "with", "after", "afterwards", "target", "goal", "ensure",
        "suppose", "whether", "export", "run", "was", "previously", "before",
    ];
    let is_present = site.sentence.has(&["today", "currently", "stands"]);
    let is_aside = site.sentence.word(number + 1) == ")" || site.sentence.word(number + 2) == ")";
    let is_aim = (0..site.at)
        .any(|at| site.sentence.says(at, "so that") || (site.sentence.word(at), at + 1) == ("so", site.at))
        && (ADJUSTING.contains(&site.sentence.word(0))
            || matches!(site.sentence.word(0), "update" | "edit" | "make"));
    is_aim
        || (0..number + if is_aside { 0 } else { 4 }).any(|at| FUTURE.contains(&site.sentence.word(at)))
        || site.preceding().any(|at| {
            (ADJUSTING.contains(&site.sentence.word(at)) || WANTING.contains(&site.sentence.word(at)))
                && (!matches!(site.sentence.word(at), "with" | "after" | "before" | "use")
                    || (at == 0 && !is_present))
        })
}
