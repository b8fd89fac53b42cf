//! Proves the passes: a random kernel leaves the same memory before and after each of them.
//!
//! The kernels share variables through helpers, keep private arrays and update memory atomically.
//! Each atomic's updates commute, so the order in which lanes win does not matter.

use std::collections::BTreeSet;

use ldscope::{Strategy, optimize};
use ldscope_report::report::analysis::Analysis;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{SYNC, options, output};

const SEEDS: u8 = 40;
const GPUS: [&str; 5] = ["gfx906", "gfx90a", "gfx942", "gfx1100", "gfx1201"];
const INTEGERS: [&str; 4] = ["i8", "i16", "i32", "i64"];

/// What a lowered module holds only if a pass has done that kind of work.
const SIGNS_OF_WORK: [&str; 7] = [
    "@llvm.amdgcn.module.lds",
    "@llvm.amdgcn.lds.offset.table",
    "@llvm.amdgcn.dynlds.offset.table",
    "@llvm.amdgcn.kernel.k0.lds",
    "cmpxchg",
    "extractelement",
    "@llvm.amdgcn.dispatch.ptr",
];

fn pick<T: Copy>(random: &mut TestRng, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// Defines `name` as `value`, which is a `from`, turned into a `to`.
fn convert(name: &str, value: &str, from: &str, to: &str) -> String {
    let bits = |ty: &str| ty[1..].parse::<u32>().ok();
    let cast = match (bits(from), bits(to)) {
        (None, _) => "fptoui",
        (_, None) => "uitofp",
        (from, to) if from == to => "bitcast",
        (from, to) if from < to => "zext",
        _ => "trunc",
    };
    format!("{name} = {cast} {from} {value} to {to}\n")
}

/// Each step defines `%r` from `%x`, the work-item `%i` and `%out`. This one goes through a variable.
fn exchange(random: &mut TestRng, variable: &str, ty: &str) -> String {
    let distance = random.random_range(1..64);
    format!(
        "%p = getelementptr {ty}, ptr addrspace(3) {variable}, i32 %i
         {}store {ty} %v, ptr addrspace(3) %p {SYNC}
         %j = xor i32 %i, {distance}
         %q = getelementptr {ty}, ptr addrspace(3) {variable}, i32 %j
         %w = load {ty}, ptr addrspace(3) %q {SYNC}
         {}%r = add i32 %y, %x\n",
        convert("%v", "%x", "i32", ty),
        convert("%y", "%w", ty, "i32")
    )
}

fn private_array(random: &mut TestRng) -> String {
    let (ty, length) = (pick(random, &INTEGERS), pick(random, &[2, 4, 7, 16, 40, 70]));
    let mut text = format!("%a = alloca [{length} x {ty}], align 8, addrspace(5)\n");
    let element = |name: &str, index: &str| {
        format!(
            "%{name} = getelementptr inbounds [{length} x {ty}], ptr addrspace(5) %a, i32 0, i32 {index}\n"
        )
    };
    for n in 0..length {
        text += &(element(&format!("e{n}"), &n.to_string())
            + &format!("store {ty} {}, ptr addrspace(5) %e{n}\n", n + 3));
    }
    text + &format!(
        "%j = urem i32 %i, {length}\n%k = urem i32 %x, {length}
         {}{}{}store {ty} %v, ptr addrspace(5) %p
         %w = load {ty}, ptr addrspace(5) %q
         {}%r = xor i32 %y, %x\n",
        element("p", "%j"),
        element("q", "%k"),
        convert("%v", "%i", "i32", ty),
        convert("%y", "%w", ty, "i32")
    )
}

/// `place` is a word of `%out` that no other step uses.
fn atomic(random: &mut TestRng, place: usize) -> String {
    let (op, ty) = match random.random_range(0..3) {
        0 => (
            pick(random, &["fadd", "fsub", "fmax", "fmin"]),
            pick(random, &["half", "float", "double"]),
        ),
        _ => (
            pick(random, &["add", "sub", "xor", "or", "max", "min", "umax"]),
            pick(random, &INTEGERS),
        ),
    };
    let (space, scope) =
        (pick(random, &["", " addrspace(1)"]), pick(random, &["", "syncscope(\"agent\")"]));
    let cast = if space.is_empty() { "addrspacecast" } else { "bitcast" };
    format!(
        "%small = and i32 %x, 7\n%j = and i32 %i, 3
         %base = getelementptr i32, ptr addrspace(1) %out, i32 {place}
         %global = getelementptr {ty}, ptr addrspace(1) %base, i32 %j
         %p = {cast} ptr addrspace(1) %global to ptr{space}
         {}%old = atomicrmw {op} ptr{space} %p, {ty} %v {scope} monotonic
         %r = mul i32 %x, 5\n",
        convert("%v", "%small", "i32", ty)
    )
}

fn module(random: &mut TestRng) -> String {
    let mut text = "target triple = \"amdgcn-amd-amdhsa\"\n@extra = external addrspace(3) global [0 x i32], align 16\n".to_owned();
    let mut variables = vec![("@extra".to_owned(), "i32")];
    for n in 0..random.random_range(2..5) {
        let (ty, length) = (pick(random, &INTEGERS), random.random_range(64..70));
        text += &format!("@v{n} = internal addrspace(3) global [{length} x {ty}] poison\n");
        variables.push((format!("@v{n}"), ty));
    }
    const PARAMS: &str = "(ptr addrspace(1) %out, i32 %i, i32 %x)";
    let call = |name: &str, helper: usize, x: &str| {
        format!("{name} = call i32 @f{helper}(ptr addrspace(1) %out, i32 %i, i32 {x})\n")
    };
    let helpers = random.random_range(4..9);
    for n in 0..helpers {
        let (variable, ty) = &variables[random.random_range(0..variables.len())];
        let (step, inlining) = match random.random_range(0..4) {
            0 => (private_array(random), "alwaysinline"),
            1 => (atomic(random, 128 + 8 * n), pick(random, &["alwaysinline", "noinline"])),
            _ => (
                exchange(random, variable, ty),
                pick(random, &["alwaysinline", "noinline", "noinline"]),
            ),
        };
        let last = match n > 0 && random.random_bool(0.3) {
            true => call("%last", random.random_range(0..n), "%r"),
            false => "%last = add i32 %r, 1\n".to_owned(),
        };
        text += &format!(
            "define internal i32 @f{n}{PARAMS} {inlining} {{\n{step}{last}ret i32 %last\n}}\n"
        );
    }
    for kernel in 0..random.random_range(1..4) {
        let calls = random.random_range(2..6);
        let body: String = (0..calls)
            .map(|n| {
                call(&format!("%x{}", n + 1), random.random_range(0..helpers), &format!("%x{n}"))
            })
            .collect();
        text += &format!(
            "define amdgpu_kernel void @k{kernel}(ptr addrspace(1) %out, ptr addrspace(1) %in) \"amdgpu-flat-work-group-size\"=\"1,64\" \"amdgpu-waves-per-eu\"=\"1,2\" {{
               %column = call i32 @llvm.amdgcn.workitem.id.x()
               %row = call i32 @llvm.amdgcn.workitem.id.y()
               %start = mul i32 %row, 16
               %i = add i32 %start, %column
               %x0 = mul i32 %i, 2654435761
               {body}%mine = getelementptr i32, ptr addrspace(1) %out, i32 %i
               store i32 %x{calls}, ptr addrspace(1) %mine
               ret void\n}}\n"
        );
    }
    text
}

