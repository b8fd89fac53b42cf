//! Each variable's cures on each GPU, with what they cost in LDS and occupancy, and what they do on
//! the other GPUs.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::OnGpu;
use super::advice::advice;
use super::model::{Basis, Change, Cure};
use super::totals::Totals;
use ldscope_exec::frame::{LdsVariable, Owner};
use ldscope_gpu::launch::Launch;
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::residency::LdsSize;
use ldscope_sim::observe::banks::{Log, Replay, Replayed};

/// Launch-time LDS of no given size is taken to end at the next multiple of this after its last use.
const MADE_UP_ROW_BYTES: u32 = 256;

/// The accesses to one variable on one GPU.
struct Accessed<'a> {
    on: &'a OnGpu<'a>,
    position: u16,
    variable: &'a LdsVariable,
    logs: Vec<&'a Log>,
}

/// For each GPU, its own cures and the others'. The variables that lose the most cycles come first,
/// each with its better cure first.
pub(super) fn cures(gpus: &[OnGpu]) -> Vec<[Vec<Cure>; 2]> {
    let accessed: Vec<_> = gpus.iter().map(by_variable).collect();
    let own: Vec<Vec<Vec<Cure>>> =
        accessed.iter().map(|all| all.iter().map(Accessed::best_cures).collect()).collect();
    let mut offered = IndexSet::<(Owner, Change), FxBuildHasher>::default();
    for (accessed, cures) in accessed.iter().flatten().zip(own.iter().flatten()) {
        offered.extend(cures.iter().map(|cure| (accessed.variable.owner, cure.change)));
    }
    let on_gpu = |(accessed, mut own): (&Vec<Accessed>, Vec<Vec<Cure>>)| {
        let mut others = Vec::new();
        for (accessed, own) in accessed.iter().zip(&own) {
            let is_new = |it: &&(Owner, Change)| {
                it.0 == accessed.variable.owner && own.iter().all(|cure| cure.change != it.1)
            };
            let replay = std::cell::LazyCell::new(|| accessed.replay());
            let replayed = offered.iter().filter(is_new).filter_map(|it| replay.with(it.1));
            others.extend(replayed.map(|it| accessed.cure(it)));
        }
        own.sort_by_key(|own| Reverse(own.first().map(Cure::cycles_before)));
        [own.concat(), others]
    };
    accessed.iter().zip(own).map(on_gpu).collect()
}

fn by_variable<'a>(on: &'a OnGpu) -> Vec<Accessed<'a>> {
    let mut logs = IndexMap::<u16, Vec<&Log>, FxBuildHasher>::default();
    for (subject, log) in &on.names.run.banks {
        logs.entry(subject.variable).or_default().push(log);
    }
    let accessed = |(position, logs)| {
        Some(Accessed { on, position, variable: on.names.variable(position)?, logs })
    };
    logs.into_iter().filter_map(accessed).collect()
}

impl<'a> Accessed<'a> {
    fn size_in_use(&self) -> u32 {
        let range = self.variable.range;
        if !range.size_is_made_up {
            return range.size;
        }
        let used = self.logs.iter().map(|log| log.extent(range.address)).max().unwrap_or(0);
        used.min(range.size).next_multiple_of(MADE_UP_ROW_BYTES)
    }

    fn totals(&self) -> Totals {
        let of_log =
            |&log: &&'a Log| log.tallies[self.on.index].iter().map(move |it| Totals::of(log, it));
        self.logs.iter().flat_map(of_log).sum()
    }

    fn replay(&self) -> Replay<'a> {
        let rows = self.variable.rows(self.size_in_use());
        Replay::new(&self.logs, self.on.index, self.variable.range.address, rows)
    }

    fn best_cures(&self) -> Vec<Cure> {
        if self.totals().conflict_cycles == 0 {
            return Vec::new();
        }
        let mut found: Vec<_> = self.replay().cures().map(|it| self.cure(it)).collect();
        found
            .sort_by_key(|cure| (!cure.fits, cure.remaining_cycles, Reverse(cure.occupancy_after)));
        found
    }

    fn cure(&self, replayed: Replayed) -> Cure {
        let (names, size) = (self.on.names, self.size_in_use());
        let (name, launch) = (names.variable_name(self.position), &names.run.launch);
        let occupancy = Occupancy::new(
            self.on.target,
            Launch { size: Some(launch.items()), ..names.plan.declared },
        );
        let end = u64::from(self.variable.range.address) + u64::from(size);
        let (bytes, extra_bytes) =
            (end.max(launch.frame.known_bytes().into()), replayed.change.extra_bytes(size));
        let waves = |total| occupancy.resident(LdsSize { fixed: total, total }).waves;
        Cure {
            line: names.code.variable(self.variable.owner).map(|it| it.1),
            change: replayed.change,
            advice: advice(&name, self.variable.rows(size), replayed.change),
            variable: name,
            saved_cycles: replayed.before.saturating_sub(replayed.after),
            added_cycles: replayed.after.saturating_sub(replayed.before),
            remaining_cycles: replayed.after,
            basis: Basis { rival_conflict_cycles: replayed.rival_after, ..self.totals().basis() },
            estimated: replayed.estimated,
            extra_bytes,
            occupancy_before: waves(bytes),
            occupancy_after: waves(bytes + extra_bytes),
            occupancy_is_upper_bound: occupancy.launch.registers.vgprs.is_none(),
            fits: bytes + extra_bytes <= occupancy.target.lds.per_workgroup.into(),
        }
    }
}
