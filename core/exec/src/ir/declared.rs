//! What a kernel's IR says of its language, its parameters and its workgroup.

use super::frame::variables_of;
use super::image::passed_type;
use super::pure::format;
use crate::arguments::{Parameter, ParameterKind};
use crate::plan::Language;
use crate::shapes::ShapeHints;
use ldscope_gpu::MAX_WORKGROUP_SIZE;
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::front_end::is_triton;
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{AddrSpace, GlobalId, Intrinsic, Module, Name, Param, Type};
use ldscope_llc::resources::launch::declared_launch;

/// Clang gives this bound to an OpenCL kernel that states none.
const OPENCL_BOUND: u32 = 256;

pub fn language(module: &Module, kernel: GlobalId) -> Language {
    let kind = module.metadata.find_kind("kernel_arg_addr_space");
    match kind.and_then(|kind| module.globals[kernel].attachment(kind)) {
        _ if is_triton(module) => Language::Triton,
        Some(_) => Language::OpenCl,
        None => Language::Other,
    }
}

pub fn parameters(module: &Module, kernel: GlobalId) -> Vec<Parameter> {
    let describe = |param: &Param| {
        let (types, ty) = (&module.types, passed_type(param));
        let name = match param.name {
            Name::Written(name) => Some(module.text(name)).filter(|it| it.parse::<u32>().is_err()),
            _ => None,
        };
        let kind = match types[ty] {
            Type::Int(bits @ ..=128) => ParameterKind::Int(bits),
            Type::Float(kind) if kind.bits() <= 64 => ParameterKind::Float(format(kind)),
            Type::Ptr(AddrSpace::FLAT | AddrSpace::GLOBAL | AddrSpace::CONSTANT) => {
                ParameterKind::Buffer
            }
            Type::Ptr(AddrSpace::LOCAL) => ParameterKind::Lds,
            _ => ParameterKind::Other,
        };
        let bytes = types.layout(ty).map_or(0, |layout| layout.store_size());
        Parameter { name: name.map(str::to_owned), ty: types.spell(ty), kind, bytes }
    };
    module.globals[kernel].function().into_iter().flat_map(|it| &it.params).map(describe).collect()
}

pub fn shape_hints(
    module: &Module,
    reach: &Reach,
    kernel: GlobalId,
    language: Language,
) -> ShapeHints {
    let (least, most) =
        declared_launch(module, kernel).size_range().unwrap_or((1, MAX_WORKGROUP_SIZE));
    let length = |variable: GlobalId| match module.types[module.globals[variable].value_ty] {
        Type::Array { len: len @ 16.., .. } => len.try_into().ok(),
        _ => None,
    };
    ShapeHints {
        required: module.required_workgroup_shape(kernel),
        // Triton always launches as many as it declares.
        sizes: (if language == Language::Triton { most } else { least }, most),
        bound_is_default: most == MAX_WORKGROUP_SIZE
            || (language, most) == (Language::OpenCl, OPENCL_BOUND),
        dimensions: dimensions(module, &reach.calls, kernel),
        array_lengths: variables_of(reach, kernel).into_iter().filter_map(length).take(2).collect(),
    }
}

/// How many of x, y and z the kernel reads.
fn dimensions(module: &Module, calls: &CallGraph, kernel: GlobalId) -> usize {
    let mut most = 1;
    for body in calls.closure([kernel]).into_iter().filter_map(|it| module.globals[it].body()) {
        for &inst in &body.order {
            let Some(callee) = module.callee(body, inst).map(|it| &module.globals[it]) else {
                continue;
            };
            let is_library_id = || {
                ["get_local_id", "get_global_id"].iter().any(|it| callee.name.plain().contains(it))
            };
            let axis = || module.consts.int(body.args(inst).first()?.as_const()?);
            most = most.max(match callee.intrinsic() {
                Some(Intrinsic::WorkitemIdY) => 2,
                Some(Intrinsic::WorkitemIdZ) => 3,
                None if callee.body().is_none() && is_library_id() => {
                    axis().map_or(1, |it| it.clamp(0, 2) as usize + 1)
                }
                _ => 1,
            });
        }
    }
    most
}
