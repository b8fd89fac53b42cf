//! Fixes in the words of each front end, and the risks that go with them.

use super::{COARSE, function, verdict};

const ADD: &str = r#"atomicrmw fadd ptr addrspace(1) %g, float 1.0 syncscope("agent") monotonic"#;
const HIP: &str = "@__hip_cuid_0 = addrspace(1) global i8 0\n";
const TRITON: &str = "@global_smem = external addrspace(3) global [0 x i8]\n";
const OPENCL: &str = "define amdgpu_kernel void @k() !kernel_arg_addr_space !{} { ret void }\n";

fn recipes(front_end: &str, instruction: &str, gpu: &str) -> Vec<String> {
    verdict(&format!("{front_end}{}", function(instruction, "")), gpu).fix.unwrap().in_source
}

#[test]
fn a_fix_is_worded_for_the_front_end() {
    let at_system_scope = ADD.replace(r#"syncscope("agent")"#, "");
    assert_eq!(recipes(TRITON, &at_system_scope, "gfx942"), [r#"Pass `scope="gpu"`."#]);
    assert!(recipes(TRITON, ADD, "gfx90a")[0].starts_with("Triton cannot make this promise."));
    assert!(recipes(OPENCL, ADD, "gfx90a")[0].contains("`__opencl_atomic_fetch_add`"));
    assert!(
        recipes(HIP, ADD, "gfx90a --llvm 20")[0].starts_with("Compile with `-munsafe-fp-atomics`")
    );
    assert!(recipes("", ADD, "gfx90a").is_empty());
}

#[test]
fn hip_gets_the_advice_for_a_wrapper_or_a_builtin_or_both() {
    let written_in = |name: &str| {
        let debug_info = format!(
            "!0 = !DILocation(line: 1, scope: !1)\n!1 = distinct !DISubprogram(name: \"{name}\")\n"
        );
        recipes(&format!("{HIP}{debug_info}"), &format!("{ADD}, !dbg !0"), "gfx90a")
    };
    let wrapper = written_in("atomicAdd");
    assert!(
        wrapper[0].contains("do not reach inside `atomicAdd`, so call `__hip_atomic_fetch_add(")
    );
    assert!(wrapper.last().unwrap().contains("loses updates"), "{wrapper:?}");
    assert_eq!(
        written_in("atomicAddAll"),
        [
            "Put the call in a `[[clang::atomic(no_fine_grained_memory, ignore_denormal_mode)]] { … }` block."
        ]
    );
    let unknown = recipes(HIP, ADD, "gfx90a");
    assert!(
        unknown[0].starts_with("If the source calls a builtin")
            && unknown[1].starts_with("If it calls `atomicAdd`")
    );
}

#[test]
fn a_verdict_that_rests_on_clangs_default_promises_says_so() {
    let min = r#"atomicrmw min ptr addrspace(1) %g, i32 1 syncscope("agent") monotonic"#;
    let ir = function(&format!("{min}{COARSE}, !amdgpu.no.remote.memory !{{}}"), "");
    let note = &verdict(&ir, "gfx90a").notes[0];
    assert!(note.contains("by default") && note.contains("`hipHostMalloc`"), "{note}");
    assert!(verdict(&ir, "gfx942").notes.is_empty());
}

#[test]
fn the_builtin_is_advised_over_a_loop_only_where_it_is_native_and_safe() {
    let note = |update: &str, gpu| {
        let ir = format!(
            "br label %try\ntry:\n%seen = phi i32 [ 0, %0 ], [ %old, %try ]\n%x = bitcast i32 %seen to float\n\
             %y = {update}\n%new = bitcast float %y to i32\n\
             %pair = cmpxchg ptr addrspace(1) %g, i32 %seen, i32 %new syncscope(\"agent\") monotonic monotonic\n\
             %old = extractvalue {{ i32, i1 }} %pair, 0\n%done = extractvalue {{ i32, i1 }} %pair, 1\n\
             br i1 %done, label %end, label %try\nend:"
        );
        verdict(&function(&ir, ""), gpu).notes.concat()
    };
    let add = "fadd float 1.0, %x";
    assert!(note(add, "gfx942").starts_with("`atomicrmw fadd` does the same in one instruction"));
    assert!(note(add, "gfx90a").contains("keep it unless"));
    assert!(note(add, "gfx908").contains("if its result is not used"));
    assert!(note(add, "gfx1030").contains("would be a loop too"));
    for other in ["fmul float %x, 2.0", "fadd float %x, %x", "fsub float 1.0, %x"] {
        assert!(note(other, "gfx942").contains("advises no replacement"), "{other}");
    }
}

#[test]
fn a_loop_that_stores_while_its_float_compares_better_is_a_minimum_or_maximum() {
    let ir = "%v = load float, ptr %p\n%new = bitcast float %v to i32\nbr label %try\ntry:\n\
              %seen = phi float [ 0.0, %0 ], [ %found, %try ]\n%expected = bitcast float %seen to i32\n\
              %pair = cmpxchg ptr addrspace(3) %l, i32 %expected, i32 %new monotonic monotonic\n\
              %old = extractvalue { i32, i1 } %pair, 0\n%found = bitcast i32 %old to float\n\
              %done = fcmp uge float %found, %v\nbr i1 %done, label %end, label %try\nend:";
    let note = |ir: &str| verdict(&function(ir, ""), "gfx90a").notes.concat();
    assert!(
        note(ir).starts_with("`atomicrmw fmax` or `atomicrmw fmin` does the same"),
        "{}",
        note(ir)
    );
    assert!(note(&ir.replace("uge", "oeq")).contains("advises no replacement"));
}

#[test]
fn a_16_bit_add_is_pointed_to_the_packed_form_where_there_is_one() {
    let notes = |ty, gpu| verdict(&function(&ADD.replace("float", ty), ""), gpu).notes.concat();
    assert!(
        notes("bfloat", "gfx942")
            .starts_with("An add of two 16-bit floats at once is native here.")
    );
    assert!(notes("half", "gfx90a").contains("once you add `!amdgpu.no.fine.grained.memory`"));
    assert_eq!([notes("bfloat", "gfx90a"), notes("half", "gfx1100")], ["", ""]);
}
