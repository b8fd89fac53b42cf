//! What a folder's files mean for each other.

use super::containers::{GFX942, bundle, object};
use super::*;
use ldscope_builds::Bytes;

/// Bitcode with nothing but the two tables that follow a module.
fn bitcode(triple: &str) -> Vec<u8> {
    let block = |kind: u32, words: u32| [kind << 2 | 1, words].map(u32::to_le_bytes).concat();
    [b"BC\xc0\xde", &block(25, 0)[..], &block(23, 8), format!("{triple:32}").as_bytes()].concat()
}

#[test]
fn a_file_that_may_hide_kernels_is_named_and_others_are_not() {
    let (gpu, host) = (bitcode("amdgcn-amd-amdhsa"), bitcode("x86_64-pc-linux-gnu"));
    let untargeted = assembly("", &registers(8, 4, 8), "").replace(".amdgcn_target", ";");
    let builds = folder(&[
        ("k.co", &object()),
        ("k.bc", &gpu),
        ("k.s", untargeted.as_bytes()),
        ("host.bc", &host),
        ("__init__.py", b""),
        ("nvidia.llir", b"target triple = \"nvptx64-nvidia-cuda\""),
        ("no-kernel.hipfb", &bundle(&[])),
        ("other.bc", &gpu),
        ("rdc.o", &bundle(&[(GFX942, &gpu)])),
        ("stopped.o", b""),
        ("source.s", untargeted.as_bytes()),
    ]);
    let named = ["other.bc", "rdc.o", "stopped.o", "source.s"];
    assert_eq!(problems(&builds), named.map(|name| (name, ProblemKind::Unread)));
}

#[test]
fn the_new_drivers_temporary_files_give_each_kernel_once() {
    let (object, gpu) = (object(), bitcode("amdgcn-amd-amdhsa"));
    let packed = bundle(&[(GFX942, &object)]);
    let builds = folder(&[
        ("k-hip-amdgcn-amd-amdhsa-gfx90a.bc", &gpu),
        ("k-hip-amdgcn-amd-amdhsa-gfx942.bc", &gpu),
        ("k.hip-hip-amdgcn-amd-amdhsa.hipfb", &packed),
        ("k.hip-hip-amdgcn-amd-amdhsa.hipfb.amdgcn.gfx942.img", &object),
        ("k.hip-hip-amdgcn-amd-amdhsa.hipfb.amdgcn.gfx942.img.lto.o", &object),
        ("k.o", &packed),
        ("libk.so.hip.image.wrapper.o", &packed),
        ("libk.so.hipfb", &packed),
        ("my-hip-kernels.co", &object),
    ]);
    assert_eq!(
        Vec::from_iter(builds.builds.iter().map(|it| &it.files[0])),
        ["k.o", "my-hip-kernels.co"]
    );
    assert_eq!(problems(&builds), [("k-hip-amdgcn-amd-amdhsa-gfx90a.bc", ProblemKind::Unread)]);
}

fn launch(json: &str) -> (String, u32) {
    match read_for("", "k.json", json).remove(0).content {
        Content::Triton(launch) => (launch.gpu, launch.wave_size),
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_release_of_triton_gives_its_gpu_and_the_wave_size_that_it_launches_with() {
    for (keys, gpu, wave_size) in [
        (
            r#""target": {"backend": "hip", "arch": "gfx1201", "warp_size": 64}, "warp_size": 32"#,
            "gfx1201",
            32,
        ),
        (r#""target": ["hip", "gfx1100", 64]"#, "gfx1100", 64),
        (r#""target": ["hip", "gfx90a"]"#, "gfx90a", 64),
        (r#""arch": ["amdgcn-amd-amdhsa", "gfx1030", ""]"#, "gfx1030", 32),
    ] {
        let json = format!(r#"{{{keys}, "num_warps": 4, "shared": 0}}"#);
        assert_eq!(launch(&json), (gpu.to_owned(), wave_size));
    }
}

#[test]
fn a_damaged_json_is_named_only_in_a_compiles_folder_and_a_writers_files_never() {
    let object = object();
    let builds = folder(&[
        ("a/k.hsaco", &object),
        ("a/k.json", b"{\"ha"),
        ("b/k.hsaco", &object),
        ("b/k.json", b""),
        ("b/settings.json", b"{ // with a comment"),
        ("c/tmp.pid_7_1f/k.hsaco", &object[..99]),
        ("c/k.json.tmp.pid_7_42", b"{\"hash\": 1, \"backend\""),
        ("d/k.json", br#"{"target": ["cuda", 80], "num_warps": 4, "shared": 0}"#),
    ]);
    assert_eq!(problems(&builds), ["a/k.json", "b/k.json"].map(|it| (it, ProblemKind::Broken)));
}

/// A module that is nearly all one comment, and takes no memory until it is read.
struct LargeModule;

impl Bytes for LargeModule {
    fn size(&self) -> u64 {
        100 << 20
    }

    fn read_at(&self, _: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        buffer.fill(b';');
        Ok(())
    }
}

#[test]
fn reading_stops_once_the_files_hold_too_much() {
    let reader = Reader::default();
    let read = |_| reader.read("k.ll", &LargeModule, Found::InFolder, &InMemory).remove(0).problem;
    let problems: Vec<_> = (0..100).map(read).collect();
    assert_eq!(problems.iter().position(Option::is_some), Some(5));
    assert!(problems[5..].iter().all(|it| it.as_ref().unwrap().kind == ProblemKind::Limit));
    assert!(reader.check_memory().unwrap_err().message.contains("512 MiB"));
}
