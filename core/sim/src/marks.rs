//! The marks that say how far a value can be trusted, in registers and in memory.

use std::ops::BitOr;

use crate::lanes::{LANES, Row, assign, lanes_of};

/// Each is a mask of lanes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// Rests on a default argument or on made-up memory.
    pub made_up: u64,
    /// Rests on a result that ldscope does not compute.
    pub unknown: u64,
    /// Rests on LDS that nobody wrote.
    pub unwritten: u64,
    /// The read of that LDS, as the simulator numbers them.
    pub read: u16,
}

impl Marks {
    #[inline]
    pub fn any(self) -> u64 {
        self.made_up | self.unknown | self.unwritten
    }

    #[inline]
    pub fn only(self, lanes: u64) -> Self {
        Self {
            made_up: self.made_up & lanes,
            unknown: self.unknown & lanes,
            unwritten: self.unwritten & lanes,
            read: self.read,
        }
    }

    #[inline]
    pub fn lane(self, lane: usize) -> Shadow {
        let bit = |mask: u64| (mask >> lane & 1) as u16;
        let flags = bit(self.made_up) * Shadow::MADE_UP.0 + bit(self.unknown) * Shadow::UNKNOWN.0;
        Shadow(flags + bit(self.unwritten) * Shadow::unwritten(self.read).0)
    }

    /// The marks that all these lanes have, if they have the same.
    #[inline]
    pub fn shared_by(self, lanes: u64) -> Option<Shadow> {
        let is_even = |mask: u64| mask & lanes == 0 || mask & lanes == lanes;
        let first = lanes_of(lanes).next()?;
        (is_even(self.made_up) && is_even(self.unknown) && is_even(self.unwritten))
            .then(|| self.lane(first))
    }

    #[inline]
    pub fn add(&mut self, lane: usize, shadow: Shadow) {
        self.made_up |= u64::from(shadow.has(Shadow::MADE_UP)) << lane;
        self.unknown |= u64::from(shadow.has(Shadow::UNKNOWN)) << lane;
        if shadow.has(Shadow::UNWRITTEN) {
            self.unwritten |= 1 << lane;
            self.read = shadow.number();
        }
    }

    /// These lanes, each with the same marks.
    #[inline]
    pub fn of(lanes: u64, shadow: Shadow) -> Self {
        let with = |flag| if shadow.has(flag) { lanes } else { 0 };
        Self {
            made_up: with(Shadow::MADE_UP),
            unknown: with(Shadow::UNKNOWN),
            unwritten: with(Shadow::UNWRITTEN),
            read: shadow.number(),
        }
    }
}

impl BitOr for Marks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self {
            made_up: self.made_up | other.made_up,
            unknown: self.unknown | other.unknown,
            unwritten: self.unwritten | other.unwritten,
            read: if self.unwritten != 0 { self.read } else { other.read },
        }
    }
}

/// One lane's marks, as kept beside each byte of memory.
///
/// Between the flags is a number: the read that an unwritten value came from, or else the tag of a
/// 32-bit LDS pointer, whose bytes have no room for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shadow(u16);

impl Shadow {
    pub const KNOWN: Self = Self(0);
    pub const MADE_UP: Self = Self(1);
    pub const UNKNOWN: Self = Self(2);
    /// With no number, LDS that has been neither written nor read.
    pub const UNWRITTEN: Self = Self(1 << 15);
    pub const MAX_NUMBER: u16 = (1 << 13) - 2;
    /// Global memory whose contents are made up when they are read.
    pub const BLANK: Self = Self((Self::MAX_NUMBER + 1) << 2 | Self::MADE_UP.0);

    pub fn unwritten(read: u16) -> Self {
        Self(Self::UNWRITTEN.0 | read << 2)
    }

    pub fn tagged(tag: u16) -> Self {
        Self(tag.min(Self::MAX_NUMBER) << 2)
    }

    #[inline(always)]
    pub fn of_all(bytes: &[Self]) -> Self {
        match bytes.iter().fold(0, |any, byte| any | byte.0) {
            plain @ 0..4 => Self(plain),
            _ => bytes.iter().fold(Self::KNOWN, |all, &byte| all | byte),
        }
    }

    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    /// Arrays of numbers are compared at once, and arrays of shadows one by one.
    #[inline]
    pub(crate) fn bits(self) -> u16 {
        self.0
    }

    /// Whether it is no more than flags that need no closer look.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 < 4
    }

    /// Whether this is LDS that nobody wrote, rather than a copy of some that was read.
    #[inline]
    pub fn is_unread(self) -> bool {
        self.0 & !3 == Self::UNWRITTEN.0
    }

    pub fn number(self) -> u16 {
        (self.0 & !Self::UNWRITTEN.0) >> 2
    }
}

/// The flags of both, and the number of an unwritten one before any other.
impl BitOr for Shadow {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0.max(other.0) | (self.0 | other.0) & 3)
    }
}

#[derive(Clone, Debug)]
pub struct Register {
    pub lanes: Row,
    pub marks: Marks,
}

impl Register {
    pub const ZERO: Self =
        Self { lanes: [0; LANES], marks: Marks { made_up: 0, unknown: 0, unwritten: 0, read: 0 } };

    pub fn known(lanes: Row) -> Self {
        Self { lanes, marks: Marks::default() }
    }

    /// Takes over `value` in these lanes, and leaves the others.
    #[inline]
    pub fn assign(&mut self, value: &Self, lanes: u64) {
        assign(&mut self.lanes, lanes, |lane| value.lanes[lane]);
        self.marks = value.marks.only(lanes) | self.marks.only(!lanes);
    }
}
