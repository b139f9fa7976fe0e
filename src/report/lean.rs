//! Reads our own types from their JSON, with little code, and with errors that name the key.
//!
//! serde_json's readers can also read each struct from a list, and inline their parser into every type. For the types
//! of all reports, that would be a tenth of the WebAssembly.

use std::fmt;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
};
use serde_json::Value;

use crate::util::suggest::suggest;
use crate::util::wording::{printable, quoted};

/// Enums must have only plain cases.
pub(crate) fn read<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    T::deserialize(Lean(json))
}

struct Lean<'a>(&'a Value);

/// What is wrong with a value. It never shows a string, which may be a key for an HMAC.
#[derive(Debug)]
pub(crate) struct Error {
    /// The innermost key that the value is under.
    key: Option<Box<str>>,
    /// Worded to follow the key.
    problem: String,
    help: Option<String>,
}

impl Error {
    #[cold]
    fn new(key: Option<&str>, problem: String, help: Option<String>) -> Self {
        Self { key: key.map(Into::into), problem, help }
    }

    pub(crate) fn help(&self) -> String {
        self.help.clone().unwrap_or_else(|| "Correct it.".to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.key.as_deref().map_or("it".to_owned(), quoted), self.problem)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(None, format!("cannot be used: {}", printable(&message.to_string())), None)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::new(Some(field), "is not a known key".to_owned(), Some(suggest(field, known.iter().copied())))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::new(None, format!("cannot be {}", quoted(word)), Some(suggest(word, known.iter().copied())))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(Some(field), "is missing".to_owned(), Some("Add it.".to_owned()))
    }
}

impl<'a> Lean<'a> {
    #[cold]
    fn is_no(&self, wanted: &str) -> Error {
        let found = match self.0 {
            Value::Null | Value::Bool(_) => format!("`{}`", self.0),
            Value::Number(number) => format!("the number {number}"),
            Value::String(_) => "a string".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
        };
        Error::new(
            None,
            format!("must be {wanted}, but it is {found}"),
            Some(format!("Write {wanted} here.")),
        )
    }

    fn text(&self) -> Result<&'a str, Error> {
        self.0.as_str().ok_or_else(|| self.is_no("a string"))
    }
}

struct Members<'a> {
    rest: serde_json::map::Iter<'a>,
    current: (&'a str, &'a Value),
}

impl<'a> MapAccess<'a> for Members<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.current = (key, value);
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let (key, value) = self.current;
        seed.deserialize(Lean(value)).map_err(|error| under_key(error, key))
    }
}

#[cold]
fn under_key(mut error: Error, key: &str) -> Error {
    error.key.get_or_insert_with(|| key.into());
    error
}

impl<'a> IntoDeserializer<'a, Error> for Lean<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for Lean<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor).map_err(de::Error::custom)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| self.is_no("`true` or `false`"))?)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.0.as_u64().ok_or_else(|| self.is_no("a positive integer"))?)
    }

    fn deserialize_i64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.0.as_i64().ok_or_else(|| self.is_no("an integer"))?)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(
            self.0.as_array().ok_or_else(|| self.is_no("a list"))?.iter().map(Lean),
        ))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let members = self.0.as_object().ok_or_else(|| self.is_no("an object"))?;
        visitor.visit_map(Members { rest: members.iter(), current: ("", self.0) })
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.text()?))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.text()?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 u8 u16 u32 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct identifier
    }
}
