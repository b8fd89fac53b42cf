//! The IR after each pass, and the LLVM commands that give the same.

use super::analysis::Analysis;
use ldscope_gpu::GPUS;
use ldscope_gpu::{Abi, Llvm, Mode};
use ldscope_ir::listing::Listing;
use ldscope_llc::options::{Options, Pass, Strategy};
use ldscope_llc::pipeline::{OwnGpus, Stage, Stopped};

const WORKGROUP_SIZE: &str = "\"amdgpu-flat-work-group-size\"";

/// Shell commands for a file named `input.ll`. Comments before each say what it cannot reproduce.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commands {
    pub opt: String,
    pub llc: String,
}

impl Analysis {
    /// The stages that apply to this module, in order.
    pub fn stages(&self) -> Vec<Stage> {
        self.compilation.stages()
    }

    /// The IR after `stage`, aligned with the input. Only the last stages depend on `gpu`.
    pub fn listing(&self, stage: Stage, gpu: &str) -> Listing {
        match self.compilation.module_after(stage, ldscope_gpu::find(gpu).unwrap_or(&GPUS[0])) {
            Ok(module) | Err(Stopped { module, .. }) => Listing::of(&module),
        }
    }

    /// The commands that give the IR after `last`, and the figures for `gpu`.
    pub fn commands(&self, options: &Options, gpu: &str, last: Stage) -> Commands {
        // An older release may not parse the input.
        let followed = self.compilation.settings.rules.llvm;
        let followed = self.release.writer().map_or(followed, |it| it.max(followed));
        let (input, flags) = (self.input_command(options, gpu), self.flags(options, gpu));
        let steps = self.opt_steps(last).into_iter();
        let steps: String =
            steps.map(|step| format!(" | {} -S {flags} {step}", tool("opt", followed))).collect();
        let mut opt = self.comments(followed);
        if llvm_passes(last).is_none() {
            opt += "# No pass of LLVM's stops at this stage, so this prints the IR before it.\n";
        }

        let release = if options.llvm == Llvm::Auto { followed } else { options.llvm };
        let mut llc = self.comments(release);
        if options.dynamic_lds.is_some() {
            llc +=
                "# llc does not count launch-time LDS, so its size and occupancy leave that out.\n";
        }
        if options.workgroup_size.is_some() && self.has_private_arrays() {
            llc += "# llc's occupancy is for the workgroup sizes that the kernel declares, not for yours.\n";
        }
        if [options.vgprs, options.agprs, options.sgprs].iter().any(Option::is_some) {
            llc += "# llc counts the registers that it allocates, not those that you gave.\n";
        }
        let remarks = "-pass-remarks-analysis=kernel-resource-usage";
        Commands {
            opt: format!("{opt}{input}{steps}"),
            llc: format!("{llc}{input} | {} {flags} {remarks}", tool("llc", release)),
        }
    }

    /// A launch's size cannot stand in for the declared one then: that decides where they go.
    fn has_private_arrays(&self) -> bool {
        self.stages().contains(&Stage::Promotion)
    }

