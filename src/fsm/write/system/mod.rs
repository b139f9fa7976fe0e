//! A system as JSON, as a diagram or as tables.
//!
//! All three are written from the system's document, in which constants and copies are not yet spelt out.

mod declarations;
mod diagram;
mod labels;
mod names;
mod normal_form;
mod printer;
mod read_back;
mod syntax;
mod tables;

use serde_json::Value;

pub(super) use self::diagram::diagram;
use self::names::Names;
pub(super) use self::normal_form::normal_form;
use self::printer::{Printer, Style};
pub(super) use self::tables::tables;

/// A system that is being written as a diagram or as tables.
struct Sketch<'a> {
    /// In its normal form.
    document: &'a Value,
    names: Names<'a>,
    is_table: bool,
    /// It has none of the niceties that some names could turn into something else: headings, and invariants in words.
    is_plain: bool,
}

impl<'a> Sketch<'a> {
    fn machines(&self) -> &'a [Value] {
        list(&self.document["machines"])
    }

    /// For the text of one machine, or for that which is outside them all.
    fn printer(&self, machine: Option<usize>) -> Printer<'_> {
        Printer {
            scope: self.names.scope(machine),
            style: Style { is_sketch: true, has_words: self.is_table },
        }
    }
}

/// The items of a list that may be missing.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string that may be missing.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// JSON also lets a whole number be written as `2.0`.
fn integer(value: &Value) -> Option<i64> {
    value.as_i64().or(value.as_f64().map(|number| number as i64))
}
