//! The call graph, with LLVM's idea of what a call may reach.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use super::liveness::ConstSet;
use crate::ir::{Body, ConstId, Global, GlobalId, InstId, MdOperand, Module, Op, Slice};

#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    pub inst: InstId,
    /// `None` for a call through a pointer or an alias, for inline assembly, and for a call whose
    /// signature is not the callee's: LLVM treats them all as calls to anything.
    pub callee: Option<GlobalId>,
}

#[derive(Debug)]
pub struct CallGraph {
    sites: Vec<CallSite>,
    sites_of: SecondaryMap<GlobalId, Slice>,
    /// Declarations that do not promise `nocallback`.
    calls_back: EntitySet<GlobalId>,
    /// The non-kernel functions that a call to anything may reach, in the module's order.
    pub address_taken: Vec<GlobalId>,
    /// The non-kernel functions that code outside the module could call.
    pub externally_callable: Vec<GlobalId>,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let (mut sites, mut sites_of) =
            (Vec::new(), SecondaryMap::with_capacity(module.globals.len()));
        // For each constant, its uses other than as the callee of a direct call.
        let mut uses = vec![0u32; module.consts.count()];
        for (function, body) in module.bodies() {
            body.constants().for_each(|constant| uses[constant.index()] += 1);
            let first = sites.len();
            for (inst, _) in body.iter().filter(|(_, inst)| matches!(inst.op, Op::Call(_))) {
                let callee = module
                    .callee(body, inst)
                    .filter(|&callee| module.has_signature_of(function, inst, callee));
                sites.push(CallSite { inst, callee });
                if let Some(callee) = callee {
                    uses[module.globals[callee].address.index()] -= 1;
                    sites.extend(callbacks(module, body, inst, callee));
                }
            }
            sites_of[function] = Slice::new(first..sites.len());
        }
        let (mut escaped, mut listed) = (ConstSet::new(module), ConstSet::new(module));
        escaped.extend((0..uses.len()).filter(|&index| uses[index] > 0).map(ConstId::new));
        for (_, global) in module.live_globals() {
            if is_used_list(global) { &mut listed } else { &mut escaped }
                .extend(global.constants().iter().copied());
        }
        let (escaped, listed) = (escaped.with_operands(module), listed.with_operands(module));

        let mut calls_back = EntitySet::with_capacity(module.globals.len());
        calls_back.extend(
            module
                .globals
                .iter()
                .filter(|(_, global)| may_call_back(module, global))
                .map(|(id, _)| id),
        );
        let callable = |test: &dyn Fn(&Global) -> bool| {
            let functions = module
                .live_globals()
                .filter(|(_, global)| global.is_function() && !global.is_kernel());
            functions
                .filter(|(_, global)| escaped.contains(global.address) || test(global))
                .map(|(id, _)| id)
                .collect()
        };
        let address_taken = callable(&|_| false);
        let externally_callable =
            callable(&|global| !global.linkage.is_local() || listed.contains(global.address));
        Self { sites, sites_of, calls_back, address_taken, externally_callable }
    }

    /// The calls in a function, in order.
    pub fn sites(&self, function: GlobalId) -> &[CallSite] {
        &self.sites[self.sites_of[function].range()]
    }

    pub fn callees(&self, function: GlobalId) -> impl Iterator<Item = GlobalId> {
        self.sites(function).iter().filter_map(|site| site.callee)
    }

    /// Whether LLVM assumes that this call may reach every function whose address is taken.
    pub fn may_call_anything(&self, site: &CallSite) -> bool {
        site.callee.is_none_or(|callee| self.calls_back.contains(callee))
    }

    /// The roots and all that they reach by direct calls, each once.
    pub fn closure(&self, roots: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
        reachable(roots, |function| self.callees(function))
    }

    /// For each function, its direct callers.
    pub fn callers(&self) -> Callers {
        let mut edges: Vec<_> = self
            .sites_of
            .keys()
            .flat_map(|caller| self.callees(caller).map(move |callee| (callee, caller)))
            .collect();
        edges.sort_by_key(|&(callee, _)| callee.index());
        Callers(edges)
    }
}

/// `(callee, caller)` pairs, sorted by callee.
pub struct Callers(Vec<(GlobalId, GlobalId)>);

impl Callers {
    /// The targets and all that reach one of them by direct calls.
    pub fn closure(&self, targets: impl IntoIterator<Item = GlobalId>) -> EntitySet<GlobalId> {
        let callers_of = |callee| {
            let edges = &self.0[self.0.partition_point(|edge| edge.0 < callee)..];
            edges.iter().take_while(move |edge| edge.0 == callee).map(|edge| edge.1)
        };
        let mut set = EntitySet::new();
        set.extend(reachable(targets, callers_of));
        set
    }
}

fn reachable<I: Iterator<Item = GlobalId>>(
    roots: impl IntoIterator<Item = GlobalId>,
    next: impl Fn(GlobalId) -> I,
) -> Vec<GlobalId> {
    let mut seen = EntitySet::new();
    let mut found: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
    let mut visited = 0;
    while let Some(&function) = found.get(visited) {
        found.extend(next(function).filter(|&neighbour| seen.insert(neighbour)));
        visited += 1;
    }
    found
}

pub(crate) fn is_used_list(global: &Global) -> bool {
    matches!(global.name.bytes(), b"llvm.used" | b"llvm.compiler.used")
}

/// The functions that a call hands to a callee whose `!callback` says that it calls them.
fn callbacks(module: &Module, body: &Body, inst: InstId, broker: GlobalId) -> Vec<CallSite> {
    let broker = &module.globals[broker];
    let list = (!broker.attachments.is_empty())
        .then(|| broker.attachment(module.metadata.find_kind("callback")?))
        .flatten();
    let callback = |encoding| {
        let MdOperand::Node(encoding) = encoding else {
            return None;
        };
        let &MdOperand::Int(position) = module.node_operands(encoding).first()? else {
            return None;
        };
        let argument = body.args(inst).get(usize::try_from(position).ok()?)?.as_const()?;
        let callee = module
            .consts
            .global(module.strip_pointer_casts(argument))
            .filter(|&callee| module.globals[callee].is_function());
        Some(CallSite { inst, callee: Some(callee?) })
    };
    list.map_or(Vec::new(), |list| {
        module.node_operands(list).into_iter().filter_map(callback).collect()
    })
}

fn may_call_back(module: &Module, global: &Global) -> bool {
    if let Some(intrinsic) = global.intrinsic() {
        intrinsic.may_call_back()
    } else {
        global.is_function()
            && global.body().is_none()
            && !module.has_attribute(global.attrs(), "nocallback")
    }
}
