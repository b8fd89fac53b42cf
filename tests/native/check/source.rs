//! Folders of source, and lists of compile commands. A script stands in for the compiler.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::*;

const COMPILER: &str = r#"#!/bin/sh
echo "$(pwd -P) $*" >> "$0.log"
case "$*" in
*broken.hip*) echo "broken.hip:1:1: error: it is broken" >&2; exit 1 ;;
*launcher.hip*-emit-llvm*) echo 'target triple = "amdgcn-amd-amdhsa"' ;;
*launcher.hip*) printf '\t.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n\t.amdgpu_metadata\n---\namdhsa.kernels: []\n...\n\t.end_amdgpu_metadata\n' ;;
*-DLARGE*-emit-llvm*) sed 's/64 x .32/640 x [32/' "$0.ll" ;;
*-DLARGE*) exit 1 ;;
*) cat "$0.ll" ;;
esac
"#;

/// One test, because a script that one thread still has open cannot be run by another.
#[test]
fn each_gpu_source_file_is_compiled_with_its_own_flags() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().canonicalize().unwrap().display().to_string();
    for name in ["src", "tools", "out"] {
        fs::create_dir(format!("{home}/{name}")).unwrap();
    }
    let files = [
        ("tools/clang", COMPILER),
        ("tools/clang.ll", IR),
        ("src/broken.hip", ""),
        ("src/launcher.hip", ""),
        ("src/host.cpp", "int main() {}"),
        ("src/kernels.cpp", "__global__ void flip() {}"),
    ];
    files.iter().for_each(|(name, text)| fs::write(format!("{home}/{name}"), text).unwrap());
    fs::set_permissions(format!("{home}/tools/clang"), fs::Permissions::from_mode(0o755)).unwrap();
    let take_log = || {
        let log = fs::read_to_string(format!("{home}/tools/clang.log")).unwrap();
        fs::remove_file(format!("{home}/tools/clang.log")).unwrap();
        log.replace(&home, "~")
    };

    let report = check(&format!("{home}/src --compiler {home}/tools/clang --gpu gfx942 -- -O3"));
    assert_eq!(codes(&report)[..2], [Code::CompileFailed, Code::LdsRace]);
    let log = take_log();
    assert!(
        log.contains("kernels.cpp -O3 -gline-tables-only") && !log.contains("host.cpp"),
        "{log}"
    );

    let report = check(&format!(
        "{home}/src/kernels.cpp --compiler {home}/tools/clang --gpu gfx942 -- -DLARGE"
    ));
    assert_eq!(codes(&report)[..2], [Code::LdsRace, Code::LdsOverLimit]);
    take_log();

    let command = "ccache ../tools/clang '-DNAME=a b' --offload-arch=gfx942 -MD -MF k.d -o k.o -x hip -c ../src/kernels.cpp";
    let commands = json!([
        { "directory": format!("{home}/out"), "file": "../src/kernels.cpp", "command": command },
        { "directory": format!("{home}/out"), "file": "../src/host.cpp", "arguments": ["g++", "-c", "../src/host.cpp"] },
    ]);
    fs::write(format!("{home}/out/compile_commands.json"), commands.to_string()).unwrap();
    let mut report = check(&format!("{home}/out"));
    assert_eq!(codes(&report)[0], Code::LdsRace);
    let first = "~/out -x hip --cuda-device-only --offload-arch=gfx942 ~/src/kernels.cpp -DNAME=a b \
                 -gline-tables-only -fno-discard-value-names -emit-llvm -S -o -";
    let log = take_log();
    assert_eq!((log.lines().next(), log.lines().count()), (Some(first), 2));

    let repeat = report.diagnostics.remove(0).repeat.unwrap();
    let outcome = ldscope(&Vec::from_iter(repeat.split(' ').skip(1)), "");
    assert!(outcome.stdout.contains("error[lds-race]"), "{repeat}: {}", outcome.stderr);
    assert!(take_log().starts_with("~/out "));
}
