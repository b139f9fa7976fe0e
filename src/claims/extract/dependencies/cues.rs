//! The words and labels that make a name a dependency of the project as it is now.

use std::ops::Range;

use crate::claims::document::{Label, LabelKind, Sentence, Site};
use crate::claims::manifests::dependency_reader;
use crate::claims::statement::Tie;

const DEPENDENCY: &[&str] =
    &["dependency", "dependencies", "dep", "deps", "devdependency", "devdependencies", "dev-dependency"];
const PACKAGE: &[&str] = &["package", "packages", "crate", "crates", "library", "libraries"];
const STACK: &[&str] = &[
    "stack", "technologies", "technology", "tech", "framework", "frameworks", "libraries", "library",
    "versions", "language/version", "languages", "runtime", "frontend", "backend", "tooling",
];
/// With one of these, a sentence or a label is about a version that was, that is to be, or that someone else has.
const OTHER_VERSION: &[&str] = &[
    "upgrade", "upgrades", "upgrading", "upgraded", "downgrade", "downgraded", "bump", "bumps", "bumped",
    "bumping", "migrate", "migrated", "migrating", "latest", "newest", "recommend", "recommended",
    "recommendation", "recommendations", "alternative", "alternatives", "considered", "proposed", "→", "->",
    "vs", "versus", "since", "until", "introduced", "released", "deprecated", "previously", "formerly",
];

pub(super) fn is_manifest(path: &str) -> bool {
    dependency_reader(path).is_some()
}

/// The one manifest that the sentence names.
pub(super) fn manifest(sentence: &Sentence) -> Option<String> {
    let mut paths =
        (0..sentence.len()).filter_map(|at| sentence.path(at)).filter(|path| is_manifest(&path.path));
    match (paths.next(), paths.next()) {
        (Some(only), None) => Some(only.path.clone()),
        _ => None,
    }
}

pub(super) fn is_of_other_version(sentence: &Sentence) -> bool {
    let changes_it = sentence.is_any(0, &["update", "install", "add", "pin", "switch", "move"]);
    changes_it
        || sentence.has_any(OTHER_VERSION)
        || sentence.labels.iter().rev().take(2).any(|label| is_other_time(label))
}

pub(super) fn is_other_time(label: &Label) -> bool {
    label.has_any(OTHER_VERSION) || label.has_any(&["new", "add", "install", "sources", "target", "future"])
}

/// `end` is the position of its version, or its own.
pub(super) fn tie(name: Site, end: usize) -> Tie {
    const USING: &[&str] = &[
        "uses", "using", "built", "pins", "pinned", "locked", "installed", "currently", "runs", "powered",
        "requires", "depends",
    ];
    let sentence = name.sentence;
    let after = sentence.skip(end.max(*name.series().end()) + 1, &[")"]);

    let field = field_name(sentence);
    let is_entry = sentence.skip(0, &["[", "-"]) == *name.series().start();
    if is_called_a_dependency(sentence, after) || follows_dependency_words(name) {
        Tie::Stated
    } else if (sentence.has_any_in(field.clone(), DEPENDENCY) && !sentence.has_any_in(field, &["new", "no"]))
        || (is_entry && name.labels().take(2).any(lists_dependencies))
    {
        Tie::Listed
    } else if sentence.has_any_in(name.clause_before(), USING)
        || sentence.has_any_in(name.at..after + 3, &["pinned", "locked", "installed"])
        || is_stack_field(sentence)
        || says_we_use(name)
        || name.labels().take(3).any(lists_stack)
        || manifest(sentence).is_some()
    {
        Tie::Used
    } else {
        Tie::Named
    }
}

pub(super) fn says_we_use(name: Site) -> bool {
    const PHRASES: &[&str] = &["we use", "currently use", "is on", "are on", "we're on"];
    name.clause_before().any(|at| PHRASES.iter().any(|phrase| name.sentence.says(at, phrase)))
}

