//! A run says what it has shown, and no more.

use ldscope::{Argument, Code, Severity};
use ldscope_report::present::run::headline;

use super::faults::{SOUND, exchange, when};
use super::{findings, kernel, options, output, run, verdict};
use crate::command::ldscope;

const NEXT: &str =
    "%p = getelementptr i32, ptr addrspace(3) %slot, i32 1\nstore i32 0, ptr addrspace(3) %p";

#[test]
fn a_guess_does_not_shrink_to_hide_an_overrun() {
    let bounded = |most: u32| {
        kernel("", NEXT)
            .replace("%n) {", &format!("%n) \"amdgpu-flat-work-group-size\"=\"1,{most}\" {{"))
    };
    for (ir, size) in [(bounded(128), 128), (bounded(256), 256), (kernel("", NEXT), 128)] {
        let report = run(&ir, "workgroup_size=");
        assert!(findings(&report).iter().any(|it| it.code == Code::LdsOutOfBounds));
        assert_eq!(report.launch.unwrap().workgroup, [size, 1, 1]);
    }
}

#[test]
fn a_guess_grows_until_the_array_is_filled() {
    let body = "%p = getelementptr i32, ptr addrspace(3) @big, i32 %i
        store i32 0, ptr addrspace(3) %p SYNC
        %v = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @big, i32 1023)
        store i32 %v, ptr addrspace(1) %mine";
    let report =
        run(&kernel("@big = addrspace(3) global [1024 x i32] poison", body), "workgroup_size=");
    assert_eq!(report.launch.unwrap().workgroup, [1024, 1, 1]);
}

#[test]
fn the_headline_says_how_much_ran() {
    let idle = when("never", "eq i32 %i, 200", "store i32 0, ptr addrspace(3) @s SYNC");
    assert_eq!(
        headline(&run(&exchange(&format!("{idle} SYNC"), 64), "")),
        "No race, missing wait, overrun or barrier fault in LDS in this run on made-up data. \
         It ran 2 of 3 LDS accesses and 1 of 2 barriers."
    );
}

#[test]
fn a_finding_names_the_input_that_it_rests_on() {
    let by = |index: &str| {
        let body = format!(
            "%v = load i32, ptr addrspace(1) %in
             %far = add i32 {index}, 128
             %p = getelementptr i32, ptr addrspace(3) @s, i32 %far
             store i32 0, ptr addrspace(3) %p"
        );
        findings(&run(&kernel("", &body), ""))[0].message.clone()
    };
    assert!(by("%n").ends_with("(rests on the made-up value of argument 2, `n`)"));
    assert!(by("%v").ends_with("(rests on the made-up contents of argument 1, `in`)"));
}

#[test]
fn a_kernel_that_cannot_launch_is_an_error() {
    let ir = kernel(
        "@extra = external addrspace(3) global [0 x i32]",
        "store i32 0, ptr addrspace(3) @extra",
    );
    let report = run(&ir, "gpu=gfx942,gfx950 dynamic_lds=70000");
    let [found] = findings(&report)[..] else { panic!("{report:#?}") };
    assert_eq!(
        (found.code, found.severity, &found.gpus[..]),
        (Code::LdsOverLimit, Severity::Error, &["gfx942".into()][..])
    );
    assert!(headline(&report).starts_with("The kernel cannot launch."));
}

