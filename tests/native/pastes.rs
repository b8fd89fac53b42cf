//! IR as people bring it gives the answers of the clean text, at the lines and columns that they see.

use ldscope::{Code, Diagnostic, Options, Report, Severity, TextEdit, analyze, optimize};

use crate::command::ldscope;

const CLEAN: &str = r#"source_filename = "sum.hip"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [96 x float] poison, align 16

define amdgpu_kernel void @sum(ptr %out, float %v) #0 {
  br label %1

1:
  store float %v, ptr addrspace(3) @tile, align 4, !nontemporal !0
  %old = atomicrmw fadd ptr %out, float %v monotonic, align 4, !noalias.addrspace !1
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }

!0 = !{i32 1}
!1 = !{i32 5, i32 6}
"#;

const HOST: &str = r#"source_filename = "sum.hip"
target triple = "x86_64-unknown-linux-gnu"

define void @sum() #0 {
  ret void
}

attributes #0 = { "target-cpu"="x86-64" }
"#;

fn report(text: &str) -> Report {
    analyze(text, &Options::default())
}

fn with_code(report: &Report, code: Code) -> Vec<&Diagnostic> {
    report.diagnostics.iter().filter(|found| found.code == code).collect()
}

fn each_line(text: &str, mark: impl Fn(usize, &str) -> String) -> String {
    (1..).zip(text.lines()).map(|(number, line)| mark(number, line) + "\n").collect()
}

fn bundle(parts: &[(&str, &str)]) -> String {
    let mark = "; __CLANG_OFFLOAD_BUNDLE____";
    parts.iter().map(|(id, ir)| format!("\n{mark}START__ {id}\n{ir}\n{mark}END__ {id}\n")).collect()
}

/// The line and the column, in UTF-16 units, at which `word` first stands.
fn place_of(text: &str, word: &str) -> (u32, u32) {
    let before = &text[..text.find(word).unwrap()];
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count() + 1;
    (before.split('\n').count() as u32, column as u32)
}

/// Each kind of paste, with the words by which the note names it.
fn pastes(ir: &str) -> Vec<(String, &'static str)> {
    let added = each_line(ir, |_, line| format!("+{line}"));
    let numbered = each_line(ir, |number, line| format!("{number:6}\t{line}"));
    let changed = each_line(ir, |_, line| match line.starts_with("@tile") {
        true => format!("-{}\n+{line}", line.replace("96", "48")),
        false => format!(" {line}"),
    });
    vec![
        (numbered.replace('\n', "\r\n"), "line numbers"),
        (each_line(ir, |number, line| format!("{number}:{line}")), "line numbers"),
        (each_line(ir, |number, line| format!("{number:3} {line}")), "line numbers"),
        (each_line(ir, |number, line| format!("{number:4} │ {line}")), "line numbers"),
        (each_line(ir, |_, line| format!("> > {line}")), "quotation"),
        (
            format!(
                "diff --git a/k.ll b/k.ll\n--- /dev/null\n+++ b/k.ll\n@@ -0,0 +1,18 @@\n{added}"
            ),
            "diff",
        ),
        (each_line(ir, |_, line| format!("-{line}")), "diff"),
        (changed, "that a diff removes"),
        (ir.replace(' ', "\u{a0}"), "no-break"),
        (ir.replace("\"gfx90a\"", "“gfx90a”"), "curly quotes"),
        (
            format!("*** IR Dump Before Expand Atomic instructions (atomic-expand) ***\n{ir}"),
            "banner",
        ),
        (format!("Why is it \"slow?\n```llvm\n{ir}```\n- Thanks!"), "fenced"),
        (bundle(&[("hip-amdgcn-amd-amdhsa--gfx90a", ir), ("host-x86_64", HOST)]), "host"),
        (bundle(&[("host-x86_64", HOST), ("hip-amdgcn-amd-amdhsa--gfx90a", ir)]), "host"),
        (format!("{ir}{HOST}"), "host"),
        (
            each_line(&format!("```\n{numbered}```"), |_, line| format!(">\u{a0}{line}")),
            "line numbers",
        ),
    ]
}

