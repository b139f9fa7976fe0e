//! Dependencies and their versions: "`zod` is already a dependency", "React 18", `serde@1.0`, a table of libraries.
//!
//! Many words look like a name with a version. Only the project's manifests tell which of them are.

mod cues;
mod names;
mod tables;

pub(super) use tables::in_row;

use self::names::{is_package_name, is_version, name_before, name_with_version};
use super::Passage;
use crate::claims::document::{Form, Token};
use crate::claims::statement::{Assertion, DependencyClaim, Spanned, Statement, Tie, Wording};

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for at in 0..passage.sentence.len() {
        let Some((positions, claim)) = with_version(passage, at).or_else(|| without_version(passage, at))
        else {
            continue;
        };
        if claim.version.is_some() && cues::is_of_other_version(passage.sentence) {
            continue;
        }
        // With its version, a name is read before it is read alone.
        if statements.last().is_some_and(|last| last.mentions[0] == passage.span(positions[0]).start) {
            statements.pop();
        }
        statements.push(statement(passage, &positions, claim));
    }
    statements
}

fn statement(passage: &Passage, positions: &[usize], claim: DependencyClaim) -> Statement {
    let sentence = passage.sentence;
    let is_field = cues::is_stack_field(sentence);
    // "Use `zod`, which is already a dependency" proposes its use alone.
    let is_there_already =
        sentence.has_any(&["already", "existing"]) || cues::says_we_use(passage.site(positions[0]));
    let wording = match passage.wording(positions[0]) {
        Wording::Denied => Wording::Dismissed,
        Wording::Proposed | Wording::WorkItem if is_there_already => Wording::Presupposed,
        Wording::WorkItem if is_field => Wording::Neutral,
        wording => wording,
    };
    let start = claim.name.span.start;
    let mut statement = passage.statement(positions, wording, Assertion::Dependency(claim));
    statement.span.start = start;
    statement.is_hedged &= !is_field;
    statement
}

fn spanned(token: &Token) -> Spanned<String> {
    Spanned { value: token.text.trim().to_owned(), span: token.span.clone() }
}

/// The claim whose version is at a position, and the positions of its name and of that.
fn with_version(passage: &Passage, at: usize) -> Option<(Vec<usize>, DependencyClaim)> {
    let sentence = passage.sentence;
    let token = &sentence.tokens[at];
    if token.form == Form::Link || !token.text.contains(|digit: char| digit.is_ascii_digit()) {
        return None;
    }
    let (name_at, name, version) = if let Some((name, version)) = name_with_version(&token.text) {
        let part = |text: &str| Spanned { value: text.to_owned(), span: token.span.clone() };
        (at, part(name), part(version))
    } else if is_version(&token.text) && !names::is_quantity(sentence, at) {
        let (name_at, name) = name_before(sentence, at)?;
        let mut version = spanned(token);
        if matches!(sentence.word_before(at, 1), ">=" | "≥") || names::is_minimum(sentence, at) {
            version.value.insert_str(0, ">=");
        }
        (name_at, name, version)
    } else {
        return None;
    };
    let is_exact = name_at == at || sentence.tokens[name_at].form == Form::Code;
    let tie = cues::tie(passage.site(name_at), at);
    let is_joined = name_at == at && token.text.contains(['@', '=']);
    if !is_joined && !names::may_be_versioned(&name.value, &version.value, is_exact, tie) {
        return None;
    }
    let manifest = cues::manifest(sentence);
    Some((vec![name_at, at], DependencyClaim { name, is_exact, version: Some(version), tie, manifest }))
}

fn without_version(passage: &Passage, at: usize) -> Option<(Vec<usize>, DependencyClaim)> {
    let sentence = passage.sentence;
    let token = &sentence.tokens[at];
    let is_subject = token.form == Form::Word
        && sentence.is_any(at + 1, &["is", "("])
        && cues::is_called_a_dependency(sentence, at + 1);
    // An ordinary word starts its sentence with a capital.
    let is_exact = token.form == Form::Code || (at == 0 && token.text.starts_with(char::is_lowercase));
    let may_be_name = token.form == Form::Code || is_subject;
    if !may_be_name || !is_package_name(&token.text) || cues::is_manifest(&token.text) {
        return None;
    }
    let tie = cues::tie(passage.site(at), at);
    if tie == Tie::Named || (tie == Tie::Used && !cues::is_called_a_package(passage.site(at))) {
        return None;
    }
    let manifest = cues::manifest(sentence);
    Some((vec![at], DependencyClaim { name: spanned(token), is_exact, version: None, tie, manifest }))
}
