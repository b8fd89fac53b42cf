//! The JSON file that Triton writes beside each compiled kernel.

use serde::Deserialize;

use super::metadata::malformed;
use super::{Problem, TritonLaunch};

#[derive(Deserialize)]
struct Json {
    name: String,
    target: Target,
    shared: u64,
    num_warps: u32,
    num_stages: Option<u32>,
    triton_version: Option<String>,
}

/// An object, or in early releases a list of the same three.
#[derive(Deserialize)]
struct Target {
    backend: String,
    /// A number for NVIDIA's GPUs.
    arch: serde_json::Value,
    warp_size: u32,
}

/// Whether a JSON text starts as Triton's does. The files of its autotuner do not.
pub fn is_launch(head: &str) -> bool {
    let first_key = head.split('"').nth(1);
    first_key == Some("hash") && head.contains("\"backend\"")
        || ["\"num_warps\"", "\"shared\"", "\"target\""].iter().all(|key| head.contains(key))
}

pub fn launch(text: &str) -> Result<TritonLaunch, Problem> {
    let json: Json = serde_json::from_str(text).map_err(malformed)?;
    let gpu = json.target.arch.as_str().filter(|_| json.target.backend == "hip");
    let gpu = gpu.ok_or_else(|| Problem::foreign("Triton compiled it for another maker's GPU"))?;
    Ok(TritonLaunch {
        kernel: json.name,
        gpu: gpu.to_owned(),
        shared_bytes: json.shared,
        warps: json.num_warps,
        wave_size: json.target.warp_size,
        stages: json.num_stages,
        version: json.triton_version,
    })
}
