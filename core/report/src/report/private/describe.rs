//! One kernel's private arrays on one GPU, as the report's model has them.

use super::advice::{self, home};
use super::names;
use crate::report::model::ArrayFate;
use crate::report::model::ArrayUser;
use crate::report::model::Holding;
use crate::report::model::Location;
use crate::report::model::LostWaves;
use crate::report::model::PlacementDoubt;
use ldscope_ir::InstId;
use ldscope_llc::passes::promote::{Fate, Obstacle};
use std::cmp::Reverse;
use std::sync::Arc;

use crate::report::model::{Home, PrivateArray, PrivateMemory, Region};
use crate::report::places::Places;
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
        let compiled = &self.private.compiled_for(target);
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
            doubt: self.doubt(&placed),
        }
    }

    fn array(&self, at: usize, outcome: &Promoted, changes: &advice::Changes) -> PrivateArray {
        let array = &self.private.arrays[at];
        let names::Declared { name, line, column, source } = self.declared[at].clone();
        let named = |obstacle: Obstacle| obstacle.map(|user| self.user(user));
        let fate = match outcome.fates[at] {
            Fate::Registers => {
                ArrayFate::Registers { elements: array.as_vector.map_or(0, |vector| vector.len) }
            }
            Fate::Lds { not_registers } => ArrayFate::Lds { not_registers: named(not_registers) },
            Fate::Scratch { not_registers, not_lds } => {
                ArrayFate::Scratch { not_registers: named(not_registers), not_lds: named(not_lds) }
            }
        };
        PrivateArray {
            name,
            at: Location { line, source },
            column,
            bytes: array.bytes.min(1 << 52),
            work_items: outcome.work_items,
            fate,
            remedy: changes.remedy(at),
        }
    }

    fn user(&self, inst: InstId) -> ArrayUser {
        let module = self.places.module;
        let callee = module.globals[self.kernel].body().and_then(|body| module.callee(body, inst));
        ArrayUser {
            at: self.places.location((self.kernel, inst)),
            callee: callee.map(|it| self.places.names(it)),
        }
    }

    fn regions(&self, placed: &[Placed]) -> Vec<Region> {
        let (mut regions, mut end) = (Vec::new(), self.frame_bytes);
        for &Placed { array, offset, bytes } in placed.iter().take(self.most_listed) {
            if offset > end {
                regions.push(Region::new(end, offset - end, Holding::Padding(None)));
            }
            let names::Declared { name, line, .. } = &self.declared[array];
            let copies = Region::new(offset, bytes, Holding::PrivateArray(name.clone()));
            regions.push(Region { line: Some(*line), ..copies });
            end = offset + bytes;
        }
        if let Some(last) = placed.get(self.most_listed..).and_then(<[_]>::last) {
            let rest = last.offset + last.bytes - end;
            regions.push(Region::new(end, rest, Holding::MorePrivateArrays));
        }
        regions
    }

    /// LLVM takes only LDS that costs the largest workgroup nothing. A smaller one pays in full.
    fn cost(&self, target: Target, launch: Launch, placed: &[Placed]) -> Option<LostWaves> {
        let (last, (smallest, largest)) =
            (placed.last()?, Occupancy::new(target, launch).workgroup_size());
        let size = USUAL_WORKGROUP_SIZE.clamp(smallest, largest);
        let launched = Occupancy::new(target, Launch { size: Some(size), ..launch });
        let [with, without] = [last.offset + last.bytes, self.frame_bytes]
            .map(|lds| launched.resident(LdsSize { fixed: lds, total: lds }).waves);
        (with < without).then_some(LostWaves { work_items: size, without, with })
    }

    fn doubt(&self, placed: &[Placed]) -> Option<PlacementDoubt> {
        if let Some(user) = self.private.unmodelled_use() {
            return Some(PlacementDoubt::UnmodelledUse {
                line: self.places.line((self.kernel, user)),
            });
        }
        let padding = placed.iter().map(|it| self.private.arrays[it.array].align.bytes()).max()?;
        let is_uneven = placed.iter().any(|it| !it.bytes.is_multiple_of(padding));
        (placed.len() > 1 && is_uneven).then_some(PlacementDoubt::Order { padding })
    }
}
