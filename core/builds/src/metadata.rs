//! The HSA metadata: MessagePack in a code object, and the same as YAML in assembly.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::Problem;
use ldscope_base::words::quoted;

#[derive(Deserialize)]
pub struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Option<Vec<KernelMetadata>>,
    /// Absent in code object version 3, and in much hand-written assembly.
    #[serde(rename = "amdhsa.target")]
    pub target: Option<String>,
    #[serde(rename = "amdpal.pipelines")]
    pub pal_pipelines: Option<IgnoredAny>,
}

/// People leave out what the descriptor also says, or put anything there.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct KernelMetadata {
    #[serde(rename = ".name")]
    pub name: String,
    /// That of its descriptor.
    #[serde(rename = ".symbol")]
    pub symbol: Option<String>,
    #[serde(rename = ".args")]
    pub arguments: Option<Vec<Argument>>,
    #[serde(rename = ".kernarg_segment_size")]
    pub argument_bytes: Option<Count>,
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: Option<Count>,
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_bytes: Option<Count>,
    #[serde(rename = ".vgpr_count")]
    pub vgprs: Option<Count>,
    #[serde(rename = ".agpr_count")]
    pub agprs: Option<Count>,
    #[serde(rename = ".sgpr_count")]
    pub sgprs: Option<Count>,
    #[serde(rename = ".vgpr_spill_count")]
    pub vgpr_spills: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    pub sgpr_spills: Option<u32>,
    #[serde(rename = ".wavefront_size")]
    pub wave_size: Option<u8>,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_workgroup_size: Option<u16>,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_workgroup_size: Option<[u32; 3]>,
    #[serde(rename = ".uses_dynamic_stack")]
    pub dynamic_stack: Option<bool>,
}

/// A number, or nothing where a symbol stands in its place.
#[derive(Clone, Copy, Debug)]
pub struct Count(Option<u32>);

impl Count {
    pub fn known(count: Option<Self>) -> Option<u32> {
        count?.0
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(input)?;
        Ok(Self(value.as_u64().and_then(|count| count.try_into().ok())))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Argument {
    #[serde(rename = ".name")]
    pub name: Option<String>,
    #[serde(rename = ".offset")]
    pub offset: u32,
    #[serde(rename = ".size")]
    pub size: u32,
    #[serde(rename = ".value_kind")]
    pub kind: ArgumentKind,
    /// Of what a pointer into LDS points to.
    #[serde(rename = ".pointee_align")]
    pub pointee_align: Option<u32>,
}

/// The hidden ones are those that the runtime fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
pub enum ArgumentKind {
    ByValue,
    GlobalBuffer,
    DynamicSharedPointer,
    Sampler,
    Image,
    Pipe,
    Queue,
    HiddenBlockCountX,
    HiddenBlockCountY,
    HiddenBlockCountZ,
    HiddenGroupSizeX,
    HiddenGroupSizeY,
    HiddenGroupSizeZ,
    HiddenRemainderX,
    HiddenRemainderY,
    HiddenRemainderZ,
    HiddenGlobalOffsetX,
    HiddenGlobalOffsetY,
    HiddenGlobalOffsetZ,
    HiddenGridDims,
    HiddenDynamicLdsSize,
    HiddenPrivateBase,
    HiddenSharedBase,
    #[serde(other)]
    OtherHidden,
}

impl KernelMetadata {
    /// LLVM lists no hidden argument for a kernel that reads none, so a no proves nothing.
    pub fn takes_launch_lds(&self) -> bool {
        use ArgumentKind::{DynamicSharedPointer, HiddenDynamicLdsSize};
        let mut arguments = self.arguments.iter().flatten();
        arguments.any(|it| matches!(it.kind, DynamicSharedPointer | HiddenDynamicLdsSize))
    }
}

pub fn from_message_pack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(16);
    T::deserialize(&mut reader).map_err(malformed)
}

pub fn from_yaml(text: &str) -> Result<Metadata, Problem> {
    // The defaults are for small files. No text has more nodes than twice its bytes.
    let most = text.len().saturating_mul(2) + 16;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_events: most, max_nodes: most, max_total_scalar_bytes: most },
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(malformed)
}

pub fn not_hsa() -> Problem {
    Problem::foreign("code for Mesa or PAL, and binaries of code object version 2, are not read")
}

/// A library's message may quote the file.
pub fn malformed(error: impl std::fmt::Display) -> Problem {
    Problem::broken(format!("its metadata is malformed: {}", quoted(&error.to_string())))
}
