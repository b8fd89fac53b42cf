//! Gathers the files of one compile: those in one folder whose names differ only by extension.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{CompiledKernel, Content, File, Problem, TritonLaunch};

/// What one compile left behind. It has IR, compiled kernels or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub files: Vec<String>,
    pub ir: Option<IrFile>,
    pub kernels: Vec<CompiledKernel>,
    pub triton: Option<TritonLaunch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IrFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Builds {
    /// In the order of their first files.
    pub builds: Vec<Build>,
    /// Each with the name of its file.
    pub problems: Vec<(String, Problem)>,
}

/// A path without its last extension.
pub fn stem(name: &str) -> &str {
    let extension = name.rfind('.').filter(|&dot| !name[dot..].contains(['/', '\\']));
    &name[..extension.unwrap_or(name.len())]
}

pub fn group(files: Vec<File>) -> Builds {
    let mut by_stem = indexmap::IndexMap::<String, Build, FxBuildHasher>::default();
    let mut problems = Vec::new();
    for File { name, content, problem } in files {
        let problem = problem.or_else(|| match content {
            Content::Bitcode => Some(Problem::foreign(
                "it is LLVM bitcode; turn it into text first: `llvm-dis kernel.bc -o kernel.ll`",
            )),
            Content::SavedReport(_) => {
                Some(Problem::foreign("it is a saved report, which only `ldscope diff` reads"))
            }
            _ => None,
        });
        problems.extend(problem.map(|problem| (name.clone(), problem)));
        if matches!(content, Content::Bitcode | Content::SavedReport(_) | Content::Nothing) {
            continue;
        }
        let has_ir = by_stem.get(stem(&name)).is_some_and(|build| build.ir.is_some());
        let key = if has_ir && matches!(content, Content::Ir(_)) { &name } else { stem(&name) };
        let build = by_stem.entry(key.to_owned()).or_default();
        match content {
            Content::Ir(text) => build.ir = Some(IrFile { name: name.clone(), text }),
            Content::Kernels(kernels) => build.add_kernels(kernels),
            Content::Triton(launch) => build.triton = Some(launch),
            _ => {}
        }
        build.files.push(name);
    }

    let (mut builds, lone_launches): (Vec<_>, Vec<_>) =
        by_stem.into_values().partition(|build| build.ir.is_some() || !build.kernels.is_empty());
    for file in lone_launches.into_iter().flat_map(|build| build.files) {
        let problem =
            Problem::foreign("it tells how Triton launches a kernel whose code is missing");
        problems.push((file, problem));
    }
    drop_packed_copies(&mut builds);
    Builds { builds, problems }
}

/// What clang's `-save-temps` puts between a source's name and its GPU's.
const TEMPORARY: &str = "-hip-amdg";

/// `-save-temps` leaves a kernel in its GPU's own files, and again in the bundle and the host object.
fn drop_packed_copies(builds: &mut Vec<Build>) {
    let source_of = |build: &Build| {
        let file = &build.files[0];
        stem(file.rsplit_once(TEMPORARY).map_or(file, |(source, _)| source)).to_owned()
    };
    let is_packed = |build: &Build| {
        build.ir.is_none() && build.kernels.iter().all(|kernel| kernel.instructions.is_none())
    };
    let identity = |it: &CompiledKernel| (it.name.clone(), it.target.clone(), it.figures);
    let mut unpacked = FxHashMap::<_, FxHashSet<_>>::default();
    for build in builds.iter().filter(|it| it.files[0].contains(TEMPORARY) && !is_packed(it)) {
        unpacked.entry(source_of(build)).or_default().extend(build.kernels.iter().map(identity));
    }
    builds.retain_mut(|build| {
        if let Some(known) = unpacked.get(&source_of(build)).filter(|_| is_packed(build)) {
            build.kernels.retain(|kernel| !known.contains(&identity(kernel)));
        }
        build.ir.is_some() || !build.kernels.is_empty()
    });
}

impl Build {
    /// A kernel that several files or code objects hold is kept once, unless its figures differ.
    pub fn add_kernels(&mut self, mut more: Vec<CompiledKernel>) {
        if self.kernels.is_empty() {
            std::mem::swap(&mut self.kernels, &mut more);
        }
        self.kernels.append(&mut more);
        let mut first = FxHashMap::default();
        let indexed = self.kernels.iter().enumerate();
        let firsts: Vec<usize> = indexed
            .map(|(index, it)| *first.entry((&it.name, &it.target, &it.figures)).or_insert(index))
            .collect();
        for (index, &first) in firsts.iter().enumerate().filter(|&(index, &first)| index != first) {
            let again = self.kernels[index].clone();
            let kernel = &mut self.kernels[first];
            // Only assembly shows that a kernel touches no LDS at all.
            kernel.dynamic_lds = match again.dynamic_lds {
                Some(false) => Some(false),
                other => kernel.dynamic_lds.or(other),
            };
            kernel.llvm_major = kernel.llvm_major.or(again.llvm_major);
            kernel.wgp_mode = kernel.wgp_mode.or(again.wgp_mode);
            kernel.reserved_vgprs = kernel.reserved_vgprs.or(again.reserved_vgprs);
            kernel.instructions = kernel.instructions.or(again.instructions);
        }
        let mut is_first = firsts.iter().enumerate().map(|(index, &first)| index == first);
        self.kernels.retain(|_| is_first.next().unwrap_or(true));
    }
}
