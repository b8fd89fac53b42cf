//! Races within a wave, through flags, and between values that ldscope does not compute.

use super::faults::{SOUND, exchange, when};
use super::{findings, kernel, run, verdict};

const RACE: [&str; 1] = ["error lds-race"];
const ONE_WAVE: &str = "workgroup_size=64";

#[test]
fn lanes_that_exchange_values_need_something_that_keeps_the_order() {
    assert_eq!(verdict(&exchange("", 1), ""), RACE);
    for between in
        ["call void @llvm.amdgcn.wave.barrier()", "fence syncscope(\"wavefront\") acq_rel"]
    {
        assert_eq!(verdict(&exchange(between, 1), ""), SOUND, "{between}");
    }
    let volatile = exchange("", 1).replace("load i32", "load volatile i32");
    assert_eq!(verdict(&volatile.replace("store i32 %i", "store volatile i32 %i"), ""), SOUND);
    let triton = "@global_smem = external addrspace(3) global [0 x i8]";
    assert_eq!(verdict(&(exchange("", 1) + triton), ""), SOUND);
}

#[test]
fn a_write_races_with_another_lanes_read_unless_it_needs_its_value() {
    let shift = |value: &str| {
        let body = format!(
            "%next = getelementptr i32, ptr addrspace(3) %slot, i32 1
             store i32 %i, ptr addrspace(3) %next SYNC
             %v = load i32, ptr addrspace(3) %next
             store i32 {value}, ptr addrspace(3) %slot
             store i32 %v, ptr addrspace(1) %mine"
        );
        verdict(&kernel("", &body), ONE_WAVE)
    };
    assert_eq!(shift("7"), RACE);
    assert_eq!(shift("%v"), SOUND);
}

#[test]
fn lanes_that_change_one_word_lose_updates_and_lanes_that_only_store_do_not() {
    let with = |new: &str| {
        let body = format!(
            "store i32 0, ptr addrspace(3) %slot SYNC
             %j = and i32 %i, 7
             %bin = getelementptr i32, ptr addrspace(3) @s, i32 %j
             %old = load i32, ptr addrspace(3) %bin
             %new = {new}
             store i32 %new, ptr addrspace(3) %bin"
        );
        verdict(&kernel("", &body), ONE_WAVE)
    };
    for lossy in
        ["add i32 %old, 1", "add i32 %old, %i", "call i32 @llvm.umax.i32(i32 %old, i32 %i)"]
    {
        assert_eq!(with(lossy), RACE, "{lossy}");
    }
    for harmless in ["add i32 %i, 1", "or i32 %old, 1", "call i32 @llvm.umax.i32(i32 %old, i32 %j)"]
    {
        assert_eq!(with(harmless), SOUND, "{harmless}");
    }
}

#[test]
fn uncomputed_values_race_unless_their_operands_are_the_same() {
    let with = |operand: &str| {
        let body = format!(
            "%lane = and i32 %i, 63
             %x = uitofp i32 {operand} to float
             %e = call float @llvm.exp2.f32(float %x)
             %p = getelementptr float, ptr addrspace(3) @s, i32 %lane
             store float %e, ptr addrspace(3) %p"
        );
        verdict(&kernel("", &body), "")
    };
    assert_eq!(with("%i"), ["warning lds-race"]);
    assert_eq!(with("%lane"), SOUND);
}

#[test]
fn a_flag_orders_only_what_its_scope_and_its_fences_say() {
    let handover = |publish: &str, [read, fence]: [&str; 2]| {
        let wait = format!(
            "br label %spin
             spin:
               %seen = load atomic i32, ptr addrspace(3) @flag {read}, align 4
               %ready = icmp eq i32 %seen, 1
               br i1 %ready, label %go, label %spin
             go: {fence}
               %v = load i32, ptr addrspace(3) @s
               store i32 %v, ptr addrspace(1) %mine"
        );
        let publish = publish
            .replace("DATA", "store i32 7, ptr addrspace(3) @s\n")
            .replace("FLAG", "\nstore atomic i32 1, ptr addrspace(3) @flag");
        let (writer, reader) = (
            when("last", "eq i32 %i, 127", &format!("{publish}, align 4")),
            when("first", "eq i32 %i, 0", &wait),
        );
        let body = format!("store i32 0, ptr addrspace(3) @flag SYNC\n{writer}{reader}");
        verdict(&kernel("@flag = addrspace(3) global i32 poison", &body), "")
    };
    let acquires = ["acquire", ""];
    assert_eq!(
        handover("DATA fence release FLAG monotonic", ["monotonic", "fence acquire"]),
        SOUND
    );
    assert_eq!(handover("DATA FLAG release", ["monotonic", ""]), RACE);
    assert_eq!(handover("fence release\nDATA FLAG monotonic", acquires), RACE);
    assert_eq!(handover("DATA FLAG syncscope(\"wavefront\") release", acquires), RACE);
}

#[test]
fn a_run_that_ends_early_does_not_call_the_other_wave_size_safe() {
    let early = exchange("call void @llvm.amdgcn.wave.barrier()", 32).replace(
        "  ret void",
        &(when("late", "eq i32 %i, 33", "call void @llvm.trap()") + "ret void"),
    );
    let report = run(&early, "gpu=gfx1100");
    assert!(findings(&report)[0].message.ends_with("with no barrier between them"));
    assert!(!format!("{report:?}").contains("safe only"));
}
