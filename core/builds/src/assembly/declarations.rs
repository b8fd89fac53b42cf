//! Gathers one module's target, descriptors and metadata from its directives.

use ldscope_gpu::{Agprs, Gpu};
use rustc_hash::FxHashMap;

use super::expand::{Stop, no_value};
use super::lines::unquoted;
use super::symbols::{Symbols, Value};
use super::version_2;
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
    /// What `.amdgpu_hsa_kernel` has named last.
    version_2_kernel: String,
}

/// An `.amdhsa_kernel` block. Its values may rest on symbols that are defined after it.
struct Block {
    kernel: String,
    line: u32,
    is_version_2: bool,
    /// By their names after any `.amdhsa_`, each with its line.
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
            ".amdgpu_pal_metadata" => return Err(not_hsa()),
            ".hsa_code_object_isa" => self.target = version_2::processor(rest),
            ".amdgpu_hsa_kernel" => unquoted(rest).clone_into(&mut self.version_2_kernel),
            DESCRIPTOR | version_2::BLOCK => {
                let is_version_2 = word != DESCRIPTOR;
                let kernel = if is_version_2 { &self.version_2_kernel } else { unquoted(rest) };
                let (kernel, directives) = (kernel.to_owned(), FxHashMap::default());
                self.blocks.push(Block { kernel, line, is_version_2, directives });
                self.is_in_block = true;
            }
            DESCRIPTOR_END | version_2::BLOCK_END => self.is_in_block = false,
            _ => {
                let block = self.blocks.last_mut().filter(|_| self.is_in_block);
                let Some(block) = block else { return Ok(false) };
                let field = match block.is_version_2 {
                    true => rest.strip_prefix('=').map(|value| (word, value)),
                    false => word.strip_prefix(".amdhsa_").map(|name| (name, rest)),
                };
                let Some((name, value)) = field else { return Ok(false) };
                block.directives.insert(name.to_owned(), (line, symbols.capture(value)));
            }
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
            return broken("the assembly is cut short: a descriptor has no end".into());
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
            let message = format!("it has no `{TARGET}`; choose its GPU (`--gpu`)");
            return Err(Stop::NotFor(Problem::broken(message)));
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
            if !self.is_version_2 && !self.directives.contains_key(required) {
                let line = self.line;
                let message = format!("the descriptor on line {line} has no `.amdhsa_{required}`");
                return Err(Problem::broken(message).into());
            }
        }
        let mut unknown = None;
        let mut written = |name: &str| {
            let (line, value) = self.directives.get(name)?;
            let number = symbols.resolve(value).and_then(|number| number.try_into().ok());
            if number.is_none() {
                unknown.get_or_insert_with(|| no_value(*line, name));
            }
            number
        };
        let gpu = gpu_of(target);
        let value = |name: &str| match self.is_version_2 {
            true => version_2::directive(name, gpu, &mut written),
            false => written(name),
        };
        let has_xnack = !target.contains("xnack-");
        let descriptor = Descriptor::from_directives(gpu, has_xnack, wave_size, value);
        unknown.map_or(Ok(descriptor), Err)
    }
}
