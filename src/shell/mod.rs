//! Shell lines as agents write them. Nothing is run.

mod lexer;

pub(crate) use lexer::{Command, commands, file_read_by};
