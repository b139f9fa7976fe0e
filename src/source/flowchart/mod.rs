//! The syntax of a Mermaid flowchart.

mod links;
mod nodes;

use std::collections::HashSet;
use std::ops::Range;

use super::ParseError;
use super::drawn_graph::{DrawnGraph, Link};
use super::mermaid::{diagram_start, shown};
use crate::limits::MAX_NESTING;
use crate::util::wording::quoted;

/// Statements that say only how the chart looks.
const LOOKS: &[&str] = &["direction", "classDef", "class", "style", "linkStyle", "click"];
const DIRECTIONS: &[&str] = &["TB", "TD", "BT", "LR", "RL", "BR", "<", ">", "^", "v"];

/// Where the statements of `text[block]` are, if it is a flowchart.
pub(crate) fn statements(text: &str, block: Range<usize>) -> Option<Range<usize>> {
    let (keyword, after) = diagram_start(text, block.clone())?;
    if !matches!(keyword, "flowchart" | "graph" | "flowchart-elk") {
        return None;
    }
    let rest = text[after..block.end].trim_start_matches(is_blank);
    let word = rest.split(|mark: char| mark.is_whitespace() || mark == ';').next().unwrap_or_default();
    let is_direction = DIRECTIONS.iter().any(|direction| direction.eq_ignore_ascii_case(word));
    let start = if is_direction { block.end - rest.len() + word.len() } else { after };
    Some(start..block.end)
}

fn is_line_end(mark: char) -> bool {
    matches!(mark, '\n' | '\r')
}

fn is_blank(mark: char) -> bool {
    mark.is_whitespace() && !is_line_end(mark)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    max_links: usize,
    graph: DrawnGraph,
    /// The subgraphs whose `end` has not come yet.
    open: Vec<usize>,
    /// The ids that links are given for styling, as in `A e1@--> B`.
    link_ids: HashSet<&'a str>,
}

