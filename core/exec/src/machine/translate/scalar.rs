//! Scalar arithmetic, branches, waits, and the instructions that set a wave's state.

use ldscope_isa::Modifier;
use ldscope_sim::queues::Queue;

use super::vector::plan;
use super::{Obstacle, Outcome, Translator};
use crate::machine::lanewise::{Function, Lanewise};
use crate::machine::meaning::scalar::{self as meanings, Condition, Meaning, comparison, meaning};
use crate::machine::meaning::{Name, float, relation};
use crate::machine::operand::{B32, B64, Operand, Place, Type, scalar};
use crate::machine::scalarwise::Scalarwise;
use crate::machine::step::{Action, Barrier, Flow};

/// The starts of the instructions that change nothing that a run can see.
#[rustfmt::skip]
const HINTS: [&str; 22] = [
    "nop", "clause", "delay_alu", "setprio", "wait_alu", "waitcnt_depctr", "waitcnt_expcnt", "wait_expcnt",
    "wait_xcnt", "wait_event", "wait_samplecnt", "wait_bvhcnt", "inst_prefetch", "set_inst_prefetch", "prefetch",
    "buffer_prefetch", "ttracedata", "incperflevel", "decperflevel", "icache_inv", "version", "wakeup",
];

const MODE: i64 = 1;
/// On gfx1250 it holds the workgroup's place in a cluster.
const IB_STS2: i64 = 28;

