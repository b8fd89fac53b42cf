//! `amdgpu-lower-ctor-dtor`, as far as it bears on LDS and the stack.
//!
//! `llc` adds a kernel that calls a module's constructors through pointers, and one for its
//! destructors. They take part in LDS lowering like any other kernel. The stand-ins made here hold
//! that one indirect call and nothing else, so they serve for figures and are never printed.

use std::sync::Arc;

use ldscope_ir::{
    Body, Call, CallKind, CallingConv, ConstKind, GlobalId, GlobalKind, Inst, Module, Name, Op,
    Origin, Param, Passing, Slice, Step, Text, TypeId, Value,
};

const LISTS_AND_KERNELS: [(&str, &str); 2] =
    [("llvm.global_ctors", "amdgcn.device.init"), ("llvm.global_dtors", "amdgcn.device.fini")];

/// Whether `llc` adds the kernel of this symbol, which no source has.
pub fn is_constructor_kernel(symbol: &str) -> bool {
    LISTS_AND_KERNELS.iter().any(|&(_, kernel)| kernel == symbol)
}

/// The module with the stand-ins added; `None` if `llc` would add no kernel.
pub fn with_constructor_kernels(module: &Module) -> Option<Module> {
    let mut extended = None;
    for (list, kernel) in LISTS_AND_KERNELS {
        if let Some(list) =
            filled_list(module, list).filter(|_| module.find(kernel.as_bytes()).is_none())
        {
            add_kernel(extended.get_or_insert_with(|| module.clone()), kernel, list);
        }
    }
    extended
}

fn filled_list(module: &Module, name: &str) -> Option<GlobalId> {
    let list = module.find(name.as_bytes())?;
    let entries = &module.consts[module.globals[list].variable()?.initializer?].kind;
    matches!(entries, ConstKind::Aggregate(entries) if !entries.is_empty()).then_some(list)
}

fn add_kernel(module: &mut Module, name: &str, list: GlobalId) {
    let origin = Origin::Added(module.globals[list].name_span, Step::Upgrade);
    let kernel = module.declare(name, TypeId::VOID, &[TypeId::FLAT_PTR], origin);
    let attrs = module.add_text("\"amdgpu-flat-work-group-size\"=\"1,1\"");
    if let GlobalKind::Function(function) = &mut module.globals[kernel].kind {
        function.convention = CallingConv::Kernel;
        function.params = vec![Param {
            ty: TypeId::FLAT_PTR,
            name: Name::Implicit(0),
            attrs: Text::EMPTY,
            passing: Passing::default(),
        }];
        function.attrs = attrs;
        function.body = Some(Arc::new(calling_its_argument(origin)));
        module.defined_functions.push(kernel);
    }
}

fn calling_its_argument(origin: Origin) -> Body {
    let mut body = Body {
        operands: vec![Value::Arg(0)],
        span: origin.span(),
        edited: true,
        ..Body::default()
    };
    let (none, callee) = (Slice::default(), Slice::new(0..1));
    let call = body.calls.push(Call {
        kind: CallKind::Call,
        head: Text::EMPTY,
        signature: None,
        args: none,
        attrs: Text::EMPTY,
        bundles: Box::default(),
    });
    for (op, ty, operands) in [
        (Op::Label, TypeId::LABEL, none),
        (Op::Call(call), TypeId::VOID, callee),
        (Op::Ret, TypeId::VOID, none),
    ] {
        let inst =
            body.insts.push(Inst { op, ty, name: Name::None, operands, attachments: none, origin });
        body.order.push(inst);
    }
    body
}
