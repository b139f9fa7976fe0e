//! Shell lines as agents write them. Nothing is run.

mod effect;
mod invocation;
mod lexer;

pub(crate) use effect::{Effect, makes_git_branch};
pub(crate) use invocation::{Invocation, invocations};
pub(crate) use lexer::{Command, Link, commands, file_read_by};
