//! Follows what rests on the result of one instruction, through the instructions after it.

use ldscope_isa::{File, Instruction, Modifier, Operand, Registers, Value};
use rustc_hash::FxHashSet;

/// The registers that a load, or an atomic that returns a value, fills.
pub fn result_of(access: &Instruction) -> Option<Registers> {
    let has = |modifier| access.modifiers.or_zero(modifier) & 1 == 1;
    let returns = ["_rtn", "_read", "_load"].iter().any(|it| access.opcode.name().contains(it))
        || [Modifier::Glc, Modifier::Sc0, Modifier::Th].into_iter().any(has);
    access.operands.first()?.registers().filter(|_| returns)
}

#[derive(Default)]
pub struct Taint {
    registers: FxHashSet<(File, u16)>,
    scc: bool,
    /// Without optimization, values pass through the stack.
    stack: bool,
}

impl Taint {
    pub fn has(&self, operand: &Operand) -> bool {
        match operand.value {
            Value::Registers(it) => {
                (0..it.count.into()).any(|n| self.registers.contains(&(it.file, it.first + n)))
            }
            Value::Special(special) => special == ldscope_isa::Special::Scc && self.scc,
            _ => false,
        }
    }

    pub fn set(&mut self, registers: Registers, is_tainted: bool) {
        for register in (0..registers.count.into()).map(|n| (registers.file, registers.first + n)) {
            _ = if is_tainted {
                self.registers.insert(register)
            } else {
                self.registers.remove(&register)
            };
        }
    }

    pub fn decides(&self, branch: &str) -> bool {
        let tests =
            |file: File| branch.contains(file.name()) && self.registers.contains(&(file, 0));
        branch.contains("scc") && self.scc || tests(File::Vcc) || tests(File::Exec)
    }

    pub fn follow(&mut self, instruction: &Instruction) {
        instruction
            .halves()
            .for_each(|(opcode, operands)| self.follow_half(opcode.name(), operands));
    }

    fn follow_half(&mut self, name: &str, operands: &[Operand]) {
        const EXEC: Registers = Registers { file: File::Exec, first: 0, count: 2 };
        let has_one = |parts: &[&str]| parts.iter().any(|it| name.contains(it));
        let is_scalar = name.starts_with("s_");
        let writes_exec = has_one(&["cmpx", "saveexec", "wrexec"]);
        let results = match operands.len() {
            _ if has_one(&["s_cmp", "s_bitcmp", "_store", "ds_write"]) => 0,
            2 if name.contains("cmpx") => 0,
            _ if !is_scalar && has_one(&["_co_", "_scale_f", "mad_u64", "mad_i64"]) => 2,
            _ => 1,
        };
        let (results, sources) = operands.split_at(results.min(operands.len()));
        let is_on_stack = has_one(&["scratch_", "buffer_"]);
        let is_tainted = sources.iter().any(|it| self.has(it))
            || self.scc && is_scalar && has_one(&["cselect", "addc", "subb", "_ci_", "cmov"])
            || self.stack && is_on_stack
            || has_one(&["writelane", "mac_"]) && results.iter().any(|it| self.has(it));
        self.stack |= is_tainted && is_on_stack;
        if is_scalar
            && !operands.is_empty()
            && !has_one(&[
                "s_mov", "cselect", "s_mul", "load", "wait", "nop", "s_delay", "sleep", "clause",
            ])
        {
            self.scc = is_tainted;
        }
        if writes_exec && is_tainted {
            self.set(EXEC, true);
        }
        for result in results.iter().filter_map(Operand::registers) {
            // The lanes that a condition had switched off come back.
            let rejoins = result.file == File::Exec && name.starts_with("s_or_b");
            self.set(result, is_tainted && !rejoins);
        }
    }
}
