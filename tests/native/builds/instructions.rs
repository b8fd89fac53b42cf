//! What is counted in machine code.

use super::*;

/// Atomics, CAS loops and cache operations, and whether they are only lower bounds.
fn counts(body: &str) -> ([u32; 3], bool) {
    let assembly = format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"
        .type helper,@function
        helper:
            global_atomic_add v0, v1, s[0:1]
            s_setpc_b64 s[30:31]
        .type k,@function
        k:
            {body}
            s_endpgm
        .amdgpu_metadata
amdhsa.kernels:
  - {{ .name: k, .group_segment_fixed_size: 4, .private_segment_fixed_size: 0, .vgpr_count: 4,
      .sgpr_count: 8, .wavefront_size: 64, .max_flat_workgroup_size: 64 }}
        .end_amdgpu_metadata"
    );
    let report = analyze(&[("k.s", assembly.replace(" | ", "\n").as_bytes())]);
    let found = kernel(&report, "gfx942", "k").compiled.as_ref().unwrap().instructions.unwrap();
    ([found.atomics, found.cas_loops, found.cache_operations], found.partial)
}

const SWAP: &str = "global_atomic_cmpswap v0, v2, v[0:1], s[0:1] sc0";

#[test]
fn atomics_and_cache_operations_are_told_from_their_lookalikes() {
    let counted = "ds_add_u32 v0, v1 | ds_or_b32 v0, v1 | flat_atomic_swap v0, v1 | buffer_wbl2 sc1 | buffer_gl0_inv";
    let others = "ds_read_b32 v0, v1 | ds_bpermute_b32 v0, v1, v2 | ds_ordered_count v0 | s_nop 0 ; buffer_inv";
    assert_eq!(counts(&format!("{counted} | {others}")), ([3, 0, 2], false));
}

#[test]
fn a_swap_is_a_loop_only_if_its_result_decides_a_retry() {
    let loops = |body: &str| {
        let test = "v_cmp_eq_u32 vcc, v0, v1";
        counts(&body.replace("SWAP", SWAP).replace("TEST", test)).0[1]
    };
    assert_eq!(loops(".L1: | SWAP | TEST | s_andn2_b64 exec, exec, vcc | s_cbranch_execnz .L1"), 1);
    assert_eq!(
        loops(
            ".L1: | ds_cmpst_rtn_b32 v0, v2, v1, v3 | TEST | s_cbranch_vccnz .L2 | s_branch .L1 | .L2:"
        ),
        1
    );
    assert_eq!(loops("SWAP | TEST"), 0);
    assert_eq!(
        loops(".L1: | global_atomic_cmpswap v0, v[0:1], s[0:1] | TEST | s_cbranch_vccz .L1"),
        0
    );
    // A counted loop, in which the result only guards a store.
    let guarded =
        "s_and_saveexec_b64 s[2:3], vcc | s_cbranch_execz .L2 | ds_write_b32 v1, v1 | .L2:";
    let counted = "s_or_b64 exec, exec, s[2:3] | s_cmp_lt_u32 s4, s5 | s_cbranch_scc1 .L1";
    assert_eq!(loops(&format!(".L1: | SWAP | TEST | {guarded} | {counted}")), 0);
}

#[test]
fn a_callee_counts_once_and_an_unknown_one_leaves_a_lower_bound() {
    let call = "s_getpc_b64 s[0:1] | s_add_u32 s0, s0, helper@rel32@lo+4 | \
                s_addc_u32 s1, s1, helper@rel32@hi+12 | s_swappc_b64 s[30:31], s[0:1]";
    assert_eq!(counts(&format!("{call} | {call}")), ([1, 0, 0], false));
    assert_eq!(counts(&call.replace("rel32", "gotpcrel32")), ([1, 0, 0], false));
    assert_eq!(counts(&call.replace("helper", "elsewhere")), ([0, 0, 0], true));
    assert_eq!(counts("s_swappc_b64 s[30:31], s[4:5]"), ([0, 0, 0], true));
}

#[test]
fn clangs_own_loop_and_cache_operations_are_counted() {
    let report = report("builds/next/kernels.s");
    let found =
        kernel(&report, "gfx942", "counter").compiled.as_ref().unwrap().instructions.unwrap();
    assert_eq!([found.atomics, found.cas_loops, found.cache_operations], [2, 1, 2]);
}

#[test]
fn a_code_object_has_the_counts_of_its_assembly() {
    let counts = |file: &str| {
        let report = report(&format!("builds/hip/{file}"));
        kernel(&report, "gfx942", "counter").compiled.as_ref().unwrap().instructions.unwrap()
    };
    assert!(counts("kernels.hsaco").atomics > 0);
    assert_eq!(counts("kernels.hsaco"), counts("kernels.s"));
}

#[test]
fn a_kernels_atomics_are_listed_by_instruction_and_by_the_users_line() {
    let assembly = include_str!("../../builds/next/kernels.s").replace(
        "\ncounter:",
        "\n.file 1 \"/opt/rocm/include/hip/atomic.h\"\ncounter:
        .loc 1 90 1 ; /opt/rocm/include/hip/atomic.h:90:1 @[ k.hip:7:3 ]
        ds_add_u32 v0, v1
        .loc 1 95 1 ; /opt/rocm/include/hip/atomic.h:95:1 @[ k.hip:7:3 ]
        ds_add_u32 v0, v1
        .loc 1 95 1 ; /opt/rocm/include/hip/atomic.h:95:1 @[ k.hip:8:3 ]",
    );
    let report = analyze(&[("k.s", assembly.as_bytes())]);
    let atomics = &kernel(&report, "gfx942", "counter").compiled.as_ref().unwrap().atomics;
    let rows = atomics.iter().map(|it| (it.count, it.cas_loop, it.source.as_ref().unwrap().line));
    assert_eq!(Vec::from_iter(rows), [(2, false, 7), (1, false, 8), (1, true, 8)]);
    let text = crate::command::ldscope(&["report", "-", "--kernel=counter"], assembly).stdout;
    let row = text.lines().find(|it| it.contains("ds_add_u32")).unwrap_or_default();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["ds_add_u32", "2", "k.hip:7"]);
}
