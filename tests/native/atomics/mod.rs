//! Verdicts on atomics, through the public API. Expected instructions were measured with `llc`.

mod advice;
mod cost;
mod releases;
mod summary;

use ldscope::{Atomic, AtomicKind, AtomicOutcome, AtomicVerdict, Code, Options, Report, TextEdit};
use ldscope_report::present::atomics::reason::reason;
use ldscope_report::report::atomics::matrix::{MatrixQuery, MatrixSpace, atomic_matrix};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

const FAMILIES: &str = "gfx600,gfx700,gfx803,gfx900,gfx908,gfx90a,gfx942,gfx950,gfx1010,gfx1030,gfx1100,gfx1200,gfx1250";
const UNSAFE: &str = r#""amdgpu-unsafe-fp-atomics"="true""#;
const COARSE: &str = ", !amdgpu.no.fine.grained.memory !{}";

fn options(gpus: &str) -> Options {
    let mut options = Options::default();
    for flag in format!("gpu {gpus}").split(" --") {
        let (name, value) = flag.split_once(' ').unwrap();
        options.set(name, value).unwrap();
    }
    options
}

fn with_triple(ir: &str) -> String {
    format!("target triple = \"amdgcn-amd-amdhsa\"\n{ir}")
}

fn report(ir: &str, gpus: &str) -> Report {
    ldscope::analyze(&with_triple(ir), &options(gpus))
}

fn atomic(ir: &str, gpus: &str) -> Atomic {
    let report = report(ir, gpus);
    assert_eq!(report.atomics.len(), 1, "{:?}", report.diagnostics);
    report.atomics[0].clone()
}

fn verdict(ir: &str, gpu: &str) -> AtomicVerdict {
    atomic(ir, gpu).verdicts[0].clone()
}

/// A function around `instructions`, with a flat `%p`, a global `%g` and an LDS `%l`.
fn function(instructions: &str, attributes: &str) -> String {
    format!(
        "define void @f(ptr %p, ptr addrspace(1) %g, ptr addrspace(3) %l) {attributes} {{\n{instructions}\nret void\n}}"
    )
}

/// Applies edits made for the text that `report` puts after its one-line header.
fn apply(ir: &str, edits: &[TextEdit]) -> String {
    let mut units: Vec<u16> = ir.encode_utf16().collect();
    let offset = |line: u32, column: u32| {
        let before = ir.split_inclusive('\n').take(line as usize - 2);
        before.map(|line| line.encode_utf16().count()).sum::<usize>() + column as usize - 1
    };
    for edit in edits.iter().rev() {
        units.splice(
            offset(edit.line, edit.column)..offset(edit.end_line, edit.end_column),
            edit.text.encode_utf16(),
        );
    }
    String::from_utf16(&units).unwrap()
}

