//! Operations in flight: copies into LDS, and accesses at a bare barrier.

use ldscope::Code;

use super::faults::{SOUND, exchange};
use super::{findings, kernel, line_of, output, run, verdict};

const BARRIER: &str = "call void @llvm.amdgcn.s.barrier()";
const MISSING: [&str; 1] = ["error missing-wait"];
const UNFENCED: [&str; 1] = ["error barrier-without-fence"];

fn vmcnt(count: u32) -> String {
    format!("call void @llvm.amdgcn.s.waitcnt(i32 {}) ; wait\n", 0xf70 | count)
}

/// Each wave copies its part of `%in` into `@s` with the intrinsic, and then does the same to `@t`.
/// `AFTER` follows each copy. Last, after `between`, a work-item reads `@s[%i ^ distance]`.
fn two_copies(intrinsic: &str, after: &str, between: &str, distance: u32) -> String {
    let copy = |to: &str| {
        let rest = if intrinsic.ends_with("b32") { "i32 0, i32 0" } else { "i32 4, i32 0, i32 0" };
        format!(
            "call void @llvm.amdgcn.{intrinsic}(ptr addrspace(1) %from, ptr addrspace(3) {to}, {rest}) ; to {to}\n{after}"
        )
    };
    let body = format!(
        "%from = getelementptr i32, ptr addrspace(1) %in, i32 %i
         %spare = getelementptr i32, ptr addrspace(3) @t, i32 %i
         {}\n{}\n{between}
         %j = xor i32 %i, {distance}
         %theirs = getelementptr i32, ptr addrspace(3) @s, i32 %j
         %v = load i32, ptr addrspace(3) %theirs
         store i32 %v, ptr addrspace(1) %mine",
        copy("%slot"),
        copy("%spare")
    );
    kernel("@t = addrspace(3) global [128 x i32] poison", &body)
}

fn plain(between: &str) -> String {
    two_copies("global.load.lds", "", between, 64)
}

#[test]
fn a_missing_wait_names_the_copy_the_wait_the_use_and_the_right_count() {
    let ir = plain(&(vmcnt(2) + BARRIER));
    let report = run(&ir, "");
    let [found] = findings(&report)[..] else { panic!("{report:#?}") };
    assert_eq!((found.code, found.line), (Code::MissingWait, Some(line_of(&ir, "%v = load"))));
    let related: Vec<_> = found.related.iter().map(|it| it.line).collect();
    assert_eq!(related, [line_of(&ir, "; to %slot"), line_of(&ir, "; wait")]);
    assert_eq!(found.help, ["Wait for `vmcnt(1)` in place of `vmcnt(2)`."]);
    assert_eq!(output(&plain(&(vmcnt(1) + BARRIER)), "")[..2], [64, 65]);
}

#[test]
fn the_wait_must_come_before_the_barrier() {
    assert_eq!(verdict(&plain(&format!("{BARRIER}\n{}", vmcnt(0))), ""), MISSING);
    let report = run(&plain(BARRIER), "");
    assert!(findings(&report)[0].help[0].contains("Put `vmcnt(1)` before the barrier"));
}

#[test]
fn other_loads_and_their_uses_count_as_the_hardware_and_llc_count_them() {
    let load = "%other = load i32, ptr addrspace(1) %from\n";
    assert_eq!(verdict(&plain(&format!("{load}{}{BARRIER}", vmcnt(2))), ""), SOUND);
    assert_eq!(verdict(&plain(&format!("{load}{BARRIER}")), ""), MISSING);
    assert_eq!(verdict(&plain(&format!("{load}%used = add i32 %other, 1\n{BARRIER}")), ""), SOUND);
}

#[test]
fn whether_a_fence_or_a_barrier_waits_by_itself_follows_the_release() {
    assert_eq!(verdict(&plain("SYNC"), "llvm=22"), SOUND);
    assert_eq!(verdict(&plain("SYNC"), "llvm=19"), MISSING);
    assert_eq!(verdict(&plain(BARRIER), "gpu=gfx906"), SOUND);
    assert_eq!(verdict(&exchange(BARRIER, 64), "gpu=gfx1100 llvm=21"), SOUND);
    assert_eq!(verdict(&exchange(BARRIER, 64), "gpu=gfx1100 llvm=22"), UNFENCED);
    let report = run(&exchange(BARRIER, 64), "gpu=gfx1030,gfx1100 llvm=19");
    assert_eq!(findings(&report)[0].gpus, ["gfx1030"]);
}

