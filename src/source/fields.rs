//! Typed values out of a [`Node`] tree. An error is noted and reading goes on, so that all are reported at once.

use super::tree::Member;
use super::{Node, ParseError, Span, Value};
use crate::limits::{MAX_EXACT_INTEGER, MAX_FINDINGS_PER_CODE};
use crate::util::suggest::{nearest, suggest};
use crate::util::wording::{listed, quoted, thousands};

/// A node, and the key by which messages call it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    key: &'a str,
    is_item: bool,
    pub node: &'a Node<'a>,
}

impl<'a> Field<'a> {
    pub(crate) fn root(node: &'a Node<'a>) -> Self {
        Self { key: "", is_item: false, node }
    }

    pub(crate) fn span(&self) -> Span {
        self.node.span
    }

    /// A member, if this is an object that has it.
    pub(crate) fn get(&self, key: &'a str) -> Option<Self> {
        self.node.get(key).map(|node| Self { key, is_item: false, node })
    }

    /// The keys and values, if this is an object.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.node.members().map(|(key, node)| (key, Self { key, is_item: false, node }))
    }

    pub(crate) fn is_empty_list(&self) -> bool {
        matches!(&self.node.value, Value::List(items) if items.is_empty())
    }

    fn subject(&self) -> String {
        match (self.key, self.is_item) {
            ("", _) => "the document".to_owned(),
            (key, true) => format!("an item of {}", quoted(key)),
            (key, false) => quoted(key),
        }
    }
}

/// The members of an object.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    /// What the object is, with its article: "a transition".
    what: &'static str,
    members: &'a [Member<'a>],
    known: &'a [&'a str],
    pub span: Span,
}

impl<'a> Fields<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<Field<'a>> {
        let member = self.members.iter().find(|member| member.key == key)?;
        Some(Field { key: &member.key, is_item: false, node: &member.node })
    }

    fn unknown(&self) -> impl Iterator<Item = &'a Member<'a>> {
        self.members.iter().filter(|member| !self.known.contains(&member.key.as_ref()))
    }

    /// The key that an unknown one is a slip for, unless the object has that key too.
    fn meant_by(&self, unknown: &str) -> Option<&'a str> {
        let near = nearest(unknown, self.known.iter().copied())?;
        if self.get(near).is_some() { None } else { Some(near) }
    }

    /// Whether `key` is absent only because it is misspelt, which is reported as an unknown key.
    pub(crate) fn misspells(&self, key: &str) -> bool {
        self.unknown().take(MAX_FINDINGS_PER_CODE).any(|member| self.meant_by(&member.key) == Some(key))
    }
}

/// Collects the errors of one input.
#[derive(Default)]
pub(crate) struct ParseErrors {
    pub listed: Vec<ParseError>,
    /// How many more there were than a report lists.
    pub unlisted: u64,
    /// Keys that any object may have and that mean nothing.
    pub is_annotation: Option<fn(&str) -> bool>,
    /// Half a surrogate pair reads as U+FFFD. A log has one wherever a text was cut inside a character.
    pub mends_surrogates: bool,
}

impl From<ParseError> for ParseErrors {
    fn from(error: ParseError) -> Self {
        Self { listed: vec![error], ..Self::default() }
    }
}

impl ParseErrors {
    /// A collector under which half a surrogate pair is no error, as logs need.
    pub(crate) fn mending() -> Self {
        Self { mends_surrogates: true, ..Self::default() }
    }

    pub(crate) fn add(&mut self, error: impl FnOnce() -> ParseError) {
        if self.listed.len() < MAX_FINDINGS_PER_CODE {
            self.listed.push(error());
        } else {
            self.unlisted += 1;
        }
    }

