//! The syntax of Graphviz's DOT language. The crates that parse it do not say where in the text an edge is.

mod attributes;
mod parser;
mod tokens;

use std::ops::Range;

pub(in crate::fsm::notation) use self::parser::parse;
use self::tokens::{Tokens, is_id, unquoted};
use crate::fsm::notation::words::is_among;

/// What a graph says before its opening brace.
struct Header<'a> {
    keyword: &'a str,
    name: &'a str,
}

fn header<'a>(tokens: &mut Tokens<'a>) -> Option<Header<'a>> {
    let mut keyword = tokens.take();
    if keyword.eq_ignore_ascii_case("strict") {
        keyword = tokens.take();
    }
    if !is_among(keyword, &["digraph", "graph"]) {
        return None;
    }
    match tokens.take() {
        "{" => Some(Header { keyword, name: "" }),
        name if is_id(name) && tokens.take() == "{" => Some(Header { keyword, name }),
        _ => None,
    }
}

/// Where each graph of `text[block]` is, with the comments before it. The last has all that is left.
pub(in crate::fsm::notation) fn graphs(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let mut tokens = Tokens { rest: &text[block.clone()] };
    let (mut graphs, mut start) = (Vec::<Range<usize>>::new(), block.start);
    // A `digraph` whose name is damaged is still one.
    let is_digraph = tokens.clone().take() == "digraph" && tokens.rest.contains('{');
    while header(&mut tokens).is_some() {
        let mut depth = 1;
        while depth > 0 {
            match tokens.take() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "" => break,
                _ => {}
            }
        }
        let end = block.end - tokens.rest.len();
        graphs.push(start..end);
        start = end;
    }
    match graphs.last_mut() {
        Some(last) => last.end = block.end,
        None if is_digraph => graphs.push(block),
        None => {}
    }
    graphs
}

/// The name of the graph in `text[range]`, which is known even if the rest cannot be read.
pub(in crate::fsm::notation) fn name(text: &str, range: Range<usize>) -> String {
    header(&mut Tokens { rest: &text[range] }).map_or(String::new(), |header| unquoted(header.name))
}
