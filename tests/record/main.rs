//! Decision records, through the core's public functions.

mod adoption;
mod asides;
mod cases;
mod claude;
mod codex;
mod fields;
mod links;
mod parts;
mod printout;
mod quotes;
mod reasons;
mod rules;
mod secrets;
mod store;
mod support;
mod taken_back;
