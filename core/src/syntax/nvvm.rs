//! A slip of LLVM 22's reader that `opt` shows and the report does not follow.

use crate::ir::{CallingConv, GlobalKind, MdOperand, Module};

/// Up to clang 19, OpenMP lists its kernels in `!nvvm.annotations` for every target. LLVM 22 takes
/// that for NVIDIA's old spelling and makes them `ptx_kernel`s, which are no kernels to AMDGPU.
pub fn demote_nvvm_kernels(module: &mut Module) {
    let metadata = &module.metadata;
    let marks_kernel = |&&node: &&_| {
        module
            .node_operands(node)
            .contains(&MdOperand::String("\"kernel\""))
    };
    let subject = |&node| {
        module
            .consts
            .global(module.hidden_uses_in(node).first()?.constant)
    };
    let kernels: Vec<_> = metadata
        .nvvm_annotations
        .iter()
        .filter(marks_kernel)
        .filter_map(subject)
        .collect();
    for kernel in kernels {
        if let GlobalKind::Function(function) = &mut module.globals[kernel].kind {
            function.convention = CallingConv::Callable;
        }
    }
}
