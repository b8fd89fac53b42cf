//! `ldscope run`: the values that it computes, the faults that it finds, and its limits.

mod buffers;
mod claims;
mod faults;
mod lanes;
mod launch;
mod machine;
mod proof;
mod races;
mod search;
mod values;
mod waits;

use ldscope::{Argument, Code, Diagnostic, Options, RunOptions, RunReport, Severity};

const SYNC: &str = "
  fence syncscope(\"workgroup\") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope(\"workgroup\") acquire";

/// `@k(%out, %in, %n)`, in which `%i` is the work-item and `%mine` its word of `%out`. `SYNC` in
/// either text is a fenced barrier, and `@s` has 128 words of LDS.
fn kernel(outside: &str, body: &str) -> String {
    let text = format!(
        "target triple = \"amdgcn-amd-amdhsa\"
@s = addrspace(3) global [128 x i32] poison, align 16
{outside}
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {{
entry:
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %slot = getelementptr i32, ptr addrspace(3) @s, i32 %i
{body}
  ret void
}}
"
    );
    text.replace("SYNC", SYNC)
}

/// `settings` are `name=value` with spaces between, for either kind of options.
fn options(settings: &str) -> (Options, RunOptions) {
    let (mut options, mut run) = (Options::default(), RunOptions::default());
    for setting in "gpu=gfx942 workgroup_size=128".split(' ').chain(settings.split_whitespace()) {
        let (name, value) = setting.split_once('=').unwrap();
        match RunOptions::NAMES.contains(&name) {
            true => run.set(name, value).unwrap(),
            false => options.set(name, value).unwrap(),
        }
    }
    (options, run)
}

fn run(ir: &str, settings: &str) -> RunReport {
    let (options, run) = options(settings);
    ldscope::run(ir, &options, &run)
}

/// What a sound kernel leaves in `%out`, where `%in` holds 0, 1, 2 and so on.
fn output(ir: &str, settings: &str) -> Vec<u32> {
    let (options, mut run) = options(settings);
    run.arguments.insert(0, Argument::Bytes(vec![0; 4096]));
    run.arguments.insert(1, Argument::Bytes((0..1024u32).flat_map(u32::to_le_bytes).collect()));
    run.save = vec![0];
    let report = ldscope::run(ir, &options, &run);
    assert!(report.complete && findings(&report).is_empty(), "{:#?}\n{ir}", report.diagnostics);
    report.buffers[0].1.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn findings(report: &RunReport) -> Vec<&Diagnostic> {
    let is_finding =
        |it: &&Diagnostic| it.code != Code::LdsBankConflict && it.severity != Severity::Note;
    report.diagnostics.iter().filter(is_finding).collect()
}

/// The severity and code of each finding, as in `error lds-race`.
fn verdict(ir: &str, settings: &str) -> Vec<String> {
    findings(&run(ir, settings)).iter().map(|it| format!("{} {}", it.severity, it.code)).collect()
}

fn line_of(ir: &str, text: &str) -> u32 {
    ir.lines().position(|line| line.contains(text)).unwrap() as u32 + 1
}
