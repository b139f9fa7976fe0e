//! Finds definitions by the keyword at the start of a line.

use super::{CLOJURE, SHELL};
use crate::code::outline::DefinitionKind::{self, Function, Variable};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::tokens::Tokens;

/// Defines the name after one of these keywords at the start of a line. It reaches over the lines that are indented
/// further, and the `end` or bracket after them.
pub(super) fn read_lines(reader: &mut Reader, keywords: &[(&str, DefinitionKind)]) {
    let tokens = reader.tokens;
    // The indentation, the position and the outer block of each definition that has not ended.
    let mut open: Vec<(usize, usize, Block)> = Vec::new();
    for at in (0..=tokens.list.len()).filter(|&at| tokens.starts_line(at)) {
        let is_last = at == tokens.list.len();
        let closes = tokens.is_end(at) || matches!(tokens.text(at), "end" | "{");
        let indentation = if is_last { 0 } else { tokens.indentation(at) + usize::from(closes) };
        while let Some((_, definition, outer)) = open.pop_if(|(own, ..)| *own >= indentation) {
            reader.outline.definitions[definition].extent.end = tokens.end(at - 1);
            reader.block = outer;
        }
        if let Some((name, kind)) = defined_name(tokens, at, keywords) {
            open.push((indentation, reader.outline.definitions.len(), reader.block));
            let name_end = whole_name_end(tokens, name);
            reader.define(&mut Head::empty(at), name, kind, name_end).name =
                tokens.text_of(name..name_end).to_owned();
            reader.block = reader.body(Content::Statements);
        }
    }
}

fn defined_name(
    tokens: &Tokens,
    start: usize,
    keywords: &[(&str, DefinitionKind)],
) -> Option<(usize, DefinitionKind)> {
    /// More modifiers than this are not stepped over.
    const MAX_MODIFIERS: usize = 4;
    let first = if tokens.syntax.is(&CLOJURE) && tokens.is(start, "(") { start + 1 } else { start };
    let mut at =
        (first..first + MAX_MODIFIERS).find(|&at| !tokens.syntax.modifiers.contains(&tokens.text(at)))?;
    if tokens.is(at, "let") && tokens.is(at + 1, "rec") {
        at += 1;
    }
    if tokens.syntax.is(&SHELL) && tokens.is_name(at) {
        let after = whole_name_end(tokens, at);
        match tokens.text(after) {
            "(" if tokens.is(after + 1, ")") => return Some((at, Function)),
            "=" if tokens.is_attached(after) && after == at + 1 => return Some((at, Variable)),
            _ => {}
        }
    }
    let &(_, kind) = keywords.iter().find(|(keyword, _)| tokens.is(at, keyword))?;
    // The `-` is that of Clojure's `defn-`.
    let mut name = if tokens.is_attached(at + 1) { tokens.skip(at + 1, "-") } else { at + 1 };
    if tokens.starts_line(name) {
        return None;
    }
    while matches!(tokens.text(name + 1), "." | ":")
        && tokens.is_attached(name + 1)
        && tokens.is_attached(name + 2)
        && tokens.is_name(name + 2)
    {
        name += 2;
    }
    if tokens.is_name(name) { Some((name, kind)) } else { None }
}

/// The end of a name that may have hyphens in it.
fn whole_name_end(tokens: &Tokens, name: usize) -> usize {
    let mut end = name + 1;
    while tokens.is(end, "-")
        && tokens.is_attached(end)
        && tokens.is_attached(end + 1)
        && tokens.is_name(end + 1)
    {
        end += 2;
    }
    end
}
