//! What would move a private array: each answer comes from planning again with other attributes.

use super::reasons::home;
use crate::report::model::Home;
use ldscope_base::words::list_of;
use ldscope_gpu::occupancy::Occupancy;
use ldscope_llc::passes::promote::{Fate, Obstacle};
use ldscope_llc::resources::promotion::{PrivateArrays, Promoted};

const LAUNCH_BOUNDS: [u32; 4] = [512, 256, 128, 64];

pub struct Changes<'a> {
    now: &'a Promoted,
    /// The outcome under each smaller maximum workgroup size, largest first.
    by_bounds: Vec<Promoted>,
    /// The fewest waves that the kernel is compiled for.
    fewest_waves: u32,
    /// The outcome under each lower maximum of waves, highest first.
    by_waves: Vec<(u32, Promoted)>,
}

impl<'a> Changes<'a> {
    pub fn new(private: &PrivateArrays, compiled: &Occupancy, now: &'a Promoted) -> Self {
        let (smallest, largest) = compiled.workgroup_size();
        let (fewest_waves, most_waves) = private.planned_waves(compiled);
        let with_bound = |bound: &u32| {
            let mut bounded = *compiled;
            bounded.launch.declared_size = Some((smallest, *bound));
            private.outcome(&bounded)
        };
        let with_waves = |most| {
            let mut limited = *compiled;
            limited.launch.waves_per_eu = Some((fewest_waves, Some(most)));
            (most, private.outcome(&limited))
        };
        let lacks_room =
            |fate: &Fate| matches!(fate, Fate::Scratch { not_lds: Obstacle::NoRoom { .. }, .. });
        let bounds = LAUNCH_BOUNDS.iter().filter(|bound| (smallest..largest).contains(bound));
        let waves = (fewest_waves..most_waves).rev().filter(|_| now.fates.iter().any(lacks_room));
        Self {
            now,
            by_bounds: bounds.map(with_bound).collect(),
            fewest_waves,
            by_waves: waves.map(with_waves).collect(),
        }
    }

    pub fn advice(&self, array: usize) -> Option<String> {
        let now = home(self.now.fates[array]);
        if now == Home::Registers {
            return None;
        }
        self.by_bounds(array, now).or_else(|| self.by_waves(array, now))
    }

    fn by_bounds(&self, array: usize, now: Home) -> Option<String> {
        let home_in = |outcome: &Promoted| home(outcome.fates[array]);
        let clause = |alike: &[Promoted]| {
            let effect = match (now, home_in(&alike[0])) {
                (Home::Scratch, Home::Scratch) => return None,
                (Home::Lds, Home::Lds) => "its LDS shrinks in proportion",
                (_, Home::Lds) => "it goes to LDS",
                (_, Home::Scratch) => "it goes to scratch memory",
                (_, Home::Registers) => "it goes to registers",
            };
            let bounds: Vec<_> = alike.iter().map(|it| it.work_items.to_string()).collect();
            Some(format!("of {} {effect}", list_of(&bounds, "or")))
        };
        let runs = self.by_bounds.chunk_by(|one, next| home_in(one) == home_in(next));
        let clauses: Vec<_> = runs.filter_map(clause).collect();
        (!clauses.is_empty())
            .then(|| format!("With launch bounds {}.", clauses.join("; with bounds ")))
    }

    fn by_waves(&self, array: usize, now: Home) -> Option<String> {
        let moves = |(_, outcome): &&(u32, Promoted)| {
            now == Home::Scratch && home(outcome.fates[array]) == Home::Lds
        };
        let (most, _) = self.by_waves.iter().find(moves)?;
        Some(format!(
            "With `amdgpu_waves_per_eu({}, {most})` it goes to LDS, at the price of occupancy.",
            self.fewest_waves
        ))
    }
}
