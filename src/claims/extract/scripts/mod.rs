//! What commands run: `npm run build`, `make test`, `cargo run --bin server`, `./scripts/release.sh`.
//!
//! A command stands in a code span, in a shell's code block, or with no markup after "Run:" or in an element such as
//! `<verify>`. A script that is run by its path becomes an ordinary claim about that path.

mod arguments;
mod build_tools;
mod files;
mod lines;
mod package_managers;
mod prose;
mod session;

use std::ops::Range;

pub(super) use self::lines::commands_of;
use self::session::{Run, Session};
use super::{Passage, wording};
use crate::claims::document::{CodeBlock, Document, Form, LabelKind, Labels};
use crate::claims::statement::{Assertion, Statement, Wording};

/// No command that anyone is meant to type is longer.
const MAX_COMMAND_BYTES: usize = 2000;
/// The elements in which agents' plans have the commands that check a task.
const COMMAND_ELEMENTS: &[&str] = &["verify", "automated", "command"];

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let source = passage.document.source;
    let mut statements = Vec::new();
    // "Run `cd web` and then `npm test`."
    let mut session = Session::default();
    let mut read_up_to = 0;
    for (at, token) in sentence.tokens.iter().enumerate() {
        let runs = if token.span.start < read_up_to {
            continue;
        } else if token.form == Form::Code && token.text.contains(' ') {
            session.read_inline(source, &token.text, token.span.clone())
        } else if let Some(span) = unmarked_command(passage, at) {
            read_up_to = span.end;
            session.read_unmarked(source, span)
        } else {
            Vec::from_iter(prose::script_at(passage, at))
        };
        for mut run in runs {
            match &mut run.assertion {
                Assertion::Script(claim) => claim.is_for_maintainers = is_for_maintainers(&sentence.labels),
                Assertion::Path(claim) => {
                    claim.addresses_reader = wording::addresses_reader(passage.site(at))
                }
                _ => {}
            }
            let wording = if token.form == Form::Code && !token.text.contains(' ') {
                prose::wording(passage, at)
            } else {
                wording_of_command(passage, at)
            };
            let wording = run.wording(wording);
            let Run { assertion, span, .. } = run;
            let mentions = vec![span.start];
            statements.push(Statement { span, mentions, ..passage.statement(&[at], wording, assertion) });
        }
    }
    statements.retain(|statement| !runs_file_of_its_task(source, statement));
    statements
}

/// A task lists its files, and later runs the test among them that it has written. The list has made that claim.
fn runs_file_of_its_task(source: &str, statement: &Statement) -> bool {
    const MAX_TASK_BYTES: usize = 20_000;
    if statement.wording != Wording::WorkItem || !matches!(statement.assertion, Assertion::Path(_)) {
        return false;
    }
    let start = statement.span.start;
    let before = &source[source.floor_char_boundary(start.saturating_sub(MAX_TASK_BYTES))..start];
    before.contains(&format!("`{}`", &source[statement.span.clone()]))
}

/// "Create a migration with `make migration`" proposes the migration, and takes the command for granted.
fn wording_of_command(passage: &Passage, at: usize) -> Wording {
    const PROPOSING: &[&str] =
        &["add", "adds", "adding", "new", "introduce", "define", "will", "planned", "proposed"];
    let sentence = passage.sentence;
    let is_proposed =
        sentence.has_any_in(at.saturating_sub(4)..at + 3, PROPOSING) || proposes_commands(&sentence.labels);
    match passage.wording(at) {
        _ if wording::reports_a_mistake(sentence) => Wording::Dismissed,
        Wording::Proposed if !is_proposed => under_labels(&sentence.labels),
        // A task runs the test that it has just written.
        Wording::Presupposed if under_labels(&sentence.labels) == Wording::WorkItem => Wording::WorkItem,
        wording => wording,
    }
}

