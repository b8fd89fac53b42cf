//! `ldscope diff`.

use ldscope::{Diff, Measure};

use super::*;

fn diff(arguments: &str) -> Diff {
    serde_json::from_str(&run(&format!("diff --format json {arguments}")).stdout).unwrap()
}

fn gate_failures(arguments: &str) -> Vec<String> {
    let failed: Vec<_> =
        diff(arguments).diagnostics.into_iter().map(|found| found.message).collect();
    assert_eq!(run(&format!("diff {arguments}")).status, u8::from(!failed.is_empty()));
    failed
}

#[test]
fn only_the_kernels_that_changed_are_listed_with_their_cause() {
    let outcome = run("diff builds/hip builds/next --format markdown");
    assert_eq!(outcome.status, 0);
    insta::assert_snapshot!(outcome.stdout);
}

#[test]
fn two_forms_of_one_build_do_not_differ() {
    for other in ["hip/kernels.hsaco", "hip/kernels.ll", "hip", "bundle.co --gpu gfx942"] {
        let found = diff(&format!("builds/hip/kernels.s builds/{other}"));
        assert_eq!((found.changes, found.unchanged), (vec![], 4), "{other}");
    }
}

#[test]
fn a_bound_without_registers_is_not_compared_with_one_that_has_them() {
    let unbounded = text("hip/kernels.s").replace("workgroup_size: 256", "workgroup_size: 1024");
    let outcome = ldscope(&["diff", "builds/hip/kernels.ll", "-"], unbounded);
    assert!(outcome.stdout.starts_with("4 kernels unchanged"), "{}", outcome.stdout);
}

#[test]
fn a_saved_report_stands_for_its_input() {
    for input in ["builds/hip", "builds/triton", "builds/library.so"] {
        let saved = run(&format!("report {input} --format json")).stdout;
        let from_saved = ldscope(&["diff", "-", "builds/next"], saved);
        assert_eq!(from_saved.stdout, run(&format!("diff {input} builds/next")).stdout);
    }
}

#[test]
fn a_report_that_the_first_release_saved_still_compares() {
    let same = diff("builds/saved-by-0.1.0.json builds/hip/kernels.ll");
    assert_eq!((same.changes, same.unchanged, same.diagnostics), (vec![], 4, vec![]));

    let larger = text("hip/kernels.ll").replace("16384 x i8", "32768 x i8");
    let outcome = ldscope(&["diff", "builds/saved-by-0.1.0.json", "-"], larger);
    assert!(outcome.stdout.contains("≤ 4 → ≤ 2  16,384 → 32,768"), "{}", outcome.stdout);
    let chosen = diff("builds/saved-by-0.1.0.json builds/hip/kernels.ll --kernel hungry");
    assert_eq!((chosen.changes, chosen.unchanged), (vec![], 1));
}

#[test]
fn the_library_gives_the_same_changes() {
    let [old, new] =
        ["hip/kernels.s", "next/kernels.s"].map(|name| analyze(&[(name, &fixture(name))]));
    let changes = ldscope::diff(&old, &new).changes;
    let worse =
        changes.iter().flat_map(|change| &change.figures).filter(|figure| figure.regression);
    assert!(worse.map(|figure| figure.measure).eq([Measure::Occupancy, Measure::CasLoops]));
}

#[test]
fn a_regression_fails_only_on_request_and_only_in_the_named_figures() {
    assert_eq!(gate_failures("builds/hip builds/next"), [""; 0]);
    assert_eq!(
        gate_failures("builds/hip builds/next --fail-on-regression"),
        [
            "occupancy got worse for `tiled<32768>` on `gfx942`",
            "cas-loops got worse for `counter` on `gfx942`"
        ]
    );
    assert_eq!(
        gate_failures("builds/hip builds/next --fail-on-regression=spills,scratch"),
        [""; 0]
    );
    assert_eq!(
        gate_failures("builds/hip builds/next --fail-on-regression --kernel hungry"),
        [""; 0]
    );
    assert_eq!(gate_failures("builds/hip builds/hip --fail-on-regression"), [""; 0]);
}

