//! The passes that `opt` is told to run, in the order that it is told.

use super::settings::Settings;
use super::stage::{Stage, Tool};
use crate::options::Options;
use crate::passes::{Refusal, asan};
use ldscope_gpu as gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::Module;
use ldscope_ir::syntax;

/// Runs `options.passes` in order. After a refusal the module serves only to look up what it names.
pub fn optimize(module: &mut Module, options: &Options) -> Result<(), Refusal> {
    let settings = Settings::new(options, Rules::for_passes(options.llvm));
    let named =
        options.gpu.first().map(|name| gpu::find_as_typed(name).map_or(&**name, |gpu| gpu.name));
    let tool = Tool::Opt(named.or_else(|| gpu_in_triple(module)));
    syntax::demote_nvvm_kernels(module);
    if settings.force_asan {
        asan::enable(module);
    }
    for &pass in &options.passes {
        let stage = Stage::ALL.into_iter().find(|stage| stage.pass() == Some(pass));
        if let Some(stage) = stage.filter(|stage| stage.applies_to(module)) {
            stage.plan(module, &settings, tool)?.apply(module, &settings)?;
        }
    }
    Ok(())
}

/// From LLVM 23 on, a triple such as `amdgpu9.42-amd-amdhsa` names the GPU.
fn gpu_in_triple(module: &Module) -> Option<&'static str> {
    gpu::find(module.text(module.triple?.0)).map(|gpu| gpu.name)
}
