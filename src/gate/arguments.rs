//! Tells a call that has nothing to check from one whose arguments the gate does not understand.

use super::call::Call;
use super::{Gate, NotChecked, patch, texts};
use crate::util::wording::quoted;

/// Without this, a misspelt or renamed argument would look like a call with no text, and pass.
pub(super) fn require(gate: &mut Gate) -> Result<(), NotChecked> {
    let Some(argument) = lacking_argument(gate.call) else { return Ok(()) };
    let tool = quoted(&gate.call.tool);
    Err(NotChecked(format!("the `input` of {tool} has no {argument}, so the call was not checked")))
}

/// What the gate reads for this tool and does not find, as a message words it.
fn lacking_argument(call: &Call) -> Option<&'static str> {
    if call.is_shell_tool() && call.command_line().is_none() {
        return Some("`command`");
    }
    if call.is_file_tool() && call.file().is_none() {
        return Some("`file_path`");
    }
    if texts::is_publishing_tool(&call.tool) && !call.input.is_object() {
        return Some("arguments");
    }
    let lacks_text = |key: &str| !call.input[key].is_string();
    // Of the files that a tool writes, only Markdown has claims.
    let lacks_edit = || call.file().is_some_and(texts::is_markdown) && patch::edits(call).is_empty();
    match call.tool.as_str() {
        "Write" if lacks_edit() => Some("`content`"),
        "Edit" | "MultiEdit" | "StrReplace" if lacks_edit() => Some("`old_string` with a `new_string`"),
        "apply_patch" if !patch::names_a_file(call) => Some("patch that names a file"),
        "ExitPlanMode" if lacks_text("plan") => Some("`plan`"),
        _ => None,
    }
}
