//! Runs one wave's steps until it must wait.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Action, Code, Exit, Sanitizer, Step, StepBlock, Sync};
use super::image::Image;
use super::sites::is_barrier_wrapper;
use super::translate::translate;
use super::wave::{CallFrame, Wave};
use super::{lanewise, site_id};
use ldscope_base::limits::MAX_RUN_REGISTER_BYTES;
use ldscope_ir::{GlobalId, Module, Site};
use ldscope_sim::exchange::{ballot, exchange, reduce, transpose};
use ldscope_sim::lanes::{Row, first_of, lanes_holding, lanes_of, row};
use ldscope_sim::marks::{Register, Shadow};
use ldscope_sim::memory::region;
use ldscope_sim::observe::Use;
use ldscope_sim::queues::Queue;
use ldscope_sim::{Actor, Executor, Pause, Reason, Simulator, SiteId};

/// The steps after which a wave lets the others run, in case it is waiting for one of them.
const TURN: u64 = 1 << 16;

pub struct Machine<'a> {
    pub image: &'a Image<'a>,
    codes: FxHashMap<GlobalId, Rc<Code>>,
    constant_bytes: usize,
    /// Whether alias scopes keep a copy into LDS and an access apart.
    pub apart: FxHashMap<[SiteId; 2], bool>,
    heap_top: u64,
}

impl Executor for Machine<'_> {
    type Wave = Wave;

    fn start(&mut self, sim: &mut Simulator, index: u32) -> Result<Wave, Reason> {
        let code = self.code(self.image.kernel.kernel)?;
        sim.spend(code.registers as u64)?;
        Wave::new(index, code, self.image.launch)
    }

    fn run(&mut self, sim: &mut Simulator, wave: &mut Wave) -> Result<Pause, Reason> {
        let turn_ends = sim.steps + TURN;
        'blocks: while sim.steps < turn_ends {
            let code = wave.frame.code.clone();
            let block = &code.blocks[wave.frame.block];
            let (index, lanes, is_assumed) =
                (wave.index, wave.frame.active, wave.frame.is_assumed());
            let actor = |inst| Actor {
                site: site_id((code.function, inst)),
                wave: index,
                lanes,
                is_assumed,
            };
            for step in &block.steps[wave.frame.step..] {
                wave.frame.step += 1;
                if wave.registers.expects_loads() {
                    wave.registers.await_loads(&step.operands, &mut sim.wave(index).queues);
                }
                match step.action {
                    Action::Pure(op) => lanewise::take_step(wave, op, step),
                    Action::Call => {
                        self.call(sim, wave, step, actor(step.inst))?;
                        continue 'blocks;
                    }
                    Action::Sync(sync) => {
                        let first = |n| {
                            let row = step.operands.get(n).map(|&it| &wave.registers.get(it).lanes);
                            row.map_or(0, |row| row[first_of(lanes)] as u32)
                        };
                        let (operands, mut actor) = ([first(0), first(1)], actor(step.inst));
                        // Which wave comes first to a barrier is not decided.
                        for &result in &step.results {
                            wave.registers.get_mut(result).marks.unknown |= lanes;
                        }
                        if sync == Sync::Signal {
                            actor.site = site_id(barrier_site(self.image.module, wave));
                        }
                        if let Some(pause) =
                            self.sync(sim, &mut wave.copies, (sync, operands), actor)
                        {
                            return Ok(pause);
                        }
                    }
                    _ => self.step(sim, wave, step, actor(step.inst))?,
                }
            }
            wave.frame.step += 1;
            sim.spend(block.cost)?;
            if !self.leave(sim, wave, block, actor(block.inst))? {
                return Ok(Pause::Ended);
            }
        }
        Ok(Pause::TurnOver)
    }

    fn position(&self, Wave { frame, index, .. }: &Wave) -> Actor {
        let (site, is_assumed) = (site_id(frame.site()), frame.is_assumed());
        Actor { site, wave: *index, lanes: frame.active, is_assumed }
    }
}

impl<'a> Machine<'a> {
    pub fn new(image: &'a Image) -> Self {
        Self {
            image,
            codes: FxHashMap::default(),
            constant_bytes: 0,
            apart: FxHashMap::default(),
            heap_top: region::HEAP,
        }
    }

    fn code(&mut self, function: GlobalId) -> Result<Rc<Code>, Reason> {
        if let Some(code) = self.codes.get(&function) {
            return Ok(code.clone());
        }
        let code = Rc::new(translate(self.image, function)?);
        self.constant_bytes += size_of_val(&code.constants[..]);
        if self.constant_bytes > MAX_RUN_REGISTER_BYTES {
            return Err(Reason::RegisterLimit);
        }
        self.codes.insert(function, code.clone());
        Ok(code)
    }

