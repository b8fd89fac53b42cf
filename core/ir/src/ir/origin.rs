//! Where each line of a rewritten module comes from.

use serde::{Deserialize, Serialize};

use crate::source::Span;

/// The rewrite that added, changed or removed a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// LLVM's reader replaces an old intrinsic, or the command line a triple.
    Upgrade,
    Inline,
    /// ldscope adds what software lowering requires, because it was asked to.
    AsanEnable,
    AsanLayout,
    AsanAllocate,
    AsanPoison,
    AsanLookup,
    AsanRedirect,
    AsanCheck,
    AsanFree,
    /// A constant expression over LDS becomes instructions.
    ConstantExpression,
    /// Variables move into the structs that make up a kernel's frame.
    Frame,
    TableLookup,
    AtomicExpand,
    PromoteToRegisters,
    PromoteToLds,
}

impl Step {
    /// What the step's lines are for, in a word or two.
    pub fn label(self) -> &'static str {
        match self {
            Self::Upgrade => "upgrade",
            Self::Inline => "inlined",
            Self::AsanEnable => "enable sanitizer",
            Self::AsanLayout => "lay out",
            Self::AsanAllocate => "allocate",
            Self::AsanPoison => "poison",
            Self::AsanLookup => "look up",
            Self::AsanRedirect => "redirect",
            Self::AsanCheck => "check",
            Self::AsanFree => "free",
            Self::ConstantExpression => "constant expression",
            Self::Frame => "frame",
            Self::TableLookup => "table look-up",
            Self::AtomicExpand => "atomic expansion",
            Self::PromoteToRegisters => "to registers",
            Self::PromoteToLds => "to LDS",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// As the user wrote it. The printer copies these bytes.
    Source(Span),
    /// In place of what the user wrote there.
    Edited(Span, Step),
    /// New, because of what the user wrote there. For an inlined copy that is the line in the callee,
    /// and [`Module::inlined_at`](super::Module::inlined_at) has the calls that it came through.
    Added(Span, Step),
}

impl Origin {
    pub fn span(self) -> Span {
        match self {
            Self::Source(span) | Self::Edited(span, _) | Self::Added(span, _) => span,
        }
    }

    pub fn is_added(self) -> bool {
        matches!(self, Self::Added(..))
    }

    /// Records a change. An added line keeps the step that added it, which says what it is for.
    pub fn edit(&mut self, step: Step) {
        if !self.is_added() {
            *self = Self::Edited(self.span(), step);
        }
    }
}
