//! The shortest chain of calls from a kernel to each function that it may reach.

use rustc_hash::FxHashSet;

use super::calls::CallGraph;
use crate::ir::{GlobalId, InstId};

#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub caller: GlobalId,
    pub call: InstId,
    pub callee: GlobalId,
    /// The call does not name `callee`, but [may call anything](CallGraph::may_call_anything).
    pub indirect: bool,
}

/// The kernel and what it may reach, nearest first. Functions that only an indirect call reaches
/// come last.
pub struct CallTree {
    kernel: GlobalId,
    /// For each function after the kernel, the hop that reaches it and its caller's position.
    hops: Vec<(Hop, u32)>,
    seen: FxHashSet<GlobalId>,
}

impl CallTree {
    pub fn from(graph: &CallGraph, kernel: GlobalId) -> Self {
        let mut tree = Self { kernel, hops: Vec::new(), seen: FxHashSet::from_iter([kernel]) };
        tree.grow(graph, 0);
        let open_call = tree.functions().enumerate().find_map(|(position, caller)| {
            let site = graph.sites(caller).iter().find(|site| graph.may_call_anything(site))?;
            Some((position, caller, site.inst))
        });
        if let Some((position, caller, call)) = open_call {
            let direct = tree.seen.len();
            for &callee in &graph.address_taken {
                tree.add(Hop { caller, call, callee, indirect: true }, position);
            }
            tree.grow(graph, direct);
        }
        tree
    }

    fn grow(&mut self, graph: &CallGraph, mut position: usize) {
        while position < self.seen.len() {
            let caller = self.hop_to(position).map_or(self.kernel, |(hop, _)| hop.callee);
            for site in graph.sites(caller) {
                if let Some(callee) = site.callee {
                    self.add(Hop { caller, call: site.inst, callee, indirect: false }, position);
                }
            }
            position += 1;
        }
    }

    fn add(&mut self, hop: Hop, caller_position: usize) {
        if self.seen.insert(hop.callee) {
            self.hops.push((hop, caller_position as u32));
        }
    }

    fn hop_to(&self, position: usize) -> Option<(Hop, u32)> {
        Some(self.hops[position.checked_sub(1)?])
    }

    pub fn functions(&self) -> impl Iterator<Item = GlobalId> {
        std::iter::once(self.kernel).chain(self.hops.iter().map(|(hop, _)| hop.callee))
    }

    /// The hops that lead to the function at this position in [`Self::functions`], the last first.
    pub fn hops_back_from(&self, position: usize) -> impl Iterator<Item = Hop> {
        std::iter::successors(self.hop_to(position), |&(_, caller)| self.hop_to(caller as usize))
            .map(|(hop, _)| hop)
    }
}
