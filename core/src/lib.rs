//! Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod given;
mod json;

pub use json::*;
pub use ldscope_exec::options::{Argument, RunOptions};
pub use ldscope_gpu::{Abi, Llvm, Mode, encoding_granule};
use ldscope_ir::{source, syntax};
pub use ldscope_llc::options::{OptionError, Options, Pass, Strategy};
use ldscope_llc::pipeline;
use ldscope_report::report;
pub use report::builds::diff::{Diff, FigureChange, KernelChange, KernelName};
pub use report::builds::row::{Figure, Measure};
pub use report::run::banks::model::*;
pub use report::run::model::*;

use given::Given;
use report::analysis::Analysis;
use report::explain::errors;

/// Explains a module: each kernel's LDS, occupancy and stack, and each atomic, on each GPU.
///
/// It follows `llc`'s pipeline. Wrong options and refused input come back as diagnostics.
///
/// ```
/// let ir = "
///     @tile = addrspace(3) global [8252 x i8] poison
///     define amdgpu_kernel void @k() {
///       store i8 0, ptr addrspace(3) @tile
///       ret void
///     }";
/// let mut options = ldscope::Options::default();
/// options.gpu = vec!["gfx1030".into()];
/// let report = ldscope::analyze(ir, &options);
/// assert_eq!(report.gpus[0].kernels[0].allocated_bytes, 9216);
/// ```
pub fn analyze(ir: &str, options: &Options) -> Report {
    let checked = options.check().map_err(|error| errors::options_error(&error));
    Report::of(
        checked.and_then(|()| Analysis::new(ir.to_owned(), options)?.report(options)),
        options,
    )
}

/// Explains what builds leave behind. Each file is a path and its bytes.
///
/// A file may be IR, assembly, a code object, an offload bundle, a host object, library or program,
/// or a file of Triton's cache. Those of one compile make one entry: explanations from the IR, and
/// figures from the compiled code. Among several files, those of another kind are passed over. A
/// damaged one comes back as a diagnostic.
///
/// ```no_run
/// let files = [("libkernels.so", std::fs::read("libkernels.so")?)];
/// let report = ldscope::analyze_files(&files, &ldscope::Options::default());
/// for gpu in &report.gpus {
///     for kernel in gpu.kernels.iter().filter(|kernel| kernel.vgpr_spills > Some(0)) {
///         println!("{} spills on {}", kernel.name, gpu.gpu);
///     }
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn analyze_files(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: &Options) -> Report {
    let builds = Given::new(files).builds(options);
    Report::of(report::builds::merge::report(&builds, options), options)
}

/// Runs every kernel of some files for its own GPU, and lists what to fix, the worst first.
///
/// It takes what [`analyze_files`] does, and compiles nothing. A source file among them, under the
/// name that debug information gives it, supplies the text of its lines and their comments.
///
/// ```
/// let ir = r#"
///     @slots = addrspace(3) global [64 x i32] poison
///     define amdgpu_kernel void @k() "target-cpu"="gfx942" "amdgpu-flat-work-group-size"="128,128" {
///       %i = call i32 @llvm.amdgcn.workitem.id.x()
///       %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %i
///       store i32 0, ptr addrspace(3) %slot
///       ret void
///     }"#;
/// let found = ldscope::check(&[("k.ll", ir)], &ldscope::Options::default());
/// assert_eq!(found.diagnostics[0].diagnostic.code, ldscope::Code::LdsOutOfBounds);
/// ```
pub fn check(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], options: &Options) -> CheckReport {
    let given = Given::new(files);
    let mut found = match options.check() {
        Ok(()) => report::check::check(&given.builds(options), options, &given),
        Err(error) => errors::options_error(&error).into(),
    };
    found.require_kernels("to check");
    found.allow_by_comments();
    CheckReport::from(&found)
}

/// The kernels whose figures differ between two reports.
pub fn diff(old: &Report, new: &Report) -> Diff {
    report::builds::diff::compare(&old.kernel_list(), &new.kernel_list(), &[], |_| true)
}

/// Runs [`Options::passes`] on a module as LLVM 22's `opt` does, and returns the IR.
///
/// ```
/// let ir = "
///     @tile = addrspace(3) global i32 poison
///     define amdgpu_kernel void @k() {
///       store i32 0, ptr addrspace(3) @tile
///       ret void
///     }";
/// let lowered = ldscope::optimize(ir, &ldscope::Options::default())?;
/// assert!(lowered.contains("@llvm.amdgcn.kernel.k.lds"));
/// # Ok::<(), ldscope::Diagnostic>(())
/// ```
pub fn optimize(ir: &str, options: &Options) -> Result<String, Diagnostic> {
    options.check().map_err(|error| errors::options_error(&error))?;
    let source = std::sync::Arc::new(source::Source::new(ir.to_owned()));
    let mut module =
        syntax::read(&source, None).map_err(|error| errors::input_error(&source, &error))?;
    pipeline::optimize(&mut module, options).map_err(|why| errors::refusal(&module, &why))?;
    syntax::print(&module).map_err(|error| errors::input_error(&source, &error))
}

/// Executes one kernel's workgroup, and reports its races, overruns and bank conflicts.
///
/// Arguments that `run` does not give are made up. Wrong options and refused input come back as
/// diagnostics.
///
/// ```
/// let ir = "
///     @slots = addrspace(3) global [64 x i32] poison
///     define amdgpu_kernel void @k() {
///       %i = call i32 @llvm.amdgcn.workitem.id.x()
///       %slot = getelementptr i32, ptr addrspace(3) @slots, i32 %i
///       store i32 0, ptr addrspace(3) %slot
///       ret void
///     }";
/// let mut options = ldscope::Options::default();
/// options.workgroup_size = Some(128);
/// let report = ldscope::run(ir, &options, &ldscope::RunOptions::default());
/// assert_eq!(report.diagnostics[0].code, ldscope::Code::LdsOutOfBounds);
/// ```
pub fn run(ir: &str, options: &Options, run: &RunOptions) -> RunReport {
    let analysis = Analysis::new(ir.to_owned(), options).map_err(report::run::Refusal::Input);
    analysis.and_then(|it| report::run::run(&it, options, run)).unwrap_or_else(RunReport::from)
}
