//! Finds barriers that only part of the workgroup reaches.
//!
//! Either some of a wave's lanes are missing, or the waves end having met different numbers of
//! barriers. Waves that meet the same number at different places are staggered on purpose.

use crate::queues::Queues;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Observer;
use crate::clocks::WAVES;
use crate::{Actor, SiteId};

#[derive(Clone, Copy, Debug)]
pub struct DivergentBarrier {
    pub site: SiteId,
    /// A work-item that gets there, and one that does not, or less often.
    pub present: u32,
    pub absent: u32,
    /// How many barriers those two meet in all, if they are in different waves.
    pub totals: Option<[u64; 2]>,
    pub made_up: bool,
}

#[derive(Default)]
struct Visits {
    by_wave: [u64; WAVES],
    made_up: bool,
}

pub struct Divergences {
    waves: usize,
    wave_size: u32,
    visits: IndexMap<SiteId, Visits, FxBuildHasher>,
    found: IndexMap<SiteId, DivergentBarrier, FxBuildHasher>,
}

impl Divergences {
    pub fn new(waves: u32, wave_size: u32) -> Self {
        Self {
            waves: waves as usize,
            wave_size,
            visits: IndexMap::default(),
            found: IndexMap::default(),
        }
    }

    pub fn finish(self) -> Vec<DivergentBarrier> {
        self.found.into_values().collect()
    }
}

impl Observer for Divergences {
    fn barrier(&mut self, actor: Actor, all: u64, _: &Queues) {
        let Actor { site, wave, lanes: active, is_assumed: made_up } = actor;
        let visits = self.visits.entry(site).or_default();
        visits.by_wave[wave as usize] += 1;
        visits.made_up |= made_up;
        if active != all {
            let [present, absent] =
                [active, all & !active].map(|lanes| wave * self.wave_size + lanes.trailing_zeros());
            self.found.entry(site).or_insert(DivergentBarrier {
                site,
                present,
                absent,
                totals: None,
                made_up,
            });
        }
    }

    /// The blame goes to the barrier at which the busiest and the idlest wave differ most.
    fn end_workgroup(&mut self) {
        let visits = std::mem::take(&mut self.visits);
        let total = |wave: &usize| visits.values().map(|it| it.by_wave[*wave]).sum::<u64>();
        let most = (0..self.waves).rev().max_by_key(total).unwrap_or(0);
        let fewest = (0..self.waves).min_by_key(total).unwrap_or(0);
        let totals = [total(&most), total(&fewest)];
        let surplus =
            |(_, it): &(&SiteId, &Visits)| it.by_wave[most].saturating_sub(it.by_wave[fewest]);
        if let Some((&site, visits)) =
            visits.iter().rev().max_by_key(surplus).filter(|_| totals[0] != totals[1])
        {
            let [present, absent] = [most, fewest].map(|wave| wave as u32 * self.wave_size);
            let barrier = DivergentBarrier {
                site,
                present,
                absent,
                totals: Some(totals),
                made_up: visits.made_up,
            };
            self.found.entry(site).or_insert(barrier);
        }
    }
}
