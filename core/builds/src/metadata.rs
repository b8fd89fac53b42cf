//! The HSA metadata: MessagePack in a code object, and the same as YAML in assembly.

use serde::Deserialize;

use super::{CompiledKernel, Figures, Problem};
use ldscope_base::words::quoted;

#[derive(Deserialize)]
pub struct Metadata {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<Kernel>,
    /// Absent in code object version 3, and in much hand-written assembly.
    #[serde(rename = "amdhsa.target")]
    target: Option<String>,
    #[serde(rename = "amdpal.pipelines")]
    pal_pipelines: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Kernel {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".args", default)]
    arguments: Vec<Argument>,
    #[serde(rename = ".group_segment_fixed_size")]
    lds_bytes: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch_bytes: u32,
    #[serde(rename = ".vgpr_count")]
    vgprs: u16,
    #[serde(rename = ".agpr_count")]
    agprs: Option<u16>,
    #[serde(rename = ".sgpr_count")]
    sgprs: u16,
    #[serde(rename = ".vgpr_spill_count")]
    vgpr_spills: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    sgpr_spills: Option<u32>,
    #[serde(rename = ".wavefront_size")]
    wave_size: u8,
    #[serde(rename = ".max_flat_workgroup_size")]
    max_workgroup_size: u16,
    #[serde(rename = ".reqd_workgroup_size")]
    required_workgroup_size: Option<[u32; 3]>,
    #[serde(rename = ".uses_dynamic_stack")]
    dynamic_stack: Option<bool>,
}

#[derive(Deserialize)]
struct Argument {
    #[serde(rename = ".value_kind")]
    kind: ArgumentKind,
}

#[derive(Deserialize, PartialEq)]
#[serde(field_identifier, rename_all = "snake_case")]
enum ArgumentKind {
    DynamicSharedPointer,
    HiddenDynamicLdsSize,
    #[serde(other)]
    Other,
}

impl Metadata {
    pub fn from_message_pack(bytes: &[u8]) -> Result<Self, Problem> {
        let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
        reader.set_max_depth(16);
        Self::deserialize(&mut reader).map_err(malformed)
    }

    pub fn from_yaml(text: &str) -> Result<Self, Problem> {
        // The defaults are for small files. No text has more nodes than twice its bytes.
        let most = text.len().saturating_mul(2) + 16;
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_events: most, max_nodes: most, max_total_scalar_bytes: most },
            with_snippet: false,
        };
        serde_saphyr::from_str_with_options(text, options).map_err(malformed)
    }

    /// `target` stands in if the metadata names none.
    pub fn into_kernels(self, target: Option<&str>) -> Result<Vec<CompiledKernel>, Problem> {
        if self.pal_pipelines.is_some() {
            return Err(not_hsa());
        }
        // As in `amdgcn-amd-amdhsa--gfx90a:xnack-`.
        let target = self.target.as_deref().or(target).and_then(|id| Some(&id[id.find("gfx")?..]));
        let target = target.ok_or_else(|| Problem::broken("it names no known processor"))?;
        Ok(self.kernels.into_iter().map(|kernel| kernel.compiled_for(target)).collect())
    }
}

impl Kernel {
    fn compiled_for(self, target: &str) -> CompiledKernel {
        let size = |sides: [u32; 3]| sides.into_iter().fold(1, u32::saturating_mul);
        // LLVM lists no hidden argument for a kernel that reads none, so silence proves nothing.
        let takes_lds = self.arguments.iter().any(|argument| argument.kind != ArgumentKind::Other);
        CompiledKernel {
            name: self.name,
            target: target.to_owned(),
            figures: Figures {
                lds_bytes: self.lds_bytes,
                scratch_bytes: self.scratch_bytes,
                vgprs: self.vgprs,
                agprs: self.agprs,
                sgprs: self.sgprs,
                vgpr_spills: self.vgpr_spills,
                sgpr_spills: self.sgpr_spills,
                wave_size: self.wave_size,
                max_workgroup_size: self.max_workgroup_size,
                required_workgroup_size: self.required_workgroup_size.map(size).filter(|&n| n > 0),
            },
            dynamic_stack: self.dynamic_stack,
            dynamic_lds: takes_lds.then_some(true),
            wgp_mode: None,
            reserved_vgprs: None,
            instructions: None,
        }
    }
}

pub fn not_hsa() -> Problem {
    Problem::foreign(
        "it has no HSA metadata; code for Mesa or PAL, and code object version 2, are not read",
    )
}

/// A library's message may quote the file.
pub fn malformed(error: impl std::fmt::Display) -> Problem {
    Problem::broken(format!("its metadata is malformed: {}", quoted(&error.to_string())))
}
