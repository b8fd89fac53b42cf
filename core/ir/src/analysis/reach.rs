//! Which LDS variables each kernel can reach. It looks through constant expressions, so it gives
//! the same answer before and after they become instructions.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::calls::CallGraph;
use super::liveness::ConstSet;
use super::variables::{is_absolute, is_dynamic, is_named_barrier, lowerable};
use crate::ir::{Body, ConstId, GlobalId, Module, Slice};
use ldscope_base::limits::{MAX_CALL_GRAPH_STEPS, MAX_TABLE_ENTRIES};

/// Whether named barriers still count as LDS. `llc` numbers them in a pass of its own first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barriers {
    AsWritten,
    Numbered,
}

/// Both lists are sorted by name, the order in which LLVM treats variables.
#[derive(Clone, Debug)]
pub struct KernelReach {
    pub kernel: GlobalId,
    /// The variables that the kernel's own body uses.
    pub direct: Vec<GlobalId>,
    /// Those that the functions it may call use.
    pub indirect: Vec<GlobalId>,
}

#[derive(Debug)]
pub struct Reach {
    pub calls: CallGraph,
    /// Every kernel with a body, in the module's order.
    pub kernels: Vec<KernelReach>,
    /// The variables that lowering treats, sorted by name.
    pub variables: Vec<GlobalId>,
    uses: Uses,
}

/// Kernels times variables, or kernels times functions, is past its limit at this kernel.
#[derive(Clone, Copy, Debug)]
pub enum ReachLimit {
    Entries(GlobalId),
    Steps(GlobalId),
}

/// What the variables that kernels reach say of earlier lowering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Unlowered,
    Lowered,
    HalfLowered { placed: GlobalId, unplaced: GlobalId },
}

impl Reach {
    pub fn of(module: &Module, barriers: Barriers) -> Result<Self, ReachLimit> {
        let is_numbered = |&variable: &GlobalId| {
            (barriers == Barriers::Numbered || is_absolute(&module.globals[variable]))
                && is_named_barrier(module, variable)
        };
        let mut variables: Vec<_> =
            lowerable(module).filter(|variable| !is_numbered(variable)).collect();
        variables.sort_by_key(|&variable| module.globals[variable].name.bytes());
        let mut uses = Uses::new(module, &variables);
        for (function, body) in module.bodies() {
            uses.add(module, function, body);
        }
        let calls = CallGraph::of(module);
        let kernels = Search::new(module, &calls, &uses).kernels(module)?;
        Ok(Self { calls, kernels, variables, uses })
    }

    /// The variables that a function's own body uses, sorted by name.
    pub fn used_by(&self, function: GlobalId) -> &[GlobalId] {
        self.uses.used_by(function)
    }

    /// A variable's position in [`Reach::variables`].
    #[inline]
    pub fn rank(&self, variable: GlobalId) -> u32 {
        self.uses.rank[variable]
    }

    /// Likewise, for a global that may be none of them.
    #[inline]
    pub fn try_rank(&self, global: GlobalId) -> Option<u32> {
        Some(self.rank(global)).filter(|&rank| self.variables.get(rank as usize) == Some(&global))
    }

    /// Dynamic LDS says nothing in a kernel that uses LDS itself, as it never gets an address there.
    pub fn progress(&self, module: &Module) -> Progress {
        let (mut placed, mut unplaced) = (None, None);
        for reach in &self.kernels {
            for &variable in reach.direct.iter().chain(&reach.indirect) {
                let first = if is_absolute(&module.globals[variable]) {
                    &mut placed
                } else {
                    &mut unplaced
                };
                if first.is_none()
                    && (reach.direct.is_empty() || !is_dynamic(module, variable))
                    && !is_named_barrier(module, variable)
                {
                    *first = Some(variable);
                }
            }
        }
        match (placed, unplaced) {
            (Some(placed), Some(unplaced)) => Progress::HalfLowered { placed, unplaced },
            (Some(_), None) => Progress::Lowered,
            (None, _) => Progress::Unlowered,
        }
    }
}

/// The variables in each function's own body.
#[derive(Debug)]
struct Uses {
    rank: SecondaryMap<GlobalId, u32>,
    all: Vec<GlobalId>,
    by_function: SecondaryMap<GlobalId, Slice>,
    /// The constants that mention a variable.
    relevant: ConstSet,
}

impl Uses {
    fn new(module: &Module, variables: &[GlobalId]) -> Self {
        let mut rank = SecondaryMap::with_capacity(module.globals.len());
        variables.iter().zip(0..).for_each(|(&variable, position)| rank[variable] = position);
        Self {
            rank,
            all: Vec::new(),
            by_function: SecondaryMap::with_capacity(module.globals.len()),
            relevant: ConstSet::mentioning(module, variables.iter().copied()),
        }
    }

