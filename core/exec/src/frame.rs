//! Where each variable lies in a workgroup's LDS.

use ldscope_base::limits::MAX_RUN_LDS_BYTES;
use ldscope_ir::{GlobalId, Site};
use ldscope_sim::memory::LdsRange;
use ldscope_sim::observe::banks::Rows;

/// What a pointer argument's LDS is aligned to.
const ARGUMENT_ALIGN: u64 = 16;

/// Larger sizes count as this, which keeps sums from overflowing.
pub(crate) const HUGE: u64 = 1 << 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// By rising address.
    pub variables: Vec<LdsVariable>,
    pub static_bytes: u32,
    /// `None` if the kernel uses no launch-time LDS.
    pub dynamic_bytes: Option<u32>,
    pub dynamic_is_made_up: bool,
}

/// A piece of a workgroup's LDS that pointers can come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LdsVariable {
    pub owner: Owner,
    pub range: LdsRange,
    /// The bytes of an element at each level of its nested arrays, the outermost first. There is
    /// no answer for memory that has no type.
    pub strides: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Global(GlobalId),
    /// A field of a struct into which LDS lowering had already merged variables.
    Member(GlobalId, u32),
    /// An `alloca` of which `llc` gives each work-item a copy in LDS.
    PrivateArray(Site),
    /// The launch-time LDS that this argument of the kernel points at.
    Argument(u32),
    /// All that machine code declares, and all that its launch adds.
    Static,
    LaunchTime,
}

impl LdsVariable {
    /// Its layout, where `size` bytes of it are in use.
    pub fn rows(&self, size: u32) -> Rows {
        let mut strides = self.strides.iter().flatten().rev().copied();
        Rows { size, element_bytes: strides.next().unwrap_or(1), row_bytes: strides.next() }
    }
}

/// What the launch adds.
pub struct LaunchTimeLds<'a> {
    pub given: Option<u64>,
    /// Each pointer argument, with its own size if that is given.
    pub arguments: &'a [(u32, Option<u64>)],
    /// The most LDS that a workgroup may have.
    pub limit: u64,
}

/// A frame would take this many bytes, which is past the limit of a run.
pub struct TooMuchLds(pub u64);

impl Frame {
    pub fn bytes(&self) -> u32 {
        self.static_bytes + self.dynamic_bytes.unwrap_or(0)
    }

    /// Without launch-time LDS of no given size.
    pub fn known_bytes(&self) -> u32 {
        if self.dynamic_is_made_up { self.static_bytes } else { self.bytes() }
    }

    pub fn position(&self, owner: Owner) -> Option<usize> {
        self.variables.iter().position(|it| it.owner == owner)
    }

    pub fn add(&mut self, owner: Owner, address: u64, size: u64) -> &mut LdsVariable {
        let range = LdsRange { address: address as u32, size: size as u32, size_is_made_up: false };
        self.variables.push_mut(LdsVariable { owner, range, strides: None })
    }

    /// Adds launch-time LDS, where the static LDS ends at `start`. `arrays` get all of it, and so
    /// does a kernel that `has_array` with no variable for it. Of pointer arguments, those with no
    /// size of their own share what the others leave.
    pub fn finish(
        mut self,
        start: u64,
        added: &LaunchTimeLds,
        has_array: bool,
        arrays: Vec<(Owner, Option<Vec<u32>>)>,
    ) -> Result<Self, TooMuchLds> {
        let sizes = added.arguments.iter().filter_map(|argument| argument.1);
        let sized = sizes.map(|size| size.min(HUGE).next_multiple_of(ARGUMENT_ALIGN)).sum();
        let sharers = added.arguments.iter().filter(|argument| argument.1.is_none()).count() as u64;
        let is_open = has_array || sharers > 0;
        let is_made_up = is_open && added.given.is_none();
        let offered = added.given.unwrap_or(added.limit.saturating_sub(start)).min(HUGE);
        let total = if is_open { offered.max(sized) } else { sized };
        for (owner, strides) in arrays {
            let array = self.add(owner, start, total);
            (array.range.size_is_made_up, array.strides) = (is_made_up, strides);
        }
        let share = match sharers {
            0 | 1 => total - sized,
            _ => ((total - sized) / sharers) & !(ARGUMENT_ALIGN - 1),
        };
        let mut end = start;
        for &(index, size) in added.arguments {
            let (address, bytes) =
                (end.next_multiple_of(ARGUMENT_ALIGN), size.unwrap_or(share).min(HUGE));
            self.add(Owner::Argument(index), address, bytes).range.size_is_made_up =
                size.is_none() && (is_made_up || sharers > 1);
            end = address + bytes;
        }
        let end = end.max(start + total);
        if end > MAX_RUN_LDS_BYTES {
            return Err(TooMuchLds(end));
        }
        self.variables.sort_by_key(|it| it.range.address);
        self.static_bytes = start as u32;
        self.dynamic_bytes =
            (has_array || !added.arguments.is_empty()).then_some((end - start) as u32);
        self.dynamic_is_made_up = is_made_up;
        Ok(self)
    }
}
