//! The findings on what builds leave behind: a list of every kernel, and each module's own report.

pub use ldscope_builds::{InstructionCounts, TritonLaunch};
use ldscope_gpu::Target;
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Location, ModuleReport, Premises, Usage};

pub struct BuildsReport {
    pub list: KernelList,
    pub modules: Modules,
}

pub enum Modules {
    /// The input is one module, which has every kernel of the list.
    One(Box<ModuleReport>),
    /// For each of the list's builds, if it has IR that could be lowered.
    ByBuild(Vec<Option<ModuleReport>>),
}

impl Modules {
    pub fn of_build(&self, build: u32) -> Option<&ModuleReport> {
        match self {
            Self::One(module) => Some(module),
            Self::ByBuild(modules) => modules[build as usize].as_ref(),
        }
    }

    /// Each with the position of its build.
    pub fn iter_mut(&mut self) -> Vec<(usize, &mut ModuleReport)> {
        match self {
            Self::One(module) => vec![(0, module)],
            Self::ByBuild(modules) => {
                let indexed = modules.iter_mut().enumerate();
                indexed.filter_map(|(at, module)| Some((at, module.as_mut()?))).collect()
            }
        }
    }
}

/// All that tables, filters, gates and diffs need. A saved report gives one too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelList {
    pub premises: Premises,
    /// In the order to report them.
    pub targets: Vec<Target>,
    /// The GPUs that were asked for by name, and for which there is nothing.
    pub unbuilt: Vec<Target>,
    pub builds: Vec<BuildFiles>,
    /// By GPU, and then in the order of the input.
    pub kernels: Vec<Listed>,
    /// Those of every module too.
    pub diagnostics: Vec<Diagnostic>,
}

/// The files of one compile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildFiles {
    /// A short name that no other build of the list has.
    pub name: String,
    pub files: Vec<String>,
    /// The one of them to which lines refer.
    pub ir_file: Option<String>,
    /// A hash of that IR, by which a diff knows that it has not changed.
    pub ir_digest: Option<String>,
    pub triton: Option<TritonLaunch>,
}

/// One kernel on one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    /// A position in [`KernelList::builds`].
    pub build: u32,
    pub usage: Usage,
    /// Absent if its build's IR does not define it.
    pub definition: Option<Location>,
}
