//! Shell lines as agents write them. Nothing is run.

mod effect;
mod invocation;
mod lexer;

pub(crate) use effect::Effect;
pub(crate) use invocation::{Invocation, invocations};
pub(crate) use lexer::{Command, Link, commands, file_read_by};
