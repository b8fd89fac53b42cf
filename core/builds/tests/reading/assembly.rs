//! Assembly as people write it. Each count is the one that `llvm-mc` gives.

use super::*;

/// The VGPRs of a kernel whose descriptor has `count` after `code`.
fn vgprs(code: &str, count: &str) -> u16 {
    only_kernel(assembly(code, &registers(count, 4, 8), "")).figures.vgprs
}

fn problem(code: &str) -> Problem {
    try_kernels(assembly(code, &registers("n", 4, 8), "")).unwrap_err()
}

#[test]
fn a_descriptor_is_enough() {
    let descriptor = registers(93, 64, 30) + "|.amdhsa_group_segment_fixed_size 2048";
    let figures = only_kernel(assembly("", &descriptor, "")).figures;
    assert_eq!((figures.vgprs, figures.agprs, figures.sgprs), (93, Some(29), 36));
    assert_eq!((figures.lds_bytes, figures.wave_size, figures.vgpr_spills), (2048, 64, None));
}

#[test]
fn comments_of_every_kind_are_dropped_even_in_the_metadata() {
    let descriptor = registers("/* was 8 */ 16 // now", 4, 8) + "|/*|.amdhsa_next_free_vgpr 99|*/";
    let metadata = ".max_flat_workgroup_size: 128, ; 256|# a|    .vgpr_count: /* b */ 16 // c|   ";
    let figures = only_kernel(assembly("; /* opens nothing", &descriptor, metadata)).figures;
    assert_eq!((figures.vgprs, figures.max_workgroup_size), (16, 128));
}

#[test]
fn a_symbol_has_the_value_that_it_had_when_it_was_used() {
    assert_eq!(vgprs(".set a, 8|b = a * 2|.set a, 1", "b + a"), 17);
    assert_eq!(vgprs(".set a, later + 1|.equ later, 0x20", "a"), 33);
    assert_eq!(vgprs(".set a, 2|.set v, 5", "max(totalnumvgprs(a, v), 1, 0)"), 10);
    assert_eq!(vgprs("", ".amdgcn.gfx_generation_number + .amdgcn.gfx_generation_minor"), 13);
}

#[test]
fn a_long_chain_of_symbols_takes_no_stack() {
    let chain: String = (0..20_000).map(|at| format!(".set f{at}, max(4, f{})|", at + 1)).collect();
    assert_eq!(vgprs(&(chain + ".set f20000, 77"), "f0"), 77);
}

#[test]
fn the_assemblers_own_count_follows_the_instructions() {
    let count = |code| vgprs(code, ".amdgcn.next_free_vgpr");
    assert_eq!(count("v_mov_b32 v17, s40|v_mov_b32 v3, 0"), 18);
    assert_eq!(count(".set tile, 20|ds_read_b128 v[tile:tile+3], v0"), 24);
    assert_eq!(count("v_mov_b32 v90, 0|.set .amdgcn.next_free_vgpr, 0|v_mov_b32 v5, 0"), 6);
}

#[test]
fn macros_repetitions_and_conditions_are_expanded() {
    for (code, expected) in [
        (r".macro m a, b=3|.set n, \a * \b|.endm|m 4", 12),
        (r".macro m a b|.set n, (\a) * \b|.endm|m 4 + 1 2", 10),
        (r".macro m a, b|.set n, \a\()0 + \b|.endm|m b=1, a=2", 21),
        (r".macro m all:vararg|.set n, max(\all)|.endm|m 4, 9, 5", 9),
        (r".set n, 4|.macro m a|.ifeq \a|.exitm|.endif|.set n, n + 2|m \a-1|.endm|m 3", 10),
        (".set n, 4|.rept 3|.rept 2|.set n, n + 1|.endr|.endr", 10),
        (r".set n, 0|.irp a, 4, 5|.irpc b, 12|.set n, n + \a * \b|.endr|.endr", 27),
        (".if 0|.if 1|n = 5|.else|n = 6|.endif|.elseif 2 > 1|n = 7|.else|n = 8|.endif", 7),
        (".ifndef n|n = 9|.endif|.ifdef other|n = 10|.endif", 9),
        (r".altmacro|.macro m a|.set n, \a\()1|.endm|x = 2|m %x+1", 31),
    ] {
        assert_eq!(vgprs(code, "n"), expected, "{code}");
    }
}

