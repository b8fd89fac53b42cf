//! gfx1250's tensor copies, in which one instruction moves a whole tile between global memory and LDS.
//!
//! The descriptor's fields are those that Triton's back end fills in.

use crate::lanes::{LANES, lanes_of};
use crate::marks::{Marks, Register, Shadow};
use crate::memory::Stacks;
use crate::observe::NO_BYTES;
use crate::queues::{Queue, Ticket};
use crate::{AccessKind, Actor, Atomicity, Reason, Request, Scalar, Simulator, Space};

/// Its four groups, one after another.
pub const DESCRIPTOR_WORDS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    IntoLds,
    OutOfLds,
}

/// A first bit and a width.
type Field = (usize, u32);

const IS_ON: Field = (0, 2);
const GATHERS: Field = (31, 1);
const LDS_ADDRESS: Field = (32, 32);
const GLOBAL_ADDRESS: Field = (64, 57);
const ELEMENT_SHIFT: Field = (144, 2);
const SIGNALS_OR_REPEATS: Field = (146, 2);
const PADS: Field = (148, 1);
const PAD_INTERVAL: Field = (150, 3);
const PAD_AMOUNT: Field = (153, 7);
/// For each dimension, the innermost first, in elements.
const TILE: [Field; 5] = [(240, 16), (256, 16), (272, 16), (496, 16), (592, 16)];
const TENSOR: [Field; 5] = [(176, 32), (208, 32), (384, 32), (416, 32), (560, 32)];
/// The innermost has none.
const STRIDES: [Field; 4] = [(288, 48), (336, 48), (448, 48), (512, 48)];

/// Each word with its marks.
struct Descriptor<'a>(&'a [(u32, Shadow); DESCRIPTOR_WORDS]);

impl Descriptor<'_> {
    fn words(&self, (at, bits): Field) -> &[(u32, Shadow)] {
        &self.0[at / 32..(at + bits as usize).div_ceil(32)]
    }

    fn get(&self, field: Field) -> u64 {
        let all = self.words(field).iter().rfold(0, |all, word| all << 32 | u128::from(word.0));
        (all >> (field.0 % 32)) as u64 & crate::lanes::ones(field.1)
    }

    fn marks(&self, fields: &[Field]) -> Marks {
        let words = fields.iter().flat_map(|&field| self.words(field));
        Marks::of(u64::MAX, words.fold(Shadow::KNOWN, |all, word| all | word.1))
    }

    /// A dimension of size 0 is not in use, unless it is the first.
    fn elements(&self) -> u64 {
        let outer = TILE[1..].iter().map(|&size| self.get(size).max(1));
        outer.fold(self.get(TILE[0]) * self.get(IS_ON).min(1), u64::saturating_mul)
    }

    fn lds_address(&self, element: u64) -> u64 {
        let offset = element << self.get(ELEMENT_SHIFT);
        let pads = self.get(PADS) * (offset >> (self.get(PAD_INTERVAL) + 3));
        u64::from((self.get(LDS_ADDRESS) + offset + pads * 4 * (self.get(PAD_AMOUNT) + 1)) as u32)
    }

    /// `None` outside the tensor.
    fn global_address(&self, mut element: u64) -> Option<u64> {
        let mut offset = 0u64;
        for (axis, (tile, tensor)) in TILE.into_iter().zip(TENSOR).enumerate() {
            let size @ 1.. = self.get(tile) else { continue };
            let index = Some(element % size).filter(|&index| index < self.get(tensor))?;
            let stride = axis.checked_sub(1).map_or(1, |outer| self.get(STRIDES[outer]));
            (element, offset) = (element / size, offset.wrapping_add(index * stride));
        }
        Some(self.get(GLOBAL_ADDRESS).wrapping_add(offset << self.get(ELEMENT_SHIFT)))
    }
}

impl Simulator<'_> {
    /// What lies outside the tensor is read as zero, and is not written.
    pub fn copy_tensor(
        &mut self,
        actor: Actor,
        direction: Direction,
        words: &[(u32, Shadow); DESCRIPTOR_WORDS],
    ) -> Result<(), Reason> {
        let descriptor = Descriptor(words);
        if descriptor.get(GATHERS) != 0 || descriptor.get(SIGNALS_OR_REPEATS) != 0 {
            return Err(Reason::Unsupported(
                "a tensor copy that gathers, repeats or signals a barrier",
            ));
        }
        let (count, wave_size) = (descriptor.elements(), u64::from(self.dispatch.wave_size));
        self.spend(count / 4)?;
        let ticket = self.wave(actor.wave).queues.issue(Queue::Tensor, 1);
        // The tile's first size shares a word with a size of the tensor, and is nearly always a constant.
        let lds_marks = descriptor.marks(&[IS_ON, LDS_ADDRESS, PAD_AMOUNT, TILE[1]]);
        let global_marks =
            descriptor.marks(&[[GLOBAL_ADDRESS].as_slice(), &TENSOR, &STRIDES].concat());
        let (bytes, mut stacks) = (1 << descriptor.get(ELEMENT_SHIFT), Stacks::default());
        for first in (0..count).step_by(wave_size as usize) {
            let mut lds = (Space::Lds, Register { marks: lds_marks, ..Register::ZERO }, 0);
            let mut global = (Space::Global, Register { marks: global_marks, ..Register::ZERO }, 0);
            for (lane, element) in (first..count.min(first + wave_size)).enumerate() {
                let address = descriptor.global_address(element);
                (lds.1.lanes[lane], global.1.lanes[lane]) =
                    (descriptor.lds_address(element), address.unwrap_or(0));
                lds.2 |= u64::from(address.is_some() || direction == Direction::IntoLds) << lane;
                global.2 |= u64::from(address.is_some()) << lane;
            }
            let sides = if direction == Direction::IntoLds { [global, lds] } else { [lds, global] };
            self.move_elements(actor, ticket, bytes, sides, &mut stacks)?;
        }
        Ok(())
    }

    /// From the first side to the second. Each has its space, its pointers and its lanes.
    fn move_elements(
        &mut self,
        actor: Actor,
        ticket: Ticket,
        bytes: u32,
        [from, to]: [(Space, Register, u64); 2],
        stacks: &mut Stacks,
    ) -> Result<(), Reason> {
        let mut route = |(space, pointers, lanes): &(Space, Register, u64), kind| {
            let actor = Actor { lanes: *lanes, ..actor };
            let request =
                Request { actor, space: *space, kind, atomicity: Atomicity::Plain, bytes };
            self.route(request, &pointers.lanes, pointers.marks)
        };
        let (read, written) = (route(&from, AccessKind::Read)?, route(&to, AccessKind::Write)?);
        let (element, mut values) = (Scalar::int(8 * bytes, 0), [0u64; LANES]);
        self.announce(&read, ticket, NO_BYTES);
        let mut marks = self.load(&read, stacks, (element, from.2), &mut values)?;
        lanes_of(to.2 & !from.2).for_each(|lane| marks.add(lane, from.1.marks.lane(lane)));
        let new_byte =
            |lane: usize, at: u32| Some(((values[lane] >> (8 * at)) as u8, marks.lane(lane)));
        self.announce(&written, ticket, &new_byte);
        self.store(&written, stacks, (element, to.2), (&values, marks))
    }
}
