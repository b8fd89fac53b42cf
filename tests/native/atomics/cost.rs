//! Cache operations, wave-level reduction, buffer atomics and scopes.

use ldscope::{AtomicOutcome, Code};

use super::{apply, atomic, function, report, verdict};

/// The cache operations of a function's one atomic or fence, with `*` for the instruction itself.
fn around(instruction: &str, gpu: &str, attributes: &str) -> String {
    let tags = r#"!0 = !{!"amdgpu-synchronize-as", !"local"}  !1 = !{!"amdgpu-as", !"local"}"#;
    let report = report(&format!("{}\n{tags}", function(instruction, attributes)), gpu);
    let mut atomics = report.atomics.iter().chain(&report.other_atomics);
    let cost = atomics.next().and_then(|atomic| atomic.caches.first());
    cost.map_or("*".into(), |cost| {
        [&cost.before[..], &["*".into()], &cost.after].concat().join("; ")
    })
}

#[test]
fn each_kind_of_access_has_the_cache_operations_of_its_ordering() {
    for (instruction, expected) in [
        ("load atomic i32, ptr %p seq_cst, align 4", "*; buffer_inv sc0 sc1"),
        ("store atomic i32 0, ptr %p seq_cst, align 4", "buffer_wbl2 sc0 sc1; *"),
        (
            "cmpxchg ptr %p, i32 0, i32 1 release acquire",
            "buffer_wbl2 sc0 sc1; *; buffer_inv sc0 sc1",
        ),
        ("cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic", "*"),
        (r#"fence syncscope("agent") release"#, "buffer_wbl2 sc1; *"),
        (
            "load atomic i32, ptr addrspace(7) null seq_cst, align 4",
            "buffer_wbl2 sc0 sc1; *; buffer_inv sc0 sc1",
        ),
        ("atomicrmw add ptr addrspace(5) null, i32 1 seq_cst", "*"),
    ] {
        assert_eq!(around(instruction, "gfx942", ""), expected, "{instruction}");
    }
}

#[test]
fn workgroup_scope_invalidates_only_where_a_workgroup_spans_compute_units() {
    let add = "atomicrmw add ptr addrspace(3) %l, i32 1 seq_cst";
    assert_eq!(around(add, "gfx1100", ""), "*; buffer_gl0_inv");
    assert_eq!(around(add, "gfx1100", r#""target-features"="+cumode""#), "*");
    assert_eq!(around(add, "gfx1100 --mode cu", ""), "*");
    assert_eq!(
        around(&add.replace("seq_cst", r#"syncscope("one-as") seq_cst"#), "gfx1100", ""),
        "*"
    );
    assert_eq!(around(add, "gfx942", ""), "*");
    assert_eq!(around(add, "gfx942", r#""target-features"="+tgsplit""#), "*; buffer_inv sc0");
}

#[test]
fn the_abi_and_the_release_change_the_cache_operations() {
    let fence = r#"fence syncscope("agent") acq_rel"#;
    assert_eq!(around(fence, "gfx900", ""), "*; buffer_wbinvl1_vol");
    assert_eq!(around(fence, "gfx900 --abi pal", ""), "*; buffer_wbinvl1");
    assert_eq!(around(fence, "gfx1200", ""), "*; global_inv scope:SCOPE_DEV");
    assert_eq!(
        around(fence, "gfx1200 --llvm 19", ""),
        "global_wb scope:SCOPE_DEV; *; global_inv scope:SCOPE_DEV"
    );
}

#[test]
fn a_fence_for_lds_alone_needs_its_releases_own_mmra_tag() {
    let tagged = |tag, llvm| {
        around(&format!("fence acquire, !mmra {tag}"), &format!("gfx942 --llvm {llvm}"), "")
    };
    assert_eq!([tagged("!0", 22), tagged("!1", 21)], ["*", "*"]);
    assert_eq!([tagged("!1", 22), tagged("!0", 21)], ["*; buffer_inv sc0 sc1"; 2]);
}

#[test]
fn each_weaker_ordering_or_scope_leaves_what_its_title_says() {
    for instruction in [
        "atomicrmw add ptr addrspace(1) %g, i32 1 seq_cst",
        r#"cmpxchg ptr %p, i32 0, i32 1 syncscope("one-as") seq_cst acquire"#,
        "fence acq_rel",
    ] {
        let ir = function(instruction, "");
        let costs = |ir: &str| {
            let report = report(ir, "gfx90a");
            Vec::from_iter(
                report.atomics.into_iter().chain(report.other_atomics).flat_map(|it| it.caches),
            )
        };
        let left = |fix: &ldscope::AtomicFix| {
            let costs = costs(&apply(&ir, &fix.edits));
            let left = Vec::from_iter(
                costs.into_iter().flat_map(|cost| [cost.before, cost.after]).flatten(),
            );
            assert!(
                fix.title
                    .ends_with(&left.first().map_or("operations".into(), |it| format!("`{it}`")))
            );
            left.join("; ")
        };
        assert_eq!(
            Vec::from_iter(costs(&ir)[0].fixes.iter().map(left)),
            ["", "buffer_wbinvl1_vol", ""]
        );
    }
}

#[test]
fn cache_operations_repeat_with_a_retry_or_a_loop_around_them() {
    let repeats = |instructions: &str| {
        let atomic = atomic(&function(instructions, ""), "gfx942");
        (atomic.caches[0].on_every_try, atomic.in_loop)
    };
    let add = "atomicrmw add ptr %p, i32 1 acquire";
    assert_eq!(repeats(add), (false, false));
    assert_eq!(repeats(&add.replace("add", "nand")), (true, false));
    assert_eq!(
        repeats(&format!(
            "br label %again\nagain:\n{add}\nbr i1 poison, label %again, label %end\nend:"
        )),
        (false, true)
    );
}

/// A kernel whose `body` computes the `%index` of an atomic add from `%lane` and the uniform `%n`.
fn kernel(body: &str, attributes: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %g, i32 %n) {attributes} {{\nentry:\n\
         %lane = call i32 @llvm.amdgcn.workitem.id.x()\n{body}\n\
         %p = getelementptr i32, ptr addrspace(1) %g, i32 %index\n\
         atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic\nret void\n}}"
    )
}

fn combines(body: &str, attributes: &str, gpu: &str) -> bool {
    report(&kernel(body, attributes), gpu).gpus[0].atomics[0].wave_reduction
}

#[test]
fn lanes_are_combined_only_where_they_reach_one_address_by_one_way() {
    let joined = "%c = icmp eq i32 X, 0\nbr i1 %c, label %side, label %join\nside:\nbr label %join\n\
                  join:\n%index = phi i32 [ 1, %side ], [ 2, %entry ]";
    let counted = "br label %again\nagain:\n%i = phi i32 [ 0, %entry ], [ %next, %again ]\n%next = add i32 %i, 1\n\
                   %c = icmp eq i32 %i, X\nbr i1 %c, label %end, label %again\nend:\n%index = add i32 %i, 1";
    for body in ["%index = add i32 X, 1", joined, counted] {
        assert!(combines(&body.replace('X', "%n"), "", "gfx942"), "{body}");
        assert!(!combines(&body.replace('X', "%lane"), "", "gfx942"), "{body}");
    }
    assert!(!combines("%index = add i32 %n, 1", "noinline optnone", "gfx942"));
}

#[test]
fn a_waves_number_is_shared_if_the_workgroups_shape_is_known() {
    let (wave, row) =
        ("%index = lshr i32 %lane, 5", "!reqd_work_group_size !{i32 256, i32 1, i32 1}");
    assert!(combines(wave, row, "gfx1100"));
    assert!(!combines(wave, row, "gfx942") && !combines(wave, "", "gfx1100"));
    let (y, rows) = (
        "%index = call i32 @llvm.amdgcn.workitem.id.y()",
        "!reqd_work_group_size !{i32 64, i32 4, i32 1}",
    );
    assert!(combines(y, rows, "gfx942") && !combines(y, rows, "gfx942 --llvm 21"));
}

#[test]
fn a_combined_float_add_is_said_to_round_differently() {
    let remarks = atomic(&kernel("%index = add i32 %n, 1", ""), "gfx942").remarks;
    assert!(remarks[0].contains("rounded differently"), "{remarks:?}");
}

#[test]
fn a_buffer_atomic_is_its_instruction_or_an_error() {
    let call = |name: &str, ty: &str, after: &str| {
        let call = format!(
            "%old = call {ty} @llvm.amdgcn.raw.ptr.buffer.atomic.{name}({ty} poison, ptr addrspace(8) null, i32 0, i32 0, i32 0)"
        );
        function(&format!("{call}\n{after}"), "")
    };
    let (add, used) =
        (call("fadd.f32", "float", ""), call("fadd.f32", "float", "store float %old, ptr %p"));
    assert_eq!(verdict(&add, "gfx908").instructions, ["buffer_atomic_add_f32"]);
    assert_eq!(
        verdict(&call("smax.i64", "i64", ""), "gfx1100").instructions,
        ["buffer_atomic_max_i64"]
    );
    for (ir, gpu) in [
        (used, "gfx908"),
        (add.clone(), "gfx1030"),
        (call("fadd.v2bf16", "<2 x bfloat>", ""), "gfx942"),
    ] {
        assert_eq!(verdict(&ir, gpu).outcome, AtomicOutcome::Unsupported, "{gpu}");
        assert!(report(&ir, gpu).has_errors());
    }
    assert!(
        verdict(&add, "gfx90a").notes[0].contains("can be lost")
            && verdict(&add, "gfx942").notes.is_empty()
    );
}

#[test]
fn a_scope_that_llvm_rejects_is_one_error_that_names_the_right_one() {
    for (instruction, gpus, help) in [
        (
            r#"atomicrmw add ptr %p, i32 1 syncscope("device") monotonic"#,
            "gfx90a,gfx1100",
            r#"`syncscope("agent")`"#,
        ),
        (r#"fence syncscope("system") release"#, "gfx942", "Leave the `syncscope` out"),
        (
            r#"load atomic i32, ptr %p syncscope("wokgroup") monotonic, align 4"#,
            "gfx942",
            r#"`syncscope("workgroup")`"#,
        ),
        (r#"fence syncscope("cluster") release"#, "gfx942 --llvm 21", r#"`syncscope("agent")`"#),
    ] {
        let report = report(&function(instruction, ""), gpus);
        let [error] = &report.diagnostics[..] else { panic!("{:?}", report.diagnostics) };
        assert_eq!((error.code, error.line), (Code::UnknownSyncScope, Some(3)));
        assert!(error.help[0].contains(help), "{:?}", error.help);
        assert_eq!(report.gpus[0].atomic_counts.unsupported, 1);
    }
}
