//! What a buffer's descriptor lets an access reach, on each kind of GPU.

use super::{kernel, output};

/// How many of the first 128 words a lane can load, where each asks for its own after `skipped`.
fn reachable(gpu: &str, size: u64, flags: u32, skipped: u32) -> usize {
    let body = format!(
        "%start = getelementptr i32, ptr addrspace(1) %in, i32 1
         %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %start, i16 0, i64 {size}, i32 {flags})
         %offset = mul i32 %i, 4
         %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 {}, i32 0)
         store i32 %r, ptr addrspace(1) %mine",
        skipped * 4
    );
    let words = output(&kernel("", &body), &format!("gpu={gpu}"));
    let count = words.iter().zip(skipped + 1..).take_while(|&(&word, it)| word == it).count();
    assert!(words[count..].iter().all(|&word| word == 0));
    count
}

#[test]
fn the_scalar_offset_counts_in_the_range_check() {
    for gpu in ["gfx950", "gfx1100", "gfx1250"] {
        assert_eq!([0, 30, 100].map(|skipped| reachable(gpu, 400, 0, skipped)), [100, 70, 0]);
    }
}

#[test]
fn only_rdna_can_turn_the_check_off_and_not_for_an_empty_buffer() {
    let [unchecked, checked] = [2 << 28, 3 << 28];
    for gpu in ["gfx1030", "gfx1100", "gfx1200"] {
        assert_eq!(reachable(gpu, 8, unchecked, 0), 128);
        assert_eq!(reachable(gpu, 0, unchecked, 0), 0);
        assert_eq!(reachable(gpu, 8, checked, 0), 2);
    }
    assert_eq!(["gfx942", "gfx1250"].map(|gpu| reachable(gpu, 8, unchecked, 0)), [2, 2]);
}

#[test]
fn a_size_has_45_bits_on_gfx1250_and_32_elsewhere() {
    assert_eq!(["gfx1250", "gfx1200"].map(|gpu| reachable(gpu, 1 << 32 | 8, 0, 0)), [128, 2]);
    assert_eq!(reachable("gfx1250", 1 << 45 | 8, 0, 0), 2);
}
