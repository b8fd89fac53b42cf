//! Runs one wave's steps until it must wait.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Action, Block, Code, Exit, Sanitizer, Step, Sync};
use super::event::{Observer, lanes_of};
use super::exchange::{ballot, exchange, reduce, transpose};
use super::image::Image;
use super::lanewise;
use super::memory::{Bytes, GlobalMemory, region};
use super::observe::Checks;
use super::observe::unwritten::Use;
use super::reason::Reason;
use super::translate::translate;
use super::value::{Marks, Register, Shadow, lanes_holding, row};
use super::wave::Wave;
use ldscope_base::limits::MAX_RUN_REGISTER_BYTES;
use ldscope_ir::{GlobalId, Site};

/// The steps after which a wave lets the others run, in case it is waiting for one of them.
const TURN: u64 = 1 << 16;

pub struct Machine<'a> {
    pub image: &'a Image<'a>,
    pub observer: &'a mut dyn Observer,
    pub checks: Checks<'a>,
    pub global: GlobalMemory,
    pub lds: Bytes,
    pub workgroup: u32,
    pub steps: u64,
    codes: FxHashMap<GlobalId, Rc<Code>>,
    constant_bytes: usize,
    heap_top: u64,
}

/// Why a wave hands back control.
pub enum Pause {
    /// With its operands' values in the first active lane.
    Sync(Sync, [u64; 2]),
    TurnOver,
    Ended,
}

/// Who takes a step.
#[derive(Clone, Copy)]
pub struct Actor {
    pub site: Site,
    pub wave: u32,
    pub lanes: u64,
    /// Whether a made-up value led here.
    pub is_assumed: bool,
}

impl<'a> Machine<'a> {
    pub fn new(image: &'a Image, observer: &'a mut dyn Observer) -> Self {
        Self {
            image,
            observer,
            checks: Checks::new(image.launch),
            global: GlobalMemory::default(),
            lds: Bytes::default(),
            workgroup: 0,
            steps: 0,
            codes: FxHashMap::default(),
            constant_bytes: 0,
            heap_top: region::HEAP,
        }
    }

    pub fn code(&mut self, function: GlobalId) -> Result<Rc<Code>, Reason> {
        if let Some(code) = self.codes.get(&function) {
            return Ok(code.clone());
        }
        let code = Rc::new(translate(self.image, function)?);
        self.constant_bytes += size_of_val(&code.constants[..]);
        if self.constant_bytes > MAX_RUN_REGISTER_BYTES {
            return Err(Reason::MemoryLimit);
        }
        self.codes.insert(function, code.clone());
        Ok(code)
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Reason> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= self.image.launch.max_steps { Ok(()) } else { Err(Reason::StepLimit) }
    }

