//! Holds the model to what `llc` emitted for `cases.ll`.

use std::sync::Arc;

use super::{AccessRules, Accesses};
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm, Mode};
use ldscope_ir::source::Source;
use ldscope_ir::{AddrSpace, GlobalId, Module};

const CASES: &str = include_str!("cases.ll");

fn cases() -> Module {
    ldscope_ir::syntax::read(&Arc::new(Source::new(CASES.to_owned())), None).unwrap()
}

fn emitted(module: &Module, function: GlobalId, gpu: &str, abi: Abi, llvm: Llvm) -> String {
    let target = AccessRules::new(ldscope_gpu::find(gpu).unwrap(), abi, Mode::Wgp, Rules::of(llvm));
    let accesses = Accesses::of(module, function, target, AddrSpace::LOCAL);
    let mut found = Vec::new();
    for (inst, _) in module.globals[function].body().unwrap().iter() {
        for (is_read, letter) in [(true, 'r'), (false, 'w')] {
            let pieces = accesses.pieces(inst, is_read).unwrap_or_default();
            found.extend(pieces.iter().map(|piece| (letter, piece.bytes)));
        }
    }
    found.sort_unstable();
    let found: Vec<_> = found.iter().map(|(letter, bytes)| format!("{letter}{bytes}")).collect();
    if found.is_empty() { "none".to_owned() } else { found.join(" ") }
}

#[test]
fn each_case_gets_the_accesses_that_llc_emits() {
    let (module, lines) = (cases(), CASES.lines().collect::<Vec<_>>());
    let recorded: Vec<_> = lines.windows(2).filter(|pair| pair[1].starts_with("define")).collect();
    assert_eq!(recorded.len(), module.bodies().count());
    for ((function, _), pair) in module.bodies().zip(recorded) {
        let found = ["gfx942", "gfx1010", "gfx803"]
            .map(|gpu| emitted(&module, function, gpu, Abi::Hsa, Llvm::V22));
        assert_eq!(format!("; {}", found.join(" | ")), pair[0], "{}", pair[1]);
    }
}

#[test]
fn llvm_21_leaves_overlapping_loads_apart() {
    let module = cases();
    let function = module.find(b"overlapping_loads_merge").unwrap();
    assert_eq!(emitted(&module, function, "gfx942", Abi::Hsa, Llvm::V21), "r4 r8 r8");
}

#[test]
fn only_hsa_allows_unaligned_accesses() {
    let module = cases();
    let function = module.find(b"unaligned_halves_merge").unwrap();
    assert_eq!(emitted(&module, function, "gfx942", Abi::Mesa, Llvm::V22), "r2 r2 r2 r2");
}
