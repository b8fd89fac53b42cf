//! The `ldscope` command.

use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

/// Page faults take half of a run's time with the system's allocator. This one asks for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A run is short, and handing memory back as it ends would take a sixth of it.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    let args = std::env::args_os();
    ldscope::cli::run(args, &mut stdin(), &mut stdout(), &mut stderr()).into()
}
