//! What `llc` 22 refuses or leaves out, though it is valid IR. Each answer is `llc`'s.

use ldscope::{Code, Severity};

use crate::command::{ldscope, report};

/// The severity of the diagnostic with this code, and the GPUs that it names.
fn found(code: Code, ir: &str, flags: &str) -> Option<(Severity, String)> {
    let diagnostics = report(ir, flags).diagnostics;
    let found = diagnostics.into_iter().find(|found| found.code == code)?;
    Some((found.severity, found.gpus.join(" ")))
}

fn kernel(attributes: &str, body: &str) -> String {
    format!("define amdgpu_kernel void @k(i32 %n) {attributes} {{\n{body}\nret void\n}}\n")
}

fn array(name: &str, bytes: u32) -> String {
    format!(
        "%{name} = alloca [{bytes} x i8], align 4, addrspace(5)
         store volatile i8 0, ptr addrspace(5) %{name}\n"
    )
}

#[test]
fn an_attribute_needs_the_numbers_that_llvm_can_read() {
    for (key, good, bad) in [
        (
            "flat-work-group-size",
            &["1,64", " 1 , 64 ", "0x1,0x40", "010,0b1000000"][..],
            &["64", "", "64,", "1,64,3", "a,b", "-1,64", "+1,64", "1,4294967296"][..],
        ),
        ("waves-per-eu", &["1", "1,", "1,2"], &["x", "1,x"]),
        ("num-vgpr", &["0", "64"], &["1,", "1,2"]),
        ("max-num-workgroups", &["1,2,3"], &["1,2"]),
    ] {
        for value in good.iter().chain(bad) {
            let ir = kernel(&format!(r#""amdgpu-{key}"="{value}""#), "");
            let is_refused = found(Code::MalformedAttribute, &ir, "--gpu gfx942").is_some();
            assert_eq!(is_refused, bad.contains(value), "{key} {value}");
        }
    }
    let hexadecimal = report(&kernel(r#""amdgpu-flat-work-group-size"="1,0x40""#, ""), "");
    assert_eq!(hexadecimal.gpus[0].kernels[0].residency.max_workgroup_size, 64);
}

#[test]
fn hsa_takes_no_graphics_function() {
    for (head, abi, is_refused) in [
        ("amdgpu_ps", "hsa", true),
        ("amdgpu_cs", "hsa", true),
        ("amdgpu_gfx", "hsa", true),
        ("amdgpu_ps", "pal", false),
        ("internal amdgpu_ps", "hsa", false),
        ("amdgpu_kernel", "hsa", false),
    ] {
        let ir = format!(
            "target triple = \"amdgcn-amd-amd{abi}\" define {head} void @f() {{ ret void }}"
        );
        assert_eq!(found(Code::ShaderUnderHsa, &ir, "").is_some(), is_refused, "{ir}");
    }
}

#[test]
fn no_variable_that_is_kept_may_hold_a_buffer_pointer() {
    let store = "store volatile i32 0, ptr addrspace(3) @v";
    for (ty, body, is_refused) in [
        ("ptr addrspace(7)", store, true),
        ("{ i32, [2 x ptr addrspace(7)] }", store, true),
        ("ptr addrspace(8)", store, false),
        ("ptr addrspace(7)", "", false),
        (
            "i32",
            "%a = alloca ptr addrspace(7), addrspace(5) store i32 0, ptr addrspace(5) %a",
            true,
        ),
    ] {
        let ir = format!("@v = addrspace(3) global {ty} poison\n{}", kernel("", body));
        let error = found(Code::BufferPointerInGlobal, &ir, "--gpu gfx942");
        assert_eq!(error.is_some(), is_refused, "{ir}");
    }
}

#[test]
fn a_stack_frame_may_be_as_large_as_its_register_field_can_say() {
    for (gpu, features, limit) in [
        ("gfx942", "", 131_056),
        ("gfx1030", "", 262_112),
        ("gfx1100", "", 262_136),
        ("gfx1100", "+wavefrontsize64", 131_068),
        ("gfx1201", "", 2_097_144),
    ] {
        for (bytes, is_refused) in [(limit - 4, false), (limit, true)] {
            let ir = kernel(&format!(r#""target-features"="{features}""#), &array("a", bytes));
            let error = found(Code::StackFrameOverLimit, &ir, &format!("--gpu {gpu}"));
            assert_eq!(error, is_refused.then(|| (Severity::Error, gpu.to_owned())), "{bytes}");
        }
    }
}

#[test]
fn a_frame_is_the_sum_of_what_must_be_there_at_once() {
    let marked = |name| {
        format!(
            "{} call void @llvm.lifetime.start.p5(ptr addrspace(5) %{name})\n",
            array(name, 100_000)
        )
    };
    let callee = format!("define void @f() norecurse {{ {} ret void }}", array("a", 100_000));
    let unused = "%a = alloca [200000 x i8], addrspace(5)";
    for (ir, severity) in [
        (kernel("", &(array("a", 100_000) + "call void @f()")) + &callee, Some(Severity::Error)),
        (kernel("", "call void @f() call void @f()") + &callee, None),
        (kernel("", &(marked("a") + &marked("b"))), Some(Severity::Warning)),
        (kernel("", unused), None),
        (kernel("noinline optnone", unused), Some(Severity::Error)),
    ] {
        let found = found(Code::StackFrameOverLimit, &ir, "--gpu gfx942");
        assert_eq!(found.map(|found| found.0), severity, "{ir}");
    }
}

#[test]
fn an_unused_alloca_of_variable_size_stays_only_under_optnone() {
    for (attributes, is_dynamic) in [("noinline optnone", true), ("", false)] {
        let report = report(&kernel(attributes, "%a = alloca i32, i32 %n, addrspace(5)"), "");
        assert_eq!(report.gpus[0].kernels[0].dynamic_stack, is_dynamic);
    }
}

#[test]
fn a_function_is_dropped_on_the_gpus_that_lack_its_feature() {
    let gpus = "--gpu gfx900,gfx906,gfx942,gfx1010,gfx1030,gfx1100,gfx1201";
    for (features, dropped_on) in [
        ("+wavefrontsize32", "gfx900 gfx906 gfx942"),
        ("+dot1-insts", "gfx900 gfx1010 gfx1100 gfx1201"),
        ("+gfx11-insts", "gfx900 gfx906 gfx942 gfx1010 gfx1030"),
        ("+extended-image-insts", "gfx942"),
        ("+gws", "gfx1201"),
        ("+gws,-gws", ""),
        ("+mai-insts", ""),
    ] {
        let ir = kernel(&format!(r#""target-features"="{features}""#), "");
        let warning = found(Code::FunctionDropped, &ir, gpus);
        assert_eq!(warning.map(|found| found.1).unwrap_or_default(), dropped_on, "{features}");
    }
}

#[test]
fn a_function_that_was_built_for_another_gpu_is_not_said_to_be_dropped() {
    let ir = kernel(r#""target-cpu"="gfx1100" "target-features"="+gfx11-insts""#, "");
    assert_eq!(found(Code::FunctionDropped, &ir, "--gpu gfx942"), None);
}

#[test]
fn the_summary_names_the_gpus_for_which_a_kernel_does_not_compile() {
    let ir = kernel("", &array("a", 160_000));
    let text = ldscope(&["report", "--gpu", "gfx942,gfx1100", "-"], ir).stdout;
    assert!(text.contains("- `k`: DOES NOT COMPILE for gfx942;"), "{text}");
}

#[test]
fn the_summary_gives_no_figures_for_a_kernel_that_is_dropped() {
    let ir = kernel(r#""target-features"="+wavefrontsize32""#, "");
    let text = ldscope(&["report", "--gpu", "gfx942", "-"], ir).stdout;
    assert!(text.contains("- `k`: LEFT OUT of the code object on gfx942.\n"), "{text}");
}