/// Promotion adds LDS variables after lowering, and leaves their addresses to code generation.
fn with_addresses(ir: &str) -> String {
    let (mut text, mut address) = (String::new(), 0);
    for line in ir.lines() {
        text += line;
        if line.starts_with("@k") && ir.contains("!absolute_symbol") {
            address += 40_000;
            text += &format!(", !absolute_symbol !{address}\n");
            text += &format!("!{address} = !{{i32 {address}, i32 {}}}", address + 1);
        }
        text += "\n";
    }
    text
}

#[test]
fn every_stage_and_strategy_leaves_the_same_memory() {
    let mut seen = BTreeSet::new();
    for seed in 0..SEEDS {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let (ir, gpu) = (module(random), pick(random, &GPUS));
        let settings = format!("kernel=k0 gpu={gpu} workgroup_size=16x4 dynamic_lds=256");
        // A run inlines first, so the reference must give it nothing to inline.
        let wanted = output(&ir.replace("alwaysinline", "noinline"), &settings);
        let mut forms = BTreeSet::new();
        for strategy in Strategy::ALL {
            let options = options(&format!("{settings} strategy={strategy}")).0;
            let Ok(analysis) = Analysis::new(ir.clone(), &options) else {
                assert_eq!(*strategy, Strategy::Kernel, "seed {seed}");
                continue;
            };
            forms.extend(
                analysis
                    .stages()
                    .into_iter()
                    .map(|stage| with_addresses(&analysis.listing(stage, gpu).text)),
            );
        }
        let sanitized = format!("{settings} asan=true passes=amdgpu-sw-lower-lds");
        forms.extend(
            (!ir.contains("addrspace(3) @extra"))
                .then(|| optimize(&ir, &options(&sanitized).0).unwrap()),
        );
        for form in forms {
            assert!(output(&form, &settings) == wanted, "seed {seed} on {gpu}:\n{ir}\n{form}");
            seen.extend(SIGNS_OF_WORK.into_iter().filter(|sign| form.contains(sign)));
        }
    }
    assert_eq!(seen, SIGNS_OF_WORK.into());
}
