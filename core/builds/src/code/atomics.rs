//! Lists each kernel's atomics by mnemonic and source line.

use std::cell::LazyCell;

use indexmap::IndexMap;
use ldscope_base::limits::MAX_LISTED_ATOMIC_BYTES;
use rustc_hash::FxBuildHasher;

use super::Code;
use super::counts::{Atomic, Survey};
use crate::{AtomicsAlike, CompiledKernel};

/// `kernels` are those of `code`, with their counts.
pub fn list(code: &Code, survey: &mut Survey, kernels: &mut [CompiledKernel]) {
    let (locator, mut spent) = (LazyCell::new(|| code.sources.locator()), 0);
    for (kernel, compiled) in code.module.kernels.iter().zip(kernels) {
        let has_any = compiled.instructions.is_some_and(|it| it.atomics > 0);
        let Some(entry) = code.entry(kernel).filter(|_| has_any) else { continue };
        let mut groups = IndexMap::<_, AtomicsAlike, FxBuildHasher>::default();
        for &Atomic { address, opcode, is_retried } in survey.atomics(&[entry]) {
            if spent > MAX_LISTED_ATOMIC_BYTES {
                break;
            }
            let (mnemonic, lines) = (opcode.name(), locator.at(address));
            let alike = groups.entry((mnemonic, is_retried, lines.clone())).or_insert_with(|| {
                AtomicsAlike { mnemonic: mnemonic.into(), is_cas_loop: is_retried, lines, count: 0 }
            });
            alike.count += 1;
            spent += alike.bytes();
        }
        compiled.atomics = groups.into_values().collect();
    }
}