#[test]
fn instructions_in_macros_are_counted_each_time() {
    let code = ".macro add|ds_add_u32 v0, v1|.endm|.rept 3|add|.endr";
    let kernel = only_kernel(assembly(code, &registers(4, 4, 8), ""));
    assert_eq!(kernel.instructions.unwrap().atomics, 3);
}

#[test]
fn metadata_may_come_from_a_macro() {
    let text = assembly("", &registers(4, 4, 8), r".max_flat_workgroup_size: \size");
    let text = text.replace(".amdgpu_metadata", ".macro describe size\n.amdgpu_metadata");
    assert_eq!(only_kernel(text + "\n.endm\ndescribe 192").figures.max_workgroup_size, 192);
}

#[test]
fn what_only_an_assembler_can_tell_is_named_with_its_line() {
    for (code, expected) in [
        (".include \"sizes.inc\"", "line 4 includes"),
        (".if DEFINED_BY_A_FLAG|.endif", "`DEFINED_BY_A_FLAG` on line 4"),
        (".set n, n + 1", "`next_free_vgpr` on line 8"),
        ("#define n 8", "the C preprocessor"),
        (".macro m", "the `.macro` on line 4 has no `.endm`"),
    ] {
        assert!(problem(code).message.contains(expected), "{:?}", problem(code));
    }
}

#[test]
fn macros_without_end_are_refused() {
    for code in [".macro m|m|.endm|m", ".rept 1 << 40|.endr", r".macro m a|m \a\a\a\a|.endm|m x"] {
        assert_eq!(problem(code).kind, ProblemKind::Limit, "{code}");
    }
}

#[test]
fn a_text_without_a_target_is_read_for_each_chosen_gpu_that_it_could_be_for() {
    let with_target = assembly("", &registers(8, 4, 8), "");
    let (_, text) = with_target.split_once('\n').unwrap();
    let targets = |gpus, text| {
        Vec::from_iter(kernels_for(gpus, text).unwrap().into_iter().map(|it| it.target))
    };
    assert_eq!(targets("MI300X gfx1100 gfx90a:xnack-", text), ["gfx942", "gfx90a:xnack-"]);
    assert_eq!(targets("gfx90a gfx950", &with_target), ["gfx942"]);
    assert!(kernels_for("gfx1100", text).unwrap_err().message.contains("is not one for gfx1100"));
    for gpus in ["", "all"] {
        assert!(kernels_for(gpus, text).unwrap_err().message.contains("`--gpu`"));
    }
}

#[test]
fn the_block_of_code_object_version_2_is_a_descriptor() {
    let kernel = only_kernel(
        ".hsa_code_object_isa 9, 0, 6, \"AMD\", \"AMDGPU\"
        .amdgpu_hsa_kernel old
        .set last, 83
        old:
        .amd_kernel_code_t
            workgroup_group_segment_byte_size = 16384
            granulated_workitem_vgpr_count = last / 4
            granulated_wavefront_sgpr_count = 2
        .end_amd_kernel_code_t
        s_endpgm",
    );
    assert_eq!((&*kernel.name, &*kernel.target), ("old", "gfx906"));
    assert_eq!(
        (kernel.figures.lds_bytes, kernel.figures.vgprs, kernel.figures.sgprs),
        (16384, 84, 24)
    );
}

#[test]
fn generic_code_is_listed_under_the_chosen_gpus_that_load_it_and_have_none_of_their_own() {
    let descriptor = ".amdhsa_next_free_vgpr 8|.amdhsa_next_free_sgpr 8";
    let text =
        ["gfx11-generic", "gfx1101"].map(|gpu| assembly("", descriptor, "").replace("gfx942", gpu));
    let kernels = kernels_for("gfx1100 gfx1101 gfx1201", text.concat()).unwrap();
    assert_eq!(
        Vec::from_iter(kernels.iter().map(|it| (it.gpu(), &*it.target))),
        [("gfx11-generic", "gfx11-generic"), ("gfx1101", "gfx1101"), ("gfx1100", "gfx11-generic")]
    );
}
