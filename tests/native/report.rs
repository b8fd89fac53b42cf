//! Single claims about the report. Sizes and stacks are those that `llc` 22 gives.

use ldscope::{Code, RegionKind};

use crate::command::{ldscope, report};

fn kernel(body: &str) -> String {
    format!("define amdgpu_kernel void @k(i32 %n, i1 %c) {{\n{body}\nret void\n}}\n")
}

fn stores(variables: &str) -> String {
    variables
        .split_whitespace()
        .map(|name| format!("store volatile i8 1, ptr addrspace(3) @{name}\n"))
        .collect()
}

fn codes(ir: &str, flags: &str) -> Vec<Code> {
    report(ir, flags).diagnostics.iter().map(|found| found.code).collect()
}

#[test]
fn a_cause_behind_the_call_that_closes_a_cycle_does_not_count() {
    let cycle = "
        define void @leaf() { ret void }
        define internal void @clean() norecurse { call void @tainted() ret void }
        define internal void @tainted() norecurse { call void @clean() call void @leaf() ret void }
        define amdgpu_kernel void @k() { call void @clean() ret void }
    ";
    let met_first = "define void @first() { call void @tainted() ret void }";
    for (ir, is_dynamic) in [(cycle.to_owned(), false), (format!("{met_first}{cycle}"), true)] {
        let report = report(&ir, "--gpu gfx942");
        assert_eq!(report.gpus[0].kernels[0].dynamic_stack, is_dynamic, "{ir}");
    }
}

#[test]
fn a_stack_is_dynamic_only_if_its_cause_reaches_code_generation() {
    let callees = "
        declare void @external() norecurse
        declare i32 @pure() nounwind willreturn memory(none)
        define void @leaf() { ret void }
        define void @marked() norecurse { ret void }
        define void @trusted() norecurse { call void @trusted() ret void }
        define void @relay() norecurse { call void @external() ret void }
        define void @inlined() alwaysinline { ret void }
        define void @looping() alwaysinline { call void @looping() ret void }
        @alias = alias void (), ptr @marked
        @constant = addrspace(4) constant ptr @marked
        @variable = addrspace(1) global ptr @marked
    ";
    for (body, is_dynamic) in [
        ("%a = alloca i32, i32 %n, addrspace(5)  store i32 1, ptr addrspace(5) %a", true),
        ("%a = alloca i32, i32 %n, addrspace(5)  %unused = load i32, ptr addrspace(5) %a", false),
        ("%a = alloca i32, i32 4, addrspace(5)  store volatile i32 1, ptr addrspace(5) %a", false),
        (
            "br label %b  b: %a = alloca i32, addrspace(5)  store volatile i32 1, ptr addrspace(5) %a",
            true,
        ),
        ("call void @external()", true),
        ("br i1 false, label %b, label %e  b: call void @external()  br label %e  e:", false),
        ("br i1 %c, label %b, label %e  b: call void @external()  br label %e  e:", true),
        ("%unused = call i32 @pure()", false),
        ("call void @leaf()", true),
        ("call void @leaf() alwaysinline", false),
        ("call void @marked()", false),
        ("call void @trusted()", false),
        ("call void @relay()", true),
        ("call void @inlined()", false),
        ("call void @inlined() noinline", true),
        ("call void @looping()", true),
        ("call void @alias()", false),
        ("call void asm sideeffect \"s_nop 0\", \"\"()", false),
        ("%f = load ptr, ptr addrspace(4) @constant  call void %f()", false),
        ("%f = load ptr, ptr addrspace(1) @variable  call void %f()", true),
    ] {
        let report = report(&(kernel(body) + callees), "--gpu gfx942");
        assert_eq!(report.gpus[0].kernels[0].dynamic_stack, is_dynamic, "{body}");
    }
}

