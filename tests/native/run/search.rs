//! The launches that ldscope chooses itself, and how sure each fault is.

use ldscope::{Diagnostic, Severity};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::run::{KernelForms, check_kernel};

use super::faults::{exchange, when};
use super::{kernel, options};
use crate::command::ldscope;

fn faults(ir: &str) -> Vec<Diagnostic> {
    let options = options("").0;
    let analysis = Analysis::new(ir.to_owned(), &options).unwrap();
    let forms = KernelForms { symbol: "k", ir: Some(&analysis), code: None, is_tritons: false };
    let mut report = check_kernel(forms, &options).ok().unwrap();
    assert!(report.complete);
    report.diagnostics.retain(|it| !it.repeat.is_empty());
    report.diagnostics
}

/// The kernel's one fault, which its flags must repeat.
fn fault(ir: &str) -> (Severity, String) {
    let [found] = &faults(ir)[..] else { panic!("{:#?}", faults(ir)) };
    let flags = found.repeat.iter().map(String::as_str);
    let call: Vec<_> = ["run", "-", "--gpu", "gfx942", "--workgroup-size", "128"]
        .into_iter()
        .chain(flags)
        .collect();
    assert!(ldscope(&call, ir).stdout.contains(found.code.name()), "{call:?}");
    (found.severity, found.message.clone())
}

const RACE: &str = "store i32 %i, ptr addrspace(3) @s";

#[test]
fn a_fault_in_every_launch_that_reaches_it_is_an_error() {
    let group = "%group = call i32 @llvm.amdgcn.workgroup.id.x()\n%shifted = add i32 %n, -9\n%odd = and i32 %n, 1\n";
    for condition in
        ["eq i32 %shifted, 164", "ne i32 %odd, 0", "ugt i32 %group, 0", "ugt i32 %n, 3000"]
    {
        let ir = kernel("", &format!("{group}{}", when("rare", condition, RACE)));
        assert_eq!(fault(&ir).0, Severity::Error, "{condition}");
    }
}

#[test]
fn a_fault_of_certain_arguments_is_a_warning_that_names_them() {
    let fill = when("inside", "ult i32 %i, %n", "store i32 %i, ptr addrspace(3) %slot");
    let read = "SYNC\n%v = load i32, ptr addrspace(3) %slot\nstore i32 %v, ptr addrspace(1) %mine";
    let (severity, message) = fault(&kernel("", &format!("{fill}{read}")));
    assert!(severity == Severity::Warning && message.ends_with("(with `n` = 37)"), "{message}");

    let assumed = "%large = icmp uge i32 %n, 128\ncall void @llvm.assume(i1 %large)\n";
    assert_eq!(faults(&kernel("", &format!("{assumed}{fill}{read}"))), []);
    assert_eq!(faults(&exchange("SYNC", 64)), []);
}

#[test]
fn an_overrun_of_large_arguments_or_of_made_up_data_is_a_note() {
    let at = |index: &str| {
        let body = format!(
            "%v = load i32, ptr addrspace(1) %in
             %scaled = mul i32 %v, 128
             %p = getelementptr i32, ptr addrspace(3) @s, i32 {index}
             store i32 0, ptr addrspace(3) %p"
        );
        let (severity, message) = fault(&kernel("", &body));
        assert_eq!(severity, Severity::Note);
        message
    };
    assert!(at("%n").ends_with("(sound for `n` up to 127)"), "{}", at("%n"));
    assert!(at("%scaled").ends_with("contents of argument 1, `in`)"), "{}", at("%scaled"));
}
