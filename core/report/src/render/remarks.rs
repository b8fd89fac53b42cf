//! Writes the lines of LLVM's `kernel-resource-usage` remarks that ldscope can know.

use crate::report::model::KernelList;
use crate::report::model::Usage;

use crate::present::figures::gap_label;
use crate::report::builds::row::{Row, rows};
use crate::report::model::Gap;
use ldscope_base::words::{escape, is_invisible, list};

/// One block for each kernel, as `llc` prints it. Among several, a line names each GPU and build.
pub fn remarks(list: &KernelList) -> String {
    let (rows, mut lines) = (rows(list), Vec::new());
    for alike in rows.chunk_by(|a, b| (a.target(), a.listed.build) == (b.target(), b.listed.build))
    {
        if alike.len() < rows.len() {
            let build = alike[0].build_among_others().map(|build| format!(" in {build}"));
            lines.push(format!("; {}{}", alike[0].target(), build.unwrap_or_default()));
        }

        for Row { usage, listed, .. } in alike {
            let place = match listed.definition.as_ref().and_then(|it| it.source.as_ref()) {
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

/// LLVM's lines have no place for a figure's standing, so a comment follows them.
fn caveat(usage: &Usage) -> Option<String> {
    // LLVM's own figure is for a range of workgroup sizes too.
    let gaps = usage.standing.gaps_worth_naming().filter(|&gap| gap != Gap::WorkgroupSize);
    let missing: Vec<_> = gaps.map(gap_label).collect();
    let standing = match usage.occupancy_is_upper_bound() {
        true => "The occupancy is an upper bound",
        false => "These figures are assumed",
    };
    (!missing.is_empty()).then(|| format!("{standing}. Not known: {}.", list(&missing)))
}
