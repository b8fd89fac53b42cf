//! Reads IR as people bring it: among clutter, or with its tail cut off. It says what it let pass.

mod clean;

use std::borrow::Cow;
use std::sync::Arc;

use super::parse::{Parsed, Tail};
use super::read_with;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::Module;
use crate::lexer::{Token, token_from};
use crate::source::{Source, Span};
use clean::{BANNER, Cleaner};

/// What is no part of the module, and was read as blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clutter {
    OddSpaces,
    CurlyQuotes,
    QuoteMarks,
    Fence,
    LineNumbers,
    DiffMarks,
    RemovedLines,
    Banner,
    HostCode,
}

/// A sign that what was read is not all there was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// Line numbers or a diff's hunks skip lines.
    Lines,
    /// A bundle has modules for further GPUs.
    OtherGpus,
    /// The text ends in the middle of an attribute group or a metadata node.
    UnfinishedLine,
}

/// How a text falls short of being one whole, clean module.
#[derive(Clone, Debug, Default)]
pub struct Flaws {
    /// Each kind, with its first line.
    pub clutter: Vec<(Clutter, u32)>,
    pub gaps: Vec<(Gap, u32)>,
    /// The first mention of each attribute group that is not defined.
    pub missing_groups: Vec<Span>,
    /// Likewise for metadata nodes, which then have no text and no operands.
    pub missing_nodes: Vec<Span>,
}

/// The source is the text that was read, to which the module's and the error's spans refer. Its
/// lines and columns are those of `text`. A text that LLVM can read is never changed.
pub fn read_paste(
    text: impl Into<Cow<'static, str>>,
) -> (Arc<Source>, InputResult<(Module, Flaws)>) {
    let mut source = Arc::new(Source::new(text));
    let mut outcome = read_lenient(&source, Flaws::default());
    if !outcome.as_ref().is_err_and(|error| error.kind != ErrorKind::Limit) {
        return (source, outcome);
    }
    let is_dump = source.text().contains(BANNER);
    let Cleaner { text, clutter, gaps } = Cleaner::clean(source.text());
    if let Cow::Owned(text) = text {
        source = Arc::new(Source::new(text));
        outcome = read_lenient(&source, Flaws { clutter, gaps, ..Flaws::default() });
    }
    let advise = |error: Box<InputError>| {
        match error.kind {
        ErrorKind::UndefinedName if is_dump => error.with_help(
            "this dump holds only a part of the module; `-print-module-scope -filter-print-funcs=KERNEL` prints it whole, and once",
        ),
        _ => error,
    }
    };
    (source, outcome.map_err(advise))
}

fn read_lenient(source: &Arc<Source>, flaws: Flaws) -> InputResult<(Module, Flaws)> {
    let Parsed { module, missing_groups, missing_nodes } = read_with(source, None, Tail::MayBeCut)?;
    if token_from(source.text(), 0).0 == Token::End {
        let error = InputError::new(ErrorKind::NotIr, Span::default(), "the input holds no IR");
        return Err(
            error.with_help("if a compiler was to write it, check that the compiler succeeded")
        );
    }
    Ok((module, Flaws { missing_groups, missing_nodes, ..flaws }))
}