impl Translator<'_> {
    /// `rest` follows `s_`.
    pub(super) fn scalar(&self, rest: &str) -> Outcome {
        let name = Name::of(rest);
        let next = self.address + u64::from(self.instruction.size);
        let target = || self.instruction.target(self.address).ok_or(Obstacle::BadOperands);
        let branch = |condition| Ok(Action::Flow(Flow::Branch { target: target()?, condition }));
        let tested = |number| Operand::scalar(number, Type::Unsigned(self.set().wave_size() as u8));
        let link = || self.uniform(0, B64).map(Some);
        Ok(match name.stem.as_str() {
            stem if HINTS.iter().any(|it| stem.starts_with(it)) => Action::Nothing,
            stem if stem.starts_with("wait") => Action::Wait(self.waits(stem)?),
            stem if stem.starts_with("dcache") || stem == "gl1_inv" => Action::Raise(Queue::Scalar),
            stem if ["load", "store", "atomic"].iter().any(|it| stem.contains(it)) => {
                return self.scalar_access(rest);
            }
            "branch" => return branch(None),
            "cbranch_scc0" | "cbranch_scc1" => {
                return branch(Some((Operand::scalar(scalar::SCC, B32), rest.ends_with('1'))));
            }
            "cbranch_vccz" | "cbranch_vccnz" => {
                return branch(Some((tested(scalar::VCC), rest.ends_with("nz"))));
            }
            "cbranch_execz" | "cbranch_execnz" => {
                return branch(Some((tested(scalar::EXEC), rest.ends_with("nz"))));
            }
            stem if stem.starts_with("cbranch_cdbg") => Action::Nothing,
            "getpc" | "get_pc" => {
                Action::Flow(Flow::Jump { source: Operand::NONE, base: next, link: link()? })
            }
            "setpc" | "set_pc" => {
                Action::Flow(Flow::Jump { source: self.uniform(0, B64)?, base: 0, link: None })
            }
            "add_pc" => Action::Flow(Flow::Jump {
                source: self.uniform(0, Type::Signed(64))?,
                base: next,
                link: None,
            }),
            "swappc" | "swap_pc" => {
                Action::Flow(Flow::Jump { source: self.uniform(1, B64)?, base: 0, link: link()? })
            }
            "call" => {
                Action::Flow(Flow::Jump { source: Operand::NONE, base: target()?, link: link()? })
            }
            "endpgm" => Action::Flow(Flow::End),
            // With 3 it only stops in a debugger.
            "trap" if self.immediate(0)? == 3 => Action::Nothing,
            "trap" | "sethalt" => Action::Flow(Flow::Trap),
            "sleep" | "sleep_var" => Action::Flow(Flow::Sleep),
            "sendmsg" if self.immediate(0)? == 3 && self.set().generation() >= 11 => {
                Action::Nothing
            }
            "barrier" => Action::Flow(Flow::Barrier(Barrier::Both)),
            "barrier_signal" | "barrier_wait"
                if self.immediate(0).is_ok_and(|it| it as i16 == -1) =>
            {
                Action::Flow(Flow::Barrier(if rest == "barrier_wait" {
                    Barrier::Wait
                } else {
                    Barrier::Signal
                }))
            }
            "memtime" | "memrealtime" | "get_shader_cycles" | "sendmsg_rtn" => {
                return self.unknown(1, false);
            }
            "getreg" | "setreg" | "setreg_imm32" => {
                return self.hardware_register(rest.starts_with("get"));
            }
            "round_mode" => Action::SetMode { source: self.uniform(0, B32)?, offset: 0, bits: 4 },
            "denorm_mode" => Action::SetMode { source: self.uniform(0, B32)?, offset: 4, bits: 4 },
            "set_vgpr_msb" if self.immediate(0)? & 0xff == 0 => Action::Nothing,
            "set_gpr_idx_on" => Action::SetIndexing {
                index: Some(self.uniform(0, B32)?),
                mode: Some(self.immediate(1)? as u8),
            },
            "set_gpr_idx_idx" => {
                Action::SetIndexing { index: Some(self.uniform(0, B32)?), mode: None }
            }
            "set_gpr_idx_mode" => {
                Action::SetIndexing { index: None, mode: Some(self.immediate(0)? as u8) }
            }
            "set_gpr_idx_off" => Action::SetIndexing { index: None, mode: Some(0) },
            "setvskip" => {
                Action::SetSkipping { value: self.uniform(0, B32)?, bit: self.uniform(1, B32)? }
            }
            _ if name.types.iter().any(|it| matches!(it, Type::Float(_))) => {
                return self.scalar_float(&name);
            }
            "movrels" | "movreld" => Action::IndexedScalar(
                self.arithmetic(name)?,
                [rest.contains("rels"), rest.contains("reld")],
            ),
            _ => Action::Scalar(self.arithmetic(name)?),
        })
    }

    fn waits(&self, stem: &str) -> Outcome<Vec<(Queue, u32)>> {
        let count = || Ok(self.immediate(self.operands.len().saturating_sub(1))? as u32 & 0xffff);
        let lgkm = |count| [(Queue::Lds, count), (Queue::Scalar, count)];
        let all = [Queue::Load, Queue::Store, Queue::Lds, Queue::Scalar];
        let counter = match stem {
            "waitcnt" => {
                let get = |modifier| self.instruction.modifiers.get(modifier).map(|it| it as u32);
                let vector = get(Modifier::Vmcnt).map(|it| (Queue::Load, it));
                return Ok(vector
                    .into_iter()
                    .chain(get(Modifier::Lgkmcnt).into_iter().flat_map(lgkm))
                    .collect());
            }
            "wait_idle" => return Ok(all.map(|it| (it, 0)).into()),
            "waitcnt_lgkmcnt" => return Ok(lgkm(count()?).into()),
            "wait_loadcnt_dscnt" => {
                return Ok(vec![(Queue::Load, count()? >> 8 & 63), (Queue::Lds, count()? & 63)]);
            }
            "wait_storecnt_dscnt" => {
                return Ok(vec![(Queue::Store, count()? >> 8 & 63), (Queue::Lds, count()? & 63)]);
            }
            "waitcnt_vmcnt" | "wait_loadcnt" => Queue::Load,
            "waitcnt_vscnt" | "wait_storecnt" => Queue::Store,
            "wait_dscnt" => Queue::Lds,
            "wait_kmcnt" => Queue::Scalar,
            "wait_asynccnt" => Queue::Async,
            "wait_tensorcnt" => Queue::Tensor,
            _ => return Err(Obstacle::Unsupported),
        };
        Ok(vec![(counter, count()?)])
    }

    fn hardware_register(&self, reads: bool) -> Outcome {
        let code = self.immediate(usize::from(reads))?;
        let (number, offset, bits) =
            (code & 63, (code >> 6 & 31) as u32, (code >> 11 & 31) as u32 + 1);
        let other = self.uniform(usize::from(!reads), B32)?;
        Ok(match (reads, number) {
            (true, MODE) if offset + bits <= 8 => Action::GetMode { result: other, offset, bits },
            (true, IB_STS2) if self.set().is_gfx1250() => {
                Action::GetMode { result: other, offset: 0, bits: 0 }
            }
            (true, _) => {
                Action::Unknown { results: vec![other], sources: Vec::new(), is_vector: false }
            }
            (false, MODE) => Action::SetMode { source: other, offset, bits },
            // Such as the base of scratch memory, which a run places itself.
            (false, _) => Action::Nothing,
        })
    }

    fn scalar_float(&self, name: &Name) -> Outcome {
        let (Some(result), Some(ty)) = (name.result(), name.source()) else {
            return Err(Obstacle::Unsupported);
        };
        if let Some(parameter) = name.stem.strip_prefix("cmp_").and_then(|it| relation(it, true)) {
            let (scc, sources) =
                (Operand::scalar(scalar::SCC, B32), [self.uniform(0, ty)?, self.uniform(1, ty)?]);
            return Ok(Action::OneLane(Lanewise {
                parameter,
                ..Lanewise::new(Function::Float(float::COMPARE), scc, sources)
            }));
        }
        let target = self.uniform(0, result)?;
        if name.stem == "cvt_hi" {
            return Ok(Action::OneLane(Lanewise::new(
                Function::Float(float::MOVE),
                target,
                [self.uniform(1, ty)?.half(true)],
            )));
        }
        let Some(plan) = plan(name) else { return self.unknown(1, false) };
        let source = |(n, &ty): (usize, &Type)| {
            self.uniform(if plan.accumulates && n == 2 { 0 } else { n + 1 }, ty)
        };
        let sources = plan.sources.iter().enumerate().map(source).collect::<Outcome<Vec<_>>>()?;
        Ok(Action::OneLane(Lanewise::new(plan.function, target, sources)))
    }

    fn arithmetic(&self, mut name: Name) -> Outcome<Scalarwise> {
        let (Some(result), Some(ty)) = (name.result(), name.source()) else {
            return Err(Obstacle::Unsupported);
        };
        let stem = std::mem::take(&mut name.stem);
        let (first_word, other_words) = stem.split_once('_').unwrap_or((&stem, ""));
        let has_short_constant = matches!(first_word, "movk" | "cmovk" | "addk" | "mulk" | "cmpk");
        name.stem = match has_short_constant {
            true => first_word.trim_end_matches('k'),
            false => stem.trim_end_matches("_saveexec").trim_end_matches("_wrexec"),
        }
        .to_owned();
        let relation =
            first_word.starts_with("cmp").then(|| relation(other_words, false)).flatten();
        let Meaning { function, condition, flow, sources: types } = match relation {
            Some(_) => Meaning {
                function: comparison(ty),
                condition: Condition::NonZero,
                flow: meanings::Flow::Mixed,
                sources: vec![ty; 2],
            },
            None => meaning(&name).ok_or(Obstacle::Unsupported)?,
        };
        let source = |n: usize, at: usize| match types.get(n) {
            None => Ok(Operand::NONE),
            Some(&Type::Signed(_)) if has_short_constant && at == 1 => {
                Ok(Operand::new(Place::Constant(self.immediate(1)? as i16 as u64), ty))
            }
            Some(&ty) => self.uniform(at, ty),
        };
        let (own, exec) = (|| self.uniform(0, result), Operand::scalar(scalar::EXEC, result));
        let (mut saved, mut copy) = (None, None);
        let (target, mut sources) = match name.stem.as_str() {
            _ if relation.is_some() || stem.starts_with("bitcmp") => {
                (Operand::NONE, [source(0, 0)?, source(1, 1)?])
            }
            _ if stem.ends_with("exec") => {
                *(if stem.ends_with("saveexec") { &mut saved } else { &mut copy }) = Some(own()?);
                (exec, [source(0, 1)?, exec])
            }
            "cmov" => (own()?, [source(0, 1)?, own()?]),
            "bitset0" | "bitset1" => (own()?, [own()?, source(1, 1)?]),
            "add" | "mul" if has_short_constant => (own()?, [own()?, source(1, 1)?]),
            _ => (own()?, [source(0, 1)?, source(1, 2)?]),
        };
        if let Some(halves) = stem.strip_prefix("pack_") {
            sources = [0, 1].map(|n| sources[n].half(halves.as_bytes()[n] == b'h'));
        }
        let rejoins = name.stem == "or";
        Ok(Scalarwise {
            function,
            condition,
            flow,
            sources,
            result: target,
            relation,
            saved,
            copy,
            rejoins,
        })
    }
}
