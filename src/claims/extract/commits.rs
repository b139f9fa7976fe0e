//! Commits: "fixed in 4be71c9", "**Commit**: `4be71c9`", `git show 4be71c9`, `git_commit:` in the front matter.

use super::Passage;
use crate::claims::document::{Document, Form, LabelKind, Site, Surroundings};
use crate::claims::mention::span_in;
use crate::claims::statement::{Assertion, CommitClaim, CommitSource, Spanned, Statement, Wording};

const SHORTEST_HASH: usize = 7;
const LONGEST_SHORT_HASH: usize = 12;
const FULL_HASH: usize = 40;

const COMMIT_WORDS: &[&str] = &["commit", "commits", "commit(s)", "committed", "head", "git_commit"];
/// With "in", "by" or "as" after them, these lead to a commit.
const CHANGE_WORDS: &[&str] = &[
    "fixed", "introduced", "landed", "merged", "reverted", "added", "removed", "changed", "implemented",
    "resolved", "shipped", "delivered", "renamed", "deleted", "broke", "broken", "regressed", "addressed",
];
const CHANGE_VERBS: &[&str] = &["revert", "reverts", "reverted", "cherry-pick", "cherry-picked"];
/// What may stand between such a word and the hash.
const FILLERS: &[&str] = &[
    ":", "(", ",", "=", "@", "-", "—", "–", "→", "+", "&", "and", "hash", "hashes", "sha", "id", "is", "was",
    "at", "in", "by", "as", "exists", "exist",
];
/// In a sentence with one of these, the commit may be another repository's, or one that was rewritten.
const DOUBTS: &[&str] = &[
    "upstream", "pin", "pins", "pinned", "pinning", "action", "submodule", "submodules", "vendored", "fork",
    "forked", "their", "library", "dependency", "crate", "external", "third-party", "pre-rebase",
    "pre-squash", "digest", "checksum", "image",
];
/// These capitalised words before "commit" are not the name of another project.
const OWN_QUALIFIERS: &[&str] = &[
    "git", "merge", "base", "baseline", "head", "task", "last", "latest", "initial", "final", "current",
    "fix",
];
const GIT_COMMANDS: &[&str] =
    &["show", "revert", "cherry-pick", "diff", "log", "checkout", "reset", "rebase"];

pub(super) fn is_hash(text: &str) -> bool {
    (SHORTEST_HASH..=FULL_HASH).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether it is worth asking git even if no word calls it a commit. Other lengths are those of digests and ids.
fn looks_like_commit(hash: &str) -> bool {
    (hash.len() <= LONGEST_SHORT_HASH || hash.len() == FULL_HASH)
        && hash.contains(|digit: char| digit.is_ascii_digit())
        && hash.contains(char::is_alphabetic)
}

/// The hashes of `4be71c9`, `4be71c9^` or `4be71c9..77d0e1a`.
fn hashes_in(word: &str) -> impl Iterator<Item = &str> {
    let ends = word.split("..").filter_map(|end| end.trim_start_matches('.').split(['^', '~']).next());
    ends.filter(|end| is_hash(end))
}

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let mut statements = Vec::new();
    for (at, token) in
        sentence.tokens.iter().enumerate().filter(|(_, token)| token.text.len() >= SHORTEST_HASH)
    {
        let arguments = arguments_of_git(&token.text);
        let words = arguments.unwrap_or(&token.text).split(' ');
        if arguments.is_none() && token.text.contains(' ') {
            continue;
        }
        for hash in words.flat_map(hashes_in) {
            // "Effaced" is a word.
            let is_word = token.form == Form::Word && hash.chars().all(char::is_alphabetic) && hash.len() < 8;
            if is_word || passage.document.is_in_web_link(token) {
                continue;
            }
            let is_called_commit = arguments.is_some() || is_called_commit(passage.site(at), hash);
            let is_asserted = || !matches!(passage.wording(at), Wording::Example | Wording::Denied);
            let source = if is_called_commit && is_asserted() && !may_be_foreign(passage.site(at)) {
                CommitSource::Words
            } else if looks_like_commit(hash) && is_asserted() {
                CommitSource::Shape
            } else {
                continue;
            };
            let hash = Spanned { value: hash.to_owned(), span: token.span.clone() };
            let wording = passage.or_guessed(at, Wording::Presupposed);
            let statement =
                passage.statement(&[at], wording, Assertion::Commit(CommitClaim { hash, source }));
            // One token may have several hashes, and a command may make other claims too.
            statements.push(Statement { mentions: Vec::new(), ..statement });
        }
    }
    statements
}

