//! Where something is, and what it is called.

use crate::report::places::place;
use ldscope_base::words::code;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name {
    pub symbol: String,
    /// In the source language; the symbol itself if that is not mangled.
    pub display: String,
}

impl Name {
    /// Ready for a sentence.
    pub fn code(&self) -> String {
        code(&self.display)
    }
}

/// A line of the input.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub line: u32,
    pub source: Option<SourceLocation>,
}

/// A place in the original source, from debug info.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SourceLocation {
    /// The file, as the compiler was given it.
    pub file: String,
    /// The line in that file.
    pub line: u32,
}

impl SourceLocation {
    /// `` `blur.hip:40` ``.
    pub fn code(&self) -> String {
        code(&format!("{}:{}", self.file, self.line))
    }
}

/// One call on the way from a kernel to a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CallStep {
    /// The symbol of the function called.
    pub function: String,
    /// Its name in the source language.
    pub display_name: String,
    /// The call's line.
    pub line: u32,
    /// Where the call came from.
    pub source: Option<SourceLocation>,
    /// True for a call that does not name the function, but that LLVM assumes may reach any whose
    /// address is taken: one through a pointer, to a declaration, or to inline assembly.
    pub indirect: bool,
    /// How many calls before this one are left out of a path that is too long to list.
    pub omitted_before: u32,
}

/// `line 12`, or ``line 12 (`blur.hip:40`)``.
impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&place(self.line, &self.source))
    }
}
