//! One block's instructions that touch memory, and which of its LDS accesses may pass which.

use cranelift_entity::EntitySet;

use super::address::Address;
use super::alias::{Footprint, footprint, may_stop};
use ldscope_ir::{AddrSpace, Align, Body, GlobalId, InstId, Module, Op, Type};

/// How many instructions that touch memory an access is moved past. LLVM has no such bound.
const MAX_MOVE: usize = 2048;
/// Larger values are copies in all but name.
const MAX_VALUE_BYTES: u64 = 1024;

/// A load or store through an LDS pointer.
pub(super) struct LdsAccess {
    pub inst: InstId,
    pub is_load: bool,
    /// Neither volatile nor atomic.
    pub is_plain: bool,
    pub address: Address,
    pub bytes: u32,
    pub align: Align,
    /// The width of the value, or of an element if it is a vector.
    pub element_bits: u32,
    pub is_vector: bool,
    /// Whether it stands for other loads or stores too.
    pub is_shared: bool,
}

impl LdsAccess {
    pub fn loaded_element(&self) -> Option<u32> {
        let is_vector = self.is_vector || self.is_shared;
        (self.is_load && self.is_plain && is_vector).then_some(self.element_bits / 8)
    }
}

struct Entry {
    inst: InstId,
    footprint: Footprint,
    /// Absent once it is removed or merged into another.
    access: Option<LdsAccess>,
    /// How many instructions that may not return precede it. Nothing is merged across one.
    stretch: u32,
}

/// An access, by its position in the block, with its distance from the first of its chain.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub position: usize,
    pub start: i64,
    pub end: i64,
}

/// The bytes from the first access's start to the furthest end.
pub(super) fn span(run: &[Link]) -> u32 {
    run.iter().fold(0, |bytes, link| bytes.max((link.end - run[0].start) as u32))
}

pub(super) struct BlockAccesses<'a> {
    module: &'a Module,
    body: &'a Body,
    entries: Vec<Entry>,
}

impl<'a> BlockAccesses<'a> {
    pub fn new(
        module: &'a Module,
        function: GlobalId,
        body: &'a Body,
        insts: &[InstId],
        lds: AddrSpace,
    ) -> Self {
        let mut stretch = 0;
        let entry = |&inst: &InstId| {
            stretch += u32::from(may_stop(module, body, inst));
            let footprint = footprint(module, function, body, inst, lds)?;
            Some(Entry {
                inst,
                footprint,
                access: lds_access(module, function, body, inst, lds),
                stretch,
            })
        };
        Self { module, body, entries: insts.iter().filter_map(entry).collect() }
    }

    /// The LDS accesses that are left, with their positions.
    pub fn accesses(&self) -> impl Iterator<Item = (usize, &LdsAccess)> {
        self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.access.as_ref()?)))
    }

    pub fn access(&self, position: usize) -> &LdsAccess {
        self.entries[position].access.as_ref().expect("the position is that of an access")
    }

    pub fn stretch(&self, position: usize) -> u32 {
        self.entries[position].stretch
    }

    pub fn remove_dead(&mut self, live: &EntitySet<InstId>) {
        self.entries.retain(|entry| live.contains(entry.inst));
    }

    /// Removes each load whose value an earlier load or store already has.
    pub fn remove_redundant_loads(&mut self) {
        let has_value_of = |load: &LdsAccess, earlier: usize| {
            self.entries[earlier].access.as_ref().is_some_and(|earlier| {
                (earlier.bytes, earlier.is_plain) == (load.bytes, true)
                    && earlier.address.distance_to(&load.address) == Some(0)
            })
        };
        let with_source = |(position, load): (usize, &LdsAccess)| {
            let mut earlier = (position.saturating_sub(MAX_MOVE)..position).rev();
            let source = earlier.find(|&earlier| has_value_of(load, earlier))?;
            self.can_move(position, source).then_some((position, source))
        };
        let loads = self.accesses().filter(|(_, access)| access.is_load && access.is_plain);
        let redundant: Vec<_> = loads.filter_map(with_source).collect();
        for (position, source) in redundant {
            self.entries[position].access = None;
            if let Some(source) = &mut self.entries[source].access {
                source.is_shared = true;
            }
        }
    }

    /// Whether nothing between two positions keeps the access at `from` away from `to`.
    pub fn can_move(&self, from: usize, to: usize) -> bool {
        let moved = &self.entries[from];
        let between = &self.entries[from.min(to) + 1..from.max(to)];
        let is_load = self.access(from).is_load;
        let is_hazard = |other: &Entry| {
            let matters =
                other.footprint.writes && !matches!(self.body[other.inst].op, Op::Load(_));
            (matters || !is_load) && moved.footprint.may_meet(&other.footprint, self.module)
        };
        between.len() <= MAX_MOVE && !between.iter().any(is_hazard)
    }

    /// Lets the first access of a run stand for all of it.
    pub fn join(&mut self, run: &[Link]) {
        for link in &run[1..] {
            self.entries[link.position].access = None;
        }
        if let Some(first) = &mut self.entries[run[0].position].access {
            (first.bytes, first.is_shared) = (span(run), true);
        }
    }

    /// Instruction selection sees the alignment of a constant offset from a variable.
    pub fn final_alignment(&self, access: &LdsAccess) -> Align {
        let base = access.address.base.as_const().and_then(|base| self.module.consts.global(base));
        match base.filter(|_| access.address.is_constant_offset()) {
            Some(variable) => {
                let known = self.module.alignment(variable);
                access.align.max(known.at_offset(access.address.constant.into()))
            }
            None => access.align,
        }
    }
}

fn lds_access(
    module: &Module,
    function: GlobalId,
    body: &Body,
    inst: InstId,
    lds: AddrSpace,
) -> Option<LdsAccess> {
    let (types, operands) = (&module.types, body.operands(inst));
    let (access, ty, pointer) = match body[inst].op {
        Op::Load(access) => (access, body[inst].ty, operands[0]),
        Op::Store(access) => (access, module.type_of(function, operands[0]), operands[1]),
        _ => return None,
    };
    let is_aggregate = matches!(types.structure(ty), Type::Array { .. } | Type::Struct { .. });
    let bytes = types.layout(ty).ok()?.store_size();
    let is_lds = types.address_space(module.type_of(function, pointer)) == Some(lds);
    (is_lds && !is_aggregate && bytes <= MAX_VALUE_BYTES).then(|| LdsAccess {
        inst,
        is_load: matches!(body[inst].op, Op::Load(_)),
        is_plain: !access.volatile && access.ordering.is_none(),
        address: Address::of(module, body, function, pointer),
        bytes: bytes as u32,
        align: access.align,
        element_bits: types.sized(types.scalar(ty)).bits as u32,
        is_vector: types.vector_len(ty).is_some(),
        is_shared: false,
    })
}
