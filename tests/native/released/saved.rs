//! Reports that earlier releases saved. The files in `tests/released` never change.

use ldscope::{Code, Llvm, Report};
use serde_json::{Value, json, to_value};

const FIRST: &str = include_str!("../../released/report-c1b9a45.json");
const SECOND: &str = include_str!("../../released/report-f73221f.json");

/// The changelog has each one's successor.
const RETIRED: [&str; 3] = ["step_up", "free_bytes", "llvm19"];

fn assert_holds(whole: &Value, part: &Value, path: &str) {
    match part {
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| {
                let is_promises = *key == "in_source" && fields.contains_key("claim");
                !is_promises && !RETIRED.contains(&key.as_str())
            });
            kept.for_each(|(key, it)| assert_holds(&whole[key], it, &format!("{path}.{key}")));
        }
        Value::Array(items) => {
            (0..items.len()).for_each(|at| assert_holds(&whole[at], &part[at], path))
        }
        _ if part == "atomic-lost-since-llvm-19" => assert_eq!(whole, "atomic-lost-in-newer-llvm"),
        _ if whole.is_null() && (part == "" || part == true && path.ends_with(".fits")) => {}
        _ => assert_eq!(whole, part, "{path}"),
    }
}

#[test]
fn every_saved_report_opens_whole_and_then_reads_as_todays() {
    for saved in [FIRST, SECOND] {
        let report = Report::from_json(saved).unwrap();
        let written = to_value(&report).unwrap();
        assert_holds(&written, &serde_json::from_str(saved).unwrap(), "");
        assert_eq!(written["format_version"], 1);
        assert_eq!(Report::from_json(&written.to_string()).unwrap(), report);
    }
}

#[test]
fn what_a_retired_field_said_moves_to_its_successor() {
    let report = Report::from_json(FIRST).unwrap();
    let verdict = &report.atomics[0].verdicts[0];
    let lost = verdict.lost.as_ref().unwrap();
    assert_eq!((lost.last, &*lost.instructions[0]), (Llvm::V19, "global_atomic_add_f32"));
    assert!(verdict.fix.as_ref().unwrap().in_source[0].contains("no_fine_grained_memory"));
    assert_eq!(report.diagnostics[0].code, Code::AtomicLostInNewerLlvm);
    // The first kernel's launch-time LDS was not given.
    let [open, settled] = &report.gpus[0].kernels[..] else { panic!() };
    assert_eq!((open.fits, settled.fits), (None, Some(true)));
    assert_eq!(settled.next_step.unwrap().save_bytes, 1084);
}

#[test]
fn a_baseline_of_the_last_release_gates_todays_build() {
    let diff = |new: &str| {
        let kernels = "--filter=counter";
        let call = ["diff", "released/report-f73221f.json", new, kernels, "--fail-on-regression"];
        crate::command::ldscope(&call, "")
    };
    assert_eq!(diff("builds/hip").status, 0, "{}", diff("builds/hip").stdout);
    assert!(diff("builds/next").stdout.contains("cas-loops got worse for `counter`"));
}

#[test]
fn a_newer_or_damaged_report_is_refused() {
    let newer = json!({ "format_version": 2 }).to_string();
    assert!(Report::from_json(&newer).unwrap_err().to_string().contains("needs a newer ldscope"));
    let saved: Value = serde_json::from_str(FIRST).unwrap();
    for pointer in [
        "/gpus",
        "/gpus/0/kernels/0",
        "/gpus/0/kernels/0/residency",
        "/atomics/0/verdicts",
        "/llvm",
    ] {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(pointer).unwrap() = json!(7);
        assert!(Report::from_json(&damaged.to_string()).is_err(), "{pointer}");
    }
}
