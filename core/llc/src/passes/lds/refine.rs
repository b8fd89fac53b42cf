//! What an access gains once its variable is a field: the field's alignment, and alias scopes.

use smallvec::SmallVec;

use super::alias_scopes::{AliasScopes, FunctionRounds, Rounds};
use ldscope_ir::analysis::effects::MemoryEffects;
use ldscope_ir::analysis::offsets::Offset;
use ldscope_ir::{Align, CastOp, Editor, GlobalId, InstId, Op, Step, TypeId, Value};

/// How many `getelementptr`s and casts LLVM follows from a variable to an access.
const MAX_DERIVATIONS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Home {
    pub align: Align,
    /// The scopes of the field's struct, and its position in them.
    pub scope: Option<(Rounds, u32)>,
}

pub(super) fn refine(
    editor: &mut Editor,
    scopes: &mut AliasScopes,
    rounds: FunctionRounds,
    home: impl Fn(GlobalId) -> Option<Home>,
) {
    for position in 0..editor.body().order.len() {
        let inst = editor.body().order[position];
        let mut op = editor[inst].op;
        if op.access().is_none() && !matches!(op, Op::Call(_) | Op::VaArg) {
            continue;
        }
        let mut touched = SmallVec::new();
        for (index, &operand) in editor.body().operands(inst).iter().enumerate() {
            let Some((home, align)) = trace(editor, operand, &home) else {
                continue;
            };
            touched.extend(home.scope);
            if op.access().is_some_and(|(access, pointer)| pointer == index && access.align < align)
            {
                op.access_mut().expect("the operation is an access").align = align;
            }
        }
        if op != editor[inst].op {
            editor.set_op(inst, op, Step::Frame);
        }
        let touches_memory = || {
            !matches!(op, Op::Call(_))
                || MemoryEffects::of_call(editor.module, editor.body(), inst).touches_memory()
        };
        if !touched.is_empty() && touches_memory() {
            scopes.attach(editor, inst, rounds, touched);
        }
    }
}

/// The field that a pointer is derived from, and the alignment that it is then known to have.
fn trace(
    editor: &Editor,
    mut pointer: Value,
    home: &impl Fn(GlobalId) -> Option<Home>,
) -> Option<(Home, Align)> {
    let mut geps = SmallVec::<[(InstId, TypeId); MAX_DERIVATIONS]>::new();
    for _ in 0..MAX_DERIVATIONS {
        let Value::Inst(inst) = pointer else { break };
        match editor[inst].op {
            Op::Gep(element, _) => geps.push((inst, element)),
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _) => {}
            _ => return None,
        }
        pointer = editor.body().operands(inst)[0];
    }
    let home = home(editor.module.consts.global(pointer.as_const()?)?)?;
    let after = |align: Align, &(gep, element): &(InstId, TypeId)| {
        let indices = editor.body().operands(gep)[1..].iter().copied();
        Offset::of_gep(editor.module, element, indices)
            .exact()
            .map_or(Align::ONE, |offset| align.at_offset(offset))
    };
    Some((home, geps.iter().fold(home.align, after)))
}
