//! Turns a `memset` or `memcpy` of variable length into a loop over bytes, which a vector can serve.

use ldscope_ir::{BinOp, Editor, InstId, IntPredicate, Step, TypeId};

const STEP: Step = Step::PromoteToRegisters;

pub fn expand(editor: &mut Editor, call: InstId) {
    let [target, source, length] = [1, 2, 3].map(|position| editor.operand(call, position));
    let (counter, is_fill) = (editor.type_of(length), editor.type_of(source) == TypeId::I8);
    let mut at = editor.before(call, STEP);
    let (each, done, zero) = (at.new_block("byte"), at.new_block("bytes.done"), at.int(counter, 0));
    let is_empty = at.icmp(IntPredicate::Eq, length, zero);
    let entry = at.cond_br(is_empty, done, each);

    at.start(each);
    let index = at.phi(counter, &[(zero, entry)]);
    let byte = if is_fill {
        source
    } else {
        let from = at.gep_inbounds(TypeId::I8, source, &[index.into()]);
        at.load(TypeId::I8, from)
    };
    let to = at.gep_inbounds(TypeId::I8, target, &[index.into()]);
    at.store(byte, to);
    let next = at.binary_with(BinOp::Add, index.into(), 1);
    let has_more = at.icmp(IntPredicate::Ult, next, length);
    let again = at.cond_br(has_more, each, done);

    at.start(done);
    editor.add_incoming(index, next, again);
    editor.remove(call, STEP);
}