#[test]
fn code_generation_places_what_lowering_leaves() {
    let variables = "
        @byte = internal addrspace(3) global [1 x i8] poison, align 1
        @wide = internal addrspace(3) global [100 x i8] poison, align 64
        @exported = addrspace(3) global [2000 x i8] poison, align 8
        @constant = internal addrspace(3) constant [7 x i8] poison, align 16
        @dynamic = external addrspace(3) global [0 x i8], align 32
    ";
    for (convention, attributes, abi, used, bytes) in [
        ("amdgpu_kernel", "", "hsa", "byte dynamic", 32),
        ("amdgpu_kernel", "", "mesa", "byte dynamic", 1),
        ("amdgpu_kernel", "", "hsa", "byte constant", 23),
        ("amdgpu_kernel", "\"amdgpu-lds-size\"=\"100\"", "hsa", "", 100),
        ("amdgpu_kernel", "\"amdgpu-lds-size\"=\"100\"", "hsa", "byte", 1),
        ("amdgpu_kernel", "\"amdgpu-lds-size\"=\"100\"", "hsa", "dynamic", 128),
        ("amdgpu_cs", "", "pal", "byte wide", 101),
        ("amdgpu_cs", "", "pal", "wide byte", 164),
        ("amdgpu_cs", "", "pal", "exported byte", 2016),
        ("amdgpu_cs", "", "mesa", "exported byte", 1),
    ] {
        let ir = format!(
            "{variables} define {convention} void @main() {attributes} {{ {} ret void }}",
            stores(used)
        );
        let kernel = &report(&ir, &format!("--gpu gfx1030 --abi {abi}")).kernels[0];
        assert_eq!(kernel.lds_bytes, bytes, "{convention} {attributes} {abi} {used}");
        assert_eq!(kernel.frame.iter().filter_map(|region| region.bytes).sum::<u64>(), bytes);
    }
}

#[test]
fn a_lowered_module_has_the_sizes_of_its_original() {
    let ir = include_str!("../files/strategies.ll");
    let sizes =
        |ir: &str| report(ir, "").kernels.iter().map(|kernel| kernel.lds_bytes).collect::<Vec<_>>();
    assert_eq!(sizes(ir), [64, 16448, 17472]);
    assert_eq!(sizes(&ldscope::optimize(ir, &Default::default()).unwrap()), sizes(ir));
}

#[test]
fn launch_time_lds_goes_only_to_kernels_that_can_use_it() {
    let ir =
        kernel("") + "define amdgpu_kernel void @opencl(ptr addrspace(3) %scratch) { ret void }";
    let totals: Vec<_> = report(&ir, "--dynamic-lds 32k").gpus[0]
        .kernels
        .iter()
        .map(|usage| usage.total_bytes)
        .collect();
    assert_eq!(totals, [0, 32768]);
}

#[test]
fn constructors_get_a_kernel_that_pays_for_their_lds() {
    let ir = format!(
        "@state = addrspace(3) global i64 poison
         @llvm.global_ctors = appending addrspace(1) global [1 x {{ i32, ptr, ptr }}] [{{ i32, ptr, ptr }} {{ i32 1, ptr @init, ptr null }}]
         define internal void @init() {{ {} ret void }}",
        stores("state"),
    );
    let usage = &report(&ir, "").gpus[0].kernels[0];
    assert_eq!(
        (usage.name.as_str(), usage.lds_bytes, usage.dynamic_stack),
        ("amdgcn.device.init", 8, true)
    );
}

#[test]
fn the_gpu_comes_from_the_flag_then_the_kernels_then_the_triple() {
    let gpus =
        |ir: &str, flags| report(ir, flags).gpus.into_iter().map(|gpu| gpu.gpu).collect::<Vec<_>>();
    let triple = "target triple = \"amdgpu9.42-amd-amdhsa\"\n";
    let own =
        format!("{triple}define amdgpu_kernel void @k() \"target-cpu\"=\"gfx1100\" {{ ret void }}");
    assert_eq!(gpus(&own, "--gpu fiji,gfx950,gfx803"), ["gfx803", "gfx950"]);
    assert_eq!(gpus(&own, ""), ["gfx1100"]);
    assert_eq!(gpus(triple, ""), ["gfx942"]);
    assert_eq!(gpus("declare void @f()", ""), ldscope_gpu::DEFAULT_GPUS);
}

#[test]
fn pal_merges_the_kernels_of_a_module() {
    let ir: String = [("a", 3072), ("b", 1536)]
        .map(|(name, bytes)| {
            let variable = format!("@{name} = addrspace(3) global [{bytes} x i8] poison");
            format!(
                "{variable} define amdgpu_kernel void @k{name}() {{ {} ret void }}\n",
                stores(name)
            )
        })
        .concat();
    let recorded = report(&ir, "--gpu gfx1030 --abi pal").gpus[0].kernels[1].recorded;
    assert_eq!(
        (recorded.hsa_bytes, recorded.mesa_field, recorded.pal2_field, recorded.pal3_bytes),
        (1536, 3, 7, 3072)
    );
}

