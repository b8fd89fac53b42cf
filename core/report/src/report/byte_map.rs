//! Where each byte of a kernel's LDS, or of its block under AddressSanitizer, comes from.

use crate::report::model::Holding;
use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::limits::{MAX_MAP_STEPS, MAX_PATH_STEPS, MAX_REGIONS};
use super::model::{CallStep, Region};
use super::places::Places;
use ldscope_ir::analysis::paths::{CallTree, Hop};
use ldscope_ir::analysis::reach::{KernelReach, Reach};
use ldscope_ir::analysis::variables::{is_dynamic, size_of};
use ldscope_ir::{GlobalId, Module, TypeId};
use ldscope_llc::passes::asan::{Allocation, Item};
use ldscope_llc::passes::lds::{Frame, Struct};
use ldscope_llc::resources::frame::{FinalFrame, absolute_address, declared_alignment};

/// What one listed region counts for in [`MAX_MAP_STEPS`].
const STEPS_PER_REGION: u64 = 64;

/// What the passes and code generation decided for one kernel. A shader has only the last.
pub struct KernelLds<'a> {
    pub kernel: GlobalId,
    pub reach: Option<&'a KernelReach>,
    pub shared: Option<&'a Struct>,
    pub planned: Option<&'a Frame>,
    pub finished: &'a FinalFrame,
}

pub struct ByteMaps<'a> {
    module: &'a Module,
    reach: &'a Reach,
    places: &'a Places<'a>,
    dynamic_bytes: Option<u64>,
    steps: Cell<u64>,
}

/// The calls from one kernel to the nearest user of each variable that it reaches.
struct Routes {
    tree: Option<CallTree>,
    /// Each user's position in the tree, where the kernel is first.
    users: FxHashMap<GlobalId, usize>,
}

impl<'a> ByteMaps<'a> {
    pub fn new(
        module: &'a Module,
        reach: &'a Reach,
        places: &'a Places<'a>,
        dynamic_bytes: Option<u64>,
    ) -> Self {
        Self { module, reach, places, dynamic_bytes, steps: Cell::new(0) }
    }

    pub fn frame(&self, lds: &KernelLds) -> Vec<Region> {
        let (size, routes) = (lds.finished.size, self.routes(lds));
        let (mut regions, mut end) = (Vec::new(), 0);
        for (variable, offset) in self.static_variables(lds) {
            let bytes = size_of(self.module, variable);
            if self.is_full(&regions) {
                regions.push(Region::new(end, size - end, Holding::MoreVariables));
                end = size;
                break;
            }
            // Addresses that the input fixes can overlap, or lie outside the frame.
            if offset >= end && offset + bytes <= size {
                regions.extend(self.gap(lds, end, offset, Some(variable)));
                regions.push(self.variable(lds, &routes, variable, offset));
                end = offset + bytes;
            }
        }
        let dynamic = self.dynamic_variables(lds);
        let strictest = dynamic
            .iter()
            .copied()
            .max_by_key(|&variable| declared_alignment(self.module, variable));
        regions.extend(self.gap(lds, end, size, strictest));
        let listed = dynamic.into_iter().take(MAX_REGIONS);
        regions.extend(listed.map(|variable| self.variable(lds, &routes, variable, size)));
        regions.extend(self.pointer_arguments(lds));
        regions
    }

    pub fn block(&self, lds: &KernelLds, block: &Allocation) -> Vec<Region> {
        let routes = self.routes(lds);
        let mut regions = Vec::new();
        for item in &block.items[..block.static_items] {
            if self.is_full(&regions) {
                let rest = block.static_bytes() - item.offset;
                regions.push(Region::new(item.offset, rest, Holding::MoreVariables));
                break;
            }
            regions.extend(self.guarded(lds, &routes, item));
        }
        // Each dynamic variable gets a copy of its own here, though in LDS they overlap.
        let stride = self.dynamic_bytes.map(|bytes| block.align.round_up(bytes));
        let mut offset = Some(block.static_bytes());
        for variable in
            block.dynamic_items().iter().filter_map(|item| item.variable).take(MAX_REGIONS)
        {
            regions.push(Region { offset, ..self.variable(lds, &routes, variable, 0) });
            offset = offset.zip(stride).map(|(offset, stride)| offset + stride);
        }
        regions
    }

    fn is_full(&self, regions: &[Region]) -> bool {
        self.spend(STEPS_PER_REGION);
        regions.len() >= MAX_REGIONS || self.steps.get() > MAX_MAP_STEPS
    }

    fn spend(&self, steps: u64) {
        self.steps.set(self.steps.get() + steps);
    }

    /// Each variable with its address, by address.
    fn static_variables(&self, lds: &KernelLds) -> Vec<(GlobalId, u64)> {
        let mut found = Vec::new();
        if let Some(frame) = lds.planned {
            let shared = lds.shared.filter(|_| frame.has_module_struct).map(|shared| (0, shared));
            for (start, layout) in
                shared.into_iter().chain(frame.own.as_ref().map(|(start, own)| (*start, own)))
            {
                found.extend(
                    layout
                        .fields
                        .iter()
                        .take(MAX_REGIONS + 1)
                        .map(|field| (field.variable, start + field.offset)),
                );
            }
        } else {
            let through_calls = lds.reach.iter().flat_map(|reach| &reach.indirect);
            found.extend(through_calls.filter_map(|&variable| {
                Some((variable, absolute_address(self.module, variable)?))
            }));
            found.extend(&lds.finished.fixed);
        }
        found.extend(&lds.finished.placed);
        found.retain(|&(variable, _)| !is_dynamic(self.module, variable));
        found.sort_by_key(|&(_, offset)| offset);
        found
    }

