//! One wave's state, and what each action does to it. Where the wave goes next is left to the caller.

use ldscope_isa::Program;
use ldscope_sim::exchange::{Exchange, exchange};
use ldscope_sim::lanes::{LANES, first_of, ones, row};
use ldscope_sim::marks::{Marks, Register};
use ldscope_sim::memory::Stacks;
use ldscope_sim::observe::Use;
use ldscope_sim::queues::{Counted, Queue, Ticket};
use ldscope_sim::{Actor, Reason, Simulator};

use super::flags::Flags;
use super::image::Image;
use super::lanewise::{Buffers, Lanewise};
use super::loads::{Load, slot_of};
use super::operand::{Operand, Place, scalar};
use super::registers::{Registers, Scalar};
use super::step::{Action, Move};
use super::translate::Processor;

const PAST_REGISTERS: Reason = Reason::Unsupported("an index past the wave's registers");

pub struct Wave {
    pub registers: Registers,
    pub stacks: Stacks,
    /// How far they have been touched.
    pub stack_bytes: usize,
    /// A bit for each of three sources and for the result, where M0 is added to a register's number.
    index_mode: u8,
    skips_vectors: bool,
}

impl Wave {
    pub fn new(processor: Processor, float_mode: u32) -> Self {
        let registers = Registers::new(
            processor.vector_registers as usize,
            processor.set.wave_size(),
            float_mode,
        );
        Self {
            registers,
            stacks: Stacks::default(),
            stack_bytes: 0,
            index_mode: 0,
            skips_vectors: false,
        }
    }
}

/// What all waves of a run share.
#[derive(Default)]
pub struct Shared {
    pub image: Image,
    pub flags: Flags,
    pub buffers: Box<Buffers>,
}

/// One wave at one instruction.
pub struct Turn<'a, 's> {
    pub sim: &'a mut Simulator<'s>,
    pub shared: &'a mut Shared,
    pub program: &'a Program,
    pub wave: &'a mut Wave,
    pub processor: Processor,
    pub actor: Actor,
    /// What the site of a paired instruction's second access lies past the first's.
    pub pair_step: u64,
}

