//! Runs a launch again, with an observer that explains its waits.

use std::collections::BTreeMap;

use crate::findings::VariantFindings;
use crate::launch::Launch;
use ldscope_sim::SiteId;
use ldscope_sim::observe::timeline::{Recorder, Timeline};
use ldscope_sim::observe::waits::{Awaited, Waits};
use ldscope_sim::observe::{MissingWait, Observer};

/// A sound pipeline shows its pattern in its first trips.
const STEPS_OF_A_SOUND_TIMELINE: u64 = 200_000;
const STEPS_FOR_WAITS: u64 = 2_000_000;

impl VariantFindings<'_> {
    /// `fault` is one of this run's.
    pub fn timeline(&self, fault: Option<MissingWait>) -> Timeline {
        let mut recorder = Recorder::new(fault, self.launch.wave_size);
        self.replay(fault.map_or(STEPS_OF_A_SOUND_TIMELINE, |_| u64::MAX), &mut recorder);
        recorder.finish()
    }

    /// Those of machine code that ran.
    pub fn waits(&self) -> BTreeMap<SiteId, Awaited> {
        let mut waits = Waits::default();
        self.replay(STEPS_FOR_WAITS, &mut waits);
        waits.by_site
    }

    fn replay(&self, most_steps: u64, observer: &mut dyn Observer) {
        let max_steps = self.launch.max_steps.min(most_steps);
        self.variant.program.execute(&Launch { max_steps, saved: &[], ..self.launch }, observer);
    }
}