fn under_labels(labels: &Labels) -> Wording {
    if proposes_commands(labels) {
        Wording::Proposed
    } else if labels.iter().any(|label| wording::is_work_label(label)) {
        Wording::WorkItem
    } else {
        Wording::Neutral
    }
}

/// "Proposed usage", "New scripts".
fn proposes_commands(labels: &Labels) -> bool {
    labels.iter().rev().take(2).any(|label| {
        label.has_any(&["proposed", "planned"])
            || (label.has_any(&["new", "add"])
                && label.has_any(&["script", "scripts", "commands", "target", "targets", "recipes"]))
    })
}

pub(super) fn in_code_block(document: &Document, block: &CodeBlock) -> Vec<Statement> {
    let mut session = Session::default();
    let mut runs = Vec::new();
    for (text, span) in lines::commands_of(block) {
        runs.extend(session.read_line(document.source, &text, span));
    }
    if runs.is_empty() {
        return Vec::new();
    }
    let introduction = document.sentences[block.introduction.clone()].last();
    let is_hedged = introduction.is_some_and(wording::is_hedged)
        || block.labels.last().is_some_and(|label| label.has_any(&["example", "examples"]));
    let wording = under_labels(&block.labels);
    let statement = |mut run: Run| {
        if let Assertion::Script(claim) = &mut run.assertion {
            claim.is_for_maintainers = is_for_maintainers(&block.labels);
        }
        Statement {
            wording: run.wording(wording),
            mentions: vec![run.span.start],
            assertion: run.assertion,
            span: run.span,
            is_hedged,
            surroundings: block.surroundings,
        }
    };
    runs.into_iter()
        .map(statement)
        .filter(|statement| !runs_file_of_its_task(document.source, statement))
        .collect()
}

fn is_for_maintainers(labels: &Labels) -> bool {
    const WORDS: &[&str] = &[
        "development", "developing", "develop", "contributing", "contribute", "contributors", "hacking",
        "maintainers", "releasing",
    ];
    labels.iter().any(|label| label.kind == LabelKind::Heading && label.has_any(WORDS))
}

/// The command that starts at a word, up to the end of its line or element.
fn unmarked_command(passage: &Passage, at: usize) -> Option<Range<usize>> {
    let sentence = passage.sentence;
    let source = passage.document.source;
    let token = &sentence.tokens[at];
    if token.form != Form::Word {
        return None;
    }
    let start = match after_opening_tag(&token.text) {
        Some(length) => token.span.start + length,
        None if sentence.says(at, "npm run") || follows_cue(passage, at) => token.span.start,
        None => return None,
    };
    let rest = source.get(start..)?;
    let rest = &rest[..rest.floor_char_boundary(MAX_COMMAND_BYTES)];
    let line = rest.split(['\n', '`']).next()?.split("</").next()?;
    Some(start..start + line.len())
}

/// The offset after a tag such as `<verify>`, which Markdown leaves as a part of the word that follows it.
fn after_opening_tag(word: &str) -> Option<usize> {
    let mut rest = word;
    while let Some((name, after)) = rest.strip_prefix('<').and_then(|tag| tag.split_once('>'))
        && COMMAND_ELEMENTS.contains(&name)
    {
        rest = after;
    }
    if rest.len() < word.len() { Some(word.len() - rest.len()) } else { None }
}

/// Whether a word follows "Run:", or starts a line in an element such as `<verify>`.
fn follows_cue(passage: &Passage, at: usize) -> bool {
    let sentence = passage.sentence;
    if sentence.word_before(at, 1) == ":" && matches!(sentence.word_before(at, 2), "run" | "command") {
        return true;
    }
    let is_in_element = sentence
        .labels
        .last()
        .is_some_and(|label| label.kind == LabelKind::Element && label.has_any(COMMAND_ELEMENTS));
    let starts_line = || {
        let gap = passage.document.source.get(passage.span(at - 1).end..passage.span(at).start);
        gap.is_some_and(|gap| gap.contains('\n'))
    };
    is_in_element && (at == 0 || starts_line())
}
