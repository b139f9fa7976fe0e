//! What looks like a package's name, and what like its version.

use super::spanned;
use crate::claims::document::{Form, Sentence};
use crate::claims::statement::{Spanned, Tie};
use crate::code::{extension, is_prose, is_source};

/// Prose gives these with a major version alone, and with no word about dependencies.
const WELL_KNOWN: &[&str] = &[
    "angular", "astro", "django", "electron", "eslint", "express", "fastify", "flask", "jest", "junit",
    "laravel", "nestjs", "next.js", "nuxt", "phpunit", "prisma", "pydantic", "react", "react router",
    "spring boot", "sqlalchemy", "svelte", "sveltekit", "tailwind", "tailwind css", "typescript", "vite",
    "vitest", "vue", "webpack", "zod",
];
/// Words that a number follows, and that some package also has for its name.
const NOT_NAMES: &[&str] = &[
    "step", "phase", "task", "section", "plan", "table", "figure", "level", "layer", "option", "wave",
    "part", "item", "line", "page", "port", "version", "release", "schema", "protocol", "api", "http", "the",
    "and", "or", "in", "on", "of", "to", "for", "with", "is", "at", "a", "from", "use", "uses", "it", "this",
    "using", "time", "next", "core",
];

pub(super) fn is_package_name(text: &str) -> bool {
    const MAX_BYTES: usize = 214;
    let is_file = (is_source(text) && extension(text) != "js" && !text.ends_with(".go"))
        || is_prose(text)
        || matches!(extension(text), "json" | "toml" | "yaml" | "yml" | "lock");
    (2..=MAX_BYTES).contains(&text.len())
        && text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@')
        && text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text.chars().all(|mark| mark.is_ascii_alphanumeric() || "@/-_.:".contains(mark))
        && !text.contains("::")
        && !is_file
}

/// `1.2.3`, `v18`, `^1.2`, `>=1.2,<2`, `4.x`, `3.10+`, `6.0.0-beta.1`.
pub(super) fn is_version(text: &str) -> bool {
    let is_one = |part: &str| {
        let part = part.trim_start_matches(['^', '~', '>', '<', '=', '≥', ' ']).trim_start_matches('v');
        let part = part.trim_end_matches('+');
        let numbers = part.split_once('-').filter(|(numbers, _)| numbers.matches('.').count() == 2);
        let mut numbers = numbers.map_or(part, |(numbers, _)| numbers).split('.');
        let is_number = |digits: &str| digits.parse::<u32>().is_ok();
        numbers.next().is_some_and(is_number)
            && numbers.all(|rest| is_number(rest) || matches!(rest, "x" | "*"))
    };
    !text.starts_with('<') && (is_one(text) || (text.starts_with('>') && text.split(',').all(is_one)))
}

/// `react@18.2`, `httpx>=0.27`, `serde = "1.0"`, `"zod": "^3.22"`, `golang.org/x/net v0.20.0`, `group:artifact:1.2`.
pub(super) fn name_with_version(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().trim_start_matches('"');
    let end = match text.get(1..)?.find(['@', ' ', '=', '>', '~', '^', '"', '[']) {
        Some(length) => 1 + length,
        None => text.rfind(':').filter(|&end| text[..end].contains(':') || text[end..].contains('^'))?,
    };
    let (name, rest) = text.split_at(end);
    let rest = rest.split_once(']').map_or(rest, |(_, after_extras)| after_extras);
    // `retries = 3` and `timeout=1.5` set a value.
    if rest.trim_start().starts_with('=') && !rest.contains("==") && !rest.contains('"') {
        return None;
    }
    let version = rest.trim_start_matches(['@', ' ', '=', '"', ':']).trim_end_matches(['"', ',']);
    let name = name.trim_end_matches(':');
    if is_package_name(name) && is_version(version) { Some((name, version)) } else { None }
}

/// The name that the version at a position is of, and the position of its last word.
pub(super) fn name_before(sentence: &Sentence, version_at: usize) -> Option<(usize, Spanned<String>)> {
    const BETWEEN: &[&str] = &[
        "", "(", ":", "-", "–", "—", "@", ">=", "≥", "version", "is", "at", "pinned", "locked", "currently",
        "crate", "package", "library", "dependency",
    ];
    const MAX_BETWEEN: usize = 5;
    let is_between = |at: usize| {
        let is_pinned_to =
            sentence.word(at) == "to" && matches!(sentence.word_before(at, 1), "pinned" | "locked");
        sentence.tokens[at].form != Form::Code && (sentence.is_any(at, BETWEEN) || is_pinned_to)
    };
    let at = (version_at.saturating_sub(MAX_BETWEEN + 1)..version_at).rev().find(|&at| !is_between(at))?;
    let token = &sentence.tokens[at];
    // "`retries` is 3" and "`open` (40)" give no version.
    let version = &sentence.tokens[version_at].text;
    let is_plain_number = version.parse::<u32>().is_ok() && sentence.word_before(version_at, 1) != "version";
    let is_parted = (at + 1..version_at).any(|at| sentence.tokens[at].form != Form::Link);
    if !is_package_name(&token.text) || (is_parted && is_plain_number) || sentence.is_any(at, NOT_NAMES) {
        return None;
    }
    let mut name = spanned(token);
    if let Some(first) = at.checked_sub(1).map(|before| &sentence.tokens[before])
        && [first, token]
            .iter()
            .all(|word| word.form == Form::Word && word.text.starts_with(char::is_uppercase))
        && (at > 1 || !NOT_NAMES.contains(&&*first.word))
    {
        name = Spanned {
            value: format!("{} {}", first.text, name.value),
            span: first.span.start..name.span.end,
        };
    }
    Some((at, name))
}

/// "Vitest 12 tests", "`lodash` 4.2 kB".
pub(super) fn is_quantity(sentence: &Sentence, at: usize) -> bool {
    const UNITS: &[&str] = &[
        "ms", "s", "seconds", "minutes", "kb", "mb", "gb", "%", "times", "tests", "files", "lines", "errors",
        "warnings", "passed", "failed", "passing", "suites",
    ];
    sentence.is_any(at + 1, UNITS)
}

pub(super) fn is_minimum(sentence: &Sentence, at: usize) -> bool {
    sentence.is_any(at + 1, &["or", "and"])
        && sentence.is_any(at + 2, &["later", "newer", "higher", "above", "up"])
}

/// Whether the two are worth looking for in the manifests. "Step 2" is not.
pub(super) fn may_be_versioned(name: &str, version: &str, is_exact: bool, tie: Tie) -> bool {
    let is_plain_number = version.parse::<u32>().is_ok();

    let is_well_known = name.starts_with(char::is_uppercase) && WELL_KNOWN.contains(&&*name.to_lowercase());
    // "Rust 2021" is an edition.
    if is_plain_number && name.ends_with("Rust") {
        false
    } else if is_well_known || (is_exact && !is_plain_number) {
        true
    } else if is_plain_number {
        tie >= Tie::Listed || (tie == Tie::Used && (is_exact || name.starts_with(char::is_uppercase)))
    } else {
        tie >= Tie::Used || version.matches('.').count() >= 2
    }
}
