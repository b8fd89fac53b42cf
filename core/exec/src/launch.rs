//! One launch of a kernel, in which every choice has been made, and what running it gives.

use crate::arguments::Passed;
use crate::frame::Frame;
use crate::shapes::Shape;
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_sim::lanes::ones;
use ldscope_sim::marks::Shadow;
use ldscope_sim::memory::{Filling, GlobalMemory, LdsMap, LdsRange, region};
use ldscope_sim::observe::{Faults, Observer, Race};
use ldscope_sim::{Dispatch, Reason, Simulator, Stop};

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    /// At most 1,024 work-items in all.
    pub shape: Shape,
    /// Without one, a single workgroup runs, and the grid counts as made up.
    pub grid: Option<Grid>,
    pub wave_size: u32,
    pub frame: &'a Frame,
    /// One for each parameter.
    pub arguments: &'a [Passed<'a>],
    /// The arguments whose buffers to give back.
    pub saved: &'a [u32],
    pub integers: Integers,
    pub filling: Filling,
    pub max_steps: u64,
    /// What each byte of LDS holds before it is written.
    pub junk: u8,
    /// Made-up inputs that are to count as given, to see which findings rest on the others.
    pub trusted: &'a [Input],
}

/// In workgroups, along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: [u32; 3],
    /// The one that runs, if not all do.
    pub only: Option<[u32; 3]>,
}

impl Grid {
    pub const ONE: Self = Self { size: [1; 3], only: None };

    /// How many workgroups run.
    pub fn count(self) -> u32 {
        self.only.map_or(self.size.into_iter().fold(1, u32::saturating_mul), |_| 1)
    }

    /// The same grid, of which only the first that would run does.
    pub fn first_only(self) -> Self {
        Self { only: self.only.or(Some([0; 3])), ..self }
    }
}

/// Made-up integer arguments that are not the usual ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Integers {
    /// Replaces [`Launch::default_integer`].
    pub all: Option<u64>,
    /// One argument that differs from the rest.
    pub one: Option<(u32, u64)>,
}

/// What ldscope may have to make up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    /// A value, or the contents of a buffer.
    Argument(u32),
    Grid,
    LdsSize,
}

/// One launch, run once.
pub struct Execution {
    /// `None` if every wave ran to its end.
    pub stop: Option<Stop>,
    pub faults: Faults,
    pub steps: u64,
    pub breaks_assumption: bool,
    /// One for each of [`Launch::saved`].
    pub buffers: Vec<SavedBuffer>,
}

/// What an argument points at after the run.
pub struct SavedBuffer {
    pub bytes: Vec<u8>,
    /// How many of them rest on values that ldscope does not compute. Those are zero.
    pub unknown: usize,
    /// How many were written before its start or past the limit on its size, and so are left out.
    pub left_out: u64,
}

