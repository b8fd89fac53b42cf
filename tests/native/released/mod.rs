//! Programs written against version 0.1.0 keep working: its Rust API, flags, JSON and codes.
//!
//! These tests may gain lines, but none may be changed or taken out.

mod api;
mod flags;
mod saved;
mod schema;

use crate::command::{Outcome, ldscope};

/// Runs a command line whose `.ll` files are in `tests/released`. Standard input holds `small.ll`.
fn call(line: &str) -> Outcome {
    let argument = |word: &str| match word.ends_with(".ll") {
        true => format!("{}/released/{word}", env!("CARGO_MANIFEST_DIR")),
        false => word.to_owned(),
    };
    let arguments: Vec<_> = line.split(' ').map(argument).collect();
    ldscope(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), SMALL)
}

const SMALL: &str = include_str!("../../released/small.ll");
