//! Branches that inlining decides, and the bounds that are left where ldscope cannot tell.

use ldscope::Standing;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm};
use ldscope_llc::options::Options;
use ldscope_llc::pipeline::{Compilation, Settings};
use ldscope_llc::resources::doubts::{Doubt, Doubts, Lowering, deleted_functions};
use ldscope_llc::resources::frame::FinalFrame;
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::stack::Stacks;

use crate::command::{ldscope, report};

/// `@k` has 64 bytes if `%c` is false, and else 4,096 and a dynamic stack.
fn branching_on(condition: &str) -> String {
    include_str!("folds.ll").replace("CONDITION", &condition.replace("; ", "\n"))
}

/// `@k`'s least and most LDS, whether its stack is dynamic if that is certain, and why LDS is not.
fn bounds(ir: &str, gpu: &str) -> ([u64; 2], Option<bool>, Option<Doubt>) {
    let (input, _) = ldscope_ir::syntax::read_paste(ir.to_owned()).1.unwrap();
    let (rules, abi) = (Rules::of(Llvm::V22), Abi::Hsa);
    let settings = Settings::new(&Options::default(), rules);
    let compilation = Compilation::new(input.into(), settings).ok().unwrap();
    let lowered = compilation.lowered();
    let (before, after, strategy) = (lowered.before, lowered.module, settings.strategy);
    let stacks = &Stacks::new(after, &lowered.reach.calls.address_taken);
    let deleted = deleted_functions(&compilation.input, ldscope_gpu::find(gpu).unwrap());
    let doubts = Doubts::new(Lowering { before, after, stacks, strategy, rules, abi }, &deleted);

    let kernel = after.find(b"k").unwrap();
    let most = FinalFrame::new(after, &LdsMentions::new(after), kernel, abi).size;
    let (least, is_dynamic) = (doubts.lds.get(&kernel), stacks.finding(kernel).is_some());
    let stack = (!doubts.dynamic_stack.contains_key(&kernel)).then_some(is_dynamic);
    ([least.map_or(most, |it| it.bytes), most], stack, least.map(|it| it.why))
}

/// `llc-22` gives 64 bytes for each.
const FOLDED: &str = r#"
%c = fcmp ogt float %half, 1.0
%a = sitofp i32 %two to float; %b = fmul float %a, %half; %c = fcmp une float %b, 1.0
%a = fptrunc float %half to half; %b = bitcast half %a to i16; %c = icmp ne i16 %b, 14336
%a = call float @llvm.floor.f32(float %half); %b = fptosi float %a to i32; %c = icmp ne i32 %b, 0
%a = call i32 @llvm.ctpop.i32(i32 %two); %c = icmp ugt i32 %a, 1
%p = getelementptr float, ptr addrspace(4) @table, i32 %two; %a = load float, ptr addrspace(4) %p; %c = fcmp one float %a, 8.0
%a = load i32, ptr addrspace(4) @table; %c = icmp ne i32 %a, 65539
%p = getelementptr i8, ptr addrspace(4) @text, i32 %two; %a = load i16, ptr addrspace(4) %p; %c = icmp ne i16 %a, 1027
%a = shl i32 %n, %two; %c = icmp eq i32 %a, 2
%a = mul i32 %n, 6; %b = add i32 %a, 1; %c = icmp eq i32 %b, 0
%a = lshr i32 %n, 1; %b = xor i32 %a, 5; %c = icmp slt i32 %b, 0"#;

#[test]
fn floats_tables_and_known_bits_decide_a_branch() {
    for line in FOLDED.lines().skip(1) {
        assert_eq!(bounds(&branching_on(line), "gfx942"), ([64; 2], Some(false), None), "{line}");
    }
}

/// `llc-22` gives 4,160 bytes for each.
const KEPT: &str = r#"
%c = icmp eq i32 %n, 77777
%a = mul i32 %n, 3; %b = add i32 %a, %two; %c = icmp sgt i32 %b, 1000
%a = lshr i32 %n, 5; %c = icmp eq i32 %a, 16
%a = sitofp i32 %n to float; %c = fcmp olt float %a, %half
%a = call i32 @llvm.amdgcn.workitem.id.x(); %c = icmp eq i32 %a, 0
%p = getelementptr i8, ptr addrspace(4) @text, i32 %n; %a = load i8, ptr addrspace(4) %p; %c = icmp eq i8 %a, 3"#;

#[test]
fn a_branch_that_can_go_both_ways_leaves_no_doubt() {
    for line in KEPT.lines().skip(1) {
        assert_eq!(bounds(&branching_on(line), "gfx942"), ([4160; 2], Some(true), None), "{line}");
    }
}

