//! What changes with the release of LLVM.

use ldscope::{AtomicOutcome, Code, Llvm, Options};
use ldscope_llc::pipeline::Stage;
use ldscope_report::report::analysis::Analysis;

use super::{UNSAFE, apply, function, report, verdict};

const MAX: &str = r#"atomicrmw max ptr addrspace(1) %g, i32 1 syncscope("agent") monotonic"#;

#[test]
fn a_lost_instruction_is_a_warning_on_either_side_with_a_fix_that_keeps_it() {
    let ir = function(MAX, "");
    for (llvm, outcome) in [(20, AtomicOutcome::Native), (22, AtomicOutcome::CasLoop)] {
        let report = report(&ir, &format!("gfx90a,gfx942 --llvm {llvm}"));
        let warnings: Vec<_> =
            report.diagnostics.iter().map(|it| (it.code, it.gpus.join(","))).collect();
        assert_eq!(warnings, [(Code::AtomicLostInNewerLlvm, "gfx90a".into())]);
        let before = &report.atomics[0].verdicts[0];
        let lost = before.lost.as_ref().unwrap();
        assert_eq!((before.outcome, lost.last, lost.loop_from), (outcome, Llvm::V21, Llvm::V22));
        let after = verdict(&apply(&ir, &lost.fix.as_ref().unwrap().edits), "gfx90a");
        assert_eq!((&after.instructions, after.lost), (&lost.instructions, None));
    }
}

#[test]
fn the_warning_on_the_old_attribute_is_raised_under_llvm_19_too() {
    let ir = function(&MAX.replace("max", "fmax").replace("i32 1", "double 1.0"), UNSAFE);
    let report = report(&ir, "gfx90a --llvm 19");
    assert_eq!(report.atomics[0].verdicts[0].instructions, ["global_atomic_max_f64"]);
    assert_eq!(report.diagnostics[0].code, Code::AtomicLostInNewerLlvm);
    assert!(report.diagnostics[0].help[0].contains("!amdgpu.no.fine.grained.memory"));
}

#[test]
fn the_attribute_goes_where_a_definition_takes_it() {
    let add = r#"atomicrmw fadd ptr addrspace(1) %g, double 1.0 syncscope("agent") monotonic"#;
    let ir = function(add, "local_unnamed_addr addrspace(0) nounwind align 4");
    let fixed = apply(&ir, &verdict(&ir, "gfx90a --llvm 19").fix.unwrap().edits);
    assert!(fixed.contains(&format!("addrspace(0) {UNSAFE} nounwind")), "{fixed}");
}

#[test]
fn an_operation_newer_than_the_release_does_not_compile() {
    let ir = function("atomicrmw fmaximum ptr addrspace(1) %g, float 1.0 monotonic", "");
    assert_eq!(verdict(&ir, "gfx942 --llvm 20").outcome, AtomicOutcome::Unsupported);
    assert_eq!(verdict(&ir, "gfx942 --llvm 21").outcome, AtomicOutcome::CasLoop);
}

#[test]
fn an_old_intrinsic_has_no_cache_operations_until_it_is_read_as_an_atomicrmw() {
    let ir = function(
        "call float @llvm.amdgcn.global.atomic.fadd.f32.p1.f32(ptr addrspace(1) %g, float 1.0)",
        "",
    );
    let entry = |llvm| report(&ir, &format!("gfx90a --llvm {llvm}")).gpus[0].atomics[0].clone();
    assert_eq!(entry(19).instructions, ["global_atomic_add_f32"]);
    assert!(entry(19).cache_operations.is_empty());
    assert_eq!(entry(20).cache_operations, ["buffer_wbinvl1_vol"]);
}

/// In LDS the add is native on gfx900, and on a flat pointer it is a loop.
#[test]
fn the_pane_and_the_report_both_follow_a_flat_pointer_up_to_llvm_20() {
    let ir = function(
        "%flat = addrspacecast ptr addrspace(3) %l to ptr\natomicrmw fadd ptr %flat, float 1.0 monotonic",
        "",
    );
    for (llvm, is_loop) in [("20", false), ("21", true)] {
        let mut options = Options::default();
        options.set("gpu", "gfx900").unwrap();
        options.set("llvm", llvm).unwrap();
        let analysis = Analysis::new(ir.clone(), &options).unwrap();
        let after = analysis.listing(Stage::AtomicExpansion, "gfx900").text;
        assert_eq!(ldscope::analyze(&ir, &options).gpus[0].atomics[0].cas_loop, is_loop);
        assert_eq!(after.contains("cmpxchg"), is_loop, "{after}");
        assert_eq!(after.contains("atomicrmw fadd ptr addrspace(3)"), !is_loop, "{after}");
    }
}
