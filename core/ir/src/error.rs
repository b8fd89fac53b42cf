//! Why a text cannot be read as AMDGPU IR.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    UndefinedName,
    TypeMismatch,
    /// Well formed, but against one of LLVM's rules.
    Invalid,
    /// Past one of the [`limits`](ldscope_base::limits).
    Limit,
    /// Source code, bitcode, a log: not IR text at all, or IR still in a wrapper.
    NotIr,
    OtherTarget,
}

/// The message is a sentence fragment that marks code with backticks. It may quote the user's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub kind: ErrorKind,
    pub span: Span,
    pub message: String,
    /// What to do about it, where the message leaves that open.
    pub help: Option<String>,
}

/// Boxed, so that the parser's many small results stay in registers.
pub type InputResult<T> = Result<T, Box<InputError>>;

impl InputError {
    #[cold]
    pub fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { kind, span, message: message.into(), help: None })
    }

    pub fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}