    fn dynamic_variables(&self, lds: &KernelLds) -> Vec<GlobalId> {
        let reached = lds.reach.iter().flat_map(|reach| reach.direct.iter().chain(&reach.indirect));
        let mut found: Vec<_> = reached.chain(&lds.finished.dynamic).copied().collect();
        found.retain(|&variable| {
            is_dynamic(self.module, variable) && !self.module.globals[variable].origin.is_added()
        });
        found.sort();
        found.dedup();
        found
    }

    fn pointer_arguments(&self, lds: &KernelLds) -> Option<Region> {
        let kernel = &self.module.globals[lds.kernel];
        let pointers =
            kernel.function()?.params.iter().filter(|param| param.ty == TypeId::LOCAL_PTR).count();
        (pointers > 0 && kernel.is_kernel()).then(|| Region {
            bytes: self.dynamic_bytes,
            line: Some(self.places.line(lds.kernel)),
            ..Region::new(lds.finished.size, 0, Holding::PointerArguments(pointers as u32))
        })
    }

    /// The bytes between two variables, or at the end of the frame.
    fn gap(&self, lds: &KernelLds, start: u64, end: u64, next: Option<GlobalId>) -> Vec<Region> {
        if start == end {
            return Vec::new();
        }
        let is_sanitized =
            lds.finished.fixed.iter().any(|&(cell, _)| self.module.globals[cell].origin.is_added());
        let is_own_claim = !is_sanitized && lds.planned.is_none_or(|frame| frame.size == 0);
        let middle = if is_own_claim { lds.finished.claimed.clamp(start, end) } else { start };
        let reserved = Region::new(start, middle - start, Holding::Claimed);
        let padding = Region::new(
            middle,
            end - middle,
            Holding::Padding(next.map(|it| self.places.names(it))),
        );
        [reserved, padding].into_iter().filter(|region| region.bytes > Some(0)).collect()
    }

    fn variable(
        &self,
        lds: &KernelLds,
        routes: &Routes,
        variable: GlobalId,
        offset: u64,
    ) -> Region {
        let bytes = size_of(self.module, variable);
        if self.module.globals[variable].origin.is_added() {
            return Region::new(offset, bytes, Holding::BlockAddress);
        }
        let (is_dynamic, user) = (bytes == 0, routes.users.get(&variable));
        let is_in_a_struct = lds.planned.is_some_and(|frame| offset < frame.size);
        let is_reached = is_dynamic || !is_in_a_struct || user.is_some();
        let route = routes.tree.as_ref().zip(user);
        let path =
            is_reached.then(|| route.map_or_else(Vec::new, |(tree, &user)| self.path(tree, user)));
        Region {
            offset: Some(offset),
            bytes: if is_dynamic { self.dynamic_bytes } else { Some(bytes) },
            line: Some(self.places.line(variable)),
            holds: Holding::Variable { name: self.places.names(variable), is_dynamic, path },
        }
    }

    /// A static item, its red zone, and the padding that aligns the next.
    fn guarded(&self, lds: &KernelLds, routes: &Routes, item: &Item) -> Vec<Region> {
        // The block holds only what the kernel reaches, whatever lowering's struct does.
        let in_block = KernelLds { planned: None, ..*lds };
        let first = match item.variable {
            Some(variable) => self.variable(&in_block, routes, variable, item.offset),
            None => Region::new(item.offset, item.size, Holding::CellInBlock),
        };
        let guarded = item.size + item.red_zone;
        let red_zone = Region::new(
            item.offset + item.size,
            item.red_zone,
            Holding::RedZone(first.held().cloned()),
        );
        let red_zone = Region { line: first.line, ..red_zone };
        let padding =
            Region::new(item.offset + guarded, item.padded - guarded, Holding::Padding(None));
        [first, red_zone, padding].into_iter().filter(|region| region.bytes > Some(0)).collect()
    }

    fn routes(&self, lds: &KernelLds) -> Routes {
        let needs_tree = lds.reach.is_some_and(|reach| !reach.indirect.is_empty())
            && self.steps.get() <= MAX_MAP_STEPS;
        let tree = needs_tree.then(|| CallTree::from(&self.reach.calls, lds.kernel));
        let mut users = FxHashMap::default();
        let callees = tree.iter().flat_map(|tree| tree.functions().skip(1));
        for (position, function) in std::iter::once(lds.kernel).chain(callees).enumerate() {
            let used = self.reach.used_by(function);
            self.spend((1 + used.len() + self.reach.calls.sites(function).len()) as u64);
            used.iter().for_each(|&variable| _ = users.entry(variable).or_insert(position));
        }
        Routes { tree, users }
    }

    /// A long path keeps both its ends, and any indirect call.
    fn path(&self, tree: &CallTree, user: usize) -> Vec<CallStep> {
        let mut hops: Vec<Hop> = tree.hops_back_from(user).collect();
        hops.reverse();
        self.spend(hops.len() as u64);
        let at_each_end = MAX_PATH_STEPS as usize / 2;
        let mut steps = Vec::with_capacity(hops.len().min(2 * at_each_end));
        let mut omitted_before = 0;
        for (at, hop) in hops.iter().enumerate() {
            if at < at_each_end || hops.len() - at <= at_each_end || hop.indirect {
                let step = self.places.call_step(hop.caller, hop.call, hop.callee);
                steps.push(CallStep {
                    indirect: hop.indirect,
                    omitted_before: std::mem::take(&mut omitted_before),
                    ..step
                });
            } else {
                omitted_before += 1;
            }
        }
        steps
    }
}
