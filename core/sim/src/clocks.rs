//! Vector clocks, which say whether one wave's access is sure to come before another's.
//!
//! A clock says, for each queue of each wave, how many operations had been issued and how many of
//! them were done. Waves hand their clocks on at a barrier, or through an atomic flag: a write of
//! the flag carries the clock of the last release, and a read of it counts from the next acquire.

use rustc_hash::FxHashMap;

use crate::queues::{Queue, Queues};

/// 1,024 work-items in waves of 32.
pub const WAVES: usize = 32;
const QUEUES: usize = Queue::TOUCHING_LDS.len();
pub const STREAMS: usize = WAVES * QUEUES;

/// Flags beyond this many are not followed, which bounds the memory of a run.
const MOST_FLAGS: usize = 1 << 14;

/// One queue of one wave, as its position in a clock.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stream(u8);

impl Stream {
    #[inline]
    pub fn new(wave: u32, queue: Queue) -> Self {
        debug_assert!(Queue::TOUCHING_LDS.contains(&queue));
        Self((wave as usize * QUEUES + queue as usize) as u8)
    }

    /// From its [`index`](Self::index).
    #[inline]
    pub fn at(index: u8) -> Self {
        Self(index)
    }

    #[inline]
    pub fn wave(self) -> u32 {
        u32::from(self.0) / QUEUES as u32
    }

    pub fn queue(self) -> Queue {
        Queue::TOUCHING_LDS[usize::from(self.0) % QUEUES]
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % STREAMS
    }
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub issued: [u32; STREAMS],
    pub done: [u32; STREAMS],
}

impl Default for Clock {
    fn default() -> Self {
        Self { issued: [0; STREAMS], done: [0; STREAMS] }
    }
}

impl Clock {
    #[inline]
    fn join(&mut self, other: &Self, streams: usize) {
        for stream in 0..streams.min(STREAMS) {
            self.issued[stream] = self.issued[stream].max(other.issued[stream]);
            self.done[stream] = self.done[stream].max(other.done[stream]);
        }
    }

    /// Joins what a wave knows, and its own queues.
    fn take_in(&mut self, known: &Self, streams: usize, wave: u32, queues: &Queues) {
        self.join(known, streams);
        for queue in Queue::TOUCHING_LDS {
            let own = Stream::new(wave, queue).index();
            (self.issued[own], self.done[own]) = (queues.issued(queue), queues.done(queue));
        }
    }
}

/// What one wave has in flight, and what it knows of the others.
pub struct WaveOrder {
    pub index: u32,
    pub queues: Queues,
    /// Its own entries are right only after [`refresh`](Self::refresh).
    pub(crate) known: Clock,
    /// Those of the workgroup's waves.
    streams: usize,
    /// The compiler keeps its LDS instructions up to this one before all later ones.
    settled: u32,
    /// Its clock at its last release, if `has_released` since its last barrier.
    released: Clock,
    has_released: bool,
    /// What the flags that it has read since its last acquire have carried.
    acquirable: Option<Box<Clock>>,
    /// How many branches on made-up values have decided about a barrier since it last met one.
    pub(crate) doubts: u8,
}

impl WaveOrder {
    pub(crate) fn new(index: u32, waves: u32) -> Self {
        Self {
            index,
            queues: Queues::default(),
            known: Clock::default(),
            streams: waves as usize * QUEUES,
            settled: 0,
            released: Clock::default(),
            has_released: false,
            acquirable: None,
            doubts: 0,
        }
    }

    /// No LDS access of a lane can move across this point.
    #[inline]
    pub fn order_lanes(&mut self) {
        self.settled = self.queues.issued(Queue::Lds);
    }

    /// The wave's next writes of flags hand on all that it has done or learnt so far.
    pub fn release(&mut self) {
        self.released.take_in(&self.known, self.streams, self.index, &self.queues);
        self.has_released = true;
    }

    /// The wave learns what the flags that it has read have carried.
    pub fn acquire(&mut self) {
        if let Some(carried) = self.acquirable.take() {
            self.known.join(&carried, self.streams);
        }
    }

    /// Makes `known.done` say which of its own operations a lane can rely on. One wave's LDS
    /// instructions do not overtake each other, so they need no wait.
    #[inline]
    pub(crate) fn refresh(&mut self) {
        for queue in Queue::TOUCHING_LDS {
            let own = Stream::new(self.index, queue).index();
            self.known.issued[own] = self.queues.issued(queue);
            self.known.done[own] =
                if queue == Queue::Lds { self.settled } else { self.queues.done(queue) };
        }
    }

    /// Adds what the wave has done or learnt so far to `meeting`.
    pub(crate) fn publish(&self, meeting: &mut Clock) {
        meeting.take_in(&self.known, self.streams, self.index, &self.queues);
    }

    pub(crate) fn pass_barrier(&mut self, meeting: &Clock) {
        self.known.join(meeting, self.streams);
        (self.has_released, self.doubts) = (false, 0);
    }
}

/// What the writers of each atomic flag have handed on, by its address.
#[derive(Default)]
pub struct Flags(FxHashMap<u64, Box<Clock>>);

impl Flags {
    /// Each of these gives how many clocks it has joined.
    pub fn write(&mut self, wave: &WaveOrder, flags: impl Iterator<Item = u64>) -> u64 {
        let mut joined = 0;
        for flag in flags.take_while(|_| wave.has_released) {
            if self.0.len() < MOST_FLAGS || self.0.contains_key(&flag) {
                self.0.entry(flag).or_default().join(&wave.released, wave.streams);
                joined += 1;
            }
        }
        joined
    }

    pub fn read(&self, wave: &mut WaveOrder, flags: impl Iterator<Item = u64>) -> u64 {
        let mut joined = 0;
        for carried in flags.take_while(|_| !self.0.is_empty()).filter_map(|it| self.0.get(&it)) {
            wave.acquirable.get_or_insert_default().join(carried, wave.streams);
            joined += 1;
        }
        joined
    }
}
