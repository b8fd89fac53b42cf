//! Keeps the order in which LLVM will print attachments once it has read the output.
//!
//! LLVM numbers kinds of metadata by first mention and prints attachments by that number. The
//! expansion can drop a kind's first mention, so the line that now mentions it first must list it
//! as `opt` would.

use cranelift_entity::{EntityRef, EntitySet};

use ldscope_ir::{MdKind, Module, Step};

pub fn restore(module: &mut Module) {
    let mut seen = EntitySet::new();
    let mut disordered = Vec::new();
    for (function, body) in module.bodies() {
        for (inst, _) in body.iter() {
            let mut new: Vec<_> = body
                .attachments(inst)
                .iter()
                .copied()
                .filter(|each| is_numbered_on_sight(each.kind) && seen.insert(each.kind))
                .collect();
            if !new.is_sorted_by_key(|each| each.kind.index()) {
                new.sort_by_key(|each| each.kind.index());
                disordered.push((function, inst, new));
            }
        }
    }
    for in_function in disordered.chunk_by(|one, next| one.0 == next.0) {
        module.edit(in_function[0].0, |editor| {
            for (_, inst, attachments) in in_function {
                for attachment in attachments {
                    editor.attach(*inst, attachment.kind, None, Step::AtomicExpand);
                    editor.attach(
                        *inst,
                        attachment.kind,
                        Some(attachment.node),
                        Step::AtomicExpand,
                    );
                }
            }
        });
    }
}

/// The kinds that every module starts with have no first mention to go by.
fn is_numbered_on_sight(kind: MdKind) -> bool {
    kind.index() > MdKind::KERNEL_ID.index()
}
