//! One kernel on one target, as the few figures that tables, diffs and gates deal in.

use crate::report::naming::means;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::report::demangle::demangle;
use crate::report::model::*;
use ldscope_base::named_enum;
use ldscope_base::words::code;
use ldscope_gpu::MAX_WORKGROUP_SIZE;

named_enum! {
    /// A figure that kernels are sorted, filtered, compared and checked by.
    Measure {
        /// Triton's `num_warps`.
        Warps = "warps",
        /// Triton's `num_stages`.
        Stages = "stages",
        /// Waves per SIMD in whole workgroups; 0 if the kernel cannot be launched.
        Occupancy = "occupancy",
        /// Bytes of LDS, static and at launch.
        Lds = "lds",
        /// Vector registers, with the AGPRs where the two share a file.
        Vgprs = "vgprs",
        /// Accumulation registers.
        Agprs = "agprs",
        /// Scalar registers.
        Sgprs = "sgprs",
        /// Bytes of scratch memory for each work-item.
        Scratch = "scratch",
        /// Spilled registers, vector and scalar.
        Spills = "spills",
        /// Atomic instructions in the compiled code.
        Atomics = "atomics",
        /// Compare-and-swap loops, in the assembly or else by the IR.
        CasLoops = "cas-loops",
        /// Cache write-backs and invalidations in the assembly.
        CacheOperations = "cache-operations",
        /// Races, overruns and other faults in LDS, by a run.
        Faults = "faults",
        /// The percent of LDS cycles that are lost to bank conflicts, by a run.
        Conflicts = "conflicts",
    }
}

impl Measure {
    /// Those that only running the kernel gives.
    pub const BY_RUN: &[Self] = &[Self::Faults, Self::Conflicts];

    /// Whether only running the kernel gives it.
    pub fn needs_run(self) -> bool {
        Self::BY_RUN.contains(&self)
    }

    /// Whether a kernel may have no such figure at all, as opposed to an unknown one.
    pub fn is_optional(self) -> bool {
        matches!(self, Self::Warps | Self::Stages | Self::Agprs)
    }

    pub fn is_worse(self, value: u64, than: u64) -> bool {
        if self == Self::Occupancy { value < than } else { value > than }
    }
}

/// A value, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The number.
    pub value: u64,
    /// What it rests on.
    pub standing: Standing,
}

impl Figure {
    /// The least and the most that the real figure can be.
    pub(super) fn range(self) -> (u64, u64) {
        match self.standing {
            Standing::AtLeast => (self.value, u64::MAX),
            Standing::AtMost => (0, self.value),
            Standing::Unknown => (0, u64::MAX),
            Standing::Compiled | Standing::Exact | Standing::Assumed => (self.value, self.value),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub list: &'a KernelList,
    pub listed: &'a Listed,
    pub usage: &'a Usage,
    /// Among all the list's rows.
    pub position: usize,
    /// How many earlier rows have the same build, target and name.
    pub namesakes: u32,
}

/// In the list's order.
pub fn rows(list: &KernelList) -> Vec<Row<'_>> {
    let mut rows = Vec::with_capacity(list.kernels.len());
    for on_one_gpu in list.kernels.chunk_by(|one, next| one.usage.gpu() == next.usage.gpu()) {
        let mut seen = FxHashMap::<_, u32>::default();
        for listed in on_one_gpu {
            let mut row =
                Row { list, listed, usage: &listed.usage, position: rows.len(), namesakes: 0 };
            let count = seen.entry((listed.build, row.target(), &listed.usage.name)).or_default();
            (row.namesakes, *count) = (*count, *count + 1);
            rows.push(row);
        }
    }
    rows
}

/// How a sentence names a kernel.
pub fn subject(display_name: &str, target: Option<&str>, build: Option<&str>) -> String {
    let build = build.map(|build| format!(" in {}", code(build))).unwrap_or_default();
    let target = target.map(|target| format!(" on {}", code(target))).unwrap_or_default();
    format!("{}{build}{target}", code(display_name))
}

impl<'a> Row<'a> {
    pub fn build(&self) -> Option<&'a BuildFiles> {
        self.list.builds.get(self.listed.build as usize)
    }

