//! Sets of constants, closed downwards over operands or upwards over users.

use cranelift_entity::EntitySet;

use crate::ir::{ConstId, GlobalId, Module};

#[derive(Debug)]
pub struct ConstSet(EntitySet<ConstId>);

impl ConstSet {
    pub fn new(module: &Module) -> Self {
        Self(EntitySet::with_capacity(module.consts.count()))
    }

    /// The addresses of these globals, and every constant built from one of them.
    pub fn mentioning(module: &Module, globals: impl IntoIterator<Item = GlobalId>) -> Self {
        let mut set = Self::new(module);
        set.extend(
            globals
                .into_iter()
                .map(|global| module.globals[global].address),
        );
        for (id, constant) in module.consts.iter() {
            if constant
                .operands()
                .iter()
                .any(|&operand| set.contains(operand))
            {
                set.0.insert(id);
            }
        }
        set
    }

    /// The constants that an instruction or a global's definition uses. Metadata does not count.
    pub fn live(module: &Module) -> Self {
        let mut set = Self::new(module);
        for (_, global) in module.live_globals() {
            set.extend(global.constants().iter().copied());
            if let Some(body) = global.body() {
                set.extend(
                    body.order
                        .iter()
                        .flat_map(|&inst| body.operands(inst))
                        .filter_map(|operand| operand.as_const()),
                );
            }
        }
        set.with_operands(module)
    }

    pub fn with_operands(mut self, module: &Module) -> Self {
        for (id, constant) in module.consts.iter().rev() {
            if self.contains(id) {
                self.extend(constant.operands().iter().copied());
            }
        }
        self
    }

    #[inline]
    pub fn contains(&self, constant: ConstId) -> bool {
        self.0.contains(constant)
    }

    #[inline]
    pub fn extend(&mut self, constants: impl IntoIterator<Item = ConstId>) {
        constants
            .into_iter()
            .for_each(|constant| _ = self.0.insert(constant));
    }
}
