//! The stack memory of an inlined call: its `byval` copies and its allocas, which join the caller's.

use rustc_hash::FxHashSet;

use super::callee::Callee;
use super::prune::Pruned;
use ldscope_ir::analysis::effects::MemoryEffects;
use ldscope_ir::{
    Align, Builder, Editor, InstId, Intrinsic, Op, Param, Pointee, Step, Type, TypeId, Value,
};

#[derive(Default)]
pub struct Stack {
    /// The allocas that moved to the caller's entry block, and have no lifetime markers yet.
    unmarked: Vec<InstId>,
    /// Each `byval` copy, with the argument and the bytes to take from it.
    copies: Vec<(InstId, Value, u64)>,
    has_dynamic_allocas: bool,
    saved_stack: Option<InstId>,
}

impl Stack {
    /// What stands for each of the callee's parameters.
    pub fn pass_arguments(
        &mut self,
        editor: &mut Editor,
        call: InstId,
        callee: &Callee,
    ) -> Vec<Value> {
        let global = &editor.module.globals[callee.id];
        let may_write = MemoryEffects::declared(editor.module, global.attrs()).writes;
        let params = global.function().expect("a callee is a function").params.clone();
        let pass = |(index, param): (usize, Param)| {
            let argument = editor.operand(call, index + 1);
            let align = param.passing.align.unwrap_or(Align::ONE);
            match param.passing.pointee {
                Some(Pointee::ByValue(ty)) if may_write || !align_to(editor, argument, align) => {
                    self.copy_of(editor, call, argument, ty, align).into()
                }
                _ => argument,
            }
        };
        params.into_iter().enumerate().map(pass).collect()
    }

    fn copy_of(
        &mut self,
        editor: &mut Editor,
        call: InstId,
        argument: Value,
        ty: TypeId,
        align: Align,
    ) -> InstId {
        let layout = editor.module.types.sized(ty);
        let (op, bytes) = (Op::Alloca(ty, align.max(layout.preferred)), layout.store_size());
        let (pointer, cause) = (editor.type_of(argument), editor[call].origin.span());
        let mut at = editor.before(editor.head(editor.entry()), Step::Inline);
        at.set_cause(cause);
        at.set_location(None);
        let copy = at.named("byval").emit(op, pointer, []);
        self.copies.push((copy, argument, bytes));
        self.unmarked.push(copy);
        copy
    }

    /// Moves the fixed allocas among the callee's first lines to the start of the caller, and drops
    /// those that nothing uses.
    pub fn take_allocas(&mut self, editor: &mut Editor, first: &mut Vec<InstId>, pruned: &Pruned) {
        let copied = || pruned.blocks.iter().flat_map(|block| &block.lines).copied();
        let is_alloca = |editor: &Editor, line: InstId| matches!(editor[line].op, Op::Alloca(..));
        let alloca_count = copied().filter(|&line| is_alloca(editor, line)).count();
        if alloca_count == 0 {
            return;
        }
        let is_marker = |&line: &InstId| {
            let called = editor.module.intrinsic(editor.body(), line);
            matches!(called, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
        };
        let markers = copied().filter(is_marker);
        let marked: FxHashSet<_> =
            markers.flat_map(|marker| editor.body().args(marker)).copied().collect();
        let (used, top) = (pruned.used(editor), editor.head(editor.entry()));
        let is_taken = |&mut line: &mut InstId| {
            editor.is_fixed_alloca(line) || is_alloca(editor, line) && !used.contains(&line)
        };
        let taken: Vec<_> = first.extract_if(.., is_taken).collect();
        self.has_dynamic_allocas = taken.len() < alloca_count;
        for alloca in taken.into_iter().filter(|alloca| used.contains(alloca)) {
            editor.place(alloca, top);
            self.unmarked.extend(Some(alloca).filter(|&it| !marked.contains(&it.into())));
        }
    }

    /// Writes what precedes the callee's lines.
    pub fn enter(&mut self, editor: &mut Editor, call: InstId) {
        let mut at = editor.before(call, Step::Inline);
        if self.has_dynamic_allocas {
            let space = at.module().types.data_layout.alloca_space;
            let (name, ty) = (format!("llvm.stacksave.p{}", space.0), at.module().types.ptr(space));
            self.saved_stack = Some(at.named("savedstack").call(&name, ty, &[]));
        }
        self.unmarked.iter().for_each(|&alloca| mark_lifetime(&mut at, "start", alloca));
        for &(copy, argument, bytes) in &self.copies {
            let (bytes, volatile) = (at.int(TypeId::I64, bytes), at.int(TypeId::I1, 0));
            let args = [copy.into(), argument, bytes, volatile];
            let name = at.overloaded("llvm.memcpy", &args[..3]);
            at.call(&name, TypeId::VOID, &args);
        }
    }

    /// Writes what precedes one of the callee's returns.
    pub fn leave(&self, editor: &mut Editor, call: InstId) {
        let mut at = editor.before(call, Step::Inline);
        self.unmarked.iter().for_each(|&alloca| mark_lifetime(&mut at, "end", alloca));
        if let Some(saved) = self.saved_stack {
            let name = at.overloaded("llvm.stackrestore", &[saved.into()]);
            at.call(&name, TypeId::VOID, &[saved.into()]);
        }
    }
}

/// Whether the pointer has this alignment, which an alloca is given if it lacks it.
fn align_to(editor: &mut Editor, pointer: Value, align: Align) -> bool {
    let Some((alloca, Op::Alloca(ty, own))) = pointer.as_inst().map(|it| (it, editor[it].op))
    else {
        return align == Align::ONE;
    };
    if own < align {
        editor.set_op(alloca, Op::Alloca(ty, align), Step::Inline);
    }
    true
}

/// These markers count when LLVM ranks private arrays. Up to LLVM 21 they also take a size.
fn mark_lifetime(at: &mut Builder, end: &str, alloca: InstId) {
    let name = at.overloaded(&format!("llvm.lifetime.{end}"), &[alloca.into()]);
    let module = at.module();
    let declared = module.find(name.as_bytes()).map(|known| module.globals[known].value_ty);
    let has_size = declared.is_some_and(
        |ty| matches!(&module.types[ty], Type::Function { params, .. } if params.len() == 2),
    );
    let args = [at.int(TypeId::I64, -1), alloca.into()];
    at.call(&name, TypeId::VOID, &args[usize::from(!has_size)..]);
}
