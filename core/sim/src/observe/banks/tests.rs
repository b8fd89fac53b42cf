//! The published measurements, which `docs/banks.md` credits, and the corners of the rule.

use super::cycles::{Cost, Pattern};
use super::layout::{Change, Rows};
use ldscope_gpu::banks::{Evidence, Piece, Service};

fn read_service(gpu: &str, bytes: u32) -> (Service, u32) {
    let gpu = ldscope_gpu::find(gpu).unwrap();
    (gpu.banks.service(true, bytes, gpu.wave_sizes[0]), gpu.wave_sizes[0])
}

fn pattern(lanes: u32, address: impl Fn(u32) -> u32) -> Pattern {
    Pattern::new(u64::MAX >> (64 - lanes), &std::array::from_fn(|lane| address(lane as u32)))
}

fn read(gpu: &str, bytes: u32, address: impl Fn(u32) -> u32) -> Cost {
    let (service, wave_size) = read_service(gpu, bytes);
    pattern(wave_size, address).cost(Piece { offset: 0, bytes }, &service)
}

fn cycles(gpu: &str, bytes: u32, address: impl Fn(u32) -> u32) -> u32 {
    let cost = read(gpu, bytes, address);
    cost.phases + cost.conflict_cycles
}

#[test]
fn on_an_mi250_each_further_lane_in_a_bank_adds_a_cycle() {
    let (service, _) = read_service("gfx90a", 4);
    for lanes in 1..=20 {
        let cost = pattern(lanes, |i| 128 * i).cost(Piece { offset: 0, bytes: 4 }, &service);
        assert_eq!(cost.conflict_cycles, lanes - 1);
    }
}

#[test]
fn on_an_mi300_even_strides_conflict_and_odd_ones_do_not() {
    let strided = |s: u32| cycles("gfx942", 4, |i| 4 * s * i);
    assert_eq!([2, 4, 8, 16, 32, 64].map(strided), [4, 8, 16, 32, 64, 64]);
    assert_eq!([0, 1, 3, 17, 33, 63].map(strided), [2; 6]);
}

#[test]
fn on_an_mi350x_8_byte_reads_have_64_banks() {
    let strided = |s: u32| cycles("gfx950", 8, |i| s * i);
    assert_eq!([32, 64, 128, 256, 512].map(strided), [8, 16, 32, 64, 64]);
}

#[test]
fn on_a_w7900_16_byte_reads_have_four_phases() {
    let strided = |s: u32| cycles("gfx1100", 16, |i| s * i);
    assert_eq!([16, 32, 64, 128, 256].map(strided), [4, 8, 16, 32, 32]);
}

#[test]
fn on_gfx950_padded_rows_take_the_measured_cycles() {
    const WAVES: u32 = 4;
    let padded = |p: u32| WAVES * cycles("gfx950", 16, |i| (1024 + p) * (i % 16) + 32 * (i / 16));
    assert_eq!([16, 32, 64, 128, 256].map(padded), [32, 32, 32, 64, 128]);
    let twice_padded = |i| 1040 * (i % 16) + 32 * (i % 16 / 2) + 32 * (i / 16);
    assert_eq!(WAVES * cycles("gfx950", 16, twice_padded), 16);
}

#[test]
fn lanes_that_want_parts_of_one_word_share_it() {
    assert_eq!(read("gfx942", 1, |i| i % 4 + 128 * (i / 16)).ways, 2);
}

#[test]
fn an_unaligned_access_counts_every_word_that_it_touches() {
    // Lane 1's last word is in the bank of lane 0's first.
    let cost = read("gfx942", 16, |i| if i == 1 { 116 } else { 0 });
    assert_eq!((cost.unaligned, cost.ways), (true, 2));
    assert_eq!(read("gfx950", 4, |i| 256 * i + 3).ways, 64);
}

#[test]
fn what_no_source_covers_is_assumed() {
    let evidence = |gpu, is_read, bytes, wave_size| {
        ldscope_gpu::find(gpu).unwrap().banks.service(is_read, bytes, wave_size).evidence
    };
    assert_eq!(evidence("gfx1100", true, 4, 32), Evidence::Measured);
    for (gpu, is_read, bytes, wave_size) in [
        ("gfx1100", true, 4, 64),
        ("gfx1100", false, 4, 32),
        ("gfx1101", true, 4, 32),
        ("gfx90a", true, 8, 64),
        ("gfx942", true, 12, 64),
        ("gfx908", true, 4, 64),
    ] {
        assert_eq!(evidence(gpu, is_read, bytes, wave_size), Evidence::Assumed, "{gpu}");
    }
}

#[test]
fn a_picture_puts_each_lane_in_the_cycle_that_serves_it() {
    let (service, _) = read_service("gfx942", 4);
    let picture = pattern(4, |i| [0, 4, 128, 128][i as usize % 4]).picture(
        0,
        Piece { offset: 0, bytes: 4 },
        &service,
    );
    let [phase] = &picture.phases[..] else { panic!("idle phases are left out") };
    let cells: Vec<_> = phase.lanes.iter().map(|lane| (lane.bank, lane.cycle)).collect();
    assert_eq!((phase.cycles, cells), (2, vec![(0, 0), (1, 0), (0, 1), (0, 1)]));
}

#[test]
fn every_layout_keeps_elements_apart_aligned_and_inside_the_variable() {
    for (size, element_bytes, row_bytes) in [
        (4096, 4, Some(128)),
        (1536, 2, Some(96)),
        (2048, 1, None),
        (4000, 4, None),
        (960, 12, Some(96)),
    ] {
        let rows = Rows { size, element_bytes, row_bytes };
        for width in [4, 16] {
            let changes: Vec<Change> = rows.paddings(width).chain(rows.swizzles(width)).collect();
            assert!(!changes.is_empty());
            for change in changes {
                let offsets = (0..size).step_by(width as usize);
                let mut places: Vec<_> =
                    offsets.map(|at| change.place(at, width).unwrap()).collect();
                places.sort_unstable();
                assert!(places.is_sorted_by(|one, next| one < next), "{change:?}");
                let end = u64::from(size) + change.extra_bytes(size);
                assert!(
                    places.iter().all(|&at| at % width == 0 && u64::from(at + width) <= end),
                    "{change:?}"
                );
            }
        }
    }
}
