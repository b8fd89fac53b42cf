//! Worked examples of encoding and occupancy.

use super::encoding::encode;
use super::occupancy::{Limit, Occupancy};
use super::residency::LdsSize;
use super::rules::Rules;
use crate as gpu;
use crate::Llvm::{self, Main, V21, V22, V23};
use crate::launch::Launch;
use crate::{Abi, Mode};
use crate::{Features, Target};

fn on(gpu: &str, llvm: Llvm, workgroup_size: (u32, u32)) -> Occupancy {
    with_features(gpu, llvm, workgroup_size, "")
}

fn with_features(gpu: &str, llvm: Llvm, workgroup_size: (u32, u32), features: &str) -> Occupancy {
    let (declared_size, features) = (Some(workgroup_size), Features::parse(features));
    let target = Target { gpu: gpu::find_as_typed(gpu).unwrap(), llvm, abi: Abi::Hsa };
    Occupancy::new(target, Launch { declared_size, features, ..Launch::default() })
}

/// GPU, versions, bytes and workgroup size; then field, encoded and allocated bytes, occupancy.
type Example = (&'static str, &'static [Llvm], u64, (u32, u32), [u64; 4]);

#[rustfmt::skip]
const EXAMPLES: &[Example] = &[
    ("gfx1030", &[V22, V23], 8252, (1, 64), [17, 8704, 9216, 8]),
    ("gfx1030", &[Main], 8252, (1, 64), [17, 8704, 9216, 7]),
    ("gfx1100", &[V22], 4097, (64, 64), [9, 4608, 5120, 16]),
    ("gfx1100", &[V23], 4097, (64, 64), [9, 4608, 5120, 14]),
    ("gfx1100", &[Main], 4097, (64, 64), [9, 4608, 5120, 13]),
    ("gfx942", &[V22, V23, Main], 1284, (1, 1024), [3, 1536, 1536, 8]),
    ("gfx942", &[V22], 13100, (256, 256), [26, 13312, 13312, 5]),
    ("gfx942", &[V23, Main], 13100, (256, 256), [26, 13312, 13312, 4]),
    ("gfx950", &[V22, V23], 1284, (1, 1024), [1, 1280, 2560, 8]),
    ("gfx950", &[Main], 1284, (1, 1024), [2, 2560, 2560, 8]),
    ("gfx950", &[V22, V23], 163840, (256, 256), [80, 102400, 163840, 1]),
    ("gfx950", &[Main], 163840, (256, 256), [128, 163840, 163840, 1]),
    ("gfx9-4-generic", &[V22, V23], 1284, (1, 1024), [3, 1536, 2560, 8]),
    ("gfx9-4-generic", &[Main], 1284, (1, 1024), [2, 2560, 2560, 8]),
    ("gfx906", &[V22], 7168, (256, 256), [14, 7168, 7168, 9]),
    ("gfx906", &[V23, Main], 7168, (256, 256), [14, 7168, 7168, 8]),
    ("gfx600", &[V22, V23], 16384, (256, 256), [64, 16384, 16384, 2]),
    ("gfx600", &[Main], 16384, (256, 256), [64, 16384, 16384, 4]),
    ("gfx1250", &[V21], 10000, (1, 64), [20, 10240, 10240, 6]),
    ("gfx1250", &[V22, V23, Main], 2049, (64, 64), [2, 4096, 4096, 8]),
    ("gfx1310", &[V23], 20000, (128, 128), [40, 20480, 20480, 6]),
    ("gfx1310", &[Main], 20000, (128, 128), [20, 20480, 20480, 9]),
    ("generic", &[V22, V23, Main], 260, (1, 1024), [2, 512, 512, 10]),
    ("gfx942", &[Main], 1280, (1, 1024), [3, 1536, 1536, 8]),
    ("gfx950", &[Main], 1280, (1, 1024), [1, 1280, 1280, 8]),
    ("gfx9-4-generic", &[Main], 1280, (1, 1024), [1, 1280, 1280, 8]),
    ("gfx942", &[V22, V23, Main], 0, (1, 1024), [0, 0, 0, 8]),
];

#[test]
fn the_worked_examples_hold() {
    for &(gpu, versions, bytes, workgroup_size, expected) in EXAMPLES {
        for &llvm in versions {
            let occupancy = on(gpu, llvm, workgroup_size);
            let encoding = encode(bytes, &occupancy.target);
            let waves = occupancy.waves(bytes).into();
            let found = [encoding.field, encoding.encoded_bytes, encoding.allocated_bytes, waves];
            assert_eq!(found, expected, "{bytes} bytes on {gpu} in LLVM {llvm}");
        }
    }
}

