//! What the page asks about a document.

use ldscope::{OptionError, Options};
use ldscope_gpu::{DEFAULT_GPUS, Target};
use ldscope_llc::pipeline::Stage;
use serde::{Deserialize, Serialize};

use crate::answer::KernelEntry;
use crate::document::Document;

/// The GPU in view when nothing points to another.
pub const USUAL_GPU: &str = "gfx942";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    pub document: Document,
    /// Where the kernel in view stood among the kernels. It finds one that is being renamed.
    pub kernel_place: Option<usize>,
}

impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        self.document.asks_like(&other.document)
    }
}

impl Query {
    /// The options, for the GPUs to show: those chosen, or else `own` and the usual ones, and
    /// always the one in view.
    pub fn options(&self, own: Vec<String>) -> Result<Options, OptionError> {
        let mut options = self.document.settings.options()?;
        let mut probe = Options::default();
        probe.llvm = options.llvm;
        let is_known = |name: &String| {
            probe.gpu = vec![name.clone()];
            probe.check().is_ok()
        };
        if self.document.all_gpus {
            options.gpu = vec!["all".to_owned()];
        } else if options.gpu.is_empty() {
            options.gpu = own;
            options.gpu.retain(|name| !DEFAULT_GPUS.contains(&name.as_str()));
            options.gpu.extend(DEFAULT_GPUS.iter().map(|&name| name.to_owned()));
            options.gpu.retain(is_known);
        }
        let mut with_chosen = options.clone();
        with_chosen.gpu.extend(self.document.gpu.clone());
        Ok(if with_chosen.check().is_ok() { with_chosen } else { options })
    }

    /// The index of the GPU in view: the user's choice, the module's `own`, or a common one.
    pub fn gpu_in_view(&self, targets: &[Target], own: &[String]) -> usize {
        let common = self.document.settings.get("gpu").is_empty();
        let common = common.then_some(USUAL_GPU);
        let chosen = self.document.gpu.iter().chain(own).map(String::as_str);
        let position = |name| targets.iter().position(|target| target.gpu.exact_name() == name);
        chosen.chain(common).find_map(position).unwrap_or(0)
    }

    /// The named kernel, or the one in its place, or else the first of those with the most LDS.
    pub fn kernel_in_view(&self, kernels: &[KernelEntry]) -> Option<usize> {
        let named = kernels.iter().position(|k| Some(&k.name) == self.document.kernel.as_ref());
        let largest = || (0..kernels.len()).rev().max_by_key(|&i| kernels[i].bytes);
        named.or(self.kernel_place.filter(|&place| place < kernels.len())).or_else(largest)
    }

    /// The chosen one of a module's `stages`, or else the last.
    pub fn stage(&self, stages: &[Stage]) -> Option<Stage> {
        let chosen = stages.iter().find(|s| Some(s.name()) == self.document.stage.as_deref());
        chosen.or(stages.last()).copied()
    }

    /// Whether both give the same listing, which is most of a response's size.
    pub fn lists_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.document, &other.document);
        (&a.text, &a.settings, &a.gpu) == (&b.text, &b.settings, &b.gpu)
            && (&a.stage, a.all_gpus, &a.triton) == (&b.stage, b.all_gpus, &b.triton)
    }
}