    /// After an error, the wave's frame still says where it was.
    pub fn run(&mut self, wave: &mut Wave) -> Result<Pause, Reason> {
        let turn_ends = self.steps + TURN;
        'blocks: while self.steps < turn_ends {
            let code = wave.frame.code.clone();
            let block = &code.blocks[wave.frame.block];
            let (lanes, is_assumed) = (wave.frame.active, wave.frame.is_assumed());
            let actor = |inst, wave| Actor { site: (code.function, inst), wave, lanes, is_assumed };
            for step in &block.steps[wave.frame.step..] {
                wave.frame.step += 1;
                match step.action {
                    Action::Pure(op) => lanewise::take_step(wave, op, step),
                    Action::Call => {
                        self.call(wave, step, actor(step.inst, wave.index))?;
                        continue 'blocks;
                    }
                    Action::Sync(sync) => {
                        let first = |n| {
                            step.operands
                                .get(n)
                                .map_or(0, |&it| wave.registers.get(it).lanes[first_of(lanes)])
                        };
                        let operands = [first(0), first(1)];
                        // Which wave comes first to a barrier is not decided.
                        for &result in &step.results {
                            wave.registers.get_mut(result).marks.unknown |= lanes;
                        }
                        return Ok(Pause::Sync(sync, operands));
                    }
                    _ => self.step(wave, step, actor(step.inst, wave.index))?,
                }
            }
            wave.frame.step += 1;
            self.spend(block.cost)?;
            if !self.leave(wave, block, actor(block.inst, wave.index))? {
                return Ok(Pause::Ended);
            }
        }
        Ok(Pause::TurnOver)
    }

    fn step(&mut self, wave: &mut Wave, step: &Step, actor: Actor) -> Result<(), Reason> {
        let (lanes, launch) = (actor.lanes, self.image.launch);
        let operand = |n: usize| wave.registers.get(step.operands[n]);
        let all =
            || step.operands.iter().map(|&it| wave.registers.get(it)).collect::<SmallVec<[_; 4]>>();
        let result = match &step.action {
            Action::Load(access) => return self.load(wave, step, access, actor),
            Action::Store(access) => return self.store(wave, step, access, actor),
            Action::Update(access, op) => return self.update(wave, step, access, *op, actor),
            &Action::Copy { to, from } => return self.copy(wave, step, to, Some(from), actor),
            &Action::Fill(to) => return self.copy(wave, step, to, None, actor),
            Action::Unknown => {
                let unknown = Marks { unknown: lanes, ..Marks::default() };
                let marks = all().iter().fold(unknown, |marks, it| marks | it.marks);
                Register { marks, ..Register::ZERO }
            }
            &Action::WorkItemId(axis) => Register::known(wave.ids[axis]),
            Action::WorkgroupId => Register::known([self.workgroup.into(); _]),
            Action::WaveId => Register::known([wave.index.into(); _]),
            &Action::Exchange(kind) => exchange(kind, &all(), lanes, launch.wave_size),
            Action::Ballot => ballot(operand(0), lanes),
            &Action::Reduce(op) => reduce(op, operand(0), lanes),
            Action::Transpose => {
                let rows: Vec<_> =
                    (0..step.results.len()).map(|n| transpose(&all(), n, lanes)).collect();
                wave.registers.assign(&step.results, &rows, lanes);
                return Ok(());
            }
            &Action::Alloca { size, align } => {
                let (count, mut addresses) = (operand(0), Register::ZERO);
                self.decide(count, actor, Use::Address)?;
                for lane in lanes_of(lanes) {
                    let bytes = count.lanes[lane].saturating_mul(size);
                    addresses.lanes[lane] = wave.stacks.allocate(lane, bytes, align)?;
                }
                addresses
            }
            Action::SaveStack => Register::known(row(|lane| wave.stacks.tops[lane].into())),
            Action::RestoreStack => {
                let tops = operand(0);
                lanes_of(lanes).for_each(|lane| wave.stacks.tops[lane] = tops.lanes[lane] as u32);
                return Ok(());
            }
            &Action::Sanitizer(call) => self.sanitizer(call, &all(), lanes)?,
            Action::Pure(_) | Action::Call | Action::Sync(_) => {
                unreachable!("`run` takes these steps")
            }
        };
        step.results.iter().for_each(|&it| wave.registers.get_mut(it).assign(&result, lanes));
        Ok(())
    }

    /// For a value that picks an address or a path. Gives whether the choice is made up.
    #[inline]
    pub fn decide(&mut self, value: &Register, actor: Actor, what: Use) -> Result<bool, Reason> {
        let marks = value.marks.only(actor.lanes);
        if marks.unwritten != 0 {
            self.checks.unwritten.used(value, actor.lanes, actor.site, what);
        }
        match (marks.unknown, what) {
            (0, _) => Ok(marks.any() != 0),
            (_, Use::Branch) => Err(Reason::UnknownBranch),
            _ => Err(Reason::UnknownAddress),
        }
    }

    /// `false` if the wave has ended.
    fn leave(&mut self, wave: &mut Wave, block: &Block, actor: Actor) -> Result<bool, Reason> {
        match &block.exit {
            Exit::Jump(edge) => wave.take(edge, actor.lanes),
            Exit::Switch { value, cases, default } => {
                if self.decide(wave.registers.get(*value), actor, Use::Branch)? {
                    wave.frame.assumed_until = wave.frame.assumed_until.max(block.join);
                    self.checks.assumed_branch(wave.index, block.decides_barrier);
                }
                let mut left = actor.lanes;
                for (case, edge) in cases {
                    // An edge's moves change only its own lanes.
                    let lanes = lanes_holding(&wave.registers.get(*value).lanes, *case) & left;
                    if lanes != 0 {
                        wave.take(edge, lanes);
                        left &= !lanes;
                    }
                }
                if left != 0 {
                    wave.take(default, left);
                }
            }
            Exit::Return(values) => return Ok(wave.give_back(values)),
            Exit::Stop(reason) => return Err(reason.clone()),
        }
        Ok(wave.frame.resume())
    }

    fn call(&mut self, wave: &mut Wave, step: &Step, actor: Actor) -> Result<(), Reason> {
        let lanes = if wave.frame.uncalled == 0 { actor.lanes } else { wave.frame.uncalled };
        let callee = wave.registers.get(step.operands[0]);
        let is_assumed = self.decide(callee, actor, Use::Branch)? || actor.is_assumed;
        let address = callee.lanes[first_of(lanes)];
        let calling = lanes_holding(&callee.lanes, address) & lanes;
        let code = self.code(self.image.function_at(address).ok_or(Reason::BadCall)?)?;
        self.spend(step.operands.len() as u64)?;
        wave.frame.uncalled = lanes & !calling;
        wave.call(code, &step.operands[1..], calling, is_assumed)
    }

    /// The runtime's part in software lowering: a heap, and a shadow byte for each 8 of it.
    fn sanitizer(
        &mut self,
        call: Sanitizer,
        operands: &[&Register],
        lanes: u64,
    ) -> Result<Register, Reason> {
        const SHADOW_OFFSET: u64 = 0x7fff_8000;
        const REDZONE: u64 = 0xf7;
        let mut result = Register::ZERO;
        for lane in lanes_of(lanes) {
            let size = operands[operands.len() - 1].lanes[lane];
            self.spend(size / 64)?;
            if call == Sanitizer::Allocate {
                result.lanes[lane] = self.heap_top;
                self.heap_top = self.heap_top.wrapping_add(size).wrapping_add(1 << 20) & !0xfff;
                continue;
            }
            let start = operands[0].lanes[lane];
            for granule in start / 8..start.saturating_add(size) / 8 {
                let valid = start.saturating_sub(granule * 8);
                let shadow_byte = if valid == 0 { REDZONE } else { valid };
                self.global.write(granule + SHADOW_OFFSET, 1, shadow_byte, Shadow::KNOWN)?;
            }
        }
        Ok(result)
    }
}

pub fn first_of(lanes: u64) -> usize {
    lanes_of(lanes).next().unwrap_or(0)
}
