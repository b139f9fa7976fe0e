//! Agents' session logs. One pass over a log gives its dialogue, which records quote, and its activity.

mod activity;
mod claude;
mod codex;
mod dialogue;
mod injected;
mod output;
mod reader;
mod reads;
#[cfg(test)]
mod tests;
mod timeline;
mod unwanted;

pub(crate) use activity::*;
pub(crate) use dialogue::{Dialogue, LoggedMessage, Speaker, is_absolute, resolve_path};
pub(crate) use reader::{ActivityReader, Contents, Host, Log, LogReader, Wanted};
pub(crate) use reads::{Reading, Reads, is_same_file};
