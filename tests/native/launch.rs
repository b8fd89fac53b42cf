//! Occupancy in whole workgroups, registers, and how far each figure can be trusted.

use ldscope::{Code, Gap, KernelUsage, Limit, Report, Standing};

use crate::command::{ldscope, report};

fn kernel(lds_bytes: u32, attributes: &str) -> String {
    format!(
        "@tile = addrspace(3) global [{lds_bytes} x i8] poison
         define amdgpu_kernel void @k() {attributes} {{
           store i8 0, ptr addrspace(3) @tile
           ret void
         }}"
    )
}

const SIZED_AT_LAUNCH: &str = "
    @smem = external addrspace(3) global [0 x i8]
    define amdgpu_kernel void @k() {
      store i8 0, ptr addrspace(3) @smem
      ret void
    }";

fn usage(ir: &str, flags: &str) -> KernelUsage {
    report(ir, flags).gpus.remove(0).kernels.remove(0)
}

fn message(report: &Report, code: Code) -> &str {
    let found = report.diagnostics.iter().find(|found| found.code == code);
    &found.unwrap_or_else(|| panic!("no {code} in {:?}", report.diagnostics)).message
}

fn text(ir: &str, flags: &str) -> String {
    let args: Vec<_> = ["report", "-"].into_iter().chain(flags.split_whitespace()).collect();
    ldscope(&args, ir).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn registers_admit_only_whole_workgroups() {
    for (flags, llvm, hardware) in [
        ("--vgprs 72 --workgroup-size 1024", 7, 4),
        ("--vgprs 168 --workgroup-size 512", 3, 2),
        ("--vgprs 168 --workgroup-size 256", 3, 3),
    ] {
        let usage = usage(&kernel(4, ""), &format!("--gpu gfx942 {flags}"));
        assert_eq!((usage.occupancy, usage.residency.hardware_occupancy), (llvm, hardware));
        assert_eq!(usage.residency.hardware_limited_by, Limit::Vgprs);
    }
    let summary = text(&kernel(4, ""), "--gpu gfx942 --vgprs 72 --sgprs 20 --workgroup-size 1024");
    assert!(summary.contains("LDS; 4 waves per SIMD (LLVM says 7), limited by VGPRs"), "{summary}");
}

#[test]
fn a_workgroup_that_cannot_launch_is_an_error_that_names_the_largest_that_can() {
    let flags = "--gpu gfx942 --vgprs 168 --workgroup-size";
    let stuck = report(&kernel(4, ""), &format!("{flags} 1024"));
    assert!(stuck.has_errors());
    assert!(message(&stuck, Code::WorkgroupCannotLaunch).ends_with("at most 768"));
    assert!(!report(&kernel(4, ""), &format!("{flags} 768")).has_errors());
    assert!(report(&kernel(4, ""), &format!("{flags} 769")).has_errors());
}

#[test]
fn agprs_count_as_each_gpu_stores_them() {
    let waves =
        |gpu| usage(&kernel(4, ""), &format!("--gpu {gpu} --vgprs 61 --agprs 66")).occupancy;
    // 64 + 66 of 512 in one file, and the larger of the two in a file of 256.
    assert_eq!((waves("gfx90a"), waves("gfx908")), (3, 3));
    let fewer =
        |gpu| usage(&kernel(4, ""), &format!("--gpu {gpu} --vgprs 61 --agprs 64")).occupancy;
    assert_eq!((fewer("gfx90a"), fewer("gfx908")), (4, 4));
}

#[test]
fn sgprs_leave_a_bound_until_they_are_given() {
    let figures = |flags: &str| {
        let usage = usage(&kernel(4, ""), &format!("--llvm 22 --vgprs 41 {flags}"));
        (usage.occupancy, usage.occupancy_is_upper_bound)
    };
    assert_eq!(figures("--gpu gfx942"), (8, true));
    assert_eq!(figures("--gpu gfx942 --sgprs 106"), (7, false));
    assert_eq!(figures("--gpu gfx1100"), (16, false));
}

#[test]
fn counts_that_a_gpu_cannot_have_are_refused_for_that_gpu() {
    for (flags, refused) in [
        ("--vgprs 300", &["gfx1100"][..]),
        ("--vgprs 300 --agprs 8", &["gfx942", "gfx1100"]),
        ("--agprs 8", &["gfx1100"]),
        ("--sgprs 113", &["gfx942", "gfx1100"]),
    ] {
        let report = report(&kernel(4, ""), &format!("--gpu gfx942,gfx1100 {flags}"));
        let errors = report.diagnostics.iter().filter(|found| found.code == Code::InvalidOption);
        assert_eq!(Vec::from_iter(errors.flat_map(|found| &found.gpus)), refused, "{flags}");
        assert!(report.gpus[1].kernels[0].occupancy_is_upper_bound);
    }
}

#[test]
fn counts_can_be_for_one_kernel() {
    let ir = "define amdgpu_kernel void @_Z3onev() { ret void }
              define amdgpu_kernel void @two() { ret void }";
    let named = report(ir, "--gpu gfx942 --vgprs 128 --registers-of one");
    assert_eq!(Vec::from_iter(named.gpus[0].kernels.iter().map(|usage| usage.occupancy)), [4, 8]);
    let misspelt = report(ir, "--gpu gfx942 --vgprs 128 --registers-of three");
    assert!(message(&misspelt, Code::InvalidOption).contains("`three`"));
}

/// As `llc` 22 spills a kernel that wants more.
#[test]
fn launch_bounds_set_the_register_budget() {
    for (gpu, attributes, budget) in [
        ("gfx906", "", 64),
        ("gfx906", r#""amdgpu-flat-work-group-size"="1,256""#, 256),
        ("gfx942", "", 128),
        ("gfx942", r#""amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="3""#, 168),
        ("gfx942", r#""amdgpu-num-vgpr"="48""#, 96),
        ("gfx1100", "", 192),
    ] {
        let usage = usage(&kernel(4, attributes), &format!("--gpu {gpu} --workgroup-size 64"));
        assert_eq!(usage.vgpr_budget, budget, "{gpu} {attributes}");
    }
}

#[test]
fn the_next_step_is_the_least_saving_that_works() {
    for gpu in ["gfx906", "gfx942", "gfx950", "gfx1100"] {
        for (lds, vgprs, size) in
            [(21800, 30, 256), (21800, 200, 256), (64, 138, 512), (9000, 97, 64)]
        {
            let at = |lds: u32, vgprs: u32| {
                let flags =
                    format!("--gpu {gpu} --vgprs {vgprs} --sgprs 20 --workgroup-size {size}");
                usage(&kernel(lds, ""), &flags)
            };
            let waves = |lds, vgprs| at(lds, vgprs).residency.hardware_occupancy;
            let step = at(lds, vgprs).next_step.expect("none of these is at the maximum");
            let (lean_lds, lean_vgprs) = (lds - step.save_bytes as u32, vgprs - step.free_vgprs);
            assert!(step.occupancy > waves(lds, vgprs));
            assert_eq!(waves(lean_lds, lean_vgprs), step.occupancy, "{gpu} {lds} {vgprs}");
            assert!(step.save_bytes == 0 || waves(lean_lds + 1, lean_vgprs) < step.occupancy);
            assert!(step.free_vgprs == 0 || waves(lean_lds, lean_vgprs + 1) < step.occupancy);
        }
    }
}

#[test]
fn advice_keeps_to_one_workgroup_size_and_names_it_unless_it_is_the_largest() {
    let advice = |lds, vgprs| text(&kernel(lds, ""), &format!("--gpu gfx942 --vgprs {vgprs}"));
    // A second workgroup of 1,024 needs 8 waves on each SIMD; 5 would need a smaller one.
    assert!(advice(16384, 103).contains("Free 39 VGPRs for 8 waves."), "{}", advice(16384, 103));
    assert!(
        advice(4, 72).contains("Free 8 VGPRs for 8 waves in workgroups of 256."),
        "{}",
        advice(4, 72)
    );
}

#[test]
fn the_limit_over_a_range_of_sizes_is_what_holds_every_size_back() {
    let residency = usage(&kernel(16384, ""), "--gpu gfx942 --vgprs 72").residency;
    assert_eq!((residency.hardware_occupancy, residency.hardware_limited_by), (7, Limit::Vgprs));
}

#[test]
fn advice_is_conditional_until_the_registers_are_known() {
    let flags = "--gpu gfx942 --workgroup-size 256";
    let unknown = text(&kernel(21800, ""), flags);
    assert!(unknown.contains(
        "Save 296 bytes (`tile[21800 → 21504]`) for 3 waves, if it needs at most 168 VGPRs."
    ));
    let known = text(&kernel(21800, ""), &format!("{flags} --vgprs 200"));
    assert!(
        known.contains("Save 296 bytes (`tile[21800 → 21504]`) and free 32 VGPRs for 3 waves."),
        "{known}"
    );
}

#[test]
fn a_launch_past_the_declared_maximum_is_a_warning() {
    let ir = kernel(4, r#""amdgpu-flat-work-group-size"="1,256""#);
    let over = report(&ir, "--gpu gfx942 --workgroup-size 32x16");
    assert!(
        message(&over, Code::LaunchOverDeclaredSize)
            .ends_with("at most 256, but the launch has 512")
    );
    assert_eq!(report(&ir, "--gpu gfx942 --workgroup-size 16x16").diagnostics, []);
}

#[test]
fn an_unknown_launch_size_is_no_fit_in_any_format() {
    let standing = usage(SIZED_AT_LAUNCH, "").standing;
    assert_eq!((standing.lds, standing.fits), (Standing::AtLeast, Standing::Unknown));
    assert_eq!(standing.gaps[0], Gap::LaunchLds);
    for format in ["text", "markdown"] {
        let text = text(SIZED_AT_LAUNCH, &format!("--format {format}"));
        assert!(text.contains("FIT AND OCCUPANCY UNKNOWN"), "{text}");
        assert!(!text.contains(" yes ") && !text.contains("limited by"), "{text}");
    }
    let remarks = text(SIZED_AT_LAUNCH, "--format remarks --gpu gfx942");
    assert!(remarks.contains("upper bound") && remarks.contains("launch-time LDS"), "{remarks}");
    assert_eq!(usage(SIZED_AT_LAUNCH, "--dynamic-lds 0").standing.fits, Standing::Exact);
}

#[test]
fn figures_for_another_gpu_than_the_irs_are_assumed() {
    let report = report(&kernel(4, r#""target-cpu"="gfx942""#), "--gpu gfx942,gfx1100");
    let standings = report.gpus.iter().map(|gpu| gpu.kernels[0].standing.lds);
    assert_eq!(Vec::from_iter(standings), [Standing::Exact, Standing::Assumed]);
}

#[test]
fn each_kernel_is_held_to_its_own_gpu_unless_one_is_chosen() {
    let ir = kernel(100_000, r#""target-cpu"="gfx950""#)
        + r#" define amdgpu_kernel void @small() "target-cpu"="gfx942" { ret void }"#;
    let own = report(&ir, "");
    assert!(!own.has_errors());
    assert_eq!(
        Vec::from_iter(own.gpus.iter().map(|gpu| gpu.kernels[0].is_for_other_gpu)),
        [false, true]
    );
    assert!(report(&ir, "--gpu gfx950,gfx942").has_errors());
}

#[test]
fn a_gpu_is_found_by_target_id_or_product() {
    for name in ["amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-", "mi300x", "GFX942"] {
        assert_eq!(report(&kernel(4, ""), &format!("--gpu {name}")).gpus[0].gpu, "gfx942");
    }
    let outcome = ldscope(&["opt", "-mcpu=gfx9000", "-"], kernel(4, ""));
    assert_eq!(outcome.status, 0);
    assert!(outcome.stderr.contains("no processor `gfx9000`"), "{}", outcome.stderr);
}