impl Launch<'_> {
    pub fn items(&self) -> u32 {
        self.shape.iter().product()
    }

    pub fn waves(&self) -> u32 {
        self.items().div_ceil(self.wave_size)
    }

    pub fn grid_size(&self) -> [u32; 3] {
        self.grid.unwrap_or(Grid::ONE).size
    }

    /// The x, y and z of the workgroup that runs after this many others.
    pub fn workgroup_id(&self, number: u32) -> [u32; 3] {
        let Grid { size: [x, y, _], only } = self.grid.unwrap_or(Grid::ONE);
        only.unwrap_or([number % x, number / x % y, number / x / y])
    }

    /// Large enough for every work-item to pass a test such as `i < n`, and for a tiled loop to repeat.
    pub fn default_integer(&self) -> u64 {
        let all = u64::from(self.items()) * u64::from(self.grid_size()[0]);
        self.integers.all.unwrap_or(all.max(256))
    }

    /// The made-up value of an integer in this argument. A narrow one is most likely a flag.
    pub fn integer(&self, index: u32, bits: u32) -> u64 {
        let own = self.integers.one.filter(|one| one.0 == index).map(|one| one.1);
        own.unwrap_or(if bits <= 8 { 1 } else { self.default_integer() }) & ones(bits.min(64))
    }

    pub fn made_up_inputs(&self) -> Vec<Input> {
        let is_in_lds = |index| self.frame.position(crate::frame::Owner::Argument(index)).is_some();
        let arguments = self.arguments.iter().zip(0..).filter_map(|(argument, index)| {
            (matches!(argument, Passed::MadeUp) && !is_in_lds(index))
                .then_some(Input::Argument(index))
        });
        let has_open_size = self.frame.variables.iter().any(|it| it.range.size_is_made_up);
        arguments
            .chain(self.grid.is_none().then_some(Input::Grid))
            .chain((self.frame.dynamic_is_made_up || has_open_size).then_some(Input::LdsSize))
            .collect()
    }

    /// The marks of a value that stands for this input.
    pub fn shadow(&self, input: Input) -> Shadow {
        let is_given = match input {
            Input::Argument(index) => !matches!(self.arguments[index as usize], Passed::MadeUp),
            Input::Grid => self.grid.is_some(),
            Input::LdsSize => !self.frame.dynamic_is_made_up,
        };
        if is_given || self.trusted.contains(&input) { Shadow::KNOWN } else { Shadow::MADE_UP }
    }

    pub fn lds_map(&self) -> LdsMap {
        let is_trusted = self.trusted.contains(&Input::LdsSize);
        let range = |range: LdsRange| LdsRange {
            size_is_made_up: range.size_is_made_up && !is_trusted,
            ..range
        };
        let variables = self.frame.variables.iter().map(|it| range(it.range)).collect();
        LdsMap { variables, bytes: self.frame.bytes() }
    }

    /// Sets a simulator up with the given buffers, and lets `run` fill the rest of memory and run it.
    pub fn simulate(
        &self,
        keeps_order: bool,
        observer: &mut dyn Observer,
        run: impl FnOnce(&mut Simulator) -> Result<(), Stop>,
        is_real: impl FnMut(&Race) -> bool,
    ) -> Execution {
        let (Self { wave_size, junk, max_steps, .. }, lds) = (*self, &self.lds_map());
        let (items, workgroups) = (self.items(), self.grid.map_or(1, Grid::count));
        let dispatch = Dispatch { items, wave_size, workgroups, lds, junk, max_steps, keeps_order };
        let mut sim = Simulator::new(dispatch, observer);
        sim.global.filling = self.filling;
        let filled = self.fill_buffers(&mut sim.global).map_err(Stop::from);
        Execution {
            stop: filled.and_then(|()| run(&mut sim)).err(),
            steps: sim.steps,
            breaks_assumption: sim.breaks_assumption,
            buffers: self.saved.iter().map(|&index| saved_buffer(&sim.global, index)).collect(),
            faults: sim.finish(is_real),
        }
    }

    fn fill_buffers(&self, memory: &mut GlobalMemory) -> Result<(), Reason> {
        for (argument, index) in self.arguments.iter().zip(0..) {
            if let Passed::Buffer(bytes) = argument {
                memory.give_buffer(index, bytes)?;
            } else if self.trusted.contains(&Input::Argument(index)) {
                memory.trust_buffer(index);
            }
        }
        Ok(())
    }
}

/// A given buffer keeps its length. A made-up one ends with the last byte written to it.
fn saved_buffer(memory: &GlobalMemory, index: u32) -> SavedBuffer {
    let start = region::buffer_address(index);
    let (mut length, mut left_out) = (0, 0);
    match memory.given_size(index) {
        Some(size) => length = size,
        None => {
            memory.written_to_buffer(index).for_each(|address| match address.wrapping_sub(start) {
                offset @ ..MAX_RUN_WRITTEN_BYTES => length = length.max(offset + 1),
                _ => left_out += 1,
            })
        }
    }
    let mut unknown = 0;
    let byte = |address| {
        let (byte, shadow) = memory.read_stored(address, 1);
        unknown += usize::from(shadow.has(Shadow::UNKNOWN));
        if shadow.has(Shadow::UNKNOWN) { 0 } else { byte as u8 }
    };
    let bytes = (start..start + length).map(byte).collect();
    SavedBuffer { bytes, unknown, left_out }
}

/// A work-item's x, y and z, from its position in the workgroup.
pub fn coordinates(item: u32, [x, y, _]: Shape) -> [u32; 3] {
    [item % x, item / x % y, item / (x * y)]
}
