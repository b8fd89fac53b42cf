//! Each form, from its bytes to its kernels.

mod assembly;
mod containers;
mod figures;
mod folders;
mod logs;

use ldscope_builds::{
    Builds, CompiledKernel, Content, File, Found, InMemory, Problem, ProblemKind, Reader,
};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("../../tests/builds/{name}")).unwrap()
}

/// `gpus` are parted by spaces.
fn read_for(gpus: &str, name: &str, bytes: impl AsRef<[u8]>) -> Vec<File> {
    let gpus: Vec<_> = gpus.split_whitespace().map(str::to_owned).collect();
    Reader::new(&gpus).read(name, &bytes.as_ref(), Found::ByName, &InMemory)
}

fn kernels_for(gpus: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<CompiledKernel>, Problem> {
    let [file] = read_for(gpus, "k", bytes).try_into().unwrap();
    match (file.content, file.problem) {
        (_, Some(problem)) => Err(problem),
        (Content::Kernels(kernels), None) => Ok(kernels),
        (other, None) => panic!("{other:?}"),
    }
}

fn try_kernels(bytes: impl AsRef<[u8]>) -> Result<Vec<CompiledKernel>, Problem> {
    kernels_for("", bytes)
}

fn folder(files: &[(&str, &[u8])]) -> Builds {
    let reader = Reader::default();
    let read = |(name, bytes): &(&str, &[u8])| reader.read(name, bytes, Found::InFolder, &InMemory);
    ldscope_builds::group(files.iter().flat_map(read).collect())
}

fn kernel_counts(builds: &Builds) -> Vec<usize> {
    builds.builds.iter().map(|build| build.kernels.len()).collect()
}

fn problems(builds: &Builds) -> Vec<(&str, ProblemKind)> {
    builds.problems.iter().map(|(file, problem)| (&**file, problem.kind)).collect()
}

fn only_kernel(bytes: impl AsRef<[u8]>) -> CompiledKernel {
    let [kernel] = try_kernels(bytes).unwrap().try_into().unwrap();
    kernel
}

/// Assembly of the kernel `k` for gfx942. Lines are parted by `|`.
fn assembly(code: &str, descriptor: &str, metadata: &str) -> String {
    let metadata = match metadata {
        "" => String::new(),
        _ => format!(
            ".amdgpu_metadata|amdhsa.kernels:|  - {{ .name: k, {metadata} }}|.end_amdgpu_metadata"
        ),
    };
    format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"|.type k,@function|k:|{code}|s_endpgm|\
         .rodata|.amdhsa_kernel k|{descriptor}|.end_amdhsa_kernel|{metadata}"
    )
    .replace('|', "\n")
}

/// The directives that every descriptor for gfx942 needs.
fn registers(vgprs: impl std::fmt::Display, first_agpr: u32, sgprs: u32) -> String {
    format!(
        ".amdhsa_next_free_vgpr {vgprs}|.amdhsa_accum_offset {first_agpr}|\
         .amdhsa_next_free_sgpr {sgprs}"
    )
}
