//! The rules of LLVM's verifier that passes rely on. The parser has checked names and types.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::promises::NOALIAS_ADDRSPACE;
use super::{
    Attachment, Body, ControlFlow, Dominators, InstId, MdId, MdKind, MdOperand, Module, Node, Op,
    Value,
};
use crate::error::{ErrorKind, InputError, InputResult};
use crate::source::Span;
use ldscope_base::words::quoted;

/// Checks a body as the parser or a pass leaves it.
pub fn verify_body(body: &Body) -> InputResult<()> {
    let graph = ControlFlow::of(body);
    let mut position = vec![REMOVED; body.insts.len()];
    for (&id, at) in body.order.iter().zip(0..) {
        position[id.index()] = at;
    }
    for (block, insts) in body.blocks() {
        let Some(&terminator) = insts.last().filter(|&&last| body.is_terminator(last)) else {
            return Err(invalid(body, block.0, "this block does not end in a terminator"));
        };
        if body.successors(terminator).any(|target| graph.block_of(target.0) == 0) {
            return Err(invalid(
                body,
                terminator,
                "nothing may branch to a function's first block",
            ));
        }
    }
    let dominators = (graph.blocks().len() > 1).then(|| graph.dominators());
    let mut edges = graph.edges().to_vec();
    edges.sort_by_key(|&(from, to)| (to, from));
    let flow = Flow { body, graph, position, edges, dominators };
    body.iter().try_for_each(|(id, inst)| match inst.op {
        Op::Phi(_) => flow.check_phi(id),
        _ => body.operands(id).iter().try_for_each(|&operand| flow.check_use(id, operand, id)),
    })
}

/// The position of a line that is no longer in its body.
const REMOVED: u32 = u32::MAX;

#[cold]
fn invalid(body: &Body, id: InstId, message: &str) -> Box<InputError> {
    InputError::new(ErrorKind::Invalid, body[id].origin.span(), message)
}

struct Flow<'a> {
    body: &'a Body,
    graph: ControlFlow,
    /// Each line's place in the body's order, by the index of its id.
    position: Vec<u32>,
    /// `(from, to)`, sorted by `to`.
    edges: Vec<(u32, u32)>,
    /// `None` for a single block.
    dominators: Option<Dominators>,
}

impl Flow<'_> {
    fn check_phi(&self, phi: InstId) -> InputResult<()> {
        let previous = self.body.order[self.position[phi.index()] as usize - 1];
        if !matches!(self.body[previous].op, Op::Label | Op::Phi(_)) {
            return Err(invalid(
                self.body,
                phi,
                "a `phi` must come before the other instructions of its block",
            ));
        }
        let mut listed = smallvec::SmallVec::<[(u32, Value); 4]>::new();
        for incoming in self.body.operands(phi).chunks(2) {
            if let [value, Value::Edge(terminator)] = *incoming {
                listed.push((self.graph.block_of(terminator), value));
                // An `invoke` defines its result on the edge itself.
                if value != Value::Inst(terminator) {
                    self.check_use(phi, value, terminator)?;
                }
            }
        }
        listed.sort_by_key(|&(from, _)| from);
        let block = self.graph.block_of(phi);
        let actual = self.edges[self.edges.partition_point(|edge| edge.1 < block)..]
            .iter()
            .take_while(|edge| edge.1 == block);
        let is_consistent = listed
            .windows(2)
            .all(|pair| pair[0].0 != pair[1].0 || self.may_be_equal(pair[0].1, pair[1].1));
        if is_consistent && actual.map(|edge| edge.0).eq(listed.iter().map(|&(from, _)| from)) {
            return Ok(());
        }
        Err(invalid(
            self.body,
            phi,
            "this `phi` needs one entry for each branch to its block, and one value for each block",
        ))
    }

    /// Two spellings of one float are two constants here, but one to LLVM.
    fn may_be_equal(&self, one: Value, other: Value) -> bool {
        one == other || one.as_const().and(other.as_const()).is_some()
    }

    /// Checks that `operand` is defined on every path to `place`. Unreachable code may do as it likes.
    #[inline]
    fn check_use(&self, user: InstId, operand: Value, place: InstId) -> InputResult<()> {
        let Value::Inst(definition) = operand else {
            return Ok(());
        };
        let (home, block) = (self.graph.block_of(definition), self.graph.block_of(place));
        let defined_at = self.position[definition.index()];
        let is_defined = match &self.dominators {
            _ if defined_at == REMOVED => false,
            _ if home == block && defined_at < self.position[place.index()] => true,
            Some(dominators) => {
                !dominators.is_reachable(block)
                    || home != block && dominators.dominates(home, block)
            }
            None => false,
        };
        if is_defined {
            Ok(())
        } else {
            Err(invalid(
                self.body,
                user,
                "this uses a value that is not defined on every path that leads here",
            ))
        }
    }
}

