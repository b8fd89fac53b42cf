//! Fuzzes the readers of compiled code, and the report on whatever they accept.
#![no_main]

use ldscope_builds::{Content, Found, InMemory, Reader};
use ldscope_report::render::markdown::markdown;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let files = Reader::default().read("input", &bytes, Found::ByName, &InMemory);
    let mut kernels = 0;
    for file in &files {
        match &file.content {
            // IR has a target of its own.
            Content::Ir(_) => return Corpus::Reject,
            Content::Kernels(found) => kernels += found.len(),
            _ => {}
        }
    }
    let tells =
        |file: &ldscope_builds::File| file.content != Content::Nothing || file.problem.is_some();
    assert!(files.iter().any(tells), "a file that gives nothing says why");
    let report = ldscope_report::report::builds::merge::report(
        &ldscope_report::report::builds::pairing::gather(files),
        &ldscope::Options::default(),
    )
    .expect("one file is within the limits");
    assert!(report.list.kernels.len() <= kernels);
    assert!(!markdown(&report).contains('\x1b'));
    let report = report.into();
    assert_eq!(ldscope::diff(&report, &report).changes, []);
    Corpus::Keep
});