#[test]
fn an_access_past_a_given_buffer_is_an_error() {
    let with = |bytes: usize| {
        let (options, mut run) = options("");
        run.give("out", Argument::Bytes(vec![0; bytes]));
        let report =
            ldscope::run(&kernel("", "store i32 1, ptr addrspace(1) %mine"), &options, &run);
        report.diagnostics.iter().map(|it| it.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(with(512), SOUND);
    assert!(with(511)[0].ends_with(
        "error[buffer-out-of-bounds]: work-item 127 writes 4 bytes at offset 508, past the end of the 511 bytes given for argument 0, `out`"
    ));
}

#[test]
fn saving_neither_overwrites_an_input_nor_drops_bytes_silently() {
    let folder = tempfile::tempdir().unwrap();
    let [given, saved] =
        ["given", "saved"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&given, [5; 4]).unwrap();
    let ir = kernel(
        "",
        "%p = getelementptr i32, ptr addrspace(1) %mine, i32 -1\nstore i32 1, ptr addrspace(1) %p",
    );
    let save_to = |file: &str| {
        let [buffer, save] = [format!("1=@{given}"), format!("0={file}")];
        ldscope(&["run", "-", "--workgroup-size", "2", "--arg", &buffer, "--save", &save], &ir)
    };
    assert_eq!(save_to(&given).status, 2);
    assert_eq!(std::fs::read(&given).unwrap(), [5; 4]);
    assert!(save_to(&saved).stdout.contains("saved buffer lacks 4 bytes"));

    std::fs::File::create(&given).unwrap().set_len((256 << 20) + 1).unwrap();
    assert!(save_to(&saved).stderr.contains("limit of 256 MiB of global memory"));
}

#[test]
fn an_incomplete_run_exits_with_3_unless_it_has_an_error() {
    let status = |body: &str| {
        let ir = kernel("", &format!("{body}\ncall void @llvm.trap()"));
        ldscope(&["run", "-", "--workgroup-size", "64"], ir).status
    };
    assert_eq!([status(""), status(&NEXT.replace("i32 1", "i32 99"))], [3, 1]);
}

#[test]
fn a_fault_in_the_users_header_is_reported_there_with_its_call() {
    let debug = "!0 = !DIFile(filename: \"k.hip\", directory: \"/src\")
        !1 = !DIFile(filename: \"tile.h\", directory: \"/src\")
        !2 = distinct !DISubprogram(name: \"k\", file: !0, line: 1)
        !3 = distinct !DISubprogram(name: \"fill\", file: !1, line: 1)
        !4 = !DILocation(line: 9, scope: !2)
        !5 = !DILocation(line: 4, scope: !3, inlinedAt: !4)";
    let report = run(&kernel(debug, &format!("{NEXT}, !dbg !5")), "");
    let (found, source) = (findings(&report)[0], findings(&report)[0].source.clone().unwrap());
    assert_eq!((&*source.file, source.line), ("tile.h", 4));
    assert!(found.help.iter().any(|it| it.contains("`k.hip:9`")), "{found:#?}");
}

#[test]
fn a_private_array_that_llc_moves_to_lds_runs_there() {
    let body = "%pairs = alloca [2 x { i32, i8 }], addrspace(5)
        %j = and i32 %i, 1
        %p = getelementptr inbounds { i32, i8 }, ptr addrspace(5) %pairs, i32 %j
        store i32 %i, ptr addrspace(5) %p
        %v = load i32, ptr addrspace(5) %p
        store i32 %v, ptr addrspace(1) %mine";
    let ir = kernel("", body).replace("%n) {", "%n) \"amdgpu-flat-work-group-size\"=\"1,128\" {");
    assert_eq!(output(&ir, "")[126..128], [126, 127]);
    let report = run(&ir, "");
    assert_eq!((&*report.gpus[0].groups[0].variable, report.gpus[0].ways), ("%pairs", 4));
    assert!(run(&ir, "promote_alloca_to_lds=false").gpus[0].accesses.is_empty());
    assert_eq!(verdict(&ir, ""), SOUND);
}

/// `llc` emits one `ds_write_b64`.
#[test]
fn neighbours_in_such_an_array_merge() {
    let body = "%pairs = alloca [3 x { i32, float }], align 8, addrspace(5)
        %j = urem i32 %i, 3
        %p = getelementptr inbounds { i32, float }, ptr addrspace(5) %pairs, i32 %j
        %q = getelementptr inbounds i8, ptr addrspace(5) %p, i32 4
        store i32 %i, ptr addrspace(5) %p, align 8
        store float 1.0, ptr addrspace(5) %q
        %v = load i32, ptr addrspace(5) %pairs
        store i32 %v, ptr addrspace(1) %mine";
    let ir = kernel("", body).replace("%n) {", "%n) \"amdgpu-flat-work-group-size\"=\"1,128\" {");
    let report = run(&ir, "");
    assert_eq!(Vec::from_iter(report.gpus[0].accesses.iter().map(|it| it.bytes)), [8, 4]);
}

#[test]
fn a_grid_runs_whole_or_one_workgroup_of_it() {
    let body = "%x = call i32 @llvm.amdgcn.workgroup.id.x()
        %y = call i32 @llvm.amdgcn.workgroup.id.y()
        %p = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
        store i32 %n, ptr addrspace(1) %p";
    let with =
        |settings: &str| output(&kernel("", body), &format!("args=n=7 {settings}"))[..5].to_vec();
    assert_eq!(with("grid=2x2"), [7, 7, 7, 7, 0]);
    assert_eq!(with("grid=2x2 workgroup=0,1"), [0, 0, 7, 0, 0]);
    assert!(
        run(&kernel("", body), "grid=2 workgroup=2").diagnostics[0]
            .message
            .contains("outside the grid")
    );
}

#[test]
fn a_size_with_no_shape_is_one_row_unless_the_arrays_call_for_another() {
    let body = "%y = call i32 @llvm.amdgcn.workitem.id.y()
        %p = getelementptr [8 x i32], ptr addrspace(3) @s, i32 %y, i32 %i
        store i32 0, ptr addrspace(3) %p";
    let ir = kernel("", body).replace("[128 x i32]", "[64 x i32]");
    let columns = ir.replace("i32 %y, i32 %i", "i32 %i, i32 %y");
    let shape =
        |ir: &str, size: &str| run(ir, &format!("workgroup_size={size}")).launch.unwrap().workgroup;
    assert_eq!(
        [shape(&ir, "64"), shape(&columns, "64"), shape(&columns, "64x1")],
        [[64, 1, 1], [8, 8, 1], [64, 1, 1]]
    );
}
