//! The structs that lowering adds to a module, and the addresses of their fields.

use std::cell::Cell;

use super::frame::Struct;
use crate::passes::common::set_address;
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{AddrSpace, Align, ConstId, GlobalId, Module, NewVariable, Origin, Step, TypeId};

/// A struct that has been added to the module.
pub(super) struct Instance {
    pub global: GlobalId,
    /// Sorted by the variables' names.
    pub slots: Vec<Slot>,
    /// The position in `slots` of the field at offset 0.
    pub first: u32,
}

pub(super) struct Slot {
    rank: u32,
    /// Its position among the struct type's members, fillers included.
    member: u32,
    pub align: Align,
    /// Made when first asked for.
    address: Cell<Option<ConstId>>,
}

impl Instance {
    pub fn add(
        module: &mut Module,
        reach: &Reach,
        name: &[u8],
        layout: &Struct,
        address: u64,
        origin: Origin,
    ) -> Self {
        let (mut members, mut slots) =
            (Vec::with_capacity(layout.fields.len()), Vec::with_capacity(layout.fields.len()));
        for field in &layout.fields {
            members
                .extend((field.filler > 0).then(|| module.types.array(field.filler, TypeId::I8)));
            slots.push(Slot {
                rank: reach.rank(field.variable),
                member: members.len() as u32,
                align: layout.align.at_offset(field.offset),
                address: Cell::new(None),
            });
            members.push(module.globals[field.variable].value_ty);
        }
        slots.sort_by_key(|slot| slot.rank);
        let ty = module.add_struct_type(&[name, b".t"].concat(), members.into(), origin);
        let poison = module.poison(ty);
        let global = module.add_variable(
            name,
            NewVariable {
                align: Some(layout.align),
                ..NewVariable::internal(module, AddrSpace::LOCAL, poison)
            },
            origin,
        );
        set_address(module, global, address, Step::Frame);
        let first =
            slots.iter().position(|slot| slot.member == 0).expect("a struct starts with a field")
                as u32;
        Self { global, slots, first }
    }

    pub fn position(&self, rank: u32) -> Option<usize> {
        self.slots.binary_search_by_key(&rank, |slot| slot.rank).ok()
    }

    /// The address of the variable of this rank, if it is a field here.
    pub fn address(&self, module: &mut Module, rank: u32) -> Option<ConstId> {
        self.position(rank).map(|position| self.address_at(module, position))
    }

    pub fn address_at(&self, module: &mut Module, position: usize) -> ConstId {
        let slot = &self.slots[position];
        let address = slot
            .address
            .get()
            .unwrap_or_else(|| module.member_address(self.global, &[slot.member]));
        slot.address.set(Some(address));
        address
    }
}

/// What has been added for one kernel.
pub(super) struct KernelParts {
    pub own: Option<Instance>,
    pub dynamic_start: Option<GlobalId>,
}
