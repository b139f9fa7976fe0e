//! Names that code has as text: environment variables, flags, routes, tables and columns.

mod commands;
mod database;
mod environment;
mod flags;
mod routes;

use std::ops::Range;
use std::rc::Rc;

use super::Passage;
use super::attribution::tie_of;
use super::context::file_at;
use super::wording::{Action, Verb, announces_new_things, is_work_label, reports_a_mistake};
use crate::claims::document::{CodeBlock, Document, Form, Label, LabelKind, Sentence, Site, Surroundings};
use crate::claims::mention::PathMention;
use crate::claims::statement::{
    Assertion, Attribution, RuntimeNameClaim, RuntimeNameKind, Spanned, Statement, Wording,
};

/// A longer code span or line is data, and no name or command.
const MAX_TEXT_BYTES: usize = 2000;

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (at, token) in passage.sentence.tokens.iter().enumerate() {
        if !matches!(token.form, Form::Code | Form::Word) || token.text.len() > MAX_TEXT_BYTES {
            continue;
        }
        let claim = environment::claim(passage, at)
            .or_else(|| flags::claim(passage, at))
            .or_else(|| routes::claim(passage, at))
            .or_else(|| database::claim(passage, at));
        if let Some(claim) = claim {
            if !is_left_to_citation(passage.site(at), &claim) {
                statements.push(passage.statement(
                    &[at],
                    wording(passage, at),
                    Assertion::RuntimeName(claim),
                ));
            }
        } else if token.form == Form::Code {
            for claim in commands::claims(passage.document.source, token.span.clone(), &token.text) {
                let wording = match wording(passage, at) {
                    // An example of a command has real flags.
                    Wording::Example if matches!(claim.kind, RuntimeNameKind::Flag(_)) => Wording::Neutral,
                    wording => wording,
                };
                statements.push(statement_of_part(claim, wording, passage.surroundings));
            }
        }
    }
    statements
}

pub(super) fn in_code_block(document: &Document, block: &CodeBlock) -> Vec<Statement> {
    let mut claims = commands::in_code_block(document.source, block);
    claims.extend(environment::in_code_block(document.source, block));
    claims.extend(routes::in_code_block(document.source, block));
    if claims.is_empty() {
        return Vec::new();
    }
    let wording = if block.labels.iter().any(|label| announces_new_things(label)) {
        Wording::Proposed
    } else if block.labels.iter().any(|label| is_work_label(label)) {
        Wording::WorkItem
    } else {
        Wording::Neutral
    };
    claims.into_iter().map(|claim| statement_of_part(claim, wording, block.surroundings)).collect()
}

/// For a name inside a longer piece of code, of which other claims may be made too.
fn statement_of_part(claim: RuntimeNameClaim, wording: Wording, surroundings: Surroundings) -> Statement {
    let span = claim.name.span.clone();
    Statement {
        assertion: Assertion::RuntimeName(claim),
        mentions: vec![span.start],
        span,
        wording,
        is_hedged: false,
        surroundings,
    }
}

/// `place` is the part of the document that has the name.
fn new_claim(source: &str, place: Range<usize>, name: &str, kind: RuntimeNameKind) -> RuntimeNameClaim {
    let start = source.get(place.clone()).and_then(|text| text.find(name)).map(|at| place.start + at);
    let span = start.map_or(place, |start| start..start + name.len());
    RuntimeNameClaim { kind, name: Spanned { value: name.to_owned(), span }, file: None, is_explicit: true }
}

/// A name with a line beside it is checked at that line, which says more than that the project has it.
fn is_left_to_citation(site: Site, claim: &RuntimeNameClaim) -> bool {
    let Some(tie) = tie_of(site) else { return false };
    let is_placed = tie.attribution == Attribution::Explicit && claim.file.is_none();
    site.sentence.is_code(site.at) && (site.sentence.has_lines(tie.place) || is_placed)
}

