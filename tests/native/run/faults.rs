//! Each fault is found, and each sound kernel that resembles one is left alone.

use ldscope::{Code, optimize};

use super::{findings, kernel, line_of, options, run, verdict};

pub const SOUND: [&str; 0] = [];

/// Each work-item writes its word, and after `between` reads the one at `%i ^ distance`.
pub fn exchange(between: &str, distance: u32) -> String {
    let body = format!(
        "store i32 %i, ptr addrspace(3) %slot
         {between}
         %j = xor i32 %i, {distance}
         %theirs = getelementptr i32, ptr addrspace(3) @s, i32 %j
         %v = load i32, ptr addrspace(3) %theirs
         store i32 %v, ptr addrspace(1) %mine"
    );
    kernel("", &body)
}

/// `inside` runs in the work-items for which `condition` holds.
pub fn when(name: &str, condition: &str, inside: &str) -> String {
    format!(
        "%{name}.c = icmp {condition}
         br i1 %{name}.c, label %{name}, label %{name}.end
         {name}: {inside}
         br label %{name}.end
         {name}.end:\n"
    )
}

#[test]
fn a_race_names_both_lines_the_element_and_two_work_items() {
    let ir = exchange("", 64);
    let report = run(&ir, "");
    let [race] = findings(&report)[..] else { panic!("{report:#?}") };
    assert_eq!(
        race.message,
        "work-item 0 reads `s[64]` and work-item 64 writes it, with no barrier between them"
    );
    assert_eq!(
        [race.line.unwrap(), race.related[0].line],
        [line_of(&ir, "%v = load"), line_of(&ir, "store i32 %i")]
    );
    assert!(report.has_errors());
    assert_eq!(verdict(&exchange("SYNC", 64), ""), SOUND);
}

#[test]
fn code_that_is_safe_at_one_wave_size_says_so() {
    let ir = exchange("call void @llvm.amdgcn.wave.barrier()", 32);
    assert_eq!(verdict(&ir, ""), SOUND);
    for (gpus, only) in [("gfx1100", &[][..]), ("gfx942,gfx1100", &["gfx1100"])] {
        let report = run(&ir, &format!("gpu={gpus}"));
        assert_eq!(findings(&report)[0].help[0], "This code is safe only in waves of 64.");
        assert_eq!(findings(&report)[0].gpus, only);
    }
    assert!(!findings(&run(&exchange("", 64), "gpu=gfx1100"))[0].help[0].contains("safe"));
}

#[test]
fn equal_writes_atomics_and_neighbouring_bytes_do_not_race() {
    let read = "%v = load i32, ptr addrspace(3) @s\nstore i32 %v, ptr addrspace(1) %mine";
    let clear = "store i32 0, ptr addrspace(3) @s";
    let add = "%old = atomicrmw add ptr addrspace(3) @s, i32 %i monotonic";
    let bytes = "%j = mul i32 %i, 33
        %wrapped = and i32 %j, 127
        %byte = trunc i32 %i to i8
        %p = getelementptr i8, ptr addrspace(3) @s, i32 %wrapped
        store i8 %byte, ptr addrspace(3) %p";
    for body in [&format!("{clear}\n{read}"), &format!("{clear} SYNC {add} SYNC {read}"), bytes] {
        assert_eq!(verdict(&kernel("", body), "gpu=gfx942,gfx1100"), SOUND, "{body}");
    }
    for body in [
        "store i32 %i, ptr addrspace(3) @s",
        &format!("{clear}\n{add}"),
        &format!("{clear} SYNC {add}\n{read}"),
    ] {
        assert_eq!(verdict(&kernel("", body), ""), ["error lds-race"], "{body}");
    }
}

#[test]
fn a_release_and_an_acquire_order_two_waves() {
    let handover = |ordering: &str| {
        let publish = format!("store atomic i32 1, ptr addrspace(3) @flag {ordering}, align 4");
        let body = format!(
            "store i32 0, ptr addrspace(3) @flag SYNC
             {}
             br label %spin
             spin:
               %seen = load atomic i32, ptr addrspace(3) @flag acquire, align 4
               %ready = icmp eq i32 %seen, 1
               br i1 %ready, label %go, label %spin
             go:
               %v = load i32, ptr addrspace(3) @s
               store i32 %v, ptr addrspace(1) %mine",
            when("last", "eq i32 %i, 127", &format!("store i32 7, ptr addrspace(3) @s\n{publish}"))
        );
        verdict(&kernel("@flag = addrspace(3) global i32 poison", &body), "")
    };
    assert_eq!(handover("release"), SOUND);
    assert_eq!(handover("monotonic"), ["error lds-race"]);
}

