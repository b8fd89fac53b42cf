//! Runs of machine code, on small hand-written kernels.

use ldscope::{Code, RunReport, Severity};

use crate::command::ldscope;

/// `k(out, n)`, in which `v0` is the work-item, `v1` four times that, `s[4:5]` the buffer and `s6`
/// the number. `|` parts the lines of `body`, and what it leaves in `v2` is stored.
fn kernel(gpu: &str, body: &str) -> String {
    let accumulators =
        if ["gfx90a", "gfx942", "gfx950"].contains(&gpu) { ".amdhsa_accum_offset 16" } else { "" };
    let (load, wait, store) = match gpu {
        "gfx1100" => ("s_load_b128", "s_waitcnt lgkmcnt(0)", "global_store_b32"),
        "gfx1201" => ("s_load_b128", "s_wait_kmcnt 0", "global_store_b32"),
        _ => ("s_load_dwordx4", "s_waitcnt lgkmcnt(0)", "global_store_dword"),
    };
    format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{gpu}\"
k:
  {load} s[4:7], s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  {wait}
  {}
  {store} v1, v2, s[4:5]
  s_endpgm
.rodata
table: .long 11, 22, 33
.amdhsa_kernel k
  .amdhsa_group_segment_fixed_size 1024
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_float_denorm_mode_32 3
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  {accumulators}
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .name: k
    .args:
      - {{ .offset: 0, .size: 8, .value_kind: global_buffer }}
      - {{ .offset: 8, .size: 4, .value_kind: by_value }}
.end_amdgpu_metadata
",
        body.replace(" | ", "\n  ")
    )
}

