//! What a build knows of a kernel beside its IR, packed so that a link can carry it.
//!
//! Each part is JSON, compressed as a link's text is. Once released, it must open for ever.

use ldscope_builds::{Build, Builds, CompiledKernel, IrFile};
use ldscope_report::report::builds::row::Row;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::share;

/// Where a row of the table of kernels is found among the builds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Differs from every other row's.
    pub id: String,
    pub build: usize,
    pub kernel: String,
    pub gpu: String,
    pub target: String,
    /// How many earlier kernels of the build have the same name and target.
    pub namesakes: usize,
    /// The kernel's line, if it has IR.
    pub line: Option<u32>,
}

impl Place {
    pub fn of(row: &Row) -> Self {
        Self {
            id: row.id(),
            build: row.listed.build as usize,
            kernel: row.usage.name.clone(),
            gpu: row.usage.gpu().to_owned(),
            target: row.target().to_owned(),
            namesakes: row.namesakes as usize,
            line: row.listed.definition.as_ref().map(|it| it.line),
        }
    }

    /// The `namesakes` of the place that has this `id`.
    pub fn namesakes_in(id: &str) -> u32 {
        id.rsplit('/').next().and_then(|count| count.parse().ok()).unwrap_or(0)
    }
}

pub fn pack(value: &impl Serialize) -> String {
    share::pack(&serde_json::to_string(value).expect("a build is plain data"))
}

pub fn unpack<T: DeserializeOwned>(packed: &Option<String>) -> Result<Option<T>, String> {
    let read = |packed: &str| serde_json::from_str(&share::unpack(packed).ok()?).ok();
    let damaged = || "The compiled figures that came with this kernel are damaged.".to_owned();
    packed.as_deref().map(|packed| read(packed).ok_or_else(damaged)).transpose()
}

/// The IR that explains a kernel. Its build may have code that the IR beside it does not.
pub fn ir_of<'a>(builds: &'a Builds, place: &Place) -> Option<&'a IrFile> {
    let build = &builds.builds[place.build];
    let is_compiled = build.kernels.iter().any(|kernel| kernel.name == place.kernel);
    let spellings = [format!("@{}(", place.kernel), format!("@\"{}\"(", place.kernel)];
    let defines =
        |ir: &&IrFile| !is_compiled || spellings.iter().any(|name| ir.text.contains(name));
    build.ir.as_ref().filter(|_| place.namesakes == 0).filter(defines)
}

/// The document for one kernel: its module with all its figures, or else its own figures alone.
pub fn document(builds: &Builds, place: &Place) -> Document {
    let build = &builds.builds[place.build];
    let ir = ir_of(builds, place);
    let on_target = build.kernels.iter().filter(|kernel| kernel.target == place.target);
    let kernels: Vec<&CompiledKernel> = match ir {
        Some(_) => on_target.collect(),
        None => {
            on_target.filter(|it| it.name == place.kernel).skip(place.namesakes).take(1).collect()
        }
    };
    Document {
        kernel: Some(place.kernel.clone()),
        gpu: Some(place.gpu.clone()),
        compiled: (!kernels.is_empty()).then(|| pack(&kernels)),
        triton: build.triton.as_ref().map(pack),
        ..Document::new(ir.map_or("", |ir| &ir.text), &[])
    }
}

/// The build that a document carries, without its IR.
pub fn build(document: &Document) -> Result<Build, String> {
    let kernels = unpack(&document.compiled)?.unwrap_or_default();
    Ok(Build { kernels, triton: unpack(&document.triton)?, ..Build::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Never change this JSON: links hold it.
    #[test]
    fn the_figures_in_a_link_open_whole() {
        let kernels = r#"[{"name":"k","target":"gfx90a:xnack-","figures":{"lds_bytes":4096,
            "scratch_bytes":8,"vgprs":130,"agprs":2,"sgprs":20,"vgpr_spills":3,"sgpr_spills":0,
            "wave_size":64,"max_workgroup_size":256,"required_workgroup_size":256},
            "dynamic_stack":false,"dynamic_lds":true,"wgp_mode":false,"reserved_vgprs":{"Blocks":17},
            "instructions":{"atomics":2,"cas_loops":1,"cache_operations":4,"partial":false}}]"#;
        let triton = r#"{"kernel":"k","gpu":"gfx90a","shared_bytes":512,"warps":4,"wave_size":64,
            "stages":2,"version":"3.9.0"}"#;
        let [compiled, launch] = [kernels, triton].map(|json| Some(share::pack(json)));
        let build = build(&Document { compiled, triton: launch, ..Document::default() }).unwrap();
        let mut expected: serde_json::Value = serde_json::from_str(kernels).unwrap();
        for added_since in ["has_reserved_counts", "llvm_major", "loaded_on"] {
            expected[0][added_since] = serde_json::Value::Null;
        }
        expected[0]["atomics"] = serde_json::json!([]);
        assert_eq!(serde_json::to_value(&build.kernels).unwrap(), expected);
        let mut expected: serde_json::Value = serde_json::from_str(triton).unwrap();
        expected["options"] = serde_json::json!({});
        assert_eq!(serde_json::to_value(&build.triton).unwrap(), expected);
    }
}