#[test]
fn a_size_fits_up_to_the_limit_and_the_pool() {
    for (gpu, features, limit) in [
        ("gfx942", "", 65536),
        ("gfx1100", "", 65536),
        ("gfx1310", "", 196608),
        ("gfx1310", "+cumode", 98304),
        ("generic", "", 32768),
    ] {
        let target = with_features(gpu, Main, (1, 1024), features).target;
        assert!(encode(limit, &target).fits && !encode(limit + 1, &target).fits, "{gpu}");
    }
}

#[test]
fn mode_and_wave_size_count_only_where_the_gpu_has_the_choice() {
    let waves = |gpu, features| with_features(gpu, V22, (256, 256), features).waves(40960);
    assert_eq!(waves("gfx1100", "-cumode"), 6);
    assert_eq!(waves("gfx1100", "+cumode"), 4);
    assert_eq!(waves("gfx1100", "+wavefrontsize64"), 3);
    let target = with_features("gfx942", V22, (256, 256), "-cumode,+wavefrontsize32").target;
    assert_eq!((target.mode, target.wave_size), (Mode::Cu, 64));
}

#[test]
fn each_limit_is_named() {
    let outcome = |occupancy: Occupancy, bytes| (occupancy.waves(bytes), occupancy.limit(bytes));
    assert_eq!(outcome(on("gfx942", V22, (256, 256)), 13100), (5, Limit::Lds));
    assert_eq!(outcome(on("gfx942", V22, (256, 256)), 64), (8, Limit::WaveSlots));
    assert_eq!(outcome(on("gfx906", V22, (1024, 1024)), 0), (8, Limit::WaveSlots));
    assert_eq!(outcome(on("gfx906", V22, (128, 128)), 0), (8, Limit::Barriers));
    assert_eq!(outcome(on("gfx906", V23, (256, 256)), 7168), (8, Limit::Sgprs));
    assert_eq!(outcome(on("gfx802", V22, (256, 256)), 0), (8, Limit::Sgprs));
    assert_eq!(outcome(on("gfx802", V23, (256, 256)), 0), (7, Limit::Sgprs));

    let mut registers = on("gfx1100", Main, (1, 1024));
    registers.launch.registers.vgprs = Some(97);
    assert_eq!(outcome(registers, 0), (12, Limit::Vgprs));

    let mut capped = on("gfx942", V22, (256, 256));
    capped.launch.waves_per_eu = Some((1, Some(2)));
    assert_eq!(outcome(capped, 0), (2, Limit::WavesPerEu));
}

#[test]
fn waves_per_eu_cannot_go_below_what_the_addressable_vgprs_enforce() {
    let mut occupancy = on("gfx1100", V22, (64, 64));
    occupancy.launch.waves_per_eu = Some((1, Some(1)));
    assert_eq!(occupancy.waves(0), 5);
}

#[test]
fn waves_per_eu_is_ignored_if_its_minimum_cannot_hold_a_workgroup() {
    let mut occupancy = on("gfx942", V22, (1, 1024));
    occupancy.launch.waves_per_eu = Some((1, Some(2)));
    assert_eq!(occupancy.waves(0), 8);
}

#[test]
fn an_invalid_workgroup_range_is_ignored() {
    for range in [(0, 64), (128, 64), (1, 2048)] {
        assert_eq!(on("gfx942", V22, range).workgroup_size(), (1, 1024));
    }
}

#[test]
fn polaris_holds_8_waves_where_llvm_and_fiji_have_10() {
    for (gpu, waves) in [("RX 580", 8), ("MI6", 8), ("polaris11", 8), ("MI8", 10), ("fiji", 10)] {
        let occupancy = on(gpu, V22, (256, 256));
        let resident = occupancy.resident(LdsSize { fixed: 0, total: 0 });
        assert_eq!(
            (occupancy.waves(0), resident.waves, resident.limit),
            (10, waves, Limit::WaveSlots)
        );
    }
}

#[test]
fn what_the_hardware_holds_is_the_same_for_every_release() {
    for gpu in gpu::GPUS {
        for (bytes, vgprs, sgprs) in [(0, 8, 100), (6000, 24, 80), (20_000, 120, 30)] {
            let answer = |rules: &Rules| {
                let mut occupancy = on(gpu.name, rules.llvm, (64, 256));
                occupancy.launch.registers.vgprs = Some(vgprs);
                occupancy.launch.registers.sgprs = Some(sgprs);
                let lds = LdsSize { fixed: bytes, total: bytes };
                let resident = occupancy.resident(lds);
                (resident, occupancy.next_step(lds, resident), occupancy.largest_workgroup(lds))
            };
            let answers = Rules::ALL.map(answer);
            assert!(answers.iter().all(|it| *it == answers[0]), "{}: {answers:?}", gpu.name);
        }
    }
}
