//! What a kernel's compiled code records: registers, spills, scratch and counted instructions.

use super::document::Document;
use crate::report::model::{CompiledAtomic, SourceLocation, Usage};
use ldscope_base::words::{bytes, code, count, escape, list, number};

const MOST_ATOMIC_ROWS: usize = 32;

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
        document.bullet(0, format!("Instructions: {atomics}, {loops} and {cache}.{rest}"));
        list_atomics(document, &compiled.atomics, found.atomics);
    }
}

fn list_atomics(document: &mut Document, atomics: &[CompiledAtomic], all: u32) {
    let shown = &atomics[..atomics.len().min(MOST_ATOMIC_ROWS)];
    let row = |it: &CompiledAtomic| {
        vec![
            code(&it.instruction),
            number(it.count),
            if it.cas_loop { "CAS loop".into() } else { String::new() },
            it.source.as_ref().map(SourceLocation::code).unwrap_or_default(),
        ]
    };
    document.table(&["Atomic", ">Count", "Part of", "Source"], shown.iter().map(row).collect());
    let left_out = all.saturating_sub(shown.iter().map(|it| it.count).sum());
    if left_out > 0 && !shown.is_empty() {
        let more = count(left_out, "more atomic");
        document.paragraph(format!("It has {more}, which `ldscope disassemble` shows."));
    }
}

/// A target ID comes from the file, so it may hold anything.
pub fn target(id: &str) -> String {
    escape(id, |c| !c.is_ascii_alphanumeric() && !":+-".contains(c))
}