    pub fn build_name(&self) -> &'a str {
        self.build().map_or("", |build| &build.name)
    }

    /// The build's name, if it is needed to tell kernels apart.
    pub fn build_among_others(&self) -> Option<&'a str> {
        (self.list.builds.len() > 1).then(|| self.build_name())
    }

    pub fn target(&self) -> &'a str {
        self.usage.compiled.as_ref().map_or(self.usage.gpu(), |compiled| &compiled.target)
    }

    pub fn display_name(&self) -> String {
        match self.namesakes {
            0 => demangle(&self.usage.name),
            earlier => format!("{} #{}", demangle(&self.usage.name), earlier + 1),
        }
    }

    /// Differs from every other row's, and is the same whenever the same files are read.
    pub fn id(&self) -> String {
        format!("{}/{}/{}/{}", self.build_name(), self.target(), self.usage.name, self.namesakes)
    }

    pub fn subject(&self) -> String {
        subject(&self.display_name(), Some(self.target()), self.build_among_others())
    }

    /// Whether a user who types this means its kernel, or its build.
    pub fn is_named(&self, typed: &str) -> bool {
        let is_copy = self.namesakes > 0 && typed == self.display_name();
        is_copy || typed == self.build_name() || means(typed, &self.usage.name)
    }

    pub fn instructions(&self) -> Option<InstructionCounts> {
        self.usage.compiled.as_ref()?.instructions
    }

    pub fn may_hide_launch_lds(&self) -> bool {
        self.usage.compiled.as_ref().is_some_and(|compiled| compiled.may_hide_launch_lds)
    }

    pub fn value(&self, measure: Measure) -> Option<u64> {
        self.figure(measure).map(|figure| figure.value)
    }

    /// Whether the figure is certain once a kernel is taken to be launched at its launch bounds.
    pub fn is_settled(&self, measure: Measure) -> bool {
        let (usage, residency) = (self.usage, &self.usage.residency);
        let largest = residency.max_workgroup_size;
        let is_at_its_bound = measure == Measure::Occupancy
            && usage.standing.gaps == [Gap::WorkgroupSize]
            && residency.hardware_waves_per_workgroup
                == largest.div_ceil(residency.wave_size.max(1))
            // 1,024 may be no bound at all.
            && (largest < MAX_WORKGROUP_SIZE || usage.total_bytes == 0);
        is_at_its_bound || self.figure(measure).is_some_and(|figure| figure.standing.is_certain())
    }

    /// Absent if nothing is known of it.
    pub fn figure(&self, measure: Measure) -> Option<Figure> {
        let (usage, compiled) = (self.usage, self.usage.compiled.as_ref());
        let read = |value: Option<u32>| Some((value?.into(), Standing::Compiled));
        let counted = |count: fn(InstructionCounts) -> u32| {
            let counts = self.instructions()?;
            let standing = if counts.partial { Standing::AtLeast } else { Standing::Compiled };
            Some((count(counts).into(), standing))
        };
        let triton = self.build().and_then(|build| build.triton.as_ref());
        let (value, standing) = match measure {
            Measure::Warps => read(triton.map(|launch| launch.warps)),
            Measure::Stages => read(triton.and_then(|launch| launch.stages)),
            Measure::Occupancy => {
                Some((usage.residency.hardware_occupancy.into(), usage.standing.occupancy))
            }
            Measure::Lds => Some((usage.total_bytes, usage.standing.lds)),
            Measure::Vgprs => read(compiled?.vgprs),
            Measure::Agprs => read(compiled?.agprs),
            Measure::Sgprs => read(compiled?.sgprs),
            Measure::Scratch => {
                let standing =
                    if usage.dynamic_stack { Standing::AtLeast } else { Standing::Compiled };
                compiled?.scratch_bytes.map(|bytes| (bytes, standing))
            }
            Measure::Spills => read(
                compiled?.vgpr_spills.zip(compiled?.sgpr_spills).map(|(v, s)| v.saturating_add(s)),
            ),
            Measure::Atomics => counted(|counts| counts.atomics),
            Measure::CasLoops => counted(|counts| counts.cas_loops).or_else(|| self.loops_by_ir()),
            Measure::CacheOperations => counted(|counts| counts.cache_operations),
            Measure::Faults => usage.ran.map(|ran| {
                (ran.faults, if ran.complete { Standing::Exact } else { Standing::AtLeast })
            }),
            Measure::Conflicts => usage
                .ran
                .filter(|ran| ran.complete)
                .map(|ran| (ran.conflict_percent, Standing::Exact)),
        }?;
        Some(Figure { value, standing })
    }

    fn loops_by_ir(&self) -> Option<(u64, Standing)> {
        let counts = &self.usage.atomic_counts;
        match (counts.cas_loops, counts.not_modelled) {
            (loops, 0) if self.usage.standing.lacks(Gap::OtherGpu) => {
                Some((loops.into(), Standing::Assumed))
            }
            (loops, 0) => Some((loops.into(), Standing::Exact)),
            (0, _) => None,
            (loops, _) => Some((loops.into(), Standing::AtLeast)),
        }
    }

    /// What would make a figure certain.
    pub(super) fn how_to_know(&self, measure: Measure) -> &'static str {
        let lacks = |gap| self.usage.standing.lacks(gap);
        let is_of_lds = matches!(measure, Measure::Occupancy | Measure::Lds);
        match measure {
            _ if measure.needs_run() && self.usage.ran.is_none() => {
                "Only a run gives it: make the report with `--run`."
            }
            _ if measure.needs_run() => "Its run did not finish, and `ldscope check` says why.",
            _ if is_of_lds && lacks(Gap::LaunchLds) => {
                "Give the LDS that the launch adds (`--dynamic-lds`), or Triton's whole folder."
            }
            Measure::CasLoops if self.instructions().is_some() => {
                "It calls code that is not in the file."
            }
            Measure::CasLoops if self.usage.compiled.is_some() => {
                "Instructions are read for gfx900 to gfx1250 only. Add the kernel's IR."
            }
            _ if self.usage.compiled.is_none() => {
                "IR does not settle it. Add the assembly or code object of the same build."
            }
            Measure::Occupancy => "Give the size of the workgroup (`--workgroup-size`).",
            Measure::Scratch => "Its stack has no fixed size.",
            _ => "The compiled code does not record it.",
        }
    }
}
