//! Seeded damage to every sample: no panic, and whatever is accepted keeps the invariants.

use std::sync::LazyLock;

use ldscope::{Options, Strategy, optimize};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::invariants::{check_passes, check_reading};

static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = ["files", "../static/examples"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "ll"))
        .collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
});

/// Deletes, overwrites or swaps one word or line, by `kind`.
fn mutate(ir: &str, (kind, target, other): (u8, Index, Index)) -> String {
    let mut parts: Vec<_> = ir.split_inclusive(if kind < 3 { ' ' } else { '\n' }).collect();
    let (target, other) = (target.index(parts.len()), other.index(parts.len()));
    match kind % 3 {
        0 => parts[target] = "\n",
        1 => parts[target] = parts[other],
        _ => parts.swap(target, other),
    }
    parts.concat()
}

fn options(strategy: Strategy, asan: bool) -> Options {
    let mut options = Options::default();
    (options.strategy, options.asan, options.gpu) = (strategy, asan, vec!["gfx90a".into()]);
    options
}

#[test]
fn every_sample_keeps_the_invariants_also_on_one_line() {
    for sample in SAMPLES.iter() {
        let code: Vec<_> = sample
            .lines()
            .map(|line| line.split(" ; ").next().unwrap())
            .filter(|line| !line.starts_with(';'))
            .collect();
        let one_line = code.join(" ");
        let words = one_line.split(' ');
        let tight = words.fold(String::new(), |text, word| {
            let gap = if text.ends_with([' ', ')', ']', '}', '>', '*']) { "" } else { " " };
            text + gap + word
        });
        for ir in [sample, &one_line, &tight] {
            check_reading(ir);
            check_passes(ir, &options(Strategy::Hybrid, true));
            check_passes(ir, &options(Strategy::Table, false));
        }
    }
}

#[test]
fn lowering_gives_the_same_bytes_each_time_and_nothing_more_the_second() {
    let mut lowered_count = 0;
    for (sample, &strategy) in SAMPLES
        .iter()
        .flat_map(|sample| Strategy::ALL.iter().map(move |strategy| (sample, strategy)))
    {
        let options = options(strategy, false);
        let Ok(lowered) = optimize(sample, &options) else {
            continue;
        };
        assert_eq!(optimize(sample, &options).as_ref(), Ok(&lowered));
        // As in LLVM, a second run turns the fields' constant addresses into instructions.
        let twice = optimize(&lowered, &options).unwrap();
        let has_field_address = |line: &str| {
            line.starts_with(' ') && line.contains("getelementptr inbounds (%llvm.amdgcn")
        };
        assert!(twice == lowered || lowered.lines().any(has_field_address), "{twice}");
        assert_eq!(optimize(&twice, &options), Ok(twice));
        lowered_count += 1;
    }
    assert!(lowered_count > 100);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mutated_ir_keeps_the_invariants(sample: Index, mutations in vec((0..6u8, any::<Index>(), any::<Index>()), 1..3), strategy in select(Strategy::ALL), asan: bool) {
        let ir = mutations.into_iter().fold(sample.get(&SAMPLES).clone(), |ir, mutation| mutate(&ir, mutation));
        check_reading(&ir);
        check_passes(&ir, &options(strategy, asan));
    }

    #[test]
    fn truncated_ir_keeps_the_invariants(sample: Index, end: Index) {
        let sample = sample.get(&SAMPLES);
        check_reading(&sample[..sample.floor_char_boundary(end.index(sample.len()))]);
    }
}

#[test]
fn removed_lines_stand_above_those_that_replace_them() {
    let ir = "@v = addrspace(3) global i8 poison\ndefine amdgpu_kernel void @k() {\n store i8 0, ptr addrspace(3) @v\n ret void\n}";
    let analysis =
        ldscope_report::report::analysis::Analysis::new(ir.into(), &Options::default()).unwrap();
    let rows = analysis.listing(ldscope_llc::pipeline::Stage::LdsLowering, "gfx942").rows;
    let lines: Vec<_> = rows[..4].iter().map(|row| (row.before, row.after)).collect();
    assert_eq!(lines, [(Some(1), None), (None, Some(1)), (None, Some(2)), (Some(2), Some(3))]);
}

#[test]
fn a_rewritten_line_does_not_run_into_the_next_word() {
    let ir = "@v = addrspace(3) global i8 poison
        define amdgpu_kernel void @k() {
          store i8 0, ptr addrspacecast (ptr addrspace(3) @v to ptr)ret void
        }";
    assert!(optimize(ir, &Options::default()).unwrap().contains("align 1 ret void"));
}

#[test]
fn rewritten_text_does_not_run_into_the_word_before_it() {
    let ir = "@v = addrspace(3) global [1 x i8] poison
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        define amdgpu_kernel void @k() {
          %p = addrspacecast [1 x i8] addrspace(3)* @v to [1 x i8]*store i8 0, ptr addrspace(3) @v
          call void @llvm.dbg.value(metadata[1 x i8] addrspace(3)* @v, metadata !0, metadata !DIExpression())
          ret void
        }
        !0 = !{}";
    let lowered = optimize(ir, &Options::default()).unwrap();
    assert!(lowered.contains("to ptr store i8 0"), "{lowered}");
    assert!(lowered.contains("(metadata ptr addrspace(3) poison,"), "{lowered}");

    let ir = "@v = external global [0 x i32]*define void @f() { ret void }";
    let reprinted = ldscope::cli::reprint(ir).unwrap();
    assert_eq!(reprinted, "@v = external global ptr define void @f() { ret void }");
}
