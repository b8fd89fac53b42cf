//! Operations that move values between the lanes of a wave.

use crate::lanes::{Row, lanes_of, mask_of};
use crate::marks::{Marks, Register, Shadow};

/// Each takes the value, what a lane that gets nothing keeps, and then its own controls.
#[derive(Clone, Copy, Debug)]
pub enum Exchange {
    FirstLane,
    /// `readlane`, which reads an inactive lane too.
    Lane,
    /// `ds_bpermute`, by byte address.
    Pull,
    /// `ds_permute`, by byte address.
    Push,
    /// From a fixed lane for each lane. `fetches_inactive` is the instruction's FI bit, and
    /// `zero_if_missing` its bound control.
    Pattern {
        pattern: Pattern,
        fetches_inactive: bool,
        zero_if_missing: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Dpp {
        control: u32,
        rows: u32,
        banks: u32,
    },
    Dpp8(u32),
    Swizzle(u32),
    /// `permlane16` and `permlanex16`, whose two controls hold four bits for each lane of a row.
    Row {
        crosses: bool,
    },
    /// The same from a control in each lane.
    VariableRow {
        crosses: bool,
    },
    /// The lanes with `lane & distance == side` take from `distance` lanes away.
    Swap {
        distance: usize,
        side: usize,
    },
    Xor(usize),
}

impl Exchange {
    /// These go through the LDS's crossbar, and count in its queue.
    pub fn is_lds_instruction(self) -> bool {
        matches!(self, Self::Pull | Self::Push | Self::Pattern { pattern: Pattern::Swizzle(_), .. })
    }
}

pub enum Source {
    Lane(usize),
    Missing,
    /// The lane is not written.
    Kept,
}

impl Pattern {
    /// Whether ldscope knows what the instruction does with this control.
    pub fn is_supported(self) -> bool {
        match self {
            Self::Dpp { control, .. } => dpp_source(control, 0).is_some(),
            Self::Swizzle(control) => control < 0xe000,
            _ => true,
        }
    }

    pub fn source(self, lane: usize, controls: &[&Register]) -> Source {
        let control = |index: usize| controls[index].lanes[lane] as usize;
        let in_row =
            |crosses, position| (lane & !15 ^ if crosses { 16 } else { 0 }) | position & 15;
        Source::Lane(match self {
            Self::Dpp { rows, banks, .. }
                if rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1 == 0 =>
            {
                return Source::Kept;
            }
            Self::Dpp { control, .. } => return dpp_source(control, lane).unwrap_or(Source::Kept),
            Self::Dpp8(selectors) => lane & !7 | selectors as usize >> (lane % 8 * 3) & 7,
            Self::Swizzle(control) => swizzle_source(control as usize, lane),
            Self::Row { crosses } => in_row(crosses, control(lane / 8 % 2) >> (lane % 8 * 4)),
            Self::VariableRow { crosses } => in_row(crosses, control(0)),
            Self::Swap { distance, side } if lane & distance != side => return Source::Kept,
            Self::Swap { distance, .. } | Self::Xor(distance) => lane ^ distance,
        })
    }
}

fn dpp_source(control: u32, lane: usize) -> Option<Source> {
    let (row, position, by) = (lane & !15, lane & 15, control as usize & 15);
    let source = match control {
        0..=0xff => Some(lane & !3 | control as usize >> (lane % 4 * 2) & 3),
        0x101..=0x10f => (position + by < 16).then(|| lane + by),
        0x111..=0x11f => (position >= by).then(|| lane - by),
        0x121..=0x12f => Some(row | (position + 16 - by) & 15),
        0x130 => (lane < 63).then(|| lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row | by),
        0x160..=0x16f => Some(lane ^ by),
        _ => return None,
    };
    Some(source.map_or(Source::Missing, Source::Lane))
}

fn swizzle_source(control: usize, lane: usize) -> usize {
    let field = |at: usize| control >> at & 31;
    match control {
        0..0x8000 => lane & 32 | (lane & field(0) | field(5)) ^ field(10),
        0x8000..0xc000 => lane & !3 | control >> (lane % 4 * 2) & 3,
        _ => {
            let by = if control & 1 << 10 == 0 { field(5) } else { 32 - field(5) };
            lane & (32 | field(0)) | (lane + by) & 31 & !field(0)
        }
    }
}

/// Only the lanes of `active` mean anything in a result.
pub fn exchange(kind: Exchange, operands: &[&Register], active: u64, wave_size: u32) -> Register {
    let (value, controls, last) = (operands[0], &operands[2..], wave_size as usize - 1);
    let mut result = Register::ZERO;
    let mut take = |lane: usize, from: &Register, source: usize| {
        result.lanes[lane] = from.lanes[source];
        result.marks.add(lane, from.marks.lane(source));
    };
    let is_active = |lane: usize| active >> lane & 1 == 1;
    for lane in lanes_of(active) {
        let control = || controls[0].lanes[lane] as usize;
        match kind {
            Exchange::FirstLane => take(lane, value, active.trailing_zeros() as usize),
            Exchange::Lane => take(lane, value, control() & last),
            Exchange::Pull if is_active(control() >> 2 & last) => {
                take(lane, value, control() >> 2 & last)
            }
            Exchange::Pull => {}
            Exchange::Push => take(control() >> 2 & last, value, lane),
            Exchange::Pattern { pattern, fetches_inactive, zero_if_missing } => {
                match pattern.source(lane, controls) {
                    Source::Lane(source) if is_active(source & last) || fetches_inactive => {
                        take(lane, value, source & last);
                    }
                    Source::Lane(_) | Source::Missing if zero_if_missing => {}
                    _ => take(lane, operands[1], lane),
                }
            }
        }
    }
    for control in controls {
        let is_scattered = matches!(kind, Exchange::Push);
        result.marks =
            result.marks | if is_scattered { spread(control.marks, active) } else { control.marks };
    }
    result
}

/// The marks of a result that every active lane has a part in.
pub fn spread(marks: Marks, active: u64) -> Marks {
    let all = |lanes: u64| if lanes & active == 0 { 0 } else { u64::MAX };
    Marks {
        made_up: all(marks.made_up),
        unknown: all(marks.unknown),
        unwritten: all(marks.unwritten),
        read: marks.read,
    }
}

pub fn ballot(condition: &Register, active: u64) -> Register {
    let lanes = [mask_of(&condition.lanes) & active; _];
    Register { lanes, marks: spread(condition.marks, active) }
}

/// Gives every lane what `op` makes of all active lanes.
pub fn reduce(op: impl Fn(&Row, &Row) -> Row, value: &Register, active: u64) -> Register {
    let rows = lanes_of(active).map(|lane| [value.lanes[lane]; _]);
    let lanes = rows.reduce(|so_far, next| op(&so_far, &next));
    Register { lanes: lanes.unwrap_or(value.lanes), marks: spread(value.marks, active) }
}

/// One element of a transposing read. Each 16 lanes have read a matrix of 16 columns, row after
/// row, and each lane gets one column.
pub fn transpose(elements: &[&Register], row: usize, active: u64) -> Register {
    let mut result = Register::ZERO;
    for lane in lanes_of(active) {
        let at = row * 16 + lane % 16;
        let (source, element) = ((lane & !15) + at / elements.len(), elements[at % elements.len()]);
        let was_read = active >> source & 1 == 1;
        result.lanes[lane] = element.lanes[source];
        result.marks.add(lane, if was_read { element.marks.lane(source) } else { Shadow::UNKNOWN });
    }
    result
}
