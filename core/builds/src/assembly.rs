//! The kernels in assembly text: their metadata, their descriptors and their instructions.

use rustc_hash::FxHashMap;

use super::instructions::Functions;
use super::metadata::Metadata;
use super::{CompiledKernel, Problem, ReservedVgprs};

const TARGET: &str = ".amdgcn_target";
const METADATA: &str = ".amdgpu_metadata";
const METADATA_END: &str = ".end_amdgpu_metadata";
const DESCRIPTOR: &str = ".amdhsa_kernel";
const BUNDLE_END: &str = "__CLANG_OFFLOAD_BUNDLE____END__";

pub fn is_assembly(text: &str) -> bool {
    [TARGET, METADATA].iter().any(|directive| {
        let mut found = memchr::memmem::find_iter(text.as_bytes(), directive);
        found.any(|at| {
            let before = text[..at].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        })
    })
}

/// Whether a file that nobody named is assembly, and not prose or a program that quotes some.
pub fn starts_as_assembly(name: &str, head: &str) -> bool {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with([';', '#']);
    let first = head.lines().map(str::trim).find(is_code);
    (name.ends_with(".s") || first.is_some_and(|line| line.starts_with('.'))) && is_assembly(head)
}

/// A text may hold several modules, one after another. Each starts with its target.
pub fn kernels(text: &str) -> Result<Vec<CompiledKernel>, Problem> {
    let (mut kernels, mut module) = (Vec::new(), Module::default());
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let (code, comment) = line.split_once(';').unwrap_or((line, ""));
        let code = code.split("//").next().unwrap_or(code).trim();
        let (word, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
        // In a bundle the host's code may follow, with a label for each kernel's name.
        if rest.starts_with(BUNDLE_END) || word == TARGET && module.target.is_some() {
            kernels.append(&mut std::mem::take(&mut module).finish()?);
        }
        match word {
            TARGET => module.target = Some(unquoted(rest)),
            METADATA => module.metadata.push(metadata_block(&mut lines)?),
            "" => module.read_comment(comment),
            _ => module.read_statement(code, word, rest.trim()),
        }
    }
    kernels.append(&mut module.finish()?);
    Ok(kernels)
}

fn metadata_block(lines: &mut std::str::Lines) -> Result<Metadata, Problem> {
    let mut yaml = String::new();
    for line in lines {
        if line.trim_start().starts_with(METADATA_END) {
            return Metadata::from_yaml(&yaml);
        }
        yaml.extend([line.trim_end(), "\n"]);
    }
    Err(Problem::broken(format!("the assembly is cut short: it has no `{METADATA_END}`")))
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('"')
}

/// What a kernel's `.amdhsa_kernel` block says and its metadata does not.
#[derive(Default)]
struct Descriptor {
    reserved_vgprs: Option<u16>,
    wgp_mode: Option<bool>,
}

#[derive(Default)]
struct Module<'a> {
    target: Option<&'a str>,
    metadata: Vec<Metadata>,
    descriptors: FxHashMap<&'a str, Descriptor>,
    last_descriptor: &'a str,
    functions: Functions<'a>,
}

impl<'a> Module<'a> {
    fn read_statement(&mut self, code: &'a str, word: &'a str, rest: &'a str) {
        match word {
            DESCRIPTOR => {
                self.last_descriptor = unquoted(rest);
                self.descriptors.insert(self.last_descriptor, Descriptor::default());
            }
            ".amdhsa_next_free_vgpr" => self.describe(|it| it.reserved_vgprs = rest.parse().ok()),
            ".amdhsa_workgroup_processor_mode" => {
                self.describe(|it| it.wgp_mode = Some(rest != "0"))
            }
            ".type" => match rest.rsplit_once(',') {
                Some((name, kind)) if kind.trim() == "@function" => {
                    self.functions.declare(unquoted(name));
                }
                _ => {}
            },
            ".set" => self.functions.set(rest),
            ".macro" | ".include" | ".rept" | ".irp" => self.functions.has_macros = true,
            _ if code.ends_with(':') => self.functions.label(unquoted(&code[..code.len() - 1])),
            _ if word.ends_with(':') => {
                self.functions.label(&word[..word.len() - 1]);
                let (mnemonic, operands) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
                self.functions.instruction(mnemonic, operands.trim());
            }
            _ if word.starts_with(['.', '#']) => {}
            _ => self.functions.instruction(word, rest),
        }
    }

    /// Where the directive holds an expression, the comments that follow may hold its value.
    fn read_comment(&mut self, comment: &str) {
        if let Some(value) = comment.trim().strip_prefix("NumVGPRsForWavesPerEU: ") {
            self.describe(|it| it.reserved_vgprs = it.reserved_vgprs.or(value.parse().ok()));
        }
    }

    fn describe(&mut self, change: impl FnOnce(&mut Descriptor)) {
        if let Some(descriptor) = self.descriptors.get_mut(self.last_descriptor) {
            change(descriptor);
        }
    }

    /// The host's module has neither a target nor metadata, and gives no kernels.
    fn finish(self) -> Result<Vec<CompiledKernel>, Problem> {
        if self.target.is_some() && self.metadata.is_empty() {
            return Err(Problem::broken(format!(
                "the assembly has no `{METADATA}` block, which holds the figures; give the whole \
                 file, with its directives"
            )));
        }
        let mut kernels = Vec::new();
        for metadata in self.metadata {
            kernels.append(&mut metadata.into_kernels(self.target)?);
        }
        let code = self.functions.finish();
        for kernel in &mut kernels {
            if let Some(descriptor) = self.descriptors.get(kernel.name.as_str()) {
                kernel.reserved_vgprs = descriptor.reserved_vgprs.map(ReservedVgprs::Registers);
                kernel.wgp_mode = descriptor.wgp_mode;
            }
            if let Some(reached) = code.reached_from(&kernel.name) {
                kernel.instructions = Some(reached.counts);
                let needs_more = reached.uses_lds && kernel.figures.lds_bytes == 0;
                let needs_none = !reached.uses_lds && !reached.uses_flat && !reached.counts.partial;
                if needs_more || needs_none {
                    kernel.dynamic_lds.get_or_insert(needs_more);
                }
            }
        }
        Ok(kernels)
    }
}
