//! The `groundcheck` command on a real operating system.

mod native;
mod process;

use std::process::ExitCode;

fn main() -> ExitCode {
    groundcheck_cli::run(std::env::args_os(), &native::Native::new()).into()
}
