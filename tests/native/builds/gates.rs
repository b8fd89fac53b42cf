//! The flags that make CI fail.

use super::*;

fn failures(arguments: &str) -> Vec<String> {
    let report = report(arguments);
    let failed = report.diagnostics.iter().filter(|found| found.code == Code::GateFailed);
    let failed: Vec<_> = failed.map(|found| found.message.clone()).collect();
    assert_eq!(run(&format!("report {arguments}")).status, u8::from(!failed.is_empty()));
    failed
}

#[test]
fn each_gate_passes_at_its_bound_and_fails_past_it() {
    for (path, flag, passing, failing, culprit) in [
        (
            "hip",
            "min-occupancy",
            "2",
            "3",
            "`capped` on `gfx942`: occupancy is 2, past the floor of 3",
        ),
        ("hip --kernel hungry", "min-occupancy", "3", "4", "occupancy is at most 3, past"),
        ("hip", "max-lds", "16k", "16383", "lds is 16,384, past the ceiling of 16,383"),
        ("next", "max-cas-loops", "1", "0", "`counter` on `gfx942`: cas-loops is 1"),
        ("library.so", "max-spills", "1000", "0", "`spilling` on `gfx90a:xnack+`: spills is"),
    ] {
        assert_eq!(failures(&format!("builds/{path} --{flag} {passing}")), [""; 0]);
        let failed = failures(&format!("builds/{path} --{flag} {failing}"));
        assert!(failed[0].contains(culprit), "{failed:?}");
    }
}

#[test]
fn a_figure_that_is_not_known_does_not_pass() {
    let folder = tempfile::tempdir().unwrap();
    let lone = folder.path().join("lone.hsaco");
    fs::copy(format!("{TRITON_GFX942}/histogram.hsaco"), &lone).unwrap();
    for (input, gate) in [
        ("builds/hip/kernels.ll", "--min-occupancy 1"),
        ("builds/hip/kernels.ll", "--max-spills 9"),
        ("builds/polaris.s", "--max-cas-loops 9"),
        ("builds/hip/kernels.ll --gpu gfx1100", "--max-cas-loops 9"),
        (lone.to_str().unwrap(), "--max-lds 64k"),
        (lone.to_str().unwrap(), "--min-occupancy 1"),
    ] {
        let failed = failures(&format!("{input} {gate}"));
        assert!(failed.len() == 1 && failed[0].contains("is not known"), "{gate}: {failed:?}");
    }
}

#[test]
fn ir_settles_lds_and_cas_loops() {
    assert_eq!(failures("builds/hip/kernels.ll --max-lds 16k --max-cas-loops 0"), [""; 0]);
}

#[test]
fn a_gate_checks_only_the_chosen_kernels_and_needs_one() {
    assert_eq!(failures("builds/library.so --max-spills 0 --filter gfx942"), [""; 0]);
    assert_eq!(
        failures("builds/library.so --max-spills 0 --filter nothing"),
        ["there is no kernel to check"]
    );
}

#[test]
fn kernels_for_an_unknown_processor_do_not_slip_past_a_gate() {
    let unknown = text("hip/kernels.s").replace("gfx942", "gfx9999");
    let outcome = ldscope(&["report", "-", "builds/next", "--max-spills", "0"], unknown);
    assert!(
        outcome.status == 1 && outcome.stdout.contains("an unknown processor cannot be checked")
    );
}

#[test]
fn a_named_gpu_with_nothing_built_for_it_does_not_pass() {
    let failed = failures("builds/hip/kernels.s --gpu gfx942,gfx950 --max-spills 0");
    assert_eq!(failed, ["nothing is built for gfx950, so nothing can be checked there"]);
    assert_eq!(failures("builds/hip/kernels.s --gpu all --max-spills 0"), [""; 0]);
    let compared = run(
        "diff builds/hip/kernels.s builds/hip/kernels.s --gpu gfx942,gfx950 --fail-on-regression",
    );
    assert!(compared.status == 1 && compared.stdout.contains("nothing is built for gfx950"));
}
