//! Counts the atomics, CAS loops and cache operations in each function of an assembly text.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::InstructionCounts;

/// What follows `ds_` in the atomics on LDS.
#[rustfmt::skip]
const LDS_ATOMICS: [&str; 19] = [
    "add", "and", "cmpst", "cond_sub", "condxchg", "dec", "inc", "max", "min", "mskor", "or_",
    "pk_add", "rsub", "storexchg", "sub", "wrap", "wrxchg", "xor", "atomic",
];

/// What follows `ds_` in the instructions that move data between lanes and touch no LDS.
const LANE_MOVES: [&str; 4] = ["bpermute", "permute", "swizzle", "nop"];

const CACHE_OPERATIONS: [&str; 8] = [
    "buffer_gl0_inv",
    "buffer_gl1_inv",
    "buffer_inv",
    "buffer_wb",
    "global_inv",
    "global_wb",
    "s_dcache_inv",
    "s_dcache_wb",
];

/// Blocks visited in one text in search of loops. Past this, a compare-and-swap is taken to loop.
const MAX_LOOP_STEPS: usize = 1 << 24;

/// What some functions hold.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub counts: InstructionCounts,
    pub uses_lds: bool,
    /// A flat address may point into LDS.
    pub uses_flat: bool,
}

#[derive(Default)]
struct Block {
    branches_to: Option<String>,
    ends_flow: bool,
    /// Compare-and-swap instructions that return the old value, as one that is retried must.
    swaps: u32,
}

#[derive(Default)]
struct Function {
    tally: Tally,
    blocks: Vec<Block>,
    labels: FxHashMap<String, usize>,
    /// The symbols whose addresses it takes.
    mentions: FxHashSet<String>,
    calls: bool,
    /// LLVM says that it calls through a pointer, or calls a function that is defined elsewhere.
    calls_unknown: bool,
    /// The label that a branch too long for `s_branch` is about to jump to.
    far_target: Option<String>,
}

/// Takes a module's statements in order.
#[derive(Default)]
pub struct Functions {
    declared: FxHashSet<String>,
    by_name: FxHashMap<String, usize>,
    functions: Vec<Function>,
}

impl Functions {
    pub fn statement(&mut self, code: &str) {
        let (word, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
        match word {
            ".type" => match rest.rsplit_once(',') {
                Some((name, kind)) if kind.trim() == "@function" => {
                    self.declared.insert(name.trim().trim_matches('"').to_owned());
                }
                _ => {}
            },
            ".set" => self.set(rest),
            _ if code.ends_with(':') => self.label(code[..code.len() - 1].trim_matches('"')),
            _ if word.starts_with('.') => {}
            _ => self.instruction(word, rest.trim()),
        }
    }

    fn label(&mut self, name: &str) {
        if self.declared.contains(name) {
            self.by_name.insert(name.to_owned(), self.functions.len());
            self.functions.push(Function::default());
        }
        if let Some(function) = self.functions.last_mut() {
            function.labels.insert(name.to_owned(), function.blocks.len());
            function.blocks.push(Block::default());
        }
    }

    fn instruction(&mut self, mnemonic: &str, operands: &str) {
        if let Some(function) = self.functions.last_mut() {
            function.count(mnemonic, operands);
            function.follow(mnemonic, operands);
        }
    }

    /// Reads a `.set` directive, in which LLVM sums up the function that it has just written.
    fn set(&mut self, operands: &str) {
        if let Some(function) = self.functions.last_mut() {
            function.calls_unknown |= operands.ends_with(".has_indirect_call, 1");
        }
    }

    pub fn finish(mut self) -> Self {
        let mut steps = 0;
        for function in &mut self.functions {
            function.tally.counts.cas_loops = function.swaps_in_loops(&mut steps);
        }
        self
    }

    /// The sum over a kernel and the functions that it names, directly or not.
    pub fn reached_from(&self, kernel: &str) -> Option<Tally> {
        let start = *self.by_name.get(kernel)?;
        let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
        let mut sum = Tally::default();
        while let Some(index) = pending.pop() {
            let Function { tally, mentions, calls, calls_unknown, .. } = &self.functions[index];
            sum.counts.atomics += tally.counts.atomics;
            sum.counts.cas_loops += tally.counts.cas_loops;
            sum.counts.cache_operations += tally.counts.cache_operations;
            sum.uses_lds |= tally.uses_lds;
            sum.uses_flat |= tally.uses_flat;
            let callees: Vec<_> = mentions.iter().filter_map(|it| self.by_name.get(it)).collect();
            sum.counts.partial |= *calls_unknown || *calls && callees.is_empty();
            pending.extend(callees.into_iter().filter(|&&callee| seen.insert(callee)));
        }
        Some(sum)
    }
}

impl Function {
    fn count(&mut self, mnemonic: &str, operands: &str) {
        let starts_with_one = |text: &str, of: &[&str]| of.iter().any(|it| text.starts_with(it));
        let on_lds = mnemonic.strip_prefix("ds_").filter(|op| !starts_with_one(op, &LANE_MOVES));
        let is_copy =
            mnemonic.contains("lds") || operands.split([' ', '\t', ',']).any(|it| it == "lds");
        self.tally.uses_lds |= on_lds.is_some() || is_copy;
        self.tally.uses_flat |= mnemonic.starts_with("flat_");
        if starts_with_one(mnemonic, &CACHE_OPERATIONS) {
            self.tally.counts.cache_operations += 1;
        } else if on_lds
            .map_or(mnemonic.contains("_atomic_"), |op| starts_with_one(op, &LDS_ATOMICS))
        {
            self.tally.counts.atomics += 1;
            let is_return_flag =
                |word: &str| matches!(word, "glc" | "sc0") || word.ends_with("_RETURN");
            let returns = mnemonic.contains("_rtn") || operands.split(' ').any(is_return_flag);
            if returns && (mnemonic.contains("_cmpswap") || mnemonic.contains("_cmpst")) {
                self.last_block().swaps += 1;
            }
        }
    }

