//! A control-flow graph as a Mermaid flowchart.

use std::collections::HashSet;
use std::ops::Range;

use super::graph::{Edge, Graph, MAX_EDGES};
use crate::source::ParseError;
use crate::source::markdown::fences;
use crate::source::mermaid::{diagram_start, label};
use crate::util::wording::quoted;

/// Statements that say nothing about the flow.
const PASSED_OVER: &[&str] = &["end", "direction", "classDef", "class", "style", "linkStyle", "click"];
/// The brackets around a node's label. Of two that start alike, the longer comes first.
const SHAPES: &[(&str, &str)] = &[
    ("(((", ")))"),
    ("((", "))"),
    ("([", "])"),
    ("[[", "]]"),
    ("[(", ")]"),
    ("{{", "}}"),
    ("@{", "}"),
    ("[", "]"),
    ("(", ")"),
    ("{", "}"),
    (">", "]"),
];

/// Where the statements of a flowchart are: in the text itself, or in its first fenced block that is one.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let statements = |block: Range<usize>| {
        let (keyword, after) = diagram_start(text, block.clone())?;
        let direction = text[after..block.end].find([';', '\n', '\r']).map_or(block.end, |end| after + end);
        matches!(keyword, "flowchart" | "graph" | "flowchart-elk").then_some(direction..block.end)
    };
    statements(0..text.len()).or_else(|| fences(text).into_iter().find_map(|(_, block)| statements(block)))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    graph: Graph,
}

pub(super) fn read(text: &str, range: Range<usize>) -> Result<Graph, ParseError> {
    let mut parser = Parser { text: &text[..range.end], at: range.start, graph: Graph::default() };
    let mut subgraphs = Vec::new();
    loop {
        parser.skip(|mark| mark.is_whitespace() || mark == ';');
        let first = parser.rest().split([' ', '\t', ':', ';', '\r', '\n']).next().unwrap_or_default();
        match first {
            _ if parser.rest().is_empty() => {
                refuse_subgraph_edges(&subgraphs, &parser.graph)?;
                return Ok(parser.graph);
            }
            "subgraph" => {
                subgraphs.extend(
                    parser.rest()[first.len()..].trim_start().split([' ', '[', ';', '\r', '\n']).next(),
                );
                parser.skip_statement();
            }
            _ if first.starts_with("%%") || matches!(first, "accTitle" | "accDescr") => {
                parser.skip(|mark| !matches!(mark, '\n' | '\r'));
            }
            _ if PASSED_OVER.contains(&first) => parser.skip_statement(),
            _ => parser.chain()?,
        }
    }
}

