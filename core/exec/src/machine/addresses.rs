//! Works out where each lane of a vector access goes.

use ldscope_gpu::dialect::{BufferLayout, Field};
use ldscope_sim::lanes::{LANES, Row, fill, lanes_where, ones};
use ldscope_sim::marks::{Marks, Register};
use ldscope_sim::memory::region;
use ldscope_sim::{Reason, Space, pointer};

use super::operand::{B64, Operand};
use super::registers::{Registers, Scalar};
use super::step::{Access, Address};
use super::translate::Processor;

pub const SHARED_BASE: u64 = pointer::LDS_APERTURE;
pub const PRIVATE_BASE: u64 = pointer::PRIVATE_APERTURE;
/// The base of the buffer through which older GPUs reach scratch memory.
pub const SCRATCH_BUFFER: u64 = region::HEAP;
/// In the upper half of a buffer's descriptor.
pub const ADDS_LANE: u64 = 1 << 55;

pub struct Pointers {
    pub space: Space,
    pub pointers: Row,
    pub marks: Marks,
    /// For a buffer, the bytes from each lane's address to its end.
    pub room: Option<Row>,
}

impl Pointers {
    pub const NONE: Self =
        Self { space: Space::Lds, pointers: [0; LANES], marks: Register::ZERO.marks, room: None };

    /// Those of `lanes` in which so many bytes are in range.
    pub fn lanes_with_room(&self, lanes: u64, bytes: u32) -> u64 {
        self.room
            .as_ref()
            .map_or(lanes, |room| lanes & lanes_where(|lane| room[lane] >= bytes.into()))
    }
}

/// A buffer's descriptor.
pub struct Buffer {
    pub base: u64,
    pub stride: u64,
    pub records: u64,
    pub marks: Marks,
    is_swizzled: bool,
    adds_lane: bool,
    /// How the range is checked, from gfx10 on.
    check: Option<usize>,
}

impl Registers {
    pub fn buffer(&mut self, processor: Processor, first: u8) -> Buffer {
        let [low, high] = [first, first + 2].map(|it| self.scalar(&Operand::scalar(it, B64)));
        let (marks, low, high) =
            (Scalar::resting_on(0, low.marks | high.marks).marks, low.value, high.value);
        let (layout, whole) = (processor.dialect.buffers, u128::from(high) << 64 | u128::from(low));
        let field = |it: Field| (whole >> it.at) as u64 & ones(it.bits);
        Buffer {
            base: field(layout.base),
            stride: field(layout.stride) & ones(BufferLayout::STRIDE_BITS),
            records: field(layout.size),
            marks,
            is_swizzled: field(layout.stride) >> 15 == 1,
            adds_lane: high & ADDS_LANE != 0 && !processor.set.is_gfx1250(),
            check: layout.check_mode.map(|it| field(it) as usize),
        }
    }

    /// Fills `out`, which is too large to return.
    pub fn pointers(
        &mut self,
        processor: Processor,
        access: &Access,
        lanes: u64,
        out: &mut Pointers,
    ) -> Result<(), Reason> {
        let (space, base, offset, scale) = match access.address {
            Address::Lds(address) => (Space::Lds, Scalar::default(), address, 1),
            Address::LdsByLane => {
                let m0 = self.m0();
                let start = (m0.value & 0xffff).wrapping_add_signed(access.offset);
                fill(&mut out.pointers, |lane| start.wrapping_add(4 * lane as u64) & ones(32));
                (out.space, out.marks) = (Space::Lds, Scalar::resting_on(0, m0.marks).marks);
                return Ok(());
            }
            Address::Global { base, offset, scale, is_flat } => (
                if is_flat { Space::Flat } else { Space::Global },
                self.scalar(&base),
                offset,
                scale,
            ),
            Address::Scratch { base, offset, scale } => {
                (Space::Private, self.scalar(&base), offset, scale)
            }
            Address::Buffer { .. } => return self.in_buffer(processor, access, lanes, out),
        };
        self.touch(&offset, lanes, false);
        let mut buffer = [0; LANES];
        let offsets = self.row(&offset, &mut buffer);
        let kept = if matches!(space, Space::Lds | Space::Private) { ones(32) } else { u64::MAX };
        let start = base.value.wrapping_add_signed(access.offset);
        match scale {
            1 => fill(&mut out.pointers, |lane| start.wrapping_add(offsets[lane]) & kept),
            _ => fill(&mut out.pointers, |lane| {
                start.wrapping_add(offsets[lane].wrapping_mul(scale.into())) & kept
            }),
        }
        out.space = space;
        out.marks = self.marks(&offset)[1] | Scalar::resting_on(0, base.marks).marks;
        Ok(())
    }

    fn in_buffer(
        &mut self,
        processor: Processor,
        access: &Access,
        lanes: u64,
        out: &mut Pointers,
    ) -> Result<(), Reason> {
        let Address::Buffer { descriptor, index, offset, scalar_offset } = access.address else {
            return Err(Reason::BadAddress);
        };
        let (buffer, start) = (self.buffer(processor, descriptor), self.scalar(&scalar_offset));
        let (indices, offsets) =
            (self.read(&index.unwrap_or(Operand::NONE), lanes), self.read(&offset, lanes));
        out.marks =
            buffer.marks | indices.marks | offsets.marks | Scalar::resting_on(0, start.marks).marks;
        let offset =
            |lane: usize| offsets.lanes[lane].wrapping_add_signed(access.offset) & ones(32);
        if buffer.base >> 32 == SCRATCH_BUFFER >> 32 {
            // The scalar parts count the bytes of all lanes.
            let frame = ((buffer.base + start.value) & ones(32)) / u64::from(self.wave_size);
            fill(&mut out.pointers, |lane| (frame + offset(lane)) & ones(32));
            out.space = Space::Private;
            return Ok(());
        }
        if buffer.is_swizzled {
            return Err(Reason::Unsupported("a swizzled buffer"));
        }
        let record =
            |lane: usize| indices.lanes[lane] + if buffer.adds_lane { lane as u64 } else { 0 };
        let all_if = |holds: bool| if holds { u64::MAX } else { 0 };
        let room = |lane: usize| match buffer.check {
            Some(BufferLayout::UNCHECKED) => all_if(buffer.records != 0),
            Some(0) if index.is_some() && record(lane) < buffer.records => {
                buffer.stride.saturating_sub(offset(lane))
            }
            Some(0) if index.is_some() => 0,
            Some(BufferLayout::CHECKS_INDEX) => all_if(record(lane) < buffer.records),
            None if buffer.adds_lane && index.is_none() => u64::MAX,
            None if index.is_some() && buffer.stride != 0 => all_if(record(lane) < buffer.records),
            _ => buffer.records.saturating_sub(offset(lane) + start.value),
        };
        let base = buffer.base + start.value;
        fill(&mut out.pointers, |lane| base + record(lane) * buffer.stride + offset(lane));
        fill(out.room.insert([0; LANES]), room);
        out.space = Space::Global;
        Ok(())
    }
}
