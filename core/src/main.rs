//! The `ldscope` command.

mod allocator;

use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    let args = std::env::args_os();
    ldscope::cli::run(args, &mut stdin(), &mut stdout(), &mut stderr()).into()
}
