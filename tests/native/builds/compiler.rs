//! Source and bitcode go through the user's compiler. A script stands in for it.

use std::os::unix::fs::PermissionsExt;

use super::*;

const COMPILER: &str = r#"#!/bin/sh
printf '%s\n' "$@" >> "$0.log"
case "$*" in
*-DBROKEN*) echo "kernels.hip:1:1: error: it is broken" >&2; exit 3 ;;
*assembler*) cat builds/hip/kernels.hsaco ;;
*-emit-llvm* | *-fgpu-rdc*) echo "warning: once" >&2; cat builds/hip/kernels.ll ;;
*) echo "warning: once" >&2; cat builds/hip/kernels.s ;;
esac
"#;

/// One test, because a script that one thread still has open cannot be run by another.
#[test]
fn the_compiler_is_run_for_ir_and_assembly_without_a_shell() {
    let folder = tempfile::tempdir().unwrap();
    let [script, bitcode] =
        ["cc", "kernels.bc"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&script, COMPILER).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(&bitcode, b"BC\xc0\xde").unwrap();
    let compile = |arguments: &[&str]| {
        let _ = fs::remove_file(format!("{script}.log"));
        let outcome =
            ldscope(&[&["report", "--format=json", "--compiler", &script], arguments].concat(), "");
        (
            outcome,
            fs::read_to_string(format!("{script}.log")).unwrap_or_default().replace('\n', "|"),
        )
    };

    let (outcome, log) =
        compile(&["builds/kernels.hip", "--gpu", "gfx942", "--", "-O3", "-DX=$(a b); c"]);
    let common =
        "-x|hip|--cuda-device-only|--offload-arch=gfx942|builds/kernels.hip|-O3|-DX=$(a b); c";
    assert_eq!(log, format!("{common}|-emit-llvm|-S|-o|-|{common}|-S|-o|-|"));
    assert_eq!(outcome.stderr.matches("-O3 '-DX=$(a b); c'").count(), 2, "{}", outcome.stderr);
    assert_eq!(outcome.stderr.matches("warning: once").count(), 1);
    let report: Report = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((report.kernels.len(), kernel(&report, "gfx942", "hungry").vgprs), (4, Some(138)));

    let (_, log) = compile(&["builds/kernels.hip", "--", "--offload-arch=gfx90a,gfx942"]);
    assert_eq!(["arch=gfx90a|", "arch=gfx942|"].map(|flag| log.matches(flag).count()), [2, 2]);

    let (_, log) = compile(&["builds/kernels.hip", "--gpu", "MI300X,GFX90A:xnack-"]);
    assert!(log.contains("arch=gfx942|") && log.contains("arch=gfx90a:xnack-|"), "{log}");

    let (_, log) = compile(&[&bitcode]);
    assert!(log.contains("-mcpu=gfx942|") && log.contains("-disable-llvm-passes"), "{log}");

    let kernels = |outcome: Outcome| kernel_count(&serde_json::from_str(&outcome.stdout).unwrap());
    assert_eq!(kernels(compile(&["builds/kernels.hip", "--gpu=gfx942", "--", "-fgpu-rdc"]).0), 4);

    let write = |name, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let source = write("@r.hip", "");
    let (_, log) = compile(&[&source, "--gpu=gfx942"]);
    assert!(log.contains(&format!("|-include|{source}|-|")), "{log}");

    let (outcome, log) = compile(&[&write("k.s", ".include \"all.inc\""), "--gpu=gfx942"]);
    assert!(
        log.starts_with("-x|assembler|") && log.contains("|-mcpu=gfx942|") && log.contains("|-I|"),
        "{log}"
    );
    assert_eq!(kernels(outcome), 4);
    let own_target = write("k.S", "#define A\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx942:xnack-\"");
    let (_, log) = compile(&[&own_target]);
    assert!(log.starts_with("-x|assembler-with-cpp|") && log.contains("=gfx942:xnack-|"), "{log}");
    assert_eq!(compile(&["builds/hip/kernels.s"]).1, "");
    assert!(compile(&["builds/hip/kernels.s", "--", "-Wa,-defsym,A=1"]).1.contains("A=1"));

    let (outcome, _) = compile(&["builds/kernels.hip", "--", "-DBROKEN"]);
    assert!(
        outcome.stderr.contains("error: it is broken\n")
            && outcome.stderr.contains("exit status: 3")
    );
    assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
}

#[test]
fn a_missing_compiler_is_named() {
    let outcome = run("report builds/kernels.hip --compiler /no/such/hipcc");
    assert!(outcome.status == 1 && outcome.stderr.contains("cannot run `/no/such/hipcc`"));
}
