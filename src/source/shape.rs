//! Holds a document against a table that describes it, for formats whose rules are published as a schema.

use super::tree::Member;
use super::{Node, ParseError, Span, Value};
use crate::util::suggest::{nearest, suggest};
use crate::util::wording::{is_shortened, listed, quoted};

pub(crate) type Keys = &'static [(&'static str, Shape)];

pub(crate) enum Shape {
    /// A string that passes a test, and what such a string is called.
    Text(fn(&str) -> bool, &'static str),
    /// A string of 1 to so many characters, without the white space around it.
    Trimmed(usize),
    Choice(&'static [&'static str]),
    /// Any value that passes a test, and what such a value is called.
    Other(fn(&Node) -> bool, &'static str),
    /// An integer that is at least this.
    Integer(i64),
    /// A list of items of this shape, with the least and the most that it may have.
    List(&'static Shape, usize, usize),
    /// `accepts` tells which other keys there may be.
    Object {
        required: Keys,
        optional: Keys,
        accepts: fn(&str) -> bool,
    },
    /// An object with any keys, whose values all have this shape.
    Map(&'static Shape),
    /// One value of this shape, or a list of 1 to so many.
    OneOrList(&'static Shape, usize),
    OrNull(&'static Shape),
}

pub(crate) const TEXT: Shape = Shape::Text(|_| true, "a string");
pub(crate) const FILLED: Shape = Shape::Text(|text| !text.is_empty(), "a string that is not empty");
pub(crate) const TEXTS: Shape = Shape::List(&TEXT, 0, usize::MAX);
pub(crate) const FLAG: Shape = Shape::Other(|node| matches!(node.value, Value::Bool(_)), "`true` or `false`");
pub(crate) const FRACTION: Shape = Shape::Other(
    |node| node.number().is_some_and(|number| (0.0..=1.0).contains(&number)),
    "a number from 0 to 1",
);

/// An object that may have no other keys.
pub(crate) const fn closed(required: Keys, optional: Keys) -> Shape {
    Shape::Object { required, optional, accepts: |_| false }
}

/// An object that may have any other keys.
pub(crate) const fn open(required: Keys, optional: Keys) -> Shape {
    Shape::Object { required, optional, accepts: |_| true }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    Missing,
    Unknown,
    Wrong,
}

/// One place where a document is not as described.
pub(crate) struct Violation {
    /// Keys joined by dots, with `[N]` for an item.
    pub path: String,
    pub flaw: Flaw,
    pub fault: ParseError,
}

/// Stands between what a message says a value must be and the value itself.
const BEFORE_VALUE: &str = ", but it is ";

impl Violation {
    /// Whether the message ends on a string that was too long to show in full.
    pub(crate) fn shows_shortened_value(&self) -> bool {
        self.flaw == Flaw::Wrong && is_shortened(&self.fault.message)
    }

    /// Cuts the message down to what the value must be.
    pub(crate) fn hide_value(&mut self) {
        if let Some(end) = self.fault.message.find(BEFORE_VALUE) {
            self.fault.message.truncate(end);
        }
    }
}

/// Every violation, in the order of the text.
pub(crate) fn violations(root: &Node, shape: &Shape, visit: &mut dyn FnMut(Violation)) {
    Validator { path: String::new(), visit }.node(root, shape);
}

struct Validator<'a> {
    path: String,
    visit: &'a mut dyn FnMut(Violation),
}

impl Shape {
    fn name(&self) -> String {
        match *self {
            Self::Text(_, name) | Self::Other(_, name) => name.to_owned(),
            Self::Choice(words) if words.len() > 7 => format!("one of {}", words.join(", ")),
            Self::Choice(words) => listed(words.iter().map(|word| quoted(word)), "or"),
            Self::Integer(least) => format!("an integer of {least} or more"),
            Self::List(_, 0, usize::MAX) => "a list".to_owned(),
            Self::List(_, 0, most) => format!("a list of at most {most}"),
            Self::List(_, least, usize::MAX) => format!("a list of at least {least}"),
            Self::List(_, least, most) if least == most => format!("a list of {least}"),
            Self::List(_, least, most) => format!("a list of {least} to {most}"),
            Self::Trimmed(most) => format!("a string of 1 to {most} characters"),
            Self::OneOrList(shape, most) => format!("{} or a list of 1 to {most}", shape.name()),
            Self::Object { .. } | Self::Map(_) => "an object".to_owned(),
            Self::OrNull(shape) => format!("{} or `null`", shape.name()),
        }
    }
}

impl Validator<'_> {
    fn node(&mut self, node: &Node, shape: &Shape) {
        if self.fits(node, shape) {
            return;
        }
        let near = match (shape, &node.value) {
            (Shape::Choice(words), Value::Text(text)) => {
                nearest(text, words.iter().copied()).map(|near| format!("Did you mean {}?", quoted(near)))
            }
            (Shape::Text(..) | Shape::Trimmed(_) | Shape::Choice(_), Value::Number(_)) => {
                Some("Put it in double quotes.".to_owned())
            }
            (Shape::Trimmed(most), Value::Text(text)) if text.len() > *most => {
                Some(format!("It has {}. Shorten it.", text.trim().chars().count()))
            }
            _ => None,
        };
        let subject = if self.path.is_empty() { "the document".to_owned() } else { quoted(&self.path) };
        let message = format!("{subject} must be {}{BEFORE_VALUE}{}", shape.name(), node.describe());
        self.note(Flaw::Wrong, node.span, message, near.unwrap_or_else(|| "Correct the value.".to_owned()));
    }

    /// Whether the node itself is as described. Violations inside it are reported on the way.
    fn fits(&mut self, node: &Node, shape: &Shape) -> bool {
        match (shape, &node.value) {
            (Shape::Text(test, _), Value::Text(text)) => test(text),
            (Shape::Choice(words), Value::Text(text)) => words.contains(&text.as_ref()),
            (Shape::Trimmed(most), Value::Text(text)) => (1..=*most).contains(&text.trim().chars().count()),
            (Shape::OneOrList(one, most), Value::List(_)) => self.fits(node, &Shape::List(one, 1, *most)),
            (Shape::OneOrList(one, _), _) => self.fits(node, one),
            (Shape::Map(shape), Value::Object(members)) => {
                for member in members {
                    self.inside(&member.key, |this| this.node(&member.node, shape));
                }
                true
            }
            (Shape::Other(test, _), _) => test(node),
            (Shape::Integer(least), _) => node.integer().is_some_and(|value| value >= *least),
            (Shape::OrNull(_), Value::Null) => true,
            (Shape::OrNull(shape), _) => self.fits(node, shape),
            (Shape::List(item_shape, least, most), Value::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.inside(&format!("[{index}]"), |this| this.node(item, item_shape));
                }
                (*least..=*most).contains(&items.len())
            }
            (Shape::Object { required, optional, accepts }, Value::Object(members)) => {
                self.object(node, members, [required, optional], *accepts);
                true
            }
            _ => false,
        }
    }

    fn object(
        &mut self,
        node: &Node,
        members: &[Member],
        [required, optional]: [Keys; 2],
        accepts: fn(&str) -> bool,
    ) {
        let known = || required.iter().chain(optional);
        for (key, shape) in required.iter().filter(|(key, _)| node.get(key).is_none()) {
            self.inside(key, |this| {
                this.note(
                    Flaw::Missing,
                    node.span,
                    format!("{} is missing", quoted(&this.path)),
                    format!("Add it, as {}.", shape.name()),
                );
            });
        }
        for member in members {
            self.inside(&member.key, |this| match known().find(|(key, _)| *key == member.key) {
                Some((_, shape)) => this.node(&member.node, shape),
                None if accepts(&member.key) => {}
                None => {
                    let help = suggest(&member.key, known().map(|(key, _)| *key));
                    this.note(
                        Flaw::Unknown,
                        member.key_span,
                        format!("{} is not a known key", quoted(&this.path)),
                        help,
                    );
                }
            });
        }
    }

    /// Runs `check` with a key or an index added to the path.
    fn inside(&mut self, part: &str, check: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        if length > 0 && !part.starts_with('[') {
            self.path.push('.');
        }
        self.path += part;
        check(self);
        self.path.truncate(length);
    }

    fn note(&mut self, flaw: Flaw, span: Span, message: String, help: String) {
        (self.visit)(Violation {
            path: self.path.clone(),
            flaw,
            fault: ParseError::new(span, message, help),
        });
    }
}