    /// Notes branches, calls and the addresses that they use.
    fn follow(&mut self, mnemonic: &str, operands: &str) {
        match mnemonic {
            "s_branch" => self.end_block(Some(operands.to_owned()), true),
            "s_endpgm" => self.end_block(None, true),
            "s_setpc_b64" | "s_set_pc_i64" => {
                let target = self.far_target.take();
                self.end_block(target, true);
            }
            "s_add_pc_i64" => self.end_block(label_in(operands), true),
            "s_swappc_b64" | "s_swap_pc_i64" => self.calls = true,
            _ if mnemonic.starts_with("s_cbranch") => {
                self.end_block(Some(operands.to_owned()), false)
            }
            _ if mnemonic.starts_with("s_add") => {
                let last = operands.rsplit(", ").next().unwrap_or(operands);
                match last.rsplit_once("@gotpcrel").or(last.rsplit_once("@rel")) {
                    Some((symbol, _)) => {
                        _ = self.mentions.insert(symbol.trim_matches('"').to_owned())
                    }
                    None => self.far_target = label_in(last).or(self.far_target.take()),
                }
            }
            _ => {}
        }
    }

    fn last_block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a function starts with its label")
    }

    fn end_block(&mut self, target: Option<String>, ends_flow: bool) {
        let block = self.last_block();
        (block.branches_to, block.ends_flow) = (target, ends_flow);
        self.blocks.push(Block::default());
    }

    fn swaps_in_loops(&self, steps: &mut usize) -> u32 {
        let with_swaps = self.blocks.iter().enumerate().filter(|(_, block)| block.swaps > 0);
        with_swaps.filter(|&(index, _)| self.loops(index, steps)).map(|(_, it)| it.swaps).sum()
    }

    /// Whether a block leads back to itself. The search goes by breadth, as most loops are short.
    fn loops(&self, start: usize, steps: &mut usize) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), VecDeque::from([start]));
        while let Some(index) = pending.pop_front() {
            *steps += 1;
            let block = &self.blocks[index];
            let next = Some(index + 1).filter(|&next| !block.ends_flow && next < self.blocks.len());
            let target =
                block.branches_to.as_ref().and_then(|label| self.labels.get(label).copied());
            if target == Some(start) || next == Some(start) || *steps > MAX_LOOP_STEPS {
                return true;
            }
            pending.extend([target, next].into_iter().flatten().filter(|&to| seen.insert(to)));
        }
        false
    }
}

/// The target in a long branch's `(.LBB0_3-.Lpost_getpc0)&4294967295`.
fn label_in(operand: &str) -> Option<String> {
    let (target, _) = operand.split_once('-')?;
    target.find(".L").map(|at| target[at..].to_owned())
}
