//! `alwaysinline`, as `llc` honours it before the LDS passes.
//!
//! LLVM takes the functions in the module's order, and inlines each, as it is by then, into all its
//! callers. The order shows in the result, so it is kept. But a caller is edited at most twice: when
//! its own turn comes, if it is inlined too, and at the end, if it survives.
//!
//! There is no plan apart from the rewrite, since what to inline next depends on the last copy.

mod callee;
mod stack;

mod prepare;
mod prune;
mod simplify;
mod splice;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use self::callee::Callee;
use super::Refusal;
use super::common::remove_globals;
use ldscope_base::limits::MAX_INLINED_LINES;
use ldscope_ir::{Body, CallKind, Editor, GlobalId, InstId, Linkage, Module, Site, Step};

/// The bundles that do not keep LLVM from inlining a call.
const INLINABLE_BUNDLES: [&str; 4] =
    ["\"convergencectrl\"", "\"deopt\"", "\"funclet\"", "\"kcfi\""];

pub struct Inlined {
    pub module: Module,
    /// Calls of the input that LLVM inlines and this pass does not, each with its callee.
    pub not_modelled: Vec<(Site, GlobalId)>,
}

/// False for almost all optimized IR.
pub(crate) fn has_work(module: &Module) -> bool {
    let is_asked = memchr::memmem::find(module.source.text().as_bytes(), b"alwaysinline").is_some();
    let may_inline = is_asked || !prepare::gds_users(module).is_empty();
    !prepare::function_aliases(module).is_empty()
        || may_inline && !Inliner::new(module).wanted(module).is_empty()
}

pub fn inline(input: &Module) -> Result<Inlined, Refusal> {
    let aliases = prepare::function_aliases(input);
    let mut module = input.clone();
    prepare::bypass_aliases(&mut module, &aliases);
    let mut inliner = Inliner::new(&module);
    for function in inliner.wanted(&module) {
        inliner.take_turn(&mut module, function)?;
    }
    let aliases = aliases.keys().filter_map(|&address| module.consts.global(address));
    let mut disposable: Vec<_> = aliases.collect();
    disposable.extend(module.functions().filter(|&it| inliner.is_disposable(&module, it)));
    let unused = inliner.finish_survivors(&mut module, &disposable)?;
    remove_globals(&mut module, &unused, Step::Inline);
    module.defined_functions.retain(|&function| module.globals[function].removed.is_none());
    Ok(Inlined { module, not_modelled: inliner.not_modelled })
}

struct Inliner {
    /// Each function's position among the definitions.
    turns: SecondaryMap<GlobalId, usize>,
    /// The functions that are inlined wherever they are called.
    always: EntitySet<GlobalId>,
    callees: FxHashMap<GlobalId, Callee>,
    /// Those that LLVM cannot inline.
    refused: EntitySet<GlobalId>,
    copied_lines: u64,
    not_modelled: Vec<(Site, GlobalId)>,
}

impl Inliner {
    fn new(module: &Module) -> Self {
        let (mut turns, mut always) = (SecondaryMap::new(), prepare::gds_users(module));
        for (turn, function) in module.functions().enumerate() {
            turns[function] = turn;
            if module.has_attribute(module.globals[function].attrs(), "alwaysinline") {
                always.insert(function);
            }
        }
        let (callees, refused, not_modelled) = Default::default();
        Self { turns, always, callees, refused, copied_lines: 0, not_modelled }
    }

    /// The functions that may be inlined or removed, in order.
    fn wanted(&self, module: &Module) -> Vec<GlobalId> {
        let mut wanted = EntitySet::new();
        wanted.extend(module.functions().filter(|&it| self.is_disposable(module, it)));
        for (_, body) in module.bodies() {
            let asked = |&call: &InstId| self.asks_for(module, body, call);
            wanted.extend(body.order.iter().filter_map(asked));
        }
        // Inlining may turn a call through a pointer into a call to any of the others.
        if module.functions().any(|function| wanted.contains(function)) {
            wanted.extend(self.always.iter());
        }
        module.functions().filter(|&function| wanted.contains(function)).collect()
    }

    fn asks_for(&self, module: &Module, body: &Body, call: InstId) -> Option<GlobalId> {
        let (callee, site) = (module.callee(body, call)?, body.call(call)?);
        let has = |keyword| module.has_attribute(site.attrs, keyword);
        let mut bundles = site.bundles.iter().map(|bundle| module.text(bundle.tag));
        let is_asked = (self.always.contains(callee) || has("alwaysinline")) && !has("noinline");
        (is_asked && bundles.all(|tag| INLINABLE_BUNDLES.contains(&tag))).then_some(callee)
    }

