//! The table of kernels, and the flags that choose and order its rows.

use super::*;

/// The first two cells of each row.
fn rows(arguments: &str) -> Vec<String> {
    let markdown = run(&format!("report --format markdown {arguments}")).stdout;
    let table = markdown.lines().skip_while(|line| !line.starts_with("| ---")).skip(1);
    let cells = |line: &str| line.split(" | ").take(2).collect::<Vec<_>>().join(" ");
    table
        .take_while(|line| line.starts_with('|'))
        .map(|line| cells(&line[2..].replace('`', "")))
        .collect()
}

#[test]
fn a_library_is_a_headline_and_one_table() {
    insta::assert_snapshot!(run("report builds/library.so").stdout);
}

#[test]
fn equal_names_are_told_apart_by_their_builds() {
    assert_eq!(rows("builds/triton"), ["histogram MHMHC2PL", "histogram A47QEQVF"]);
    let both = rows("builds/hip builds/next --kernel hungry");
    assert_eq!(both, ["hungry hip/kernels", "hungry next/kernels"]);
    assert_eq!(rows("builds/triton --kernel A47QEQVF"), ["histogram A47QEQVF"]);
}

#[test]
fn rows_are_sorted_filtered_and_cut() {
    let library = |flags: &str| rows(&format!("builds/library.so {flags}"));
    assert_eq!(library("--sort vgprs --reverse --top 2"), ["hungry gfx942", "hungry gfx1100"]);
    assert_eq!(library("--filter spills>0"), ["spilling gfx90a:xnack+", "spilling gfx90a:xnack-"]);
    assert_eq!(library("--filter lds>=16k --gpu gfx1100"), ["tiled<16384> gfx1100"]);
    assert_eq!(library("--filter TILED<163"), ["tiled<16384> gfx942", "tiled<16384> gfx1100"]);
    assert!(library("--top 1")[0].starts_with("spilling"), "the worst come first");
    assert_eq!(run("report builds/library.so --filter lds>>1").status, 2);
}

#[test]
fn a_filter_that_matches_nothing_says_so() {
    let outcome = run("report builds/library.so --filter nothing");
    assert!(outcome.stdout.contains("No kernel matches"), "{}", outcome.stdout);
}

#[test]
fn a_kernel_is_opened_by_its_symbol_or_its_name() {
    for name in [TILED, "tiled<16384>", "tiled"] {
        let text = run(&format!("report builds/hip builds/library.so --kernel {name}")).stdout;
        assert!(text.contains("Registers: 2 VGPRs") && text.contains("::tile"), "{text}");
        assert!(!text.contains("hungry") && !text.contains("atomicrmw"), "{text}");
    }
    let wrong = run("report builds/hip --kernel tile");
    assert!(
        wrong.status == 2 && wrong.stderr.contains("`tiled<16384>`, `hungry`"),
        "{}",
        wrong.stderr
    );
}

#[test]
fn a_chosen_kernel_keeps_its_own_atomics() {
    let report = report("builds/hip --kernel counter");
    assert_eq!((report.kernels.len(), &report.atomics[0].kernels[..]), (1, &[0][..]));
    let native =
        |name| super::report(&format!("builds/hip --kernel {name}")).gpus[0].atomic_counts.native;
    assert_eq!([native("counter"), native("hungry")], [1, 0]);
}

#[test]
fn detail_on_many_kernels_comes_only_on_request() {
    let sections = |flags| {
        run(&format!("report builds/library.so {flags}")).stdout.matches("Registers:").count()
    };
    assert_eq!([sections(""), sections("--details"), sections("--gpu gfx942")], [0, 10, 4]);
}

#[test]
fn a_mistaken_comparison_is_not_taken_for_a_name() {
    for filter in ["spill>0", "waves < 4", "spills > 0", "spills >0", "vgpr<=64"] {
        let outcome = ldscope(&["report", "builds/library.so", "--filter", filter], "");
        assert_eq!(outcome.status, 2, "{filter}");
    }
}