    /// Prints the input, with the attributes that would win over the flags put right.
    fn input_command(&self, options: &Options, gpu: &str) -> String {
        let mut edits = Vec::new();
        if OwnGpus::of(&self.compilation.input, Llvm::Auto).gpus.iter().any(|own| own.name != gpu) {
            edits.push(format!(r#"s/"target-cpu"="[^"]*"/"target-cpu"="{gpu}"/"#));
            edits.push(r#"s/"target-features"="[^"]*"/"target-features"=""/"#.to_owned());
        }
        if let Some(size) = options.workgroup_size.filter(|_| !self.has_private_arrays()) {
            let attribute = format!("{WORKGROUP_SIZE}=\"{size},{size}\"");
            edits.push(format!(r#"s/{WORKGROUP_SIZE}="[^"]*"/{attribute}/"#));
            edits.push(format!(
                r"/^define .*amdgpu_kernel /s/.*\)( (local_)?unnamed_addr)?/& {attribute}/"
            ));
        }
        match edits.is_empty() {
            true => "cat input.ll".to_owned(),
            false => format!("sed -E '{}' input.ll", edits.join("; ")),
        }
    }

    /// The passes up to `last`, as the arguments of one run of `opt` after another.
    fn opt_steps(&self, last: Stage) -> Vec<String> {
        let mut stages = self.stages();
        stages.truncate(stages.iter().position(|&stage| stage == last).map_or(0, |at| at + 1));
        let passes: Vec<_> = stages.into_iter().filter_map(llvm_passes).collect();
        // Under `-passes`, `opt` expands no atomic in an `optnone` function, though `llc` does.
        let has_optnone = self.compilation.input.source.text().contains("optnone");
        let runs_alone = |pass: &&str| has_optnone && *pass == Pass::AtomicExpand.name();
        let step = |passes: &[&str]| {
            let prefix = if runs_alone(&passes[0]) { "-" } else { "-passes=" };
            let passes = passes.join(",");
            let quote = if passes.contains('(') { "'" } else { "" };
            format!("{prefix}{quote}{passes}{quote}")
        };
        passes.chunk_by(|a, b| !runs_alone(a) && !runs_alone(b)).map(step).collect()
    }

    fn flags(&self, options: &Options, gpu: &str) -> String {
        let system = match self.compilation.abi() {
            Abi::Hsa => "amd-amdhsa",
            Abi::Mesa => "mesa-mesa3d",
            Abi::Pal => "amd-amdpal",
        };
        let mut flags = format!("-mtriple=amdgcn-{system} -mcpu={gpu}");
        let has_choice = ldscope_gpu::find(gpu).is_some_and(|gpu| gpu.has_wgp);
        if let Some(size) = options.wave_size.filter(|_| has_choice) {
            let other = if size == 32 { 64 } else { 32 };
            flags += &format!(" -mattr=-wavefrontsize{other},+wavefrontsize{size}");
        }
        if let Some(mode) = options.mode.filter(|_| has_choice) {
            flags += if mode == Mode::Cu { " -mattr=+cumode" } else { " -mattr=-cumode" };
        }
        let settings = &self.compilation.settings;
        if settings.strategy != Strategy::Hybrid {
            flags += &format!(" -amdgpu-lower-module-lds-strategy={}", settings.strategy);
        }
        if !settings.asan_checks {
            flags += " -amdgpu-asan-instrument-lds=false";
        }
        if !options.promote_alloca_to_lds {
            flags += " -disable-promote-alloca-to-lds";
        }
        flags
    }

    fn comments(&self, release: Llvm) -> String {
        let mut comments = format!("# With LLVM {release}.\n");
        if self.compilation.asan_was_forced {
            comments += "# First add sanitize_address to the kernels, and the module flag nosanitize_address.\n";
        }
        comments
    }
}

/// The passes of LLVM's that do what a stage does, including those that `ldscope opt` does not take.
fn llvm_passes(stage: Stage) -> Option<&'static str> {
    match stage {
        Stage::Inlining => Some("amdgpu-always-inline,always-inline"),
        Stage::Promotion => Some("function(amdgpu-promote-alloca)"),
        _ => stage.pass().map(Pass::name),
    }
}

/// A tool's name in LLVM's packages. The development branch has none.
fn tool(name: &str, release: Llvm) -> String {
    if release == Llvm::Main { name.to_owned() } else { format!("{name}-{release}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(attributes: &str, settings: &[(&str, &str)], last: Stage) -> Commands {
        let ir = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %p) {attributes} {{
               atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
               ret void
             }}"
        );
        let mut options = Options::default();
        for (name, value) in settings {
            options.set(name, value).unwrap();
        }
        Analysis::new(ir, &options).unwrap().commands(&options, "gfx942", last)
    }

    #[test]
    fn opt_stops_at_the_stage_in_view_and_names_its_release() {
        assert_eq!(
            commands("", &[("llvm", "20")], Stage::LdsLowering).opt,
            "# With LLVM 20.\ncat input.ll | \
             opt-20 -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=amdgpu-lower-module-lds"
        );
    }

    #[test]
    fn atomics_are_expanded_under_optnone_too() {
        let last = Stage::AtomicExpansion;
        assert!(commands("", &[], last).opt.ends_with("-lds,atomic-expand"));
        assert!(commands("noinline optnone", &[], last).opt.ends_with("gfx942 -atomic-expand"));
    }

    #[test]
    fn private_arrays_are_placed_by_the_declared_workgroup_size() {
        let ir = "define amdgpu_kernel void @k(i32 %i) {
                    %array = alloca [64 x i32], addrspace(5)
                    %slot = getelementptr i32, ptr addrspace(5) %array, i32 %i
                    store i32 0, ptr addrspace(5) %slot
                    ret void
                  }";
        let options = Options::from_pairs([("workgroup_size", "64")]).unwrap();
        let analysis = Analysis::new(ir.to_owned(), &options).unwrap();
        let Commands { opt, llc } = analysis.commands(&options, "gfx1100", Stage::Promotion);
        assert!(opt.ends_with(",function(amdgpu-promote-alloca)'"), "{opt}");
        assert!(!llc.contains("64,64") && llc.contains("not for yours"), "{llc}");
    }

    #[test]
    fn a_launch_is_written_into_the_ir_or_said_to_be_left_out() {
        let settings = [("workgroup-size", "256"), ("dynamic-lds", "1k")];
        let llc = commands(r#""target-cpu"="gfx90a""#, &settings, Stage::LdsLowering).llc;
        for part in [r#"size"="256,256""#, r#""target-cpu"="gfx942""#, "not count launch-time"] {
            assert!(llc.contains(part), "{llc}");
        }
    }
}
