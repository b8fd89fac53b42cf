//! Which blocks dominate which, by Lengauer and Tarjan's algorithm with path compression.

/// Marks a block that the entry block does not reach, or a tree's root.
const NONE: u32 = u32::MAX;

pub struct Dominators {
    /// For each block, the interval of its subtree in a walk of the dominator tree.
    intervals: Vec<(u32, u32)>,
    immediate: Vec<u32>,
}

impl Dominators {
    /// Blocks are numbered from 0, the entry block. `edges` are `(from, to)`, sorted by `from`.
    pub fn of(blocks: usize, edges: &[(u32, u32)]) -> Self {
        let (number_of, parents) = depth_first(blocks, edges);
        let numbered =
            edges.iter().map(|&(from, to)| (number_of[to as usize], number_of[from as usize]));
        let mut incoming: Vec<_> = numbered.filter(|&(_, from)| from != NONE).collect();
        incoming.sort();
        let by_number = immediate_dominators(&parents, &incoming);
        let numbered_intervals = intervals(&by_number);
        let mut block_of = vec![NONE; parents.len()];
        let reached = || number_of.iter().zip(0..).filter(|&(&number, _)| number != NONE);
        for (&number, block) in reached() {
            block_of[number as usize] = block;
        }
        let mut tree =
            Self { intervals: vec![(NONE, NONE); blocks], immediate: vec![NONE; blocks] };
        for (&number, block) in reached() {
            tree.intervals[block as usize] = numbered_intervals[number as usize];
            tree.immediate[block as usize] = block_of[by_number[number as usize] as usize];
        }
        tree
    }

    /// The nearest other block that dominates this one; `None` for the entry and what it misses.
    pub fn immediate(&self, block: u32) -> Option<u32> {
        (block != 0 && self.is_reachable(block)).then(|| self.immediate[block as usize])
    }

    pub(crate) fn is_reachable(&self, block: u32) -> bool {
        self.intervals[block as usize].0 != NONE
    }

    /// Whether every path to the reachable block `inner` passes through `outer`.
    pub(crate) fn dominates(&self, outer: u32, inner: u32) -> bool {
        let (start, end) = self.intervals[outer as usize];
        (start..end).contains(&self.intervals[inner as usize].0)
    }
}

/// Each block's number in a depth-first walk, and for each number that of its parent.
fn depth_first(blocks: usize, edges: &[(u32, u32)]) -> (Vec<u32>, Vec<u32>) {
    let (mut number_of, mut parents) = (vec![NONE; blocks], Vec::with_capacity(blocks));
    let mut pending = vec![(0, 0)];
    while let Some((block, parent)) = pending.pop() {
        if number_of[block as usize] == NONE {
            let number = parents.len() as u32;
            number_of[block as usize] = number;
            parents.push(parent);
            let outgoing = edges[edges.partition_point(|edge| edge.0 < block)..]
                .iter()
                .take_while(|edge| edge.0 == block);
            pending.extend(outgoing.map(|edge| (edge.1, number)));
        }
    }
    (number_of, parents)
}

#[derive(Clone, Copy)]
struct Vertex {
    semi: u32,
    ancestor: u32,
    /// The vertex of least `semi` on the compressed path to `ancestor`.
    best: u32,
    /// A list of the vertices whose `semi` is this one, linked through `next_waiting`.
    waiting: u32,
    next_waiting: u32,
}

