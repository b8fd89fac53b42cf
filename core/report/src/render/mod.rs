//! Writes a report's presentation as text or Markdown.

pub mod check;
pub mod markdown;
pub mod remarks;
pub mod text;
