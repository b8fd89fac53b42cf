//! Global memory: one sparse address space, in which only what is written takes room.
//!
//! What an address holds before it is written depends on its region.

use std::cell::Cell;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::bytes::Bytes;
use crate::compute::float;
use crate::marks::Shadow;
use crate::{Content, Reason};
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;

const PAGE: u64 = 1024;

/// Where each region starts. Below the first, all is zero: the sanitizer's shadow lies there.
pub mod region {
    pub const FUNCTIONS: u64 = 0x20 << 40;
    /// The dispatch packet, then the kernel's arguments.
    pub const DISPATCH: u64 = 0x21 << 40;
    pub const ARGUMENTS: u64 = DISPATCH + 4096;
    pub const HEAP: u64 = 0x22 << 40;
    pub const VARIABLES: u64 = 0x28 << 40;
    /// Variables that the host may set. From here on, unwritten memory is marked as made up.
    pub const HOST_VARIABLES: u64 = 0x30 << 40;
    /// Variables that are only declared. From here on, the contents are made up too.
    pub const DECLARED_VARIABLES: u64 = 0x38 << 40;
    pub const BUFFERS: u64 = 0x40 << 40;
    /// What the pointers in made-up memory point at.
    pub const POINTEES: u64 = 0x60 << 40;

    /// The address space that each pointer argument gets.
    const BUFFER_SPAN: u64 = 1 << 36;
    const MOST_BUFFERS: u32 = 512;

    /// Where the buffer of the argument at this position starts.
    pub fn buffer_address(index: u32) -> u64 {
        // Half a span lies before each, for negative offsets.
        BUFFERS + u64::from(index % MOST_BUFFERS) * BUFFER_SPAN + BUFFER_SPAN / 2
    }

    /// The argument whose buffer an address lies in or near.
    #[inline]
    pub fn buffer_at(address: u64) -> Option<u32> {
        (BUFFERS..POINTEES).contains(&address).then(|| ((address - BUFFERS) / BUFFER_SPAN) as u32)
    }
}

/// What blank memory is made up to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filling {
    /// Integers are small, so that they can serve as counts and indices, and floats lie in (0, 1].
    #[default]
    Small,
    Zeros,
    /// Each integer is its own position.
    Count,
}

#[derive(Default)]
pub struct GlobalMemory {
    pub filling: Filling,
    pages: Vec<Bytes>,
    positions: FxHashMap<u64, usize>,
    /// Neighbouring lanes mostly use one page.
    last_used: Cell<Option<(u64, Option<usize>)>>,
    /// The size of each buffer that has one, by its argument's position.
    given: FxHashMap<u32, u64>,
    /// The buffers whose made-up contents are not marked.
    trusted: FixedBitSet,
}

impl GlobalMemory {
    /// Fills an argument's buffer, which then ends where these bytes do.
    pub fn give_buffer(&mut self, argument: u32, bytes: &[u8]) -> Result<(), Reason> {
        self.given.insert(argument, bytes.len() as u64);
        self.write_bytes(region::buffer_address(argument), bytes, Shadow::KNOWN)
    }

    pub fn trust_buffer(&mut self, argument: u32) {
        self.trusted.grow_and_insert(argument as usize);
    }

    #[inline]
    fn shadow_of_blank(&self, address: u64) -> Shadow {
        let is_trusted =
            region::buffer_at(address).is_some_and(|it| self.trusted.contains(it as usize));
        if is_trusted { Shadow::KNOWN } else { Shadow::MADE_UP }
    }

