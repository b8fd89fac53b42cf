//! Fills global memory as a launch does: variables, the dispatch packet and arguments.

use super::image::{Image, passed_type};
use super::parts::{Class, Part, parts_of};
use super::pure::bits_of;
use super::translate::evaluate;
use crate::arguments::Passed;
use crate::frame::Owner;
use crate::launch::Input;
use ldscope_base::limits::MAX_NESTING;
use ldscope_ir::{AddrSpace, ConstId, ConstKind, Global, GlobalId, GlobalKind, MdOperand, Type};
use ldscope_sim::Reason;
use ldscope_sim::marks::Shadow;
use ldscope_sim::memory::region::buffer_address;
use ldscope_sim::memory::{GlobalMemory, region};
use ldscope_sim::pointer;

impl Image<'_> {
    /// An alias may name a later one, so this takes a round for each link of a chain.
    pub fn resolve_aliases(&mut self) {
        for _ in 0..MAX_NESTING {
            let resolve =
                |(id, global): (GlobalId, &Global)| match (&global.kind, self.addresses[id]) {
                    (&GlobalKind::Alias(target), None) => {
                        Some((id, *evaluate(self, target).ok()?.first()?))
                    }
                    _ => None,
                };
            let resolved: Vec<_> = self.module.globals.iter().filter_map(resolve).collect();
            if resolved.is_empty() {
                return;
            }
            resolved.into_iter().for_each(|(id, address)| self.addresses[id] = Some(address));
        }
    }

    pub fn load(&self, memory: &mut GlobalMemory) -> Result<(), Reason> {
        for (id, global) in
            self.module.live_globals().filter(|(_, it)| it.space != AddrSpace::LOCAL)
        {
            if let Some((address, value)) =
                self.addresses[id].zip(global.variable().and_then(|it| it.initializer))
            {
                let shadow =
                    if address < region::HOST_VARIABLES { Shadow::KNOWN } else { Shadow::MADE_UP };
                self.initialize(memory, address, value, shadow)?;
            }
        }
        self.describe_launch(memory)?;
        self.pass_arguments(memory)
    }

    fn initialize(
        &self,
        memory: &mut GlobalMemory,
        address: u64,
        value: ConstId,
        shadow: Shadow,
    ) -> Result<(), Reason> {
        let (types, constant) = (&self.module.types, &self.module.consts[value]);
        let Ok(layout) = types.layout(constant.ty) else { return Ok(()) };
        match (&constant.kind, types.structure(constant.ty)) {
            (ConstKind::Zero | ConstKind::Undef | ConstKind::Poison, _) => Ok(()),
            (ConstKind::Bytes { bytes, .. }, _) => memory.write_bytes(address, bytes, shadow),
            (ConstKind::Aggregate(members), Type::Array { .. } | Type::Struct { .. }) => {
                members.iter().enumerate().try_for_each(|(n, &member)| {
                    let in_array = layout.size / members.len() as u64 * n as u64;
                    let offset = layout.offsets.get(n).copied().unwrap_or(in_array);
                    self.initialize(memory, address + offset, member, shadow)
                })
            }
            _ => match parts_of(types, constant.ty)
                .and_then(|parts| Ok((parts, evaluate(self, value)?)))
            {
                Ok((parts, numbers))
                    if parts.len() == 1 || parts.iter().all(|it| it.bits % 8 == 0) =>
                {
                    parts.into_iter().zip(numbers).try_for_each(|(part, number)| {
                        write_part(memory, address, part, (number, shadow))
                    })
                }
                _ => (0..layout.size)
                    .try_for_each(|n| memory.write(address + n, 1, 0, Shadow::UNKNOWN)),
            },
        }
    }

    /// The HSA dispatch packet and the hidden arguments. Their other fields are zero.
    fn describe_launch(&self, memory: &mut GlobalMemory) -> Result<(), Reason> {
        let (launch, packet, hidden) = (self.launch, region::DISPATCH, self.hidden_arguments);
        let (grid, dynamic) = (launch.shadow(Input::Grid), launch.shadow(Input::LdsSize));
        let flags = ["amdhsa_code_object_version", "amdgpu_code_object_version"];
        let version = flags.into_iter().find_map(|name| self.module.module_flag(name));
        // Up to version 4, the hidden arguments start with the grid's offset, which is zero.
        let has_hidden_sizes = !matches!(version, Some(MdOperand::Int(1..500)));
        let dimensions = launch.shape.iter().rposition(|&size| size > 1).unwrap_or(0) as u64 + 1;
        let mut fields = vec![
            (packet + 2, 2, dimensions, Shadow::KNOWN),
            (packet + 28, 4, launch.frame.bytes().into(), dynamic),
            (packet + 40, 8, region::ARGUMENTS, Shadow::KNOWN),
            (hidden + 64, 2, dimensions, Shadow::KNOWN),
            (hidden + 120, 4, (launch.frame.bytes() - launch.frame.static_bytes).into(), dynamic),
        ];
        for (axis, size) in (0..).zip(launch.shape.map(u64::from)) {
            let groups = u64::from(launch.grid_size()[axis as usize]);
            fields.extend([
                (packet + 4 + 2 * axis, 2, size, Shadow::KNOWN),
                (packet + 12 + 4 * axis, 4, size * groups, grid),
                (hidden + 4 * axis, 4, groups, grid),
                (hidden + 12 + 2 * axis, 2, size, Shadow::KNOWN),
            ]);
        }
        fields.retain(|field| has_hidden_sizes || field.0 < hidden);
        fields.into_iter().try_for_each(|(address, bytes, value, shadow)| {
            memory.write(address, bytes, value, shadow)
        })
    }

    fn pass_arguments(&self, memory: &mut GlobalMemory) -> Result<(), Reason> {
        let launch = self.launch;
        // Pointers within structs take the buffers after those of the arguments themselves.
        let mut spare = (launch.arguments.len() as u32..).map(buffer_address);
        for ((argument, &address), index) in launch.arguments.iter().zip(&self.arguments).zip(0..) {
            match argument {
                Passed::Value(bytes) => memory.write_bytes(address, bytes, Shadow::KNOWN)?,
                Passed::Buffer(_) => {
                    memory.write(address, 8, buffer_address(index), Shadow::KNOWN)?;
                }
                Passed::MadeUp => {
                    let ty = passed_type(&self.params()[index as usize]);
                    let parts = parts_of(&self.module.types, ty)?;
                    let mut buffer = || match parts.len() {
                        1 => buffer_address(index),
                        _ => spare.next().unwrap_or_default(),
                    };
                    for &part in &parts {
                        write_part(memory, address, part, self.make_up(index, part, &mut buffer))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// One part of an argument. `buffer` gives a pointer something to point at.
    fn make_up(&self, index: u32, part: Part, buffer: impl FnOnce() -> u64) -> (u64, Shadow) {
        let (frame, made_up) = (self.launch.frame, self.launch.shadow(Input::Argument(index)));
        if let Some(at) = frame.position(Owner::Argument(index)) {
            return (pointer::into_variable(frame.variables[at].range.address, at), Shadow::KNOWN);
        }
        match part.class {
            Class::Pointer(_) if part.bits < 64 => (0, made_up),
            Class::Pointer(_) => (buffer(), Shadow::KNOWN),
            Class::Float(kind) => (bits_of(kind, 1.0), made_up),
            Class::Int => (self.launch.integer(index, part.bits), made_up),
        }
    }
}

/// `address` is that of the whole value.
fn write_part(
    memory: &mut GlobalMemory,
    address: u64,
    part: Part,
    (value, shadow): (u64, Shadow),
) -> Result<(), Reason> {
    let shadow = shadow | part.scalar().tag_shadow(value);
    memory.write(address + u64::from(part.offset), part.bytes(), value, shadow)
}
