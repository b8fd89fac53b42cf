//! What lets a row of the table state only how it differs from its family.

use super::atomics::Family;
use super::banks::BankRules;
use super::facts::{ByLlvm, Gpu, Lds, Vgprs};
use crate::Llvm;

impl Gpu {
    pub(super) const fn family(self, family: &'static str, generation: u8) -> Self {
        Self { family: Some(family), generation, ..self }
    }

    pub(super) const fn named(self, name: &'static str, subarch: &'static str) -> Self {
        Self { name, subarch, ..self }
    }

    pub(super) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn products(self, products: &'static str) -> Self {
        Self { products, ..self }
    }

    pub(super) const fn since(self, since: Llvm) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn until(self, until: Llvm) -> Self {
        Self { until, ..self }
    }

    pub(super) const fn atomics(self, atomics: Family) -> Self {
        Self { atomics: Some(atomics), ..self }
    }

    pub(super) const fn lacks(self, lacks: &'static str) -> Self {
        Self { lacks, ..self }
    }

    pub(super) const fn banks(self, banks: &'static BankRules) -> Self {
        Self { banks, ..self }
    }

    /// For a processor that LLVM 22 lacks.
    pub(super) const fn new_in(self, since: Llvm) -> Self {
        Self { since, atomics: None, ..self }
    }

    pub(super) const fn lds(self, lds: ByLlvm<Lds>) -> Self {
        Self { lds, ..self }
    }

    pub(super) const fn vgprs(self, vgprs: Vgprs) -> Self {
        Self { vgprs: ByLlvm::always(vgprs), ..self }
    }

    pub(super) const fn fixed_sgprs(mut self, count: u32) -> Self {
        if let Some(sgprs) = &mut self.sgprs {
            sgprs.fixed = Some(count);
        }
        self
    }
}
