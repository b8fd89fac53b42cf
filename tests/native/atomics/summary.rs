//! The counts, and the groups that the command line and the page show.

use ldscope::AtomicOutcome;
use ldscope_report::present::atomics::{AtomicGroup, groups, headline as atomic_headline};
use ldscope_report::present::cards::atomics_card;
use ldscope_report::report::analysis::Analysis;

use super::{COARSE, apply, function, options, report, with_triple};

const LOOP: &str = "atomicrmw nand ptr addrspace(1) null, i32 1 monotonic";
const NATIVE: &str = "atomicrmw xchg ptr addrspace(1) null, i32 1 monotonic";
const SPIN: &str = "br label %try\ntry:\n%pair = cmpxchg ptr addrspace(1) %g, i32 0, i32 1 acquire monotonic\n\
                    %done = extractvalue { i32, i1 } %pair, 1\nbr i1 %done, label %end, label %try\nend:";

fn headline(instructions: &str, gpu: &str) -> String {
    atomic_headline(&report(&function(instructions, ""), gpu).gpus[0].atomic_counts)
}

fn atomic_groups(ir: &str, kernel: Option<usize>) -> Vec<AtomicGroup> {
    let options = options("gfx942");
    groups(&Analysis::new(with_triple(ir), &options).unwrap().report(&options).unwrap(), kernel)
}

#[test]
fn every_loop_is_counted_and_no_answer_is_not_no_loop() {
    assert_eq!(headline(NATIVE, "gfx942"), "no CAS loop, 1 native");
    assert_eq!(headline(NATIVE, "gfx1310"), "1 not modelled");
    assert_eq!(headline("cmpxchg ptr %p, i8 0, i8 1 monotonic monotonic", "gfx942"), "1 CAS loop");
    assert_eq!(
        headline(&format!("{SPIN}\n{LOOP}"), "gfx942"),
        "2 CAS loops (1 hand-written), 1 with cache operations"
    );
}

#[test]
fn a_card_says_each_count_once() {
    let card = |instructions: &str| {
        let report = report(&function(instructions, ""), "gfx942");
        let card = atomics_card("gfx942", &report.gpus[0].atomic_counts).unwrap();
        [card.headline, card.detail]
    };
    assert_eq!(card(NATIVE), ["No CAS loops", "1 native"]);
    assert_eq!(card(&format!("{LOOP}\n{NATIVE}")), ["1 CAS loop", "1 native"]);
    let ordered = NATIVE.replace("monotonic", "seq_cst");
    assert_eq!(card(&ordered), ["1 with cache operations", "No CAS loop, 1 native"]);
}

#[test]
fn a_cmpxchg_that_a_caller_may_retry_is_not_called_no_loop() {
    let headline = |back: &str| {
        let ir = function("cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic", "")
            + "\ndefine amdgpu_kernel void @k(i1 %done) {\nbr label %try\ntry:\n\
               call void @f(ptr null, ptr addrspace(1) null, ptr addrspace(3) null)\n"
            + &format!("br i1 %done, label %end, label {back}\nend:\nret void\n}}");
        atomic_headline(&report(&ir, "gfx942").gpus[0].kernels[0].atomic_counts)
    };
    assert_eq!([headline("%try"), headline("%end")], ["1 not modelled", "no CAS loop"]);
}

#[test]
fn an_atomic_belongs_to_the_kernels_that_reach_it() {
    let ir = format!(
        "@table = addrspace(1) global ptr @f\ndefine void @f() {{\n{LOOP}\nret void\n}}\n\
         define amdgpu_kernel void @direct() {{\ncall void @f()\ncall void @f()\nret void\n}}\n\
         define amdgpu_kernel void @apart() {{\ncall void asm \"\", \"\"()\n{NATIVE}\nret void\n}}\n\
         define amdgpu_kernel void @indirect(ptr %callee) {{\ncall void %callee()\nret void\n}}"
    );
    let report = report(&ir, "gfx942");
    let loops = report.gpus[0].kernels.iter().map(|kernel| kernel.atomic_counts.cas_loops);
    assert_eq!((Vec::from_iter(loops), report.gpus[0].atomic_counts.cas_loops), (vec![1, 0, 1], 1));
    assert_eq!(atomic_groups(&ir, None)[0].place, "`f`, IR line 4, in `direct` and `indirect`");
    assert_eq!(Vec::from_iter(atomic_groups(&ir, Some(1)).iter().map(|it| it.lines[0])), [14]);
}