/// The report, and the words of the buffer.
fn run(gpu: &str, body: &str) -> (RunReport, Vec<u32>) {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("out");
    let save = format!("--save=0={}", saved.display());
    let flags = [
        "run",
        "-",
        "--workgroup-size=128",
        "--dynamic-lds=0",
        "--arg=1=5",
        "--format=json",
        &save,
    ];
    let outcome = ldscope(&flags, kernel(gpu, body));
    let report =
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr));
    let bytes = std::fs::read(saved).unwrap_or_default();
    (report, bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

fn faults(gpu: &str, body: &str) -> Vec<Code> {
    let found = run(gpu, body).0.diagnostics.into_iter();
    let is_fault =
        |it: &ldscope::Diagnostic| it.severity == Severity::Error || it.code == Code::RunIncomplete;
    found.filter(is_fault).map(|it| it.code).collect()
}

fn first_message(gpu: &str, body: &str) -> String {
    let found = run(gpu, body).0.diagnostics.remove(0);
    format!("{} {}", found.message, found.help.join(" "))
}

#[test]
fn instructions_compute_what_the_gpu_does() {
    type OfLane = fn(u32) -> u32;
    #[rustfmt::skip]
    let cases: &[(&str, &str, OfLane)] = &[
        ("gfx942", "v_mad_u32_u24 v2, v0, s6, 1", |i| 5 * i + 1),
        ("gfx942", "v_add_co_u32 v3, vcc, -8, v0 | v_addc_co_u32 v2, vcc, 0, 0, vcc", |i| (i >= 8).into()),
        ("gfx942", "v_mov_b32 v2, -1 | v_add_u32_sdwa v2, v0, v0 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", |i| 0xffff_00ff | (2 * i) << 8),
        ("gfx942", "v_mov_b32 v2, 9 | v_mov_b32_dpp v2, v0 row_shr:1", |i| if i % 16 == 0 { 9 } else { i - 1 }),
        ("gfx942", "v_cvt_f32_u32 v3, v0 | v_fma_f32 v2, -v3, 0.5, 1.0 mul:2", |i| (2. - i as f32).to_bits()),
        ("gfx942", "v_pk_add_u16 v2, v0, s6 op_sel_hi:[0,0]", |i| (i + 5) * 0x10001),
        ("gfx942", "v_mov_b32 v2, 0 | v_cmp_gt_u32 vcc, 3, v0 | s_and_saveexec_b64 s[8:9], vcc | v_mov_b32 v2, 7 | s_or_b64 exec, exec, s[8:9]", |i| if i < 3 { 7 } else { 0 }),
        ("gfx942", "v_mov_b32 v2, 0 | 1: v_add_u32 v2, v2, v0 | s_sub_u32 s6, s6, 1 | s_cmp_lg_u32 s6, 0 | s_cbranch_scc1 1b", |i| 5 * i),
        ("gfx942", "v_mov_b32 v8, v0 | s_set_gpr_idx_on s6, gpr_idx(SRC0) | v_mov_b32 v2, v3 | s_set_gpr_idx_off", |i| i),
        ("gfx942", "s_call_b64 s[8:9], f | s_branch done | f: v_not_b32 v2, v0 | s_setpc_b64 s[8:9] | done:", |i| !i),
        ("gfx942", "s_getpc_b64 s[8:9] | s_add_u32 s8, s8, table@rel32@lo+4 | s_addc_u32 s9, s9, table@rel32@hi+12 | s_load_dword s8, s[8:9], 4 | s_waitcnt 0 | v_mov_b32 v2, s8", |_| 22),
        ("gfx942", "scratch_store_dword off, v0, off offset:8 | v_mov_b32 v3, 8 | scratch_load_ubyte v2, v3, off | s_waitcnt 0", |i| i),
        ("gfx942", "v_xor_b32 v3, 4, v1 | ds_bpermute_b32 v2, v3, v0 | s_waitcnt 0", |i| i ^ 1),
        ("gfx942", "ds_write_b32 v1, v0 | ds_add_rtn_u32 v3, v1, v1 | ds_read_b32 v2, v1 | s_waitcnt 0", |i| 5 * i),
        ("gfx1100", "v_mov_b32 v2, 1 | v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v2 | v_add_nc_u32 v2, v2, v3", |i| i + 1),
        ("gfx1100", "v_mov_b32 v2, 3 | v_mov_b16 v2.h, v0.l", |i| i << 16 | 3),
        ("gfx1201", "s_cvt_f32_u32 s8, s6 | s_mul_f32 s8, s8, 0.5 | v_mov_b32 v2, s8", |_| 2.5f32.to_bits()),
    ];
    for (gpu, body, wanted) in cases {
        let (report, words) = run(gpu, body);
        assert!(report.complete && !report.has_errors(), "{body}: {:?}", report.diagnostics);
        assert_eq!(words, Vec::from_iter((0..128).map(wanted)), "{body}");
    }
}

#[test]
fn a_register_is_not_used_until_a_wait_covers_its_load() {
    let loads = "global_load_dword v3, v1, s[4:5] | global_load_dword v4, v1, s[4:5]";
    let after = |rest: &str| format!("{loads} | {rest} | s_waitcnt 0");
    assert_eq!(faults("gfx942", &after("s_waitcnt vmcnt(1) | v_mov_b32 v2, v3")), []);
    let message = first_message("gfx942", &after("s_waitcnt vmcnt(1) | v_mov_b32 v2, v4"));
    assert!(
        message.contains("reads `v4`") && message.contains("`vmcnt(0)` in place of `vmcnt(1)`"),
        "{message}"
    );
    assert!(first_message("gfx942", &after("v_mov_b32 v3, 0")).contains("overwrites `v3`"));
    // Loads of one queue finish in order, but scalar ones do not.
    assert_eq!(faults("gfx942", &after("global_load_dword v3, v1, s[4:5]")), []);
    let scalars = "s_load_dword s8, s[4:5], 0 | s_load_dword s9, s[4:5], 4 | s_waitcnt lgkmcnt(1) | v_mov_b32 v2, s8";
    assert_eq!(faults("gfx942", scalars), [Code::MissingWait]);
    assert!(
        first_message("gfx1201", "ds_store_b32 v1, v0 | ds_load_b32 v2, v1")
            .contains("`s_wait_dscnt 0`")
    );
}

/// Goes on at `1:` unless made-up memory holds 99.
const ON_DATA: &str =
    "s_load_dword s8, s[4:5], 0 | s_waitcnt lgkmcnt(0) | s_cmp_lg_u32 s8, 99 | s_cbranch_scc1 1f";

#[test]
fn an_early_use_rests_only_on_the_choices_after_its_load() {
    let (load, wait) = ("global_load_dword v2, v1, s[4:5]", "s_waitcnt vmcnt(0)");
    let severity = |body: String| {
        let found = run("gfx942", &body).0.diagnostics.remove(0);
        assert_eq!(found.code, Code::MissingWait);
        found.severity
    };
    assert_eq!(severity(format!("{ON_DATA} | s_endpgm | 1: {load}")), Severity::Error);
    assert_eq!(severity(format!("{load} | {ON_DATA} | {wait} | 1:")), Severity::Warning);
}

#[test]
fn an_early_use_with_certain_arguments_is_a_warning_that_names_them() {
    let body = "global_load_dword v2, v1, s[4:5] | s_cmp_eq_u32 s6, 1 | s_cbranch_scc1 1f | s_waitcnt vmcnt(0) | 1:";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.s");
    std::fs::write(&path, kernel("gfx942", &format!("ds_write_b32 v1, v0 | {body}"))).unwrap();
    let flags = ["check", path.to_str().unwrap(), "--workgroup-size=64", "--format=short"];
    let found = ldscope(&flags, "").stdout;
    assert!(found.contains("warning: wave 0 reads `v2`") && found.contains("= 1)"), "{found}");
}

#[test]
fn another_wave_needs_a_wait_and_then_a_barrier() {
    let between = |first: &str, sync: &str| {
        faults(
            "gfx942",
            &format!("{first} | {sync} | v_xor_b32 v3, 256, v1 | ds_read_b32 v2, v3 | s_waitcnt 0"),
        )
    };
    let write = "ds_write_b32 v1, v0";
    assert_eq!(between(write, "s_waitcnt lgkmcnt(0) | s_barrier"), []);
    assert_eq!(between(write, "s_waitcnt lgkmcnt(0)"), [Code::LdsRace]);
    assert_eq!(between(write, "s_barrier"), [Code::BarrierWithoutFence]);
    let copy = "v_readfirstlane_b32 s8, v1 | s_mov_b32 m0, s8 | global_load_lds_dword v1, s[4:5]";
    assert_eq!(between(copy, "s_waitcnt vmcnt(0) | s_barrier"), []);
    assert_eq!(between(copy, "s_waitcnt lgkmcnt(0) | s_barrier"), [Code::MissingWait]);
}

#[test]
fn the_other_faults_are_found() {
    assert_eq!(faults("gfx942", "ds_write_b32 v1, v0 offset:516"), [Code::LdsOutOfBounds]);
    assert_eq!(faults("gfx942", "ds_read_b32 v2, v1 | s_waitcnt 0"), [Code::LdsUninitializedRead]);
    let first_wave_only =
        "v_readfirstlane_b32 s8, v0 | s_cmp_eq_u32 s8, 0 | s_cbranch_scc0 1f | s_barrier | 1:";
    assert_eq!(faults("gfx942", first_wave_only), [Code::DivergentBarrier]);
}

#[test]
fn a_cas_loop_and_a_flag_are_no_races() {
    let cleared = "v_mov_b32 v3, 0 | ds_write_b32 v1, v3 | s_waitcnt 0 | s_barrier";
    let cas_loop = "ds_read_b32 v4, v3 | s_mov_b64 s[8:9], exec | 1: s_waitcnt 0 | v_add_u32 v5, 1, v4 | \
        ds_cmpst_rtn_b32 v6, v3, v4, v5 | s_waitcnt 0 | v_cmp_eq_u32 vcc, v6, v4 | v_mov_b32 v4, v6 | \
        s_andn2_b64 exec, exec, vcc | s_cbranch_execnz 1b | s_mov_b64 exec, s[8:9]";
    let (report, words) = run(
        "gfx942",
        &format!("{cleared} | {cas_loop} | s_barrier | ds_read_b32 v2, v3 | s_waitcnt 0"),
    );
    assert_eq!((report.has_errors(), words[0]), (false, 128));

    let hand_over = "v_readfirstlane_b32 s8, v0 | s_cmp_eq_u32 s8, 0 | s_cbranch_scc1 1f | \
        ds_write_b32 v1, v0 | s_waitcnt 0 | v_mov_b32 v4, 1 | ds_write_b32 v3, v4 | s_branch 2f | \
        1: s_sleep 1 | ds_read_b32 v4, v3 | s_waitcnt 0 | v_cmp_eq_u32 vcc, 0, v4 | s_cbranch_vccnz 1b | \
        ds_read_b32 v2, v1 offset:256 | s_waitcnt 0 | 2:";
    let (report, words) = run("gfx942", &format!("{cleared} | {hand_over}"));
    assert_eq!((report.has_errors(), words[3]), (false, 67), "{:?}", report.diagnostics);
}

#[test]
fn a_loop_that_follows_a_list_is_no_flag() {
    let chase = "v_mov_b32 v3, 0 | ds_write_b32 v1, v3 | v_xor_b32 v3, 256, v1 | 1: ds_read_b32 v3, v3 | \
        s_waitcnt 0 | v_cmp_ne_u32 vcc, 0, v3 | s_cbranch_vccnz 1b";
    assert!(faults("gfx942", chase).contains(&Code::LdsRace));
}

#[test]
fn a_loop_that_counts_up_to_a_word_of_lds_is_no_flag() {
    let with_exit = |test: &str| {
        let body = format!(
            "v_mov_b32 v3, 0 | ds_write_b32 v1, v3 | s_waitcnt 0 | s_barrier | v_mov_b32 v2, 0 | \
            v_readfirstlane_b32 s8, v0 | s_cmp_eq_u32 s8, 0 | s_cbranch_scc1 1f | \
            v_mov_b32 v4, 3 | ds_write_b32 v3, v4 | s_branch 2f | \
            1: s_sleep 1 | ds_read_b32 v4, v3 | v_add_u32 v2, 1, v2 | s_waitcnt 0 | {test} | s_cbranch_vccnz 1b | 2:"
        );
        faults("gfx942", &body)
    };
    assert_eq!(with_exit("v_cmp_lt_u32 vcc, v2, v4"), [Code::LdsRace]);
    // A wait that gives up after some tries is still one.
    let gives_up =
        "v_cmp_eq_u32 vcc, 0, v4 | v_cmp_gt_u32 s[8:9], 9, v2 | s_and_b64 vcc, vcc, s[8:9]";
    assert_eq!(with_exit(gives_up), []);
}

#[test]
fn a_listing_is_refused_for_what_it_lacks() {
    let listing = "\nk.co:\tfile format elf64-amdgpu\n\nDisassembly of section .rodata:\n\n\
        .amdhsa_kernel k\n.end_amdhsa_kernel\n\n0000000000001c00 <k>:\n\ts_endpgm // 1C00: BF810000\n";
    let outcome = ldscope(&["run", "-", "--gpu=gfx942"], listing);
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("give the code object"), "{}", outcome.stderr);
    assert!(ldscope(&["disassemble", "-", "--gpu=gfx942"], listing).stdout.contains("s_endpgm"));
}