/// The positions of "Tech Stack" in "Tech Stack: Go, React".
fn field_name(sentence: &Sentence) -> Range<usize> {
    const MAX_WORDS: usize = 3;
    0..(0..=MAX_WORDS).find(|&at| sentence.word(at) == ":").unwrap_or(0)
}

pub(super) fn is_stack_field(sentence: &Sentence) -> bool {
    sentence.has_any_in(field_name(sentence), STACK)
}

pub(super) fn lists_dependencies(label: &Label) -> bool {
    const MAX_WORDS: usize = 6;
    label.kind != LabelKind::Element
        && label.words.len() <= MAX_WORDS
        && label.has_any(DEPENDENCY)
        && !is_other_time(label)
}

fn lists_stack(label: &Label) -> bool {
    const MAX_WORDS: usize = 4;
    label.words.len() <= MAX_WORDS
        && (label.has_any(STACK) || label.has_any(DEPENDENCY) || label.words == ["built", "with"])
}

/// From a position on: "is already a dependency", "(existing dep)", "is listed in `package.json`".
pub(super) fn is_called_a_dependency(sentence: &Sentence, start: usize) -> bool {
    const FILLERS: &[&str] = &[
        "already", "also", "both", "currently", "a", "an", "the", "one", "our", "existing", "direct", "dev",
        "runtime", "peer", "project", "workspace", "production", "listed", "declared", "present", "pinned",
        "as",
    ];
    if !sentence.is_any(start, &["is", "are", "(", ",", "—", "-", "already", "which"]) {
        return false;
    }
    let first = sentence.skip(start, &["is", "are", "(", ",", "—", "-", "which"]);
    let at = sentence.skip(first, FILLERS);
    let place = sentence.skip(at + 1, &["the", "our", "root"]);
    let is_in_manifest = sentence.word(at) == "in"
        && sentence.tokens.get(place).is_some_and(|token| {
            is_manifest(&token.text) || DEPENDENCY.contains(&&*token.text.to_lowercase())
        });
    let is_installed = sentence.word(at) == "installed"
        && sentence.has_any_in(first..at, &["already"])
        && !sentence.has_any(&["machine", "globally", "system", "host", "image", "runner", "locally"]);
    // "`a` is a dependency of `b`" speaks of another package.
    let is_dependency = at > first
        && sentence.is_any(at, DEPENDENCY)
        && !(sentence.word(at + 1) == "of" && sentence.is_named(at + 2));
    is_in_manifest || is_installed || is_dependency
}

/// "The project depends on `x`", "the existing `x` dependency", "`package.json` lists `x` as a dependency".
fn follows_dependency_words(name: Site) -> bool {
    const PROJECT: &[&str] = &[
        "project", "we", "app", "application", "package", "crate", "library", "repo", "repository",
        "service", "server", "backend", "frontend", "cli", "codebase", "workspace",
    ];
    let sentence = name.sentence;
    let series = name.series();
    let after = series.end() + 1;
    let Some(before) = sentence.skip_back(*series.start(), &["the"]) else { return false };
    let is_depended_on = sentence.word(before) == "on"
        && matches!(sentence.word_before(before, 1), "depends" | "depend")
        && sentence.skip_back(before - 1, &["already", "also", "only", "currently", "directly"]).is_none_or(
            |subject| sentence.is_any(subject, PROJECT) || is_manifest(&sentence.tokens[subject].text),
        );
    let is_had = sentence.is_any(before, &["has", "have", "lists", "declares", "includes"])
        && sentence.is_any(after, &["as", "in", "among"])
        && sentence.has_any_in(after..after + 4, DEPENDENCY);
    is_depended_on || is_had || (sentence.word(before) == "existing" && sentence.is_any(after, DEPENDENCY))
}

/// "The `x` crate", "`x` is installed".
pub(super) fn is_called_a_package(name: Site) -> bool {
    let after = name.series().end() + 1;
    name.sentence.is_any(after, PACKAGE) || name.sentence.says(after, "is installed")
}
