//! A wave's calls, and which of its lanes run where.

use std::rc::Rc;

use super::code::{Code, Edge, Slot};
use super::registers::Registers;
use super::waits::PlainCopies;
use crate::launch::{Launch, coordinates};
use ldscope_base::limits::{MAX_RUN_CALL_DEPTH, MAX_RUN_REGISTER_BYTES};
use ldscope_ir::Site;
use ldscope_sim::Reason;
use ldscope_sim::lanes::LANES;
use ldscope_sim::lanes::{Row, ones, row};
use ldscope_sim::marks::Register;
use ldscope_sim::memory::Stacks;

pub struct Wave {
    pub index: u32,
    /// The lanes that hold a work-item.
    pub lanes: u64,
    pub ids: [Row; 3],
    pub registers: Registers,
    pub frame: CallFrame,
    pub callers: Vec<CallFrame>,
    pub stacks: Stacks,
    pub copies: PlainCopies,
    pub assembly: crate::machine::inline::State,
    most_registers: usize,
}

/// One call.
pub struct CallFrame {
    pub code: Rc<Code>,
    base: usize,
    pub block: usize,
    /// The next one.
    pub step: usize,
    pub active: u64,
    /// The other lanes that have not returned, by the block that they wait at, the earliest last.
    waiting: Vec<(usize, u64)>,
    /// The blocks before this one run because of a made-up value.
    pub assumed_until: usize,
    /// The lanes that have yet to make the current call, where their function pointers differ.
    pub uncalled: u64,
    stack_tops: [u32; LANES],
}

impl CallFrame {
    fn new(code: Rc<Code>, base: usize, active: u64, is_assumed: bool, stacks: &Stacks) -> Self {
        let assumed_until = if is_assumed { usize::MAX } else { 0 };
        Self {
            code,
            base,
            block: 0,
            step: 0,
            active,
            waiting: Vec::new(),
            assumed_until,
            uncalled: 0,
            stack_tops: stacks.tops,
        }
    }

    #[inline]
    pub fn is_assumed(&self) -> bool {
        self.block < self.assumed_until
    }

    /// Of the step that has just been taken.
    pub fn site(&self) -> Site {
        let block = &self.code.blocks[self.block];
        let step = block.steps.get(self.step.wrapping_sub(1));
        (self.code.function, step.map_or(block.inst, |step| step.inst))
    }

    /// Goes on at the earliest block that has lanes. `false` if all have returned.
    pub fn resume(&mut self) -> bool {
        let Some((block, lanes)) = self.waiting.pop() else { return false };
        (self.block, self.step, self.active) = (block, 0, lanes);
        if block >= self.assumed_until {
            self.assumed_until = 0;
        }
        true
    }
}

impl Wave {
    pub fn new(index: u32, kernel: Rc<Code>, launch: &Launch) -> Result<Self, Reason> {
        let first = index * launch.wave_size;
        let (lanes, stacks) =
            (ones((launch.items() - first).min(launch.wave_size)), Stacks::default());
        let mut wave = Self {
            index,
            lanes,
            ids: [0, 1, 2].map(|axis| {
                row(|lane| coordinates(first + lane as u32, launch.shape)[axis].into())
            }),
            registers: Registers::new(kernel.clone()),
            frame: CallFrame::new(kernel, 0, lanes, false, &stacks),
            callers: Vec::new(),
            stacks,
            assembly: Default::default(),
            copies: Vec::new(),
            most_registers: MAX_RUN_REGISTER_BYTES
                / size_of::<Register>()
                / launch.waves() as usize,
        };
        wave.reserve(wave.frame.code.registers)?;
        Ok(wave)
    }

    fn reserve(&mut self, registers: usize) -> Result<(), Reason> {
        if registers > self.most_registers {
            return Err(Reason::RegisterLimit);
        }
        self.registers.reserve(registers);
        Ok(())
    }

    /// Sends these lanes along an edge.
    pub fn take(&mut self, edge: &Edge, lanes: u64) {
        let assumed = if self.frame.is_assumed() { lanes } else { 0 };
        for &(to, from) in &edge.moves {
            self.registers.set_load(to, self.registers.load_of(from));
            let (to, others) = self.registers.split(to);
            to.assign(others.get(from), lanes);
            to.marks.made_up |= assumed;
        }
        let waiting = &mut self.frame.waiting;
        match waiting.binary_search_by(|(block, _)| edge.to.cmp(block)) {
            Ok(at) => waiting[at].1 |= lanes,
            Err(at) => waiting.insert(at, (edge.to, lanes)),
        }
    }

    pub fn call(
        &mut self,
        code: Rc<Code>,
        arguments: &[Slot],
        lanes: u64,
        is_assumed: bool,
    ) -> Result<(), Reason> {
        if self.callers.len() >= MAX_RUN_CALL_DEPTH {
            return Err(Reason::CallDepthLimit);
        }
        if arguments.len() < code.params.len() {
            return Err(Reason::BadCall);
        }
        let base = self.frame.base + self.frame.code.registers;
        self.reserve(base + code.registers)?;
        for (&param, &argument) in code.params.iter().zip(arguments) {
            let Slot::Own(param) = param else { unreachable!("parameters are registers") };
            self.registers.all[base + param as usize] = self.registers.get(argument).clone();
        }
        let frame = CallFrame::new(code.clone(), base, lanes, is_assumed, &self.stacks);
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        (self.registers.base, self.registers.code) = (base, code);
        Ok(())
    }

    /// The active lanes return. `false` if that ends the wave.
    pub fn give_back(&mut self, values: &[Slot]) -> bool {
        if let Some(caller) = self.callers.last() {
            let lanes = self.frame.active;
            let call = &caller.code.blocks[caller.block].steps[caller.step - 1];
            for (&result, &value) in call.results.iter().zip(values) {
                let Slot::Own(result) = result else { unreachable!("results are registers") };
                let mut value = self.registers.get(value).clone();
                value.marks.made_up |= if self.frame.is_assumed() { lanes } else { 0 };
                self.registers.all[caller.base + result as usize].assign(&value, lanes);
            }
        }
        if self.frame.resume() {
            return true;
        }
        let Some(caller) = self.callers.pop() else { return false };
        self.stacks.tops = self.frame.stack_tops;
        (self.registers.base, self.registers.code) = (caller.base, caller.code.clone());
        self.frame = caller;
        self.frame.step -= usize::from(self.frame.uncalled != 0);
        true
    }
}
