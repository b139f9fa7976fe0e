//! The machines in source code and in JSON.

use std::ops::Range;

use super::Survey;
use crate::fsm::details::Notation;
use crate::fsm::notation::literal::{Js, without_comments};
use crate::util::identifier::whole_names;

impl Survey {
    /// Adds what a block of code has: a model in JSON, an XState configuration on its own, or each call of
    /// `createMachine`.
    pub(super) fn code(&mut self, text: &str, block: Range<usize>, is_whole: bool) {
        let code = &text[block.clone()];
        let has = |word| whole_names(code, word).next().is_some();
        let is_chart = has("states") && (has("initial") || has("parallel"));
        let object = Js { document: text, text: without_comments(code).trim_end().trim_end_matches(';') };
        if object.text.starts_with('{') {
            if code.contains("\"transitions\"")
                && code.contains("\"states\"")
                && (code.contains("\"init\"") || code.contains("\"schemaVersion\""))
            {
                self.add(Notation::Json, block);
            } else if is_chart && object.get("states").is_some_and(|states| states.members().is_some()) {
                self.add(Notation::Xstate, block);
            }
            return;
        }
        let mut end = block.start;
        for at in ["createMachine", "Machine"]
            .iter()
            .find(|name| has(name))
            .into_iter()
            .flat_map(|name| whole_names(code, name))
        {
            let line = code[..at].rsplit('\n').next().unwrap_or_default().trim_start();
            let is_comment = line.starts_with(['*', '#'])
                || line.contains("//")
                || line.contains('`')
                || line.matches('"').count() % 2 == 1;
            let call = code[at..].trim_start_matches(char::is_alphabetic);
            if is_comment || block.start + at < end {
                continue;
            }
            let Some(config) = config_of(text, code, call) else { continue };
            let is_written_out =
                config.text.starts_with('{') && whole_names(config.text, "states").next().is_some();
            if (is_chart && is_written_out) || (is_whole && code[at..].starts_with('c')) {
                self.add(Notation::Xstate, config.range());
                end = end.max(config.range().end);
            }
        }
    }
}

/// The first argument of a call, or the object that the code gives that name. `call` starts after the
/// function's name.
fn config_of<'a>(text: &'a str, code: &'a str, call: &'a str) -> Option<Js<'a>> {
    let call = if call.starts_with('<') { &call[call.find(">(")? + 1..] } else { call.trim_start() };
    let arguments = Js { document: text, text: Some(call).filter(|call| call.starts_with('('))? };
    // An argument that is cut short is still a machine, whose reader says where it breaks off.
    let first = arguments
        .opening()
        .map_or(Some(Js { text: without_comments(&call[1..]), ..arguments }), |all| all.first().copied())?;
    let defined = |at: usize| {
        let (kind, value) = code[at + first.text.len()..].split_once('=')?;
        let is_definition = ["const", "let", "var"].iter().any(|word| code[..at].trim_end().ends_with(word))
            && !kind.contains(';');
        Some(Js { text: without_comments(value), ..first })
            .filter(|value| is_definition && value.text.starts_with('{'))?
            .closed()
            .ok()
    };
    first.name().and_then(|_| whole_names(code, first.text).find_map(defined)).or(Some(first))
}
