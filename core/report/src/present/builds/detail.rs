//! Kernels in full: what their IR explains, and what their compiled code records.

use crate::report::model::Modules;
use rustc_hash::FxHashSet;

use crate::present::compiled::compiled_code;
use crate::present::document::Document;
use crate::present::{explanations, gpus};
use crate::report::builds::row::Row;
use ldscope_base::words::code;

/// Each of the rows, and with a kernel that has IR the rest of its module's report.
pub(super) fn in_full(document: &mut Document, modules: &Modules, rows: &[Row]) {
    if let Modules::One(module) = modules {
        return explanations(document, module);
    }
    let mut explained = FxHashSet::default();
    for row in rows {
        let module = row.listed.definition.as_ref().and(modules.of_build(row.listed.build));
        match module.zip(row.build().and_then(|build| build.ir_file.as_ref())) {
            Some((module, file)) if explained.insert(row.listed.build) => {
                document.heading(1, format!("Build {}", code(row.build_name())));
                document.paragraph(format!("Lines refer to {}.", code(file)));
                explanations(document, module);
            }
            Some(_) => {}
            None => code_alone(document, row),
        }
    }
}

fn code_alone(document: &mut Document, row: &Row) {
    document.heading(1, format!("Kernel {}", row.subject()));
    gpus::on_gpus(document, &[row.usage], gpus::Encoding::Hidden);
    compiled_code(document, row.usage);
}
