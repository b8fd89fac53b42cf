//! Seeded properties of the report: byte maps add up, and advice does what it promises.

use ldscope::Report;
use ldscope::{KernelUsage, Llvm, Mode, Options, Region, RegionKind, Strategy, analyze};
use ldscope_report::report::calculator::calculate;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Strategy as _;
use proptest::test_runner::RngSeed;

/// Each variable as an element type, a length and an alignment; each function as the variables
/// that it uses and the functions that it calls. The last three functions are entry points.
type Shape = (Vec<(&'static str, u32, u32)>, Vec<(Vec<usize>, Vec<usize>)>);

fn shapes() -> impl proptest::strategy::Strategy<Value = Shape> {
    let element = select(&["i8", "i16", "float", "double", "<3 x i32>", "{ i8, i32 }"][..]);
    let variable = (
        element,
        prop_oneof![1 => Just(0), 6 => 1..300u32],
        (0..7u32).prop_map(|shift| 1 << shift),
    );
    (vec(variable, 8), vec((vec(0..8usize, 0..4), vec(0..4usize, 0..3)), 7))
}

fn module((variables, functions): &Shape) -> String {
    let mut ir = String::new();
    for (at, (element, length, align)) in variables.iter().enumerate() {
        let (linkage, value) = if *length == 0 { ("external", "") } else { ("internal", "poison") };
        ir += &format!(
            "@v{at} = {linkage} addrspace(3) global [{length} x {element}] {value}, align {align}\n"
        );
    }
    for (at, (uses, calls)) in functions.iter().enumerate() {
        ir += &format!(
            "define {} void @f{at}() {{\n",
            if at < 4 { "internal" } else { "amdgpu_kernel" }
        );
        ir.extend(
            uses.iter().map(|variable| format!("  store i8 0, ptr addrspace(3) @v{variable}\n")),
        );
        ir.extend(calls.iter().map(|callee| format!("  call void @f{callee}()\n")));
        ir += "  ret void\n}\n";
    }
    ir
}

/// The end of the static regions, each of which must start where the one before ends.
fn tiled_end(regions: &[Region]) -> u64 {
    let fixed = regions.iter().filter(|region| region.kind != RegionKind::Dynamic);
    fixed.fold(0, |end, region| {
        assert_eq!(region.offset, Some(end), "{regions:#?}");
        end + region.bytes.unwrap()
    })
}

fn on_gfx942(strategy: Strategy) -> Options {
    let mut options = Options::default();
    options.gpu = vec!["gfx942".into()];
    options.strategy = strategy;
    options
}

fn launches() -> impl proptest::strategy::Strategy<Value = Options> {
    let workgroup_size =
        option::of(prop_oneof![select(&[32, 64, 128, 256, 1024][..]), 1..=1024u32]);
    let features = (option::of(select(&[32, 64][..])), option::of(select(Mode::ALL)));
    (select(Llvm::ALL), workgroup_size, option::of(1..=256u32), features).prop_map(
        |(llvm, size, vgprs, (wave, mode))| {
            let mut options = Options::default();
            (options.llvm, options.workgroup_size, options.vgprs) = (llvm, size, vgprs);
            (options.gpu, options.wave_size, options.mode) = (vec!["all".into()], wave, mode);
            options
        },
    )
}

fn usage(bytes: u64, gpu: &str, options: &Options) -> KernelUsage {
    let mut options = options.clone();
    options.gpu = vec![gpu.into()];
    Report::from(calculate(bytes, &options).unwrap()).gpus.remove(0).kernels.remove(0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_byte_map_adds_up_to_its_kernels_size(shape in shapes(), strategy in select(&Strategy::ALL[..3]), asan: bool) {
        let mut options = on_gfx942(strategy);
        options.asan = asan;
        let report = analyze(&module(&shape), &options);
        prop_assert_eq!(report.kernels.len(), 3, "{:?}", report.diagnostics);
        for (kernel, usage) in report.kernels.iter().zip(&report.gpus[0].kernels) {
            prop_assert_eq!(tiled_end(&kernel.frame), usage.lds_bytes);
            prop_assert!(kernel.frame.iter().all(|region| region.kind != RegionKind::Reserved));
            if let Some(block) = &kernel.asan {
                prop_assert_eq!(tiled_end(&block.regions), block.bytes);
                prop_assert_eq!(Some(tiled_end(&block.plain_frame)), block.plain_lds_bytes);
            }
        }
    }

    #[test]
    fn variables_are_aligned_and_the_sanitizer_guards_each_with_a_red_zone(shape in shapes(), asan: bool) {
        let mut options = on_gfx942(Strategy::Hybrid);
        options.asan = asan;
        for kernel in analyze(&module(&shape), &options).kernels {
            let regions = kernel.asan.map_or(kernel.frame, |block| block.regions);
            tiled_end(&regions);
            for (at, region) in regions.iter().enumerate().filter(|(_, region)| region.kind == RegionKind::Variable) {
                let (_, _, align) = shape.0[region.variable.as_ref().unwrap()[1..].parse::<usize>().unwrap()];
                prop_assert_eq!(region.offset.unwrap() % u64::from(align), 0, "{:#?}", regions);
                prop_assert!(!asan || regions[at + 1].kind == RegionKind::RedZone && regions[at + 1].bytes >= Some(16));
            }
        }
    }

    #[test]
    fn a_path_leads_to_a_function_that_uses_the_variable(shape in shapes(), strategy in select(&Strategy::ALL[..3])) {
        let report = analyze(&module(&shape), &on_gfx942(strategy));
        let number = |name: &str| name[1..].parse::<usize>().unwrap();
        for kernel in &report.kernels {
            let is_reached = |region: &&Region| matches!(region.kind, RegionKind::Variable | RegionKind::Dynamic) && !region.unreached;
            for region in kernel.frame.iter().filter(is_reached) {
                let mut function = number(&kernel.name);
                for step in &region.path {
                    prop_assert!(shape.1[function].1.contains(&number(&step.function)));
                    function = number(&step.function);
                }
                prop_assert!(shape.1[function].0.contains(&number(region.variable.as_ref().unwrap())));
            }
        }
    }

    #[test]
    fn the_comparison_gives_what_choosing_each_strategy_gives(shape in shapes()) {
        let ir = module(&shape);
        let compared = analyze(&ir, &on_gfx942(Strategy::Hybrid));
        for (at, kernel) in compared.kernels.iter().enumerate() {
            for cost in &kernel.strategies {
                let chosen = analyze(&ir, &on_gfx942(cost.strategy));
                prop_assert_eq!(cost.lds_bytes, chosen.kernels.get(at).map(|kernel| kernel.lds_bytes));
            }
        }
    }

    #[test]
    fn saving_the_advised_bytes_is_enough_and_the_free_bytes_cost_nothing(bytes in 0..70_000u64, options in launches()) {
        for now in calculate(bytes, &options).unwrap().usages.iter().filter(|usage| usage.can_launch()) {
            let waves = |bytes| usage(bytes, now.gpu(), &options).residency.hardware_occupancy;
            if let Some(step) = now.next_step.filter(|step| step.free_vgprs + step.free_sgprs == 0) {
                prop_assert!(step.occupancy > waves(bytes));
                prop_assert!(waves(bytes - step.save_bytes) >= step.occupancy);
            }
            prop_assert_eq!(waves(bytes + now.residency.hardware_free_bytes), waves(bytes));
        }
    }
}
