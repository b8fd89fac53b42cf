//! The `ldscope` command.

use std::process::ExitCode;

/// With the system's allocator, page faults take half of a run's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ldscope::cli::main(std::env::args_os()).into()
}
