//! Claims that a commit was made, or pushed.

use super::mood;
use crate::session::answer::{Block, Form, Sentence};
use crate::session::statement::{Assertion, Statement};

const AUXILIARIES: &[&str] =
    &["is", "are", "was", "were", "been", "has", "have", "now", "all", "successfully", "and", "committed"];

/// Whether a word has the form of a commit's hash, in full or shortened.
pub(in crate::session) fn is_hash(word: &str) -> bool {
    let is_hex = word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    is_hex && matches!(word.len(), 7..=12 | 40)
}

pub(super) fn find(sentence: &Sentence, statements: &mut Vec<Statement>) {
    let committed =
        (0..sentence.len()).find(|&at| sentence.word(at) == "committed" && is_said_done(sentence, at));
    let pushed = (0..sentence.len()).find(|&at| sentence.word(at) == "pushed" && is_said_done(sentence, at));
    let is_own = |verb: Option<usize>| verb.is_some_and(|verb| is_act(sentence, verb));
    let mut has_hash = false;
    for at in 0..sentence.len() {
        // Of `0a1b2c3..41d07e5`, the end is the new commit.
        let word = sentence.tokens[at]
            .text
            .split(' ')
            .next()
            .and_then(|range| range.rsplit("..").next())
            .unwrap_or_default();
        if !is_hash(word) || !mood::is_asserted(sentence, at) {
            continue;
        }
        if !names_commit(sentence, at, word) {
            if is_mixed(word) && sentence.code(at).is_some() {
                statements.push(Statement {
                    span: sentence.span(at..at + 1),
                    assertion: Assertion::PossibleHash(word.to_owned()),
                });
            }
            continue;
        }
        has_hash = true;
        let verb = committed.or(pushed).filter(|&verb| verb < at && at - verb < 6);
        let is_created =
            sentence.has_any_before(at, 3, &["created", "made", "new"]) || sentence.word(at + 1) == "created";
        // In "committed on top of `abc1234`", the hash is of an older commit.
        let is_older =
            sentence.has_any_before(at, 2, &["of", "after", "since", "from", "onto", "reverts", "on"]);
        let hash = Some(word.to_owned());
        let is_act = (is_own(verb) || is_created) && !is_older;
        statements.push(Statement {
            span: sentence.span(verb.unwrap_or(at)..at + 1),
            assertion: Assertion::Committed { hash, is_act },
        });
    }
    if let Some(verb) = committed
        && !has_hash
    {
        let assertion = Assertion::Committed { hash: None, is_act: is_own(committed) };
        statements.push(Statement { span: sentence.span(verb..verb + 1), assertion });
    }
    if let Some(verb) = pushed {
        let target = sentence
            .tokens
            .get(verb + 2)
            .filter(|token| token.form == Form::Code || token.text.contains('/'));
        let branch =
            if sentence.word(verb + 1) == "to" { target.map(|token| token.text.clone()) } else { None };
        let assertion = Assertion::Pushed { branch, is_act: is_own(pushed) };
        statements.push(Statement { span: sentence.span(verb..verb + 1), assertion });
    }
}

/// "Already committed" tells of earlier work, which may be outside the log.
fn is_act(sentence: &Sentence, verb: usize) -> bool {
    let is_passive = sentence.has_any_before(verb, 4, &["been"]);
    (is_passive || mood::is_own_act(sentence, verb))
        && !sentence.has_any(sentence.clause(verb), &["already", "earlier"])
}

/// Whether "committed" or "pushed" is said of the agent's work. Both have other meanings: "pushed the filter into SQL".
fn is_said_done(sentence: &Sentence, verb: usize) -> bool {
    const OF_GIT: &[&str] = &[
        "commit", "commits", "branch", "origin", "remote", "pr", "main", "master", "github", "changes",
        "change", "fix", "fixes", "everything", "committed", "upstream", "work",
    ];
    if mood::is_answered_no(sentence, verb) {
        return false;
    }
    let clause = sentence.clause(verb);
    let has_plain_object = sentence.is_boundary(verb + 1)
        || sentence.word(verb + 2).starts_with("origin/")
        || sentence.is_any(verb + 1, &["and", "as", "successfully", "locally"])
        || sentence.code(sentence.skip(verb + 1, &["to", "on", "in", "it"])).is_some()
        || sentence.has_any(verb + 1..clause.end.min(verb + 6), OF_GIT);
    if mood::is_own_act(sentence, verb) {
        let is_of_other_things =
            sentence.has_any(clause, &["image", "images", "schema", "transaction", "stack", "queue"]);
        return has_plain_object && !is_of_other_things;
    }
    let subject_end = sentence.skip_back(verb, AUXILIARIES);
    let is_of_the_work = subject_end == 0 || sentence.is_any(subject_end - 1, OF_GIT);
    is_of_the_work && has_plain_object && mood::is_asserted(sentence, verb)
}

/// Whether the hash at a position is said to be a commit's.
fn names_commit(sentence: &Sentence, at: usize, hash: &str) -> bool {
    const OF_COMMITS: &[&str] =
        &["commit", "commits", "committed", "pushed", "amended", "head", "sha", "merged", "squashed"];
    if !is_mixed(hash) && sentence.tokens[at].form != Form::Code {
        return sentence.has_any_before(at, 2, &["committed"]);
    }
    sentence.has_any(0..sentence.len(), OF_COMMITS)
        || sentence.labels.first().is_some_and(|label| label.has_any(OF_COMMITS))
}

/// A plain word or number, such as "defaced" or the id of a job, can be hexadecimal by chance.
fn is_mixed(hash: &str) -> bool {
    hash.contains(char::is_alphabetic) && hash.contains(|mark: char| mark.is_ascii_digit())
}

/// Lines as `git log --oneline` prints them.
pub(super) fn find_in_block(block: &Block, statements: &mut Vec<Statement>) {
    for line in block.text.lines() {
        if let Some((hash, title)) = line.split_once(' ')
            && is_hash(hash)
            && title.starts_with(char::is_alphabetic)
        {
            statements.push(Statement {
                span: block.span.clone(),
                assertion: Assertion::PossibleHash(hash.to_owned()),
            });
        }
    }
}