#[test]
fn a_filter_says_which_kernels_it_cannot_judge() {
    let warning = |arguments| run(&format!("report builds/{arguments}")).stderr;
    assert!(warning("polaris.s --filter cas-loops>0").contains("cas-loops is not known"));
    assert!(warning("hip/kernels.ll --filter occupancy<2").contains("occupancy is not known"));
    for decided in ["hip/kernels.ll --filter occupancy>8", "library.so --filter occupancy<4"] {
        assert_eq!(warning(decided), "");
    }
}

#[test]
fn a_chosen_kernel_keeps_its_error_among_many_and_only_its_own_variables() {
    let kernel = |n| {
        format!(
            "@t{n} = addrspace(3) global [70000 x i8] poison
             define amdgpu_kernel void @k{n}() {{ store i8 0, ptr addrspace(3) @t{n}  ret void }}\n"
        )
    };
    let ir: String = (0..60).map(kernel).collect();
    let outcome = ldscope(&["report", "-", "--gpu=gfx942", "--kernel=k55", "--format=json"], ir);
    let report: Report = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((outcome.status, codes(&report)), (1, vec![Code::LdsOverLimit]));
    assert!(report.variables.iter().map(|variable| &variable.name).eq(["t55"]));
}

#[test]
fn each_gpu_is_over_its_limit_by_its_own_size() {
    let ir = "@t = addrspace(3) global [40000 x i8] poison
              define amdgpu_kernel void @hungry() { store i8 0, ptr addrspace(3) @t  ret void }";
    let assembly = text("hip/kernels.s").replace("fixed_size 0", "fixed_size 70000");
    let mut options = Options::default();
    options.gpu = vec!["gfx600".into(), "gfx942".into()];
    let report = ldscope::analyze_files(&[("k.ll", ir), ("k.s", &assembly)], &options);
    let says = |text| report.diagnostics.iter().any(|found| found.message.ends_with(text));
    assert!(says("`hungry` needs 70,000 bytes of LDS: 4,464 over the limit of 65,536 on gfx942"));
}

#[test]
fn a_few_builds_are_only_compared() {
    assert!(!run("report builds/triton").stdout.contains("Registers:"));
}

#[test]
fn compiled_code_alone_has_remarks() {
    let remarks = run("report builds/library.so --kernel hungry --format remarks").stdout;
    assert!(remarks.starts_with("; gfx942\nremark: <unknown>:0:0: Function Name: hungry\n"));
}

#[test]
fn a_size_on_many_gpus_is_no_table_of_kernels() {
    assert!(run("gpus 40k --format markdown").stdout.starts_with("## Summary for"));
}

#[test]
fn many_kernels_lead_with_counts_by_cause_and_stay_within_the_width() {
    let kernels = (0..150).map(|n| {
        let bytes = if n < 110 { 40_000 } else { 30_000 };
        format!(
            "@tile{n} = addrspace(3) global [{bytes} x i8] poison
             define amdgpu_kernel void @{}{n}() \"amdgpu-flat-work-group-size\"=\"256,256\" {{
               store i8 0, ptr addrspace(3) @tile{n}
               ret void
             }}\n",
            "gemm_tile".repeat(9)
        )
    });
    let text =
        ldscope(&["report", "-", "--gpu=gfx942", "--top=5"], kernels.collect::<String>()).stdout;
    assert!(
        text.contains("- 110 run at most 1 wave per SIMD, limited by LDS.\n- 40 run"),
        "{text}"
    );
    assert!(text.lines().all(|line| line.chars().count() <= 132), "{text}");
}

#[test]
fn a_filter_takes_the_tables_word_for_waves_a_product_and_a_whole_hash() {
    let kept = |input: &str, filter: &str| {
        let json = ldscope(&["report", input, "--format=json", "--filter", filter], "").stdout;
        let report: Report = serde_json::from_str(&json).unwrap();
        Vec::from_iter(report.gpus.iter().map(|it| (it.gpu.clone(), it.kernels.len())))
    };
    let library = "builds/library.so";
    assert_eq!(kept(library, "waves<3"), [("gfx942".to_owned(), 1)]);
    assert_eq!(kept(library, "Radeon RX 7900 XTX tiled"), [("gfx1100".to_owned(), 1)]);
    let hash = TRITON_GFX942.rsplit('/').next().unwrap();
    assert_eq!(kept("builds/triton", hash), [("gfx942".to_owned(), 1)]);
}
