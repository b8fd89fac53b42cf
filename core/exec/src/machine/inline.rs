//! A statement of inline assembly in IR. Its operands get registers of their own, and the others
//! keep their values from one statement to the next.
//!
//! The compiler may move what uses a result, so a wait for a register is checked only within one
//! statement. The kernel's machine code shows the rest.

use ldscope_gpu::Gpu;
use ldscope_isa::{Assembler, File, InstructionSet, Program, Value};
use ldscope_sim::lanes::first_of;
use ldscope_sim::marks::Register;
use ldscope_sim::memory::Stacks;
use ldscope_sim::{Actor, Reason, Simulator, SiteId};

use super::operand::{B32, Operand, Place, scalar};
use super::registers::{Scalar, unknown};
use super::step::Action;
use super::translate::{Processor, translate};
use super::wave::{Shared, Turn, Wave};

/// The operands' registers: VGPRs past those that a kernel can name, and the last SGPRs.
const VGPRS: std::ops::Range<u16> = 256..384;
const SGPRS: std::ops::Range<u16> = 68..100;
const AGPRS: u32 = 256;
const MOST_INSTRUCTIONS: usize = 1024;

/// A site's bits from here on count the accesses of its statement.
pub const ACCESS_SHIFT: u32 = 53;

/// What the statement gets for one of its constraints, which are in their order.
pub struct Binding<'a> {
    /// Such as `=&v`, `s`, `{m0}` or `0`.
    pub constraint: &'a str,
    pub words: u16,
    pub constant: Option<i64>,
}