/// An edge to or from a whole subgraph is an error, since it does not say which node it means.
fn refuse_subgraph_edges(subgraphs: &[&str], graph: &Graph) -> Result<(), ParseError> {
    let subgraphs: HashSet<&str> = subgraphs.iter().copied().collect();
    for edge in &graph.edges {
        for end in [edge.from, edge.to] {
            let id = graph.nodes[end].id.as_str();
            if subgraphs.contains(id) {
                let message = format!("{} is a subgraph, and no step", quoted(id));
                return Err(ParseError::new(edge.span, message, "Draw the edge to or from a node in it."));
            }
        }
    }
    Ok(())
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves past the characters that pass the test, and returns them.
    fn skip(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (start, rest) = (self.at, self.rest().trim_start_matches(test));
        self.at = self.text.len() - rest.len();
        &self.text[start..self.at]
    }

    /// Moves to the line's end, or to a semicolon that is in no label.
    fn skip_statement(&mut self) {
        loop {
            self.skip(|mark| !matches!(mark, '\n' | '\r' | ';' | '"' | '['));
            let Some((_, close)) = [("\"", '"'), ("[", ']')].into_iter().find(|(open, _)| self.eat(open))
            else {
                return;
            };
            self.skip(|mark| !matches!(mark, '\n' | '\r') && mark != close);
            self.eat("\"");
        }
    }

    /// Moves past spaces, and past the token if it comes next. Tells whether it did.
    fn eat(&mut self, token: &str) -> bool {
        self.skip(|mark| mark == ' ' || mark == '\t');
        let is_there = self.rest().starts_with(token);
        if is_there {
            self.at += token.len();
        }
        is_there
    }

    fn error(&self, wanted: &str) -> ParseError {
        let found = self.rest().split(['\n', '\r']).next().unwrap_or_default();
        let shown =
            if found.is_empty() { "the line ends".to_owned() } else { format!("found {}", quoted(found)) };
        ParseError::new(
            self.at..self.at + found.len(),
            format!("expected {wanted}, but {shown}"),
            "Write an edge such as `A{ok?} -->|yes| B[go on]`.",
        )
    }

    /// The text up to `close`, which does not count inside quotation marks.
    fn until(&mut self, close: &str) -> Result<String, ParseError> {
        let rest = self.rest();
        let quoted_part = rest
            .trim_start()
            .strip_prefix('"')
            .and_then(|inner| Some(rest.len() - inner.len() + inner.find('"')?))
            .unwrap_or(0);
        let line = rest[quoted_part..].split('\n').next().unwrap_or_default();
        let end = quoted_part
            + line.find(close).ok_or_else(|| self.error(&format!("a closing {}", quoted(close))))?;
        self.at += end + close.len();
        Ok(label(&rest[..end]))
    }

    /// Reads a statement such as `A & B --> C -->|no| D`.
    fn chain(&mut self) -> Result<(), ParseError> {
        let mut start = self.at;
        let mut sources = self.group()?;
        while self.goes_on() {
            let (label, directions) = self.link()?;
            let next_start = self.at;
            let targets = self.group()?;
            // Two groups give an edge for every pair. One edge over the limit is enough for the graph to be refused.
            for (&from, &to) in sources
                .iter()
                .flat_map(|from| targets.iter().map(move |to| (from, to)))
                .take(MAX_EDGES + 1 - self.graph.edges.len())
            {
                let edge = |(from, to)| Edge {
                    from,
                    to,
                    label: label.clone(),
                    place: None,
                    span: (start..self.text[..self.at].trim_end().len()).into(),
                };
                self.graph.edges.extend([(from, to), (to, from)].into_iter().take(directions).map(edge));
            }
            if self.graph.edges.len() > MAX_EDGES {
                self.at = self.text.len();
            }
            start = next_start;
            sources = targets;
        }
        Ok(())
    }

    /// Whether the statement has more to it.
    fn goes_on(&mut self) -> bool {
        self.skip(|mark| mark == ' ' || mark == '\t');
        self.rest().starts_with(|mark| !matches!(mark, ';' | '%' | '\n' | '\r'))
    }

    /// Reads one node, or several that are joined by `&`.
    fn group(&mut self) -> Result<Vec<usize>, ParseError> {
        let mut nodes = vec![self.node()?];
        while self.eat("&") {
            nodes.push(self.node()?);
        }
        Ok(nodes)
    }

    fn node(&mut self) -> Result<usize, ParseError> {
        self.skip(char::is_whitespace);
        let rest = self.rest();
        let is_in_id = |(at, mark): (usize, char)| {
            let is_followed = || rest[at + 1..].starts_with(char::is_alphanumeric);
            mark.is_alphanumeric()
                || mark == '_'
                || (matches!(mark, '-' | '.' | '/' | ':') && at > 0 && is_followed())
        };
        let length = rest
            .char_indices()
            .find(|&next| !is_in_id(next) || rest[next.0..].starts_with(":::"))
            .map_or(rest.len(), |(at, _)| at);
        if length == 0 {
            return Err(self.error("a node"));
        }
        let node = self.graph.node(&rest[..length]);
        self.at += length;
        if let Some(&(open, close)) = SHAPES.iter().find(|(open, _)| self.eat(open)) {
            let text = self.until(close)?;
            let text =
                if open == "@{" { text.split('"').nth(1) } else { Some(text.trim_matches(['/', '\\'])) };
            self.graph.nodes[node].label = text.map(str::to_owned);
        }
        if self.eat(":::") {
            self.skip(|mark| mark.is_alphanumeric() || mark == '_');
        }
        Ok(node)
    }

    /// Reads an arrow. Returns its label, and in how many directions it leads: 0 if it is only there for the layout.
    fn link(&mut self) -> Result<(Option<String>, usize), ParseError> {
        let is_two_way = self.eat("<");
        let is_stroke = |mark| matches!(mark, '-' | '=' | '.' | '~');
        let start = self.at;
        let stroke = self.skip(is_stroke);
        if stroke.len() < 2 {
            self.at = start;
            return Err(self.error("an arrow"));
        }
        let mut text = None;
        if matches!(stroke, "--" | "==" | "-.") && !self.eat_head() {
            text = Some(self.until(if stroke == "-." { ".-" } else { stroke })?);
            self.skip(is_stroke);
        }
        self.eat_head();
        if self.eat("|") {
            text = Some(self.until("|")?);
        }
        let directions = if stroke.starts_with('~') {
            0
        } else if is_two_way {
            2
        } else {
            1
        };
        Ok((text.filter(|text| !text.is_empty()), directions))
    }

    /// Moves past the head of an arrow: `>`, `o` or `x`. Tells whether there was one.
    fn eat_head(&mut self) -> bool {
        let is_there = matches!(self.rest().as_bytes(), [b'>', ..] | [b'o' | b'x', b' ' | b'|', ..]);
        if is_there {
            self.at += 1;
        }
        is_there
    }
}
