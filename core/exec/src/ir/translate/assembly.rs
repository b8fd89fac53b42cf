//! Inline assembly. Waits and barriers are understood, and vector arithmetic gives unknown values.

use super::{Emitter, Operand, Outcome};
use crate::ir::code::{Slots, Sync};
use ldscope_ir::TypeId;
use ldscope_sim::Reason;
use ldscope_sim::queues::Queue;

const UNSUPPORTED: Reason = Reason::Unsupported("this inline assembly");

impl Emitter<'_> {
    pub(super) fn assembly(&mut self, text: &str, args: &[Operand], ty: TypeId) -> Outcome {
        let template = text.split('"').nth(1).unwrap_or("").replace("\\09", " ");
        if text.contains("sideeffect") || text.contains("~{memory}") {
            self.sync(&[Sync::OrderLanes]);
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
