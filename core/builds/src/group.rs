//! Gathers the files of one compile: those in one folder whose names differ only by extension.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::form::has_extension;
use super::{
    AtomicsAlike, CompiledKernel, Content, Elsewhere, File, Problem, ProblemKind, TritonLaunch,
    temporaries,
};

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

pub fn group(mut files: Vec<File>) -> Builds {
    temporaries::excuse_compiled(&mut files);
    excuse_by_others(&mut files);
    let mut by_stem = indexmap::IndexMap::<String, Build, FxBuildHasher>::default();
    let mut problems = Vec::new();
    for File { name, content, problem } in files {
        let is_saved = matches!(content, Content::SavedReport(_));
        let saved = || Problem::foreign("it is a saved report, which only `ldscope diff` reads");
        problems.extend(problem.or(is_saved.then(saved)).map(|problem| (name.clone(), problem)));
        if !matches!(content, Content::Ir(_) | Content::Kernels(_) | Content::Triton(_)) {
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
            Problem::unread("it tells how Triton launches a kernel whose code is missing");
        problems.push((file, problem));
    }
    temporaries::drop_copies(&mut builds);
    // With nothing else to report, what was not read is an error.
    for (_, problem) in problems.iter_mut().filter(|_| builds.is_empty()) {
        if problem.kind == ProblemKind::Unread {
            problem.kind = ProblemKind::Foreign;
        }
    }
    Builds { builds, problems }
}

/// Drops the problems of the files whose code others hold, and of JSON that no build needs.
fn excuse_by_others(files: &mut [File]) {
    let base_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
    let (mut names, mut packed, mut tritons) =
        (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
    for File { name, .. } in &*files {
        names.insert(base_name(name));
        packed.extend(name.rsplit_once(".kpack/").map(|(_, binary)| binary.to_owned()));
        if has_extension(name, &["llir", "amdgcn", "hsaco"]) {
            tritons.insert(stem(name).to_owned());
        }
    }
    for File { name, content, problem } in files {
        problem.take_if(|_| match content {
            Content::DamagedJson => !tritons.contains(stem(name)),
            Content::Elsewhere(Elsewhere::Kpack { binary, .. }) => packed.contains(binary),
            Content::Elsewhere(Elsewhere::Members(paths)) => {
                paths.iter().all(|path| names.contains(&base_name(path)))
            }
            _ => false,
        });
    }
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
            .map(|(index, it)| {
                *first
                    .entry((&it.name, &it.target, it.gpu(), it.comparable_figures()))
                    .or_insert(index)
            })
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
            let lines = |all: &[AtomicsAlike]| all.first().map(|it| it.lines.len());
            if lines(&again.atomics) > lines(&kernel.atomics) {
                kernel.atomics = again.atomics;
            }
        }
        let mut is_first = firsts.iter().enumerate().map(|(index, &first)| index == first);
        self.kernels.retain(|_| is_first.next().unwrap_or(true));
    }
}
