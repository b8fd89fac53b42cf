//! An atomic instruction as a value, which rewrites change before it is written.

use crate::passes::atomic::facts::{NO_FINE_GRAINED, NO_REMOTE, NOALIAS_ADDRSPACE};
use ldscope_ir::{Access, Attachment, Editor, InstId, Op, TypeId, Value};

/// The attachments that outlive a change of an atomic's operation or width.
pub const LASTING: &[&str] = &[
    "dbg",
    "pcsections",
    "mmra",
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "noalias",
    "llvm.access.group",
    NOALIAS_ADDRSPACE,
    NO_REMOTE,
    NO_FINE_GRAINED,
];

/// An atomic instruction that is yet to be written.
#[derive(Clone)]
pub struct Atomic {
    pub op: Op,
    pub access: Access,
    pub pointer: Value,
    /// The other operands: one for a store or an `atomicrmw`, two for a `cmpxchg`.
    pub values: Vec<Value>,
    /// The result's type.
    pub ty: TypeId,
    pub attachments: Vec<Attachment>,
}

impl Atomic {
    pub fn read(editor: &Editor, inst: InstId) -> Self {
        let op = editor[inst].op;
        let (access, pointer) = op.access().expect("plans list only atomics");
        let mut values = editor.body().operands(inst).to_vec();
        let pointer = values.remove(pointer);
        Self {
            op,
            access,
            pointer,
            values,
            ty: editor[inst].ty,
            attachments: editor.body().attachments(inst).to_vec(),
        }
    }
}
