//! What a kernel's compiled code records: registers, spills, scratch and counted instructions.

use super::document::Document;
use crate::report::model::Usage;
use ldscope_base::words::{bytes, count, escape, list};

/// What the compiler recorded about one kernel; nothing, without compiled code.
pub fn compiled_code(document: &mut Document, usage: &Usage) {
    let Some(compiled) = &usage.compiled else { return };
    document.heading(2, format!("As compiled for {}", target(&compiled.target)));
    let agprs = match compiled.agprs {
        Some(agprs @ 1..) => format!(", with {}", count(agprs, "AGPR")),
        _ => String::new(),
    };
    let [vgprs, sgprs] = [(compiled.vgprs, "VGPR"), (compiled.sgprs, "SGPR")]
        .map(|(used, kind)| count(used.unwrap_or(0), kind));
    document.bullet(0, format!("Registers: {vgprs}{agprs}; {sgprs}."));

    let spills = [(compiled.vgpr_spills, "VGPR"), (compiled.sgpr_spills, "SGPR")].into_iter();
    let spills =
        spills.filter_map(|(spilled, kind)| Some(count(spilled.filter(|&n| n > 0)?, kind)));
    let spills = list(&spills.collect::<Vec<_>>());
    let spills = match compiled.vgpr_spills {
        None => "not recorded",
        Some(_) if spills.is_empty() => "none",
        Some(_) => &spills,
    };
    document.bullet(0, format!("Spills: {spills}."));

    let stack = match (usage.dynamic_stack, compiled.records_dynamic_stack) {
        (true, _) => ", and a dynamic stack",
        (false, true) => "",
        (false, false) => "; this version of code object does not record a dynamic stack",
    };
    let scratch = bytes(compiled.scratch_bytes.unwrap_or(0));
    document.bullet(0, format!("Scratch: {scratch} for each work-item{stack}."));

    if let Some(found) = compiled.instructions {
        let atomics = count(found.atomics, "atomic");
        let loops = count(found.cas_loops, "CAS loop");
        let cache = count(found.cache_operations, "cache operation");
        let rest = if found.partial { " It also calls code that is not there." } else { "" };
        document.bullet(0, format!("In the assembly: {atomics}, {loops} and {cache}.{rest}"));
    }
}

/// A target ID comes from the file, so it may hold anything.
pub fn target(id: &str) -> String {
    escape(id, |c| !c.is_ascii_alphanumeric() && !":+-".contains(c))
}
