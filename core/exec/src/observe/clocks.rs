//! Vector clocks, which say whether one wave's access is sure to come before another's.
//!
//! Each wave counts its own time, and knows how far each other wave had come when they last met,
//! at a barrier or through an atomic flag.

use rustc_hash::FxHashMap;

/// 1,024 work-items in waves of 32.
pub const WAVES: usize = 32;

/// Flags beyond this many are not followed, which bounds the memory of a run.
const MOST_FLAGS: usize = 1 << 14;

/// Each array has a time for each wave.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    /// That wave had issued its accesses up to then.
    pub issued: [u32; WAVES],
    /// It had also waited for its writes up to then.
    pub done: [u32; WAVES],
}

impl Clock {
    fn join(&mut self, other: &Self) {
        for wave in 0..WAVES {
            self.issued[wave] = self.issued[wave].max(other.issued[wave]);
            self.done[wave] = self.done[wave].max(other.done[wave]);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct WaveClock {
    /// Its own entry in `issued` is the present.
    pub known: Clock,
    /// Whether it has had a release fence since its last barrier.
    releases: bool,
    /// How many branches on made-up values have decided about a barrier since then.
    pub doubts: u8,
}

pub struct Clocks {
    waves: Vec<WaveClock>,
    /// What the writers of each atomic flag have handed on, by its address.
    flags: FxHashMap<u64, Clock>,
}

impl Default for Clocks {
    fn default() -> Self {
        let mut waves = vec![WaveClock::default(); WAVES];
        waves.iter_mut().enumerate().for_each(|(wave, clock)| clock.known.issued[wave] = 1);
        Self { waves, flags: FxHashMap::default() }
    }
}

impl Clocks {
    pub fn of(&self, wave: u32) -> &WaveClock {
        &self.waves[wave as usize]
    }

    pub fn fence(&mut self, wave: u32) {
        let (clock, wave) = (&mut self.waves[wave as usize].known, wave as usize);
        clock.done[wave] = clock.issued[wave];
        clock.issued[wave] = clock.issued[wave].saturating_add(1);
    }

    pub fn release(&mut self, wave: u32) {
        self.fence(wave);
        self.waves[wave as usize].releases = true;
    }

    pub fn doubt(&mut self, wave: u32) {
        let doubts = &mut self.waves[wave as usize].doubts;
        *doubts = doubts.wrapping_add(1);
    }

    /// Adds what the wave has done so far to `meeting`.
    pub fn publish(&mut self, wave: u32, meeting: &mut Clock) {
        let (clock, wave) = (&mut self.waves[wave as usize].known, wave as usize);
        meeting.join(clock);
        clock.issued[wave] = clock.issued[wave].saturating_add(1);
    }

    pub fn pass_barrier(&mut self, wave: u32, meeting: &Clock) {
        let clock = &mut self.waves[wave as usize];
        clock.known.join(meeting);
        (clock.releases, clock.doubts) = (false, 0);
    }

    pub fn write_flags(&mut self, wave: u32, flags: impl Iterator<Item = u64>, releases: bool) {
        if releases {
            self.fence(wave);
        } else if !self.of(wave).releases {
            return;
        }
        let mut handed = Clock::default();
        self.publish(wave, &mut handed);
        for flag in flags {
            if self.flags.len() < MOST_FLAGS || self.flags.contains_key(&flag) {
                self.flags.entry(flag).or_default().join(&handed);
            }
        }
    }

    /// Any atomic read counts, since the fence that makes it an acquire may come later.
    pub fn read_flags(&mut self, wave: u32, flags: impl Iterator<Item = u64>) {
        if !self.flags.is_empty() {
            let known = &mut self.waves[wave as usize].known;
            flags.filter_map(|flag| self.flags.get(&flag)).for_each(|handed| known.join(handed));
        }
    }
}
