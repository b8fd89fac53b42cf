//! `alwaysinline`, against answers recorded from `llc`.

mod folds;

use ldscope::{Code, Options};
use ldscope_llc::pipeline::Stage;
use ldscope_report::report::analysis::Analysis;

use crate::command::{ldscope, report};

const RECORDED: &str = include_str!("inlining/recorded.ll");

/// What follows `prefix` on each line that starts with it.
pub fn recorded<'a>(ir: &'a str, prefix: &str) -> Vec<&'a str> {
    ir.lines().filter_map(|line| line.strip_prefix(prefix)).collect()
}

/// The IR after a stage, which must read back.
pub fn after(stage: Stage, ir: &str) -> String {
    let analysis = Analysis::new(ir.to_owned(), &Options::default()).unwrap();
    let text = analysis.listing(stage, "gfx942").text;
    let reread = ldscope(&["opt", "-S", "-passes=atomic-expand", "-"], &text);
    assert_eq!(reread.status, 0, "{}\n{text}", reread.stderr);
    text
}

#[test]
fn each_kernel_has_the_lds_and_the_stack_that_llc_gives_it() {
    for ir in [RECORDED, &after(Stage::Inlining, RECORDED)] {
        let report = report(ir, "--gpu gfx942 --llvm 22");
        let answers = recorded(RECORDED, "; llc: ");
        assert_eq!(report.gpus[0].kernels.len(), answers.len());
        for (usage, answer) in report.gpus[0].kernels.iter().zip(answers) {
            assert_eq!(
                format!("{} {}", usage.lds_bytes, usage.dynamic_stack),
                answer,
                "{}",
                usage.name
            );
        }
    }
}

