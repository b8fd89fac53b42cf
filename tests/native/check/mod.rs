//! `ldscope check`: its list, its formats, and the findings that a project allows.

mod figures;
#[cfg(unix)]
mod source;

use std::fs;

use ldscope::{CheckReport, Code, Options};
use serde_json::Value;

use crate::command::{Outcome, ldscope};

const IR: &str = include_str!("kernels.ll");
const SOURCE: &str = include_str!("kernels.cl");
const KERNELS: &str = "native/check/kernels.ll";

fn run(arguments: &str) -> Outcome {
    ldscope(&Vec::from_iter(["check"].into_iter().chain(arguments.split_whitespace())), "")
}

pub fn check(arguments: &str) -> CheckReport {
    let outcome = run(&format!("--format json {arguments}"));
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

fn codes(report: &CheckReport) -> Vec<Code> {
    report.diagnostics.iter().map(|it| it.diagnostic.code).collect()
}

#[test]
fn findings_come_worst_first_on_their_source_lines() {
    let report = check(KERNELS);
    assert_eq!(codes(&report), [Code::LdsRace, Code::CasLoop, Code::LdsBankConflict]);
    let lines = report.diagnostics.iter().map(|it| it.diagnostic.source.as_ref().unwrap().line);
    assert_eq!(Vec::from_iter(lines), [4, 13, 9]);
    assert_eq!(report.diagnostics[1].text.as_deref(), Some("  atomic_fetch_sub(out, 1.0f);"));
    assert!(report.complete && report.kernels.len() == 3);

    let text = run(KERNELS).stdout;
    for quoted in ["--> native/check/kernels.cl:4:3", "slots[get_local_id(0)] = get_local_id(0);"] {
        assert!(text.contains(quoted), "{text}");
    }
}

#[test]
fn the_command_of_a_fault_shows_it_again() {
    let command = check(KERNELS).diagnostics.remove(0).repeat.unwrap();
    let outcome = ldscope(&Vec::from_iter(command.split(' ').skip(1)), "");
    assert!(outcome.stdout.contains("error[lds-race]"), "{command}: {}", outcome.stderr);
}

#[test]
fn one_line_is_one_finding_on_any_number_of_gpus() {
    let report = check(&format!("{KERNELS} --kernel flip --gpu gfx90a,gfx942"));
    assert_eq!(codes(&report), [Code::LdsRace]);
    assert_eq!(report.diagnostics[0].kernels, [0, 1]);
}

#[test]
fn the_status_tells_errors_from_warnings_and_from_an_unfinished_run() {
    let status = |flags: &str| run(&format!("{KERNELS} {flags}")).status;
    let flags = ["", "--kernel column", "--kernel column --deny-warnings", "--kernel nobody"];
    assert_eq!(flags.map(status), [1, 0, 1, 2]);

    let ir = "declare void @elsewhere(ptr addrspace(3))
        @word = addrspace(3) global i32 poison
        define amdgpu_kernel void @stuck() { call void @elsewhere(ptr addrspace(3) @word)  ret void }
        define amdgpu_kernel void @fine() { ret void }";
    let outcome = ldscope(&["check", "-", "--gpu", "gfx942"], ir);
    assert_eq!(outcome.status, 3);
    assert!(
        outcome.stdout.starts_with("Checked 2 kernels for gfx942: nothing to fix in what ran.")
    );
    assert!(outcome.stdout.contains("The rest of `stuck`"), "{}", outcome.stdout);
}

#[test]
fn the_kernel_that_llc_adds_for_constructors_is_not_the_users() {
    let ir = "@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }]
          [{ i32, ptr, ptr } { i32 1, ptr @set_up, ptr null }]
        define void @set_up() { ret void }
        define amdgpu_kernel void @fine() { ret void }";
    let outcome = ldscope(&["check", "-", "--gpu", "gfx942"], ir);
    assert!(
        outcome.status == 0 && outcome.stdout.starts_with("Checked 1 kernel"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn a_damaged_file_is_named_and_the_rest_is_checked() {
    let report = check(&format!("builds/cut-short.hsaco {KERNELS}"));
    assert_eq!(codes(&report)[..2], [Code::UnreadableFile, Code::LdsRace]);
    assert!(!report.complete);
}

#[test]
fn input_without_a_kernel_does_not_pass() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&folder.path().display().to_string()).status, 1);
    assert_eq!(run("builds/hip --gpu gfx1100").status, 1);
}

#[test]
fn a_comment_on_either_line_allows_its_own_codes() {
    let with = |line: &str, comment: &str| {
        let source = SOURCE.replace(line, &format!("{line} // {comment}")).replace('\n', "\r\n");
        let report = ldscope::check(&[("k.ll", IR), ("kernels.cl", &source)], &Options::default());
        (codes(&report).contains(&Code::LdsRace), report.allowed)
    };
    assert_eq!(with("= get_local_id(0);", "ldscope: allow(cas-loop, lds-race)"), (false, 1));
    assert_eq!(with("127 - get_local_id(0)];", "ldscope: allow(lds-race)"), (false, 1));
    assert_eq!(with("127 - get_local_id(0)];", "ldscope: allow(cas-loop)"), (true, 0));
}

#[test]
fn a_baseline_outlasts_moved_lines_and_allows_nothing_new() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().display().to_string();
    let write = |ir: &str, source: &str| {
        fs::write(format!("{home}/k.ll"), ir.replace("native/check", &home)).unwrap();
        fs::write(format!("{home}/kernels.cl"), source).unwrap();
    };
    write(IR, SOURCE);
    assert_eq!(run(&format!("{home}/k.ll --kernel flip --save-baseline {home}/b.json")).status, 0);

    let moved = IR.replace("line: 4,", "line: 5,");
    write(&moved, &SOURCE.replace("  out[get", "\n\tout[get"));
    let report = check(&format!("{home}/k.ll --kernel flip --baseline {home}/b.json"));
    assert_eq!((codes(&report), report.allowed), (vec![], 1));
    let report = check(&format!("{home}/k.ll --baseline {home}/b.json"));
    assert_eq!(codes(&report), [Code::CasLoop, Code::LdsBankConflict]);

    assert_eq!(run(&format!("{home}/k.ll --save-baseline {home}/k.ll")).stdout, "");
    assert!(fs::read_to_string(format!("{home}/k.ll")).unwrap().contains("@flip"));
    fs::write(format!("{home}/b.json"), r#"{"ldscope_baseline": 2}"#).unwrap();
    let refusal = run(&format!("{home}/k.ll --baseline {home}/b.json")).stderr;
    assert!(refusal.contains("its format is 2"), "{refusal}");
}

#[test]
fn each_format_has_the_place_of_a_finding() {
    let written = |format: &str| run(&format!("{KERNELS} --format {format}")).stdout;
    assert!(written("short").starts_with("native/check/kernels.cl:4:3: error: "));
    assert!(written("markdown").starts_with("- error `lds-race` at `native/check/kernels.cl:4`: "));
    let annotation = "::error title=lds-race,file=native/check/kernels.cl,line=4,col=3::";
    assert!(written("github").starts_with(annotation));

    let log: Value = serde_json::from_str(&written("sarif")).unwrap();
    let race = &log["runs"][0]["results"][0];
    assert_eq!([&race["ruleId"], &race["level"]], ["lds-race", "error"]);
    let [own, other] = ["locations", "relatedLocations"].map(|it| &race[it][0]["physicalLocation"]);
    assert_eq!(own["artifactLocation"]["uri"], "native/check/kernels.cl");
    assert_eq!([&own["region"]["startLine"], &other["region"]["startLine"]], [4, 3]);
}

#[test]
fn a_file_name_stays_text_in_an_annotation_and_a_uri() {
    let ir = IR.replace("\"kernels.cl\"", "\"a b,c\\0A::%.cl\"");
    let written = |format| ldscope(&["check", "-", "--format", format], &ir).stdout;
    assert!(written("github").contains(",file=a b%2Cc\\0A%3A%3A%25.cl,line=4,"));
    assert!(written("sarif").contains("\"a%20b%2Cc%0A%3A%3A%25.cl\""));
}

#[test]
fn machine_code_runs_from_inside_a_wheel() {
    // The wheel is a ZIP archive of that one code object.
    let [packed, plain] = ["native/check/kernels.whl", "builds/hip/kernels.hsaco"].map(check);
    assert!(packed.complete && packed.kernels.len() == 4);
    assert_eq!(codes(&packed), codes(&plain));
    assert!(packed.diagnostics[0].repeat.as_ref().unwrap().contains(" native/check/kernels.whl "));
}