#[test]
fn a_race_is_only_a_warning_while_it_rests_on_a_made_up_value() {
    let skipped_barrier = exchange(&when("maybe", "eq i32 %n, 3", "SYNC"), 64);
    assert_eq!(verdict(&skipped_barrier, ""), ["warning lds-race"]);
    assert_eq!(verdict(&skipped_barrier, "args=2=4"), ["error lds-race"]);
    assert_eq!(verdict(&skipped_barrier, "args=2=3"), SOUND);
    let guarded = kernel("", &when("guard", "ult i32 %i, %n", "store i32 %i, ptr addrspace(3) @s"));
    assert_eq!(verdict(&guarded, ""), ["warning lds-race"]);
    let after_a_guard = exchange(&when("guard", "ult i32 %i, %n", ""), 64);
    assert_eq!(verdict(&after_a_guard, ""), ["error lds-race"]);
}

#[test]
fn a_barrier_needs_a_fence_or_a_wait_where_llc_adds_none() {
    let barrier = "call void @llvm.amdgcn.s.barrier()";
    let after = |wait: &str, gpu: &str| verdict(&exchange(&format!("{wait}\n{barrier}"), 64), gpu);
    for wait in
        ["", "fence syncscope(\"wavefront\") release", "call void @llvm.amdgcn.s.waitcnt(i32 3952)"]
    {
        assert_eq!(after(wait, ""), ["error barrier-without-fence"], "{wait}");
    }
    assert_eq!(after("", "gpu=gfx906"), SOUND);
    assert_eq!(after("call void @llvm.amdgcn.s.waitcnt(i32 49279)", ""), SOUND);
    assert_eq!(after("call void asm sideeffect \"s_waitcnt lgkmcnt(0)\", \"\"()", ""), SOUND);
}

#[test]
fn a_fence_for_global_memory_alone_does_not_wait_for_lds() {
    let between = "fence syncscope(\"workgroup\") release, !mmra !0
        call void @llvm.amdgcn.s.barrier()";
    for (memory, wanted) in [("global", &["error barrier-without-fence"][..]), ("local", &[])] {
        let tag = format!("!0 = !{{!\"amdgpu-synchronize-as\", !\"{memory}\"}}");
        assert_eq!(verdict(&(exchange(between, 64) + &tag), "llvm=22"), wanted);
    }
}

#[test]
fn a_split_barrier_orders_only_what_precedes_its_signal() {
    let [signal, wait] = ["signal(i32 -1)", "wait(i16 -1)"]
        .map(|it| format!("call void @llvm.amdgcn.s.barrier.{it}\n"));
    let fence = "fence syncscope(\"workgroup\") release\n";
    assert_eq!(verdict(&exchange(&format!("{fence}{signal}{wait}"), 64), "gpu=gfx1201"), SOUND);
    let late = format!("{fence}{signal}store i32 1, ptr addrspace(3) %slot\n{wait}");
    assert_eq!(verdict(&exchange(&late, 64), "gpu=gfx1201"), ["error lds-race"]);
}

#[test]
fn a_named_barrier_orders_only_its_own_waves() {
    let pairs = "%pair = lshr i32 %i, 6
        %bar = getelementptr target(\"amdgcn.named.barrier\", 0), ptr addrspace(3) @bars, i32 %pair
        call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) %bar)
        fence syncscope(\"workgroup\") release
        call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) %bar, i32 2)
        call void @llvm.amdgcn.s.barrier.wait(i16 1)";
    let bars = "@bars = addrspace(3) global [2 x target(\"amdgcn.named.barrier\", 0)] poison\n";
    assert_eq!(verdict(&(exchange(pairs, 32) + bars), "gpu=gfx1250"), SOUND);
    assert_eq!(verdict(&(exchange(pairs, 64) + bars), "gpu=gfx1250"), ["error lds-race"]);
}

#[test]
fn a_barrier_is_divergent_unless_all_meet_the_same_number() {
    for condition in ["ult i32 %i, 64", "ult i32 %i, 100"] {
        let ir = kernel(
            "",
            &(when("some", condition, "call void @llvm.amdgcn.s.barrier() ; this") + "SYNC"),
        );
        let report = run(&ir, "");
        let found: Vec<_> = findings(&report).iter().map(|it| (it.code, it.line)).collect();
        assert_eq!(found, [(Code::DivergentBarrier, Some(line_of(&ir, "; this")))]);
        assert!(report.complete);
    }
    let staggered = when("late", "uge i32 %i, 64", "SYNC")
        + "SYNC SYNC\n"
        + &when("early", "ult i32 %i, 64", "SYNC");
    assert_eq!(verdict(&kernel("", &staggered), "gpu=gfx942,gfx1100"), SOUND);
}

