//! Each command and flag, by its exit status and a sign of its effect.

use serde_json::{Value, json};

use super::call;

#[test]
fn each_flag_keeps_its_effect_on_the_json() {
    let kernel = |field| format!("/gpus/0/kernels/0/{field}");
    for command in ["report small.ll", "report -", "gpus 8252"] {
        for (flags, pointer, wanted) in [
            ("--gpu gfx1030,gfx942", "/gpus/1/gpu".to_owned(), json!("gfx942")),
            ("--gpu=gfx1030 --gpu fiji", "/gpus/1/gpu".to_owned(), json!("gfx803")),
            ("--gpu amdgpu10.30-amd-amdhsa", "/gpus/0/gpu".to_owned(), json!("gfx1030")),
            ("--gpu all", kernel("lds_bytes"), json!(8252)),
            ("--gpu gfx950", "/gpus/0/encoding_granule".to_owned(), json!(1280)),
            ("--gpu gfx950 --llvm 22", "/gpus/0/encoding_granule".to_owned(), json!(2048)),
            ("--llvm 23", "/llvm".to_owned(), json!("23")),
            ("--llvm main", "/llvm".to_owned(), json!("main")),
            ("--abi hsa", "/abi".to_owned(), json!("hsa")),
            ("--abi mesa", "/abi".to_owned(), json!("mesa")),
            ("--abi pal", "/abi".to_owned(), json!("pal")),
            ("--gpu gfx1030 --workgroup-size 64", kernel("occupancy"), json!(7)),
            ("--dynamic-lds 1k", kernel("total_bytes"), json!(9276)),
            ("--gpu gfx942 --workgroup-size 256 --vgprs 128", kernel("occupancy"), json!(4)),
            ("--gpu gfx1030 --wave-size 64", kernel("residency/wave_size"), json!(64)),
            ("--gpu gfx1030 --mode cu", kernel("residency/mode"), json!("cu")),
            ("--gpu gfx1030 --mode wgp", kernel("residency/mode"), json!("wgp")),
        ] {
            let outcome = call(&format!("{command} {flags} --format json"));
            assert_eq!(outcome.status, 0, "{command} {flags}: {}", outcome.stderr);
            let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
            assert_eq!(report.pointer(&pointer), Some(&wanted), "{command} {flags}");
        }
    }
}

#[test]
fn each_call_keeps_its_status_and_its_kind_of_output() {
    for (line, status, sign) in [
        ("--help", 0, "report"),
        ("--version", 0, "ldscope "),
        ("report small.ll", 0, "8,252"),
        ("report small.ll --format text", 0, "8,252"),
        ("report small.ll --format markdown", 0, "| gfx942"),
        ("report small.ll --format remarks", 0, "LDS Size [bytes/block]: 8252"),
        ("report small.ll --format json --strategy hybrid", 0, r#""strategy": "hybrid""#),
        ("report small.ll --format json --strategy module", 0, r#""strategy": "module""#),
        ("report small.ll --format json --strategy table", 0, r#""strategy": "table""#),
        ("report small.ll --format json --strategy kernel", 0, r#""strategy": "kernel""#),
        ("report small.ll --asan", 0, "asan-lowered"),
        ("report small.ll --gpu gfx942 --dynamic-lds 64k", 1, "lds-over-limit"),
        ("report absent.ll", 1, ""),
        ("report small.ll --gpu gfx9000", 2, ""),
        ("report small.ll --no-such-flag", 2, ""),
        ("gpus", 0, "gfx1030"),
        ("gpus --format markdown", 0, "| gfx1030"),
        ("gpus 1m --gpu gfx942 --format text", 1, "lds-over-limit"),
        ("opt", 0, "@tile ="),
        ("opt -S - -passes=amdgpu-lower-module-lds", 0, "@llvm.amdgcn.kernel.k.lds"),
        ("opt small.ll --passes=atomic-expand --mcpu=gfx900", 0, "cmpxchg"),
        ("opt small.ll -passes=amdgpu-lower-module-lds,atomic-expand -mcpu=gfx900", 0, "cmpxchg"),
        ("opt small.ll -mtriple=amdgcn-amd-amdpal", 0, "amdgcn-amd-amdpal"),
        ("opt -passes=amdgpu-sw-lower-lds -amdgpu-asan-instrument-lds=false", 0, "@tile ="),
        (
            "opt everything.ll -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table",
            0,
            "offset.table",
        ),
        (
            "opt everything.ll -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=kernel",
            1,
            "",
        ),
    ] {
        let outcome = call(line);
        assert_eq!(outcome.status, status, "{line}: {}", outcome.stderr);
        assert!(outcome.stdout.contains(sign), "{line}: {}", outcome.stdout);
    }
}

#[test]
fn opt_still_writes_to_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let arguments = ["opt", "-o", file.path().to_str().unwrap()];
    assert_eq!(crate::command::ldscope(&arguments, super::SMALL).stdout, "");
    assert_eq!(std::fs::read_to_string(file).unwrap(), super::SMALL);
}
