//! The address of each variable, function and argument in a run.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::IrKernel;
use crate::frame::Owner;
use crate::launch::Launch;
use ldscope_ir::{AddrSpace, Global, GlobalId, GlobalKind, Module, Param, Pointee, TypeId};
use ldscope_sim::lanes::ones;
use ldscope_sim::memory::region;
use ldscope_sim::pointer;

const FUNCTION_SPAN: u64 = 256;
/// LDS variables outside the kernel's frame, such as named barriers, lie from here on.
const OUTSIDE_FRAME: u32 = 1 << 23;

pub struct Image<'a> {
    pub module: &'a Module,
    pub kernel: &'a IrKernel<'a>,
    pub launch: &'a Launch<'a>,
    pub addresses: SecondaryMap<GlobalId, Option<u64>>,
    /// The address of each of the kernel's arguments.
    pub arguments: Vec<u64>,
    pub hidden_arguments: u64,
}

/// The type of the bytes that a launch passes for a parameter.
pub fn passed_type(param: &Param) -> TypeId {
    match param.passing.pointee {
        Some(Pointee::ByReference(ty)) => ty,
        _ => param.ty,
    }
}

impl<'a> Image<'a> {
    /// Aliases are left for `resolve_aliases`.
    pub fn new(kernel: &'a IrKernel, launch: &'a Launch) -> Self {
        let module = kernel.lowered.before;
        let (mut addresses, mut used) = (SecondaryMap::new(), 0u64);
        for (id, global) in module.globals.iter() {
            addresses[id] = match (&global.kind, global.space) {
                (GlobalKind::Alias(_), _) => None,
                (GlobalKind::Variable(_), AddrSpace::LOCAL) => {
                    Some((OUTSIDE_FRAME as u64 + 1024 * id.index() as u64) & ones(32))
                }
                (
                    GlobalKind::Variable(_),
                    AddrSpace::FLAT | AddrSpace::GLOBAL | AddrSpace::CONSTANT,
                ) => {
                    let size = module.types.layout(global.value_ty).map_or(0, |it| it.size);
                    let start = module.alignment(id).round_up(used);
                    // An array of unstated length needs room too.
                    used = (start + size.max(1 << 24)).min(1 << 43);
                    (used < 1 << 43).then(|| region_of(global) + start)
                }
                (GlobalKind::Variable(_), _) => None,
                _ => Some(region::FUNCTIONS + FUNCTION_SPAN * id.index() as u64),
            };
        }
        for (index, variable) in launch.frame.variables.iter().enumerate() {
            if let Owner::Global(id) | Owner::Member(id, 0) = variable.owner {
                addresses[id] = Some(pointer::into_variable(variable.range.address, index));
            }
        }
        let mut image =
            Self { module, kernel, launch, addresses, arguments: Vec::new(), hidden_arguments: 0 };
        let mut end = region::ARGUMENTS;
        for param in image.params() {
            let layout = module.types.layout(passed_type(param)).ok();
            let stated = param.passing.align.filter(|_| param.passing.pointee.is_some());
            let start =
                stated.or(layout.map(|it| it.align)).map_or(end, |align| align.round_up(end));
            image.arguments.push(start);
            end = start + layout.map_or(0, |it| it.size.min(1 << 20));
        }
        image.hidden_arguments = end.next_multiple_of(8);
        image
    }

    pub fn params(&self) -> &'a [Param] {
        self.module.globals[self.kernel.kernel].function().map_or(&[], |it| &it.params)
    }

    pub fn address(&self, global: GlobalId) -> Option<u64> {
        self.addresses[global]
    }

    pub fn function_at(&self, address: u64) -> Option<GlobalId> {
        let index =
            usize::try_from(address.checked_sub(region::FUNCTIONS)? / FUNCTION_SPAN).ok()?;
        let id = (index < self.module.globals.len()).then(|| GlobalId::new(index))?;
        (self.addresses[id] == Some(address)).then_some(id)
    }
}

fn region_of(global: &Global) -> u64 {
    match global.variable() {
        Some(variable) if variable.initializer.is_none() => region::DECLARED_VARIABLES,
        Some(variable) if variable.externally_initialized => region::HOST_VARIABLES,
        _ => region::VARIABLES,
    }
}