#[test]
fn what_cannot_be_compared_does_not_pass() {
    let failed = gate_failures("builds/polaris.s builds/polaris.s --fail-on-regression=cas-loops");
    assert!(failed.len() == 1 && failed[0].starts_with("cas-loops is not known"), "{failed:?}");
    let failed = gate_failures("builds/triton builds/hip --fail-on-regression=spills");
    assert_eq!(failed, ["the two have no kernel in common"]);

    let old = tempfile::tempdir().unwrap();
    fs::copy("builds/hip/kernels.s", old.path().join("kernels.s")).unwrap();
    fs::write(old.path().join("other.s"), "").unwrap();
    let failed =
        gate_failures(&format!("{} builds/hip --fail-on-regression", old.path().display()));
    assert_eq!(failed[1..], ["the old files that were not read cannot be checked"]);
}

#[test]
fn a_new_kernel_that_spills_is_a_regression() {
    let failed = gate_failures("builds/bundle.co builds/library.so --fail-on-regression=spills");
    assert!(failed[0].starts_with("spills got worse for `spilling`"), "{failed:?}");
    assert_eq!(
        gate_failures("builds/library.so builds/bundle.co --fail-on-regression=spills"),
        [""; 0]
    );
}

#[test]
fn triton_configurations_are_paired_by_their_tuning_and_never_by_a_guess() {
    let root = tempfile::tempdir().unwrap();
    let cache = |name: &str, configurations: [(u32, u32); 2]| {
        for (at, (stages, shared)) in configurations.into_iter().enumerate() {
            let folder = root.path().join(name).join(format!("{name}{at}").repeat(16));
            copy_triton(&folder, "\"num_stages\": 1", &format!("\"num_stages\": {stages}"));
            let json = fs::read_to_string(folder.join("histogram.json")).unwrap();
            let json = json.replace("\"shared\": 1024", &format!("\"shared\": {shared}"));
            fs::write(folder.join("histogram.json"), json).unwrap();
        }
        root.path().join(name).display().to_string()
    };
    let tuned =
        diff(&format!("{} {}", cache("a", [(1, 100), (2, 200)]), cache("b", [(2, 300), (1, 100)])));
    let lds = tuned.changes[0].figures[0];
    assert_eq!((tuned.unchanged, lds.old.unwrap().value, lds.new.unwrap().value), (1, 200, 300));

    let unclear =
        format!("{} {}", cache("c", [(1, 100), (1, 200)]), cache("d", [(1, 300), (1, 400)]));
    assert_eq!(diff(&unclear).changes.len(), 4);
    assert_eq!(gate_failures(&format!("{unclear} --fail-on-regression")).len(), 1);
}

#[test]
fn a_kernel_cannot_leave_a_filter_by_getting_worse() {
    let failures = gate_failures(
        "builds/hip builds/next --fail-on-regression=occupancy --filter occupancy>=4",
    );
    assert_eq!(failures[0], "occupancy got worse for `tiled<32768>` on `gfx942`");
}

#[test]
fn an_unchanged_kernel_passes_though_its_figures_are_bounds() {
    for input in ["builds/hip", "builds/hip/kernels.s", "builds/hip/kernels.ll"] {
        assert_eq!(
            gate_failures(&format!("{input} {input} --fail-on-regression")),
            [""; 0],
            "{input}"
        );
    }
    // Other IR with the same bounds may still need more registers.
    let edited = text("hip/kernels.ll").replacen(" add ", " sub ", 1);
    let call = ["diff", "builds/hip/kernels.ll", "-", "--fail-on-regression=occupancy"];
    assert!(ldscope(&call, edited).stdout.contains("occupancy is not known"));
}

#[test]
fn hundreds_of_renamed_instances_are_paired() {
    let instances = |last: u32| {
        let kernel =
            |n| format!("define amdgpu_kernel void @_Z1kILi{n}ELi{last}EEvv() {{ ret void }}\n");
        let mut options = Options::default();
        options.gpu = vec!["gfx942".into()];
        ldscope::analyze(&String::from_iter((0..300).map(kernel)), &options)
    };
    let changes = ldscope::diff(&instances(1), &instances(2)).changes;
    let names =
        changes.iter().map(|it| [&it.old, &it.new].map(|it| &it.as_ref().unwrap().display_name));
    assert_eq!(names.filter(|[old, new]| old.replace(", 1>", ", 2>") == **new).count(), 300);
}
