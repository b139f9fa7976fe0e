//! The machines in source code and in JSON.

use std::ops::Range;
use std::sync::Arc;

use super::{Found, Survey};
use crate::fsm::details::Notation;
use crate::fsm::notation::javascript::{Code, Js, SPREAD, Script, without_comments};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::xstate::{Call, Program};
use crate::util::identifier::whole_names;
use crate::util::sort::Sort;

const CREATE: &str = "createMachine";
/// Each call is read from end to end, so their nesting is bounded.
const MAX_NESTED_CALLS: usize = 8;

impl Survey {
    /// Adds what a block of code has: a model in JSON, an XState configuration on its own, or each call of
    /// `createMachine`.
    pub(super) fn code(&mut self, text: &str, block: Range<usize>, is_whole: bool) {
        let code = &text[block.clone()];
        let has = |word| whole_names(code, word).next().is_some();
        let is_chart = has("states") && (has("initial") || has("parallel"));
        if without_comments(code).starts_with('{') {
            if code.contains("\"transitions\"")
                && code.contains("\"states\"")
                && (code.contains("\"init\"") || code.contains("\"schemaVersion\""))
            {
                return self.add(Notation::Json, block);
            } else if is_chart && is_configuration(text, block.clone()) {
                return self.add(Notation::Xstate, block);
            }
        }
        if !has(CREATE) && !has("Machine") {
            return;
        }
        let program = Arc::new(Program::new(text, block.clone()));
        let tokens = Code::new(text, &program.script);
        let calls = program.calls(tokens.all());
        let uses_xstate = code.contains("xstate");
        // Where the calls end that the next one may be inside.
        let mut ends = Vec::new();
        for call in &calls {
            let written = call.written(tokens.all());
            while ends.last().is_some_and(|&end| end <= written.start) {
                ends.pop();
            }
            if ends.len() < MAX_NESTED_CALLS {
                self.call(call, tokens.all(), is_whole, uses_xstate);
            } else if ends.len() == MAX_NESTED_CALLS {
                self.add_unread(Unread {
                    span: written.until(written.start + 1).span(),
                    message: format!(
                        "this machine is not read, since it is written inside {MAX_NESTED_CALLS} others"
                    ),
                    help: "Give it a name of its own, outside them.".to_owned(),
                    rules_out_pass: true,
                });
            }
            ends.push(written.end);
        }
        if program.script.has_open_template(text) {
            let found = Vec::from_iter(calls.iter().map(|call| call.written(tokens.all()).range().start));
            self.note_hidden_calls(text, block, &program.script, &found);
        }
    }

    /// Where a backtick has no partner, it cannot be told what is code and what is a template's text.
    fn note_hidden_calls(&mut self, text: &str, block: Range<usize>, script: &Script, found: &[usize]) {
        for at in whole_names(&text[block.clone()], CREATE).map(|at| block.start + at) {
            let is_call = text[at + CREATE.len()..].starts_with(['(', '<']);
            if is_call && found.binary_search(&at).is_err() && script.is_template(at) {
                self.add_unread(Unread {
                    span: (at..at + CREATE.len()).into(),
                    message: "this call is not read, since a backtick before it has no partner".to_owned(),
                    help: "Close the template, or remove the backtick.".to_owned(),
                    rules_out_pass: true,
                });
            }
        }
    }

    /// Takes out each XState machine that is written inside another, since the text around it is that one's.
    pub(super) fn take_nested(&mut self) -> Vec<Found> {
        self.machines.order_by_key(|machine| machine.range.start);
        let (mut nested, mut end) = (Vec::new(), 0);
        for machine in std::mem::take(&mut self.machines) {
            if machine.call.is_some() && machine.range.start < end {
                nested.push(machine);
            } else {
                end = if machine.call.is_some() { machine.range.end } else { end };
                self.machines.push(machine);
            }
        }
        nested
    }

    /// Two calls that are given the same constant have the same declarations.
    pub(super) fn put_back_nested(&mut self, mut nested: Vec<Found>) {
        for machine in &mut nested {
            let next = self.machines.partition_point(|other| other.range.start < machine.range.start);
            if let Some(same) = self.machines.get(next).filter(|other| other.range == machine.range) {
                machine.comments.clone_from(&same.comments);
            }
        }
        self.machines.append(&mut nested);
        self.machines.order_by_key(|machine| machine.range.start);
    }

    fn call(&mut self, call: &Call, all: Js, is_whole: bool, uses_xstate: bool) {
        let parts = call.parts(all);
        let config = parts.config;
        let members = config.members().unwrap_or_default();
        let has = |key: &str| members.iter().any(|member| member.key == key);
        let is_chart = has("states") && (has("initial") || has("type") || has(SPREAD));
        // Other libraries have a `Machine` too.
        if parts.has_old_name && !is_chart && !(uses_xstate && all.before(call.written(all).start) != "new") {
            return;
        }
        if is_whole || is_chart {
            self.machines
                .push(Found { call: Some(call.clone()), ..Found::new(Notation::Xstate, config.range()) });
            return;
        }
        let cause = if config.first() != "{" {
            "its configuration is not written out here"
        } else if has("states") {
            "it has no `initial`"
        } else {
            "it has no `states`"
        };
        let written = call.written(all);
        self.add_unread(Unread {
            span: written.until(written.start + 1).span(),
            message: format!("this XState machine is not read, since {cause}"),
            help: "To have it checked, give the whole configuration in this block.".to_owned(),
            rules_out_pass: config.bracket_error().is_some() && config.has(&["states"]),
        });
    }
}

/// Whether some code is nothing but an object with `states`.
fn is_configuration(text: &str, code: Range<usize>) -> bool {
    let script = Script::new(text, code);
    let tokens = Code::new(text, &script);
    let all = tokens.all();
    let object = all.until(all.end - usize::from(all.before(all.end) == ";"));
    object.get("states").is_some_and(|states| states.members().is_some())
}

/// Whether a text is source code that makes a machine, and whose fences are all in its comments or templates.
pub(super) fn has_fences_only_in_comments(text: &str, fences: &[(String, Range<usize>)]) -> bool {
    if fences.is_empty() || !text.contains("Machine") {
        return false;
    }
    let program = Arc::new(Program::new(text, 0..text.len()));
    let tokens = Code::new(text, &program.script);
    // To JavaScript, what is between Markdown's own backticks is a template too.
    let is_hidden = |(_, fence): &(String, Range<usize>)| {
        let opening_line = text[..fence.start].trim_end().rsplit('\n').next().unwrap_or_default();
        let is_in_template = opening_line.contains("~~~") && program.script.is_template(fence.start);
        is_in_template || program.script.is_comment(fence.start)
    };
    fences.iter().all(is_hidden) && !program.calls(tokens.all()).is_empty()
}
