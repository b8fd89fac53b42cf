//! Moves the bytes of an access that has been routed and announced.

use crate::compute::float::FloatFormat;
use crate::lanes::{LANES, Word, lanes_of, ones};
use crate::marks::{Marks, Shadow};
use crate::memory::Stacks;
use crate::observe::{UnwrittenRead, Use};
use crate::{Reason, Route, Simulator, pointer};

/// Up to 64 bits of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub content: Content,
    pub bits: u32,
    /// In bytes, from the access's address.
    pub offset: u32,
}

/// It decides what is made up for blank memory, and whether a tag goes with the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Int,
    Float(FloatFormat),
    LdsPointer,
    PrivatePointer,
    Pointer,
}

impl Scalar {
    pub fn int(bits: u32, offset: u32) -> Self {
        Self { content: Content::Int, bits, offset }
    }

    #[inline]
    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// What must be kept beside a value's bytes for its tag to survive in memory.
    #[inline]
    pub fn tag_shadow(self, value: u64) -> Shadow {
        match self.content {
            Content::LdsPointer => Shadow::tagged(pointer::tag_of(value)),
            _ => Shadow::KNOWN,
        }
    }

    /// A value that has been read, with its tag if it is a pointer to LDS.
    #[inline]
    pub fn tagged(self, value: u64, shadow: Shadow) -> u64 {
        match self.content == Content::LdsPointer && !shadow.has(Shadow::UNWRITTEN) {
            true => pointer::with_tag(value as u32, shadow.number()),
            false => value & ones(self.bits),
        }
    }
}

/// Compiles a loop over lanes once for each common length, which makes each lane's copy a single move.
macro_rules! for_length {
    ($bytes:expr, |$length:ident| $body:expr) => {
        match $bytes {
            $length @ 1 => $body,
            $length @ 2 => $body,
            $length @ 4 => $body,
            $length @ 8 => $body,
            $length => $body,
        }
    };
}

impl Route {
    /// Most accesses are, and need no look at each lane's kind of memory.
    #[inline]
    fn is_all_in_lds(&self) -> bool {
        self.global | self.private | self.stray == 0
    }

    #[inline]
    fn address_in_lds(&self, scalar: Scalar) -> impl Fn(usize) -> usize {
        move |lane| self.addresses[lane].wrapping_add(scalar.offset) as usize
    }
}

