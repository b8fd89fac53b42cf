//! Gathers one module's target, descriptors and metadata from its directives.

use ldscope_gpu::{Agprs, Gpu};
use rustc_hash::FxHashMap;

use super::expand::{Stop, no_value};
use super::lines::unquoted;
use super::symbols::{Symbols, Value};
use crate::Problem;
use crate::descriptor::Descriptor;
use crate::metadata::{Metadata, from_yaml, not_hsa};
use crate::module::{Module, gpu_of, pair, target_in};
use ldscope_base::words::code;

pub const TARGET: &str = ".amdgcn_target";
pub const DESCRIPTOR: &str = ".amdhsa_kernel";
const DESCRIPTOR_END: &str = ".end_amdhsa_kernel";

#[derive(Default)]
pub struct Declarations {
    target: Option<String>,
    producer: String,
    metadata: Vec<Metadata>,
    blocks: Vec<Block>,
    is_in_block: bool,
}

/// An `.amdhsa_kernel` block. Its values may rest on symbols that are defined after it.
struct Block {
    kernel: String,
    line: u32,
    /// By their names after `.amdhsa_`, each with its line.
    directives: FxHashMap<String, (u32, Value)>,
}

impl Declarations {
    pub fn names_target(&self) -> bool {
        self.own_target().is_some()
    }

    fn own_target(&self) -> Option<&str> {
        let noted = self.metadata.iter().filter_map(|it| it.target.as_deref());
        self.target.as_deref().into_iter().chain(noted).find_map(target_in)
    }

    /// Whether an `.amdgcn_target` starts another module, and does not just repeat this one's.
    pub fn is_ended_by(&self, id: &str) -> bool {
        self.target.as_ref().is_some_and(|own| own != unquoted(id) || !self.metadata.is_empty())
    }

    pub fn add_metadata(&mut self, yaml: &str) -> Result<(), Problem> {
        self.metadata.push(from_yaml(yaml)?);
        Ok(())
    }

    /// Returns whether the statement is one of its own.
    pub fn take(
        &mut self,
        line: u32,
        word: &str,
        rest: &str,
        symbols: &mut Symbols,
    ) -> Result<bool, Problem> {
        match word {
            TARGET => {
                self.target = Some(unquoted(rest).to_owned());
                if let Some(target) = target_in(unquoted(rest)) {
                    symbols.choose(gpu_of(target));
                }
            }
            ".ident" => self.producer += rest,
            ".amd_kernel_code_t" | ".amdgpu_pal_metadata" => return Err(not_hsa()),
            DESCRIPTOR => {
                let kernel = unquoted(rest).to_owned();
                self.blocks.push(Block { kernel, line, directives: FxHashMap::default() });
                self.is_in_block = true;
            }
            DESCRIPTOR_END => self.is_in_block = false,
            _ => match word.strip_prefix(".amdhsa_").zip(self.blocks.last_mut()) {
                Some((name, block)) if self.is_in_block => {
                    block.directives.insert(name.to_owned(), (line, symbols.capture(rest)));
                }
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    /// `chosen` stands in if the module names no target. The host's module declares nothing.
    pub fn finish(
        self,
        chosen: Option<&str>,
        symbols: &mut Symbols,
    ) -> Result<Option<Module>, Stop> {
        let broken = |message: String| Err(Problem::broken(message).into());
        if self.is_in_block {
            return broken(format!("the assembly is cut short: it has no `{DESCRIPTOR_END}`"));
        }
        if self.blocks.is_empty() && self.metadata.is_empty() {
            return match self.target {
                Some(id) if !id.contains("amdhsa") => Err(not_hsa().into()),
                Some(_) => broken(format!(
                    "the assembly has no `{DESCRIPTOR}` block, which holds the figures; give the \
                     whole file, with its directives"
                )),
                None => Ok(None),
            };
        }
        let Some(target) = self.own_target().or(chosen).map(str::to_owned) else {
            return broken(format!("it has no `{TARGET}`; choose its GPU (`--gpu`)"));
        };
        let gpu = gpu_of(&target);
        symbols.choose(gpu);
        if !self.names_target() {
            self.blocks.iter().try_for_each(|block| block.check_for(gpu))?;
        }

        let recorded = self.metadata.iter().flat_map(|it| it.kernels.iter().flatten());
        let wave_sizes: FxHashMap<_, _> =
            recorded.filter_map(|it| Some((&it.name, it.wave_size?.into()))).collect();
        let mut descriptors = Vec::with_capacity(self.blocks.len());
        for block in self.blocks {
            let wave_size = wave_sizes.get(&block.kernel).copied().unwrap_or(gpu.wave_sizes[0]);
            let descriptor = block.descriptor(&target, wave_size, symbols)?;
            descriptors.push((block.kernel, descriptor));
        }
        let kernels = pair(self.metadata, descriptors)?;
        Ok(Some(Module { target, producer: self.producer, kernels }))
    }
}

impl Block {
    /// The assembler takes some directives on some GPUs only.
    fn check_for(&self, gpu: &Gpu) -> Result<(), Stop> {
        let has = |name| self.directives.contains_key(name);
        let is_for_rdna = has("wavefront_size32") || has("workgroup_processor_mode");
        if has("accum_offset") == (gpu.agprs == Agprs::AfterVgprs)
            && (gpu.generation >= 10 || !is_for_rdna)
        {
            return Ok(());
        }
        let (kernel, line, gpu) = (code(&self.kernel), self.line, gpu.name);
        let message = format!("the descriptor of {kernel} on line {line} is not one for {gpu}");
        Err(Stop::NotFor(Problem::broken(message)))
    }

    fn descriptor(
        &self,
        target: &str,
        wave_size: u32,
        symbols: &mut Symbols,
    ) -> Result<Descriptor, Stop> {
        for required in ["next_free_vgpr", "next_free_sgpr"] {
            if !self.directives.contains_key(required) {
                let line = self.line;
                let message = format!("the descriptor on line {line} has no `.amdhsa_{required}`");
                return Err(Problem::broken(message).into());
            }
        }
        let mut unknown = None;
        let value = |name: &str| {
            let (line, value) = self.directives.get(name)?;
            let number = symbols.resolve(value).and_then(|number| number.try_into().ok());
            if number.is_none() {
                unknown.get_or_insert_with(|| no_value(*line, &format!(".amdhsa_{name}")));
            }
            number
        };
        let has_xnack = !target.contains("xnack-");
        let descriptor = Descriptor::from_directives(gpu_of(target), has_xnack, wave_size, value);
        unknown.map_or(Ok(descriptor), Err)
    }
}
