//! Words that an answer quotes from a tool's output.

use super::commands::is_command;
use super::mood;
use crate::session::answer::{Block, Sentence};
use crate::session::statement::{Assertion, Check, Statement, Success};

/// What prints something, as the subject of a sentence.
const TOOLS: &[&str] =
    &["grep", "rg", "ripgrep", "output", "command", "compiler", "terminal", "pytest", "git"];
const PRINTS: &[&str] =
    &["shows", "showed", "printed", "reported", "reports", "returned", "says", "said", "was", "gave"];
const MAX_QUOTED_LINES: usize = 20;

/// "grep shows `…`", "the output was "…"", "`make` printed `…`".
pub(super) fn find_in_sentence(sentence: &Sentence, statements: &mut Vec<Statement>) {
    for verb in 1..sentence.len() {
        if !sentence.is_any(verb, PRINTS) {
            continue;
        }
        let subject = verb - 1;
        let is_tool = sentence.is_any(subject, TOOLS) || sentence.code(subject).is_some_and(is_command);
        // "The command was `make`" names a command, and quotes no output.
        let is_copula = sentence.word(verb) == "was" && sentence.word(subject) != "output";
        if !is_tool || is_copula || !mood::is_asserted(sentence, subject) {
            continue;
        }
        let start = sentence.skip(verb + 1, &[":"]);
        let Some((quote, end)) = quotation_at(sentence, start) else { continue };
        // Words of success are a claim about the run, whatever the runner called it.
        if !quote.contains("pass") {
            let assertion = Assertion::Printed { lines: vec![quote] };
            statements.push(Statement { span: sentence.span(subject..end), assertion });
        }
    }
}

/// A code span or a quotation, and the position after it.
fn quotation_at(sentence: &Sentence, start: usize) -> Option<(String, usize)> {
    if let Some(code) = sentence.code(start) {
        return Some((code.to_owned(), start + 1));
    }
    if sentence.word(start) != "\"" {
        return None;
    }
    let end = (start + 1..sentence.len()).find(|&at| sentence.word(at) == "\"")?;
    let words = Vec::from_iter(sentence.tokens[start + 1..end].iter().map(|token| &*token.text));
    Some((words.join(" "), end + 1))
}

/// A block after "The output was:", or a test runner's summary after "Test results:".
pub(super) fn find_in_block(block: &Block, statements: &mut Vec<Statement>) {
    let Some(introduction) = &block.introduction else { return };
    let last = introduction.len() - 1;
    let all = 0..introduction.len();
    if !mood::is_report(introduction) || !mood::is_asserted(introduction, last) {
        return;
    }
    let summaries = crate::runs::read(&block.text).summaries;
    if let [summary] = &summaries[..]
        && let Some(tests) = summary.tests
        && !summary.has_failed
        && tests.passed > 0
    {
        let success = Success { count: Some(tests.passed), ..Success::of(Check::Tests) };
        statements.push(Statement { span: block.span.clone(), assertion: Assertion::Passes(success) });
        return;
    }
    let verb =
        introduction.skip_back(introduction.len(), &[":", "this", "the", "following"]).saturating_sub(1);
    let subject = verb.wrapping_sub(1);
    let has_tool = introduction.is_any(subject, TOOLS) || introduction.code(subject).is_some_and(is_command);
    let is_copula = introduction.word(verb) == "was" && introduction.word(subject) != "output";
    let is_got = introduction.word(verb) == "got" && introduction.has_any(all.clone(), &["ran"]);
    let is_printed = is_got
        || (introduction.is_any(verb, PRINTS) && has_tool && !is_copula)
        || (introduction.word(verb) == "output"
            && introduction.has_any(all.clone(), &["test", "actual", "here's", "command"]));
    // These announce what a change will print, or what the reader will see.
    if !is_printed
        || introduction.has_any(all, &["like", "now", "sample", "example", "format", "new", "expected"])
    {
        return;
    }
    let lines = block
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("$ ") && line.contains(char::is_alphanumeric));
    let lines = Vec::from_iter(lines.take(MAX_QUOTED_LINES).map(str::to_owned));
    if !lines.is_empty() {
        statements.push(Statement { span: block.span.clone(), assertion: Assertion::Printed { lines } });
    }
}