#[test]
fn inlined_copies_are_one_entry_until_they_fare_differently() {
    let kernel = |name, attributes| {
        format!(
            "define amdgpu_kernel void @{name}() {attributes} {{\ncall void @f()\nret void\n}}\n"
        )
    };
    let ir = format!(
        "define internal void @f() alwaysinline {{\natomicrmw fadd ptr addrspace(1) null, float 1.0 monotonic{COARSE}\nret void\n}}\n{}{}{}",
        kernel("a", ""),
        kernel("b", r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#),
        kernel("c", ""),
    );
    let report = report(&ir, "gfx90a");
    let entries =
        report.atomics.iter().map(|it| (it.verdicts[0].outcome, it.copies, it.kernels.clone()));
    assert_eq!(
        Vec::from_iter(entries),
        [(AtomicOutcome::CasLoop, 2, vec![0, 2]), (AtomicOutcome::Native, 1, vec![1])]
    );
    assert_eq!(report.gpus[0].atomic_counts.cas_loops, 2);
}

#[test]
fn a_source_line_is_one_group_with_one_fix_and_costly_groups_lead() {
    let on_line = |node, instruction: &str| format!("{instruction}, !dbg !{node}\n");
    let lines = [
        on_line(2, NATIVE),
        on_line(3, "fence release"),
        on_line(3, NATIVE),
        on_line(3, &NATIVE.replace("monotonic", "acquire")),
        on_line(4, LOOP),
    ];
    let ir = function(&lines.concat(), "")
        + "\n!0 = !DIFile(filename: \"k.py\", directory: \"\")\n!1 = distinct !DISubprogram(name: \"f\", file: !0)\n\
           !2 = !DILocation(line: 20, scope: !1)\n!3 = !DILocation(line: 30, scope: !1)\n!4 = !DILocation(line: 40, scope: !1)";
    let groups = atomic_groups(&ir, None);
    let places = groups.iter().map(|group| group.place.as_str());
    assert_eq!(
        Vec::from_iter(places),
        ["`k.py:40`, IR line 7", "`k.py:30`, IR lines 4 to 6", "`k.py:20`, IR line 3"]
    );
    assert!(
        groups[1].title.starts_with("2 × `xchg` of `i32`")
            && groups[1].title.contains("with 1 fence")
    );
    let narrowed =
        groups[1].rows[1].fixes.iter().find(|fix| fix.title.contains("`workgroup`")).unwrap();
    assert_eq!(
        report(&apply(&ir, &narrowed.edits), "gfx942").gpus[0].atomic_counts.with_cache_operations,
        0
    );
}

#[test]
fn inlined_runtime_code_is_one_group_after_the_users_own() {
    let hostcall = "%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n\
                    %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 80\n%address = load i64, ptr addrspace(4) %slot\n\
                    %buffer = inttoptr i64 %address to ptr addrspace(1)\n%own = getelementptr i32, ptr addrspace(1) %g, i64 %address";
    let ir = format!(
        "{hostcall}\n{}\n{}",
        SPIN.replace("%g", "%buffer"),
        NATIVE.replace("null", "%own")
    );
    let groups = atomic_groups(&function(&ir, ""), None);
    assert_eq!(
        Vec::from_iter(groups.iter().map(|it| it.place.starts_with("Runtime code"))),
        [false, true]
    );
    assert_eq!(
        headline(&ir, "gfx942"),
        "1 CAS loop (1 in runtime code), 1 native, 1 with cache operations"
    );
}
