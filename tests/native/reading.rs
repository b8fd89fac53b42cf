//! Bad input gets a message at its line and column, and input past a limit names the limit.

use ldscope::{Code, Diagnostic, Options, analyze, optimize};

fn error(ir: &str) -> Diagnostic {
    optimize(ir, &Options::default()).expect_err(ir)
}

/// `^` marks where the error must point.
#[track_caller]
fn assert_error(marked: &str, code: Code, words: &str) {
    let before = marked.split('^').next().unwrap();
    let place = (
        before.split('\n').count() as u32,
        before.rsplit('\n').next().unwrap().encode_utf16().count() as u32 + 1,
    );
    let error = error(&marked.replace('^', ""));
    assert_eq!((error.code, error.line.zip(error.column)), (code, Some(place)), "{error:?}");
    assert!(format!("{} {}", error.message, error.help.join(" ")).contains(words), "{error:?}");
}

fn function(body: &str) -> String {
    format!(
        "@v = addrspace(3) global i32 poison\ndefine void @f(i32 %n, ptr %p, i1 %c) {{\n{body}\n  ret void\n}}"
    )
}

#[test]
fn a_syntax_error_points_at_its_token() {
    for (ir, words) in [
        (function("^stor i32 0, ptr %p"), "expected an instruction, found `stor`"),
        (function("call void @f(i32 0, ptr %p, i1 %c)\n^stor i32 0, ptr %p"), "found `stor`"),
        (function("store i32 0 ^ptr %p"), "expected `,`"),
        (function("store i32 0,^\u{a0}ptr %p"), "U+00A0"),
        ("define void @f() {\n  %x = add i32 1, 2\n^}".into(), "`ret` or `br`"),
        ("define ^amdgpu_kernal void @k() { ret void }".into(), "calling convention"),
        ("@\"é😀\" = global [1 x i8] c^\"x".into(), "never closed"),
        ("!0 = !{i32 1 ^i32 2}".into(), "expected `,` or `}`"),
    ] {
        assert_error(&ir, Code::Syntax, words);
    }
}

#[test]
fn an_undefined_name_is_named_at_its_first_use() {
    for (ir, name) in [
        (function("store i32 ^%missing, ptr %p"), "%missing"),
        (function("br label ^%nowhere\nnext:"), "%nowhere"),
        (function("store i32 0, ptr addrspace(3) ^@w"), "@w"),
        (function("store i32 0, ptr %p, !tbaa ^!17"), "!17"),
        (function("%x = load ^%struct.S, ptr %p"), "%struct.S"),
        ("!0 = !DILocation(line: 1, scope: ^!4)".into(), "!4"),
    ] {
        assert_error(&ir, Code::InvalidIr, &format!("`{name}` is not defined"));
    }
}

#[test]
fn a_type_mismatch_says_both_types() {
    for (body, words) in [
        ("store i64 ^%n, ptr %p", "has type `i32`, but is used here as `i64`"),
        ("store i32 0, ptr ^@v", "in address space 3"),
        ("%x = load i32, ^i32 %n", "expected a pointer, found `i32`"),
        ("%x = fadd ^i32 %n, %n", "expected a float"),
        ("%x = zext ^i32 %n to i8", "`zext` cannot turn `i32` into `i8`"),
        ("%x = getelementptr { i8 }, ptr %p, i32 0, ^i32 1", "a member of `{ i8 }`"),
        ("%x = atomicrmw fadd ptr %p, ^i32 1 monotonic", "expected a float"),
        ("store float ^1, ptr %p", "is not of type `float`"),
        ("ret ^i32 0\nnext:", "expected `void`, found `i32`"),
    ] {
        assert_error(&function(body), Code::InvalidIr, words);
    }
}

#[test]
fn what_llvms_verifier_refuses_is_refused() {
    for (ir, words) in [
        (function("^%x = add i32 %y, 1\n%y = add i32 %n, 1"), "not defined on every path"),
        (
            function(
                "br i1 %c, label %a, label %b\na:\n%x = add i32 1, 1\nbr label %b\nb:\n^store i32 %x, ptr %p",
            ),
            "not defined on every path",
        ),
        (
            function("br i1 %c, label %a, label %b\na:\nbr label %b\nb:\n^%x = phi i32 [ 1, %a ]"),
            "one entry for each branch",
        ),
        (function("%^n = add i32 1, 1"), "defined twice"),
        (function("store i32 0, ptr %p, align ^3"), "power of two"),
        (function("^call i32 @llvm.trap()") + "\ndeclare void @llvm.trap()", "declared type"),
        (function("") + "\n^@v = global i8 0", "defined twice"),
        ("declare void @f(ptr ^byval(%T))\n%T = type opaque".into(), "a type with a size"),
        ("declare void @f(i32 ^byref(i8))".into(), "expected a pointer"),
        ("declare void @f(ptr align ^3)".into(), "power of two"),
        ("declare void @f(ptr align(^0))".into(), "power of two"),
        (
            "@v = addrspace(3) global i8 poison, !absolute_symbol !0\n!0 = ^!{i32 0}".into(),
            "pairs of different integers",
        ),
    ] {
        assert_error(&ir, Code::InvalidIr, words);
    }
}

