//! Which release of LLVM a report follows, and what it says of the others.

use ldscope::{Code, Llvm};

use crate::command::{ldscope, report};

/// `llc` 19 to 21 give `@small` 16,448 bytes, and 22 gives it 64.
const SUBSET: &str = "
    @common = addrspace(3) global [64 x i8] poison
    @big = addrspace(3) global [16384 x i8] poison
    define void @use_common() { store i8 0, ptr addrspace(3) @common  ret void }
    define void @use_both() { store i8 0, ptr addrspace(3) @big  call void @use_common()  ret void }
    define amdgpu_kernel void @small() { call void @use_common()  ret void }
    define amdgpu_kernel void @a() { call void @use_both()  ret void }
    define amdgpu_kernel void @b() { call void @use_both()  ret void }
";

fn written_by(compiler: &str) -> String {
    format!("{SUBSET}!llvm.ident = !{{!0}}\n!0 = !{{!\"{compiler}\"}}")
}

#[test]
fn auto_follows_the_compiler_that_wrote_the_input() {
    for (compiler, llvm, bytes, reason) in [
        ("AMD clang version 18.0.0git (roc-6.3.0)", Llvm::V19, 16448, "these are the nearest"),
        ("AMD clang version 20.0.0git (roc-7.0.0)", Llvm::V20, 16448, "a snapshot of clang 20"),
        ("clang version 21.1.8", Llvm::V21, 16448, "as clang 21 wrote"),
        ("Debian clang version 22.1.8 (1)", Llvm::V22, 64, "as clang 22 wrote"),
        ("clang version 23.1.0", Llvm::V22, 64, "these are the nearest"),
        ("rustc version 1.95.0", Llvm::V22, 64, "an assumption"),
    ] {
        let report = report(&written_by(compiler), "--gpu gfx942");
        let passes = report.passes.unwrap();
        assert_eq!(
            (report.llvm, passes.llvm, report.kernels[0].lds_bytes),
            (Llvm::Main, llvm, bytes)
        );
        assert!(passes.reason.contains(reason), "{compiler}: {}", passes.reason);
    }
}

#[test]
fn a_chosen_release_wins_and_newer_ones_keep_22s_passes() {
    let ir = written_by("clang version 20.1.8");
    for (chosen, passes) in
        [(Llvm::V19, Llvm::V19), (Llvm::V22, Llvm::V22), (Llvm::Main, Llvm::V22)]
    {
        let report = report(&ir, &format!("--gpu gfx942 --llvm {chosen}"));
        assert_eq!((report.llvm, report.passes.unwrap().llvm), (chosen, passes));
    }
}

#[test]
fn a_size_that_another_release_changes_gets_a_warning() {
    for (release, message) in [
        ("22", "`small` has 64 bytes of LDS in LLVM 22, but 16,448 in LLVM 19, 20 and 21"),
        ("20", "`small` has 16,448 bytes of LDS in LLVM 20, but 64 in LLVM 22"),
    ] {
        let found = report(SUBSET, &format!("--gpu gfx942 --llvm {release}")).diagnostics;
        let found: Vec<_> = found.iter().map(|it| (it.code, it.message.as_str())).collect();
        assert_eq!(found, [(Code::ReleaseDiffers, message)]);
    }
}

#[test]
fn opt_stays_with_22_unless_asked() {
    let ir = written_by("clang version 20.1.8");
    let has_table = |flags: &[&str]| {
        let args = [&["opt", "-passes=amdgpu-lower-module-lds", "-"], flags].concat();
        ldscope(&args, &ir).stdout.contains("offset.table")
    };
    assert!(has_table(&[]) && !has_table(&["--llvm=20"]));
}

#[test]
fn a_gpu_that_main_has_dropped_gets_its_last_releases_figures() {
    assert!(report(SUBSET, "--gpu gfx940").gpus[0].measured);
    let refused = ldscope(&["report", "-", "--gpu", "gfx940", "--llvm", "22"], SUBSET);
    assert!(
        refused.stderr.contains("LLVM 22 does not know gfx940; LLVM 20 does"),
        "{}",
        refused.stderr
    );
}
