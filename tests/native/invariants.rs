//! What must hold for any text at all. The property tests and the fuzzers both call these.

use ldscope::{Options, Pass, optimize};
use ldscope_ir::listing::Listing;
use ldscope_report::present::module_outline;
use ldscope_report::render::markdown;
use ldscope_report::report::analysis::Analysis;

fn with_passes(passes: &[Pass], options: &Options) -> Options {
    let mut options = options.clone();
    options.passes = passes.to_vec();
    options
}

/// The text with every line rebuilt from the IR's fields.
fn reprinted(ir: &str) -> String {
    ldscope::cli::reprint(ir).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

/// Either an error points into the text, or rebuilding it gives text that reads the same.
pub fn check_reading(ir: &str) {
    match optimize(ir, &with_passes(&[], &Options::default())) {
        Err(error) => {
            let lines = 1..=ir.matches(['\n', '\r']).count() as u32 + 1;
            assert!(error.line.is_some_and(|line| lines.contains(&line)), "{error:?}");
        }
        Ok(printed) => {
            let once = reprinted(&printed);
            assert_eq!(reprinted(&once), once);
        }
    }
}

/// Each pass writes text that reads again, and the page's panes show every line once.
pub fn check_passes(ir: &str, options: &Options) {
    for passes in
        [&[Pass::LowerModuleLds][..], &[Pass::SwLowerLds, Pass::LowerModuleLds, Pass::AtomicExpand]]
    {
        if let Ok(output) = optimize(ir, &with_passes(passes, options)) {
            let again = optimize(&output, &with_passes(&[], &Options::default()));
            assert!(again.is_ok(), "{again:?}\n{output}");
        }
    }
    if let Ok(analysis) = Analysis::new(ir.into(), options) {
        if let Ok(report) = analysis.report(options) {
            assert!(!markdown::outline(module_outline(&report, &report.diagnostics)).is_empty());
            assert!(!ldscope::Report::from(report).gpus.is_empty());
        }
        let is_clean = optimize(ir, &with_passes(&[], &Options::default())).is_ok();
        for stage in analysis.stages() {
            let input = ir.replace("\r\n", "\n").replace('\r', "\n");
            check_rows(&input, is_clean, &analysis.listing(stage, "gfx90a"));
        }
    }
}

/// What a paste has around its IR is blank in the listing, though no pass changed it.
fn check_rows(input: &str, is_clean: bool, listing: &Listing) {
    let input = input.strip_prefix('\u{feff}').unwrap_or(input);
    let [before, after] = [input, &listing.text].map(|text| text.split('\n').collect::<Vec<_>>());
    assert!(listing.rows.iter().filter_map(|row| row.before).eq(1..=before.len() as u32));
    assert!(listing.rows.iter().filter_map(|row| row.after).eq(1..=after.len() as u32));
    for row in listing.rows.iter().filter(|row| is_clean && row.step.is_none()) {
        let line = |lines: &[&str], number: Option<u32>| {
            number.map_or("", |number| lines[number as usize - 1]).trim().to_owned()
        };
        assert_eq!(
            line(&before, row.before),
            line(&after, row.after),
            "{row:?} is marked as unchanged\n{}",
            listing.text
        );
    }
}