    fn take_turn(&mut self, module: &mut Module, id: GlobalId) -> Result<(), Refusal> {
        self.inline_into(module, id, 0)?;
        match Callee::of(module, id) {
            Some(callee) => _ = self.callees.insert(id, callee),
            None => _ = self.refused.insert(id),
        }
        Ok(())
    }

    /// The callee of a call that is inlined in `turn` or later.
    fn due(&self, module: &Module, body: &Body, call: InstId, turn: usize) -> Option<GlobalId> {
        self.asks_for(module, body, call)
            .filter(|callee| self.callees.contains_key(callee) && self.turns[*callee] >= turn)
    }

    /// Catches up with the turns from `first_turn` on that have been taken.
    fn inline_into(
        &mut self,
        module: &mut Module,
        caller: GlobalId,
        first_turn: usize,
    ) -> Result<(), Refusal> {
        let body = module.globals[caller].body().expect("a caller is a definition");
        let mut pending = BinaryHeap::new();
        for &call in &body.order {
            if let Some(callee) = self.due(module, body, call, first_turn) {
                pending.push(self.place_in_queue(caller, body, call, callee));
            }
        }
        if pending.is_empty() {
            return Ok(());
        }
        module.edit(caller, |editor| {
            while let Some((Reverse(turn), _, call, callee)) = pending.pop() {
                for copy in self.inline_one(editor, call, callee)? {
                    if let Some(next) = self.due(editor.module, editor.body(), copy, turn + 1) {
                        pending.push(self.place_in_queue(caller, editor.body(), copy, next));
                    }
                }
            }
            Ok(())
        })
    }

    /// LLVM meets a function's newest calls first, except those read before its definition.
    fn place_in_queue(
        &self,
        caller: GlobalId,
        body: &Body,
        call: InstId,
        callee: GlobalId,
    ) -> (Reverse<usize>, i64, InstId, GlobalId) {
        let is_forward = self.turns[callee] > self.turns[caller] && !body[call].origin.is_added();
        let age = call.index() as i64;
        (Reverse(self.turns[callee]), if is_forward { -age } else { age }, call, callee)
    }

    /// Returns the calls that were copied.
    fn inline_one(
        &mut self,
        editor: &mut Editor,
        call: InstId,
        callee: GlobalId,
    ) -> Result<Vec<InstId>, Refusal> {
        let callee = &self.callees[&callee];
        let site = editor.body().call(call).expect("only calls are queued");
        if !editor.module.has_signature_in(editor.header(), editor.body(), call, callee.id) {
            return Ok(Vec::new());
        }
        if !callee.is_modelled || site.kind != CallKind::Call || !site.bundles.is_empty() {
            let written = editor.body().copies.written_as(editor.function, call);
            self.not_modelled.push((written, callee.id));
            return Ok(Vec::new());
        }
        let size_before = editor.body().size();
        let calls = splice::inline_call(editor, call, callee);
        self.copied_lines += (editor.body().size() - size_before).max(callee.body.size());
        match self.copied_lines > MAX_INLINED_LINES {
            true => Err(Refusal::TooMuchInlining { function: editor.function }),
            false => Ok(calls),
        }
    }

    fn is_disposable(&self, module: &Module, function: GlobalId) -> bool {
        use Linkage::*;
        let linkage = module.globals[function].linkage;
        matches!(linkage, Private | Internal | LinkOnce | LinkOnceOdr | AvailableExternally)
            && self.always.contains(function)
            && !self.refused.contains(function)
    }

    /// Inlines what is left in each global that stays. Returns the disposable ones that none uses.
    fn finish_survivors(
        &mut self,
        module: &mut Module,
        disposable: &[GlobalId],
    ) -> Result<Vec<GlobalId>, Refusal> {
        let mut unused = EntitySet::new();
        unused.extend(disposable.iter().copied());
        let all = module.live_globals().map(|(id, _)| id);
        let mut pending: Vec<_> = all.filter(|&id| !unused.contains(id)).collect();
        let (mut seen, mut constants) = (EntitySet::new(), Vec::new());
        pending.reverse();
        while let Some(id) = pending.pop() {
            if module.globals[id].body().is_some() {
                let had_turn = self.callees.contains_key(&id) || self.refused.contains(id);
                self.inline_into(module, id, if had_turn { self.turns[id] + 1 } else { 0 })?;
            }
            let global = &module.globals[id];
            constants.extend(global.constants());
            constants.extend(global.body().into_iter().flat_map(Body::constants));
            while let Some(constant) = constants.pop() {
                if seen.insert(constant) {
                    constants.extend(module.consts[constant].operands());
                    pending.extend(module.consts.global(constant).filter(|&it| unused.remove(it)));
                }
            }
        }
        Ok(unused.iter().collect())
    }
}
