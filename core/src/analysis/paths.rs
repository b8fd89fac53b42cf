//! The shortest chain of calls from a kernel to each function that it may reach.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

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

/// Each function with the hop that reaches it and its distance, nearest first. Functions that only
/// an indirect call reaches come last.
pub struct CallTree(IndexMap<GlobalId, (Option<Hop>, u32), FxBuildHasher>);

impl CallTree {
    pub fn from(graph: &CallGraph, kernel: GlobalId) -> Self {
        let mut tree = Self(IndexMap::from_iter([(kernel, (None, 0))]));
        tree.grow(graph, 0);
        let mut sites = tree
            .functions()
            .flat_map(|caller| graph.sites(caller).iter().map(move |site| (caller, site)));
        let open_call = sites.find(|(_, site)| graph.may_call_anything(site));
        drop(sites);
        if let Some((caller, site)) = open_call {
            let direct = tree.0.len();
            graph.address_taken.iter().for_each(|&callee| {
                tree.add(Hop { caller, call: site.inst, callee, indirect: true })
            });
            tree.grow(graph, direct);
        }
        tree
    }

    fn grow(&mut self, graph: &CallGraph, mut visited: usize) {
        while let Some((&caller, _)) = self.0.get_index(visited) {
            for site in graph.sites(caller) {
                site.callee.into_iter().for_each(|callee| {
                    self.add(Hop { caller, call: site.inst, callee, indirect: false })
                });
            }
            visited += 1;
        }
    }

    fn add(&mut self, hop: Hop) {
        let distance = self.distance(hop.caller) + 1;
        self.0.entry(hop.callee).or_insert((Some(hop), distance));
    }

    /// The kernel, then all that it may reach.
    pub fn functions(&self) -> impl Iterator<Item = GlobalId> {
        self.0.keys().copied()
    }

    /// How many hops lead to a function in the tree.
    pub fn distance(&self, function: GlobalId) -> u32 {
        self.0[&function].1
    }

    /// The hops that lead to a function in the tree, the last one first.
    pub fn hops_back_from(&self, function: GlobalId) -> impl Iterator<Item = Hop> {
        std::iter::successors(self.0[&function].0, |hop| self.0[&hop.caller].0)
    }
}
