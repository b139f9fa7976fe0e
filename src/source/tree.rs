//! A parsed document in which every key and value knows its place.

use std::borrow::Cow;

use super::Span;
use crate::limits::MAX_EXACT_INTEGER;
use crate::util::wording::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub span: Span,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub node: Node<'a>,
}

/// Keys are short, and in WebAssembly a call to compare memory costs more than the comparing.
#[inline(always)]
pub(super) fn is_same_key(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.as_bytes().first() == other.as_bytes().first() && one == other
}

impl<'a> Node<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<&Node<'a>> {
        match &self.value {
            Value::Object(members) => {
                members.iter().find(|member| is_same_key(&member.key, key)).map(|member| &member.node)
            }
            _ => None,
        }
    }

    /// The value at keys joined by dots, such as `from.eidolon`.
    pub(crate) fn at(&self, path: &str) -> Option<&Node<'a>> {
        // By bytes, since `str::split` takes longer to set up than these short paths take to walk.
        match path.bytes().position(|byte| byte == b'.') {
            Some(dot) => self.get(&path[..dot])?.at(&path[dot + 1..]),
            None => self.get(path),
        }
    }

    pub(crate) fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path)?.text()
    }

    /// The place of a value, or else of the nearest object that should have had it.
    pub(crate) fn span_at(&self, path: &str) -> Span {
        let parent = || path.rsplit_once('.').map_or(self.span, |(parent, _)| self.span_at(parent));
        self.at(path).map_or_else(parent, |node| node.span)
    }

    /// The items of a list; none if there is no list.
    pub(crate) fn items_at(&self, path: &str) -> &[Node<'a>] {
        self.at(path).map_or(&[], Node::items)
    }

    pub(crate) fn items(&self) -> &[Node<'a>] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The keys and values of an object; none if this is no object.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, &Node<'a>)> {
        let members = if let Value::Object(members) = &self.value { &members[..] } else { &[] };
        members.iter().map(|member| (&*member.key, &member.node))
    }

    pub(crate) fn members_at(&self, path: &str) -> impl Iterator<Item = (&str, &Node<'a>)> {
        self.at(path).into_iter().flat_map(Node::members)
    }

    pub(crate) fn is_true(&self, path: &str) -> bool {
        self.flag_at(path) == Some(true)
    }

    /// The strings of a list.
    pub(crate) fn texts_at(&self, path: &str) -> impl Iterator<Item = &str> + Clone {
        self.items_at(path).iter().filter_map(Node::text)
    }

    pub(crate) fn flag_at(&self, path: &str) -> Option<bool> {
        if let Value::Bool(flag) = self.at(path)?.value { Some(flag) } else { None }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    /// The value if it is a whole number that every host holds exactly. `1.0` and `1e3` are.
    pub(crate) fn integer(&self) -> Option<i64> {
        match self.value {
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_EXACT_INTEGER as f64 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    /// The value as a message names it: "the string `x`", "a list".
    pub(crate) fn describe(&self) -> String {
        match &self.value {
            Value::Null => "`null`".to_owned(),
            Value::Bool(flag) => format!("`{flag}`"),
            Value::Number(number) => format!("the number {}", ryu_js::Buffer::new().format(*number)),
            Value::Text(text) if text.is_empty() => "an empty string".to_owned(),
            Value::Text(text) => format!("the string {}", quoted(text)),
            Value::List(items) if items.is_empty() => "an empty list".to_owned(),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
        }
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => self.integer().map_or_else(|| (*number).into(), Into::into),
            Value::Text(text) => text.as_ref().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (member.key.as_ref(), member.node.to_json())).collect()
            }
        }
    }
}

/// For a document that is put together from another notation.
impl<'a> Node<'a> {
    /// Every part of it has the same place.
    pub(crate) fn from_json(json: &serde_json::Value, span: Span) -> Self {
        let value = match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(flag) => Value::Bool(*flag),
            serde_json::Value::Number(number) => number.as_f64().map_or(Value::Null, Value::Number),
            serde_json::Value::String(text) => Value::Text(text.clone().into()),
            serde_json::Value::Array(items) => {
                Value::List(items.iter().map(|item| Self::from_json(item, span)).collect())
            }
            serde_json::Value::Object(members) => {
                return Self::object(
                    members.iter().map(|(key, value)| (key, Self::from_json(value, span))).collect(),
                    span,
                );
            }
        };
        Self { span, value }
    }

    pub(crate) fn list(items: Vec<Self>, span: Span) -> Self {
        Self { span, value: Value::List(items) }
    }

    pub(crate) fn object(members: Vec<(impl Into<String>, Self)>, span: Span) -> Self {
        let members = members.into_iter().map(|(key, node)| Member {
            key: key.into().into(),
            key_span: node.span,
            node,
        });
        Self { span, value: Value::Object(members.collect()) }
    }

    /// Joins two lists, or two objects with no key in common. `None` for any other two.
    pub(crate) fn absorb(&mut self, other: Self) -> Option<()> {
        let repeats = other.members().any(|(key, _)| self.get(key).is_some());
        match (&mut self.value, other.value) {
            (Value::List(items), Value::List(more)) => items.extend(more),
            (Value::Object(members), Value::Object(more)) if !repeats => members.extend(more),
            _ => return None,
        }
        Some(())
    }

    /// How many lists and objects are nested in each other.
    pub(crate) fn depth(&self) -> usize {
        let inner = self.items().iter().chain(self.members().map(|(_, node)| node));
        inner.map(|node| 1 + node.depth()).max().unwrap_or(0)
    }
}
