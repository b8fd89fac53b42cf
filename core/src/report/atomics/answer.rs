//! All that is known of one atomic on one GPU. GPUs with equal answers share a verdict.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::gpu::atomics::AtomicTarget;
use crate::passes::atomic::decide::{Check, needs_denormal_waiver};
use crate::passes::atomic::facts::{Facts, Operation};
use crate::passes::atomic::fix::{Change, could_be_native, smallest_fixes};
use crate::passes::atomic::llvm19;
use crate::passes::atomic::lowering::{AtomicLowering, End};
use crate::passes::atomic::select::{Failure, Release, Selection, select};
use crate::report::model::{AtomicOutcome, Llvm19Choice};

#[derive(PartialEq)]
pub enum Answer {
    Modelled(Box<Modelled>),
    NotModelled(Gap),
}

/// Why ldscope has no answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    UnknownGpu,
    NewOperation,
    /// `"target-features"` claim an instruction that the GPU lacks.
    ForeignFeatures,
    Region,
    Intrinsic,
}

#[derive(PartialEq)]
pub struct Modelled {
    pub lowering: AtomicLowering,
    pub selection: Result<Selection, Failure>,
    /// Whether the instruction flushes denormals whatever the function's mode.
    pub flushes_denormals: bool,
    /// Whether promising no private memory would remove the tests of the address.
    pub checks_are_avoidable: bool,
    pub fixes: Vec<Vec<Change>>,
    /// Whether the loop would go if nothing read the result, and every promise were made.
    pub native_without_result: bool,
    pub llvm19: Option<Result<Selection, Failure>>,
}

/// All that an answer depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct Question {
    pub facts: Facts,
    pub lowering: AtomicLowering,
    pub target: AtomicTarget,
    /// The atomic as LLVM 19 saw it, if that release is worth a comparison.
    pub in_llvm_19: Option<Facts>,
}

/// A module's atomics are of a few kinds, and finding a fix means trying many.
#[derive(Default)]
pub struct Answers(FxHashMap<Question, Rc<Answer>>);

impl Answers {
    pub fn to(&mut self, question: Question) -> Rc<Answer> {
        self.0.entry(question).or_insert_with_key(|question| Answer::to(question).into()).clone()
    }
}

impl Answer {
    fn to(&Question { facts, ref lowering, target, in_llvm_19 }: &Question) -> Self {
        let selection = select(lowering, target, Release::Llvm22);
        let honest = target.without_claims();
        if selection == Err(Failure::Region) {
            return Self::NotModelled(Gap::Region);
        } else if honest != target
            && AtomicLowering::of(facts, honest) != AtomicLowering::of(facts, target)
        {
            return Self::NotModelled(Gap::ForeignFeatures);
        }
        let fixable =
            facts.operation != Operation::CmpXchg && selection.as_ref().is_ok_and(|s| s.cas_loop);
        let mut never_private = facts;
        never_private.promises.no_private = true;
        let checked = |end: &End| matches!(end, End::Checked { .. });
        Self::Modelled(Box::new(Modelled {
            flushes_denormals: needs_denormal_waiver(&lowering.main_path().facts, target),
            checks_are_avoidable: matches!(
                lowering.end,
                End::Checked { why: Check::MayBePrivate, .. }
            ) && !checked(&AtomicLowering::of(never_private, target).end),
            fixes: if fixable { smallest_fixes(facts, honest) } else { Vec::new() },
            native_without_result: fixable
                && could_be_native(Facts { result_used: false, ..facts }, honest),
            llvm19: in_llvm_19.and_then(|facts| llvm19::choice(facts, target)),
            lowering: lowering.clone(),
            selection,
        }))
    }

    pub fn outcome(&self) -> (AtomicOutcome, Vec<String>) {
        match self {
            Self::Modelled(modelled) => outcome(&modelled.selection),
            Self::NotModelled(_) => (AtomicOutcome::NotModelled, Vec::new()),
        }
    }

    pub fn llvm19(&self) -> Option<Llvm19Choice> {
        let Self::Modelled(modelled) = self else {
            return None;
        };
        let (outcome, instructions) = outcome(modelled.llvm19.as_ref()?);
        let lost = outcome == AtomicOutcome::Native
            && modelled.selection.as_ref().is_ok_and(|s| s.cas_loop);
        Some(Llvm19Choice { outcome, instructions, lost })
    }
}

fn outcome(selection: &Result<Selection, Failure>) -> (AtomicOutcome, Vec<String>) {
    let Ok(selection) = selection else {
        return (AtomicOutcome::Unsupported, Vec::new());
    };
    let outcome = match (selection.cas_loop, selection.instructions.is_empty()) {
        (true, _) => AtomicOutcome::CasLoop,
        (false, false) => AtomicOutcome::Native,
        (false, true) => AtomicOutcome::Plain,
    };
    (outcome, selection.instructions.clone())
}
