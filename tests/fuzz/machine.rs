//! Fuzzes the executor of machine code: any input runs to its end or says why not.
#![no_main]

use ldscope::{Code, Options, RunOptions};
use ldscope_report::report::run::run_machine;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let (mut options, mut run) = (Options::default(), RunOptions::default());
    options.workgroup_size = Some(96);
    run.max_steps = Some(20_000);
    run.kernel = bytes.len().is_multiple_of(2).then(|| "counter".into());
    let Ok(ran) = run_machine(&bytes, false, &options, &run) else { return Corpus::Reject };
    let has_stopped = ran.report.diagnostics.iter().any(|found| found.code == Code::RunIncomplete);
    assert_eq!(ran.report.complete, !has_stopped);
    Corpus::Keep
});