#[test]
fn llc_waits_for_a_waves_own_copy_unless_it_is_asynchronous() {
    assert_eq!(verdict(&two_copies("global.load.lds", "", "", 0), ""), SOUND);
    let own = |between| {
        verdict(&two_copies("global.load.async.to.lds.b32", "", between, 0), "gpu=gfx1250")
    };
    assert_eq!(own("SYNC"), MISSING);
    assert_eq!(own("call void @llvm.amdgcn.s.wait.asynccnt(i16 2)"), MISSING);
    assert_eq!(own("call void @llvm.amdgcn.s.wait.asynccnt(i16 1)"), SOUND);
}

#[test]
fn marks_close_groups_and_triton_is_told_in_its_own_words() {
    let with = |mark: &str, groups: u32| {
        let wait = format!("call void @llvm.amdgcn.wait.asyncmark(i16 {groups}) SYNC");
        let triton = "@global_smem = external addrspace(3) global [0 x i8]";
        run(&(two_copies("global.load.async.lds", mark, &wait, 64) + triton), "gpu=gfx950")
    };
    let mark = "call void @llvm.amdgcn.asyncmark()";
    assert!(findings(&with(mark, 1)).is_empty());
    assert_eq!(
        findings(&with(mark, 2))[0].help,
        ["Wait for `wait_group(1)` in place of `wait_group(2)`."]
    );
    assert!(findings(&with("", 0))[0].help[0].contains("`commit_group()`"));
}

#[test]
fn a_tensor_copy_pads_its_rows_and_has_a_counter_of_its_own() {
    // Two rows of 32 words, 40 apart in a tensor that is 30 wide, with a word of padding after each.
    let mode = 2 << 16 | 1 << 20 | 4 << 22;
    let with = |wait: &str| {
        let body = format!(
            "%at = ptrtoint ptr addrspace(1) %in to i64
             %half = insertelement <2 x i64> <i64 1, i64 0>, i64 %at, i32 1
             %first = bitcast <2 x i64> %half to <4 x i32>
             call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %first,
               <8 x i32> <i32 {mode}, i32 {}, i32 {}, i32 {}, i32 2, i32 40, i32 0, i32 0>, i32 0)
             call void @llvm.amdgcn.s.wait.{wait}(i16 0)
             %second = getelementptr i32, ptr addrspace(3) %slot, i32 33
             %v = load i32, ptr addrspace(3) %second
             store i32 %v, ptr addrspace(1) %mine",
            30 << 16,
            2 << 16,
            32 << 16
        );
        kernel("", &body)
    };
    let settings = "gpu=gfx1250 workgroup_size=32";
    assert_eq!(output(&with("tensorcnt"), settings)[28..32], [68, 69, 0, 0]);
    assert_eq!(verdict(&with("asynccnt"), settings), MISSING);
}

#[test]
fn a_partial_wait_counts_as_what_it_is_in_assembly_too() {
    let later = "store i32 0, ptr addrspace(3) @other\n";
    let after = |before: &str, wait: &str| {
        let between = format!("{before}call void asm sideeffect {wait}\n{BARRIER}");
        verdict(&(exchange(&between, 64) + "@other = addrspace(3) global i32 poison"), "")
    };
    for wait in [
        r#""s_waitcnt vmcnt(0) & lgkmcnt(1)", ""()"#,
        r#""s_waitcnt 0xc17f", ""()"#,
        r#""s_waitcnt lgkmcnt($0)", "n"(i32 1)"#,
    ] {
        assert_eq!(after("", wait), UNFENCED, "{wait}");
        assert_eq!(after(later, wait), SOUND, "{wait}");
    }
}

#[test]
fn a_read_is_in_flight_until_its_value_is_used() {
    let with = |user: &str| {
        let body = format!(
            "store i32 %i, ptr addrspace(3) %slot SYNC
             %j = xor i32 %i, 64
             %theirs = getelementptr i32, ptr addrspace(3) @s, i32 %j
             %v = load i32, ptr addrspace(3) %theirs
             {user}
             {BARRIER}
             store i32 -1, ptr addrspace(3) %slot
             store i32 %v, ptr addrspace(1) %mine"
        );
        verdict(&kernel("", &body), "")
    };
    assert_eq!(with(""), UNFENCED);
    assert_eq!(with("store i32 %v, ptr addrspace(1) %mine"), SOUND);
}

#[test]
fn opencls_barrier_orders_lds_only_if_its_flags_say_so() {
    for (flags, wanted) in [(1, &SOUND[..]), (2, &UNFENCED), (3, &SOUND)] {
        let ir = exchange(&format!("call void @_Z7barrierj(i32 {flags})"), 64);
        assert_eq!(verdict(&(ir + "declare void @_Z7barrierj(i32)"), ""), wanted);
    }
}
