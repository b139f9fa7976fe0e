//! Reads our own types back from their JSON, with little code.
//!
//! serde_json's readers can also read each struct from a list, and inline their parser into every type. For the types
//! of all reports, that would be a tenth of the WebAssembly.

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Value};

/// Enums must have only plain cases.
pub(crate) fn read<T: DeserializeOwned>(json: &Value) -> Result<T, Error> {
    T::deserialize(Lean(json))
}

struct Lean<'a>(&'a Value);

impl<'a> Lean<'a> {
    #[cold]
    fn is_no(&self, wanted: &str) -> Error {
        Error::custom(format_args!("expected {wanted}"))
    }

    fn text(&self) -> Result<&'a str, Error> {
        self.0.as_str().ok_or_else(|| self.is_no("a string"))
    }
}

fn member<'a>((key, value): (&'a String, &'a Value)) -> (&'a str, Lean<'a>) {
    (key, Lean(value))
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
        self.0.deserialize_any(visitor)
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
        visitor.visit_map(MapDeserializer::new(
            self.0.as_object().ok_or_else(|| self.is_no("an object"))?.iter().map(member),
        ))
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
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct identifier
    }
}
