//! Fuzzes the readers of compiled code, and the report on whatever they accept.
#![no_main]

use ldscope_builds::{Content, Found, read};
use ldscope_report::render::markdown::markdown;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let file = read("input", bytes, Found::ByName);
    let kernels = match &file.content {
        // IR has a target of its own.
        Content::Ir(_) => return Corpus::Reject,
        Content::Kernels(kernels) => kernels.len(),
        Content::Nothing => {
            assert!(file.problem.is_some(), "a file that gives nothing says why");
            0
        }
        _ => 0,
    };
    let report = ldscope_report::report::builds::merge::report(
        &ldscope_report::report::builds::pairing::gather(vec![file]),
        &ldscope::Options::default(),
    );
    assert!(ldscope_report::report::builds::row::rows(&report).len() <= kernels);
    assert!(!markdown(&report).contains('\x1b'));
    assert_eq!(ldscope::diff(&report, &report).changes, []);
    Corpus::Keep
});
