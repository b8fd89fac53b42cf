//! How a run is set up, and how it ends early.

use ldscope::{Code, ShapeSource};
use ldscope_report::present::run::headline;

use super::{findings, kernel, line_of, run, verdict};
use crate::command::ldscope;

const FILL: &str = "store i32 %i, ptr addrspace(3) %slot";

fn shape(ir: &str) -> ([u32; 3], ShapeSource) {
    let launch = run(ir, "workgroup_size=").launch.unwrap();
    (launch.workgroup, launch.shape_source)
}

#[test]
fn the_shape_comes_from_the_ir_or_is_a_guess_that_fits() {
    let with = |attribute: &str| {
        kernel("!0 = !{i32 8, i32 4, i32 2}", FILL).replace("%n) {", &format!("%n) {attribute} {{"))
    };
    assert_eq!(shape(&with("!reqd_work_group_size !0")), ([8, 4, 2], ShapeSource::Ir));
    assert_eq!(
        shape(&with("\"amdgpu-flat-work-group-size\"=\"96,96\"")),
        ([96, 1, 1], ShapeSource::Ir)
    );
    assert_eq!(
        shape(&with("\"amdgpu-flat-work-group-size\"=\"1,64\"")),
        ([64, 1, 1], ShapeSource::Guessed)
    );
    assert_eq!(shape(&with("")), ([128, 1, 1], ShapeSource::Guessed));
}

#[test]
fn a_guessed_shape_is_in_the_headline_and_makes_no_error() {
    let report = run(&kernel("", "store i32 %i, ptr addrspace(3) @s"), "workgroup_size=");
    assert_eq!(
        headline(&report),
        "Found 1 possible race in LDS, in a guessed workgroup of 256. It ran 1 of 1 LDS access."
    );
    assert!(!report.has_errors());
}

#[test]
fn tritons_ir_runs_only_at_its_own_wave_size() {
    let triton = "@global_smem = external addrspace(3) global [0 x i8]";
    let ir = kernel(triton, "%all = call i64 @llvm.amdgcn.ballot.i64(i1 true)");
    let report = run(&ir, "gpu=gfx1100,gfx942");
    assert_eq!(report.gpus.iter().map(|gpu| &gpu.gpu).collect::<Vec<_>>(), ["gfx942"]);
    assert_eq!(verdict(&kernel(triton, ""), "gpu=gfx1100,gfx942"), ["warning run-assumption"]);
}

#[test]
fn made_up_integers_shrink_where_the_usual_one_ends_the_run() {
    let body = "%array = alloca [8 x i32], addrspace(5)
        %p = getelementptr i32, ptr addrspace(5) %array, i32 %n
        store i32 0, ptr addrspace(5) %p";
    let report = run(&kernel("", body), "");
    assert!(report.complete);
    assert_eq!(report.launch.unwrap().arguments[2].value, "4");
}

#[test]
fn what_cannot_be_run_ends_the_run_at_its_line_with_the_findings_so_far() {
    let unknown = "%e = call float @llvm.exp2.f32(float 0.3)\n%u = fptoui float %e to i32\n";
    let cases = [
        ("call void @elsewhere() ; here", "has no body"),
        ("%sum = call i32 @_Z3addii(i32 1, i32 2) ; here", "has no body"),
        (
            "%u = call i32 @llvm.amdgcn.add.max.i32(i32 1, i32 2, i32 9, i1 false)
             switch i32 %u, label %on [] ; here\non:",
            "this branch",
        ),
        ("call void asm \"s_setpc_b64 s[0:1]\", \"\"() ; here", "inline assembly"),
        (
            &format!(
                "{unknown}%p = getelementptr i32, ptr addrspace(3) @s, i32 %u\nstore i32 0, ptr addrspace(3) %p ; here"
            ),
            "this address",
        ),
        (&format!("{unknown}switch i32 %u, label %on [] ; here\non:"), "this branch"),
        ("br label %on\non: br label %on ; here\nnever:", "100,000 steps"),
        ("%huge = alloca i8, i64 1099511627776, addrspace(5) ; here", "private memory"),
        (
            "call void @llvm.memset.p1.i64(ptr addrspace(1) %out, i8 0, i64 -1, i1 false) ; here",
            "256 MiB on the global memory",
        ),
        ("call void @forever()", "calls nest"),
        ("call void @llvm.trap() ; here", "traps"),
    ];
    let outside = "declare void @elsewhere()
        declare i32 @_Z3addii(i32, i32)
        define void @forever() { call void @forever()  ret void }";
    for (lines, cause) in cases {
        let ir = kernel(
            outside,
            &format!(
                "store i32 0, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i32 512)\n{lines}"
            ),
        );
        let report = run(&ir, "max_steps=100000");
        let [overrun, stop] = findings(&report)[..] else { panic!("{lines}: {report:#?}") };
        assert_eq!(
            (overrun.code, stop.code, report.complete),
            (Code::LdsOutOfBounds, Code::RunIncomplete, false)
        );
        assert!(stop.message.contains(cause), "{stop}");
        assert_eq!(
            stop.line,
            Some(line_of(
                &ir,
                if ir.contains("; here") { "; here" } else { "define void @forever" }
            ))
        );
        assert!(headline(&report).starts_with("Incomplete: 1 overrun in LDS before"));
    }
}

#[test]
fn a_wait_that_nobody_signals_ends_the_run() {
    let report = run(&kernel("", "call void @llvm.amdgcn.s.barrier.wait(i16 -1)"), "gpu=gfx1201");
    assert!(findings(&report)[0].message.ends_with("waits at a barrier that can never complete"));
    assert!(headline(&report).ends_with("so the rest is unchecked."));
}

#[test]
fn the_command_reads_and_saves_buffers() {
    let folder = tempfile::tempdir().unwrap();
    let [given, saved] =
        ["given", "saved"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&given, [5, 0, 0, 0]).unwrap();
    let ir = kernel(
        "",
        "%v = load i32, ptr addrspace(1) %in\n%r = add i32 %v, %n\nstore i32 %r, ptr addrspace(1) %mine",
    );
    let [buffer, save] = [format!("1=@{given}"), format!("0={saved}")];
    let outcome = ldscope(
        &["run", "-", "--workgroup-size", "2", "--arg", &buffer, "--arg", "2=-7", "--save", &save],
        ir,
    );
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    assert_eq!(std::fs::read(saved).unwrap(), [-2i32; 2].map(i32::to_le_bytes).concat());
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let ir = kernel("define amdgpu_kernel void @other() { ret void }", "");
    for (flags, problem) in [
        ("", "name one of `other` and `k`"),
        ("--kernel x", "no kernel is called `x`"),
        ("--kernel k --arg 3=1", "the kernel takes 3 arguments"),
        ("--kernel k --arg 2=0.5", "argument 2 is `i32`: expected a whole number"),
        ("--kernel k --arg 2=1,5", "expected a whole number"),
        ("--kernel k --arg 2=4294967296", "that fits"),
        ("--kernel k --arg 0=5", "or a file as `@FILE`"),
        ("--kernel k --save 2=file", "argument 2 is no buffer"),
        ("--kernel k --workgroups 0", "a whole number from 1"),
    ] {
        let outcome = ldscope(
            &["run", "-"].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>(),
            &ir,
        );
        assert!(
            outcome.status == 2 && outcome.stderr.contains(problem),
            "{flags}: {}",
            outcome.stderr
        );
    }
}