/// What follows `git show`, or another command that is given commits.
fn arguments_of_git(code: &str) -> Option<&str> {
    let (command, arguments) = code.strip_prefix("git ")?.split_once(' ')?;
    if GIT_COMMANDS.contains(&command) { Some(arguments) } else { None }
}

/// The position of the last word before a hash, or before the series of hashes that it is in.
fn leading_word(site: Site) -> Option<usize> {
    let sentence = site.sentence;
    (0..site.at).rev().find(|&at| !sentence.is_any(at, FILLERS) && !is_hash(&sentence.tokens[at].text))
}

fn is_called_commit(site: Site, hash: &str) -> bool {
    let sentence = site.sentence;
    let leader = leading_word(site);
    if leader.is_some_and(|at| sentence.is_any(at, COMMIT_WORDS)) {
        // "Commits: 1048576" may be a count.
        return hash.contains(char::is_alphabetic) || leader.is_none_or(|at| sentence.word(at) != "commits");
    }
    let follows_change = leader.is_some_and(|at| {
        let has_preposition = sentence.is_any(at + 1, &["in", "by", "as"]);
        (sentence.is_any(at, CHANGE_WORDS) && has_preposition) || sentence.is_any(at, CHANGE_VERBS)
    });
    let is_labelled = match &site.token().column {
        Some(heading) => heading.has_any(COMMIT_WORDS),
        None => {
            let innermost = site.labels().find(|label| label.kind != LabelKind::OpenTask);
            innermost.and_then(|label| label.words.last()).is_some_and(|word| word.starts_with("commit"))
        }
    };
    looks_like_commit(hash) && (follows_change || is_labelled || sentence.word(site.at + 1) == "commit")
}

/// "Linux commit 4be71c9", "commit 4be71c9 of `acme/tools`", "pinned to commit 4be71c9".
fn may_be_foreign(site: Site) -> bool {
    let sentence = site.sentence;
    let is_project = |at: usize| {
        let Some(token) = sentence.tokens.get(at) else { return false };
        let is_name = token.text.starts_with(char::is_uppercase) && !sentence.is_any(at, OWN_QUALIFIERS);
        let is_repository = token.text.matches('/').count() == 1 && !token.text.contains('.');
        is_repository || token.word.ends_with("'s") || (is_name && at > 0 && token.form == Form::Word)
    };
    let owner_before = leading_word(site).filter(|&at| sentence.is_any(at, COMMIT_WORDS));
    let owner_before = owner_before.and_then(|at| sentence.skip_back(at, &["at", "(", ","]));
    let has_owner_after = sentence.is_any(site.at + 1, &["of", "in", "from"]) && {
        let at = sentence.skip(site.at + 2, &["the"]);
        is_project(at) || sentence.is_any(at + 1, &["repo", "repository", "project"])
    };
    let has_address = sentence.tokens.iter().any(|token| token.text.contains("://"));
    owner_before.is_some_and(is_project)
        || has_owner_after
        || has_address
        || sentence.has_any(DOUBTS)
        || site.labels().any(|label| label.has_any(DOUBTS))
}

/// It is read by line, since agents' front matter is often no valid YAML.
pub(super) fn in_front_matter(document: &Document) -> Vec<Statement> {
    const KEYS: &[&str] = &["commit", "git_commit", "git-commit", "commit_hash", "commit_sha", "base_commit"];
    let yaml = document.front_matter.clone().map_or("", |yaml| &document.source[yaml]);
    let mut statements = Vec::new();
    for (key, value) in yaml.lines().filter_map(|line| line.split_once(':')) {
        let hash = value.trim().trim_matches(['"', '\'']);
        if !KEYS.contains(&key) || !is_hash(hash) {
            continue;
        }
        let span = span_in(document.source, hash);
        let hash = Spanned { value: hash.to_owned(), span: span.clone() };
        statements.push(Statement {
            assertion: Assertion::Commit(CommitClaim { hash, source: CommitSource::Words }),
            span,
            wording: Wording::Presupposed,
            is_hedged: false,
            surroundings: Surroundings::default(),
            mentions: Vec::new(),
        });
    }
    statements
}
