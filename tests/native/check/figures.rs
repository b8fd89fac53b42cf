//! Faults and conflicts as figures of `report` and `diff`.

use ldscope::{Diff, Measure};

use super::*;
use crate::command::report;

#[test]
fn a_report_runs_kernels_only_for_a_figure_that_needs_it() {
    assert!(report(IR, "").gpus[0].kernels.iter().all(|it| it.ran.is_none()));
    let figures = |flags| {
        let kernels = report(IR, flags).gpus.remove(0).kernels;
        Vec::from_iter(
            kernels.iter().map(|it| it.ran.map(|it| (it.faults, it.conflict_percent)).unwrap()),
        )
    };
    // 64 lanes in one bank take 64 cycles where 2 would do.
    assert_eq!(figures("--sort conflicts"), [(1, 0), (0, 97), (0, 0)]);
    assert_eq!(figures("--filter conflicts>50"), [(0, 97)]);

    let status = |most| ldscope(&["report", KERNELS, "--max-conflicts", most], "").status;
    assert_eq!(["96", "97"].map(status), [1, 0]);
}

#[test]
fn a_new_fault_or_conflict_is_a_regression() {
    let mended = IR
        .replace("sub i32 127, %i", "add i32 0, %i")
        .replace("getelementptr [32 x i32]", "getelementptr i32");
    let outcome = ldscope(&["diff", "-", KERNELS, "--format", "json"], &mended);
    let diff: Diff = serde_json::from_str(&outcome.stdout).unwrap();
    let worse = diff.changes.iter().flat_map(|it| &it.figures).filter(|it| it.regression);
    assert_eq!(Vec::from_iter(worse.map(|it| it.measure)), [Measure::Faults, Measure::Conflicts]);

    let saved = ldscope(&["report", "-", "--run", "--format", "json"], &mended).stdout;
    let gate = "--fail-on-regression=faults";
    assert_eq!(ldscope(&["diff", "-", KERNELS, gate], &saved).status, 1);
    assert_eq!(ldscope(&["diff", KERNELS, "-", gate], &saved).status, 0);
}

#[test]
fn tritons_rows_show_only_the_options_that_differ() {
    let folder = tempfile::tempdir().unwrap();
    for (name, kpack) in [("a", 1), ("b", 2)] {
        let launch = serde_json::json!({
            "hash": name, "name": "k", "arch": "gfx942", "shared": 0, "num_warps": 4, "kpack": kpack, "waves_per_eu": 0,
        });
        fs::write(folder.path().join(format!("{name}.json")), launch.to_string()).unwrap();
        fs::write(
            folder.path().join(format!("{name}.llir")),
            "define amdgpu_kernel void @k() { ret void }",
        )
        .unwrap();
    }
    let table = ldscope(&["report", &folder.path().display().to_string()], "").stdout;
    assert!(table.contains(" kpack=1 ") && table.contains(" kpack=2 "), "{table}");
    assert!(!table.contains("waves_per_eu=") && !table.contains("hash="), "{table}");
}
