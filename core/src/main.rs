//! The `ldscope` command.

use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

/// With the system's allocator, page faults take half of a run's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let args = std::env::args_os();
    let width = console::Term::stdout().size_checked().map(|(_, columns)| columns);
    ldscope::cli::run(args, &mut stdin(), &mut stdout(), &mut stderr(), width).into()
}
