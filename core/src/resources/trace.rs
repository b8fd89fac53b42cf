//! Thread-trace markers, and the instructions that they become.

use cranelift_entity::SecondaryMap;

use crate::gpu::Gpu;
use crate::ir::{Body, Global, GlobalId, InstId, Module, Op, Value};

#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub function: GlobalId,
    pub inst: InstId,
    pub is_immediate: bool,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Constant(i32),
    Computed(Spread),
}

/// How a value varies across the lanes of a wave. An operation takes the last of its operands'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    Uniform,
    #[default]
    Unknown,
    PerLane,
}

pub fn markers(module: &Module) -> Vec<Marker> {
    let register = module.find(b"llvm.amdgcn.s.ttracedata");
    let immediate = module.find(b"llvm.amdgcn.s.ttracedata.imm");
    let mut found = Vec::new();
    for (function, body) in module.bodies().filter(|_| register.or(immediate).is_some()) {
        let mut spreads = Spreads {
            module,
            function: &module.globals[function],
            body,
            known: SecondaryMap::new(),
        };
        for (inst, _) in body.iter() {
            spreads.visit(inst);
            let callee = module.callee(body, inst);
            if let (true, &[value]) = (callee == register || callee == immediate, body.args(inst))
                && callee.is_some()
            {
                let operand = match value.as_const().and_then(|value| module.consts.int(value)) {
                    Some(constant) => Operand::Constant(constant as i32),
                    None => Operand::Computed(spreads.of(value)),
                };
                found.push(Marker { function, inst, is_immediate: callee == immediate, operand });
            }
        }
    }
    found
}

/// Follows plain integer arithmetic from arguments and ids. All else is unknown.
struct Spreads<'a> {
    module: &'a Module,
    function: &'a Global,
    body: &'a Body,
    known: SecondaryMap<InstId, Spread>,
}

impl Spreads<'_> {
    fn visit(&mut self, inst: InstId) {
        let operands = || self.body.operands(inst).iter().map(|&operand| self.of(operand)).max();
        let is_int = self.module.types.int_bits(self.body[inst].ty).is_some();
        let callee =
            self.module.callee(self.body, inst).map(|id| self.module.globals[id].name.bytes());
        let calls = |prefix: &str| callee.is_some_and(|name| name.starts_with(prefix.as_bytes()));
        self.known[inst] = match self.body[inst].op {
            Op::Binary(..) | Op::Cast(..) | Op::ICmp(..) | Op::Select(_) if is_int => {
                operands().unwrap_or_default()
            }
            _ if calls("llvm.amdgcn.workitem.id.") || calls("llvm.amdgcn.mbcnt.") => {
                Spread::PerLane
            }
            _ if calls("llvm.amdgcn.workgroup.id.") => Spread::Uniform,
            _ => Spread::Unknown,
        };
    }

    fn of(&self, value: Value) -> Spread {
        let in_sgpr = |index: u32| {
            let params = self.function.function().map_or(&[][..], |function| &function.params);
            self.function.is_kernel()
                || self.module.has_attribute(params[index as usize].attrs, "inreg")
        };
        match value {
            Value::Inst(inst) => self.known[inst],
            Value::Arg(index) if !in_sgpr(index) => Spread::PerLane,
            _ => Spread::Uniform,
        }
    }
}

impl Marker {
    /// Ends with the marker's own instruction; empty if `llc` cannot compile it. `sN` and `vN`
    /// stand for registers.
    pub fn assembly(&self, gpu: &Gpu) -> Vec<String> {
        let mut lines = match (self.is_immediate, self.operand) {
            (true, Operand::Constant(value)) if gpu.has_trace_immediate() => {
                return vec![format!("s_ttracedata_imm {:#x}", value as u16)];
            }
            (true, _) => return Vec::new(),
            (false, Operand::Constant(value)) => vec![move_to_m0(value)],
            (false, Operand::Computed(Spread::PerLane)) => {
                vec!["v_readfirstlane_b32 sN, vN".to_owned(), "s_mov_b32 m0, sN".to_owned()]
            }
            (false, Operand::Computed(_)) => vec!["s_mov_b32 m0, sN".to_owned()],
        };
        lines.extend(gpu.trace_waits_for_m0().then(|| "s_nop 0".to_owned()));
        lines.push("s_ttracedata".to_owned());
        lines
    }
}

fn move_to_m0(value: i32) -> String {
    match i16::try_from(value) {
        Ok(-16..=64) => format!("s_mov_b32 m0, {value}"),
        Ok(short) => format!("s_movk_i32 m0, {short:#x}"),
        Err(_) => format!("s_mov_b32 m0, {value:#x}"),
    }
}
