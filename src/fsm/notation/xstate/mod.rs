//! XState machines, with the meaning that XState 5 gives them.
//!
//! [`calls`] finds each `createMachine`. Its configuration is [`read`] as a chart, and beside it as a
//! [`statechart`] with what a chart cannot say. [`unfold`] then makes one flat machine of both.

mod calls;
mod read;
mod statechart;
mod unfold;

use std::ops::Range;

pub(super) use self::calls::{Call, Program};
pub(super) use self::statechart::Statechart;
pub(super) use self::unfold::unfold;
use super::chart::Chart;
use super::javascript::{BRACKET_HELPS, Code};
use crate::source::{ParseError, ParseErrors};

const WRITE_OUT: &str =
    "Code is never run here. Write the object out, or check `JSON.stringify(machine.config)`.";
const WRITE_NAME: &str = "Code is never run here. Write the name as a string.";

/// Whether an error is about what this reader cannot follow, in a machine that may well be right. The project's
/// compiler is the better judge of syntax.
pub(super) fn is_limit_of_reader(error: &ParseError) -> bool {
    [WRITE_OUT, WRITE_NAME].iter().chain(&BRACKET_HELPS).any(|help| *help == error.help)
}

/// Reads the machine of a call, or else the object that a range of the text starts with.
pub(super) fn read(
    text: &str,
    range: Range<usize>,
    call: Option<&Call>,
    errors: &mut ParseErrors,
) -> Option<Chart> {
    let alone;
    let program = match call {
        Some(call) => &*call.program,
        None => {
            alone = Program::new(text, range);
            &alone
        }
    };
    let code = Code::new(text, &program.script);
    let parts = match call {
        Some(call) => call.parts(code.all()),
        None => calls::Parts::of_object(code.all().group(0)),
    };
    if let Some(call) = call {
        code.share_work(call.count, call.written(code.all()).len());
    }
    if let Some(error) = parts.config.bracket_error() {
        errors.add(|| error);
        return None;
    }
    Some(read::chart(program, &parts, errors))
}