impl Turn<'_, '_> {
    /// Does nothing for the actions that only decide where the wave goes.
    #[inline]
    pub fn perform(&mut self, action: &Action) -> Result<(), Reason> {
        let (registers, lanes, buffers) =
            (&mut self.wave.registers, self.actor.lanes, &mut *self.shared.buffers);
        match action {
            _ if self.wave.skips_vectors && action.is_vector() => {}
            Action::Lanewise(operations) if self.wave.index_mode == 0 => {
                registers.lanewise(operations, lanes, buffers)
            }
            Action::Lanewise(operations) => self.indexed(operations, self.wave.index_mode, 0xff)?,
            Action::IndexedLanewise(operation, [source, result]) => {
                self.indexed(
                    std::slice::from_ref(operation),
                    u8::from(*source) | u8::from(*result) << 3,
                    u32::MAX,
                )?;
            }
            Action::OneLane(operation) => {
                registers.lanewise(std::slice::from_ref(operation), 1, buffers)
            }
            Action::Scalar(operation) => registers.scalarwise(operation),
            Action::IndexedScalar(operation, [source, result]) => {
                let (mut operation, index) = (operation.clone(), self.index()?);
                operation.sources[0] =
                    self.moved(operation.sources[0], index * u32::from(*source))?;
                operation.result = self.moved(operation.result, index * u32::from(*result))?;
                self.wave.registers.scalarwise(&operation);
            }
            Action::Unknown { results, sources, is_vector } => {
                registers.stand_in(results, sources, if *is_vector { lanes } else { u64::MAX });
            }
            Action::ReadLane { result, source, lane } => {
                let chosen =
                    lane.map_or(Scalar::known(first_of(lanes) as u64), |it| registers.scalar(&it));
                let lane = (chosen.value % u64::from(registers.wave_size)) as usize;
                let value = registers.read(source, 1 << lane);
                registers.set_scalar(
                    result,
                    Scalar::resting_on(
                        value.lanes[lane],
                        value.marks.only(1 << lane) | chosen.marks,
                    ),
                );
            }
            Action::WriteLane { result, source, lane } => {
                let (value, chosen) = (registers.scalar(source), registers.scalar(lane));
                let marks = Scalar::resting_on(0, value.marks | chosen.marks).marks;
                registers.write(
                    result,
                    &[value.value; LANES],
                    [marks; 2],
                    1 << (chosen.value % u64::from(registers.wave_size)),
                );
            }
            Action::Exchange { moves, goes_through_lds } => self.exchange(moves, *goes_through_lds),
            Action::Access(accesses) => self.access(accesses)?,
            Action::ScalarAccess(access) => self.scalar_access(access)?,
            Action::Raise(queue) => _ = self.issue(*queue),
            Action::Wait(counts) => {
                for &(queue, count) in counts {
                    self.sim.wait(self.actor, Counted::Operations(queue), count);
                }
                let queues = &self.sim.wave(self.actor.wave).queues;
                registers.loads.retire(|it| queues.is_done(it));
            }
            Action::SetMode { source, offset, bits } => {
                let mask = (ones(*bits) << offset) as u32;
                registers.float_mode = registers.float_mode & !mask
                    | (registers.scalar(source).value << offset) as u32 & mask;
            }
            Action::GetMode { result, offset, bits } => {
                let value = registers.float_mode >> offset & ((1 << bits) - 1);
                registers.set_scalar(result, Scalar::known(value.into()));
            }
            Action::SetIndexing { index, mode } => {
                let index = index.map(|it| registers.scalar(&it));
                index.into_iter().for_each(|it| {
                    registers.put_scalar(scalar::M0, Scalar { value: it.value & 0xff, ..it })
                });
                self.wave.index_mode = mode.unwrap_or(self.wave.index_mode) & 15;
            }
            Action::SetSkipping { value, bit } => {
                let (value, bit) = (registers.scalar(value), registers.scalar(bit));
                let skips = Scalar::resting_on(
                    value.value >> (bit.value & 31) & 1,
                    value.marks | bit.marks,
                );
                let is_assumed = self.decide(skips, Use::Branch)?;
                self.wave.skips_vectors = skips.value == 1;
                if is_assumed && self.wave.skips_vectors {
                    self.wave.registers.loads.assume_path();
                }
            }
            Action::Nothing | Action::Flow(_) => {}
        }
        Ok(())
    }

    /// After each instruction: reports the registers that it used too early, and follows EXEC.
    #[inline]
    pub fn settle(&mut self) -> Result<(), Reason> {
        let registers = &mut self.wave.registers;
        if registers.loads.has_hazards() {
            let exec = registers.exec();
            registers.loads.report(self.sim, self.actor, self.processor.vgprs, exec);
        }
        if std::mem::take(&mut registers.has_new_exec) && registers.exec().marks.any() != 0 {
            // Which lanes go on is a branch.
            let mut exec = registers.exec();
            self.decide(exec, Use::Branch)?;
            self.sim.assume_branch(self.actor.wave, false);
            exec.marks = Marks { made_up: exec.marks.any(), ..Marks::default() };
            self.wave
                .registers
                .set_scalar(&Operand::scalar(scalar::EXEC, self.wave.registers.mask_type()), exec);
            self.wave.registers.has_new_exec = false;
        }
        Ok(())
    }

    /// For a scalar that picks an address or a path. Gives whether the choice is made up.
    pub fn decide(&mut self, value: Scalar, what: Use) -> Result<bool, Reason> {
        if value.marks.any() == 0 {
            return Ok(false);
        }
        let marks = Scalar::resting_on(0, value.marks).marks;
        self.sim.decide(&[value.value; LANES], marks, Actor { lanes: 1, ..self.actor }, what)
    }

