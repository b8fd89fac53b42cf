//! `ldscope opt` writes the IR that LLVM's `opt` wrote for the files in `tests/recorded/rewritten`.

use super::normal_form::normal_form;
use crate::command::ldscope;

fn check(name: &str) {
    let read = |ending| {
        std::fs::read_to_string(super::folder().join(format!("rewritten/{name}.{ending}"))).unwrap()
    };
    let (input, recorded) = (read("ll"), read("opt"));
    let commands: Vec<_> = input.lines().filter(|line| line.starts_with("; opt ")).collect();
    assert!(!commands.is_empty(), "{name} says nothing to run");
    for command in commands {
        let mut sections = recorded.split("\n\n");
        let theirs = sections.find(|section| section.lines().any(|line| line == command));
        let theirs = theirs.unwrap_or_else(|| panic!("{name} {command} is yet to be recorded"));
        let ours = ldscope(&command.split(' ').skip(1).collect::<Vec<_>>(), &input);
        if theirs.trim_end().ends_with("\nrefused") {
            assert_eq!(ours.status, 1, "{name} {command}");
            continue;
        }
        assert_eq!(ours.status, 0, "{name} {command}: {}", ours.stderr);
        let [ours, theirs] = [&ours.stdout, theirs].map(normal_form);
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert!(ours == theirs, "{name} {command}\nldscope:\n{ours}\nLLVM:\n{theirs}");
        }
        assert_eq!(ours.len(), theirs.len(), "{name} {command}");
    }
}

#[test]
fn each_strategy_rewrites_lds_as_llvm_does() {
    ["lds-shared", "lds-owned", "lds-tie", "lds-indirect"].into_iter().for_each(check);
}

#[test]
fn the_pass_alone_packs_a_named_barrier_into_the_frame() {
    check("named-barriers");
}

#[test]
fn each_loop_computes_its_update_as_llvm_does() {
    check("atomic-loops");
}

#[test]
fn narrow_atomics_are_masked_into_their_word() {
    check("atomic-narrow");
}

#[test]
fn flat_addresses_are_tested_and_scratch_is_cast_to_flat() {
    check("atomic-addresses");
}

#[test]
fn a_loop_uses_constrained_intrinsics_under_strictfp_and_keeps_mmra() {
    check("atomic-context");
}