/// Reads a statement for a GPU and a wave size, and says which bindings are in registers. `None` if
/// it cannot be run, as when it branches. A program that never names [`ASSEMBLE`] links no machine code.
pub type Assemble = fn(&'static Gpu, u32, &str, &[Binding]) -> Option<(Box<dyn Inline>, Vec<bool>)>;

pub const ASSEMBLE: Assemble = Statement::assemble;

pub trait Inline {
    fn output_words(&self) -> usize;

    /// `inputs` and the result have a register for each word.
    fn run(
        &self,
        sim: &mut Simulator,
        state: &mut State,
        stacks: &mut Stacks,
        inputs: &[&Register],
        actor: Actor,
    ) -> Result<Vec<Register>, Reason>;
}

struct Statement {
    processor: Processor,
    program: Program,
    actions: Vec<Action>,
    /// Each word of the operands that are in registers.
    inputs: Vec<Operand>,
    outputs: Vec<Operand>,
}

/// What one wave keeps between statements.
#[derive(Default)]
pub struct State(Option<Box<(Wave, Shared)>>);

impl Statement {
    fn assemble(
        gpu: &'static Gpu,
        wave_size: u32,
        template: &str,
        bindings: &[Binding],
    ) -> Option<(Box<dyn Inline>, Vec<bool>)> {
        let set = InstructionSet::of(gpu.name, wave_size)?;
        let vgprs = VGPRS.end.into();
        let processor =
            Processor { set, dialect: &gpu.dialect, vgprs, vector_registers: vgprs + AGPRS };
        let (mut free, mut values) = ([VGPRS, SGPRS], Vec::<Value>::new());
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for binding in bindings {
            let value = allocate(set, binding, &mut free, &values)?;
            values.push(value);
            if let Value::Registers(registers) = value {
                let first =
                    Operand::new(processor.place(registers, binding.words.into()).ok()?, B32);
                let words = (0..binding.words.into()).map(|n| first.moved(n));
                if binding.constraint.starts_with('=') {
                    outputs.extend(words)
                } else {
                    inputs.extend(words)
                }
            }
        }
        let mut assembler = Assembler::new(set);
        substituted(template, &values)?
            .lines()
            .try_for_each(|line| assembler.line(0, line))
            .ok()?;
        let (program, mut actions, mut address) = (assembler.finish().ok()?, Vec::new(), 0);
        while program.code_from(address).is_ok() {
            let instruction = program.instruction(set, address).ok()?;
            let action = translate(processor, &instruction, address).ok();
            actions.push(action.filter(|it| {
                !matches!(it, Action::Flow(_)) && actions.len() < MOST_INSTRUCTIONS
            })?);
            address += u64::from(instruction.size);
        }
        let in_registers = values.iter().map(|it| matches!(it, Value::Registers(_))).collect();
        Some((Box::new(Self { processor, program, actions, inputs, outputs }), in_registers))
    }

    /// What the compiler keeps in the registers that a statement names is unknown.
    fn first_wave(&self) -> Wave {
        // IR's floats keep their denormals.
        let mut wave = Wave::new(self.processor, 0xf0);
        for number in (0..self.processor.vector_registers as u16).filter(|it| !VGPRS.contains(it)) {
            let register = Operand::new(Place::Vector(number), B32);
            wave.registers.put(&register, &[0; _], [unknown(u64::MAX); 2], u64::MAX);
        }
        for number in (0..=scalar::SCC).filter(|&it| it & !1 != scalar::EXEC) {
            wave.registers.put_scalar(number, Scalar::unknown());
        }
        wave
    }
}

impl Inline for Statement {
    fn output_words(&self) -> usize {
        self.outputs.len()
    }

    fn run(
        &self,
        sim: &mut Simulator,
        state: &mut State,
        stacks: &mut Stacks,
        inputs: &[&Register],
        actor: Actor,
    ) -> Result<Vec<Register>, Reason> {
        let (wave, shared) =
            &mut **state.0.get_or_insert_with(|| Box::new((self.first_wave(), Shared::default())));
        let (registers, first) = (&mut wave.registers, first_of(actor.lanes));
        let exec = Operand::scalar(scalar::EXEC, registers.mask_type());
        registers.set_scalar(&exec, Scalar::known(actor.lanes));
        for (place, input) in self.inputs.iter().zip(inputs) {
            match place.place {
                Place::Vector(_) => registers.put(place, &input.lanes, [input.marks; 2], u64::MAX),
                _ => registers.set_scalar(
                    place,
                    Scalar::resting_on(input.lanes[first], input.marks.only(1 << first)),
                ),
            }
        }
        std::mem::swap(&mut wave.stacks, stacks);
        let mut turn = Turn {
            sim,
            shared,
            program: &self.program,
            wave,
            processor: self.processor,
            actor,
            pair_step: 1 << ACCESS_SHIFT,
        };
        let ran = self.actions.iter().zip(0..).try_for_each(|(action, n): (_, u64)| {
            turn.actor.site = SiteId(actor.site.0 | (2 * n) << ACCESS_SHIFT);
            turn.actor.lanes = turn.wave.registers.active();
            turn.sim.wave(actor.wave).order_lanes();
            turn.sim.spend(action.cost())?;
            turn.perform(action).and_then(|()| turn.settle())
        });
        sim.wave(actor.wave).order_lanes();
        std::mem::swap(&mut wave.stacks, stacks);
        wave.registers.loads.retire(|_| true);
        ran?;
        if wave.registers.active() != actor.lanes {
            return Err(Reason::Unsupported("inline assembly that leaves EXEC changed"));
        }
        Ok(self.outputs.iter().map(|it| wave.registers.copy_of(it)).collect())
    }
}

/// `free` has the VGPRs and the SGPRs that are left, and `earlier` what the bindings before have got.
fn allocate(
    set: InstructionSet,
    binding: &Binding,
    free: &mut [std::ops::Range<u16>; 2],
    earlier: &[Value],
) -> Option<Value> {
    let constraint = binding.constraint.trim_start_matches(['=', '&', '%']);
    if let Ok(tied) = constraint.parse::<usize>() {
        return earlier.get(tied).copied();
    }
    if let Some(name) = constraint.strip_prefix('{') {
        let instruction = ldscope_isa::parse(
            set,
            &format!("s_nop {}", name.trim_end_matches('}')),
            &|_: &str| None,
        );
        return Some(instruction.ok()?.operands.first()?.value);
    }
    let (file, free) = match constraint {
        _ if constraint.contains(['i', 'n', 'I', 'J', 'B', 'C']) && binding.constant.is_some() => {
            return binding.constant.map(Value::Integer);
        }
        "v" | "a" | "^VA" => (File::Vector, &mut free[0]),
        "s" | "r" => (File::Scalar, &mut free[1]),
        _ => return None,
    };
    let first = free.start.next_multiple_of(binding.words.clamp(1, 4).next_power_of_two());
    free.start = Some(first + binding.words)
        .filter(|&end| end <= free.end && (1..=32).contains(&binding.words))?;
    Some(Value::Registers(ldscope_isa::Registers { file, first, count: binding.words as u8 }))
}

/// Fills in `$0` and `${0:c}`.
fn substituted(template: &str, values: &[Value]) -> Option<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        let number;
        (number, rest) = match after.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => {
                after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len()))
            }
        };
        let value =
            values.get(number.strip_suffix(":c").unwrap_or(number).parse::<usize>().ok()?)?;
        text += &format!("{before}{value}");
    }
    Some(text + rest)
}
