//! Which values come to differ because the lanes of a wave take different ways at a branch.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::analysis::loops::Blocks;
use crate::analysis::users::Users;
use crate::ir::{Body, InstId, Op, Value};

#[derive(Default)]
pub struct Parted {
    pub phis: Vec<InstId>,
    /// `(user, value)`, where the value comes from a loop that the lanes leave on different rounds.
    pub late_uses: Vec<(InstId, InstId)>,
}

pub struct Branches<'b> {
    body: &'b Body,

    blocks: Blocks,
    /// For each block, where the lanes that part at its end have all met again.
    meetings: Vec<Option<u32>>,
    /// The blocks that lanes are known to enter by different edges.
    joins: FxHashSet<u32>,
    /// `(block, meeting)` for each block of the loops that lanes are known to leave apart.
    left_apart: FxHashSet<(u32, Option<u32>)>,
    /// The work done so far.
    pub steps: usize,
}

impl<'b> Branches<'b> {
    pub fn new(body: &'b Body) -> Self {
        let blocks = Blocks::of(body);
        Self {
            body,
            meetings: blocks.flow.immediate_post_dominators(),
            blocks,
            joins: FxHashSet::default(),
            left_apart: FxHashSet::default(),
            steps: 0,
        }
    }

    pub fn part_at(&mut self, branch: InstId, users: &Users) -> Parted {
        let block = self.blocks.flow.block_of(branch);
        let meeting = self.meetings[block as usize];
        let (mut parted, mut exits) = (Parted::default(), FxHashSet::default());
        if !self.left_apart.contains(&(block, meeting)) {
            // Some lanes can go round these cycles again while the others wait at the meeting.
            let cycles = self.cycles_through(block, meeting);
            for &inner in &cycles {
                self.left_apart.insert((inner, meeting));
                exits.extend(self.blocks.flow.successors(inner).filter(|to| !cycles.contains(to)));
                for &inst in self.blocks.instructions(self.body, inner as usize) {
                    let is_outside =
                        |&&user: &&InstId| !cycles.contains(&self.blocks.flow.block_of(user));
                    let late = users.get(inst).iter().filter(is_outside);
                    parted.late_uses.extend(late.map(|&user| (user, inst)));
                    self.steps += 1;
                }
            }
        }
        for join in self.new_joins(block, &exits) {
            let lines = self.blocks.instructions(self.body, join as usize).iter().copied();
            parted.phis.extend(lines.filter(|&inst| self.chooses(inst)));
        }
        parted
    }

    /// Follows each way out of a block onward, in reverse post-order, and returns the blocks where
    /// two ways first meet. A way is named for the block where it began or last met another.
    ///
    /// The lanes that go round again reach `exits` later, as a way of their own. LLVM does not count
    /// it as a meeting when they arrive there, and this matches it.
    fn new_joins(&mut self, start: u32, exits: &FxHashSet<u32>) -> Vec<u32> {
        const LATER_ROUND: u32 = u32::MAX;
        let meeting = self.meetings[start as usize];
        let mut ahead: BTreeMap<_, _> =
            exits.iter().map(|&it| ((self.rank(it), it), LATER_ROUND)).collect();
        // The loops' headers that a way has come back to.
        let mut behind = BTreeMap::new();
        let mut next: Vec<_> =
            self.blocks.flow.successors(start).map(|to| (start, to, to)).collect();
        // No block after the last latch of those loops leads back to them.
        let (mut last_latch, mut found) = (None, Vec::new());
        loop {
            for (from, to, way) in next.drain(..) {
                self.steps += 1;
                if Some(to) == meeting && behind.is_empty() && self.joins.contains(&to) {
                    continue;
                }
                let goes_back = self.rank(to) <= self.rank(from);
                if goes_back && !behind.contains_key(&(self.rank(to), to)) {
                    let latches = &self.blocks.predecessors[to as usize];
                    last_latch =
                        latches.iter().map(|&it| self.blocks.rank[it]).fold(last_latch, Ord::max);
                    self.steps += latches.len();
                }
                let reached = if goes_back { &mut behind } else { &mut ahead };
                let earlier = reached.entry((self.rank(to), to)).or_insert(way);
                if *earlier == LATER_ROUND && exits.contains(&to) {
                    *earlier = way;
                } else if *earlier != way {
                    found.extend(self.joins.insert(to).then_some(to));
                    *earlier = to;
                }
            }
            let Some(((_, block), way)) = ahead.pop_first() else {
                return found;
            };
            if ahead.is_empty() && self.rank(block) > last_latch {
                return found;
            }
            let way = if way != LATER_ROUND && exits.contains(&block) { block } else { way };
            next.extend(self.blocks.flow.successors(block).map(|to| (block, to, way)));
        }
    }

    /// The blocks of all the cycles through `block` that avoid `barrier`.
    fn cycles_through(&mut self, block: u32, barrier: Option<u32>) -> FxHashSet<u32> {
        let may_cycle =
            |it: u32| !self.blocks.is_reducible || self.blocks.loop_depth[it as usize] > 0;
        let is_open = |&it: &u32| Some(it) != barrier && may_cycle(block) && may_cycle(it);
        let after = reached(block, |from| self.blocks.flow.successors(from).filter(is_open));
        self.steps += after.len();
        if !after.contains(&block) {
            return FxHashSet::default();
        }
        let before = |to: u32| self.blocks.predecessors[to as usize].iter().map(|&it| it as u32);
        reached(block, |to| before(to).filter(|from| after.contains(from)))
    }

    fn rank(&self, block: u32) -> Option<usize> {
        self.blocks.rank[block as usize]
    }

    /// Whether it is a `phi` whose value depends on the edge.
    fn chooses(&self, inst: InstId) -> bool {
        let values = self.body.operands(inst).iter().step_by(2);
        let mut others = values.filter(|&&value| value != Value::Inst(inst));
        matches!(self.body[inst].op, Op::Phi(_))
            && others.next().is_some_and(|first| others.any(|value| value != first))
    }
}

/// All that lies one or more steps from `start`.
fn reached<I: Iterator<Item = u32>>(start: u32, steps: impl Fn(u32) -> I) -> FxHashSet<u32> {
    let (mut reached, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some(block) = pending.pop() {
        pending.extend(steps(block).filter(|&next| reached.insert(next)));
    }
    reached
}
