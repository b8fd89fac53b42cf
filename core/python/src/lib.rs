//! The command line, in Python's own process. The package `ldscope` puts types on it.

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    /// Runs a command on the process's own streams, and returns its exit status.
    #[pyfunction]
    fn main(python: Python, arguments: Vec<OsString>) -> u8 {
        python.detach(|| ldscope::cli::main(arguments))
    }

    /// Returns a command's exit status, its output and its messages.
    #[pyfunction]
    fn capture(python: Python, arguments: Vec<OsString>) -> (u8, Vec<u8>, Vec<u8>) {
        python.detach(|| ldscope::cli::capture(arguments))
    }
}
