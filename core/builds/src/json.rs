//! JSON: the file that Triton writes beside each compiled kernel, and what ldscope has saved.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::form::{Found, decode};
use super::module::gpu_of;
use super::{Content, Problem, TritonLaunch, stem};
use ldscope_base::words::quoted;

/// The top-level keys that tell the kinds apart.
#[derive(Deserialize)]
struct Keys {
    shared: Option<IgnoredAny>,
    num_warps: Option<IgnoredAny>,
    gpus: Option<IgnoredAny>,
    diagnostics: Option<IgnoredAny>,
    complete: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Launch {
    name: Option<String>,
    /// An object, or in early releases a list or a number. The earliest have `arch` alone.
    target: Option<Value>,
    arch: Option<Value>,
    /// The one that Triton compiles and launches with. TorchInductor's `target` may have another.
    warp_size: Option<u32>,
    shared: u64,
    num_warps: u32,
    num_stages: Option<u32>,
    triton_version: Option<String>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// What Triton records beside the options, by the end of its name.
const RESULTS: [&str; 5] = ["hash", "arch", "_size", "_align", "backend_name"];

fn option((name, value): (String, Value)) -> Option<(String, String)> {
    let value = match value {
        _ if RESULTS.iter().any(|end| name.ends_with(end)) => return None,
        Value::String(word) => word,
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        _ => return None,
    };
    Some((name, value))
}

/// Whether a JSON text starts as Triton's does. The files of its autotuner do not.
pub fn may_be_launch(head: &str) -> bool {
    let first_key = head.split('"').nth(1);
    first_key == Some("hash") && head.contains("\"backend\"")
        || head.contains("\"num_warps\"") && head.contains("\"shared\"")
}

pub fn read(name: &str, text: &str, found: Found) -> Result<Content, Problem> {
    let keys: Keys = serde_json::from_str(text).map_err(damaged)?;
    let is_ours = keys.diagnostics.is_some() && found == Found::ByName;
    match keys {
        Keys { shared: Some(_), num_warps: Some(_), .. } => launch(name, text).map(Content::Triton),
        Keys { complete: Some(_), .. } if is_ours => Err(Problem::foreign(
            "it is a saved run, and only a report can be read again; save one with \
             `ldscope report --format json`",
        )),
        Keys { gpus: Some(_), .. } if is_ours => Ok(Content::SavedReport(text.to_owned())),
        _ => {
            Err(Problem::foreign("it is JSON, but neither a saved report nor a launch of Triton's"))
        }
    }
}

/// What is wrong with a file that should be JSON.
pub fn damage(bytes: &[u8]) -> Option<Problem> {
    serde_json::from_str::<IgnoredAny>(&decode(bytes)).err().map(damaged)
}

fn damaged(error: serde_json::Error) -> Problem {
    Problem::broken(format!("its JSON is damaged: {}", quoted(&error.to_string())))
}

fn launch(name: &str, text: &str) -> Result<TritonLaunch, Problem> {
    let json: Launch = serde_json::from_str(text).map_err(damaged)?;
    let gpu = [&json.target, &json.arch].into_iter().flatten().find_map(processor_in);
    let gpu = gpu.ok_or_else(|| Problem::foreign("Triton compiled it for another maker's GPU"))?;
    let of_target = json.target.as_ref().and_then(|it| it.get("warp_size").or(it.get(2))?.as_u64());
    let wave_size = json.warp_size.or(of_target.and_then(|size| size.try_into().ok()));
    let file_name = || stem(name).rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    Ok(TritonLaunch {
        kernel: json.name.unwrap_or_else(file_name),
        gpu: gpu.to_owned(),
        shared_bytes: json.shared,
        warps: json.num_warps,
        wave_size: wave_size.unwrap_or(gpu_of(gpu).wave_sizes[0]),
        stages: json.num_stages,
        version: json.triton_version,
        options: json.others.into_iter().filter_map(option).collect(),
    })
}

fn processor_in(target: &Value) -> Option<&str> {
    match target {
        Value::String(name) => name.starts_with("gfx").then_some(name),
        Value::Array(parts) => parts.iter().find_map(processor_in),
        Value::Object(parts) => parts.values().find_map(processor_in),
        _ => None,
    }
}