#[test]
fn a_paste_gives_the_clean_answer_at_its_own_lines_and_columns() {
    let clean = report(CLEAN);
    assert!(with_code(&clean, Code::InputCleaned).is_empty());
    for (paste, words) in pastes(CLEAN) {
        let report = report(&paste);
        let notes = with_code(&report, Code::InputCleaned);
        assert!(
            notes.len() == 1 && notes[0].message.contains(words),
            "{paste}{:?}",
            report.diagnostics
        );
        assert!(with_code(&report, Code::InputIncomplete).is_empty(), "{paste}");
        assert_eq!(report.gpus[0].kernels, clean.gpus[0].kernels, "{paste}");
        assert_eq!((report.atomics[0].line, report.atomics[0].column), place_of(&paste, "%old"));
    }
}

#[test]
fn opt_refuses_a_paste_as_llvm_does() {
    let cut = CLEAN.split("!0 =").next().unwrap().to_owned();
    for paste in pastes(CLEAN).into_iter().map(|(paste, _)| paste).chain([cut]) {
        assert!(optimize(&paste, &Options::default()).is_err(), "{paste}");
    }
}

#[test]
fn a_mistake_in_a_paste_is_reported_where_it_stands() {
    for (paste, _) in pastes(&CLEAN.replace("store", "stoer")) {
        let error = &report(&paste).diagnostics[0];
        assert_eq!(error.code, Code::Syntax, "{paste}");
        assert_eq!(error.line.zip(error.column), Some(place_of(&paste, "stoer")), "{paste}");
    }
}

fn apply(text: &str, edits: &[TextEdit]) -> String {
    let mut lines: Vec<Vec<u16>> =
        text.split('\n').map(|line| line.encode_utf16().collect()).collect();
    for edit in edits.iter().rev() {
        let columns = edit.column as usize - 1..edit.end_column as usize - 1;
        lines[edit.line as usize - 1].splice(columns, edit.text.encode_utf16());
    }
    String::from_utf16(&lines.join(&u16::from(b'\n'))).unwrap()
}

#[test]
fn a_fix_applies_to_the_paste_itself() {
    for (paste, _) in pastes(CLEAN) {
        let before = report(&paste);
        let fixed = apply(&paste, &before.atomics[0].verdicts[0].fix.as_ref().unwrap().edits);
        let after = report(&fixed);
        assert!(after.gpus.len() == 1 && !after.gpus[0].atomics[0].cas_loop, "{fixed}");
    }
}

#[test]
fn a_diagnostic_quotes_the_line_as_it_was_pasted() {
    let paste =
        each_line(&CLEAN.replace("store", "stoer"), |number, line| format!("{number}:{line}"));
    assert!(ldscope(&["report", "-"], paste).stdout.contains("10:  stoer float"));
}

#[test]
fn a_tail_that_is_cut_off_is_named_with_what_it_could_change() {
    let cut = CLEAN.split("attributes").next().unwrap();
    let report = report(cut);
    assert_eq!(report.kernels[0].lds_bytes, 384);
    let [groups, nodes] = with_code(&report, Code::InputIncomplete)[..] else {
        panic!("{report:?}")
    };
    assert_eq!(groups.line.zip(groups.column), Some(place_of(cut, "#0")));
    assert!(groups.message.contains("`#0`") && groups.message.contains("occupancy"));
    assert!(nodes.message.contains("`!0` and `!1`") && nodes.message.contains("private memory"));
    assert!(!nodes.message.contains("source lines"));
}

#[test]
fn a_text_cut_anywhere_in_its_tail_gets_an_answer_and_a_warning() {
    for end in CLEAN.find(" #0 = ").unwrap() + 3..CLEAN.len() - 1 {
        let report = report(&CLEAN[..end]);
        assert!(!report.has_errors(), "{}{:?}", &CLEAN[..end], report.diagnostics);
        assert!(!with_code(&report, Code::InputIncomplete).is_empty(), "{}", &CLEAN[..end]);
    }
}

#[test]
fn lines_that_a_paste_skips_are_a_warning() {
    let numbered = each_line(CLEAN, |number, line| format!("{number}:{line}"));
    let numbered: String =
        numbered.split_inclusive('\n').filter(|line| !line.contains("store")).collect();
    let hunks = each_line(CLEAN, |_, line| match line.contains("store") {
        true => "@@ -11,8 +11,8 @@".to_owned(),
        false => format!("+{line}"),
    });
    for paste in [numbered, hunks] {
        let report = report(&paste);
        let warning = with_code(&report, Code::InputIncomplete)[0];
        assert_eq!((warning.severity, warning.line), (Severity::Warning, Some(10)), "{paste}");
    }
}

