//! Sets of constants, closed downwards over operands or upwards over users.

use cranelift_entity::EntityRef;

use crate::ir::{ConstId, GlobalId, Module};

/// A byte for each constant: tables have hundreds of thousands of entries, and bits cost more.
#[derive(Debug)]
pub struct ConstSet(Vec<bool>);

impl ConstSet {
    pub fn new(module: &Module) -> Self {
        Self(vec![false; module.consts.count()])
    }

    /// The addresses of these globals, and every constant built from one of them.
    pub fn mentioning(module: &Module, globals: impl IntoIterator<Item = GlobalId>) -> Self {
        let mut set = Self::new(module);
        set.extend(globals.into_iter().map(|global| module.globals[global].address));
        for (id, constant) in module.consts.iter() {
            set.0[id.index()] |= constant.operands().iter().any(|&operand| set.contains(operand));
        }
        set
    }

    /// The operands of every instruction.
    pub fn in_bodies(module: &Module) -> Self {
        let mut set = Self::new(module);
        for (_, body) in module.bodies() {
            set.extend(body.constants());
        }
        set
    }

    /// All that these constants and the globals' definitions keep alive. Metadata does not count.
    pub fn live(mut self, module: &Module) -> Self {
        self.0.resize(module.consts.count(), false);
        for (_, global) in module.live_globals() {
            self.extend(global.constants().iter().copied());
        }
        self.with_operands(module)
    }

    pub(crate) fn with_operands(mut self, module: &Module) -> Self {
        for (id, constant) in module.consts.iter().rev() {
            if self.contains(id) {
                self.extend(constant.operands().iter().copied());
            }
        }
        self
    }

    /// False for a constant that is newer than the set.
    #[inline]
    pub fn contains(&self, constant: ConstId) -> bool {
        self.0.get(constant.index()) == Some(&true)
    }

    #[inline]
    pub fn extend(&mut self, constants: impl IntoIterator<Item = ConstId>) {
        let members = &mut self.0[..];
        constants.into_iter().for_each(|constant| members[constant.index()] = true);
    }
}
