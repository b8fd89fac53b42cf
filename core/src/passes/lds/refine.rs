//! What an access gains once its variable is a field: the field's alignment, and alias scopes.

use smallvec::SmallVec;

use super::alias_scopes::{AliasScopes, FunctionRounds, Rounds};
use crate::ir::{
    Align, Body, CastOp, Editor, GlobalId, InstId, Module, Op, Step, Text, Type, TypeId, Value,
};
use crate::passes::Refusal;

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
) -> Result<(), Refusal> {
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
        if !touched.is_empty() && may_access_memory(editor.module, editor.body(), inst) {
            scopes.attach(editor, inst, rounds, touched)?;
        }
    }
    Ok(())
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
        constant_offset(editor.module, element, &editor.body().operands(gep)[1..])
            .map_or(Align::ONE, |offset| align.at_offset(offset))
    };
    Some((home, geps.iter().fold(home.align, after)))
}

/// The bytes that a `getelementptr` adds, wrapping around, if all its indices are numbers.
fn constant_offset(module: &Module, element: TypeId, indices: &[Value]) -> Option<u64> {
    let (types, mut reached, mut offset) = (&module.types, element, 0u64);
    for (position, index) in indices.iter().enumerate() {
        let index = module.consts.int(index.as_const()?)? as u64;
        let step = match *types.structure(reached) {
            _ if position == 0 => types.sized(reached).size.wrapping_mul(index),
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                reached = element;
                types.sized(element).size.wrapping_mul(index)
            }
            _ => {
                let field_offset = *types.sized(reached).offsets.get(index as usize)?;
                reached = types.member(reached, index)?;
                field_offset
            }
        };
        offset = offset.wrapping_add(step);
    }
    Some(offset)
}

fn may_access_memory(module: &Module, body: &Body, inst: InstId) -> bool {
    let Some(call) = body.call(inst) else {
        return true;
    };
    let callee = module.callee(body, inst).map(|callee| &module.globals[callee]);
    let has_bundle =
        call.bundles.iter().any(|bundle| module.text(bundle.tag) != "\"convergencectrl\"");
    let by_callee = match callee {
        Some(callee) if !has_bundle && callee.is_intrinsic() => {
            [!callee.is_intrinsic_without_memory_access(); 2]
        }
        Some(callee) if !has_bundle => reads_and_writes(module, callee.attrs()),
        _ => [true; 2],
    };
    reads_and_writes(module, call.attrs)
        .into_iter()
        .zip(by_callee)
        .any(|(here, there)| here && there)
}

fn reads_and_writes(module: &Module, attrs: Text) -> [bool; 2] {
    match module.attribute_arguments(attrs, "memory") {
        Some(effects) => [effects.contains("read"), effects.contains("write")],
        None if module.has_attribute(attrs, "readnone") => [false; 2],
        None => {
            [!module.has_attribute(attrs, "writeonly"), !module.has_attribute(attrs, "readonly")]
        }
    }
}
