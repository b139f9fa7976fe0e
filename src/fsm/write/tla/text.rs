//! Names from a model as strings and comments of TLA+, and the layout of its lists.

use crate::fsm::write::export::on_one_line;

/// No name gives this string, since a name's own braces are escaped.
pub(super) const INACTIVE: &str = "\"{inactive}\"";

/// A string that no other name gives. TLC tells states apart by one byte of each character, so all but ASCII is
/// written by its number, as in `{5F85}`.
pub(super) fn string(name: &str) -> String {
    let mut text = String::from('"');
    for mark in name.chars() {
        match mark {
            '"' | '\\' => text.extend(['\\', mark]),
            ' '..='~' if mark != '{' => text.push(mark),
            _ => text += &format!("{{{:X}}}", u32::from(mark)),
        }
    }
    text + "\""
}

/// A comment of one line, in which nothing opens or closes another comment.
pub(super) fn comment(text: &str) -> String {
    format!("\\* {}", on_one_line(text).replace("(*", "( *").replace("*)", "* )"))
}

/// `a, b, c`
pub(super) fn with_commas(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    Vec::from_iter(items.into_iter().map(Into::into)).join(", ")
}

/// The definition of a name as all of some formulas.
pub(super) fn conjunction(name: &str, parts: &[String]) -> String {
    list(name, "/\\", "TRUE", parts)
}

/// The definition of a name as any of some formulas.
pub(super) fn disjunction(name: &str, parts: &[String]) -> String {
    list(name, "\\/", "FALSE", parts)
}

fn list(name: &str, bullet: &str, if_empty: &str, parts: &[String]) -> String {
    match parts {
        [] => format!("{name} == {if_empty}"),
        [only] => format!("{name} == {only}"),
        _ => {
            format!("{name} =={}", String::from_iter(parts.iter().map(|part| format!("\n  {bullet} {part}"))))
        }
    }
}
