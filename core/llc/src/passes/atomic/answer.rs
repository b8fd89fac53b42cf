//! All that is known of one atomic on one target. GPUs with equal answers share a verdict.

use super::decide::{Check, needs_denormal_waiver};
use super::facts::{Facts, Form, Operation, Promises, ValueKind};
use super::fix::{Change, could_be_native, families_with_instruction, smallest_fixes};
use super::lowering::{AtomicLowering, End};
use super::retry::Retry;
use super::select::{Failure, Mechanism, Selection, would_be_native};
use super::target::AtomicBackend;
use ldscope_gpu::Llvm;
use ldscope_gpu::atomics::Caches;
use ldscope_ir::{AddrSpace, RmwOp};

#[derive(PartialEq)]
pub enum Answer {
    Modelled(Box<Modelled>),
    NotModelled(Gap),
}

/// Why ldscope has no answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gap {
    UnknownGpu,
    NewOperation,
    /// `"target-features"` claim an instruction that the GPU lacks.
    ForeignFeatures,
    Region,
    Intrinsic,
    /// A single `cmpxchg`, in a function that is called from a loop.
    CallerMayRetry,
}

#[derive(PartialEq)]
pub struct Modelled {
    pub llvm: Llvm,
    pub lowering: AtomicLowering,
    pub selection: Result<Selection, Failure>,
    /// Whether the instruction flushes denormals whatever the function's mode.
    pub flushes_denormals: bool,
    /// Whether promising no private memory would remove the tests of the address.
    pub checks_are_avoidable: bool,
    pub fixes: Vec<Vec<Change>>,
    /// Whether the loop would go if nothing read the result, and every promise were made.
    pub native_without_result: bool,
    /// For a loop with no fix, the families of GPUs on which it can be native.
    pub native_on: Vec<&'static str>,
    /// Whether the release knows the GPU only in part.
    pub is_unfinished: bool,
    /// For a scalar 16-bit float add, what the same add of a pair would be.
    pub packed: Option<Prospect>,
    /// For a hand-written loop, what the `atomicrmw` that does the same would be.
    pub builtin: Option<Builtin>,
    /// Whether it is native though LLVM 22 knows memory on which the instruction fails, and
    /// nothing in the input rules that memory out.
    pub is_unguarded: bool,
}

/// The `atomicrmw` that does what a hand-written loop does.
#[derive(Clone, PartialEq)]
pub struct Builtin {
    pub op: RmwOp,
    pub prospect: Prospect,
    /// Whether the prospect holds only if nothing reads the old value.
    pub drops_result: bool,
}

/// What would become of an atomic that the user could write instead.
#[derive(Clone, PartialEq)]
pub enum Prospect {
    /// On any memory.
    Native,
    /// After these changes, the smallest that do it, and only on some memory.
    NativeAfter(Vec<Change>),
    Loop,
}

/// All that an answer depends on.
#[derive(PartialEq, Eq, Hash)]
pub struct Question {
    pub facts: Facts,
    pub lowering: AtomicLowering,
    pub retry: Option<Retry>,
    pub target: AtomicBackend,
}

