//! What a call may do to memory, by its own attributes and its callee's.

use crate::ir::{Body, Effect, InstId, Module, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    pub reads: bool,
    pub writes: bool,
}

impl MemoryEffects {
    const NONE: Self = Self { reads: false, writes: false };
    const ANY: Self = Self { reads: true, writes: true };

    /// `call` must be a call.
    pub fn of_call(module: &Module, body: &Body, call: InstId) -> Self {
        let site = body.call(call).expect("only calls are asked about");
        // A bundle may stand for any access, whatever the callee promises.
        let has_bundle =
            site.bundles.iter().any(|bundle| module.text(bundle.tag) != "\"convergencectrl\"");
        let callee = module.callee(body, call).filter(|_| !has_bundle);
        let there = match callee.map(|callee| &module.globals[callee]) {
            None => Self::ANY,
            Some(callee) => match callee.intrinsic().map(|intrinsic| intrinsic.effect()) {
                Some(Effect::Pure) => Self::NONE,
                Some(_) => Self::ANY,
                None => Self::declared(module, callee.attrs()),
            },
        };
        let here = Self::declared(module, site.attrs);
        Self { reads: here.reads && there.reads, writes: here.writes && there.writes }
    }

    pub fn touches_memory(self) -> bool {
        self.reads || self.writes
    }

    /// What one list of attributes allows.
    pub fn declared(module: &Module, attrs: Text) -> Self {
        match module.attribute_arguments(attrs, "memory") {
            Some(list) => Self { reads: list.contains("read"), writes: list.contains("write") },
            None if module.has_attribute(attrs, "readnone") => Self::NONE,
            None => Self {
                reads: !module.has_attribute(attrs, "writeonly"),
                writes: !module.has_attribute(attrs, "readonly"),
            },
        }
    }
}

/// Whether a call to an ordinary function matters only for its result.
pub fn is_removable(module: &Module, body: &Body, call: InstId) -> bool {
    let callee = module.callee(body, call).map(|callee| module.globals[callee].attrs());
    let lists = [body.call(call).map(|site| site.attrs), callee];
    let has = |keyword| lists.iter().flatten().any(|&list| module.has_attribute(list, keyword));
    has("willreturn") && has("nounwind") && !MemoryEffects::of_call(module, body, call).writes
}