/// Reads the [`statements`] of a flowchart. It stops as soon as there are more links than `max_links`.
pub(crate) fn parse(text: &str, range: Range<usize>, max_links: usize) -> Result<DrawnGraph, ParseError> {
    let mut parser = Parser {
        text: &text[..range.end],
        at: range.start,
        max_links,
        graph: DrawnGraph::for_text(range.len()),
        open: Vec::new(),
        link_ids: HashSet::new(),
    };
    loop {
        // In a Markdown quotation, each line starts with `>`.
        parser.skip(|mark| mark.is_whitespace() || mark == ';' || mark == '>');
        if parser.rest().is_empty() || parser.graph.links.len() > max_links {
            return Ok(parser.graph);
        }
        parser.statement()?;
    }
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past the characters that pass the test, and returns them.
    fn skip(&mut self, test: fn(char) -> bool) -> &'a str {
        let (start, rest) = (self.at, self.rest().trim_start_matches(test));
        self.at = self.text.len() - rest.len();
        &self.text[start..self.at]
    }

    /// Moves to the line's end, or to a semicolon that is in no label.
    fn skip_statement(&mut self) {
        loop {
            self.skip(|mark| !matches!(mark, '\n' | '\r' | ';' | '"' | '['));
            if self.eat("\"") {
                self.skip(|mark| !is_line_end(mark) && mark != '"');
                self.eat("\"");
            } else if self.eat("[") {
                self.skip(|mark| !is_line_end(mark) && mark != ']');
            } else {
                return;
            }
        }
    }

    /// Moves past spaces, and past the token if it comes next. Tells whether it did.
    fn eat(&mut self, token: &str) -> bool {
        self.skip(is_blank);
        let is_there = self.rest().starts_with(token);
        if is_there {
            self.at += token.len();
        }
        is_there
    }

    fn error(&self, wanted: &str) -> ParseError {
        let found = self.rest().split(is_line_end).next().unwrap_or_default();
        let shown =
            if found.is_empty() { "the line ends".to_owned() } else { format!("found {}", quoted(found)) };
        ParseError::new(
            self.at..self.at + found.len(),
            format!("expected {wanted}, but {shown}"),
            "Write an edge such as `A{ok?} -->|yes| B[go on]`.",
        )
    }

    /// Records that Mermaid would not read the next `length` bytes as they are read here.
    fn note_refused(&mut self, length: usize) {
        self.graph.first_refused.get_or_insert((self.at..self.at + length).into());
    }

    /// The text up to `close`, which does not count inside quotation marks or brackets.
    fn until(&mut self, close: &str) -> Result<&'a str, ParseError> {
        let rest = self.rest();
        let quoted_part = match rest.trim_start().strip_prefix('"') {
            Some(inner) => inner.find('"').map_or(0, |end| rest.len() - inner.len() + end + 1),
            None => 0,
        };
        // A quotation mark on a later line, with more of a label after it, is that of another label.
        if rest[..quoted_part].contains('\n')
            && !rest[quoted_part..].trim_start().starts_with([']', ')', '}', '|', '/', '\\', '-', '=', '.'])
        {
            return Err(self.error("a closing `\"`"));
        }
        let is_bracket = close.ends_with([']', ')', '}']);
        let (mut depth, mut is_later_line) = (0usize, false);
        for (at, mark) in rest[quoted_part..].char_indices() {
            let end = quoted_part + at;
            if depth == 0 && rest[end..].starts_with(close) {
                let is_bare =
                    quoted_part == 0 && (is_bracket || close == "|") && !self.text[..self.at].ends_with("@{");
                if is_bare && rest[..end].contains(['(', ')', '[', ']', '{', '}', '"', '|']) {
                    self.note_refused(end);
                }
                self.at += end + close.len();
                return Ok(&rest[..end]);
            }
            // A text may go on over lines, but one that is never closed must not swallow the statements below.
            if is_later_line && (matches!(mark, '[' | '(' | '{') || links::starts_link(&rest[end..])) {
                break;
            }
            match mark {
                '[' | '(' | '{' if is_bracket => depth += 1,
                ']' | ')' | '}' => depth = depth.saturating_sub(1),
                '\n' | '\r' if !is_bracket && close != "|" => break,
                '\n' | '\r' => is_later_line = true,
                _ => {}
            }
        }
        Err(self.error(&format!("a closing {}", quoted(close))))
    }

    fn statement(&mut self) -> Result<(), ParseError> {
        let rest = self.rest();
        let first = &rest[..nodes::id_length(rest)];
        let after = &rest[first.len()..];
        // A keyword with an arrow or an outline after it is meant as a node.
        let is_node = after.starts_with(['[', '(', '@'])
            || after.starts_with(":::")
            || after.trim_start_matches(is_blank).starts_with('&')
            || links::starts_link(after.trim_start_matches(is_blank).trim_start_matches(['o', 'x']));
        if rest.starts_with("%%{") {
            self.at += rest.find("}%%").ok_or_else(|| self.error("a closing `}%%`"))? + "}%%".len();
        } else if first == "accDescr" && after.trim_start().starts_with('{') {
            self.at += rest.find('}').ok_or_else(|| self.error("a closing `}`"))? + 1;
        } else if rest.starts_with("%%") || (["accTitle", "accDescr"].iter().any(|key| is_key(rest, key))) {
            self.skip(|mark| !is_line_end(mark));
        } else if is_node {
            self.chain()?;
        } else if first == "subgraph" {
            self.at += first.len();
            self.subgraph()?;
        } else if first == "end" {
            self.at += first.len();
            self.open.pop();
        } else if LOOKS.contains(&first) && after.starts_with(is_blank) {
            let start = self.at;
            self.skip_statement();
            // An arrow must not be lost in what looks like a style.
            if self.text[start..self.at]
                .split('"')
                .next()
                .is_some_and(|code| code.contains("->") || code.contains("=>"))
            {
                self.at = start;
                self.chain()?;
            }
        } else {
            self.chain()?;
        }
        Ok(())
    }

    /// Reads what follows `subgraph`: `id`, `id [Title]` or `A title`.
    fn subgraph(&mut self) -> Result<(), ParseError> {
        if self.open.len() == MAX_NESTING {
            return Err(self.error(&format!("at most {MAX_NESTING} levels of subgraphs")));
        }
        self.skip(is_blank);
        let start = self.at;
        let id = if self.eat("\"") {
            self.until("\"")?
        } else {
            self.skip(|mark| !matches!(mark, '\n' | '\r' | ';' | '[')).trim_end()
        };
        let id = id.split("%%").next().unwrap_or(id).trim_end();
        let subgraph = self.graph.mention(id, (start..self.at).into(), &self.open);
        self.graph.vertices[subgraph].is_subgraph = true;
        if self.eat("[") {
            self.graph.vertices[subgraph].label = Some(shown(self.until("]")?));
        }
        self.open.push(subgraph);
        self.skip_statement();
        Ok(())
    }

    /// Reads a statement such as `A & B --> C -->|no| D`.
    fn chain(&mut self) -> Result<(), ParseError> {
        let mut start = self.at;
        let mut sources = self.group()?;
        while self.goes_on() {
            let (label, direction) = self.link()?;
            let next_start = self.at;
            let targets = self.group()?;
            let span = (start..self.text[..self.at].trim_end().len()).into();
            for &from in &sources {
                for &to in &targets {
                    self.graph.spend(label.as_ref().map_or(0, String::len), span)?;
                    self.graph.links.push(Link { from, to, label: label.clone(), direction, span });
                    if self.graph.links.len() > self.max_links {
                        return Ok(());
                    }
                }
            }
            start = next_start;
            sources = targets;
        }
        Ok(())
    }

    /// Whether the statement has more to it. A link may stand at the start of the next line.
    fn goes_on(&mut self) -> bool {
        self.skip(is_blank);
        if links::starts_link(self.rest().trim_start()) {
            self.skip(char::is_whitespace);
        }
        self.rest().starts_with(|mark| !matches!(mark, ';' | '%' | '\n' | '\r'))
    }
}

/// Whether the text starts with `key:`.
fn is_key(text: &str, key: &str) -> bool {
    text.strip_prefix(key).is_some_and(|rest| rest.trim_start_matches(is_blank).starts_with(':'))
}