#[test]
fn inline_assembly_does_not_know_the_compilers_registers() {
    let body = "%v = call i32 asm \"v_mov_b32 $0, v7\", \"=v\"()
        %p = getelementptr i32, ptr addrspace(3) @s, i32 %v
        store i32 0, ptr addrspace(3) %p";
    assert!(!super::run(&super::kernel("", body), "").complete);
}

#[test]
fn a_paired_instruction_is_two_accesses_to_the_banks() {
    let (report, _) = run(
        "gfx942",
        "v_and_b32 v3, 31, v0 | v_lshlrev_b32 v3, 3, v3 | ds_read2_b32 v[4:5], v3 offset1:1",
    );
    let accesses: Vec<_> = report.gpus[0].accesses.iter().map(|it| (it.bytes, it.ways)).collect();
    assert_eq!(accesses, [(4, 2), (4, 2)]);
}

#[test]
fn what_cannot_be_run_ends_the_run_and_is_named() {
    for (body, cause) in [
        ("ds_gws_init v0 gds", "cannot run `ds_gws_init`"),
        ("v_frob v0", "cannot run `v_frob`"),
        (".long 0xffffffff", "`0xffffffff` is no instruction"),
        ("v_mov_b32 v40, 0", "past the 32 VGPRs"),
        ("ds_read_b64 v2, v1", "cannot take these operands"),
        ("s_setpc_b64 s[4:5]", "left the code"),
        ("v_exp_f32 v3, v0 | ds_write_b32 v3, v0", "address rests on an unknown value"),
    ] {
        assert_eq!(faults("gfx942", body), [Code::RunIncomplete], "{body}");
        assert!(first_message("gfx942", body).contains(cause), "{}", first_message("gfx942", body));
    }
}