/// As for a symbol, except that to use, pass or test one of these names takes it for granted.
fn wording(passage: &Passage, at: usize) -> Wording {
    /// "If `DEBUG` is set" and "it accepts a `--force` flag" give no example.
    const PRESUPPOSING: &[&str] =
        &["if", "unless", "optional", "accepts", "supports", "takes", "offers", "reads"];
    let site = passage.site(at);
    let first = *site.series().start();
    match passage.wording(at) {
        Wording::Proposed if is_only_used(site) => passage.or_guessed(at, Wording::Neutral),
        Wording::Example if site.sentence.has_any_before(first, 2, PRESUPPOSING) => {
            passage.or_guessed(at, Wording::Neutral)
        }
        // A route that is there may answer with 404 too, and a later migration may undo what an earlier one does.
        wording
            if wording.is_asserted()
                && (reports_a_mistake(site.sentence) || tells_of_a_migration(site.sentence)) =>
        {
            Wording::Implied
        }
        // A denial is left to the check of symbols.
        Wording::Denied => Wording::Dismissed,
        wording => wording,
    }
}

/// "Pass `--force`", "to generate it, set `DEBUG`": no word says that the name itself is to be made.
fn is_only_used(site: Site) -> bool {
    const MAKING_OTHER_THINGS: &[&str] = &["provide", "export", "generate", "build", "output", "save"];
    let sentence = site.sentence;
    let verb = site.clause_before().rev().find_map(|at| Verb::of(sentence.word(at)));
    verb.is_some_and(|verb| verb.action == Action::Use || MAKING_OTHER_THINGS.contains(&verb.base))
        && !sentence.has_any(&["new", "proposed", "planned", "future", "should", "will"])
        && !site.labels().any(announces_new_things)
}

/// Whether a noun calls it so: "the `a` and `b` flags", "the flag `a`", "flags: `a`".
fn is_called(site: Site, nouns: &[&str]) -> bool {
    const QUALIFIERS: &[&str] = &["cli", "command-line", "command", "line", "api", "http", "database", "db"];
    let (sentence, series) = (site.sentence, site.series());
    let before = sentence.word_skipping_back(*series.start(), &[":", "(", "named", "called"]);
    sentence.is_any(sentence.skip(series.end() + 1, QUALIFIERS), nouns) || nouns.contains(&before)
}

/// Whether it opens an item of a list, a row or a heading.
fn is_entry(passage: &Passage, at: usize) -> bool {
    let is_listed = passage.surroundings.list.is_some() || passage.is_heading;
    is_listed && passage.earlier.is_empty() && *passage.site(at).series().start() == 0
}

/// Its column's heading, and the two nearest headings or lead-ins above it.
fn near_labels(site: Site<'_>) -> impl Iterator<Item = &Label> {
    let above = site.sentence.labels.iter().rev().map(|label| &**label);
    let titles = above.filter(|label| matches!(label.kind, LabelKind::Heading | LabelKind::LeadIn));
    site.token().column.as_deref().into_iter().chain(titles.take(2))
}

/// The file that the words say has it: "`cli.py` also accepts the `--force` flag", "`PORT` in `env.ts`".
fn owning_file(site: Site, verbs: &[&str]) -> Option<Rc<PathMention>> {
    const FILLERS: &[&str] = &[
        "the", "a", "an", "also", "now", "already", "currently", "only", "script", "optional", "flag",
        "flags", "option", "options", "environment", "env", "variable", "variables", "var", "vars", ":",
    ];
    let sentence = site.sentence;
    if let Some(verb) = sentence.skip_back(*site.series().start(), FILLERS)
        && sentence.is_any(verb, verbs)
        && let Some(file) = sentence.skip_back(verb, FILLERS).and_then(|at| file_at(sentence, at))
    {
        return Some(file.clone());
    }
    let preposition = sentence.skip(site.series().end() + 1, FILLERS);
    if sentence.is_any(preposition, &["of", "in"]) {
        return file_at(sentence, sentence.skip(preposition + 1, &["the"])).cloned();
    }
    let tie = tie_of(site).filter(|tie| tie.attribution == Attribution::Explicit)?;
    file_at(sentence, tie.place).cloned()
}

fn tells_of_a_migration(sentence: &Sentence) -> bool {
    let is_migration = |at: usize| {
        sentence.path(at).is_some_and(|file| file.path.ends_with(".sql") || file.path.contains("migrat"))
    };
    sentence.has_any(&["creates", "renames", "drops", "adds"]) && (0..sentence.len()).any(is_migration)
}