impl Question {
    pub fn answer(&self) -> Answer {
        let &Self { facts, ref lowering, retry, target } = self;
        let mut selection = Selection::of(lowering, target);
        let honest = AtomicBackend { gpu: target.gpu.without_claims(), ..target };
        if facts.is_newer_than_llvm_22() {
            return Answer::NotModelled(Gap::NewOperation);
        } else if selection == Err(Failure::Region) {
            return Answer::NotModelled(Gap::Region);
        } else if honest != target && would_differ(facts, honest, target) {
            return Answer::NotModelled(Gap::ForeignFeatures);
        }
        let is = |selection: &Result<Selection, _>, outcome| {
            selection.as_ref().is_ok_and(|it| it.outcome == outcome)
        };
        if let (Ok(selection @ Selection { outcome: Mechanism::Native, .. }), Some(_)) =
            (&mut selection, retry)
        {
            selection.outcome = Mechanism::Loop;
        }
        let fixable = facts.operation != Operation::CmpXchg && is(&selection, Mechanism::Loop);
        let never_private =
            Facts { promises: Promises { no_private: true, ..facts.promises }, ..facts };
        let builtin = retry.and_then(|it| Some(Builtin::of(it.computes?, facts, honest)));
        let fixes = if fixable { smallest_fixes(facts, honest) } else { Vec::new() };
        let is_hopeless = is(&selection, Mechanism::Loop) && retry.is_none() && fixes.is_empty();
        Answer::Modelled(Box::new(Modelled {
            llvm: target.llvm,
            flushes_denormals: needs_denormal_waiver(&lowering.main_path().facts, target),
            checks_are_avoidable: matches!(
                lowering.end,
                End::Checked { why: Check::MayBePrivate, .. }
            ) && !matches!(
                AtomicLowering::of(never_private, target).end,
                End::Checked { .. }
            ),
            fixes,
            native_on: if is_hopeless {
                families_with_instruction(facts, target.llvm)
            } else {
                Vec::new()
            },
            native_without_result: (fixable || selection.is_err())
                && could_be_native(Facts { result_used: false, ..facts }, honest),
            packed: pair_of(facts).filter(|_| fixable).map(|pair| Prospect::of(pair, honest)),
            builtin,
            is_unfinished: target.gpu.caches == Caches::Gfx12_5 && !target.rules.completes_gfx12_5,
            is_unguarded: is(&selection, Mechanism::Native) && is_unguarded(facts, honest),
            lowering: lowering.clone(),
            selection,
        }))
    }
}

impl Answer {
    /// `None` if it is not modelled.
    pub fn selection(&self) -> Option<&Result<Selection, Failure>> {
        match self {
            Self::Modelled(modelled) => Some(&modelled.selection),
            Self::NotModelled(_) => None,
        }
    }
}

impl Builtin {
    /// It takes the loop's pointer, scope and ordering, and makes no promise about memory.
    fn of((op, value): (RmwOp, ValueKind), exchange: Facts, target: AtomicBackend) -> Self {
        let promises = Promises { no_private: exchange.promises.no_private, ..Promises::default() };
        let facts = Facts {
            operation: Operation::Rmw(op),
            value,
            promises,
            unsafe_attribute: false,
            ..exchange
        };
        let [used, unused] =
            [true, false].map(|result_used| Prospect::of(Facts { result_used, ..facts }, target));
        let drops_result = used == Prospect::Loop && unused != Prospect::Loop;
        Self { op, prospect: if drops_result { unused } else { used }, drops_result }
    }
}

impl Prospect {
    fn of(facts: Facts, target: AtomicBackend) -> Self {
        if !would_be_native(facts, target) {
            let advised = smallest_fixes(facts, target).into_iter().next();
            advised.map_or(Self::Loop, Self::NativeAfter)
        } else if is_unguarded(facts, target) {
            Self::NativeAfter(Vec::new())
        } else {
            Self::Native
        }
    }
}

fn would_differ(facts: Facts, one: AtomicBackend, other: AtomicBackend) -> bool {
    let [one, other] = [one, other].map(|target| {
        let lowering = AtomicLowering::of(facts, target);
        (Selection::of(&lowering, target).is_ok(), lowering)
    });
    one != other
}

/// The same add on two neighbouring values.
fn pair_of(facts: Facts) -> Option<Facts> {
    let value = match facts.value {
        ValueKind::Half => ValueKind::HalfPair,
        ValueKind::Bfloat => ValueKind::BfloatPair,
        _ => return None,
    };
    facts.is(RmwOp::FAdd).then_some(Facts { value, ..facts })
}

/// Asks the newest rules about the same operation, at device scope if it is an intrinsic.
fn is_unguarded(facts: Facts, target: AtomicBackend) -> bool {
    let mut written = Facts { form: Form::Instruction, idempotent: false, ..facts };
    written.promises.ignore_denormals = true;
    if facts.form == Form::BufferIntrinsic {
        written = Change::AgentScope.apply(written.in_space(AddrSpace::GLOBAL));
    }
    let newest = target.with_newest_rules();
    !would_be_native(written, newest) && could_be_native(written, newest)
}