#[test]
fn a_descriptor_that_lies_is_named() {
    let object = include_bytes!("../../builds/hip/kernels.hsaco");
    let mut descriptor = 0;
    ldscope_builds::code::read(&&object[..], None, &mut |code| {
        let mut symbols = code.program.symbols.iter();
        descriptor = symbols.find(|it| it.name == "counter.kd").unwrap().address as usize;
    })
    .unwrap();
    for (offset, lie) in [(19, "descriptor starts it at"), (58, "user SGPRs, but has room for")] {
        let mut bytes = object.to_vec();
        bytes[descriptor + offset] = 64;
        let outcome = ldscope(&["run", "-", "--kernel=counter"], bytes);
        assert!(outcome.status == 3 && outcome.stdout.contains(lie), "{}", outcome.stdout);
    }
}

#[test]
fn a_code_object_runs_as_its_assembly_does() {
    let run = |file: &str| {
        let outcome = ldscope(
            &[
                "run",
                &format!("builds/{file}"),
                "--kernel=counter",
                "--gpu=gfx942",
                "--format=json",
            ],
            "",
        );
        serde_json::from_str::<RunReport>(&outcome.stdout).unwrap()
    };
    let [text, object, bundle] = ["hip/kernels.s", "hip/kernels.hsaco", "bundle.co"].map(run);
    assert!(text.complete);
    assert_eq!([&object.launch, &bundle.launch], [&text.launch; 2]);
}

