//! Fuzzes the parser and, with `LDSCOPE_FUZZ_PASSES` set, the passes and the report.
#![no_main]

#[path = "../native/invariants.rs"]
mod invariants;

use ldscope::{Options, Strategy};
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|ir: &str| -> Corpus {
    if std::env::var_os("LDSCOPE_FUZZ_PASSES").is_none() {
        invariants::check_reading(ir);
        return Corpus::Keep;
    }
    // Text that does not read would crowd out what reaches the passes.
    let mut options = Options::default();
    options.passes.clear();
    if ldscope::optimize(ir, &options).is_err() {
        return Corpus::Reject;
    }
    options.gpu = vec!["gfx90a".into(), "gfx1100".into()];
    (options.strategy, options.asan) = (Strategy::ALL[ir.len() % 4], ir.len().is_multiple_of(3));
    invariants::check_passes(ir, &options);
    Corpus::Keep
});
