//! An estimate of the memory that a module takes through all the stages, kept up while it is read.
//!
//! The figures are peak memory for each thing, measured on modules made of little else.

use super::Parser;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::lexer::Token;
use crate::source::Span;
use ldscope_base::limits::{MAX_IR_BYTES, MAX_LINES, MAX_MODULE_WEIGHT};
use ldscope_base::words::number;

const LINE: usize = 32;
/// For operands, parameters, fields and attachments.
const TOKEN: usize = 24;
const INSTRUCTION: usize = 160;
const GLOBAL: usize = 1500;
const CONSTANT: usize = 250;
const TYPE: usize = 300;
const NODE: usize = 100;

/// The estimate is made after so many tokens, which weigh little against the limit.
const TOKENS_PER_CHECK: usize = 1 << 12;

/// What the module's own tables cannot tell.
pub(super) struct Counts {
    lines: usize,
    tokens: usize,
    /// In the functions that have been read to their end.
    pub instructions: usize,
}

impl Counts {
    pub fn of(text: &str) -> InputResult<Self> {
        if text.len() > MAX_IR_BYTES {
            let most = MAX_IR_BYTES >> 20;
            return Err(too_large(format!("the text is larger than the limit of {most} MiB")));
        }
        match memchr::memchr_iter(b'\n', text.as_bytes()).count() {
            lines @ ..=MAX_LINES => Ok(Self { lines, tokens: 0, instructions: 0 }),
            _ => {
                let most = number(MAX_LINES as u64);
                Err(too_large(format!("the text has more than the limit of {most} lines")))
            }
        }
    }
}

impl Parser<'_> {
    /// Past the limit it skips to the end of the text, so that whatever is being read stops.
    #[inline]
    pub(super) fn count_token(&mut self) {
        self.counts.tokens += 1;
        if self.counts.tokens.is_multiple_of(TOKENS_PER_CHECK) && self.weight().is_err() {
            (self.token, self.span) = (Token::End, Span::at(self.text.len() as u32));
        }
    }

    #[cold]
    pub(super) fn weight(&self) -> InputResult<u64> {
        let (counts, module) = (&self.counts, &self.module);
        let parts = [
            (self.text.len(), 1),
            (counts.lines, LINE),
            (counts.tokens, TOKEN),
            (counts.instructions + self.body.insts.len(), INSTRUCTION),
            (module.globals.len(), GLOBAL),
            (module.consts.count(), CONSTANT),
            (module.types.count(), TYPE),
            (module.metadata.nodes.len(), NODE),
        ];
        match parts.into_iter().map(|(count, each)| count as u64 * each as u64).sum() {
            weight @ ..=MAX_MODULE_WEIGHT => Ok(weight),
            _ => Err(too_large(format!(
                "the module would take more memory than the limit of {} MiB",
                number(MAX_MODULE_WEIGHT >> 20)
            ))),
        }
    }
}

fn too_large(message: String) -> Box<InputError> {
    InputError::new(ErrorKind::Limit, Span::default(), message).with_help(
        "compile fewer kernels in one file, or with `-gline-tables-only` in place of `-g`",
    )
}
