//! Reports on what builds leave behind: IR joined with compiled code, many kernels, diffs and gates.

pub mod compiled;
pub mod diff;
pub mod gates;
pub mod join;
mod matching;
pub mod merge;
mod names;
pub mod pairing;
pub mod query;
pub mod row;
pub mod select;
pub mod unknown;
