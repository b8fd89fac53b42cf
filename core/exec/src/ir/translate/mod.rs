//! Turns a function into [`Code`], once for each run and only if it is called.
//!
//! A value becomes a list of slots, so an instruction that only rearranges a vector or a struct
//! takes no step. What cannot be run ends its block, and stops the run if it is ever reached.

mod arithmetic;
pub(super) mod assembly;
mod buffers;
mod calls;
mod casts;
mod cross_lane;
mod emit;
mod instructions;
mod lds_copies;
mod library;
mod members;
mod memory;
mod order;
mod slots;
mod sync;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

pub use self::library::is_library_barrier;
use self::order::{Order, Place};
use super::code::{Action, Code, Edge, Exit, Slot, Slots, Step, StepBlock, Sync};
use super::image::Image;
use super::parts::Part;
use crate::frame::Owner;
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::{
    AddrSpace, BlockId, Body, ConstId, ControlFlow, Function, GlobalId, InstId, Module, Op,
    Pointee, TypeId, Value,
};
use ldscope_sim::Reason;
use ldscope_sim::marks::Register;

type Emitted<T = Slots> = Result<T, Reason>;

/// Emits steps. It serves for constants too, since it folds a step on constants at once.
pub struct Emitter<'a> {
    image: &'a Image<'a>,
    module: &'a Module,
    steps: Vec<Step>,
    /// What the new steps are for.
    inst: InstId,
    /// Stands for the function that it calls.
    salt: u64,
    registers: u32,
    /// The slots that all values so far are made of, which bounds the work.
    size: usize,
    constants: Vec<Register>,
    numbers: FxHashMap<u64, Slot>,
    values: FxHashMap<Value, Slots>,
    shapes: FxHashMap<TypeId, Rc<[Part]>>,
}

/// An operand with its type.
#[derive(Clone, Copy)]
struct Operand {
    value: Value,
    ty: TypeId,
}

struct Translator<'a> {
    emit: Emitter<'a>,
    id: GlobalId,
    function: &'a Function,
    body: &'a Body,
    flow: ControlFlow,
    order: Order,
    /// Each block's instructions, by its number.
    lines: Vec<&'a [InstId]>,
    /// The pointers that a `cmpxchg` uses.
    swapped: FxHashSet<Value>,
}

/// `id` is a function with a body.
pub fn translate(image: &Image, id: GlobalId) -> Emitted<Code> {
    let global = &image.module.globals[id];
    let (function, body) = global
        .function()
        .zip(global.body())
        .ok_or_else(|| Reason::NoBody(global.name.plain().into()))?;
    let blocks = Blocks::as_executed(body);
    let swaps = body.iter().filter(|(_, inst)| matches!(inst.op, Op::CmpXchg { .. }));
    let mut translator = Translator {
        emit: Emitter::new(image),
        id,
        function,
        body,
        order: Order::of(&blocks),
        flow: blocks.flow,
        lines: body.blocks().map(|(_, insts)| insts).collect(),
        swapped: swaps.map(|(inst, _)| body.operands(inst)[0]).collect(),
    };
    translator.emit.inst = translator.lines[0][0];
    let params = translator.params(id == image.kernel.kernel)?;
    let blocks = translator.blocks()?;
    let Emitter { constants, registers, .. } = translator.emit;
    let mut code = Code { function: id, blocks, params, constants, registers: registers as usize };
    slots::share_registers(&mut code);
    Ok(code)
}

/// The rows of a constant that is the same in all lanes, one number for each.
pub fn evaluate(image: &Image, constant: ConstId) -> Emitted<Vec<u64>> {
    let mut emit = Emitter::new(image);
    let slots = emit.value(constant.into())?;
    let number = |&slot| emit.number_in(slot).ok_or(Reason::Unsupported("this constant"));
    slots.iter().map(number).collect()
}

