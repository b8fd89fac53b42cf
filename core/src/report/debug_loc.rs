//! The original file and line that debug info gives a global or an instruction.

use crate::ir::{MdId, MdOperand, Module};
use crate::lexer::unquote;

/// Scopes name their own file, so a longer chain is a cycle.
const MAX_HOPS: usize = 8;

/// The file and line of a `!dbg` attachment: a location, a subprogram or a global variable.
pub fn debug_location(module: &Module, node: MdId) -> Option<(String, u32)> {
    let node = linked(module, node, "var").unwrap_or(node);
    let Some(MdOperand::Int(line @ 1..)) = module.node_field(node, "line") else {
        return None;
    };
    let scopes = std::iter::successors(Some(node), |&node| linked(module, node, "scope"));
    let file = scopes.take(MAX_HOPS).find_map(|scope| linked(module, scope, "file"))?;
    let MdOperand::String(name) = module.node_field(file, "filename")? else {
        return None;
    };
    Some((String::from_utf8_lossy(&unquote(name)).into_owned(), line.try_into().ok()?))
}

fn linked(module: &Module, node: MdId, field: &str) -> Option<MdId> {
    match module.node_field(node, field)? {
        MdOperand::Node(target) => Some(target),
        _ => None,
    }
}
