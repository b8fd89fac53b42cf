//! Findings, and their wording. It reads no file.

pub mod present;
pub mod render;
pub mod report;