/// One for each row that the block reads or writes in memory, computes or moves.
fn cost_of(steps: &[Step], exit: &Exit) -> u64 {
    let of_step =
        |step: &Step| step.results.len().max(step.operands.len().saturating_sub(2)).max(1);
    let of_exit = match exit {
        Exit::Jump(edge) => edge.moves.len(),
        Exit::Switch { cases, default, .. } => {
            cases.len()
                + cases.iter().map(|it| it.1.moves.len()).fold(default.moves.len(), usize::max)
        }
        Exit::Return(values) => values.len(),
        Exit::Stop(_) => 0,
    };
    (steps.iter().map(of_step).sum::<usize>() + of_exit + 1) as u64
}

impl Translator<'_> {
    /// The slots that a caller fills. The kernel has none: it loads its arguments.
    fn params(&mut self, is_kernel: bool) -> Emitted {
        let (emit, mut filled) = (&mut self.emit, Slots::new());
        for (param, index) in self.function.params.iter().zip(0..) {
            let slots = if is_kernel {
                let address = emit.number(emit.image.arguments[index as usize]);
                match param.passing.pointee {
                    Some(Pointee::ByReference(_)) => smallvec![address],
                    _ => {
                        emit.load(&memory::Accessed::plain(AddrSpace::CONSTANT, address), param.ty)?
                    }
                }
            } else {
                let slots = emit.fresh_for(param.ty)?;
                filled.extend_from_slice(&slots);
                match param.passing.pointee {
                    Some(Pointee::ByValue(ty)) => emit.private_copy(&slots, param.ty, ty)?,
                    _ => slots,
                }
            };
            emit.define(Value::Arg(index), slots)?;
        }
        Ok(filled)
    }

    fn blocks(&mut self) -> Emitted<Vec<StepBlock>> {
        let (joins, count) = (self.flow.immediate_post_dominators(), self.order.places.len());
        let mut blocks: Vec<StepBlock> = Vec::with_capacity(count);
        for position in 0..count {
            let (exit, join) = match self.order.places[position] {
                Place::Repeat(header) => {
                    (Exit::Jump(Edge { to: self.order.position(header), moves: Vec::new() }), None)
                }
                Place::Block(block) => (self.block(block, position)?, joins[block as usize]),
            };
            let join =
                join.map(|join| self.order.way_to(join, position)).filter(|&it| it > position);
            let (steps, inst) = (std::mem::take(&mut self.emit.steps), self.emit.inst);
            let cost = cost_of(&steps, &exit);
            blocks.push(StepBlock {
                steps,
                exit,
                cost,
                inst,
                join: join.unwrap_or(count),
                decides_barrier: false,
            });
        }
        let mut next_barrier = count;
        for (position, block) in blocks.iter_mut().enumerate().rev() {
            block.decides_barrier = next_barrier < block.join;
            let may_meet =
                |step: &Step| matches!(step.action, Action::Call | Action::Sync(Sync::Signal));
            if block.steps.iter().any(may_meet) {
                next_barrier = position;
            }
        }
        Ok(blocks)
    }

    fn block(&mut self, block: u32, position: usize) -> Emitted<Exit> {
        for &inst in self.lines[block as usize] {
            self.emit.inst = inst;
            let result = match self.body[inst].op {
                Op::DebugRecord => continue,
                Op::Phi(_) => self.phi(inst).map(drop),
                _ if self.body.is_terminator(inst) => {
                    return Ok(self.exit(inst, position).unwrap_or_else(Exit::Stop));
                }
                _ => self.instruction(inst).and_then(|slots| self.emit.define(inst.into(), slots)),
            };
            match result {
                Ok(()) => {}
                Err(Reason::FunctionSizeLimit) => return Err(Reason::FunctionSizeLimit),
                Err(reason) => return Ok(Exit::Stop(reason)),
            }
        }
        unreachable!("the verifier has checked that each block has a terminator")
    }

    fn operands(&self, values: &[Value]) -> Vec<Operand> {
        let type_of = |value| self.emit.module.type_in(self.function, self.body, value);
        values.iter().map(|&value| Operand { value, ty: type_of(value) }).collect()
    }

    fn instruction(&mut self, inst: InstId) -> Emitted {
        let (op, ty) = (self.body[inst].op, self.body[inst].ty);
        let operands = self.operands(self.body.operands(inst));
        match op {
            Op::Call(_) => {
                self.emit.call(operands[0].value, &operands[1..=self.body.args(inst).len()], ty)
            }
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                // A loop around `cmpxchg` starts from a plain load, whose value it checks.
                let starts_loop =
                    matches!(op, Op::Load(_)) && self.swapped.contains(&operands[0].value);
                self.emit.memory_instruction(op, &operands, ty, starts_loop)
            }
            Op::Fence(..) if self.leaves_lds_out(inst) => Ok(self.emit.sync(&[Sync::OrderLanes])),
            Op::Alloca(..) if let Some(at) = self.moved_array(inst) => {
                Ok(smallvec![self.emit.own_row(at)])
            }
            _ => self.emit.operation(op, &operands, ty),
        }
    }

    /// Its position in the frame, if `llc` moves this `alloca` to LDS.
    fn moved_array(&self, alloca: InstId) -> Option<usize> {
        self.emit.image.launch.frame.position(Owner::PrivateArray((self.id, alloca)))
    }

    fn leaves_lds_out(&self, fence: InstId) -> bool {
        let Image { module, kernel, .. } = self.emit.image;
        let named = module.fenced_memories(self.body, fence, kernel.rules.atomics.fence_tag);
        named.contains(&"global") && !named.contains(&"local")
    }

    fn phi(&mut self, phi: InstId) -> Emitted {
        if !self.emit.values.contains_key(&phi.into()) {
            let slots = self.emit.fresh_for(self.body[phi].ty)?;
            self.emit.define(phi.into(), slots)?;
        }
        self.emit.value(phi.into())
    }

    fn exit(&mut self, inst: InstId, position: usize) -> Emitted<Exit> {
        let edge = |this: &mut Self, to| this.edge(inst, position, to);
        Ok(match (self.body[inst].op, self.body.operands(inst)) {
            (Op::Ret, &[value]) => Exit::Return(self.emit.value(value)?),
            (Op::Ret, _) => Exit::Return(Slots::new()),
            (Op::Br, &[to]) => Exit::Jump(edge(self, to)?),
            (Op::Br, &[condition, if_true, if_false]) => Exit::Switch {
                value: self.emit.scalar(condition)?,
                cases: vec![(1, edge(self, if_true)?)],
                default: edge(self, if_false)?,
            },
            (Op::Switch, [value, default, pairs @ ..]) => {
                let mut cases = Vec::new();
                for pair in pairs.chunks(2) {
                    cases.push((self.emit.immediate(pair[0])?, edge(self, pair[1])?));
                }
                Exit::Switch {
                    value: self.emit.scalar(*value)?,
                    cases,
                    default: edge(self, *default)?,
                }
            }
            (Op::Unreachable, _) => Exit::Stop(Reason::Unreachable),
            _ => Exit::Stop(Reason::Unsupported("this kind of branch")),
        })
    }

    fn edge(&mut self, terminator: InstId, position: usize, to: Value) -> Emitted<Edge> {
        let Value::Block(BlockId(label)) = to else {
            unreachable!("the parser reads a branch's targets as labels")
        };
        let (block, body, mut moves) = (self.flow.block_of(label), self.body, Vec::new());
        let lines =
            self.lines[block as usize].iter().filter(|&&inst| body[inst].op != Op::DebugRecord);
        for &phi in lines.take_while(|&&inst| matches!(body[inst].op, Op::Phi(_))) {
            let incoming =
                body.operands(phi).chunks(2).find(|pair| pair[1] == Value::Edge(terminator));
            let from = self.emit.value(incoming.ok_or(Reason::Unsupported("this `phi`"))?[0])?;
            moves.extend(self.phi(phi)?.into_iter().zip(from).filter(|(to, from)| to != from));
        }
        self.emit.spend(moves.len())?;
        // All `phi`s read before any is written.
        let (written, mut saved): (FxHashSet<Slot>, _) =
            (moves.iter().map(|it| it.0).collect(), Vec::new());
        for (_, from) in moves.iter_mut().filter(|(_, from)| written.contains(from)) {
            let copy = self.emit.fresh();
            saved.push((copy, std::mem::replace(from, copy)));
        }
        saved.extend(moves);
        Ok(Edge { to: self.order.way_to(block, position), moves: saved })
    }
}
