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
/// The longer of two that start alike comes first.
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
            _ if parser.rest().is_empty() => return without_edges_of(&subgraphs, parser.graph),
            "subgraph" => {
                subgraphs.extend(
                    parser.rest()[first.len()..].trim_start().split([' ', '[', ';', '\r', '\n']).next(),
                );
                parser.skip_statement();
            }
            _ if first.starts_with("%%") || matches!(first, "accTitle" | "accDescr") => {
                _ = parser.skip(|mark| !matches!(mark, '\n' | '\r'))
            }
            _ if PASSED_OVER.contains(&first) => parser.skip_statement(),
            _ => parser.chain()?,
        }
    }
}

/// An edge of a whole subgraph does not say which of its nodes it means.
fn without_edges_of(subgraphs: &[&str], graph: Graph) -> Result<Graph, ParseError> {
    let boxes: HashSet<&str> = subgraphs.iter().copied().collect();
    let ends =
        graph.edges.iter().flat_map(|edge| [edge.from, edge.to].map(|end| (edge.span, &graph.nodes[end].id)));
    let found = ends.into_iter().find(|(_, id)| boxes.contains(&***id));
    match found {
        Some((span, id)) => Err(ParseError::new(
            span,
            format!("{} is a subgraph, and no step", quoted(id)),
            "Draw the edge to or from a node in it.",
        )),
        None => Ok(graph),
    }
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (start, rest) = (self.at, self.rest().trim_start_matches(test));
        self.at = self.text.len() - rest.len();
        &self.text[start..self.at]
    }

    /// Up to a line's end, or a semicolon that is in no label.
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

    fn eat(&mut self, token: &str) -> bool {
        self.skip(|mark| mark == ' ' || mark == '\t');
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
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

    /// `A & B --> C -->|no| D`.
    fn chain(&mut self) -> Result<(), ParseError> {
        let (mut start, mut sources) = (self.at, self.group()?);
        while self.goes_on() {
            let (label, ways) = self.link()?;
            let (next_start, targets) = (self.at, self.group()?);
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
                self.graph.edges.extend([(from, to), (to, from)].into_iter().take(ways).map(edge));
            }
            if self.graph.edges.len() > MAX_EDGES {
                self.at = self.text.len();
            }
            (start, sources) = (next_start, targets);
        }
        Ok(())
    }

    fn goes_on(&mut self) -> bool {
        self.skip(|mark| mark == ' ' || mark == '\t');
        self.rest().starts_with(|mark| !matches!(mark, ';' | '%' | '\n' | '\r'))
    }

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

    /// Its label, and in how many directions it leads: none if it is only there for the layout.
    fn link(&mut self) -> Result<(Option<String>, usize), ParseError> {
        let is_two_way = self.eat("<");
        let is_stroke = |mark| matches!(mark, '-' | '=' | '.' | '~');
        let (start, stroke) = (self.at, self.skip(is_stroke));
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
        Ok((
            text.filter(|text| !text.is_empty()),
            if stroke.starts_with('~') { 0 } else { 1 + usize::from(is_two_way) },
        ))
    }

    fn eat_head(&mut self) -> bool {
        let is_there = matches!(self.rest().as_bytes(), [b'>', ..] | [b'o' | b'x', b' ' | b'|', ..]);
        self.at += usize::from(is_there);
        is_there
    }
}