fn any_atomic() -> impl Strategy<Value = String> {
    let floats = (
        select(&["fadd", "fadd", "fmin", "fmax", "fsub"][..]),
        select(&["float", "double", "half", "<2 x half>", "<2 x bfloat>"][..]),
    );
    let integers = (
        select(&["add", "sub", "or", "umin", "nand", "uinc_wrap", "usub_cond", "usub_sat"][..]),
        select(&["i8", "i32", "i64"][..]),
    );
    let metadata = &[
        COARSE,
        ", !amdgpu.no.remote.memory !0",
        ", !amdgpu.ignore.denormal.mode !0",
        ", !noalias.addrspace !1",
    ][..];
    (
        prop_oneof![floats, integers],
        select(&["ptr", "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(5)", "ptr addrspace(7)"][..]),
        select(&["", "syncscope(\"\")", "syncscope(\"one-as\")", "syncscope(\"agent\")"][..]),
        subsequence(metadata, 0..=2),
        select(&["", UNSAFE, "\"denormal-fp-math\"=\"preserve-sign\""][..]),
        select(&[" ", "\t", "\r\n  "][..]),
        any::<(bool, bool)>(),
    )
        .prop_map(|((op, ty), pointer, scope, metadata, attribute, gap, (used, volatile))| {
            let (volatile, metadata) = (if volatile { "volatile" } else { "" }, metadata.concat());
            let result = if used { "%\"é😀\"" } else { "%v" };
            format!(
                "define {ty} @f({pointer} %\"a, b\", {ty} %v) {attribute} {{\n\
                 %\"é😀\" = atomicrmw {volatile} {op} {pointer}{gap}%\"a, b\", {ty} %v {scope}{gap}seq_cst{metadata} ; note\n\
                 ret {ty} {result}\n}}\n!0 = !{{}}\n!1 = !{{i32 5, i32 6}}\n"
            )
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_offered_fix_gives_a_native_instruction(ir in any_atomic(), llvm in 19..=22) {
        let gpus = if llvm == 22 { FAMILIES.into() } else { FAMILIES.replace(",gfx950", "").replace(",gfx1250", "") };
        for before in atomic(&ir, &format!("{gpus} --llvm {llvm}")).verdicts {
            if before.outcome == AtomicOutcome::CasLoop {
                prop_assert_ne!(before.fix.is_some(), before.reason.contains("No promise helps"));
            }
            for fix in before.fix.iter().chain(&before.other_fixes) {
                let fixed = apply(&ir, &fix.edits);
                for after in atomic(&fixed, &format!("{} --llvm {llvm}", before.gpus.join(","))).verdicts {
                    prop_assert_eq!(after.outcome, AtomicOutcome::Native, "{}", fixed);
                }
            }
        }
    }
}

#[test]
fn a_fix_asks_for_no_more_than_the_gpu_needs() {
    let ir = function("atomicrmw fadd ptr addrspace(1) %g, float 1.0 monotonic", "");
    let titles = |gpu| {
        let verdict = verdict(&ir, gpu);
        Vec::from_iter(verdict.fix.into_iter().chain(verdict.other_fixes).map(|fix| fix.title))
    };
    assert_eq!(
        titles("gfx90a"),
        ["Add `!amdgpu.no.fine.grained.memory` and `!amdgpu.ignore.denormal.mode`"]
    );
    assert_eq!(titles("gfx1100"), ["Add `!amdgpu.no.fine.grained.memory`"]);
    assert_eq!(
        titles("gfx942"),
        [
            "Add `!amdgpu.no.fine.grained.memory`",
            "Add `!amdgpu.no.remote.memory`",
            "Narrow the scope to `agent`"
        ]
    );
    assert!(titles("gfx1030").is_empty());
}

#[test]
fn a_loop_with_no_fix_names_the_gpus_that_have_the_instruction() {
    let ir = function("atomicrmw fadd ptr addrspace(1) %g, double 1.0 monotonic", "");
    let reason = verdict(&ir, "gfx1100").reason;
    assert!(reason.ends_with("gfx90a, gfx942, gfx950 and gfx12.5."), "{reason}");
}

#[test]
fn an_instruction_lost_since_llvm_19_is_a_warning_with_a_fix() {
    let ir = function(
        "atomicrmw fmax ptr addrspace(1) %g, double 1.0 syncscope(\"agent\") monotonic",
        UNSAFE,
    );
    let report = report(&ir, "gfx90a,gfx942");
    let lost = &report.atomics[0].verdicts[0];
    assert_eq!(lost.lost.as_ref().unwrap().instructions, ["global_atomic_max_f64"]);
    assert_eq!(
        verdict(&apply(&ir, &lost.fix.as_ref().unwrap().edits), "gfx90a").instructions,
        ["global_atomic_max_f64"]
    );
    let warnings: Vec<_> = report.diagnostics.iter().map(|d| (d.code, d.gpus.join(","))).collect();
    assert_eq!(warnings, [(Code::AtomicLostInNewerLlvm, "gfx90a".into())]);
}

#[test]
fn the_old_attribute_still_allows_flushed_denormals() {
    let add = format!("atomicrmw fadd ptr addrspace(1) %g, float 1.0 monotonic{COARSE}");
    for gpu in ["gfx908", "gfx90a"] {
        let allowed = verdict(&function(&add, UNSAFE), gpu);
        assert_eq!(allowed.instructions, ["global_atomic_add_f32"]);
        assert!(allowed.reason.contains("amdgpu-unsafe-fp-atomics"), "{}", allowed.reason);
        let refused = verdict(&function(&add, &UNSAFE.replace("true", "false")), gpu);
        assert_eq!(refused.instructions, ["global_atomic_cmpswap"]);
    }
}

#[test]
fn only_preserve_sign_both_ways_counts_as_flushing() {
    let add = format!("atomicrmw fadd ptr addrspace(1) %g, float 1.0 monotonic{COARSE}");
    for (mode, instruction) in [
        ("preserve-sign", "global_atomic_add_f32"),
        ("preserve-sign,", "global_atomic_add_f32"),
        ("preserve-sign,ieee", "global_atomic_cmpswap"),
        ("positive-zero", "global_atomic_cmpswap"),
        ("", "global_atomic_cmpswap"),
    ] {
        let attributes =
            format!(r#""denormal-fp-math-f32"="{mode}" "denormal-fp-math"="preserve-sign""#);
        assert_eq!(
            verdict(&function(&add, &attributes), "gfx90a").instructions,
            [instruction],
            "{mode}"
        );
    }
}

#[test]
fn an_atomic_that_llc_cannot_compile_is_an_error_and_names_no_instruction() {
    for (instruction, gpu) in [
        ("atomicrmw add ptr %p, i32 1 monotonic", "gfx600"),
        ("atomicrmw xchg ptr addrspace(7) null, double 1.0 monotonic", "gfx942"),
        ("atomicrmw usub_sat ptr addrspace(3) %l, i32 1 monotonic", "gfx1100"),
        ("atomicrmw add ptr addrspace(1) %g, i64 1 monotonic, align 4", "gfx942"),
        ("load atomic i128, ptr addrspace(1) %g monotonic, align 16", "gfx942"),
    ] {
        let report = report(&function(instruction, ""), gpu);
        let errors: Vec<_> = report.diagnostics.iter().map(|d| (d.code, d.line)).collect();
        assert_eq!(errors, [(Code::AtomicUnsupported, Some(3))], "{instruction}");
        assert!(report.gpus[0].atomics.iter().all(|atomic| atomic.instructions.is_empty()));
    }
}

#[test]
fn only_llvm_19_follows_a_flat_pointer_to_where_it_leads() {
    let through = |other: &str, volatile: &str| {
        let ir = format!(
            "%a = addrspacecast ptr addrspace(1) %g to ptr\n%b = getelementptr i32, ptr %a, i64 1\n\
             %c = icmp eq ptr %p, null\n%d = select i1 %c, ptr %b, ptr {other}\n\
             atomicrmw {volatile} fadd ptr %d, float 1.0 syncscope(\"agent\") monotonic"
        );
        let ir = function(&ir, UNSAFE);
        assert_eq!(verdict(&ir, "gfx942").instructions, ["flat_atomic_add_f32"]);
        verdict(&ir, "gfx942 --llvm 19").instructions
    };
    assert_eq!(through("%a", ""), ["global_atomic_add_f32"]);
    assert_eq!(through("%p", ""), ["flat_atomic_add_f32"]);
    assert_eq!(through("%a", "volatile"), ["flat_atomic_add_f32"]);
}

#[test]
fn target_features_count_only_for_the_gpu_that_they_were_written_for() {
    let add = format!("atomicrmw fadd ptr addrspace(1) %g, double 1.0 monotonic{COARSE}");
    let outcome = |attributes, gpu| verdict(&function(&add, attributes), gpu).outcome;
    let off = r#""target-cpu"="gfx942" "target-features"="-flat-buffer-global-fadd-f64-inst""#;
    assert_eq!(outcome(off, "gfx942"), AtomicOutcome::CasLoop);
    assert_eq!(outcome(off, "gfx90a"), AtomicOutcome::Native);
    let claimed = r#""target-features"="+flat-buffer-global-fadd-f64-inst""#;
    assert_eq!(outcome(claimed, "gfx1030"), AtomicOutcome::NotModelled);
}

#[test]
fn a_gpu_newer_than_llvm_22_is_not_modelled() {
    let ir = function("atomicrmw add ptr %p, i32 1 monotonic", "");
    assert_eq!(verdict(&ir, "gfx1310").outcome, AtomicOutcome::NotModelled);
}

#[test]
fn only_a_cmpxchg_that_is_retried_is_a_loop() {
    let exchange = |expected: &str, again: &str| {
        let ir = format!(
            "br label %try\ntry:\n%seen = phi i32 [ 0, %0 ], [ %old, %next ]\n\
             %pair = cmpxchg ptr addrspace(1) %g, i32 {expected}, i32 1 monotonic monotonic\n\
             %old = extractvalue {{ i32, i1 }} %pair, 0\n%done = extractvalue {{ i32, i1 }} %pair, 1\n\
             br label %next\nnext:\nbr i1 {again}, label %end, label %try\nend:"
        );
        Vec::from_iter(
            report(&function(&ir, ""), "gfx942").atomics.iter().map(|atomic| atomic.kind),
        )
    };
    assert_eq!(exchange("%seen", "%done"), [AtomicKind::CmpxchgLoop]);
    assert_eq!(exchange("0", "true"), []);
}

#[test]
fn a_cell_of_the_matrix_opens_as_ir_with_the_same_verdict() {
    let query = MatrixQuery {
        space: MatrixSpace::Flat,
        no_fine_grained_memory: true,
        no_private_memory: true,
        result_used: true,
        scope: ldscope_ir::scope::Level::Agent,
        no_remote_memory: false,
        ignore_denormal_mode: false,
    };
    let rows =
        atomic_matrix(&query, &["gfx908", "gfx90a"].map(|name| ldscope_gpu::find(name).unwrap()));
    let row =
        rows.iter().find(|row| row.operation == "fadd" && row.value_type == "double").unwrap();
    assert_eq!(row.cells[0].instructions, ["flat_atomic_cmpswap_x2"]);
    assert_eq!(row.cells[1].instructions, ["flat_atomic_add_f64"]);
    for row in &rows {
        let (opened, cell) = (verdict(row.ir.split_once('\n').unwrap().1, "gfx90a"), &row.cells[1]);
        assert_eq!((opened.outcome, &opened.instructions), (cell.outcome, &cell.instructions));
        assert_eq!(opened.reason, reason(&cell.reason, &["gfx90a"]));
    }
}

#[test]
fn an_atomic_stands_above_its_expansion() {
    use ldscope_llc::pipeline::Stage;
    use ldscope_report::report::analysis::Analysis;
    let ir = "define float @f(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fmax ptr addrspace(1) %p, float %v monotonic
  ret float %old
}";
    let analysis = Analysis::new(ir.into(), &Options::default()).unwrap();
    let rows = analysis.listing(Stage::AtomicExpansion, "gfx942").rows;
    assert_eq!((rows[1].before, rows[1].after), (Some(2), None));
    let expansion: Vec<_> = rows[2..].iter().take_while(|row| row.before.is_none()).collect();
    assert!(expansion.len() > 5 && expansion.iter().all(|row| row.cause == Some(2)), "{rows:?}");
    assert_eq!(rows[2 + expansion.len()].before, Some(3));
}

#[test]
fn the_pane_and_the_report_agree_when_one_atomic_cannot_be_compiled() {
    use ldscope_llc::pipeline::Stage;
    use ldscope_report::report::analysis::Analysis;
    let ir = "define void @f(ptr addrspace(1) %p) {
  %loops = atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
  %fails = atomicrmw nand ptr addrspace(1) %p, i64 1 monotonic, align 4
  %stays = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %later = atomicrmw fsub ptr addrspace(1) %p, float 1.0 monotonic
  ret void
}";
    let mut options = Options::default();
    options.set("gpu", "gfx942").unwrap();
    let analysis = Analysis::new(ir.into(), &options).unwrap();
    let atomics = ldscope::analyze(ir, &options).gpus.remove(0).atomics;
    use AtomicOutcome::{CasLoop, Native, Unsupported};
    assert_eq!(
        Vec::from_iter(atomics.iter().map(|it| it.outcome)),
        [CasLoop, Unsupported, Native, CasLoop]
    );
    let rows = analysis.listing(Stage::AtomicExpansion, "gfx942").rows;
    for atomic in atomics {
        let is_expanded =
            rows.iter().any(|row| row.before.is_none() && row.cause == Some(atomic.line));
        assert_eq!(is_expanded, atomic.cas_loop, "line {}", atomic.line);
    }
    options.set("passes", "atomic-expand").unwrap();
    assert_eq!(ldscope::optimize(ir, &options).unwrap_err().line, Some(3));
}

/// What `opt -passes=atomic-expand` prints for a GPU.
fn expanded(ir: &str, gpu: &str) -> String {
    let mut options = Options::default();
    options.set("gpu", gpu).unwrap();
    options.set("passes", "atomic-expand").unwrap();
    ldscope::optimize(ir, &options).unwrap()
}

#[test]
fn a_strict_function_loops_with_constrained_intrinsics() {
    let ir = function("atomicrmw fsub ptr addrspace(1) %g, float 1.0 monotonic", "strictfp");
    assert!(
        expanded(&ir, "gfx942")
            .contains("call float @llvm.experimental.constrained.fsub.f32(float %loaded")
    );
    assert!(expanded(&ir.replace("strictfp", ""), "gfx942").contains("fsub float %loaded"));
}

#[test]
fn a_private_atomic_becomes_flat_only_where_lanes_share_scratch() {
    let ir = "define void @f(ptr addrspace(5) %s) {\natomicrmw add ptr addrspace(5) %s, i32 1 monotonic\nret void\n}";
    let shared = expanded(ir, "gfx1250");
    assert!(
        shared.contains("%scratch.ascast.1 = addrspacecast ptr addrspace(5) %s to ptr"),
        "{shared}"
    );
    assert!(shared.contains("atomicrmw add ptr %scratch.ascast"), "{shared}");
    assert!(!expanded(ir, "gfx1200").contains("atomicrmw"));
}

#[test]
fn mmra_spreads_to_a_loops_accesses_and_nothing_else() {
    let ir = function("atomicrmw nand ptr addrspace(1) %g, i32 1 monotonic, !mmra !0", "");
    let text = expanded(&format!("{ir}\n!0 = !{{!\"a\", !\"b\"}}"), "gfx942");
    let tagged = text.lines().filter(|line| line.contains("!mmra"));
    assert_eq!(
        Vec::from_iter(tagged.filter_map(|line| line.split_whitespace().nth(2))),
        ["load", "cmpxchg"]
    );
}
