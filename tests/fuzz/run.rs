//! Fuzzes the interpreter: any module runs to its end or says why not, and never panics or hangs.
#![no_main]

use ldscope::{Code, Options, RunOptions, run};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|ir: &str| -> Corpus {
    let (mut options, mut run_options) = (Options::default(), RunOptions::default());
    options.gpu = vec![["gfx942", "gfx1100"][ir.len() % 2].into()];
    options.workgroup_size = (!ir.len().is_multiple_of(8)).then_some(96);
    options.asan = ir.len().is_multiple_of(7);
    run_options.max_steps = Some(20_000);
    let report = run(ir, &options, &run_options);
    // Text that does not read would crowd out what reaches the interpreter.
    if report.launch.is_none() {
        assert!(report.has_errors());
        return Corpus::Reject;
    }
    let has_stopped = report.diagnostics.iter().any(|found| found.code == Code::RunIncomplete);
    assert_eq!(report.complete, !has_stopped);
    assert_eq!(
        ldscope_report::present::run::headline(&report).starts_with("Incomplete"),
        has_stopped
    );
    Corpus::Keep
});
