//! Dynamic Stack: the alloca or call that keeps LLVM from knowing a kernel's stack size.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::cycles::{self, Skipped};
use super::live::live_instructions;
use ldscope_ir::analysis::numbers::{Numbers, TablePlace};
use ldscope_ir::{
    Body, CastOp, ConstKind, GlobalId, GlobalKind, InstId, Linkage, Module, Op, Value,
};

/// Aliases and constant pointers can form a cycle.
const MAX_HOPS_TO_CALLEE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause<Callee = GlobalId> {
    VariableAlloca,
    AllocaOutsideEntry,
    IndirectCall,
    ExternalCall(Callee),
    /// The callee lacks `norecurse`, which is all that LLVM looks at.
    UnmarkedCallee(Callee, Recursion),
}

impl Cause {
    /// The same, with the callee as `name` gives it.
    pub fn map<Callee>(self, name: impl FnOnce(GlobalId) -> Callee) -> Cause<Callee> {
        match self {
            Self::VariableAlloca => Cause::VariableAlloca,
            Self::AllocaOutsideEntry => Cause::AllocaOutsideEntry,
            Self::IndirectCall => Cause::IndirectCall,
            Self::ExternalCall(callee) => Cause::ExternalCall(name(callee)),
            Self::UnmarkedCallee(callee, recursion) => {
                Cause::UnmarkedCallee(name(callee), recursion)
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recursion {
    CallsItself,
    /// It reaches a cycle of calls, or code that cannot be seen.
    Possible,
    Never,
}

/// A direct call to a function with a body.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub caller: GlobalId,
    pub inst: InstId,
    pub callee: GlobalId,
}

/// The nearest cause that a function reaches.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub cause: Cause,
    pub function: GlobalId,
    pub inst: InstId,
    /// How many calls lead to `function`.
    pub distance: u32,
    pub first_call: Option<Call>,
    pub last_call: Option<Call>,
}

pub struct Stacks {
    pub calls: Vec<Call>,
    findings: SecondaryMap<GlobalId, Option<Finding>>,
}

impl Stacks {
    pub fn new(module: &Module, address_taken: &[GlobalId]) -> Self {
        let findings = SecondaryMap::with_capacity(module.globals.len());
        let mut stacks = Self { calls: Vec::new(), findings };
        let mut calls_unknown_code = EntitySet::new();
        for (function, body) in module.bodies() {
            if stacks.scan(module, function, body) {
                calls_unknown_code.insert(function);
            }
        }
        stacks.find_unmarked_callees(module, calls_unknown_code.clone());
        let skipped = stacks.skipped_calls(module, address_taken, &calls_unknown_code);
        stacks.spread_to_callers(module, &skipped);
        stacks
    }

    pub fn finding(&self, function: GlobalId) -> Option<Finding> {
        self.findings[function]
    }

    /// The calls from `function` to its nearest cause.
    pub fn path(&self, function: GlobalId) -> impl Iterator<Item = Call> {
        let first_call = |function| self.findings[function]?.first_call;
        std::iter::successors(first_call(function), move |call| first_call(call.callee))
    }

    fn record(&mut self, function: GlobalId, inst: InstId, cause: Cause) {
        let finding =
            Finding { cause, function, inst, distance: 0, first_call: None, last_call: None };
        self.findings[function].get_or_insert(finding);
    }

    /// Records a function's own causes and its calls. Returns whether it calls unknown code.
    fn scan(&mut self, module: &Module, caller: GlobalId, body: &Body) -> bool {
        let candidates = candidates(module, caller, body);
        if candidates.is_empty() {
            return false;
        }
        let mut calls_unknown_code = false;
        for inst in live_instructions(module, caller, body) {
            if !candidates.contains(inst) {
                continue;
            }
            let cause = match (body[inst].op, callee(module, body, inst)) {
                (Op::Alloca(..), _) if has_fixed_count(module, caller, body, inst) => {
                    Cause::AllocaOutsideEntry
                }
                (Op::Alloca(..), _) => Cause::VariableAlloca,
                (_, Callee::Nothing) => continue,
                (_, Callee::Unknown) => Cause::IndirectCall,
                (_, Callee::Declared(callee)) => Cause::ExternalCall(callee),
                (_, Callee::Defined(callee)) => {
                    self.calls.push(Call { caller, inst, callee });
                    continue;
                }
            };
            calls_unknown_code |= matches!(cause, Cause::IndirectCall | Cause::ExternalCall(_));
            self.record(caller, inst, cause);
        }
        calls_unknown_code
    }

    fn find_unmarked_callees(&mut self, module: &Module, calls_unknown_code: EntitySet<GlobalId>) {
        let may_recurse = reaching_a_cycle(self.calls.iter(), calls_unknown_code);
        let mut calls_itself = EntitySet::new();
        calls_itself.extend(
            self.calls.iter().filter(|call| call.caller == call.callee).map(|call| call.caller),
        );
        for at in 0..self.calls.len() {
            let Call { caller, inst, callee } = self.calls[at];
            let is_new = self.findings[caller].is_none();
            if is_new && !module.has_attribute(module.globals[callee].attrs(), "norecurse") {
                let recursion = match (calls_itself.contains(callee), may_recurse.contains(callee))
                {
                    (true, _) => Recursion::CallsItself,
                    (false, true) => Recursion::Possible,
                    (false, false) => Recursion::Never,
                };
                self.record(caller, inst, Cause::UnmarkedCallee(callee, recursion));
            }
        }
    }

    fn skipped_calls(
        &self,
        module: &Module,
        address_taken: &[GlobalId],
        calls_unknown_code: &EntitySet<GlobalId>,
    ) -> Skipped {
        // Skipping a call can hide a cause only from a caller that has none of its own.
        let cyclic = reaching_a_cycle(self.calls.iter(), EntitySet::new());
        let could_hide =
            |call: &Call| cyclic.contains(call.callee) && self.findings[call.caller].is_none();
        if !self.calls.iter().any(could_hide) {
            return Skipped::default();
        }
        let mut taken = EntitySet::new();
        taken.extend(address_taken.iter().copied());
        let is_root = |&id: &GlobalId| !module.globals[id].linkage.is_local() || taken.contains(id);
        let calls = self.calls.iter().map(|call| (call.caller, call.callee));
        cycles::skipped_calls(calls, module.functions().filter(is_root), calls_unknown_code)
    }

    /// Searches breadth first from the causes, so that each function gets its nearest.
    fn spread_to_callers(&mut self, module: &Module, skipped: &Skipped) {
        let counts = |call: &&Call| !skipped.contains(&(call.caller, call.callee));
        let callers = by_callee(self.calls.iter().filter(counts));
        let found = module.functions().filter_map(|id| Some((id, self.findings[id]?)));
        let mut pending: VecDeque<_> = found.collect();
        while let Some((callee, below)) = pending.pop_front() {
            for &call in &callers[callee] {
                if self.findings[call.caller].is_none() {
                    let (first_call, last_call) = (Some(call), below.last_call.or(Some(call)));
                    let finding =
                        Finding { distance: below.distance + 1, first_call, last_call, ..below };
                    self.findings[call.caller] = Some(finding);
                    pending.push_back((call.caller, finding));
                }
            }
        }
    }
}

fn by_callee<'a>(calls: impl Iterator<Item = &'a Call>) -> SecondaryMap<GlobalId, Vec<Call>> {
    let mut callers: SecondaryMap<GlobalId, Vec<Call>> = SecondaryMap::new();
    calls.for_each(|&call| callers[call.callee].push(call));
    callers
}

/// Peels leaves off the call graph. What is left reaches a cycle, or a function in `stuck`.
fn reaching_a_cycle<'a>(
    calls: impl Iterator<Item = &'a Call> + Clone,
    mut stuck: EntitySet<GlobalId>,
) -> EntitySet<GlobalId> {
    let callers = by_callee(calls.clone());
    let mut open_calls: SecondaryMap<GlobalId, u32> = SecondaryMap::new();
    stuck.iter().for_each(|function| open_calls[function] = 1);
    calls.for_each(|call| open_calls[call.caller] += 1);
    let mut leaves: Vec<_> = callers.keys().filter(|&function| open_calls[function] == 0).collect();
    while let Some(leaf) = leaves.pop() {
        for call in &callers[leaf] {
            open_calls[call.caller] -= 1;
            if open_calls[call.caller] == 0 {
                leaves.push(call.caller);
            }
        }
    }
    stuck.extend(open_calls.iter().filter(|&(_, &open)| open > 0).map(|(function, _)| function));
    stuck
}

