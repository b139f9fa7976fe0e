//! A model as text. Its JSON is a normal form, and a table or a diagram reads back as the same model.

mod export;
mod json;
mod layout;
mod promela;
mod quantities;
mod sketch;
mod system;
mod tla;

pub(super) use json::{document, json, number};
pub(super) use promela::{left_out_of_promela, promela};
pub(super) use tla::{left_out_of_tla, tla};

use super::model::Model;
use crate::source::ParseError;

/// An error says what a table cannot hold.
pub(super) fn table(model: &Model) -> Result<String, ParseError> {
    if model.document.is_some() { system::tables(model) } else { Ok(sketch::table(model)) }
}

/// An error says what a diagram cannot hold.
pub(super) fn mermaid(model: &Model) -> Result<String, ParseError> {
    if model.document.is_some() { system::diagram(model) } else { Ok(sketch::mermaid(model)) }
}
