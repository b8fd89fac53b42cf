//! Which language the IR came from, and which call in it wrote an atomic.

use crate::report::model::Call;
use crate::report::model::FrontEnd;
use std::iter::successors;

use crate::report::debug_loc::linked;
use ldscope_ir::analysis::front_end::is_triton;
use ldscope_ir::scope::Level;
use ldscope_ir::{MdId, MdOperand, Module, Ordering};
use ldscope_llc::passes::atomic::facts::Facts;

/// Far more than a wrapper and the blocks in it take; a longer chain is a cycle.
const MAX_LINKS: usize = 8;

impl FrontEnd {
    pub fn of(module: &Module) -> Self {
        let mut names = module.globals.values().map(|global| global.name.bytes());
        if is_triton(module) {
            Self::Triton
        } else if names.any(|name| name.starts_with(b"__hip_cuid_")) {
            Self::Hip
        } else if module.metadata.find_kind("kernel_arg_addr_space").is_some() {
            Self::OpenCl
        } else {
            Self::PlainIr
        }
    }
}

impl Call {
    /// `function` is the source name of the function in which the atomic is written.
    pub fn of(module: &Module, function: &str, location: Option<MdId>, facts: &Facts) -> Self {
        let inlined = successors(location, |&node| linked(module, node, "inlinedAt"));
        let names = inlined.take(MAX_LINKS).filter_map(|node| subprogram_name(module, node));
        let wrappers = names.chain([function]).take_while(|name| is_wrapper(name));
        // The wrappers are all relaxed, and at agent or system scope.
        let suits_wrapper = facts.ordering == Ordering::Monotonic
            && facts.scope.is_some_and(|scope| scope.level >= Level::Agent);
        match wrappers.last() {
            Some(name) => Self::Wrapper(name.split('<').next().unwrap_or(name).to_owned()),
            None if location.is_some() || !suits_wrapper => Self::Builtin,
            None => Self::Unknown,
        }
    }
}

fn is_wrapper(name: &str) -> bool {
    const OPERATIONS: [&str; 11] =
        ["Add", "Sub", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS", "Inc", "Dec"];
    let name = name.split('<').next().unwrap_or(name);
    let name = name.strip_suffix("_system").unwrap_or(name);
    let operation =
        ["atomic", "unsafeAtomic", "safeAtomic"].iter().find_map(|it| name.strip_prefix(it));
    operation.is_some_and(|operation| OPERATIONS.contains(&operation))
}

fn subprogram_name(module: &Module, location: MdId) -> Option<&str> {
    let scopes = successors(Some(location), |&node| linked(module, node, "scope"));
    scopes.take(MAX_LINKS).find_map(|scope| text(module, scope, "name"))
}

fn text<'m>(module: &'m Module, node: MdId, field: &str) -> Option<&'m str> {
    match module.node_field(node, field)? {
        MdOperand::String(quoted) => Some(quoted.trim_matches('"')),
        _ => None,
    }
}
