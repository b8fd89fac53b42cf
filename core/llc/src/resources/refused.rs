//! What reads as valid IR, but `llc` refuses to compile or silently leaves out.

use rustc_hash::FxHashSet;

use ldscope_gpu as gpu;
use ldscope_gpu::Gpu;
use ldscope_ir::{AddrSpace, CallingConv, GlobalId, Module, Type, TypeId, integer_list};

/// The attributes that hold numbers, with the fewest and the most that each takes.
const NUMERIC_ATTRIBUTES: [(&str, usize, usize); 9] = [
    ("amdgpu-flat-work-group-size", 2, 2),
    ("amdgpu-waves-per-eu", 1, 2),
    ("amdgpu-lds-size", 1, 2),
    ("amdgpu-agpr-alloc", 1, 2),
    ("amdgpu-max-num-workgroups", 3, 3),
    ("amdgpu-num-vgpr", 1, 1),
    ("amdgpu-num-sgpr", 1, 1),
    ("amdgpu-promote-alloca-to-vector-max-regs", 1, 1),
    ("amdgpu-promote-alloca-to-vector-vgpr-ratio", 1, 1),
];

pub struct Malformed<'a> {
    pub key: &'static str,
    pub value: &'a str,
    /// The fewest and the most numbers that it takes.
    pub takes: (usize, usize),
}

/// The first of a function's attributes whose numbers LLVM cannot read.
pub fn malformed_attribute(module: &Module, function: GlobalId) -> Option<Malformed<'_>> {
    NUMERIC_ATTRIBUTES.into_iter().find_map(|(key, fewest, most)| {
        let value = module.string_attribute(module.globals[function].attrs(), key)?;
        // An optional number may be left out after its comma.
        let given = value.trim_end().strip_suffix(',').filter(|_| fewest < most).unwrap_or(value);
        let is_fine = integer_list(given).is_some_and(|all| (fewest..=most).contains(&all.len()));
        (!is_fine).then_some(Malformed { key, value, takes: (fewest, most) })
    })
}

/// Whether the HSA ABI has no place for the function's calling convention.
pub fn is_for_graphics(module: &Module, function: GlobalId) -> bool {
    let convention = module.globals[function].function().map(|function| function.convention);
    !matches!(convention, None | Some(CallingConv::Kernel | CallingConv::Callable))
}

/// Whether a type is or holds `ptr addrspace(7)`, which no global variable may.
pub fn holds_buffer_pointer(module: &Module, ty: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match module.types.structure(ty) {
            &Type::Ptr(AddrSpace::BUFFER) => return true,
            &Type::Array { element, .. } | &Type::Vector { element, .. } => pending.push(element),
            Type::Struct { fields, .. } if seen.insert(ty) => pending.extend(fields),
            _ => {}
        }
    }
    false
}

/// The feature for which `llc` deletes a function on this GPU.
///
/// One that was built for another GPU is not counted: its features would change with a new build.
pub fn dropped_for(module: &Module, function: GlobalId, gpu: &Gpu) -> Option<&'static str> {
    let attribute = |key| module.string_attribute(module.globals[function].attrs(), key);
    let features = attribute("target-features")?;
    let own = attribute("target-cpu").and_then(gpu::find).filter(|own| !own.is_dummy());
    own.is_none_or(|own| own.name == gpu.name).then(|| gpu.missing_feature(features))?
}
