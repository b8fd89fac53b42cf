//! A kernel's prologue, in which one work-item allocates the block, and its epilogue, which frees it.

use super::plan::Allocation;
use super::redirect::{lds_accesses, redirect, replace_variables};
use crate::passes::common::mark_used;
use ldscope_ir::{
    BinOp, BlockId, Builder, CastOp, Editor, GlobalId, InstId, IntPredicate, MdId, MdKind,
    MdOperand, Node, Op, Step, TypeId, Value,
};

/// The fields of an item in the layout global.
pub(super) const OFFSET: u32 = 0;
const SIZE: u32 = 1;
const PADDED: u32 = 2;

/// Where the hidden kernel arguments hold the size of dynamic LDS, in pointer-sized steps.
const DYNAMIC_SIZE_ARGUMENT: u32 = 15;

pub(super) struct KernelGlobals {
    /// The one LDS variable that remains. It holds the block's address.
    pub cell: GlobalId,
    pub dynamic_start: Option<GlobalId>,
    /// The offset, size and padded size of each item.
    pub layout: GlobalId,
}

pub(super) fn rewrite(
    editor: &mut Editor,
    block: &Allocation,
    globals: &KernelGlobals,
    checks: bool,
) {
    let accesses = lds_accesses(editor);
    let returns: Vec<_> =
        editor.body().iter().filter(|(_, inst)| inst.op == Op::Ret).map(|(id, _)| id).collect();
    if let Some(start) = globals.dynamic_start {
        mark_used(editor, start, Step::AsanLayout);
    }
    let (entry, cause) = (editor.entry(), editor.module.globals[block.kernel].name_span);
    let top = editor.head(entry);
    let location_of = |editor: &Editor, line| {
        editor.body().attachment(editor.skip_debug_records(line), MdKind::DBG)
    };

    let location = location_of(editor, top).or_else(|| first_line_of_function(editor));
    let mut at = editor.before(entry.0, Step::AsanAllocate);
    at.set_cause(cause);
    at.set_location(location);
    let [skipped, allocated] = prologue(&mut at, block, globals, entry);

    let mut at = editor.before(top, Step::AsanAllocate);
    at.set_cause(cause);
    let incoming = [(at.int(TypeId::I1, 0), skipped), (at.int(TypeId::I1, 1), allocated)];
    let is_first = at.named("xyzCond").phi(TypeId::I1, &incoming).into();
    barrier(&mut at);
    at.set_step(Step::AsanLookup);
    let cell = at.module().globals[globals.cell].address.into();
    let memory = at.named("block").load(TypeId::GLOBAL_PTR, cell);
    let mut direct = block.direct.iter().copied().peekable();
    let addresses = block.items.iter().zip(0..).filter_map(|(item, index)| {
        let variable = direct.next_if(|&variable| item.variable == Some(variable))?;
        let stored_at = item_field(&mut at, globals, index, OFFSET);
        Some((variable, variable_address(&mut at, cell, stored_at)))
    });
    let addresses = addresses.collect();
    replace_variables(editor, &addresses);

    // LLVM's builder still holds the location of the last place at which it inserted.
    let location = location_of(editor, accesses.last().copied().unwrap_or(top));
    accesses.into_iter().for_each(|access| redirect(editor, access, memory, checks));
    let mut at = editor.at_end(Step::AsanFree);
    at.set_location(location);
    let exit = epilogue(&mut at, is_first, memory);
    for ret in returns {
        let mut at = editor.before(ret, Step::AsanFree);
        at.set_location(location);
        let branch = at.br(exit);
        editor.replace(ret, branch);
    }
}

/// A variable's stand-in: the cell's address plus the offset stored at `stored_at`.
pub(super) fn variable_address(at: &mut Builder, cell: Value, stored_at: Value) -> Value {
    let offset = at.named("offset").load(TypeId::I32, stored_at);
    at.named("address").gep_inbounds(TypeId::I8, cell, &[offset])
}

fn first_line_of_function(editor: &mut Editor) -> Option<MdId> {
    let module = &mut *editor.module;
    let subprogram = module.globals[editor.function].attachment(MdKind::DBG)?;
    let Node::Numbered { number, .. } = module.metadata.nodes[subprogram] else {
        return None;
    };
    let line = if let Some(MdOperand::Int(line)) = module.node_field(subprogram, "line") {
        line
    } else {
        0
    };
    Some(module.add_node(&format!("!DILocation(line: {line}, column: 1, scope: !{number})")))
}

