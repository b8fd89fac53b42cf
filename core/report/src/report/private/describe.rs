//! One kernel's private arrays on one GPU, as the report's model has them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::reasons::{self, home};
use super::{advice, names};
use crate::report::model::{Home, PrivateArray, PrivateMemory, Region, RegionKind};
use crate::report::places::Places;
use ldscope_base::words::{bytes, count};
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::residency::LdsSize;
use ldscope_ir::GlobalId;
use ldscope_llc::resources::promotion::{Placed, PrivateArrays, Promoted};

/// The launch to reckon with where none is given, and the kernel allows larger ones too.
const USUAL_WORKGROUP_SIZE: u32 = 256;

pub struct Describer<'a> {
    places: &'a Places<'a>,
    kernel: GlobalId,
    private: &'a PrivateArrays,
    frame_bytes: u64,
    most_listed: usize,
    /// For each array, all that is the same on every GPU.
    declared: Vec<names::Declared>,
    /// Most GPUs share their description with others.
    known: Vec<(Target, Arc<PrivateMemory>)>,
}

impl<'a> Describer<'a> {
    pub fn new(
        places: &'a Places<'a>,
        kernel: GlobalId,
        private: &'a PrivateArrays,
        frame_bytes: u64,
        most_listed: usize,
    ) -> Self {
        let declared = names::declared(places, kernel, &private.arrays);
        Self { places, kernel, private, frame_bytes, most_listed, declared, known: Vec::new() }
    }

    pub fn on(&mut self, target: Target, launch: Launch) -> Arc<PrivateMemory> {
        if let Some((_, known)) = self.known.iter().find(|(other, _)| other.is_like(target)) {
            return known.clone();
        }
        let described = self.describe(target, launch);
        let same = self.known.iter().find(|(_, known)| **known == described);
        let shared = same.map_or_else(|| Arc::new(described), |(_, known)| known.clone());
        self.known.push((target, shared.clone()));
        shared
    }

    fn describe(&self, target: Target, launch: Launch) -> PrivateMemory {
        let compiled = &self.private.compiled_for(target, launch.features);
        let outcome = self.private.outcome(compiled);
        let placed = self.private.place(&outcome, self.frame_bytes);
        let size = |at: usize| self.private.arrays[at].bytes;
        let mut listed = self.private.used.clone();
        listed.sort_by_key(|&at| (home(outcome.fates[at]), Reverse(size(at)), at));
        let in_scratch = listed.iter().filter(|&&at| home(outcome.fates[at]) == Home::Scratch);
        let scratch_bytes = in_scratch.fold(0, |sum: u64, &at| sum.saturating_add(size(at)));
        let omitted = listed.len().saturating_sub(self.most_listed);
        listed.truncate(self.most_listed);

        let changes = advice::Changes::new(self.private, compiled, &outcome);
        PrivateMemory {
            arrays: listed.into_iter().map(|at| self.array(at, &outcome, &changes)).collect(),
            omitted: omitted as u32,
            frame: self.regions(&placed),
            scratch_bytes: scratch_bytes.min(1 << 52),
            cost: self.cost(target, launch, &placed),
            caveat: self.caveat(&placed),
        }
    }

    fn array(&self, at: usize, outcome: &Promoted, changes: &advice::Changes) -> PrivateArray {
        let (array, fate) = (&self.private.arrays[at], outcome.fates[at]);
        let names::Declared { name, line, column, source } = self.declared[at].clone();
        let copies = if home(fate) == Home::Lds { outcome.work_items.into() } else { 0 };
        PrivateArray {
            name,
            line,
            column,
            source,
            bytes: array.bytes.min(1 << 52),
            home: home(fate),
            lds_bytes: array.bytes * copies,
            reason: reasons::reason(self.places, self.kernel, array, fate, outcome.work_items),
            advice: changes.advice(at),
        }
    }

    fn regions(&self, placed: &[Placed]) -> Vec<Region> {
        let (mut regions, mut end) = (Vec::new(), self.frame_bytes);
        for &Placed { array, offset, bytes } in placed.iter().take(self.most_listed) {
            if offset > end {
                regions.push(Region::new(RegionKind::Padding, end, offset - end, "padding"));
            }
            let names::Declared { name, line, .. } = &self.declared[array];
            let copies = Region::new(RegionKind::Private, offset, bytes, name);
            regions.push(Region { line: Some(*line), ..copies });
            end = offset + bytes;
        }
        if let Some(last) = placed.get(self.most_listed..).and_then(<[_]>::last) {
            let rest = last.offset + last.bytes - end;
            regions.push(Region::new(RegionKind::Omitted, end, rest, "more private arrays"));
        }
        regions
    }

    /// LLVM takes only LDS that costs the largest workgroup nothing. A smaller one pays in full.
    fn cost(&self, target: Target, launch: Launch, placed: &[Placed]) -> Option<String> {
        let (last, (smallest, largest)) =
            (placed.last()?, Occupancy::new(target, launch).workgroup_size());
        let size = USUAL_WORKGROUP_SIZE.clamp(smallest, largest);
        let launched = Occupancy::new(target, Launch { size: Some(size), ..launch });
        let [with, without] = [last.offset + last.bytes, self.frame_bytes]
            .map(|lds| launched.resident(LdsSize { fixed: lds, total: lds }).waves);
        (with < without).then(|| {
            format!(
                "In a launch of {}, the arrays in LDS lower the most waves per SIMD from {without} to {with}.",
                count(size, "work-item"),
            )
        })
    }

    fn caveat(&self, placed: &[Placed]) -> Option<String> {
        let arrays = &self.private.arrays;
        if let Some(user) = self.private.unmodelled_use() {
            return Some(format!(
                "What this release of LLVM makes of line {} is not modelled, so private arrays may go elsewhere and the LDS size may differ.",
                self.places.line((self.kernel, user))
            ));
        }
        let strictest = placed.iter().map(|it| arrays[it.array].align.bytes()).max()?;
        let is_uneven = placed.iter().any(|it| !it.bytes.is_multiple_of(strictest));
        (placed.len() > 1 && is_uneven).then(|| {
            format!(
                "The order in which code generation places these arrays is not modelled exactly, so the padding before each may differ by less than {}.",
                bytes(strictest)
            )
        })
    }
}
