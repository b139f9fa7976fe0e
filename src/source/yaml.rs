//! One YAML document to a [`Node`] tree, with the scalars of YAML 1.2's core schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::json::report_duplicate_keys;
use super::tree::Member;
use super::{Node, ParseError, ParseErrors, Span, Value};
use crate::limits::MAX_NESTING;

/// How much anchors and aliases may copy, in values and bytes of text. A few lines can otherwise stand for gigabytes.
const MAX_COPIED: usize = 1 << 20;

/// Parses `text[range]`. Duplicate keys are errors that still leave a tree; a syntax error leaves none.
pub(crate) fn parse_yaml(text: &str, range: Range<usize>, errors: &mut ParseErrors) -> Option<Node<'static>> {
    let yaml = &text[range.clone()];
    let mut builder = Builder {
        events: Parser::new_from_str(yaml),
        cursor: Cursor { yaml, start: range.start, at: 0, line: 1, column: 0 },
        anchors: BTreeMap::new(),
        copied: 0,
        errors,
    };
    builder.document().map_err(|error| errors.add(|| error)).ok()
}

/// Turns the parser's lines and columns into offsets. They mostly come in order, so it goes on from the last.
struct Cursor<'a> {
    yaml: &'a str,
    start: usize,
    at: usize,
    line: usize,
    column: usize,
}

impl Cursor<'_> {
    fn offset(&mut self, marker: Marker) -> usize {
        let wanted = (marker.line(), marker.col());
        while (self.line, self.column) > wanted && self.at > 0 {
            let before = &self.yaml[..self.at];
            if self.column > 0 {
                self.at -= before.chars().next_back().map_or(0, char::len_utf8);
                self.column -= 1;
            } else {
                self.at -= if before.ends_with("\r\n") { 2 } else { 1 };
                self.column = self.yaml[..self.at]
                    .chars()
                    .rev()
                    .take_while(|character| !"\r\n".contains(*character))
                    .count();
                self.line -= 1;
            }
        }
        while (self.line, self.column) < wanted
            && let Some(character) = self.yaml[self.at..].chars().next()
        {
            self.at += if self.yaml[self.at..].starts_with("\r\n") { 2 } else { character.len_utf8() };
            if "\r\n".contains(character) {
                self.line += 1;
                self.column = 0;
            } else {
                self.column += 1;
            }
        }
        self.start + self.at
    }
}

struct Builder<'a, 'r> {
    events: Parser<'a, StrInput<'a>>,
    cursor: Cursor<'a>,
    anchors: BTreeMap<usize, Node<'static>>,
    copied: usize,
    errors: &'r mut ParseErrors,
}

impl<'a> Builder<'a, '_> {
    fn document(&mut self) -> Result<Node<'static>, ParseError> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (Event::StreamEnd, span) => {
                    return root
                        .ok_or_else(|| ParseError::new(span, "the input is empty", "Give a YAML document."));
                }
                (event, span) => match (self.node(event, span, 0)?, &root) {
                    (Node { value: Value::Null, .. }, _) => {}
                    (node, None) => root = Some(node),
                    (_, Some(_)) => {
                        return Err(ParseError::new(
                            span,
                            "a second YAML document starts here",
                            "Keep one to a file.",
                        ));
                    }
                },
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), ParseError> {
        match self.events.next() {
            Some(Ok((event, span))) => {
                let start = self.cursor.offset(span.start);
                Ok((event, (start..self.cursor.offset(span.end).max(start)).into()))
            }
            Some(Err(error)) => {
                let at = self.cursor.offset(*error.marker());
                let help = "Indent with spaces, and put text that has `: ` or `#` in double quotes.";
                Err(ParseError::new(
                    at..at,
                    format!("this is not YAML: {}", crate::util::wording::printable(error.info())),
                    help,
                ))
            }
            None => Ok((Event::StreamEnd, Span::default())),
        }
    }

    fn node(&mut self, event: Event<'a>, mut span: Span, depth: usize) -> Result<Node<'static>, ParseError> {
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_plain = style == ScalarStyle::Plain && tag.is_none();
                let typed = if is_plain { plain_scalar(&text) } else { None };
                (typed.unwrap_or_else(|| Value::Text(Cow::Owned(text.into_owned()))), anchor)
            }
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).ok_or_else(|| {
                    ParseError::new(span, "this alias is inside its own anchor", "Write the value out.")
                })?;
                (copy(node, span, depth, &mut self.copied)?.value, 0)
            }
            Event::SequenceStart(anchor, _) => (Value::List(self.children(&mut span, depth)?), anchor),
            Event::MappingStart(anchor, _) => {
                let members = members(self.children(&mut span, depth)?)?;
                report_duplicate_keys(&members, self.errors);
                (Value::Object(members), anchor)
            }
            _ => return Err(ParseError::new(span, "the YAML breaks off here", "Complete the document.")),
        };
        let node = Node { span, value };
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&node, span, depth, &mut self.copied)?);
        }
        Ok(node)
    }

    /// The nodes up to the end of a list or a mapping. `span` is made to end where the last of them does.
    fn children(&mut self, span: &mut Span, depth: usize) -> Result<Vec<Node<'static>>, ParseError> {
        if depth == MAX_NESTING {
            return Err(too_deep(*span));
        }
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, end) => {
                    // Only a closing bracket has a width.
                    if end.end > end.start {
                        span.end = end.end;
                    }
                    return Ok(children);
                }
                (event, start) => {
                    let child = self.node(event, start, depth + 1)?;
                    span.end = span.end.max(child.span.end);
                    children.push(child);
                }
            }
        }
    }
}

fn too_deep(span: Span) -> ParseError {
    ParseError::new(
        span,
        format!("mappings and lists are nested deeper than the limit of {MAX_NESTING}"),
        "Flatten this part of the document.",
    )
}

/// A copy of a node for use at `depth`, if that keeps to the limits.
fn copy(
    node: &Node<'static>,
    span: Span,
    depth: usize,
    copied: &mut usize,
) -> Result<Node<'static>, ParseError> {
    let mut pending = vec![(node, depth)];
    while let Some((node, depth)) = pending.pop() {
        *copied += 1 + node.text().map_or(0, str::len);
        if *copied > MAX_COPIED {
            let message = "anchors and aliases stand for more than the limit of 1 MiB";
            return Err(ParseError::new(span, message, "Use fewer of them."));
        }
        match &node.value {
            Value::List(_) | Value::Object(_) if depth == MAX_NESTING => return Err(too_deep(span)),
            Value::List(items) => pending.extend(items.iter().map(|item| (item, depth + 1))),
            Value::Object(members) => {
                *copied += members.iter().map(|member| member.key.len()).sum::<usize>();
                pending.extend(members.iter().map(|member| (&member.node, depth + 1)));
            }
            _ => {}
        }
    }
    Ok(node.clone())
}

fn members(keys_and_values: Vec<Node<'static>>) -> Result<Vec<Member<'static>>, ParseError> {
    let mut nodes = keys_and_values.into_iter();
    let mut members = Vec::new();
    while let Some((key, node)) = nodes.next().zip(nodes.next()) {
        let key_span = key.span;
        let key = match key.value {
            Value::Text(text) => text,
            Value::List(_) | Value::Object(_) => {
                return Err(ParseError::new(key_span, "a key must be text", "Put it in double quotes."));
            }
            _ => key.to_json().to_string().into(),
        };
        members.push(Member { key, key_span, node });
    }
    Ok(members)
}

/// What an unquoted scalar stands for, unless it is a string.
fn plain_scalar(text: &str) -> Option<Value<'static>> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ => text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number),
    }
}
