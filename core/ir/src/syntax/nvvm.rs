//! A slip of LLVM 22's reader, which `opt` follows and the report only mentions.

use crate::ir::{CallingConv, GlobalId, GlobalKind, MdOperand, Module};

/// Up to clang 19, OpenMP lists its kernels in `!nvvm.annotations` for every target. LLVM 22 takes
/// that for NVIDIA's old spelling and makes them `ptx_kernel`s, which are no kernels to AMDGPU.
pub fn nvvm_kernels(module: &Module) -> impl Iterator<Item = GlobalId> {
    let marks_kernel =
        |&&node: &&_| module.node_operands(node).contains(&MdOperand::String("\"kernel\""));
    let subject = |&node| module.consts.global(module.hidden_uses_in(node).first()?.constant);
    module.metadata.nvvm_annotations.iter().filter(marks_kernel).filter_map(subject)
}

pub fn demote_nvvm_kernels(module: &mut Module) {
    for kernel in nvvm_kernels(module).collect::<Vec<_>>() {
        if let GlobalKind::Function(function) = &mut module.globals[kernel].kind {
            function.convention = CallingConv::Callable;
        }
    }
}