    fn add(&mut self, module: &Module, function: GlobalId, body: &Body) {
        let is_relevant = |&constant: &ConstId| self.relevant.contains(constant);
        let mut pending: SmallVec<[_; 16]> = body.constants().filter(is_relevant).collect();
        let mut found = Vec::with_capacity(pending.len());
        while let Some(constant) = pending.pop() {
            match module.consts.global(constant) {
                Some(variable) => found.push(variable),
                None => pending
                    .extend(module.consts[constant].operands().iter().copied().filter(is_relevant)),
            }
        }
        self.sort(&mut found);
        self.by_function[function] = Slice::append(&mut self.all, found);
    }

    fn used_by(&self, function: GlobalId) -> &[GlobalId] {
        &self.all[self.by_function[function].range()]
    }

    fn sort(&self, variables: &mut Vec<GlobalId>) {
        variables.sort_by_key(|&variable| self.rank[variable]);
        variables.dedup();
    }
}

/// A search from each kernel in turn, through only those functions that matter.
struct Search<'a> {
    calls: &'a CallGraph,
    uses: &'a Uses,
    leads_to_lds: EntitySet<GlobalId>,
    leads_to_anything: EntitySet<GlobalId>,
    /// The end of the chain of functions that use no LDS and have one callee that leads to some.
    shortcuts: SecondaryMap<GlobalId, Option<GlobalId>>,
    /// The number of the search that last met each function or variable.
    met_in: SecondaryMap<GlobalId, u32>,
    searches: u32,
    steps: u64,
}

impl<'a> Search<'a> {
    fn new(module: &Module, calls: &'a CallGraph, uses: &'a Uses) -> Self {
        let callers = calls.callers();
        let mut leads_to_lds = callers
            .closure(module.functions().filter(|&function| !uses.used_by(function).is_empty()));
        // Only older IR calls a kernel, and LLVM does not look inside one.
        module
            .functions()
            .filter(|&function| module.globals[function].is_kernel())
            .for_each(|kernel| _ = leads_to_lds.remove(kernel));
        let leads_to_anything = callers.closure(module.functions().filter(|&function| {
            calls.sites(function).iter().any(|site| calls.may_call_anything(site))
        }));
        Self {
            calls,
            uses,
            leads_to_lds,
            leads_to_anything,
            shortcuts: SecondaryMap::new(),
            met_in: SecondaryMap::new(),
            searches: 0,
            steps: 0,
        }
    }

    fn kernels(mut self, module: &Module) -> Result<Vec<KernelReach>, ReachLimit> {
        let through_pointers = self.variables_from(self.calls.address_taken.iter().copied());
        let (mut kernels, mut entries) = (Vec::new(), 0);
        for kernel in module.functions().filter(|&function| module.globals[function].is_kernel()) {
            let mut indirect = self.variables_from(self.calls.callees(kernel));
            if self.leads_to_anything.contains(kernel) {
                indirect.extend(&through_pointers);
            }
            self.uses.sort(&mut indirect);
            entries += indirect.len() as u64;
            if entries > MAX_TABLE_ENTRIES {
                return Err(ReachLimit::Entries(kernel));
            } else if self.steps > MAX_CALL_GRAPH_STEPS {
                return Err(ReachLimit::Steps(kernel));
            }
            kernels.push(KernelReach {
                kernel,
                direct: self.uses.used_by(kernel).to_vec(),
                indirect,
            });
        }
        Ok(kernels)
    }

    fn variables_from(&mut self, roots: impl Iterator<Item = GlobalId>) -> Vec<GlobalId> {
        self.searches += 1;
        let (calls, uses) = (self.calls, self.uses);
        let (mut pending, mut found): (Vec<_>, Vec<_>) = (roots.collect(), Vec::new());
        while let Some(function) = pending.pop() {
            self.steps += 1;
            if self.leads_to_lds.contains(function) {
                let function = self.shortcut(function);
                if self.meet(function) {
                    self.steps += uses.used_by(function).len() as u64;
                    found.extend(
                        uses.used_by(function).iter().filter(|&&variable| self.meet(variable)),
                    );
                    pending.extend(calls.callees(function));
                }
            }
        }
        found
    }

    /// Whether this search meets the global for the first time.
    fn meet(&mut self, global: GlobalId) -> bool {
        std::mem::replace(&mut self.met_in[global], self.searches) != self.searches
    }

    /// A chain cannot be a cycle, since each function on it leads to LDS.
    fn shortcut(&mut self, start: GlobalId) -> GlobalId {
        let (mut chain, mut function) = (Vec::new(), start);
        let end = loop {
            if let Some(end) = self.shortcuts[function] {
                break end;
            }
            chain.push(function);
            let mut onward =
                self.calls.callees(function).filter(|&callee| self.leads_to_lds.contains(callee));
            match onward.next() {
                Some(only)
                    if self.uses.used_by(function).is_empty()
                        && onward.all(|other| other == only) =>
                {
                    function = only
                }
                _ => break function,
            }
        };
        chain.into_iter().for_each(|link| self.shortcuts[link] = Some(end));
        end
    }
}
