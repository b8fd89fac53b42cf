//! Each form, from its bytes to its kernels.

mod assembly;
mod figures;

use ldscope_builds::{CompiledKernel, Content, Found, InMemory, Problem, Reader};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("../../tests/builds/{name}")).unwrap()
}

fn try_kernels(bytes: impl AsRef<[u8]>) -> Result<Vec<CompiledKernel>, Problem> {
    let file = Reader::default().read("k", &bytes.as_ref(), Found::ByName, &InMemory).remove(0);
    match (file.content, file.problem) {
        (_, Some(problem)) => Err(problem),
        (Content::Kernels(kernels), None) => Ok(kernels),
        (other, None) => panic!("{other:?}"),
    }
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
