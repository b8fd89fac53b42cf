//! Bounds on a kernel's stack frame, from the arrays that stay in scratch memory along its deepest
//! chain of calls. Spills and saved registers come on top, and are not known.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::promotion::{PrivateArrays, Promoted};
use super::stack::Call;
use crate::passes::promote::Fate;
use ldscope_ir::{GlobalId, Site};

/// A kernel's frame starts with one word that no array may take.
const RESERVED_BYTES: u64 = 4;

/// Bytes for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// If all of a function's arrays that have lifetime markers can share one place.
    pub least: u64,
    /// If none can.
    pub unshared: u64,
    /// The largest array, and its size.
    pub largest: Option<(u64, Site)>,
}

impl Frame {
    /// One function's own frame. Without an outcome, every array counts.
    pub fn own(function: GlobalId, private: &PrivateArrays, outcome: Option<&Promoted>) -> Self {
        let stays = |&&at: &&usize| {
            outcome.is_none_or(|outcome| matches!(outcome.fates[at], Fate::Scratch { .. }))
        };
        let (mut frame, mut shared) = (Self::default(), 0);
        for array in private.used.iter().filter(stays).map(|&at| &private.arrays[at]) {
            match array.may_share_stack {
                true => shared = array.bytes.max(shared),
                false => frame.least = frame.least.saturating_add(array.bytes),
            }
            frame.unshared = frame.unshared.saturating_add(array.bytes);
            frame.largest = frame.largest.max(Some((array.bytes, (function, array.inst))));
        }
        Self { least: frame.least.saturating_add(shared), ..frame }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            least: self.least.saturating_add(other.least),
            unshared: self.unshared.saturating_add(other.unshared),
            largest: self.largest.max(other.largest),
        }
    }

    fn deeper(self, other: Self) -> Self {
        let largest = if other.unshared > self.unshared { other.largest } else { self.largest };
        Self {
            least: self.least.max(other.least),
            unshared: self.unshared.max(other.unshared),
            largest,
        }
    }
}

/// The frame of each kernel with its callees'. A recursive call adds nothing.
pub fn kernel_frames(
    kernels: &[GlobalId],
    calls: &[Call],
    own: impl Fn(GlobalId) -> Frame,
) -> Vec<Frame> {
    let mut callees: SecondaryMap<GlobalId, Vec<GlobalId>> = SecondaryMap::new();
    calls.iter().for_each(|call| callees[call.caller].push(call.callee));
    let (mut frames, mut met) = (SecondaryMap::<GlobalId, Frame>::new(), EntitySet::new());
    let mut pending: Vec<_> = kernels.iter().map(|&kernel| (kernel, false)).collect();
    while let Some((function, has_its_callees)) = pending.pop() {
        if has_its_callees {
            let below = callees[function].iter().map(|&callee| frames[callee]);
            frames[function] = own(function).plus(below.fold(Frame::default(), Frame::deeper));
        } else if met.insert(function) {
            pending.push((function, true));
            pending.extend(callees[function].iter().map(|&callee| (callee, false)));
        }
    }
    let reserved = Frame { least: RESERVED_BYTES, unshared: RESERVED_BYTES, largest: None };
    kernels.iter().map(|&kernel| frames[kernel].plus(reserved)).collect()
}