    /// A wave stalls while its counter is full, so the oldest operations are then done.
    pub fn issue(&mut self, queue: Queue) -> Ticket {
        let most = if matches!(queue, Queue::Lds | Queue::Scalar)
            && self.processor.set.generation() == 9
        {
            15
        } else {
            63
        };
        let ticket = self.sim.issue(self.actor, queue);
        let queues = &mut self.sim.wave(self.actor.wave).queues;
        if ticket.ordinal - queues.done(queue) > most * if queue == Queue::Scalar { 4 } else { 1 } {
            queues.complete(Ticket { queue, ordinal: ticket.ordinal - most });
            self.wave.registers.loads.retire(|it| queues.is_done(it));
        }
        ticket
    }

    fn index(&mut self) -> Result<u32, Reason> {
        let m0 = self.wave.registers.m0();
        self.decide(m0, Use::Address).map(|_| m0.value as u32)
    }

    fn moved(&self, operand: Operand, by: u32) -> Result<Operand, Reason> {
        let (moved, words) = (operand.moved(by), 1 + usize::from(operand.is_wide()));
        match moved.place {
            Place::Vector(first)
                if usize::from(first) + words > self.wave.registers.vectors.len() =>
            {
                Err(PAST_REGISTERS)
            }
            Place::Scalar(first) if by > 0 && usize::from(first) + words > scalar::VCC.into() => {
                Err(PAST_REGISTERS)
            }
            _ => Ok(moved),
        }
    }

    /// `mode` has a bit for each source and one for the result, and `mask` the bits of M0 that count.
    fn indexed(&mut self, operations: &[Lanewise], mode: u8, mask: u32) -> Result<(), Reason> {
        let (mut operations, index) = (operations.to_vec(), self.index()? & mask);
        for operation in &mut operations {
            for (bit, operand) in
                (0..).zip(&mut operation.sources).chain([(3, &mut operation.result)])
            {
                if mode >> bit & 1 == 1 && matches!(operand.place, Place::Vector(_)) {
                    *operand = self.moved(*operand, index)?;
                }
            }
        }
        self.wave.registers.lanewise(&operations, self.actor.lanes, &mut self.shared.buffers);
        Ok(())
    }

    fn exchange(&mut self, moves: &[Move], goes_through_lds: bool) {
        let (registers, lanes) = (&mut self.wave.registers, self.actor.lanes);
        let own_bits = if self.processor.dialect.permutes_within_halves { 32 } else { 0 };
        let results: Vec<Register> = moves
            .iter()
            .map(|step| {
                let mut operands =
                    vec![registers.read(&step.source, lanes), registers.copy_of(&step.result)];
                operands.extend(step.controls.iter().map(|it| registers.read(it, lanes)));
                if let (true, Some(control)) = (goes_through_lds, operands.get_mut(2)) {
                    let lane_of = |lane: usize| {
                        (control.lanes[lane] + step.offset) >> 2 & !own_bits
                            | lane as u64 & own_bits
                    };
                    control.lanes = row(|lane| {
                        lane_of(lane) << if matches!(step.exchange, Exchange::Lane) { 0 } else { 2 }
                    });
                }
                exchange(
                    step.exchange,
                    &operands.iter().collect::<Vec<_>>(),
                    lanes,
                    registers.wave_size,
                )
            })
            .collect();
        for (Move { result: target, .. }, result) in moves.iter().zip(results) {
            if !goes_through_lds {
                self.wave.registers.write(target, &result.lanes, [result.marks; 2], lanes);
                continue;
            }
            let (ticket, slot) = (self.issue(Queue::Lds), slot_of(target.place).unwrap_or(0));
            self.wave.registers.put(target, &result.lanes, [result.marks; 2], lanes);
            self.wave.registers.loads.start(
                Load { site: self.actor.site, ticket, slots: slot..slot + 1, halves: 3, lanes },
                true,
            );
        }
    }
}
