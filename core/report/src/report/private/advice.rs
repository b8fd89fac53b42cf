//! What would move a private array: each answer comes from planning again with other attributes.

use crate::report::model::ArrayRemedy;

use crate::report::model::Home;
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

    pub fn remedy(&self, array: usize) -> Option<ArrayRemedy> {
        match home(self.now.fates[array]) {
            Home::Registers => None,
            now => self.by_bounds(array, now).or_else(|| self.by_waves(array, now)),
        }
    }

    fn by_bounds(&self, array: usize, now: Home) -> Option<ArrayRemedy> {
        let home_in = |outcome: &Promoted| home(outcome.fates[array]);
        let runs = self.by_bounds.chunk_by(|one, next| home_in(one) == home_in(next));
        let homes =
            runs.map(|alike| (home_in(&alike[0]), alike.iter().map(|it| it.work_items).collect()));
        let homes: Vec<_> =
            homes.filter(|&(then, _)| (now, then) != (Home::Scratch, Home::Scratch)).collect();
        (!homes.is_empty()).then_some(ArrayRemedy::LaunchBounds(homes))
    }

    fn by_waves(&self, array: usize, now: Home) -> Option<ArrayRemedy> {
        let moves = |(_, outcome): &&(u32, Promoted)| {
            now == Home::Scratch && home(outcome.fates[array]) == Home::Lds
        };
        let (most, _) = self.by_waves.iter().find(moves)?;
        Some(ArrayRemedy::WavesPerEu(self.fewest_waves, *most))
    }
}

pub fn home(fate: Fate) -> Home {
    match fate {
        Fate::Registers => Home::Registers,
        Fate::Lds { .. } => Home::Lds,
        Fate::Scratch { .. } => Home::Scratch,
    }
}