#[test]
fn an_alloca_is_flagged_only_where_it_can_move_to_lds() {
    let array = |ty: &str, gep: &str, store: &str| {
        kernel(&format!(
            "%a = alloca [5 x {ty}], addrspace(5)
             %p = {gep} [5 x {ty}], ptr addrspace(5) %a, i32 0, i32 %n
             {store} i32 1, ptr addrspace(5) %p"
        ))
    };
    let (mixed, inbounds) = ("{ i32, i8 }", "getelementptr inbounds");
    for (ir, gpu, can_move) in [
        (array(mixed, inbounds, "store"), "gfx1100", true),
        (array(mixed, inbounds, "store"), "gfx942", false),
        (array("i32", inbounds, "store"), "gfx1100", false),
        (
            array("i32", inbounds, "store")
                .replace("%c)", r#"%c) "amdgpu-promote-alloca-to-vector-max-regs"="2""#),
            "gfx1100",
            true,
        ),
        (array(mixed, "getelementptr", "store"), "gfx1100", false),
        (array(mixed, inbounds, "store volatile"), "gfx1100", false),
        (array(mixed, inbounds, "store").replace("%c)", "%c) noinline optnone"), "gfx1100", false),
        (array(mixed, inbounds, "store").replace("i1 %c", "ptr addrspace(3) %c"), "gfx1100", false),
    ] {
        assert_eq!(
            codes(&ir, &format!("--gpu {gpu}")).contains(&Code::AllocaMayMoveToLds),
            can_move,
            "{gpu} {ir}"
        );
    }
}

#[test]
fn an_internal_function_that_nothing_calls_draws_no_warning() {
    let ir = |linkage| {
        format!(
            "@v = addrspace(3) global i8 poison define {linkage} void @f() {{ {} ret void }}",
            stores("v")
        )
    };
    assert_eq!(codes(&ir("internal"), ""), []);
    assert_eq!(codes(&ir(""), ""), [Code::LdsWithoutKernel]);
}

#[test]
fn clangs_unused_copy_of_an_opencl_kernel_draws_only_a_note() {
    let ir = format!(
        "@v = addrspace(3) global i8 poison define void @__clang_ocl_kern_imp_k() {{ {} ret void }}",
        stores("v")
    );
    let found = &report(&ir, "").diagnostics[0];
    assert_eq!((found.code, found.severity), (Code::LdsWithoutKernel, ldscope::Severity::Note));
}

#[test]
fn long_lists_are_cut_and_say_so() {
    let names: Vec<_> = (0..300).map(|at| format!("v{at}")).collect();
    let mut ir: String =
        names.iter().map(|name| format!("@{name} = addrspace(3) global i32 poison\n")).collect();
    ir.extend((0..60).map(|at| format!("@zeroed{at} = addrspace(3) global i32 0\n")));
    ir.extend((0..20).map(|at| {
        format!("define void @f{at}() norecurse {{ call void @f{}() ret void }}\n", at + 1)
    }));
    ir += &format!(
        "define void @f20() {{ {} ret void }}\n{}",
        stores(&names.join(" ")),
        kernel("call void @f0()")
    );
    let report = report(&ir, "--gpu gfx942");
    let kernel = &report.kernels[0];
    assert_eq!(kernel.frame.last().unwrap().kind, RegionKind::Omitted);
    assert_eq!(kernel.frame.iter().filter_map(|region| region.bytes).sum::<u64>(), 1200);
    let calls = |path: &[ldscope::CallStep]| {
        (path.len(), path.iter().map(|step| 1 + step.omitted_before).sum::<u32>())
    };
    assert_eq!(calls(&kernel.frame[0].path), (8, 21));
    assert_eq!(calls(&kernel.dynamic_stack.as_ref().unwrap().path), (8, 20));
    assert_eq!(report.diagnostics.len(), 50);
    assert_eq!(
        report.diagnostics[49].help.last().unwrap(),
        "10 more with this code are not listed."
    );
}

#[test]
fn a_name_cannot_steer_a_terminal() {
    let name = "\"\u{1b}[2J\u{202e}\"";
    let ir = format!(
        "@{name} = addrspace(3) global i8 0 {}",
        kernel(&stores(name)).replace("@k", "@\"k\u{1b}\"")
    );
    for format in ["text", "markdown", "remarks"] {
        let outcome = ldscope(&["report", "-", "--format", format], &ir);
        let output = outcome.stdout + &outcome.stderr;
        assert!(output.contains("\\1B[2J") && !output.contains(['\u{1b}', '\u{202e}']), "{output}");
    }
}
