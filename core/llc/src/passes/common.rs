//! Rewrites that more than one pass makes.

use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::liveness::ConstSet;
use ldscope_ir::analysis::variables::lowerable;
use ldscope_ir::{
    AddrSpace, Align, Builder, ConstId, Editor, GlobalId, InstId, Linkage, MdKind, Module,
    NewVariable, Origin, Step, TypeId, Value,
};

pub const NO_KERNEL_ID: &str = "amdgpu-no-lds-kernel-id";

/// The origin of a global that is added for the sake of another.
pub fn because_of(module: &Module, cause: GlobalId, step: Step) -> Origin {
    Origin::Added(module.globals[cause].name_span, step)
}

/// `prefix`, the kernel's name, `suffix`: how LLVM ties a variable to its kernel.
pub fn name_for(module: &Module, prefix: &str, kernel: GlobalId, suffix: &str) -> Vec<u8> {
    [prefix.as_bytes(), module.globals[kernel].name.bytes(), suffix.as_bytes()].concat()
}

pub fn set_address(module: &mut Module, variable: GlobalId, address: u64, step: Step) {
    let bits = module.types.data_layout.pointer_bits(AddrSpace::LOCAL);
    let range = module.add_node(&format!("!{{i{bits} {address}, i{bits} {}}}", address + 1));
    module.globals[variable].attach(MdKind::ABSOLUTE_SYMBOL, range, step);
}

/// With dynamic LDS the size is also the maximum, so that nothing later allocates in its way.
pub fn set_lds_size(module: &mut Module, kernel: GlobalId, size: u64, is_final: bool, step: Step) {
    if size > 0 {
        let value = if is_final { format!("{size},{size}") } else { size.to_string() };
        module.set_string_attribute(kernel, "amdgpu-lds-size", &value, step);
    }
}

/// The variable that marks where a kernel's dynamic LDS starts.
pub fn add_dynamic_start(
    module: &mut Module,
    kernel: GlobalId,
    address: u64,
    align: Align,
    property: Option<&'static str>,
    step: Step,
) -> GlobalId {
    let ty = module.types.array(0, TypeId::I8);
    let new = NewVariable {
        linkage: Linkage::External,
        space: AddrSpace::LOCAL,
        constant: false,
        ty,
        initializer: None,
        align: Some(align),
        property,
    };
    let start = module.add_variable(
        &name_for(module, "llvm.amdgcn.", kernel, ".dynlds"),
        new,
        because_of(module, kernel, step),
    );
    set_address(module, start, address, step);
    start
}

/// Gives each kernel its position in the list as the id that its callees can ask for.
pub fn number_kernels(module: &mut Module, kernels: impl Iterator<Item = GlobalId>, step: Step) {
    for (id, kernel) in kernels.enumerate() {
        let node = module.add_node(&format!("!{{i32 {id}}}"));
        module.globals[kernel].attach(MdKind::KERNEL_ID, node, step);
    }
}

pub fn kernel_id(at: &mut Builder) -> InstId {
    at.named("kernel.id").call("llvm.amdgcn.lds.kernel.id", TypeId::I32, &[])
}

/// Makes a kernel mention a variable that perhaps only its callees use, so that it is allocated.
pub fn mark_used(editor: &mut Editor, variable: GlobalId, step: Step) -> InstId {
    let (address, cause) =
        (editor.module.globals[variable].address, editor.module.globals[editor.function].name_span);
    let mut at = editor.before(editor.head(editor.entry()), step);
    at.set_cause(cause);
    at.call_with("llvm.donothing", TypeId::VOID, &[], "", Some(("\"ExplicitUse\"", address.into())))
}

/// An instruction, the index of one of its operands, and the global whose address that is.
pub type GlobalOperand = (InstId, usize, GlobalId);

/// All of them, in order.
pub fn global_operands(editor: &Editor) -> Vec<GlobalOperand> {
    let (body, mut found) = (editor.body(), Vec::with_capacity(16));
    for &inst in &body.order {
        for (index, operand) in body.operands(inst).iter().enumerate() {
            if let Value::Const(constant) = *operand {
                found.extend(
                    editor.module.consts.global(constant).map(|global| (inst, index, global)),
                );
            }
        }
    }
    found
}

/// Takes promises such as "needs no kernel id" back from the kernels and all that they may call.
/// After a call to anything, LLVM takes them from every function that is visible outside.
pub fn withdraw_promises(
    module: &mut Module,
    calls: &CallGraph,
    kernels: impl IntoIterator<Item = GlobalId>,
    promises: &[&str],
    step: Step,
) {
    let mut functions = calls.closure(kernels);
    if functions
        .iter()
        .flat_map(|&function| calls.sites(function))
        .any(|site| calls.may_call_anything(site))
    {
        functions.extend(&calls.externally_callable);
    }
    module.remove_string_attributes(&functions, promises, step);
}

/// Removes the LDS variables that nothing uses any more, or ever did.
pub fn remove_unused_variables(module: &mut Module, step: Step) {
    let live = ConstSet::in_bodies(module).live(module);
    let unused: Vec<_> = lowerable(module)
        .filter(|&variable| !live.contains(module.globals[variable].address))
        .collect();
    remove_globals(module, &unused, step);
}

/// Only metadata may still mention them.
pub fn remove_globals(module: &mut Module, unused: &[GlobalId], step: Step) {
    for &global in unused {
        module.globals[global].removed = Some(step);
    }
    if !module.metadata.hidden_uses.is_empty() {
        let dead = ConstSet::mentioning(module, unused.iter().copied());
        drop_dead_mentions(module, step, |constant| dead.contains(constant));
    }
}

pub fn drop_dead_mentions(module: &mut Module, step: Step, is_dead: impl Fn(ConstId) -> bool) {
    for hidden in module.metadata.hidden_uses.iter_mut().filter(|hidden| is_dead(hidden.constant)) {
        hidden.dropped.get_or_insert(step);
    }
}