/// Returns the branches into `body`: from the other work-items, and from the first.
fn prologue(
    at: &mut Builder,
    block: &Allocation,
    globals: &KernelGlobals,
    body: BlockId,
) -> [InstId; 2] {
    let (choose, allocate) = (at.new_block("WId"), at.new_block("Malloc"));
    at.start(choose);
    let [x, y, z] = ["x", "y", "z"].map(|axis| {
        at.named(axis).call(&format!("llvm.amdgcn.workitem.id.{axis}"), TypeId::I32, &[]).into()
    });
    let xy = at.binary(BinOp::Or, x, y);
    let (xyz, zero) = (at.binary(BinOp::Or, xy, z), at.int(TypeId::I32, 0));
    let is_first = at.named("first").icmp(IntPredicate::Eq, xyz, zero);
    let skipped = at.cond_br(is_first, allocate, body);

    at.start(allocate);
    let size = block_size(at, block, globals);
    let (size, caller) = (at.cast(CastOp::ZExt, size, TypeId::I64), return_address(at));
    let memory = at.call("__asan_malloc_impl", TypeId::I64, &[size, caller]).into();
    let memory = at.named("block").cast(CastOp::IntToPtr, memory, TypeId::GLOBAL_PTR);
    let cell = at.module().globals[globals.cell].address;
    at.store(memory, cell.into());

    at.set_step(Step::AsanPoison);
    for item in &block.items[..block.static_items] {
        let (start, length) =
            (at.int(TypeId::I64, item.offset + item.size), at.int(TypeId::I64, item.red_zone));
        let start = at.named("redzone").gep_inbounds(TypeId::I8, memory, &[start]);
        let start = at.cast(CastOp::PtrToInt, start, TypeId::I64);
        at.call("__asan_poison_region", TypeId::VOID, &[start, length]);
    }
    at.set_step(Step::AsanAllocate);
    [skipped, at.br(body)]
}

/// Adds up the size, and fills in the items of dynamic variables. Each gets all of the launch's bytes.
fn block_size(at: &mut Builder, block: &Allocation, globals: &KernelGlobals) -> Value {
    let [offset, padded] = [OFFSET, PADDED].map(|field| {
        let stored_at = item_field(at, globals, block.static_items as u32 - 1, field);
        at.load(TypeId::I32, stored_at)
    });
    let mut total = at.named("size").binary(BinOp::Add, offset, padded);
    if block.dynamic_items().is_empty() {
        return total;
    }
    let arguments = at.call("llvm.amdgcn.implicitarg.ptr", TypeId::CONSTANT_PTR, &[]).into();
    let position = at.int(TypeId::I64, DYNAMIC_SIZE_ARGUMENT);
    let argument = at.gep_inbounds(TypeId::CONSTANT_PTR, arguments, &[position]);
    for index in block.static_items as u32..block.items.len() as u32 {
        let [offset_at, size_at, padded_at] =
            [OFFSET, SIZE, PADDED].map(|field| item_field(at, globals, index, field));
        at.store(total, offset_at);
        let size = at.named("dynamic").load(TypeId::I32, argument);
        at.store(size, size_at);
        let align = block.align.bytes();
        let padded = [(BinOp::Add, align - 1), (BinOp::UDiv, align), (BinOp::Mul, align)]
            .into_iter()
            .fold(size, |value, (op, by)| at.binary_with(op, value, by));
        at.store(padded, padded_at);
        total = at.named("size").binary(BinOp::Add, total, padded);
    }
    total
}

/// Returns the block to which every return now leads.
fn epilogue(at: &mut Builder, is_first: Value, memory: Value) -> BlockId {
    let [choose, free, end] = ["CondFree", "Free", "End"].map(|name| at.new_block(name));
    at.start(choose);
    barrier(at);
    at.cond_br(is_first, free, end);
    at.start(free);
    let caller = return_address(at);
    let memory = at.cast(CastOp::PtrToInt, memory, TypeId::I64);
    at.call("__asan_free_impl", TypeId::VOID, &[memory, caller]);
    at.br(end);
    at.start(end);
    at.emit(Op::Ret, TypeId::VOID, []);
    choose
}

fn item_field(at: &mut Builder, globals: &KernelGlobals, item: u32, field: u32) -> Value {
    at.module().member_address(globals.layout, &[item, field]).into()
}

fn barrier(at: &mut Builder) {
    at.call("llvm.amdgcn.s.barrier", TypeId::VOID, &[]);
}

fn return_address(at: &mut Builder) -> Value {
    let depth = at.int(TypeId::I32, 0);
    let address = at.call("llvm.returnaddress", TypeId::FLAT_PTR, &[depth]).into();
    at.named("caller").cast(CastOp::PtrToInt, address, TypeId::I64)
}