    fn step(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        step: &Step,
        actor: Actor,
    ) -> Result<(), Reason> {
        let (lanes, launch) = (actor.lanes, self.image.launch);
        let operand = |n: usize| wave.registers.get(step.operands[n]);
        let all =
            || step.operands.iter().map(|&it| wave.registers.get(it)).collect::<SmallVec<[_; 4]>>();
        let result = match &step.action {
            Action::Load(access) => return self.load(sim, wave, (step, access), actor),
            Action::Store(access) => return self.store(sim, wave, (step, access), actor),
            Action::Update(access, op) => {
                return self.update(sim, wave, (step, access), *op, actor);
            }
            &Action::Copy { to, from } => {
                return self.copy(sim, wave, step, (to, Some(from)), actor);
            }
            &Action::Fill(to) => return self.copy(sim, wave, step, (to, None), actor),
            &Action::Unknown { part, salt } => lanewise::unknown(part, salt, &all(), actor),
            &Action::WorkItemId(axis) => Register::known(wave.ids[axis]),
            &Action::WorkgroupId(axis) => {
                Register::known([launch.workgroup_id(sim.workgroup)[axis].into(); _])
            }
            Action::Assume => {
                let Register { lanes: holds, marks } = operand(0);
                sim.breaks_assumption |= lanes & !marks.any() & lanes_holding(holds, 0) != 0;
                return Ok(());
            }
            Action::WaveId => Register::known([wave.index.into(); _]),
            &Action::Exchange(kind) => {
                let result = exchange(kind, &all(), lanes, launch.wave_size);
                if kind.is_lds_instruction() {
                    let ticket = sim.wave(wave.index).queues.issue(Queue::Lds, 1);
                    wave.registers.expect(&step.results, ticket);
                }
                result
            }
            &Action::TensorCopy(direction) => {
                let lane = first_of(lanes);
                let word = |n| (operand(n).lanes[lane] as u32, operand(n).marks.lane(lane));
                return sim.copy_tensor(actor, direction, &std::array::from_fn(word));
            }
            Action::Assembly(statement) => {
                let inputs: Vec<_> =
                    step.operands.iter().map(|&it| wave.registers.get(it)).collect();
                let rows =
                    statement.run(sim, &mut wave.assembly, &mut wave.stacks, &inputs, actor)?;
                wave.registers.assign(&step.results, &rows, lanes);
                return Ok(());
            }
            Action::Ballot => ballot(operand(0), lanes),
            &Action::Reduce(op) => {
                reduce(|a: &Row, b: &Row| op.compute([a, b, b, b]), operand(0), lanes)
            }
            Action::Transpose => {
                let rows: Vec<_> =
                    (0..step.results.len()).map(|n| transpose(&all(), n, lanes)).collect();
                wave.registers.assign(&step.results, &rows, lanes);
                return Ok(());
            }
            &Action::Alloca { size, align } => {
                let (count, mut addresses) = (operand(0), Register::ZERO);
                sim.decide(&count.lanes, count.marks, actor, Use::Address)?;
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
            &Action::Sanitizer(call) => self.sanitizer(sim, call, &all(), lanes)?,
            Action::Pure(_) | Action::Call | Action::Sync(_) => {
                unreachable!("`run` takes these steps")
            }
        };
        step.results.iter().for_each(|&it| wave.registers.get_mut(it).assign(&result, lanes));
        Ok(())
    }

    /// `false` if the wave has ended.
    fn leave(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        block: &StepBlock,
        actor: Actor,
    ) -> Result<bool, Reason> {
        match &block.exit {
            Exit::Jump(edge) => wave.take(edge, actor.lanes),
            Exit::Switch { value, cases, default } => {
                wave.registers.await_loads(&[*value], &mut sim.wave(wave.index).queues);
                let Register { lanes, marks } = wave.registers.get(*value);
                if sim.decide(lanes, *marks, actor, Use::Branch)? {
                    wave.frame.assumed_until = wave.frame.assumed_until.max(block.join);
                    sim.assume_branch(wave.index, block.decides_barrier);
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

    fn call(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        step: &Step,
        actor: Actor,
    ) -> Result<(), Reason> {
        let lanes = if wave.frame.uncalled == 0 { actor.lanes } else { wave.frame.uncalled };
        let callee = wave.registers.get(step.operands[0]);
        let is_assumed =
            sim.decide(&callee.lanes, callee.marks, actor, Use::Branch)? || actor.is_assumed;
        let address = callee.lanes[first_of(lanes)];
        let calling = lanes_holding(&callee.lanes, address) & lanes;
        let code = self.code(self.image.function_at(address).ok_or(Reason::BadCall)?)?;
        sim.spend(step.operands.len() as u64)?;
        wave.frame.uncalled = lanes & !calling;
        wave.call(code, &step.operands[1..], calling, is_assumed)
    }

    /// The runtime's part in software lowering: a heap, and a shadow byte for each 8 of it.
    fn sanitizer(
        &mut self,
        sim: &mut Simulator,
        call: Sanitizer,
        operands: &[&Register],
        lanes: u64,
    ) -> Result<Register, Reason> {
        const SHADOW_OFFSET: u64 = 0x7fff_8000;
        const REDZONE: u64 = 0xf7;
        let mut result = Register::ZERO;
        for lane in lanes_of(lanes) {
            let size = operands[operands.len() - 1].lanes[lane];
            sim.spend(size / 64)?;
            if call == Sanitizer::Allocate {
                result.lanes[lane] = self.heap_top;
                self.heap_top = self.heap_top.wrapping_add(size).wrapping_add(1 << 20) & !0xfff;
                continue;
            }
            let start = operands[0].lanes[lane];
            for granule in start / 8..start.saturating_add(size) / 8 {
                let valid = start.saturating_sub(granule * 8);
                let shadow_byte = if valid == 0 { REDZONE } else { valid };
                sim.global.write(granule + SHADOW_OFFSET, 1, shadow_byte, Shadow::KNOWN)?;
            }
        }
        Ok(result)
    }
}

/// The barrier itself, or the call to the header's function that it is in.
fn barrier_site(module: &Module, wave: &Wave) -> Site {
    let is_wrapper = |frame: &&CallFrame| is_barrier_wrapper(module, frame.code.function);
    let mut frames = [&wave.frame].into_iter().chain(wave.callers.iter().rev());
    let kernel = wave.callers.first().unwrap_or(&wave.frame);
    frames.find(|frame| wave.callers.is_empty() || !is_wrapper(frame)).unwrap_or(kernel).site()
}
