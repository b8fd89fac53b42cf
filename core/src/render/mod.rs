//! Writes a report's presentation as text or Markdown.

pub mod markdown;
#[cfg(feature = "cli")]
pub mod remarks;
#[cfg(feature = "cli")]
pub mod text;
