//! Writes the lines of LLVM's `kernel-resource-usage` remarks that ldscope can know.

use rustc_hash::FxHashMap;

use crate::present::figures::gap_label;
use crate::report::builds::row::{Row, rows};
use crate::report::model::{Gap, KernelUsage, Report, SourceLocation};
use ldscope_base::words::{escape, is_invisible, list};

/// One block for each kernel, as `llc` prints it. Among several, a line names each GPU and build.
pub fn remarks(report: &Report) -> String {
    let (rows, mut lines) = (rows(report), Vec::new());
    for alike in rows.chunk_by(|a, b| (a.target(), a.usage.build) == (b.target(), b.usage.build)) {
        if alike.len() < rows.len() {
            let build = alike[0].build_among_others().map(|build| format!(" in {build}"));
            lines.push(format!("; {}{}", alike[0].target(), build.unwrap_or_default()));
        }
        let sources = sources(&alike[0]);
        for Row { usage, .. } in alike {
            let place = match sources.get(usage.name.as_str()) {
                Some(source) => format!("{}:{}:0", source.file, source.line),
                None => "<unknown>:0:0".to_owned(),
            };
            let dynamic_stack = if usage.dynamic_stack { "True" } else { "False" };
            lines.extend([
                format!("remark: {place}: Function Name: {}", usage.name),
                format!("remark: {place}:     Dynamic Stack: {dynamic_stack}"),
                format!("remark: {place}:     Occupancy [waves/SIMD]: {}", usage.occupancy),
                format!("remark: {place}:     LDS Size [bytes/block]: {}", usage.lds_bytes),
            ]);
            lines.extend(caveat(usage).map(|caveat| format!("; {caveat}")));
        }
    }
    lines.iter().map(|line| escape(line, is_invisible) + "\n").collect()
}

/// Where the kernels of a row's module were defined, by symbol.
fn sources<'a>(row: &Row<'a>) -> FxHashMap<&'a str, &'a SourceLocation> {
    let module = row.build().and_then(|build| build.report.as_ref()).unwrap_or(row.report);
    module.kernels.iter().filter_map(|it| Some((it.name.as_str(), it.source.as_ref()?))).collect()
}

/// LLVM's lines have no place for a figure's standing, so a comment follows them.
fn caveat(usage: &KernelUsage) -> Option<String> {
    // LLVM's own figure is for a range of workgroup sizes too.
    let gaps = usage.standing.gaps_worth_naming().filter(|&gap| gap != Gap::WorkgroupSize);
    let missing: Vec<_> = gaps.map(gap_label).collect();
    let standing = match usage.occupancy_is_upper_bound {
        true => "The occupancy is an upper bound",
        false => "These figures are assumed",
    };
    (!missing.is_empty()).then(|| format!("{standing}. Not known: {}.", list(&missing)))
}
