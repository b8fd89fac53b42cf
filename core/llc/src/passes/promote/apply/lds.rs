//! Gives each work-item a row of a new LDS variable in place of its alloca.

use super::hints::remove_hints;
use crate::passes::promote::uses::{Kind, Use, users_of_kind};
use ldscope_gpu::Abi;
use ldscope_ir::lexer::unquote;
use ldscope_ir::{
    AddrSpace, BinOp, Builder, Editor, InstId, Name, NewVariable, Op, Origin, Step, TypeId, Value,
};

const STEP: Step = Step::PromoteToLds;

/// A kernel that had these attributes needs all that they rule out to find its row.
pub const BROKEN_PROMISES: [&str; 4] = [
    "amdgpu-no-dispatch-ptr",
    "amdgpu-no-workitem-id-x",
    "amdgpu-no-workitem-id-y",
    "amdgpu-no-workitem-id-z",
];

pub fn promote(editor: &mut Editor, arrays: &[(InstId, Vec<Use>)], work_items: u32, abi: Abi) {
    for (alloca, uses) in arrays {
        remove_hints(editor, uses, STEP);
        for pointer in users_of_kind(uses, Kind::gives_pointer).into_iter().chain([*alloca]) {
            let ty = editor.module.types.shaped_like(editor[pointer].ty, TypeId::LOCAL_PTR);
            editor.set_type(pointer, ty, STEP);
        }
        let row = own_row(editor, *alloca, work_items, abi);
        editor.replace(*alloca, row);
    }
    // A copy between two arrays is declared anew only once both have moved.
    for (_, uses) in arrays {
        for found in uses.iter().filter(|it| !matches!(it.kind, Kind::Marker | Kind::Size)) {
            retype_operands(editor, found);
        }
    }
}

fn own_row(editor: &mut Editor, alloca: InstId, work_items: u32, abi: Abi) -> InstId {
    let Op::Alloca(ty, align) = editor[alloca].op else { unreachable!("arrays are allocas") };
    let own_name = match editor[alloca].name {
        Name::Written(text) | Name::Fresh(text) => unquote(editor.module.text(text)).into_owned(),
        Name::Implicit(_) | Name::None => Vec::new(),
    };
    let origin = Origin::Added(editor[alloca].origin.span(), STEP);
    let module = &mut *editor.module;
    let name = [module.globals[editor.function].name.bytes(), b".", &own_name].concat();
    let rows = module.types.array(work_items.into(), ty);
    let poison = module.poison(rows);
    let new = NewVariable::internal(module, AddrSpace::LOCAL, poison);
    let variable = module.add_variable(&name, NewVariable { align: Some(align), ..new }, origin);
    let address = module.globals[variable].address;

    let mut at = editor.before(alloca, STEP);
    let (first, row) = (at.int(TypeId::I32, 0), work_item_number(&mut at, abi));
    let row = at.gep_inbounds(rows, address.into(), &[first, row]);
    row.as_inst().expect("the builder does not fold addresses")
}

/// LLVM lets z run fastest here, unlike the order in which work-items form waves.
fn work_item_number(at: &mut Builder, abi: Abi) -> Value {
    let read = |at: &mut Builder, stem: &str, intrinsic: &str| {
        Value::from(at.named(stem).call(intrinsic, TypeId::I32, &[]))
    };
    let [size_y, size_z] = match abi {
        Abi::Hsa => sizes_in_dispatch_packet(at),
        _ => ["y", "z"].map(|axis| {
            read(at, &format!("size.{axis}"), &format!("llvm.r600.read.local.size.{axis}"))
        }),
    };
    let [x, y, z] = ["x", "y", "z"]
        .map(|axis| read(at, &format!("id.{axis}"), &format!("llvm.amdgcn.workitem.id.{axis}")));
    let plane = at.binary(BinOp::Mul, size_y, size_z);
    let (by_x, by_y) = (at.binary(BinOp::Mul, plane, x), at.binary(BinOp::Mul, y, size_z));
    let by_both = at.binary(BinOp::Add, by_x, by_y);
    at.named("work.item").binary(BinOp::Add, by_both, z)
}

/// The packet has the workgroup's x and y in its second word, and z alone in its third.
fn sizes_in_dispatch_packet(at: &mut Builder) -> [Value; 2] {
    let packet = at.named("packet").call("llvm.amdgcn.dispatch.ptr", TypeId::CONSTANT_PTR, &[]);
    let [x_and_y, z] = [(1, "size.xy"), (2, "size.z")].map(|(word, stem)| {
        let word = at.int(TypeId::I64, word);
        let address = at.gep_inbounds(TypeId::I32, packet.into(), &[word]);
        at.named(stem).load(TypeId::I32, address)
    });
    [at.named("size.y").binary_with(BinOp::LShr, x_and_y, 16), z]
}

fn retype_operands(editor: &mut Editor, &Use { user, pointer, kind, .. }: &Use) {
    editor.touch(user, STEP);
    if let Some(callee) = editor.module.callee(editor.body(), user) {
        let name = editor.module.globals[callee].name.plain().into_owned();
        let family = name.split_once(".p").map_or(&*name, |(family, _)| family);
        let args = editor.body().args(user).to_vec();
        let overloads = args.iter().enumerate().filter(|&(position, &arg)| {
            position == 2 || editor.module.types.address_space(editor.type_of(arg)).is_some()
        });
        let overloads: Vec<_> = overloads.map(|(_, &arg)| arg).collect();
        let params: Vec<_> = args.iter().map(|&arg| editor.type_of(arg)).collect();
        let (ret, mut at) = (editor[user].ty, editor.before(user, STEP));
        let name = at.overloaded(family, &overloads);
        let callee = at.declare(&name, ret, &params);
        editor.set_callee(user, callee, STEP);
    } else if matches!(kind, Kind::Choice | Kind::Compare) {
        let null = editor.module.zero(editor[pointer].ty);
        for position in 0..editor.body().operands(user).len() {
            let operand = editor.operand(user, position);
            let is_pointer = editor.module.types.address_space(editor.type_of(operand)).is_some();
            if is_pointer && operand.as_const().is_some() {
                editor.set_operand(user, position, null, STEP);
            }
        }
    }
}