/// Checks the metadata whose meaning ldscope reads. A node that a paste cut off has no text.
pub(crate) fn verify_module(module: &Module) -> InputResult<()> {
    check_module_flags(module)?;
    let ranges = [Some(MdKind::ABSOLUTE_SYMBOL), module.metadata.find_kind(NOALIAS_ADDRSPACE)];
    let mut checked = FxHashSet::default();
    for (_, global) in module.live_globals() {
        let in_body =
            global.body().filter(|_| ranges[1].is_some()).map_or(&[][..], |body| &body.attachments);
        for &Attachment { kind, node } in global.attachments.iter().chain(in_body) {
            if ranges.contains(&Some(kind))
                && checked.insert((kind, node))
                && !module.node_text(node).is_empty()
                && !is_list_of_ranges(module, kind, node)
            {
                let message = format!(
                    "`!{}` needs pairs of different integers, for ranges that rise and do not touch",
                    module.metadata.kind_name(kind)
                );
                return Err(InputError::new(ErrorKind::Invalid, span_of(module, node), message));
            }
        }
    }
    Ok(())
}

fn is_list_of_ranges(module: &Module, kind: MdKind, node: MdId) -> bool {
    let of_addresses = kind == MdKind::ABSOLUTE_SYMBOL;
    let bound = |operand: &MdOperand| match *operand {
        MdOperand::Int(value) => Some(if of_addresses { value } else { (value as i32).into() }),
        _ => None,
    };
    let bounds: Option<Vec<i128>> = module.node_operands(node).iter().map(bound).collect();
    match bounds.as_deref() {
        // The full range.
        Some([-1, -1]) => of_addresses,
        Some([rising @ .., end]) if rising.len() % 2 == 1 => {
            let wraps_around = *end < rising[0];
            rising.is_sorted_by(|a, b| a < b) && (wraps_around || Some(end) > rising.last())
        }
        _ => false,
    }
}

fn check_module_flags(module: &Module) -> InputResult<()> {
    /// A flag with this behaviour states a requirement on another, and may be repeated.
    const REQUIRE: i128 = 3;
    let mut names = FxHashSet::default();
    for &(flag, _) in &module.metadata.module_flags {
        let message = match module.node_operands(flag)[..] {
            _ if module.node_text(flag).is_empty() => continue,
            [MdOperand::Int(REQUIRE), MdOperand::String(_), MdOperand::Node(_) | MdOperand::Other] => continue,
            [MdOperand::Int(1 | 2 | 4..=8), MdOperand::String(name), _] if names.insert(name) => continue,
            [MdOperand::Int(1 | 2 | 4..=8), MdOperand::String(name), _] => format!("the module flag {} is given twice", quoted(name)),
            _ => "a module flag needs a behaviour, a name and a value, as in `!{i32 1, !\"name\", i32 0}`".into(),
        };
        return Err(InputError::new(ErrorKind::Invalid, span_of(module, flag), message));
    }
    Ok(())
}

fn span_of(module: &Module, node: MdId) -> Span {
    match module.metadata.nodes[node] {
        Node::Numbered { text, .. } | Node::Inline(text) => text.span(),
        _ => Span::default(),
    }
}