    pub fn has_given_buffers(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn given_size(&self, argument: u32) -> Option<u64> {
        self.given.get(&argument).copied()
    }

    #[inline]
    fn position(&self, page: u64) -> Option<usize> {
        match self.last_used.get() {
            Some((last, position)) if last == page => position,
            _ => {
                let position = self.positions.get(&page).copied();
                self.last_used.set(Some((page, position)));
                position
            }
        }
    }

    /// What is stored there, with no contents made up.
    #[inline(always)]
    pub fn read_stored(&self, address: u64, length: usize) -> (u64, Shadow) {
        let (page, offset) = (address / PAGE, (address % PAGE) as usize);
        let stored = match self.position(page) {
            Some(position) => self.pages[position].read(offset, length),
            None => (offset + length <= PAGE as usize).then(|| (0, shadow_at_first(address))),
        };
        stored.unwrap_or_else(|| self.read_across_pages(address, length))
    }

    #[cold]
    fn read_across_pages(&self, address: u64, length: usize) -> (u64, Shadow) {
        (0..length as u64).fold((0, Shadow::KNOWN), |(value, shadow), n| {
            let (byte, its_shadow) = self.read_stored(address.wrapping_add(n), 1);
            (value | byte << (8 * n), shadow | its_shadow)
        })
    }

    /// `content` decides only what is made up for blank memory.
    #[inline(always)]
    pub fn read(&self, address: u64, length: usize, content: Content) -> (u64, Shadow) {
        match self.read_stored(address, length) {
            (0, Shadow::BLANK) => {
                (self.filling.make_up(address, length, content), self.shadow_of_blank(address))
            }
            (value, Shadow::BLANK) => (value, self.shadow_of_blank(address)),
            stored => stored,
        }
    }

    /// For a copy, which knows no type. Blank memory is taken to hold 32-bit integers.
    pub fn read_byte(&self, address: u64) -> (u64, Shadow) {
        match self.read_stored(address, 1) {
            (_, Shadow::BLANK) if address.is_multiple_of(4) => self.read(address, 1, Content::Int),
            (_, Shadow::BLANK) => (0, self.shadow_of_blank(address)),
            stored => stored,
        }
    }

    #[inline(always)]
    pub fn write(
        &mut self,
        address: u64,
        length: usize,
        value: u64,
        shadow: Shadow,
    ) -> Result<(), Reason> {
        let position = match self.position(address / PAGE) {
            Some(position) => position,
            None => self.add_page(address)?,
        };
        match self.pages[position].write((address % PAGE) as usize, length, value, shadow) {
            Some(()) => Ok(()),
            None => self.write_bytes(address, &value.to_le_bytes()[..length], shadow),
        }
    }

    #[inline(never)]
    pub fn write_bytes(
        &mut self,
        mut address: u64,
        mut bytes: &[u8],
        shadow: Shadow,
    ) -> Result<(), Reason> {
        while !bytes.is_empty() {
            let (piece, rest) = bytes.split_at(bytes.len().min(8 - (address % 8) as usize));
            let value = piece.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            self.write(address, piece.len(), value, shadow)?;
            (address, bytes) = (address.wrapping_add(piece.len() as u64), rest);
        }
        Ok(())
    }

    #[cold]
    fn add_page(&mut self, address: u64) -> Result<usize, Reason> {
        if self.pages.len() as u64 * PAGE >= MAX_RUN_WRITTEN_BYTES {
            return Err(Reason::GlobalMemoryLimit);
        }
        self.positions.insert(address / PAGE, self.pages.len());
        self.last_used.set(None);
        self.pages.push(Bytes::new(PAGE as usize, 0, shadow_at_first(address)));
        Ok(self.pages.len() - 1)
    }

    /// The address of each byte that was written to a made-up buffer, or near it.
    pub fn written_to_buffer(&self, argument: u32) -> impl Iterator<Item = u64> {
        let pages = self.positions.keys().map(|page| page * PAGE);
        pages
            .filter(move |&start| region::buffer_at(start) == Some(argument))
            .flat_map(|start| start..start + PAGE)
            .filter(|&address| self.read_stored(address, 1).1 != Shadow::BLANK)
    }
}

#[inline]
fn shadow_at_first(address: u64) -> Shadow {
    match address {
        // Only a null pointer leads here.
        0..0x1_0000 => Shadow::MADE_UP,
        0x1_0000..region::HOST_VARIABLES => Shadow::KNOWN,
        region::HOST_VARIABLES..region::DECLARED_VARIABLES => Shadow::MADE_UP,
        _ => Shadow::BLANK,
    }
}

impl Filling {
    #[inline]
    fn make_up(self, address: u64, length: usize, content: Content) -> u64 {
        let mixed = address.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let random = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48;
        match (content, self) {
            (Content::Pointer, _) => region::POINTEES + (random << 28),
            (Content::LdsPointer | Content::PrivatePointer, _) | (_, Self::Zeros) => 0,
            (Content::Int, Self::Small) => random % 16,
            (Content::Int, Self::Count) => address as u32 as u64 / length as u64,
            (Content::Float(kind), _) => float::bits_of(kind, (random % 256 + 1) as f64 / 256.0),
        }
    }
}