#[test]
fn an_overrun_names_the_variable_that_it_lands_in_before_and_after_lowering() {
    let body = "store i32 0, ptr addrspace(3) @next
        %p = getelementptr i32, ptr addrspace(3) %slot, i32 1
        %home = alloca ptr addrspace(3), addrspace(5)
        store ptr addrspace(3) %p, ptr addrspace(5) %home
        %back = load ptr addrspace(3), ptr addrspace(5) %home
        %flat = addrspacecast ptr addrspace(3) %back to ptr
        store i32 0, ptr %flat";
    let ir = kernel("@next = addrspace(3) global [2 x i32] poison", body);
    let message = |ir: &str| findings(&run(ir, ""))[0].message.clone();
    assert_eq!(
        message(&ir),
        "work-item 127 writes 4 bytes at `s[128]`, past the end of `s` (512 bytes); it lands on `next[0]`"
    );
    assert!(
        message(&optimize(&ir, &options("").0).unwrap())
            .ends_with("it lands on `llvm.amdgcn.kernel.k.lds.1[0]`")
    );
    assert_eq!(verdict(&ir, ""), ["error lds-out-of-bounds"]);
    assert_eq!(verdict(&ir, "workgroup_size=127"), SOUND);
    assert_eq!(
        verdict(&ir.replace("%slot, i32 1", "%slot, i32 %n"), ""),
        ["warning lds-out-of-bounds"]
    );
}

#[test]
fn launch_time_lds_ends_where_the_options_say() {
    let body =
        "%p = getelementptr i32, ptr addrspace(3) @extra, i32 %i\nstore i32 0, ptr addrspace(3) %p";
    let ir = kernel("@extra = external addrspace(3) global [0 x i32]", body);
    assert_eq!(verdict(&ir, "dynamic_lds=512"), SOUND);
    assert_eq!(verdict(&ir, "dynamic_lds=508"), ["error lds-out-of-bounds"]);
    assert!(run(&ir, "").launch.unwrap().dynamic_lds_is_made_up);
}

#[test]
fn with_the_sanitizer_an_overrun_reaches_its_report_call() {
    let ir = kernel("", "store i32 %i, ptr addrspace(3) %slot, align 4");
    assert_eq!(verdict(&ir, "asan=true"), SOUND);
    let report = run(&ir, "asan=true workgroup_size=129");
    let found = findings(&report)[0];
    assert_eq!((found.code, found.line), (Code::LdsOutOfBounds, Some(line_of(&ir, "store"))));
    assert!(
        found.message.starts_with("work-item 128 ")
            && found.message.ends_with("`__asan_report_store4`"),
        "{found}"
    );
    assert!(!report.complete);
}

#[test]
fn an_unwritten_value_counts_only_where_it_matters() {
    let then = |lines: &str| {
        let body = format!(
            "store i8 1, ptr addrspace(3) %slot\n%v = load i32, ptr addrspace(3) %slot\n{lines}"
        );
        verdict(&kernel("", &body), "")
    };
    let kept = "store i32 %r, ptr addrspace(1) %mine";
    assert_eq!(then(&format!("%r = lshr i32 %v, 8\n{kept}")), ["error lds-uninitialized-read"]);
    assert_eq!(then(&when("large", "ugt i32 %v, 1", "")), ["error lds-uninitialized-read"]);
    assert_eq!(then(&format!("%r = and i32 %v, 255\n{kept}")), SOUND);
    assert_eq!(
        then(&format!(
            "%never = icmp ugt i32 %i, 200\n%r = select i1 %never, i32 %v, i32 0\n{kept}"
        )),
        SOUND
    );
    assert_eq!(
        then(
            "call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) %mine, ptr addrspace(3) %slot, i32 4, i1 false)"
        ),
        SOUND
    );
}

#[test]
fn a_called_kernels_variables_have_room() {
    let other = "@own = addrspace(3) global i32 poison
        define amdgpu_kernel void @other() { store i32 0, ptr addrspace(3) @own  ret void }";
    assert_eq!(verdict(&kernel(other, "call amdgpu_kernel void @other()"), "kernel=k"), SOUND);
}
