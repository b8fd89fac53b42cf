//! The uses of an array that only say something about it, and go when it moves.

use crate::passes::promote::uses::{Kind, Use, users_of_kind};
use ldscope_ir::{Editor, Step, TypeId};

/// Removes the markers, and answers `llvm.objectsize` as LLVM may for any pointer: not known.
pub fn remove_hints(editor: &mut Editor, uses: &[Use], step: Step) {
    for hint in users_of_kind(uses, |kind| kind == Kind::Marker) {
        match editor[hint].ty {
            TypeId::VOID => editor.remove(hint, step),
            ty => {
                let poison = editor.module.poison(ty);
                editor.replace_by_value(hint, poison.into(), step);
            }
        }
    }
    for size in users_of_kind(uses, |kind| kind == Kind::Size) {
        let wants_most =
            editor.operand(size, 2).as_const().is_some_and(|it| editor.module.consts.is_zero(it));
        let unknown = editor.module.int(editor[size].ty, if wants_most { -1 } else { 0 });
        editor.replace_by_value(size, unknown.into(), step);
    }
}