#[test]
fn a_call_becomes_the_blocks_that_it_can_reach() {
    let ir = "
define internal i32 @clamp(i32 %x, i32 %most, i1 %signed) alwaysinline {
entry:
  br i1 %signed, label %check, label %cap
check:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %zero, label %cap
zero:
  ret i32 0
cap:
  %over = icmp sgt i32 %x, %most
  %capped = select i1 %over, i32 %most, i32 %x
  ret i32 %capped
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %signed = call i32 @clamp(i32 %x, i32 9, i1 true)
  %unsigned = call i32 @clamp(i32 %signed, i32 5, i1 false)
  %constant = call i32 @clamp(i32 7, i32 5, i1 true)
  %sum = add i32 %unsigned, %constant
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
";
    insta::with_settings!({ snapshot_path => "inlining", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("clamp", after(Stage::Inlining, ir));
    });
}

#[test]
fn values_keep_their_numbers_when_an_earlier_one_goes() {
    let ir = "
        define internal i32 @one() alwaysinline { ret i32 1 }
        define amdgpu_kernel void @k(ptr %out) {
          call i32 @one()
          add i32 %1, 1
          br label %3
          store i32 %2, ptr %out
          ret void
        }";
    let text = after(Stage::Inlining, ir);
    assert!(text.contains("%2 = add i32 1, 1") && text.contains("\n3:"), "{text}");
}

#[test]
fn a_copy_is_located_in_its_callee_and_at_its_call() {
    let ir = r#"
define internal i32 @get(ptr %p) alwaysinline !dbg !1 {
  %x = load i32, ptr %p, !dbg !3
  ret i32 %x
}
define amdgpu_kernel void @k(ptr %p) !dbg !2 {
  %got = call i32 @get(ptr %p), !dbg !4
    #dbg_value(i32 %got, !5, !DIExpression(), !4)
    #dbg_value(ptr %p, !5, !DIExpression(), !4)
  ret void
}
!0 = !DIFile(filename: "k.hip", directory: "")
!1 = distinct !DISubprogram(name: "get", file: !0)
!2 = distinct !DISubprogram(name: "k", file: !0)
!3 = !DILocation(line: 3, column: 5, scope: !1)
!4 = !DILocation(line: 9, scope: !2)
!5 = !DILocalVariable(name: "got", scope: !2)
"#;
    let text = after(Stage::Inlining, ir);
    assert!(text.contains("load i32, ptr %p, align 4, !dbg !6"), "{text}");
    assert!(text.contains("!6 = !DILocation(line: 3, column: 5, scope: !1, inlinedAt: !4)"));
    assert!(!text.contains("%got") && text.contains("#dbg_value(ptr %p"), "{text}");
}

#[test]
fn the_path_to_a_dynamic_stack_has_the_calls_that_were_inlined() {
    let ir = "
        declare void @external()
        define internal void @inner() alwaysinline { call void @external() ret void }
        define internal void @kept() norecurse { call void @inner() ret void }
        define internal void @outer() alwaysinline { call void @kept() ret void }
        define amdgpu_kernel void @k() { call void @outer() ret void }";
    let cause = report(ir, "--gpu gfx942").kernels.remove(0).dynamic_stack.unwrap();
    let path: Vec<_> = cause.path.iter().map(|step| (&*step.function, step.line)).collect();
    assert_eq!(path, [("outer", 6), ("kept", 5), ("inner", 4)]);
    assert_eq!(cause.line, 3);
    assert!(cause.reason.starts_with("`inner` calls `external`"), "{}", cause.reason);
}

#[test]
fn a_function_that_uses_gds_is_inlined_unasked() {
    let ir = "
        @counter = addrspace(2) global i32 poison
        define internal void @count() noinline { store i32 0, ptr addrspace(2) @counter ret void }
        define amdgpu_kernel void @k() { call void @count() ret void }";
    assert!(!after(Stage::Inlining, ir).contains("@count("));
}

#[test]
fn the_stage_is_offered_only_where_it_changes_something() {
    for (callee, call, applies) in [
        ("define void @f() alwaysinline", "call void @f()", true),
        ("define void @f() alwaysinline", "call void @f() noinline", false),
        ("define void @f() alwaysinline", "", false),
        ("define internal void @f() alwaysinline", "", true),
        ("define internal void @f()", "call void @f()", false),
    ] {
        let ir =
            format!("{callee} {{ ret void }} define amdgpu_kernel void @k() {{ {call} ret void }}");
        let stages = Analysis::new(ir.clone(), &Options::default()).unwrap().stages();
        assert_eq!(stages.contains(&Stage::Inlining), applies, "{ir}");
    }
}

#[test]
fn a_call_that_is_not_modelled_puts_the_figures_in_doubt() {
    let variadic = "
        define internal void @log(i32 %n, ...) alwaysinline { ret void }
        define amdgpu_kernel void @k() { call void (i32, ...) @log(i32 1, i32 2) ret void }";
    let asm_goto = r#"
        define i32 @f() alwaysinline { %x = callbr i32 asm "", "=s"() to label %a [] a: ret i32 %x }
        define amdgpu_kernel void @k() { call i32 @f() ret void }"#;
    for ir in [variadic, asm_goto] {
        let report = report(ir, "--gpu gfx942");
        let found = &report.diagnostics[0];
        assert_eq!((found.code, found.line), (Code::NotModelled, Some(3)));
        assert_eq!(report.gpus[0].kernels[0].standing.lds, ldscope::Standing::Assumed);
    }
}

#[test]
fn a_branch_on_a_constant_stays_if_the_host_or_the_linker_can_change_it() {
    for (definition, bytes_from_llc) in [
        ("addrspace(4)", 0),
        ("available_externally addrspace(4)", 0),
        ("weak addrspace(4)", 64),
        ("protected addrspace(4) externally_initialized", 64),
    ] {
        let ir = format!(
            "@v = addrspace(3) global [64 x i8] poison
             @flag = {definition} constant i1 false
             define internal void @f() alwaysinline {{
               %flag = load i1, ptr addrspace(4) @flag
               br i1 %flag, label %yes, label %no
               yes: store volatile i8 0, ptr addrspace(3) @v  br label %no
               no: ret void
             }}
             define amdgpu_kernel void @k() {{ call void @f() ret void }}"
        );
        assert_eq!(report(&ir, "--gpu gfx942").kernels[0].lds_bytes, bytes_from_llc, "{ir}");
    }
}

#[test]
fn a_bound_decides_a_branch_only_as_far_as_llvm_follows_it() {
    for (index, bytes_from_llc) in
        [("and i32 %low, 7", 0), ("lshr i32 %low, 1", 64), ("urem i32 %x, %low", 64)]
    {
        let ir = format!(
            "@v = addrspace(3) global [64 x i8] poison
             define internal void @f(i32 %x, i32 %most) alwaysinline {{
               %low = and i32 %x, 15
               %index = {index}
               %over = icmp ugt i32 %index, %most
               br i1 %over, label %yes, label %no
               yes: store volatile i8 0, ptr addrspace(3) @v  br label %no
               no: ret void
             }}
             define amdgpu_kernel void @k(i32 %x) {{ call void @f(i32 %x, i32 20) ret void }}"
        );
        assert_eq!(report(&ir, "--gpu gfx942").kernels[0].lds_bytes, bytes_from_llc, "{ir}");
    }
}

#[test]
fn a_chain_of_addresses_does_not_fold_into_one_vast_constant() {
    let doubling = |n| {
        format!(
            "%i{n} = ptrtoint ptr addrspace(3) %p{n} to i32
             %p{} = getelementptr i8, ptr addrspace(3) %p{n}, i32 %i{n}\n",
            n + 1
        )
    };
    let ir = format!(
        "@v = addrspace(3) global [64 x i8] poison
         define internal void @f(ptr addrspace(3) %p0) alwaysinline {{
           {} store i8 0, ptr addrspace(3) %p200
           ret void
         }}
         define amdgpu_kernel void @k() {{ call void @f(ptr addrspace(3) @v) ret void }}",
        String::from_iter((0..200).map(doubling))
    );
    assert_eq!(report(&after(Stage::Inlining, &ir), "--gpu gfx942").kernels[0].lds_bytes, 64);
}

#[test]
fn calls_that_double_at_each_level_are_refused_at_the_limit() {
    let mut ir = format!(
        "define internal void @f0() alwaysinline {{ {} ret void }}\n",
        "fence seq_cst\n".repeat(64)
    );
    for level in 1..40 {
        let call = format!("call void @f{}()", level - 1);
        ir += &format!(
            "define internal void @f{level}() alwaysinline {{ {call} {call} ret void }}\n"
        );
    }
    ir += "define amdgpu_kernel void @k() { call void @f39() ret void }";
    assert_eq!(report(&ir, "--gpu gfx942").diagnostics[0].code, Code::LimitExceeded);
}