#[test]
fn of_several_gpu_modules_only_a_bundles_first_is_read() {
    let other = CLEAN.replace("gfx90a", "gfx1100").replace("96", "48");
    let bundled = report(&bundle(&[("hip-a", CLEAN), ("hip-b", &other), ("host", HOST)]));
    assert_eq!((bundled.gpus[0].gpu.as_str(), bundled.kernels[0].lds_bytes), ("gfx90a", 384));
    assert!(with_code(&bundled, Code::InputIncomplete)[0].message.contains("first GPU module"));
    assert_eq!(ldscope::diff(&bundled, &bundled).diagnostics[0].code, Code::InputIncomplete);
    assert!(report(&format!("{CLEAN}{other}")).diagnostics[0].help[0].contains("keep one"));
}

#[test]
fn a_dump_of_one_function_says_how_to_get_the_module() {
    let function = &CLEAN[CLEAN.find("define").unwrap()..CLEAN.find("attributes").unwrap()];
    for start in ["", "; "] {
        let error =
            &report(&format!("{start}*** IR Dump After sroa ***\n{function}")).diagnostics[0];
        assert!(error.message.contains("@tile") && error.help[0].contains("-print-module-scope"));
    }
}

#[test]
fn empty_input_is_an_error_except_to_opt() {
    for text in ["", " \r\n", "\u{feff}", "; ModuleID = 'k'\n", "*** IR Dump After sroa ***\n"] {
        assert_eq!(report(text).diagnostics[0].code, Code::NotIr, "{text:?}");
        assert_eq!(ldscope(&["report", "-"], text).status, 1);
    }
    assert_eq!(ldscope(&["opt"], "").status, 0);
}

#[test]
fn an_unclosed_quote_is_reported_on_the_line_where_it_opens() {
    for (at, _) in CLEAN.match_indices('"').skip(1).step_by(2) {
        let broken = format!("{}{}", &CLEAN[..at], &CLEAN[at + 1..]);
        let line = CLEAN[..at].split('\n').count() as u32;
        let error = &report(&broken).diagnostics[0];
        assert!(
            error.line == Some(line) && error.message.contains("never closed"),
            "{broken}{error}"
        );
    }
    let broken = CLEAN.replace("@tile =", "@\"tile =");
    let error = &report(&broken).diagnostics[0];
    assert_eq!(error.line.zip(error.column), Some(place_of(&broken, "\"tile")));
}

#[test]
fn a_string_of_two_lines_is_not_blamed_for_a_later_mistake() {
    let broken = CLEAN.replace("sum.hip", "sum\n.hip").replace("store", "stoer");
    assert!(report(&broken).diagnostics[0].message.contains("stoer"));
}

#[test]
fn amds_debug_operations_are_read_past() {
    let report = report(include_str!("../files/paste-amd-debug-info.ll"));
    assert_eq!(report.kernels[0].lds_bytes, 128);
    assert_eq!(report.variables[0].source.as_ref().unwrap().line, 2);
    assert!(report.diagnostics.iter().all(|found| found.severity == Severity::Note));
}

#[test]
fn an_inlined_line_is_traced_out_of_the_headers() {
    let source_of = |files: &[&str]| {
        let mut ir = "define void @f(ptr %p) {\n atomicrmw add ptr %p, i32 1 monotonic, !dbg !10\n ret void\n}\n".to_owned();
        for (depth, file) in (1..).zip(files) {
            let caller = if depth < files.len() {
                format!(", inlinedAt: !{}0", depth + 1)
            } else {
                String::new()
            };
            ir += &format!(
                "!{depth}0 = !DILocation(line: {depth}, scope: !{depth}1{caller})
                 !{depth}1 = distinct !DISubprogram(file: !{depth}2)
                 !{depth}2 = !DIFile(filename: \"{file}\", directory: \"/home/me/rocm-examples\")\n"
            );
        }
        let source = report(&ir).atomics.remove(0).source.unwrap();
        format!("{}:{}", source.file, source.line)
    };
    let hip = "/opt/rocm-7.2.0/include/hip/amd_detail/amd_hip_atomic.h";
    assert_eq!(source_of(&[hip, "sum.hip", "sum.hip"]), "sum.hip:2");
    assert_eq!(source_of(&[hip, "reduce.hpp", "sum.hip"]), "sum.hip:3");
    assert_eq!(source_of(&[hip, "reduce.hpp", "kernel.hpp"]), "reduce.hpp:2");
    assert_eq!(source_of(&["/env/triton/language/standard.py", "softmax.py"]), "softmax.py:2");
    assert_eq!(source_of(&[hip]), format!("{hip}:1"));
}
