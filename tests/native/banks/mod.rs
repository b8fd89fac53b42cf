//! Bank conflicts through `ldscope run`: the counts, what they rest on, and the cures.

use serde_json::{Value, json};

use crate::command::ldscope;

const TILES: &str = include_str!("tiles.ll");

fn output(ir: &str, flags: &str) -> String {
    let args: Vec<_> = ["run", "-"].into_iter().chain(flags.split_whitespace()).collect();
    let outcome = ldscope(&args, ir);
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
    outcome.stdout
}

fn run(ir: &str, flags: &str) -> Value {
    let report: Value =
        serde_json::from_str(&output(ir, &format!("{flags} --format json"))).unwrap();
    assert_eq!(report["complete"], true);
    report
}

/// The entry of the first GPU.
fn banks(ir: &str, flags: &str) -> Value {
    run(ir, flags)["gpus"][0].take()
}

/// The text report, with no line breaks or runs of spaces.
fn words(ir: &str, flags: &str) -> String {
    output(ir, flags).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Some fields of each item of a list.
fn fields(list: &Value, names: &[&str]) -> Value {
    let row = |item: &Value| names.iter().map(|&name| item[name].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(row).collect()
}

/// A kernel for one wave of 64, whose body has the work-item's number in `%x`.
fn kernel(variable: &str, body: &str) -> String {
    format!(
        "target triple = \"amdgcn-amd-amdhsa\"
        @lds = addrspace(3) global {variable} poison, align 16
        define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) !reqd_work_group_size !0 {{
        entry:
          %x = call i32 @llvm.amdgcn.workitem.id.x()
          {body}
          ret void
        }}
        declare i32 @llvm.amdgcn.workitem.id.x()
        !0 = !{{i32 64, i32 1, i32 1}}"
    )
}

/// Each lane reads a `ty` at `stride` bytes from its neighbour's.
fn strided_read(variable: &str, stride: u32, ty: &str, align: u32) -> String {
    let body = format!(
        "%p = getelementptr [{stride} x i8], ptr addrspace(3) @lds, i32 %x
        %v = load volatile {ty}, ptr addrspace(3) %p, align {align}"
    );
    kernel(variable, &body)
}

#[test]
fn a_transpose_loses_its_cycles_on_the_line_that_reads_columns() {
    let report = run(TILES, "--kernel transpose --workgroup-size 32x8 --gpu gfx942");
    let groups = &report["gpus"][0]["groups"];
    assert_eq!(
        fields(groups, &["variable", "kind", "ways", "conflict_cycles", "cycles"]),
        json!([["tile", "read", 32, 992, 1024], ["tile", "write", 1, 0, 32]])
    );
    assert_eq!(groups[0]["source"]["line"], 20);
    assert_eq!(groups[0]["lines"].as_array().unwrap().len(), 4);
    assert_eq!(
        fields(&report["diagnostics"], &["code", "severity", "line"]),
        json!([["lds-bank-conflict", "warning", groups[0]["line"]]])
    );
}

#[test]
fn the_advised_layouts_give_no_conflict_once_compiled() {
    let flags = "--workgroup-size 32x8 --gpu gfx942 --kernel transpose";
    assert_eq!(
        fields(
            &banks(TILES, flags)["cures"],
            &["advice", "saved_cycles", "remaining_cycles", "extra_bytes"]
        ),
        json!([
            ["Pad each row of `tile` from 32 to 33 elements.", 992, 0, 128],
            ["Swizzle `tile`: move `[row][column]` to `[row][column ^ (row % 32)]`.", 992, 0, 0],
        ])
    );
    for cured in ["_padded", "_swizzled"] {
        let gpu = banks(TILES, &format!("{flags}{cured}"));
        assert_eq!([&gpu["cycles"], &gpu["conflict_cycles"]], [64, 0], "{cured}");
    }
}

#[test]
fn four_floats_that_would_each_conflict_are_one_access_that_does_not() {
    let gpu = banks(TILES, "--kernel short_rows --workgroup-size 64 --gpu gfx942");
    assert_eq!(
        fields(&gpu["accesses"], &["kind", "bytes", "ways"]),
        json!([["write", 16, 1], ["read", 16, 1]])
    );
}

#[test]
fn padding_keeps_wide_accesses_aligned() {
    let flags = "--workgroup-size 64 --gpu gfx942 --kernel long_rows";
    let cure = &banks(TILES, flags)["cures"][0];
    assert_eq!(cure["advice"], "Pad each row of `rows` from 32 to 36 elements.");
    let padded = banks(TILES, &format!("{flags}_padded"));
    assert_eq!(fields(&padded["accesses"], &["bytes", "ways"]), json!([[16, 1], [16, 1]]));
}

#[test]
fn a_cure_must_help_all_accesses_to_the_variable() {
    // One more float in each row would spread the column, and put the other diagonal in one bank.
    let body = "
        %row = and i32 %x, 31
        %column = getelementptr [32 x float], ptr addrspace(3) @lds, i32 %row
        %a = load volatile float, ptr addrspace(3) %column
        %back = sub i32 31, %row
        %diagonal = getelementptr float, ptr addrspace(3) %column, i32 %back
        %b = load volatile float, ptr addrspace(3) %diagonal";
    let gpu = banks(&kernel("[32 x [32 x float]]", body), "--gpu gfx942");
    let paddings = gpu["cures"].as_array().unwrap().iter().filter(|cure| cure["extra_bytes"] != 0);
    assert_eq!(
        fields(&paddings.cloned().collect(), &["advice", "saved_cycles", "remaining_cycles"]),
        json!([["Pad each row of `lds` from 32 to 34 elements.", 60, 2]])
    );
}

#[test]
fn a_cure_says_what_it_costs_in_occupancy_and_whether_it_fits() {
    let padding = |rows: u32| {
        let ir = strided_read(&format!("[{rows} x [32 x float]]"), 128, "float", 4);
        let cures = &banks(&ir, "--gpu gfx942")["cures"];
        let costs = fields(cures, &["extra_bytes", "occupancy_before", "occupancy_after", "fits"]);
        costs.as_array().unwrap().iter().find(|cost| cost[0] != 0).unwrap().clone()
    };
    assert_eq!(padding(96), json!([384, 2, 2, true]));
    assert_eq!(padding(100), json!([400, 2, 1, true]));
    assert_eq!(padding(512)[3], false);
}

#[test]
fn a_flat_array_gets_an_index_formula() {
    let gpu = banks(&strided_read("[2048 x float]", 128, "float", 4), "--gpu gfx942");
    assert_eq!(
        fields(&gpu["cures"], &["advice"]),
        json!([
            ["Pad `lds` with 1 element after every 32: move element `i` to `i + i / 32`."],
            ["Swizzle `lds`: move element `i` to `i ^ (i / 32 % 32)`."],
        ])
    );
}

#[test]
fn counts_stay_exact_when_there_are_more_patterns_than_are_kept() {
    let body = "
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %p = getelementptr [32 x float], ptr addrspace(3) @lds, i32 %x, i32 %i
        %v = load volatile float, ptr addrspace(3) %p
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, 1000
        br i1 %more, label %loop, label %done
      done:";
    let gpu = banks(&kernel("[128 x [32 x float]]", body), "--gpu gfx942");
    assert_eq!(
        fields(&gpu["accesses"], &["executions", "conflict_cycles"]),
        json!([[1000, 62_000]])
    );
    assert_eq!(fields(&gpu["cures"], &["saved_cycles", "estimated"])[0], json!([62_000, true]));
}

#[test]
fn both_figures_are_given_where_the_sources_disagree() {
    let ir = strided_read("[4096 x i8]", 8, "i32", 4);
    let gpu = banks(&ir, "--gpu gfx950");
    assert_eq!([&gpu["conflict_cycles"], &gpu["basis"]["rival_conflict_cycles"]], [1, 2]);
    let text = words(&ir, "--gpu gfx950");
    assert!(text.contains("on gfx950 (disputed)") && text.contains("1 (2) or 2"), "{text}");
}

#[test]
fn a_cure_says_what_would_remain_by_the_other_source() {
    let cure = &banks(TILES, "--kernel transpose --workgroup-size 32x8 --gpu gfx950")["cures"][0];
    assert_eq!(cure["advice"], "Pad each row of `tile` from 32 to 34 elements.");
    assert_eq!([&cure["remaining_cycles"], &cure["basis"]["rival_conflict_cycles"]], [0, 32]);
}

#[test]
fn the_headline_says_when_no_conflict_is_only_assumed() {
    let text = words(&strided_read("[4096 x i8]", 4, "i32", 4), "--gpu gfx942,gfx1030");
    assert!(
        text.contains("No bank conflicts on gfx942 and gfx1030 (partly assumed on gfx1030)."),
        "{text}"
    );
}

#[test]
fn an_unaligned_access_is_reported_though_it_has_no_conflict() {
    let body = "
        %p = getelementptr [16 x i8], ptr addrspace(3) @lds, i32 0, i32 2
        %v = load volatile <4 x i32>, ptr addrspace(3) %p, align 2";
    let text = words(&kernel("[4096 x i8]", body), "--gpu gfx950");
    assert!(text.contains("16-byte read, unaligned"), "{text}");
}

#[test]
fn conflicts_that_rest_on_a_default_argument_say_so() {
    let body = "
        %step = and i32 %n, 1
        %wide = or i32 %step, 2
        %even = shl i32 %wide, 1
        %i = mul i32 %x, %even
        %p = getelementptr i32, ptr addrspace(3) @lds, i32 %i
        %v = load volatile i32, ptr addrspace(3) %p";
    let ir = kernel("[1024 x i32]", body);
    assert_eq!(banks(&ir, "--gpu gfx942")["basis"]["made_up"], true);
    assert_eq!(banks(&ir, "--gpu gfx942 --arg 1=2")["basis"]["made_up"], false);
}

#[test]
fn the_text_draws_each_phase_against_the_banks() {
    let text = output(&strided_read("[4096 x i8]", 16, "i32", 4), "--gpu gfx942");
    for line in ["0-31        4  4...4...4...4...4...4...4...4...", "32-63       4  4...4..."] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn no_cure_separates_the_lanes_of_a_direct_load() {
    for (kind, index) in [("raw", ""), ("struct", "i32 0,")] {
        let body = format!(
            "%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 256, i32 0)
            call void @llvm.amdgcn.{kind}.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @lds, i32 4, {index} i32 0, i32 0, i32 0, i32 0)
            %p = getelementptr [32 x float], ptr addrspace(3) @lds, i32 %x
            %v = load volatile float, ptr addrspace(3) %p"
        );
        let cures = banks(&kernel("[64 x [32 x float]]", &body), "--gpu gfx942")["cures"].take();
        let rows = |cure: &Value| cure["change"]["padding"]["row_bytes"].as_u64();
        let cures = cures.as_array().unwrap();
        assert!(cures.iter().all(|cure| rows(cure).is_none_or(|bytes| bytes >= 256)), "{kind}");
    }
}

#[test]
fn gfx950_reads_twelve_bytes_from_32_banks() {
    let body = "%odd = and i32 %x, 1
        %p = getelementptr [128 x i8], ptr addrspace(3) @lds, i32 %odd
        %v = load volatile <3 x float>, ptr addrspace(3) %p, align 16";
    let gpu = banks(&kernel("[4096 x i8]", body), "--gpu gfx950");
    assert_eq!(json!([gpu["conflict_cycles"], gpu["basis"]["evidence"]]), json!([8, "measured"]));
}

#[test]
fn an_atomic_whose_lanes_meet_in_a_word_is_pointed_out_unless_llc_combines_them() {
    let text = |pointer: &str| {
        let body = format!(
            "%half = lshr i32 %x, 5
            %p = getelementptr i32, ptr addrspace(3) @lds, i32 %half
            %old = atomicrmw add ptr addrspace(3) {pointer}, i32 %x monotonic"
        );
        words(&kernel("[2 x i32]", &body), "--gpu gfx90a")
    };
    assert!(text("%p").contains("up to 32 of a wave's 64 lanes update the same word of `lds`"));
    assert!(!text("@lds").contains("lds-atomic-contention"));
}

#[test]
fn the_first_cure_is_the_first_gpus_and_says_what_it_does_on_each() {
    let first_cure = |gpus: &str| {
        let text = words(TILES, &format!("--kernel transpose --workgroup-size 32x8 --gpu {gpus}"));
        text.split("- Pad each row of `tile` from 32 to ").nth(1).unwrap().to_owned()
    };
    let (older, newer) = (first_cure("gfx942,gfx950"), first_cure("gfx950,gfx942"));
    assert!(older.starts_with("33") && older.contains("On gfx950 it saves"), "{older}");
    assert!(newer.starts_with("34") && newer.contains("On gfx942 it saves 960 of 992"), "{newer}");
}

#[test]
fn tritons_users_get_no_layout_that_they_cannot_write() {
    let ir = strided_read("[2048 x float]", 128, "float", 4).replace("@lds", "@global_smem");
    let text = words(&ir, "--gpu gfx942");
    assert!(text.contains("`num_warps`") && !text.contains("Pad"), "{text}");
}
