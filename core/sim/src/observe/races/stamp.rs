//! One lane's access, packed into one word, since the search for races does little but move these.

use crate::clocks::{Clock, Stream};
use crate::lanes::ones;

/// Each is a first bit and a width.
const STREAM: (u32, u32) = (0, 7);
const LANE: (u32, u32) = (7, 6);
const IS_ATOMIC: (u32, u32) = (13, 1);
const IS_SHARED: (u32, u32) = (14, 1);
const ORIGIN: (u32, u32) = (15, 21);
const ORDINAL: (u32, u32) = (36, 28);

/// The default stands for no access.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp(u64);

impl Stamp {
    /// For lane 0. `origin` is a position in the log's origins. No run lasts long enough to fill a field.
    pub fn new(stream: Stream, ordinal: u32, origin: u32, is_atomic: bool) -> Self {
        let fields = [
            (STREAM, stream.index() as u32),
            (ORDINAL, ordinal),
            (ORIGIN, origin),
            (IS_ATOMIC, is_atomic.into()),
        ];
        Self(
            fields
                .iter()
                .fold(0, |all, &((at, bits), value)| all | ones(bits).min(value.into()) << at),
        )
    }

    #[inline]
    fn get(self, (at, bits): (u32, u32)) -> u32 {
        (self.0 >> at & ones(bits)) as u32
    }

    #[inline]
    fn agrees(self, other: Self, [one, another]: [(u32, u32); 2]) -> bool {
        (self.0 ^ other.0) & (ones(one.1) << one.0 | ones(another.1) << another.0) == 0
    }

    #[inline]
    pub fn in_lane(self, lane: usize) -> Self {
        Self(self.0 & !(ones(LANE.1) << LANE.0) | (lane as u64) << LANE.0)
    }

    /// As it replaces `last`, which may be another lane of the same instruction.
    #[inline]
    pub fn after(self, last: Self) -> Self {
        Self(self.0 | u64::from(self.is_with(last)) << IS_SHARED.0)
    }

    #[inline]
    pub fn stream(self) -> Stream {
        Stream::at(self.get(STREAM) as u8)
    }

    pub fn lane(self) -> usize {
        self.get(LANE) as usize
    }

    pub fn origin(self) -> usize {
        self.get(ORIGIN) as usize
    }

    #[inline]
    pub fn ordinal(self) -> u32 {
        self.get(ORDINAL)
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.get(IS_ATOMIC) == 1
    }

    /// Whether other lanes of the same instruction touched the same bytes.
    pub fn is_shared(self) -> bool {
        self.get(IS_SHARED) == 1
    }

    /// Whether both are of one instruction.
    #[inline]
    pub fn is_with(self, other: Self) -> bool {
        self.agrees(other, [STREAM, ORDINAL])
    }

    /// Nothing says that it comes before what the wave with this clock does now.
    pub fn is_unordered(self, known: &Clock) -> bool {
        self.ordinal() > known.issued[self.stream().index()]
    }

    /// Whether it may not be done, and so needs a closer look before `next` may follow it.
    #[inline]
    pub fn may_clash(self, next: Self, known: &Clock) -> bool {
        self.ordinal() > known.done[self.stream().index()]
            && !self.agrees(next, [STREAM, LANE])
            && !(self.is_atomic() && next.is_atomic())
    }
}
