//! Why some bytes or some text are no instruction.

use std::fmt;

/// Its text is a sentence fragment that marks code with backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// With the first word.
    NoInstruction(u32),
    CutShort,
    OutsideCode,
    UnknownMnemonic(String),
    UndefinedSymbol(String),
    Expected {
        what: &'static str,
        found: String,
    },
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoInstruction(word) => write!(f, "`{word:#010x}` is no instruction of this GPU"),
            Self::CutShort => f.write_str("the code ends in the middle of an instruction"),
            Self::OutsideCode => f.write_str("there is no instruction at that address"),
            Self::UnknownMnemonic(name) => {
                write!(f, "`{name}` is no instruction that ldscope knows")
            }
            Self::UndefinedSymbol(name) => write!(f, "`{name}` is not defined in this file"),
            Self::Expected { what, found } if found.is_empty() => {
                write!(f, "expected {what} before the end of the line")
            }
            Self::Expected { what, found } => write!(f, "expected {what}, but found `{found}`"),
            Self::TooLarge => f.write_str("its code and data take more than 256 MiB"),
        }
    }
}

impl std::error::Error for Error {}
