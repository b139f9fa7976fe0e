//! A model as text. Its JSON is a normal form, and a table or a diagram reads back to the same one.

mod json;
mod promela;
mod sketch;

pub(super) use json::{document, json};
pub(super) use promela::{left_out_of_promela, promela};
pub(super) use sketch::{mermaid, table};
