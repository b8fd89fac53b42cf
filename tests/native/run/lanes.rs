//! Operations across a wave's lanes, by the definitions in AMD's instruction set manuals.

use super::{kernel, output};

fn assert_wave(gpu: &str, lines: &str, wanted: impl Fn(u32) -> u32) {
    let ir = kernel("", &format!("{lines}\nstore i32 %r, ptr addrspace(1) %mine"));
    let words = output(&ir, &format!("gpu={gpu} workgroup_size=64"));
    assert_eq!(words[..64], (0..64).map(wanted).collect::<Vec<_>>(), "{lines}");
}

#[test]
fn rocprims_dpp_sequence_is_a_prefix_sum() {
    let steps = [(273, 15), (274, 15), (276, 15), (280, 15), (322, 10), (323, 12)];
    let mut lines = "%v0 = add i32 %i, 0\n".to_owned();
    for (n, (control, rows)) in steps.into_iter().enumerate() {
        lines += &format!(
            "%t{n} = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %v{n}, i32 {control}, i32 {rows}, i32 15, i1 false)
             %v{} = add i32 %v{n}, %t{n}\n",
            n + 1
        );
    }
    assert_wave("gfx942", &(lines + "%r = add i32 %v6, 0"), |i| i * (i + 1) / 2);
}

#[test]
fn permutes_move_values_as_the_manuals_say() {
    let next = "%next = add i32 %i, 1\n%at = shl i32 %next, 2\n";
    assert_wave(
        "gfx942",
        &format!("{next}%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %at, i32 %i)"),
        |i| (i + 1) % 64,
    );
    assert_wave(
        "gfx1100",
        &format!("{next}%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %at, i32 %i)"),
        |i| i & 32 | ((i + 1) % 32),
    );
    assert_wave(
        "gfx942",
        &format!("{next}%r = call i32 @llvm.amdgcn.ds.permute(i32 %at, i32 %i)"),
        |i| (i + 63) % 64,
    );
    assert_wave("gfx942", "%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %i, i32 16415)", |i| i ^ 16);
    let across = "%r = call i32 @llvm.amdgcn.permlanex16.i32(i32 0, i32 %i, i32 1985229328, i32 -19088744, i1 true, i1 false)";
    assert_wave("gfx1100", across, |i| i ^ 16);
    let swap = "%other = add i32 %i, 100
        %both = call { i32, i32 } @llvm.amdgcn.permlane32.swap(i32 %i, i32 %other, i1 false, i1 false)
        %r = extractvalue { i32, i32 } %both, 0";
    assert_wave("gfx950", swap, |i| if i < 32 { i } else { 100 + i - 32 });
}

#[test]
fn a_ballot_sees_only_the_lanes_in_its_branch() {
    let lines = "%odd = trunc i32 %i to i1
          br i1 %odd, label %vote, label %done
        vote:
          %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
          %low = trunc i64 %mask to i32
          %rank = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 0)
          br label %done
        done:
          %r = phi i32 [%rank, %vote], [99, %entry]";
    assert_wave("gfx942", lines, |i| if i % 2 == 1 { i.min(32) / 2 } else { 99 });
}

#[test]
fn a_transposing_read_gives_each_lane_a_column() {
    let lines = "%first = mul i32 %i, 4
        %narrow = trunc i32 %first to i16
        %one = insertelement <4 x i16> poison, i16 %narrow, i32 0
        %all = shufflevector <4 x i16> %one, <4 x i16> poison, <4 x i32> zeroinitializer
        %numbers = add <4 x i16> %all, <i16 0, i16 1, i16 2, i16 3>
        %p = getelementptr i64, ptr addrspace(3) @s, i32 %i
        store <4 x i16> %numbers, ptr addrspace(3) %p
        %column = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %p)
        %third = extractelement <4 x i16> %column, i32 2
        %r = zext i16 %third to i32";
    assert_wave("gfx950", lines, |i| i / 16 * 64 + 2 * 16 + i % 16);
}

#[test]
fn a_permute_in_a_wave_of_64_stays_in_its_half_on_gfx10_and_gfx11() {
    for (gpu, distance) in [("gfx942", 33), ("gfx1030", 1), ("gfx1100", 1), ("gfx1200", 33)] {
        for name in ["bpermute", "permute"] {
            let body = format!(
                "%other = xor i32 %i, 33\n%at = shl i32 %other, 2
                 %r = call i32 @llvm.amdgcn.ds.{name}(i32 %at, i32 %i)
                 store i32 %r, ptr addrspace(1) %mine"
            );
            let wide = r#"i32 %n) "target-features"="+wavefrontsize64""#;
            let ir = kernel("", &body).replace("i32 %n)", wide);
            let words = output(&ir, &format!("gpu={gpu} workgroup_size=64"));
            assert_eq!(words[..64], (0..64).map(|i| i ^ distance).collect::<Vec<_>>(), "{gpu}");
        }
    }
}

#[test]
fn only_the_fetching_permute_reads_an_inactive_lane() {
    for (name, wanted) in [("bpermute", 0), ("bpermute.fi.b32", 5)] {
        let lines = format!(
            "%first = icmp eq i32 %i, 0\nbr i1 %first, label %alone, label %all
             alone: %got = call i32 @llvm.amdgcn.ds.{name}(i32 20, i32 %i)\nbr label %all
             all: %r = phi i32 [%got, %alone], [9, %entry]"
        );
        assert_wave("gfx1200", &lines, |i| if i == 0 { wanted } else { 9 });
    }
}

#[test]
fn one_lanes_vote_counts_for_its_quad() {
    let lines = "%is = icmp eq i32 %i, 38\n%any = call i1 @llvm.amdgcn.wqm.vote(i1 %is)
        %r = zext i1 %any to i32";
    for gpu in ["gfx942", "gfx1100"] {
        assert_wave(gpu, lines, |i| u32::from(i / 4 == 9));
    }
}
