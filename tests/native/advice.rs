//! Following the advice on occupancy gives what it says, and LLVM's figure is its writer's.

use ldscope::{KernelUsage, Llvm, Options};
use proptest::prelude::*;

/// Each array is a length, a type and an alignment.
fn module(arrays: &[(u64, &str, u32)]) -> String {
    let array = |(n, (length, ty, align)): (usize, &(u64, &str, u32))| {
        format!("@v{n} = addrspace(3) global [{length} x {ty}] poison, align {align}\n")
    };
    let stores: String =
        (0..arrays.len()).map(|n| format!("store i8 0, ptr addrspace(3) @v{n}\n")).collect();
    let kernel = format!(
        r#"define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="256,256" {{ {stores} ret void }}"#
    );
    String::from_iter(arrays.iter().enumerate().map(array)) + &kernel
}

fn usage(ir: &str, llvm: Llvm) -> KernelUsage {
    let mut options = Options::default();
    (options.gpu, options.llvm) = (vec!["gfx942".into()], llvm);
    ldscope::analyze(ir, &options).gpus.remove(0).kernels.remove(0)
}

#[test]
fn a_saving_allows_for_the_padding_that_follows_the_array() {
    // 16,680 bytes are 296 too many for four workgroups, but that would leave 8 bytes of padding.
    let arrays = [(16_000, "i8", 16), (680, "i8", 16)];
    let now = usage(&module(&arrays), Llvm::Auto);
    let (step, cut) = (now.next_step.unwrap(), now.shortening.unwrap());
    assert_eq!((now.lds_bytes, step.save_bytes, step.occupancy), (16_680, 304, 4));
    assert_eq!((&*cut.variable, cut.length, cut.new_length), ("v0", 16_000, 15_696));
    let text = crate::command::ldscope(&["report", "-", "--gpu", "gfx942"], module(&arrays)).stdout;
    assert!(text.contains("(`v0[16000 → 15696]`)"), "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn the_advised_length_reaches_the_step(
        mut arrays in prop::collection::vec(
            (900..2500u64, prop::sample::select(&["i8", "i16", "[3 x i16]", "i32"]), prop::sample::select(&[4u32, 16, 64])),
            2..6,
        ),
    ) {
        let now = usage(&module(&arrays), Llvm::Auto);
        if let (Some(step), Some(cut)) = (now.next_step, now.shortening) {
            let at: usize = cut.variable[1..].parse().unwrap();
            let mut waves = |length| {
                arrays[at].0 = length;
                usage(&module(&arrays), Llvm::Auto).residency.hardware_occupancy
            };
            prop_assert!(waves(cut.new_length) >= step.occupancy);
        }
    }
}

#[test]
fn llvms_occupancy_is_that_of_the_release_that_wrote_the_input() {
    let ir = module(&[(21_800, "i8", 1)]);
    let by_clang = format!("{ir}\n!llvm.ident = !{{!0}}\n!0 = !{{!\"clang version 22.1.0\"}}");
    let figures = |ir, llvm| {
        let usage = usage(ir, llvm);
        (usage.occupancy_llvm, usage.occupancy, usage.residency.hardware_occupancy)
    };
    assert_eq!(figures(&by_clang, Llvm::Auto), (Llvm::V22, 3, 2));
    assert_eq!(figures(&by_clang, Llvm::Main), (Llvm::Main, 2, 2));
    assert_eq!(figures(&ir, Llvm::Auto), (Llvm::Main, 2, 2));
}
