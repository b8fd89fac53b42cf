//! Tests that run on the host, through the public API and the command line.
#![cfg(not(target_arch = "wasm32"))]

mod advice;
mod atomics;
mod banks;
mod builds;
mod check;
mod cli;
mod command;
mod diagnostics;
mod explanations;
mod files;
mod inlining;
mod invariants;
mod launch;
mod memory;
mod mutations;
mod options;
mod pastes;
mod promotion;
mod reading;
mod recorded;
mod refused;
mod released;
mod releases;
mod report;
mod run;