    /// What was read, unless there was an error.
    pub(crate) fn finish<T>(self, value: T) -> Result<T, Self> {
        if self.listed.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Notes that `field` is not what it must be. It gives `None`, so that a caller can return its result.
    pub(crate) fn mismatch<T>(&mut self, field: Field, wanted: &str) -> Option<T> {
        self.add(|| {
            let message =
                format!("{} must be {wanted}, but it is {}", field.subject(), field.node.describe());
            ParseError::new(field.span(), message, format!("Write {wanted} here."))
        });
        None
    }

    /// An object that has no keys but the `known` ones.
    pub(crate) fn object<'a>(
        &mut self,
        field: Field<'a>,
        what: &'static str,
        known: &'a [&'a str],
    ) -> Option<Fields<'a>> {
        let Value::Object(members) = &field.node.value else {
            return self.mismatch(field, "an object");
        };
        let fields = Fields { what, members, known, span: field.span() };
        for member in fields.unknown() {
            if !self.is_annotation.is_some_and(|is_annotation| is_annotation(&member.key)) {
                self.unknown_key(&fields, member);
            }
        }
        Some(fields)
    }

    fn unknown_key(&mut self, fields: &Fields, member: &Member) {
        let annotate =
            if self.is_annotation.is_some() { " A key that starts with `_` is kept as a note." } else { "" };
        self.add(|| {
            let key = quoted(&member.key);
            let help = match fields.meant_by(&member.key) {
                Some(meant) => format!("Did you mean {}?", quoted(meant)),
                None => format!(
                    "The keys are {}.{annotate}",
                    fields.known.iter().map(|key| quoted(key)).collect::<Vec<_>>().join(", ")
                ),
            };
            ParseError::new(member.key_span, format!("{key} is not a key of {}", fields.what), help)
        });
    }

    pub(crate) fn required<'a>(&mut self, fields: &Fields<'a>, key: &str) -> Option<Field<'a>> {
        let field = fields.get(key);
        if field.is_none() && !fields.misspells(key) {
            self.add(|| {
                ParseError::new(
                    fields.span,
                    format!("{} needs `{key}`", fields.what),
                    format!("Add the key `{key}`."),
                )
            });
        }
        field
    }

    /// The items of a list; none if the field is absent or not a list.
    pub(crate) fn items<'a>(
        &mut self,
        field: Option<Field<'a>>,
    ) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let items = field.and_then(|field| match &field.node.value {
            Value::List(items) => Some(&items[..]),
            _ => self.mismatch(field, "a list"),
        });
        let key = field.map_or("", |field| field.key);
        items.unwrap_or_default().iter().map(move |node| Field { key, is_item: true, node })
    }

    /// A string that is not empty.
    pub(crate) fn name<'a>(&mut self, field: Field<'a>) -> Option<&'a str> {
        match &field.node.value {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => self.mismatch(field, "a name in double quotes"),
        }
    }

    pub(crate) fn flag(&mut self, field: Field) -> Option<bool> {
        match field.node.value {
            Value::Bool(flag) => Some(flag),
            _ => self.mismatch(field, "`true` or `false`"),
        }
    }

    pub(crate) fn integer(&mut self, field: Field) -> Option<i64> {
        field.node.integer().or_else(|| match field.node.value {
            Value::Number(number) if number.fract() == 0.0 => {
                self.mismatch(field, &format!("an integer within ±{}", thousands(MAX_EXACT_INTEGER as u64)))
            }
            _ => self.mismatch(field, "an integer"),
        })
    }

    /// The value that goes with one of a few fixed words.
    pub(crate) fn choice<T: Copy>(&mut self, field: Field, choices: &[(&str, T)]) -> Option<T> {
        let words = choices.iter().map(|(word, _)| *word);
        let Value::Text(text) = &field.node.value else {
            return self.mismatch(field, &listed(words.map(quoted), "or"));
        };
        let chosen = choices.iter().find(|(word, _)| word == text);
        if chosen.is_none() {
            self.add(|| {
                let message = format!("{} cannot be {}", field.subject(), quoted(text));
                ParseError::new(field.span(), message, suggest(text, words))
            });
        }
        chosen.map(|(_, value)| *value)
    }
}
