//! Decides what kind of fault it is, if any, when an earlier access to a byte may not be done.

use super::findings::{Doubt, Hazard, Log};
use super::{Cell, Stamp, Visit};
use crate::AccessKind;
use crate::marks::Shadow;
use crate::queues::Queue;

#[cold]
pub(super) fn on_read(cell: &Cell, visit: Visit, log: &mut Log) {
    let (write, me) = (cell.write, visit.stamp);
    if write.may_clash(me, visit.known) {
        let is_own_value = !write.is_atomic() && cell.writers >> visit.access.wave & 1 == 1;
        if write.stream() == me.stream() {
            if !write.is_shared() && !write.is_atomic() && !me.is_atomic() {
                log.race(Hazard::LaneReadsEarly, write, visit, Doubt::NONE);
            }
        } else if write.stream().wave() == visit.access.wave || !is_own_value {
            return across_streams(write, visit, Doubt::NONE, log);
        }
    }
    // The last update may be the reader's own, with another wave's before it.
    let is_update = |it: &Stamp| it.stream() != me.stream() && log.kind(*it) == AccessKind::Update;
    let mut open = cell.reads.into_iter().filter(|read| read.may_clash(me, visit.known));
    if let Some(update) = open.find(is_update) {
        across_streams(update, visit, Doubt::NONE, log);
    }
}

/// Gives whether the write only repeats another wave's.
#[cold]
pub(super) fn on_write(cell: &Cell, visit: Visit, log: &mut Log) -> bool {
    let (write, me) = (cell.write, visit.stamp);
    let mut repeats = false;
    if write.is_with(me) {
        lanes_meet(cell, visit, log);
    } else if write.stream() != me.stream() && write.may_clash(me, visit.known) {
        let is_either_update = [write, me].iter().any(|&it| log.kind(it) == AccessKind::Update);
        let old = |address: u32| {
            let (byte, shadow) = visit.access.lds.read(address as usize, 1)?;
            Some((byte as u8, shadow))
        };
        match if is_either_update { Some(Doubt::NONE) } else { change(visit, old) } {
            Some(doubt) => across_streams(write, visit, doubt, log),
            None => repeats = write.stream().wave() != visit.access.wave,
        }
    }
    for read in cell.reads.into_iter().filter(|read| read.may_clash(me, visit.known)) {
        if read.stream() == me.stream() {
            if !read.is_shared() && !read.is_atomic() && !me.is_atomic() {
                log.race(Hazard::LaneWritesEarly, read, visit, Doubt::NONE);
            }
        } else if !(repeats && cell.writers >> read.stream().wave() & 1 == 1) {
            across_streams(read, visit, Doubt::NONE, log);
        }
    }
    repeats
}

/// For an open access of another wave, or of another queue of the same wave.
fn across_streams(earlier: Stamp, visit: Visit, doubt: Doubt, log: &mut Log) {
    if earlier.is_unordered(visit.known) {
        log.race(Hazard::Unordered, earlier, visit, doubt);
    } else if earlier.stream().queue() != Queue::Lds {
        log.missing_wait(earlier, visit, doubt);
    } else if earlier.stream().wave() != visit.access.wave {
        log.race(Hazard::InFlightAtBarrier, earlier, visit, doubt);
    }
}

/// Two lanes of one instruction write the same bytes. That is harmless unless both have read them.
fn lanes_meet(cell: &Cell, visit: Visit, log: &mut Log) {
    let (other, read, access) = (cell.write.lane(), cell.reads[0], visit.access);
    if read.is_shared() && read.stream() == visit.stamp.stream() && !visit.stamp.is_atomic() {
        let others = |address: u32| (access.new_byte)(other, address - access.addresses[other]);
        let hazard = Hazard::LostUpdate { values_differ: change(visit, others).is_some() };
        log.race(hazard, read.in_lane(other), visit, Doubt::NONE);
    }
}

/// What the first byte that differs from `old` rests on, if any does.
fn change(visit: Visit, old: impl Fn(u32) -> Option<(u8, Shadow)>) -> Option<Doubt> {
    let (access, lane) = (visit.access, visit.stamp.lane());
    (visit.address..visit.address + visit.length).find_map(|address| {
        let (old, old_shadow) = old(address)?;
        let (new, new_shadow) = (access.new_byte)(lane, address - access.addresses[lane])?;
        let shadow = old_shadow | new_shadow;
        (old != new).then_some(Doubt {
            made_up: shadow.has(Shadow::MADE_UP) || shadow.has(Shadow::UNWRITTEN),
            uncomputed: shadow.has(Shadow::UNKNOWN),
        })
    })
}
