//! Brings a report from before `format_version` up to version 1. No other code knows those reports.
//!
//! There are two kinds. The later one differs in a few spellings. The earlier one, told by its lack
//! of `standing`, also counted the hardware's occupancy otherwise, so that is worked out again from
//! what it records. Whatever has another shape is left for the typed reader to refuse.

use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::{Features, Llvm, Target};
use ldscope_report::report::demand::{Demand, LaunchLds};
use ldscope_report::report::usage::usage;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{KernelUsage, WordedMemories};

pub fn migrate(mut report: Value) -> Value {
    migrate_report(&mut report);
    report
}

fn migrate_report(report: &mut Value) {
    fill(report, json!({ "format_version": 1, "other_atomics": [], "builds": [] }));
    for found in each(report, "diagnostics").filter(|it| it["code"] == "atomic-lost-since-llvm-19")
    {
        found["code"] = json!("atomic-lost-in-newer-llvm");
    }
    each(report, "atomics").for_each(migrate_atomic);
    each(report, "other_atomics").for_each(migrate_atomic);
    let modules = each(report, "builds").filter_map(|build| build.get_mut("report"));
    modules.for_each(migrate_report);

    let mut gpus = report.get_mut("gpus").map(Value::take).unwrap_or_default();
    for gpu in gpus.as_array_mut().into_iter().flatten() {
        migrate_gpu(gpu, report);
    }
    if let Some(place) = report.get_mut("gpus") {
        *place = gpus;
    }
}

fn migrate_atomic(atomic: &mut Value) {
    fill(
        atomic,
        json!({ "caches": [], "in_loop": false, "is_runtime": false, "copies": 1, "kernels": [] }),
    );
    for field in ["address_space", "scope", "ordering"] {
        atomic.get_mut(field).filter(|it| *it == "").map(Value::take);
    }
    for verdict in each(atomic, "verdicts") {
        let older = verdict["llvm19"].clone();
        if older["lost"] == true && verdict["lost"].is_null() {
            verdict["lost"] =
                json!({ "last": "19", "loop_from": "20", "instructions": older["instructions"] });
        }
        fill(verdict, json!({ "notes": [] }));
        verdict.get_mut("fix").into_iter().for_each(migrate_fix);
        each(verdict, "other_fixes").for_each(migrate_fix);
    }
}

fn migrate_fix(fix: &mut Value) {
    let recipes: Vec<_> =
        each(fix, "promises").map(|promise| promise["in_source"].clone()).collect();
    fill(fix, json!({ "in_source": recipes }));
}

fn migrate_gpu(gpu: &mut Value, report: &Value) {
    each(gpu, "atomics")
        .for_each(|it| fill(it, json!({ "cache_operations": [], "wave_reduction": false })));
    let counts = atomic_counts(report, &gpu["gpu"]);
    fill(gpu, json!({ "atomic_counts": counts }));
    let target = (|| {
        Some(Target::new(
            ldscope_gpu::find(gpu["gpu"].as_str()?)?,
            read(&report["llvm"])?,
            read(&report["abi"])?,
        ))
    })();
    for usage in each(gpu, "kernels") {
        fill(usage, json!({ "occupancy_llvm": target.map_or(Llvm::Main, |it| it.llvm) }));
        if usage["standing"].is_null()
            && let Some(fresh) = target.and_then(|it| recomputed(usage, it, report))
        {
            complete(usage, fresh, &counts);
        }
        if usage["standing"]["fits"] == "unknown" {
            usage["fits"] = Value::Null;
        }
    }
}

/// The module's, from its verdicts.
fn atomic_counts(report: &Value, gpu: &Value) -> Value {
    let items = |list: &'_ Value| list.as_array().cloned().unwrap_or_default();
    let verdicts: Vec<_> =
        items(&report["atomics"]).iter().flat_map(|it| items(&it["verdicts"])).collect();
    let with = |outcome| {
        verdicts
            .iter()
            .filter(|it| it["outcome"] == outcome && items(&it["gpus"]).contains(gpu))
            .count()
    };
    json!({
    "cas_loops": with("cas-loop"), "handwritten_loops": 0, "runtime_loops": 0, "native": with("native"),
    "unsupported": with("unsupported"), "not_modelled": with("not-modelled"), "with_cache_operations": 0,
    })
}

/// Today's figures for the kernel that an entry of the earlier kind describes.
fn recomputed(old: &Value, target: Target, report: &Value) -> Option<KernelUsage> {
    let residency = &old["residency"];
    let (lds_bytes, total): (u64, u64) = (read(&old["lds_bytes"])?, read(&old["total_bytes"])?);
    let is_open = |it: &Value| it["code"] == "dynamic-lds-unknown" && it["kernel"] == old["name"];
    let launch_lds = match total.checked_sub(lds_bytes)? {
        _ if report["diagnostics"].as_array()?.iter().any(is_open) => LaunchLds::Unknown,
        0 => LaunchLds::None,
        bytes => LaunchLds::Bytes(bytes),
    };
    let launch = Launch {
        declared_size: Some((
            read(&residency["min_workgroup_size"])?,
            read(&residency["max_workgroup_size"])?,
        )),
        max_waves: read(&old["occupancy"]).filter(|_| residency["limited_by"] == "waves-per-eu"),
        features: Features {
            wave_size: read(&residency["wave_size"]),
            mode: read(&residency["mode"]),
        },
        registers: Registers { vgprs: read(&residency["counted_vgprs"]), ..Registers::default() },
        ..Launch::default()
    };
    let demand = Demand { lds_bytes, launch_lds, launch, ..Demand::default() };
    Some(KernelUsage::new(usage(target, &demand), &mut WordedMemories::default()))
}

/// Adds what an entry of the earlier kind lacks. `counts` are its module's.
fn complete(old: &mut Value, mut fresh: KernelUsage, counts: &Value) {
    // It does not say which kernel reaches which atomic, so any loop may be this one's.
    fresh.atomic_counts.not_modelled =
        (counts["cas_loops"] != 0 || counts["not_modelled"] != 0).into();
    old["residency"]["hardware_occupancy"] = json!(fresh.residency.hardware_occupancy);
    fill(&mut old["residency"], json!(fresh.residency));
    for list in ["other_modes", "strategies"] {
        each(old, list).for_each(|it| fill(it, json!({ "hardware_occupancy": it["occupancy"] })));
    }
    fill(old, json!(fresh));
}

/// Gives an object those of these fields that it lacks.
fn fill(object: &mut Value, fields: Value) {
    if let (Value::Object(object), Value::Object(fields)) = (object, fields) {
        fields.into_iter().for_each(|(name, value)| _ = object.entry(name).or_insert(value));
    }
}

/// The objects in one of an object's lists.
fn each<'a>(object: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object
        .get_mut(list)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter(|it| it.is_object())
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}