#[test]
fn a_branch_that_llvm_may_fold_makes_both_figures_bounds() {
    // `llc-22` gives 64 bytes for each.
    for (line, least) in [
        ("%a = call float @llvm.sin.f32(float %half); %c = fcmp ogt float %a, 1.0", 0),
        ("%a = or i32 %n, %two; %c = icmp ult i32 %a, %n", 64),
        ("%a = add nuw i32 %n, %two; %c = icmp ult i32 %a, 1", 64),
        ("%a = call i32 @llvm.amdgcn.workitem.id.x(); %c = icmp ugt i32 %a, 2000", 64),
        (
            "%a = getelementptr inbounds i8, ptr addrspace(5) %stack, i32 %two; %c = icmp eq ptr addrspace(5) %a, %stack",
            0,
        ),
    ] {
        let (lds, stack, why) = bounds(&branching_on(line), "gfx942");
        assert_eq!((lds, stack), ([least, 4160], None), "{line}");
        assert!(matches!(why, Some(Doubt::Folds(_))));
    }
}

#[test]
fn a_loops_counter_takes_only_its_own_steps() {
    // `llc-22` gives 64 bytes where the least is that, and else 4,160.
    for (test, least) in [("eq i32 %i, 501", 64), ("slt i32 %i, 0", 64), ("eq i32 %i, 500", 4160)] {
        let ir = branching_on(&format!(
            "br label %loop; loop: %i = phi i32 [0, %entry], [%next, %loop]; %next = add nsw i32 %i, %two
             %more = icmp slt i32 %next, %n; br i1 %more, label %loop, label %out; out: %c = icmp {test}"
        ));
        assert_eq!(bounds(&ir, "gfx942").0, [least, 4160], "{test}");
    }
}

#[test]
fn an_allocas_count_is_folded_or_in_doubt() {
    for (count, is_dynamic) in [
        ("add i32 1, 2", Some(false)),
        ("add i32 %n, 2", Some(true)),
        ("call i32 @llvm.fshl.i32(i32 1, i32 0, i32 2)", None),
    ] {
        let ir = format!(
            "define amdgpu_kernel void @k(i32 %n) {{
               %count = {count}
               %array = alloca i32, i32 %count, addrspace(5)
               store volatile i32 0, ptr addrspace(5) %array
               ret void
             }}"
        );
        assert_eq!(bounds(&ir, "gfx942").1, is_dynamic, "{count}");
    }
}

#[test]
fn a_function_that_llc_deletes_may_take_its_lds_along() {
    for attributes in ["", "alwaysinline"] {
        let ir = format!(
            r#"@own = addrspace(3) global [16 x i32] poison
            @tile = addrspace(3) global [1024 x i32] poison
            define internal void @f() {attributes} "target-features"="+gfx11-insts" {{
              store volatile i32 0, ptr addrspace(3) @tile
              ret void
            }}
            define amdgpu_kernel void @k() {{
              store volatile i32 0, ptr addrspace(3) @own
              call void @f()
              ret void
            }}"#
        );
        let (lds, _, why) = bounds(&ir, "gfx942");
        assert!(lds == [64, 4160] && matches!(why, Some(Doubt::Deletes(_))), "{lds:?}");
        assert_eq!(bounds(&ir, "gfx1100").0, [4160; 2]);
    }
}

#[test]
fn a_size_in_doubt_is_never_said_not_to_fit() {
    let doubtful = branching_on("%a = or i32 %n, %two; %c = icmp ult i32 %a, %n");
    let usage = |ir: &str| report(ir, "--gpu gfx942").gpus.remove(0).kernels.remove(0);
    let small = usage(&doubtful);
    assert_eq!((small.total_bytes, small.standing.lds), (4160, Standing::AtMost));
    assert_eq!(small.fits, Some(true));

    let large = doubtful.replace("[1024 x i32]", "[20000 x i32]");
    let least = usage(&large);
    assert_eq!((least.total_bytes, least.standing.lds, least.fits), (64, Standing::AtLeast, None));
    let text = ldscope(&["report", "-", "--gpu", "gfx942"], &large);
    assert!(text.status == 0 && text.stdout.contains("has 64 to 80,064 bytes"), "{}", text.stdout);

    let gate = |ir: &str| ldscope(&["report", "-", "--gpu=gfx942", "--max-lds=8k"], ir).status;
    assert_eq!((gate(&doubtful), gate(&large)), (0, 1));
}