impl Simulator<'_> {
    /// Reads one scalar in these lanes of a route, and gives their marks with the route's own.
    pub fn load<W: Word>(
        &mut self,
        route: &Route,
        stacks: &Stacks,
        (scalar, lanes): (Scalar, u64),
        values: &mut [W; LANES],
    ) -> Result<Marks, Reason> {
        let mut marks = route.marks;
        if route.is_all_in_lds() && scalar.content != Content::LdsPointer {
            let (lds, address) = (&self.lds, route.address_in_lds(scalar));
            let shadow = match scalar.bits {
                8 => lds.gather::<1, W>(lanes, address, values),
                16 => lds.gather::<2, W>(lanes, address, values),
                32 => lds.gather::<4, W>(lanes, address, values),
                64 => lds.gather::<8, W>(lanes, address, values),
                _ => None,
            };
            if let Some(shadow) = shadow {
                return Ok(marks | Marks::of(lanes, shadow));
            }
        }
        for_length!(scalar.bytes(), |length| for lane in lanes_of(lanes) {
            let (value, shadow) = self.read_bytes(route, stacks, lane, scalar, length)?;
            values[lane] = W::truncated(value & ones(scalar.bits));
            if shadow != Shadow::KNOWN {
                values[lane] = W::truncated(scalar.tagged(value, shadow));
                marks.add(lane, shadow);
            }
        });
        Ok(marks)
    }

    /// Writes one scalar in these lanes of a route, from the lowest lane on.
    pub fn store<W: Word>(
        &mut self,
        route: &Route,
        stacks: &mut Stacks,
        (scalar, lanes): (Scalar, u64),
        (values, marks): (&[W; LANES], Marks),
    ) -> Result<(), Reason> {
        let marks = (marks | route.written_marks()).only(lanes);
        let shared = marks.shared_by(lanes).filter(|_| scalar.content != Content::LdsPointer);
        if let Some(shadow) =
            shared.filter(|_| route.is_all_in_lds() && scalar.bytes().is_power_of_two())
        {
            let (lds, address) = (&mut self.lds, route.address_in_lds(scalar));
            match scalar.bytes() {
                1 => lds.scatter::<1, W>(lanes, address, values, shadow),
                2 => lds.scatter::<2, W>(lanes, address, values, shadow),
                4 => lds.scatter::<4, W>(lanes, address, values, shadow),
                _ => lds.scatter::<8, W>(lanes, address, values, shadow),
            }
            return Ok(());
        }
        for_length!(scalar.bytes(), |length| for lane in lanes_of(lanes) {
            let value = values[lane].into();
            let shadow = shared.unwrap_or_else(|| marks.lane(lane) | scalar.tag_shadow(value));
            self.write_bytes(route, stacks, lane, scalar.offset, length, (value, shadow))?;
        });
        Ok(())
    }

    /// One lane's read, for atomics and copies.
    #[inline]
    pub fn read(
        &mut self,
        route: &Route,
        stacks: &Stacks,
        lane: usize,
        scalar: Scalar,
    ) -> Result<(u64, Shadow), Reason> {
        for_length!(scalar.bytes(), |length| self.read_bytes(route, stacks, lane, scalar, length))
    }

    /// One lane's write, likewise.
    #[inline]
    pub fn write(
        &mut self,
        route: &Route,
        stacks: &mut Stacks,
        lane: usize,
        scalar: Scalar,
        value: (u64, Shadow),
    ) -> Result<(), Reason> {
        for_length!(scalar.bytes(), |length| {
            self.write_bytes(route, stacks, lane, scalar.offset, length, value)
        })
    }

    #[inline(always)]
    fn read_bytes(
        &mut self,
        route: &Route,
        stacks: &Stacks,
        lane: usize,
        scalar: Scalar,
        length: usize,
    ) -> Result<(u64, Shadow), Reason> {
        let pointer = route.pointers[lane];
        let address = (pointer as u32).wrapping_add(scalar.offset);
        if route.lds >> lane & 1 == 1 {
            Ok(match self.lds.read(address as usize, length) {
                Some((value, _)) if route.stray >> lane & 1 == 1 => (value, Shadow::MADE_UP),
                Some((value, shadow)) if shadow.is_unread() => {
                    (value, shadow | self.read_unwritten(route, lane, address))
                }
                read => read.unwrap_or((0, Shadow::MADE_UP)),
            })
        } else if route.private >> lane & 1 == 1 {
            stacks.lanes[lane].read(address as usize, length).ok_or(Reason::BadAddress)
        } else {
            Ok(self.global.read(pointer.wrapping_add(scalar.offset.into()), length, scalar.content))
        }
    }

    /// Gives the mark for the value.
    #[cold]
    fn read_unwritten(&mut self, route: &Route, lane: usize, address: u32) -> Shadow {
        let actor = route.request.actor;
        let (position, is_first) = self.unwritten_reads.insert_full(actor.site);
        if is_first {
            let read = UnwrittenRead {
                site: actor.site,
                item: actor.wave * self.dispatch.wave_size + lane as u32,
                address,
                variable: route.variables[lane],
                made_up: route.is_made_up(route.lds),
            };
            self.observers.tell(|it| it.unwritten_read(read));
        }
        Shadow::unwritten((position + 1).min(Shadow::MAX_NUMBER.into()) as u16)
    }

    /// The hardware drops a write past the workgroup's LDS.
    #[inline(always)]
    fn write_bytes(
        &mut self,
        route: &Route,
        stacks: &mut Stacks,
        lane: usize,
        offset: u32,
        length: usize,
        (value, mut shadow): (u64, Shadow),
    ) -> Result<(), Reason> {
        let pointer = route.pointers[lane];
        let address = (pointer as u32).wrapping_add(offset) as usize;
        if route.lds >> lane & 1 == 1 {
            self.lds.write(address, length, value, shadow);
            Ok(())
        } else if route.private >> lane & 1 == 1 {
            stacks.lanes[lane].write(address, length, value, shadow).ok_or(Reason::BadAddress)
        } else {
            if shadow.has(Shadow::UNWRITTEN) {
                self.use_unwritten(value, shadow, route.request.actor.site, Use::GlobalWrite);
                shadow =
                    if shadow.has(Shadow::UNKNOWN) { Shadow::UNKNOWN } else { Shadow::MADE_UP };
            }
            self.global.write(pointer.wrapping_add(offset.into()), length, value, shadow)
        }
    }
}
