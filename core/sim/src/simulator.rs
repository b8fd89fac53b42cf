//! The state that all waves of a workgroup share.

use crate::queues::{Counted, Queue, Ticket};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::Reason;
use crate::clocks::{Flags, WaveOrder};
use crate::lanes::{LANES, Word, lanes_of, ones};
use crate::marks::{Marks, Shadow};
use crate::memory::{Bytes, GlobalMemory, LdsMap};
use crate::observe::{Faults, Observer, Observers, Race, Use};

/// An instruction, in its executor's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(pub u64);

/// Who takes a step.
#[derive(Clone, Copy)]
pub struct Actor {
    pub site: SiteId,
    /// The wave's position in its workgroup.
    pub wave: u32,
    pub lanes: u64,
    /// Whether a made-up value led here.
    pub is_assumed: bool,
}

/// What the simulator needs to know of a launch.
#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    /// In a workgroup: 1 to 1,024.
    pub items: u32,
    pub wave_size: u32,
    pub workgroups: u32,
    pub lds: &'a LdsMap,
    /// What each byte of LDS holds before it is written.
    pub junk: u8,
    pub max_steps: u64,
    /// Whether each wave's LDS accesses are sure to stay in their order, as in machine code.
    pub keeps_order: bool,
}

impl Dispatch<'_> {
    pub fn waves(&self) -> u32 {
        self.items.div_ceil(self.wave_size)
    }

    /// The lanes of a wave that hold a work-item.
    pub fn lanes_in(&self, wave: u32) -> u64 {
        ones((self.items - wave * self.wave_size).min(self.wave_size))
    }
}

pub struct Simulator<'a> {
    pub dispatch: Dispatch<'a>,
    pub global: GlobalMemory,
    /// How many have run before the current one.
    pub workgroup: u32,
    pub steps: u64,
    /// Whether the kernel has assumed something that is not so in this launch.
    pub breaks_assumption: bool,
    pub(crate) lds: Bytes,
    pub(crate) waves: Vec<WaveOrder>,
    pub(crate) flags: Flags,
    /// The sites that have read unwritten LDS. A mark's number is one more than a position here.
    pub(crate) unwritten_reads: IndexSet<SiteId, FxBuildHasher>,
    pub(crate) observers: Observers<'a>,
}

impl<'a> Simulator<'a> {
    /// The checks of faults always watch. `extra` may count banks, or be `&mut ()`.
    pub fn new(dispatch: Dispatch<'a>, extra: &'a mut dyn Observer) -> Self {
        Self {
            dispatch,
            global: GlobalMemory::default(),
            workgroup: 0,
            steps: 0,
            breaks_assumption: false,
            lds: Bytes::default(),
            waves: Vec::new(),
            flags: Flags::default(),
            unwritten_reads: IndexSet::default(),
            observers: Observers::new(dispatch, extra),
        }
    }

    pub(crate) fn start_workgroup(&mut self, number: u32) -> Result<(), Reason> {
        let (bytes, waves) = (self.dispatch.lds.bytes, self.dispatch.waves());
        self.spend(u64::from(bytes / 16 + 16 * waves + 64))?;
        self.workgroup = number;
        self.lds = Bytes::new(bytes as usize, self.dispatch.junk, Shadow::UNWRITTEN);
        self.waves = (0..waves).map(|index| WaveOrder::new(index, waves)).collect();
        self.flags = Flags::default();
        self.observers.tell(|it| it.start_workgroup());
        Ok(())
    }

    /// A wave's queues, and its fences.
    #[inline]
    pub fn wave(&mut self, index: u32) -> &mut WaveOrder {
        &mut self.waves[index as usize]
    }

    /// Puts one operation in a queue of the actor's wave.
    #[inline]
    pub fn issue(&mut self, actor: Actor, queue: Queue) -> Ticket {
        let ticket = self.wave(actor.wave).queues.issue(queue, 1);
        self.observers.tell(|it| it.issue(actor, ticket));
        ticket
    }

    /// A wait in the program, until at most `count` are left.
    #[inline]
    pub fn wait(&mut self, actor: Actor, counted: Counted, count: u32) {
        let queues = &mut self.waves[actor.wave as usize].queues;
        queues.wait(actor.site, counted, count);
        self.observers.tell(|it| it.wait(actor, counted, count, queues));
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Reason> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps <= self.dispatch.max_steps { Ok(()) } else { Err(Reason::StepLimit) }
    }

    /// For a value that picks an address or a path. Gives whether the choice is made up.
    #[inline]
    pub fn decide<W: Word>(
        &mut self,
        values: &[W; LANES],
        marks: Marks,
        actor: Actor,
        what: Use,
    ) -> Result<bool, Reason> {
        let marks = marks.only(actor.lanes);
        for lane in lanes_of(marks.unwritten) {
            self.use_unwritten(values[lane].into(), marks.lane(lane), actor.site, what);
        }
        match (marks.unknown, what) {
            (0, _) => Ok(marks.any() != 0),
            (_, Use::Branch) => Err(Reason::UnknownBranch),
            _ => Err(Reason::UnknownAddress),
        }
    }

    #[cold]
    pub(crate) fn use_unwritten(&mut self, value: u64, shadow: Shadow, site: SiteId, what: Use) {
        let position = usize::from(shadow.number()).wrapping_sub(1);
        if let Some(&read) = self.unwritten_reads.get_index(position) {
            let value = (!shadow.has(Shadow::UNKNOWN)).then_some(value);
            self.observers.tell(|it| it.unwritten_use(read, value, site, what));
        }
    }

    pub fn use_early(&mut self, early: crate::observe::EarlyUse) {
        self.observers.early_uses.add(early);
    }

    /// A wave has branched on a made-up value, and so may have skipped a write or a barrier.
    pub fn assume_branch(&mut self, wave: u32, decides_barrier: bool) {
        let doubts = &mut self.wave(wave).doubts;
        *doubts = doubts.wrapping_add(decides_barrier.into());
        self.observers.tell(|it| it.assumed_branch());
    }

    /// Whether lanes of one wave race depends on the code, so `is_real` is asked about those races.
    pub fn finish(self, is_real: impl FnMut(&Race) -> bool) -> Faults {
        self.observers.finish(is_real)
    }
}
