//! Inline assembly. Waits and barriers become steps of their own, and the rest runs as machine code.
//! Where that cannot be done, as before gfx900, vector arithmetic gives unknown values.

use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Slots, Sync};
use crate::ir::parts::{Class, Part};
use crate::machine::inline::Binding;
use ldscope_ir::TypeId;
use ldscope_sim::Reason;
use ldscope_sim::lanes::{ones, signed};
use ldscope_sim::queues::Queue;

const UNSUPPORTED: Reason = Reason::Unsupported("this inline assembly");

fn template_of(assembly: &str) -> String {
    assembly.split('"').nth(1).unwrap_or("").replace("\\09", " ")
}

/// Whether a statement holds more than waits, barriers and hints.
pub fn has_instructions(assembly: &str) -> bool {
    let is_plain = |line: &str| {
        let plain = ["s_wait", "s_barrier", "s_nop", "s_setprio", "s_sleep", ";"];
        line.trim().is_empty() || plain.iter().any(|it| line.trim().starts_with(it))
    };
    !template_of(assembly).split("\\0A").all(is_plain)
}

impl Emitter<'_> {
    pub(super) fn assembly(&mut self, text: &str, args: &[Operand], ty: TypeId) -> Emitted {
        let template = template_of(text);
        if text.contains("sideeffect") || text.contains("~{memory}") {
            self.sync(&[Sync::OrderLanes]);
        }
        let constraints = text.split('"').nth(3).unwrap_or("");
        if has_instructions(text)
            && let Some(slots) =
                self.instructions(&template.replace("\\0A", "\n"), constraints, args, ty)?
        {
            return Ok(slots);
        }
        let mut computes = false;
        for line in template.split("\\0A").map(|line| line.split(';').next().unwrap_or("").trim()) {
            let (mnemonic, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (mnemonic, rest.trim()) {
                ("" | "s_nop" | "s_setprio" | "s_sleep", _) => {}
                ("s_barrier", _) => _ = self.sync(&[Sync::Signal, Sync::Wait]),
                ("s_barrier_signal", "-1") => _ = self.sync(&[Sync::Signal]),
                ("s_barrier_wait", "-1" | "0xffff") => _ = self.sync(&[Sync::Wait]),
                (_, rest) if mnemonic.starts_with("s_wait") => {
                    // Operands are numbered from the outputs on, and a wait has none.
                    let args = if ty == TypeId::VOID { args } else { &[] };
                    self.wait_in_assembly(mnemonic, rest, args).ok_or(UNSUPPORTED)?;
                }
                _ if mnemonic.starts_with("v_") && !mnemonic.starts_with("v_cmpx") => {
                    computes = true
                }
                _ => return Err(UNSUPPORTED),
            }
        }
        let slots = self.all_slots(args)?;
        match args {
            _ if ty == TypeId::VOID => Ok(Slots::new()),
            // `asm("" : "+v"(x))` only hides a value from the optimizer.
            [only] if only.ty == ty && !computes && text.contains(",0") => Ok(slots),
            _ => self.unknown(ty, &slots),
        }
    }

    /// Runs the instructions themselves. `None`, with nothing emitted, if that cannot be done.
    fn instructions(
        &mut self,
        template: &str,
        constraints: &str,
        args: &[Operand],
        ty: TypeId,
    ) -> Emitted<Option<Slots>> {
        let constraints: Vec<_> =
            constraints.split(',').filter(|it| !it.is_empty() && !it.starts_with('~')).collect();
        let outputs: Vec<_> = match constraints.iter().filter(|it| it.starts_with('=')).count() {
            0 => Vec::new(),
            1 => vec![ty],
            count => (0..count as u64).filter_map(|n| self.module.types.member(ty, n)).collect(),
        };
        let types = outputs
            .iter()
            .map(|&it| (it, None))
            .chain(args.iter().map(|it| (it.ty, Some(it.value))));
        let (mut bindings, mut shapes) = (Vec::new(), Vec::new());
        for (&constraint, (ty, value)) in constraints.iter().zip(types) {
            let shape = self.shape(ty)?;
            let bits: u32 = shape.iter().map(|it| it.bits).sum();
            let constant = value
                .and_then(|it| self.immediate(it).ok())
                .filter(|_| bits > 1)
                .map(|it| signed(it & ones(bits.min(64)), bits.min(64)));
            // An `i1` in a scalar register is a lane mask.
            let words = if bits == 1 { 0 } else { bits.div_ceil(32).min(64) as u16 };
            bindings.push(Binding { constraint, words, constant });
            shapes.push(shape);
        }
        let (gpu, wave_size) = (self.image.kernel.gpu, self.image.launch.wave_size);
        let assemble =
            self.image.kernel.assemble.filter(|_| constraints.len() == outputs.len() + args.len());
        let statement = assemble.and_then(|assemble| assemble(gpu, wave_size, template, &bindings));
        let Some((statement, in_registers)) = statement else { return Ok(None) };
        let words = |n: usize| {
            Vec::from_iter((0..bindings[n].words.into()).map(|at: u32| Part {
                class: Class::Int,
                bits: 32,
                offset: 4 * at,
            }))
        };
        let mut inputs = Slots::new();
        for (n, arg) in (outputs.len()..).zip(args).filter(|it| in_registers[it.0]) {
            let slots = self.value(arg.value)?;
            inputs.extend(self.repack(&slots, &shapes[n], &words(n), 0));
        }
        let count = statement.output_words();
        let results = self.step(Action::Assembly(statement), &inputs, count);
        let (mut slots, mut rest) = (Slots::new(), &results[..]);
        for (n, shape) in shapes.iter().enumerate().take(outputs.len()) {
            let own = rest.split_off(..bindings[n].words.into()).ok_or(UNSUPPORTED)?;
            slots.extend(self.repack(own, &words(n), shape, 0));
        }
        Ok(Some(slots))
    }

    fn wait_in_assembly(&mut self, mnemonic: &str, operands: &str, args: &[Operand]) -> Option<()> {
        if mnemonic == "s_waitcnt" && operands.contains('(') {
            for term in operands.split_terminator(')') {
                let (counter, count) = term.split_once('(')?;
                let count = self.number_in_assembly(count, args)?;
                match counter.trim_matches([' ', '&', ',']) {
                    "vmcnt" => self.wait(Queue::Load, count),
                    "lgkmcnt" => self.wait(Queue::Lds, count),
                    "expcnt" => continue,
                    _ => return None,
                };
            }
            return Some(());
        }
        let count = self.number_in_assembly(operands.trim_start_matches("null,"), args);
        match mnemonic {
            "s_waitcnt" => self.wait_count(count?),
            "s_wait_loadcnt" | "s_waitcnt_vmcnt" => self.wait(Queue::Load, count?),
            "s_wait_dscnt" | "s_waitcnt_lgkmcnt" => self.wait(Queue::Lds, count?),
            "s_wait_asynccnt" => self.wait(Queue::Async, count?),
            "s_wait_tensorcnt" => self.wait(Queue::Tensor, count?),
            "s_wait_storecnt_dscnt" => self.wait(Queue::Lds, count? & 63),
            "s_wait_loadcnt_dscnt" => {
                self.wait(Queue::Load, count? >> 8 & 63);
                self.wait(Queue::Lds, count? & 63)
            }
            "s_wait_storecnt" | "s_waitcnt_vscnt" | "s_wait_kmcnt" | "s_wait_alu"
            | "s_wait_xcnt" | "s_waitcnt_depctr" | "s_wait_expcnt" | "s_waitcnt_expcnt" => {
                return Some(());
            }
            _ => return None,
        };
        Some(())
    }

    /// Such as `4`, `0xc07f`, or `$0` for a constant operand.
    fn number_in_assembly(&mut self, text: &str, args: &[Operand]) -> Option<u32> {
        let text = text.trim();
        if let Some(operand) = text.strip_prefix('$') {
            let position: usize =
                operand.trim_matches(['{', '}']).split(':').next()?.parse().ok()?;
            return self.immediate(args.get(position)?.value).ok().map(|number| number as u32);
        }
        text.strip_prefix("0x")
            .map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16))
            .ok()
    }
}