#[test]
fn what_decides_an_answer_is_checked_as_llvm_checks_it() {
    for bounds in
        ["2, i32 4, i32 2, i32 6", "2, i32 4, i32 4, i32 6", "2, i32 4, i32 6, i32 2", "-1, i32 -1"]
    {
        let atomic = function("atomicrmw add ptr %p, i64 1 monotonic, !noalias.addrspace !0");
        assert_error(
            &format!("{atomic}\n!0 = ^!{{i32 {bounds}}}"),
            Code::InvalidIr,
            "do not touch",
        );
    }
    for mode in ["flush", "ieee,ieee,ieee", "preserve-sign, preserve-sign"] {
        let ir = format!("declare void @f() \"denormal-fp-math-f32\"=^\"{mode}\"");
        assert_error(&ir, Code::Syntax, "a denormal mode");
    }
    assert_error(
        "declare void @f() \"target-features\"=^\"+xnack,cumode\"",
        Code::Syntax,
        "`+` or `-`",
    );
}

#[test]
fn a_wrong_declaration_of_what_lowering_calls_is_refused() {
    let kernel =
        "define amdgpu_kernel void @k() {\n call void @f(i32 0, ptr null, i1 0)\n ret void }";
    let ir = format!(
        "{}\n{kernel}\ndeclare i32 ^@llvm.donothing()",
        function("store i8 0, ptr addrspace(3) @v")
    );
    assert_error(&ir, Code::InvalidIr, "not that function's type");
}

#[test]
fn text_that_is_not_ir_gets_the_way_to_make_it_so() {
    for (text, words) in [
        ("^#include <hip/hip_runtime.h>\n__global__ void k() {}", "hipcc"),
        ("^__kernel void k(__local int *tile) {}", "-target amdgcn-amd-amdhsa"),
        ("^import triton\n@triton.jit\ndef k(): pass", "TRITON_CACHE_DIR"),
        ("^\u{1b}[1mdefine\u{1b}[0m void @f()", "colour codes"),
        ("^```llvm\ndefine void @f() { ret void }\n```", "Markdown fence"),
        ("^*** IR Dump After sroa ***\ndefine void @f() { ret void }", "compiler's log"),
        ("^k.hip:3:7: warning: unused variable\ndefine void @f() { ret void }", "compiler's log"),
        (
            "; __CLANG_OFFLOAD_BUNDLE____START__ hip\ndeclare void @f()\n^target triple = \"x86_64\"",
            "offload bundle",
        ),
    ] {
        assert_error(text, Code::NotIr, words);
    }
    assert_error(
        "^target triple = \"x86_64-pc-linux-gnu\"",
        Code::WrongTarget,
        "--cuda-device-only",
    );
    assert_error("^target triple = \"nvptx64-nvidia-cuda\"", Code::WrongTarget, "nvptx64");
}

#[test]
fn input_past_a_limit_names_it() {
    let nest = |open: &str, core: &str, close: &str| {
        [open.repeat(100_000), core.into(), close.repeat(100_000)].concat()
    };
    let chain: String = (0..1000).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
    let kernel = "define amdgpu_kernel void @k() {\n store i8 0, ptr addrspace(3) @v\n ret void }";
    for (ir, limit) in [
        (format!("@v = external global {}", nest("[1 x ", "i8", "]")), "128 levels"),
        (format!("@v = global i32 {}", nest("add (i32 1, i32 ", "1", ")")), "128 levels"),
        (format!("!0 = {}", nest("!{", "", "}")), "128 levels"),
        (format!("{chain}%t1000 = type {{ i8 }}"), "128 levels"),
        ("%t = type { i8, [2 x %t] }".into(), "holds itself"),
        ("@v = addrspace(3) global [18446744073709551615 x i64] poison".into(), "2^48 bytes"),
        (format!("@v = addrspace(3) global [4294967296 x i8] poison\n{kernel}"), "4 GiB"),
        ("@v = global <99999 x ptr> splat (ptr @v)".into(), "1024 times"),
    ] {
        let error = error(&ir);
        assert!(matches!(error.code, Code::LimitExceeded | Code::LdsOverLimit), "{error:?}");
        assert!(error.message.contains(limit), "{error:?}");
    }
}

#[test]
fn a_frame_counts_as_a_level_of_nesting() {
    let with_arrays = |count: usize| {
        let ty = ["[1 x ".repeat(count), "i8".into(), "]".repeat(count)].concat();
        format!(
            "@v = addrspace(3) global {ty} poison
            define amdgpu_kernel void @k() {{ store i8 0, ptr addrspace(3) @v  ret void }}"
        )
    };
    let lowered = ldscope::optimize(&with_arrays(126), &Options::default()).unwrap();
    assert_eq!(analyze(&lowered, &Options::default()).kernels[0].lds_bytes, 1);

    let error = error(&with_arrays(127));
    assert_eq!((error.code, error.line), (Code::LimitExceeded, Some(1)));
    assert!(error.message.contains("frame") && error.message.contains("128 levels"), "{error:?}");
}

#[test]
fn a_call_chain_100_000_deep_gets_a_result() {
    let mut ir = String::from(
        "@v = addrspace(3) global i64 poison\ndefine void @f0() {\n store i8 0, ptr addrspace(3) @v\n ret void }\n",
    );
    ir.extend(
        (1..100_000)
            .map(|n| format!("define void @f{n}() {{ call void @f{}() ret void }}\n", n - 1)),
    );
    ir += "define amdgpu_kernel void @k() { call void @f99999() ret void }";
    assert_eq!(analyze(&ir, &Options::default()).kernels[0].lds_bytes, 8);
}

#[test]
fn a_long_run_of_skipped_text_takes_no_stack() {
    let many = |text: &str| text.repeat(100_000);
    for ir in [
        many("; comment\n"),
        many("/**/"),
        format!("/*{}*/", many("* ")),
        format!("!0 = !DIFile({})", many("\"a\" ")),
    ] {
        assert!(crate::command::ldscope(&["opt"], &ir).stdout == ir);
    }
}
