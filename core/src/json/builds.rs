//! Where a report's kernels come from, and what only compiled code tells about them.

use ldscope_report::report::model as found;
use serde::{Deserialize, Serialize};

use super::*;

/// The files of one compile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BuildReport {
    /// A short name that no other build of the report has.
    pub name: String,
    /// Its files' paths.
    pub files: Vec<String>,
    /// The one of them that holds IR, to which lines refer.
    pub ir_file: Option<String>,
    /// A hash of that IR, by which a diff knows that it has not changed.
    pub ir_digest: Option<String>,
    /// How Triton launches it.
    pub triton: Option<TritonLaunch>,
    /// The report on its IR. Absent if it has none that could be lowered, or if the outer report is
    /// that report.
    pub report: Option<Report>,
}

/// What compiled code tells of a kernel, beyond its registers and sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CompiledCode {
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target: String,
    /// Absent where the instructions cannot be read.
    pub instructions: Option<InstructionCounts>,
    /// The atomics among them, by mnemonic and source line. A large library may leave them out.
    #[serde(default)]
    pub atomics: Vec<found::CompiledAtomic>,
    /// False before code object version 5, which does not record a dynamic stack.
    pub records_dynamic_stack: bool,
    /// True if nothing tells whether a launch adds LDS, so that the figures assume it adds none.
    pub may_hide_launch_lds: bool,
}

impl From<found::BuildsReport> for Report {
    fn from(found::BuildsReport { list, modules }: found::BuildsReport) -> Self {
        let modules = match modules {
            found::Modules::One(module) => {
                let builds =
                    list.builds.into_iter().map(|files| BuildReport::new(files, None)).collect();
                return Self { diagnostics: list.diagnostics, builds, ..of_module(*module, 0) };
            }
            found::Modules::ByBuild(modules) => modules,
        };
        let mut report = Self::new(list.premises, &list.targets, list.diagnostics);
        let (mut memories, mut kernels) =
            (WordedMemories::default(), list.kernels.into_iter().peekable());
        for gpu in &mut report.gpus {
            while let Some(listed) = kernels.next_if(|it| it.usage.gpu() == gpu.gpu) {
                if listed.definition.is_none() {
                    gpu.atomic_counts += listed.usage.atomic_counts;
                }
                gpu.kernels.push(KernelUsage {
                    build: Some(listed.build),
                    ..KernelUsage::new(listed.usage, &mut memories)
                });
            }
        }
        for ((files, module), build) in list.builds.into_iter().zip(modules).zip(0..) {
            let module = module.map(|module| of_module(module, build));
            for own in module.iter().flat_map(|module| &module.gpus) {
                let listed = report.gpus.iter_mut().filter(|gpu| gpu.gpu == own.gpu);
                listed.for_each(|gpu| gpu.atomic_counts += own.atomic_counts);
            }
            report.builds.push(BuildReport::new(files, module));
        }
        report
    }
}

fn of_module(module: found::ModuleReport, build: u32) -> Report {
    let mut report = Report::from(module);
    report
        .gpus
        .iter_mut()
        .flat_map(|gpu| &mut gpu.kernels)
        .for_each(|usage| usage.build = Some(build));
    report
}

impl BuildReport {
    fn new(
        found::BuildFiles { name, files, ir_file, ir_digest, triton }: found::BuildFiles,
        report: Option<Report>,
    ) -> Self {
        Self { name, files, ir_file, ir_digest, triton, report }
    }
}