/// Whether an `alloca`'s count is a constant by the time that code is generated.
fn has_fixed_count(module: &Module, function: GlobalId, body: &Body, alloca: InstId) -> bool {
    let folds = |&count: &Value| Numbers { module, body }.value(count).is_some();
    module.is_fixed_alloca(body, alloca)
        || module.is_optimized(function) && body.operands(alloca).iter().all(folds)
}

/// The dynamic allocas and real calls, live or not. Most functions have none.
fn candidates(module: &Module, function: GlobalId, body: &Body) -> EntitySet<InstId> {
    let mut found = EntitySet::new();
    for (position, (_, insts)) in body.blocks().enumerate() {
        found.extend(insts.iter().copied().filter(|&inst| match body[inst].op {
            Op::Alloca(..) => position > 0 || !has_fixed_count(module, function, body, inst),
            Op::Call(_) => !matches!(callee(module, body, inst), Callee::Nothing),
            _ => false,
        }));
    }
    found
}

enum Callee {
    /// An intrinsic, inline assembly, or a null or undefined pointer: no call is emitted.
    Nothing,
    Unknown,
    Declared(GlobalId),
    Defined(GlobalId),
}

fn callee(module: &Module, body: &Body, call: InstId) -> Callee {
    let Some(&written) = body.operands(call).first() else {
        return Callee::Nothing;
    };
    let hops = std::iter::successors(Some(written), |&value| same_pointer(module, body, value));
    let Some(Value::Const(callee)) = hops.take(MAX_HOPS_TO_CALLEE).last() else {
        return Callee::Unknown;
    };
    match module.consts[callee].kind {
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison | ConstKind::Opaque(_) => {
            Callee::Nothing
        }
        ConstKind::Global(id) if module.globals[id].is_intrinsic() => Callee::Nothing,
        ConstKind::Global(id) if module.globals[id].is_function() => {
            let global = &module.globals[id];
            match global.body().is_some() && global.linkage != Linkage::AvailableExternally {
                true => Callee::Defined(id),
                false => Callee::Declared(id),
            }
        }
        _ => Callee::Unknown,
    }
}

/// A simpler value that `llc` sees to be the same pointer.
fn same_pointer(module: &Module, body: &Body, value: Value) -> Option<Value> {
    let global = |value: Value| Some(&module.globals[module.consts.global(value.as_const()?)?]);
    let Value::Inst(inst) = value else {
        let GlobalKind::Alias(aliasee) = global(value)?.kind else {
            return None;
        };
        return Some(aliasee.into());
    };
    match (body[inst].op, body.operands(inst)) {
        (Op::Cast(CastOp::BitCast, _), &[source]) => Some(source),
        (Op::Select(_), &[_, first, second]) if first == second => Some(first),
        (Op::Load(access), &[address]) if !access.volatile => {
            TablePlace::of(module, body, address, |_| None)?
                .member(module, body[inst].ty)
                .map(Value::from)
        }
        _ => None,
    }
}