#[test]
fn a_fault_that_only_the_machine_code_has_is_the_compilers() {
    let ir = super::kernel("", "store i32 %i, ptr addrspace(1) %mine")
        .replace(", ptr addrspace(1) %in", "");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.ll");
    std::fs::write(&path, ir).unwrap();
    std::fs::write(path.with_extension("s"), kernel("gfx942", "global_load_dword v2, v1, s[4:5]"))
        .unwrap();
    let outcome = ldscope(
        &["run", folder.path().to_str().unwrap(), "--gpu=gfx942", "--workgroup-size=64"],
        "",
    );
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.stdout.contains("k.s:7") && outcome.stdout.contains("it is the compiler's"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn inline_assembly_in_ir_is_run() {
    let body = |wait: &str| {
        format!(
            "call void asm sideeffect \"ds_write_b32 $0, $1 offset:$2\", \"v,v,n\"(ptr addrspace(3) %slot, i32 %i, i32 0)
             %v = call i32 asm sideeffect \"ds_read_b32 $0, $1\\0A{wait}\\0Av_add_u32 $0, $0, $2\", \"=&v,v,s\"(ptr addrspace(3) %slot, i32 3)
             store i32 %v, ptr addrspace(1) %mine"
        )
    };
    let (options, mut run) = super::options("");
    run.save = vec![0];
    let report = ldscope::run(&super::kernel("", &body("s_waitcnt lgkmcnt(0)")), &options, &run);
    assert!(report.complete && !report.has_errors(), "{:?}", report.diagnostics);
    assert_eq!(report.buffers[0].1[20..24], 8u32.to_le_bytes());
    assert_eq!(
        super::run(&super::kernel("", &body("")), "").diagnostics[0].code,
        Code::MissingWait
    );
}

/// Any opcode, with operands of any kind, is run or refused. A debug build checks the arithmetic.
#[test]
fn no_instruction_makes_a_run_panic() {
    let mut state = 1u64;
    let mut random = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 32) as u32
    };
    let rounds = std::env::var("LDSCOPE_ROUNDS").map_or(400, |it| it.parse().unwrap());
    let mut complete = 0;
    for round in 0..rounds {
        let gpu = ["gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"][round % 6];
        let decoder = ldscope_isa::Decoder::new(ldscope_isa::InstructionSet::of(gpu, 32).unwrap());
        let mut body = String::from("s_mov_b64 s[8:9], -1 | v_not_b32 v8, v0 | v_bfrev_b32 v9, v0");
        for _ in 0..3 {
            let instruction = loop {
                let words = [
                    random() & (random() | 0xfffe_0000),
                    random() & random(),
                    random() & random(),
                    0,
                ];
                let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
                match decoder.decode(&bytes) {
                    Ok(it)
                        if words[0] >> 31 == 1 || words[0] >> 26 == 0x1f || random() % 8 == 0 =>
                    {
                        break it;
                    }
                    _ => {}
                }
            };
            body += &format!("\n{instruction}");
        }
        let text = kernel(gpu, &body).replace("vgpr 32", "vgpr 256");
        let outcome = ldscope(&["run", "-", "--workgroup-size=3", "--max-steps=2000"], text);
        assert!(matches!(outcome.status, 0 | 1 | 3), "{body}: {}", outcome.stderr);
        complete += usize::from(outcome.status == 0);
    }
    assert!(complete > rounds / 10, "only {complete} ran to their ends");
}
