//! `ldscope disassemble`.

use super::*;

fn instructions(outcome: &Outcome) -> Vec<&str> {
    outcome
        .stdout
        .lines()
        .filter_map(|line| Some(line.strip_prefix(' ')?.split_once(": ")?.1))
        .collect()
}

#[test]
fn a_code_object_and_its_assembly_have_the_same_instructions() {
    let mnemonics = |file: &str| {
        let outcome = run(&format!("disassemble builds/hip/{file}"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        let mut all: Vec<_> = instructions(&outcome)
            .iter()
            .map(|it| it.split(' ').next().unwrap().to_owned())
            .collect();
        // The linker orders the functions in its own way.
        all.sort();
        all
    };
    assert!(mnemonics("kernels.s").contains(&"s_endpgm".into()));
    assert_eq!(mnemonics("kernels.hsaco"), mnemonics("kernels.s"));
}

#[test]
fn a_gpu_and_a_kernel_are_picked_from_a_bundle() {
    let outcome = run("disassemble builds/bundle.co --gpu gfx1100 --kernel counter");
    assert!(outcome.stdout.starts_with("; gfx1100\n\n<counter>:\n"), "{}", outcome.stdout);
    assert_eq!(outcome.stdout.matches("s_endpgm").count(), 1);
    let outcome = run("disassemble builds/bundle.co --gpu gfx90a");
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("`gfx942`"), "{}", outcome.stderr);
}

#[test]
fn a_listing_needs_a_gpu_and_keeps_its_addresses() {
    let listing = "0000000000001600 <k>:\n\ts_endpgm // 000000001600: BF810000\n";
    assert!(ldscope(&["disassemble", "-"], listing).stderr.contains("`--gpu`"));
    let outcome = ldscope(&["disassemble", "-", "--gpu", "gfx942"], listing);
    assert!(outcome.stdout.ends_with("<k>:\n    1600: s_endpgm\n"), "{}", outcome.stdout);
}

#[test]
fn what_is_no_instruction_is_named_and_the_rest_is_printed() {
    let outcome = ldscope(&["disassemble", "-", "--gpu", "gfx942"], "s_nop 1\nv_frob v0\ns_endpgm");
    assert_eq!((outcome.status, instructions(&outcome).last()), (1, Some(&"s_endpgm")));
    assert!(outcome.stderr.contains("on line 2, `v_frob` is no instruction"), "{}", outcome.stderr);
}

#[test]
fn source_lines_are_those_of_the_outermost_call() {
    let text = text("polaris.s")
        .replace("gfx803\"", "gfx900\"")
        .replace("k:", ".file 1 \"/src\" \"a.h\"\nk:\n.loc 1 3 1 ; a.h:3:1 @[ k.hip:14:3 ]");
    let outcome = ldscope(&["disassemble", "-"], text);
    assert!(outcome.stdout.ends_with("; k.hip:14\n       0: s_endpgm\n"), "{}", outcome.stdout);
}