/// All by depth-first number. `incoming` holds `(to, from)`, sorted.
fn immediate_dominators(parents: &[u32], incoming: &[(u32, u32)]) -> Vec<u32> {
    let unlinked = |number| Vertex {
        semi: number,
        ancestor: NONE,
        best: number,
        waiting: NONE,
        next_waiting: NONE,
    };
    let mut forest: Vec<_> = (0..parents.len() as u32).map(unlinked).collect();
    let (mut dominators, mut path) = (vec![0; parents.len()], Vec::new());
    for edges in incoming.chunk_by(|one, other| one.0 == other.0).rev() {
        let (vertex, parent) = (edges[0].0 as usize, parents[edges[0].0 as usize]);
        for &(_, from) in edges {
            let best = best_on_path(&mut forest, from, &mut path);
            forest[vertex].semi = forest[vertex].semi.min(forest[best as usize].semi);
        }
        let semi = forest[vertex].semi as usize;
        forest[vertex].next_waiting = std::mem::replace(&mut forest[semi].waiting, vertex as u32);
        forest[vertex].ancestor = parent;
        let mut waiting = std::mem::replace(&mut forest[parent as usize].waiting, NONE);
        while waiting != NONE {
            let best = best_on_path(&mut forest, waiting, &mut path);
            dominators[waiting as usize] =
                if forest[best as usize].semi < parent { best } else { parent };
            waiting = forest[waiting as usize].next_waiting;
        }
    }
    for vertex in 1..dominators.len() {
        if dominators[vertex] != forest[vertex].semi {
            dominators[vertex] = dominators[dominators[vertex] as usize];
        }
    }
    dominators
}

fn best_on_path(forest: &mut [Vertex], start: u32, path: &mut Vec<u32>) -> u32 {
    let mut vertex = start;
    while forest
        .get(forest[vertex as usize].ancestor as usize)
        .is_some_and(|above| above.ancestor != NONE)
    {
        path.push(vertex);
        vertex = forest[vertex as usize].ancestor;
    }
    for vertex in path.drain(..).rev().map(|vertex| vertex as usize) {
        let above = forest[forest[vertex].ancestor as usize];
        if forest[above.best as usize].semi < forest[forest[vertex].best as usize].semi {
            forest[vertex].best = above.best;
        }
        forest[vertex].ancestor = above.ancestor;
    }
    forest[start as usize].best
}

/// A dominator's number is below those of all that it dominates, so two sweeps replace a walk.
fn intervals(dominators: &[u32]) -> Vec<(u32, u32)> {
    let mut sizes = vec![1; dominators.len()];
    (1..dominators.len())
        .rev()
        .for_each(|vertex| sizes[dominators[vertex] as usize] += sizes[vertex]);
    let (mut intervals, mut next_free) = (vec![(0, sizes[0])], vec![1]);
    for (&dominator, &size) in dominators.iter().zip(&sizes).skip(1) {
        let start = next_free[dominator as usize];
        next_free[dominator as usize] += size;
        intervals.push((start, start + size));
        next_free.push(start + 1);
    }
    intervals
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_without(edges: &[(u32, u32)], target: u32, removed: u32) -> bool {
        let mut seen = if removed == 0 { vec![] } else { vec![0] };
        while let Some(edge) = edges
            .iter()
            .find(|(from, to)| seen.contains(from) && !seen.contains(to) && *to != removed)
        {
            seen.push(edge.1);
        }
        seen.contains(&target)
    }

    /// Every 13th of the 2^20 graphs on five blocks, against the definition.
    #[test]
    fn a_block_dominates_exactly_what_is_cut_off_without_it() {
        for graph in (0u32..1 << 20).step_by(13) {
            let edges: Vec<_> = (0..20)
                .filter(|bit| graph >> bit & 1 == 1)
                .map(|bit| (bit / 4, bit % 4 + 1))
                .collect();
            let dominators = Dominators::of(5, &edges);
            for inner in 0..5 {
                assert_eq!(dominators.is_reachable(inner), reaches_without(&edges, inner, NONE));
                let above = |block| (0..5).filter(|&it| dominators.dominates(it, block)).count();
                if let Some(immediate) = dominators.immediate(inner) {
                    assert!(dominators.dominates(immediate, inner), "{edges:?}");
                    assert_eq!(above(immediate) + 1, above(inner), "{edges:?}");
                }
                for outer in (0..5).filter(|_| dominators.is_reachable(inner)) {
                    assert_eq!(
                        dominators.dominates(outer, inner),
                        !reaches_without(&edges, inner, outer),
                        "{edges:?}"
                    );
                }
            }
        }
    }
}
