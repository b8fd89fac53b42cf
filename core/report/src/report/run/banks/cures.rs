//! Each variable's cures on one GPU, with what they cost in LDS and occupancy.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Counted;
use super::advice::advice;
use super::model::{Basis, Cure};
use super::totals::Totals;
use ldscope_exec::ir::banks::rows;
use ldscope_exec::launch::{LdsVariable, Owner};
use ldscope_gpu::Target;
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::residency::LdsSize;
use ldscope_sim::observe::banks::{Log, cures};

/// Launch-time LDS of no given size is taken to end at the next multiple of this after its last use.
const MADE_UP_ROW_BYTES: u32 = 256;

impl Counted<'_> {
    /// The variables that lose the most cycles come first, each with its better cure first.
    pub(super) fn cures(&self, index: usize, target: Target) -> Vec<Cure> {
        let mut by_variable = IndexMap::<u16, Vec<&Log>, FxBuildHasher>::default();
        for (subject, log) in &self.logs {
            by_variable.entry(subject.variable).or_default().push(log);
        }
        let occupancy = Occupancy::new(target, self.question.launch);
        let of_variable = |(&number, logs): (&u16, &Vec<&Log>)| {
            let variable = self.variables.get(usize::from(number))?;
            Some(self.cures_of(&self.name(number), variable, logs, index, &occupancy))
        };
        let mut found: Vec<_> = by_variable.iter().filter_map(of_variable).collect();
        found.sort_by_key(|own| {
            Reverse(own.first().map(|it| it.saved_cycles + it.remaining_cycles))
        });
        found.concat()
    }

    fn cures_of(
        &self,
        name: &str,
        variable: &LdsVariable,
        logs: &[&Log],
        index: usize,
        occupancy: &Occupancy,
    ) -> Vec<Cure> {
        let module = self.places.module;
        let global = match variable.owner {
            Owner::Global(global) => Some(global),
            Owner::Argument(_) => None,
        };
        let size = size_in_use(variable, logs);
        let rows = rows(&module.types, variable.ty(module), size);
        let bytes = self.question.lds_bytes.max(u64::from(variable.address) + u64::from(size));
        let waves = |total| occupancy.resident(LdsSize { fixed: total, total }).waves;
        let totals =
            logs.iter().flat_map(|log| log.tallies[index].iter().map(|it| Totals::of(log, it)));
        let basis = totals.sum::<Totals>().basis();
        let mut found = Vec::new();
        for replayed in cures(logs, index, variable.address, rows) {
            let extra_bytes = replayed.change.extra_bytes(size);
            found.push(Cure {
                variable: name.to_owned(),
                line: global.map(|global| self.places.line(global)),
                change: replayed.change,
                advice: advice(name, rows, replayed.change),
                saved_cycles: replayed.before - replayed.after,
                remaining_cycles: replayed.after,
                basis: Basis { rival_conflict_cycles: replayed.rival_after, ..basis },
                estimated: replayed.estimated,
                extra_bytes,
                occupancy_before: waves(bytes),
                occupancy_after: waves(bytes + extra_bytes),
                occupancy_is_upper_bound: occupancy.launch.registers.vgprs.is_none(),
                fits: bytes + extra_bytes <= occupancy.target.lds.per_workgroup.into(),
            });
        }
        found
            .sort_by_key(|cure| (!cure.fits, cure.remaining_cycles, Reverse(cure.occupancy_after)));
        found
    }
}

fn size_in_use(variable: &LdsVariable, logs: &[&Log]) -> u32 {
    if !variable.size_is_made_up {
        return variable.size;
    }
    let used = logs.iter().map(|log| log.extent(variable.address)).max().unwrap_or(0);
    used.min(variable.size).next_multiple_of(MADE_UP_ROW_BYTES)
}
