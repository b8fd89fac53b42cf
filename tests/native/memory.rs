//! What would not fit in memory is refused before it is made, and no limit stops more than it must.

use ldscope::{Code, Diagnostic, Options, analyze, optimize};
use ldscope_llc::pipeline::Stage;
use ldscope_report::report::analysis::Analysis;

use crate::command::report;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn kernel(name: &str, body: &str) -> String {
    format!("define amdgpu_kernel void @{name}(ptr %p) {{\n{body}ret void\n}}\n")
}

#[track_caller]
fn assert_limit(error: &Diagnostic, words: &str) {
    assert!(error.code == Code::LimitExceeded && error.message.contains(words), "{error}");
}

#[test]
fn a_report_too_large_for_all_gpus_says_how_many_to_choose() {
    let atomics = "atomicrmw fadd ptr %p, float 1.0 monotonic\n".repeat(256);
    let ir = repeated(20, |n| kernel(&format!("{}{n}", "k".repeat(8192)), &atomics));
    let error = &report(&ir, "--gpu all").diagnostics[0];
    assert_limit(error, "1,280 MiB");
    assert_eq!(error.help, ["Choose at most 14 GPUs at a time."]);
}

#[test]
fn a_module_too_heavy_is_refused_in_the_middle_of_one_definition() {
    let ir = format!("!0 = !{{{}}}", repeated(600_000, |n| format!("ptr @g{n}, ")));
    assert_limit(&optimize(&ir, &Options::default()).unwrap_err(), "768 MiB");
}

#[test]
fn a_text_of_too_many_lines_or_bytes_is_refused_unread() {
    let error = |text: String| analyze(&text, &Options::default()).diagnostics.remove(0);
    assert_limit(&error("\n".repeat((1 << 23) + 1)), "8,388,608 lines");
    assert_limit(&error(" ".repeat((256 << 20) + 1)), "256 MiB");
}

#[test]
fn the_limit_on_noalias_lists_stops_only_what_prints_them() {
    let variables = repeated(2900, |n| format!("@v{n} = addrspace(3) global i8 poison\n"));
    let stores = repeated(2900, |n| format!("store i8 0, ptr addrspace(3) @v{n}\n"));
    let (ir, options) = (variables + &kernel("k", &stores), Options::default());
    assert_limit(&optimize(&ir, &options).unwrap_err(), "8,388,608 `!noalias`");

    let analysis = Analysis::new(ir, &options).unwrap();
    let report = ldscope::Report::from(analysis.report(&options).unwrap());
    assert!(!report.has_errors() && report.kernels[0].lds_bytes == 2900);
    assert!(analysis.listing(Stage::LdsLowering, "gfx942").text.contains("8,388,608"));
}

#[test]
fn modules_share_one_limit() {
    let ir = kernel(&"k".repeat(1 << 20), &"atomicrmw add ptr %p, i32 1 monotonic\n".repeat(48));
    let options = Options::from_pairs([("gpu", "gfx942")]).unwrap();
    let files = [("a.ll", ir.as_bytes()), ("b.ll", ir.as_bytes())];
    assert_limit(&ldscope::analyze_files(&files, &options).diagnostics[0], "640 MiB");
}
