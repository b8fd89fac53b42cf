//! Reads a report that was saved, and gives the kernels that a diff compares.

use ldscope_gpu::Target;
use ldscope_report::report::model as found;
use serde::Deserialize;
use serde::de::Error;

use super::migration::migrate;
use super::report::FORMAT_VERSION;
use super::*;

impl Report {
    /// Reads what `ldscope report --format json` wrote, in this or any earlier release.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format_version: Option<u32>,
        }
        match serde_json::from_str::<Header>(text)?.format_version {
            Some(FORMAT_VERSION) => serde_json::from_str(text),
            Some(version) => {
                Err(Error::custom(format!("it has format {version}, which needs a newer ldscope")))
            }
            None => serde_json::from_value(migrate(serde_json::from_str(text)?)),
        }
    }

    pub(crate) fn kernel_list(&self) -> found::KernelList {
        let mut list = found::KernelList {
            premises: found::Premises { llvm: self.llvm, abi: self.abi, strategy: self.strategy },
            targets: Vec::new(),
            unbuilt: Vec::new(),
            builds: self.builds.iter().map(BuildReport::files).collect(),
            kernels: Vec::new(),
            diagnostics: self.diagnostics.clone(),
        };
        for report in &self.gpus {
            let gpu = match ldscope_gpu::known_gpu(&report.gpu, ldscope_gpu::Llvm::Auto) {
                Ok(gpu) => gpu,
                Err(problem) => {
                    list.diagnostics.push(Diagnostic::error(Code::UnknownGpu, problem));
                    continue;
                }
            };
            let target = Target::new(gpu, self.llvm, self.abi);
            let own = report.kernels.iter().filter(|usage| !usage.is_for_other_gpu);
            list.kernels.extend(own.map(|usage| usage.listed(target)));
            list.targets.push(target);
        }
        list
    }
}

impl BuildReport {
    fn files(&self) -> found::BuildFiles {
        found::BuildFiles {
            name: self.name.clone(),
            files: self.files.clone(),
            ir_file: self.ir_file.clone(),
            ir_digest: self.ir_digest.clone(),
            triton: self.triton.clone(),
        }
    }
}

impl KernelUsage {
    /// With the figures that rows have, and without the explanations.
    fn listed(&self, target: Target) -> found::Listed {
        let fits = self.fits != Some(false);
        let compiled = self.compiled.as_ref().map(|code| found::Compiled {
            target: code.target.clone(),
            vgprs: self.vgprs,
            agprs: self.agprs,
            sgprs: self.sgprs,
            vgpr_spills: self.vgpr_spills,
            sgpr_spills: self.sgpr_spills,
            scratch_bytes: self.scratch_bytes,
            instructions: code.instructions,
            atomics: code.atomics.clone().into(),
            records_dynamic_stack: code.records_dynamic_stack,
            may_hide_launch_lds: code.may_hide_launch_lds,
        });
        let usage = found::Usage {
            name: self.name.clone(),
            target,
            standing: Standings::new(self.standing.gaps.clone(), compiled.is_some(), fits),
            compiled,
            lds_bytes: self.lds_bytes,
            total_bytes: self.total_bytes,
            granulated_lds_size: self.granulated_lds_size,
            encoded_bytes: self.encoded_bytes,
            allocated_bytes: self.allocated_bytes,
            fits,
            occupancy: self.occupancy,
            occupancy_llvm: self.occupancy_llvm,
            is_for_other_gpu: false,
            vgpr_budget: self.vgpr_budget,
            dynamic_stack: self.dynamic_stack,
            atomic_counts: self.atomic_counts,
            recorded: self.recorded,
            residency: self.residency,
            next_step: self.next_step,
            shortening: None,
            other_llvm: Vec::new(),
            other_modes: Vec::new(),
            strategies: Vec::new(),
            private: None,
            ran: self.ran,
        };
        found::Listed { build: self.build.unwrap_or(0), usage, definition: None }
    }
}
