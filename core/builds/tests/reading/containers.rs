//! The files that hold code objects.

use std::io::Write;

use serde_json::json;

use super::*;

pub const GFX942: &str = "hipv4-amdgcn-amd-amdhsa--gfx942";

/// It has four kernels.
pub fn object() -> Vec<u8> {
    fixture("hip/kernels.hsaco")
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect()
}

pub fn bundle(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut table = [b"__CLANG_OFFLOAD_BUNDLE__", &words(&[entries.len()])[..]].concat();
    let mut code = Vec::new();
    for (id, bytes) in entries {
        table.extend(words(&[512 + code.len(), bytes.len(), id.len()]));
        table.extend(id.bytes());
        code.extend(*bytes);
    }
    table.resize(512, 0);
    [table, code].concat()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn compressed(plain: &[u8]) -> Vec<u8> {
    with_header(&zstd(plain), plain.len())
}

fn with_header(stream: &[u8], inflated_size: usize) -> Vec<u8> {
    [b"CCOB\x03\0\x01\0", &words(&[32 + stream.len(), inflated_size, 0])[..], stream].concat()
}

/// A host's ELF object with one section.
fn host(section: &str, bytes: &[u8]) -> Vec<u8> {
    let names = format!("\0{section}\0");
    let (names_at, table_at) =
        (64 + bytes.len(), (64 + bytes.len() + names.len()).next_multiple_of(8));
    let mut file = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x01\0\x3e\0\x01\0\0\0".to_vec();
    file.extend(words(&[0, 0, table_at, 64 << 32, 64 << 16 | 3 << 32 | 2 << 48]));
    file.extend([bytes, names.as_bytes()].concat());
    file.resize(table_at + 64, 0);
    file.extend(words(&[1 | 1 << 32, 0, 0, 64, bytes.len(), 0, 1, 0]));
    file.extend(words(&[3 << 32, 0, 0, names_at, names.len(), 0, 1, 0]));
    file
}

fn offload_binary(version: usize, image: &[u8]) -> Vec<u8> {
    let size = (72 + image.len()).next_multiple_of(8);
    let table = if version == 1 { 40 } else { 1 };
    let mut file = words(&[0xad10ff10 | version << 32, size, 32, table, 1, 0, 0, 72, image.len()]);
    file.extend(image);
    file.resize(size, 0);
    file
}

#[test]
fn a_spirv_entry_is_passed_over() {
    let spirv = "hip-spirv64-amd-amdhsa--amdgcnspirv";
    let plain = bundle(&[(spirv, b"\x03\x02\x23\x07"), (GFX942, &object())]);
    for file in [compressed(&plain), plain] {
        assert_eq!(try_kernels(file).unwrap().len(), 4);
    }
}

#[test]
fn a_damaged_entry_of_a_compressed_bundle_hides_no_other() {
    let file = compressed(&bundle(&[(GFX942, b"nothing"), (GFX942, &object())]));
    let builds = folder(&[("k.co", &file)]);
    assert_eq!(
        (kernel_counts(&builds), problems(&builds)),
        (vec![4], vec![("k.co", ProblemKind::Broken)])
    );
}

#[test]
fn a_table_of_zeros_may_compress_by_any_factor() {
    let (mut start, zeros) = (bundle(&[(GFX942, &object())]), 16 << 20);
    start[40..48].copy_from_slice(&words(&[object().len() + zeros]));
    // One block as it is, and then blocks of four bytes that each stand for 128 KiB.
    let stored = &words(&[start.len() << 3])[..3];
    let runs = b"\x02\0\x10\0".repeat(zeros >> 17);
    let stream = [b"\x28\xb5\x2f\xfd\0\x38", stored, &start, &runs, b"\x01\0\0"].concat();
    let file = with_header(&stream, start.len() + zeros);
    assert!(file.len() * 1000 < zeros);
    assert_eq!(try_kernels(file).unwrap().len(), 4);
}

#[test]
fn many_small_bundles_cannot_inflate_without_end() {
    let mut one = compressed(&bundle(&[]));
    one[16..24].copy_from_slice(&words(&[1 << 30]));
    assert_eq!(try_kernels(one.repeat(3)).unwrap_err().kind, ProblemKind::Limit);
}

#[test]
fn a_linked_openmp_image_is_read_and_an_unlinked_one_is_named() {
    let cubin = offload_binary(1, b"\x7fELF\x02\x01 for another maker");
    for version in [1, 2] {
        let images = [cubin.clone(), offload_binary(version, &object())].concat();
        assert_eq!(try_kernels(host(".llvm.offloading", &images)).unwrap().len(), 4);
    }
    let unlinked = host(".llvm.offloading", &offload_binary(1, b"BC\xc0\xde"));
    assert!(try_kernels(unlinked).unwrap_err().message.contains("still bitcode"));
}

#[test]
fn windows_objects_and_libraries_are_read() {
    for form in ["windows/kernels.obj", "windows/kernels.dll"] {
        assert_eq!(try_kernels(fixture(form)).unwrap().len(), 4, "{form}");
    }
    assert_eq!(problems(&folder(&[("data", b"d\x86\0"), ("notes", b"MZ is a mark")])), []);
}

/// Each of `keys` has one code object.
fn kpack(is_compressed: bool, keys: &[&str]) -> Vec<u8> {
    let (object, mut blobs) = (object(), (keys.len() as u32).to_le_bytes().to_vec());
    let blob = if is_compressed { zstd(&object) } else { object.clone() };
    let mut table = json!({ "compression_scheme": "none", "blobs": [], "zstd_offset": 16 });
    if is_compressed {
        table["compression_scheme"] = "zstd-per-kernel".into();
    }
    for (ordinal, &key) in keys.iter().enumerate() {
        blobs.extend((blob.len() as u32).to_le_bytes());
        let place = json!({ "offset": 16 + blobs.len(), "size": blob.len() });
        table["blobs"].as_array_mut().unwrap().push(place);
        table["toc"][key]["gfx942"] = json!({ "ordinal": ordinal, "original_size": object.len() });
        blobs.extend(&blob);
    }
    let table = rmp_serde::to_vec(&table).unwrap();
    [b"KPAK\x01\0\0\0", &words(&[16 + blobs.len()])[..], &blobs, &table].concat()
}

#[test]
fn a_kpack_archive_has_a_build_for_each_library() {
    for is_compressed in [false, true] {
        let archive = kpack(is_compressed, &["lib/liba.so#0", "lib/liba.so#1", "lib/libb.so#0"]);
        let builds = folder(&[("all.kpack", &archive)]);
        assert_eq!((kernel_counts(&builds), problems(&builds)), (vec![4, 4], vec![]));
        assert_eq!(builds.builds[1].files, ["all.kpack/lib/libb.so"]);
        let cut = folder(&[("all.kpack", &archive[..archive.len() - 9])]);
        assert_eq!(problems(&cut), [("all.kpack", ProblemKind::Broken)]);
    }
}

#[test]
fn a_library_whose_code_was_moved_says_where_unless_that_is_read_too() {
    let reference = json!({ "kernel_name": "lib/liba.so", "kpack_search_paths": ["../a.kpack"] });
    let library = host(".rocm_kpack_ref", &rmp_serde::to_vec(&reference).unwrap());
    assert!(try_kernels(&library).unwrap_err().message.contains("`../a.kpack`"));
    let beside = |key| folder(&[("liba.so", &library), ("a.kpack", &kpack(true, &[key]))]);
    assert_eq!(problems(&beside("lib/liba.so#0")), []);
    assert_eq!(problems(&beside("lib/libb.so#0")), [("liba.so", ProblemKind::Unread)]);
}

fn wheel(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in members {
        let file = archive.new_file(*path).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

#[test]
fn a_wheel_is_read_as_the_folder_that_it_unpacks_to() {
    let members: [(&str, &[u8]); 6] = [
        ("p/__init__.py", b""),
        ("p/cut.co", &object()[..500]),
        ("p/k.hsaco", &object()),
        ("p/k.ll", &fixture("hip/kernels.ll")),
        ("p/lib.so", &fixture("library.so")),
        ("p/tuning.json", &format!("[{}0]", "0, ".repeat(9000)).into_bytes()),
    ];
    let (packed, unpacked) = (folder(&[("p.whl", &wheel(&members))]), folder(&members));
    assert_eq!(kernel_counts(&packed), [4, 10]);
    assert_eq!(packed.builds[1].kernels, unpacked.builds[1].kernels);
    assert_eq!(packed.builds[0].files, ["p.whl/p/k.hsaco", "p.whl/p/k.ll"]);
    assert_eq!(problems(&packed), [("p.whl/p/cut.co", ProblemKind::Broken)]);
    assert!(try_kernels(wheel(&members[..1])).unwrap_err().message.contains("no kernel"));
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let files = [
        kpack(false, &["a#0"]),
        kpack(true, &["a#0"]),
        wheel(&[("k.co", &object())]),
        host(".llvm.offloading", &offload_binary(2, &object())),
        fixture("windows/kernels.obj"),
        fixture("windows/kernels.dll"),
    ];
    for mut file in files {
        let (size, mut refused) = (file.len(), 0);
        for at in (0..size).filter(|at| *at < 150 || size - at < 150 || at % 61 == 0) {
            file[at] ^= 0xff;
            refused += read_for("", "k", &file).iter().filter(|it| it.problem.is_some()).count();
            file[at] ^= 0xff;
        }
        assert!(refused > 0);
    }
}

#[test]
fn a_text_bundle_gives_each_gpus_module_at_its_own_lines() {
    let entry = |id: &str| {
        let mark = |end| format!("; __CLANG_OFFLOAD_BUNDLE____{end}__ {id}\n");
        format!("{}target triple = \"amdgcn\" ; of {id}\n{}", mark("START"), mark("END"))
    };
    let ids =
        ["hip-spirv64--amdgcnspirv", "hip-amdgcn--gfx90a", "hip-amdgcn--gfx942", "host-x86_64"];
    let text = ids.map(entry).concat();
    let names = |gpus| Vec::from_iter(read_for(gpus, "k.ll", &text).into_iter().map(|it| it.name));
    assert_eq!(names(""), ["k.ll.gfx90a.ll", "k.ll.gfx942.ll"]);
    assert_eq!(names("gfx942"), ["k.ll"]);
    let Content::Ir(module) = read_for("gfx942", "k.ll", &text).remove(0).content else { panic!() };
    assert_eq!(module.lines().nth(7), text.lines().nth(7));
    assert_eq!(module.matches("target triple").count(), 1);
}

#[test]
fn the_machine_code_in_a_wheel_or_a_kpack_archive_is_handed_over() {
    let members: [(&str, &[u8]); 3] =
        [("a.co", &object()), ("b.py", b"#"), ("c.so", &host(".text", b""))];
    for file in [wheel(&members), kpack(true, &["a#0"])] {
        let mut kernels = 0;
        ldscope_builds::code::read(&file, None, &mut |code| kernels += code.module.kernels.len())
            .unwrap();
        assert_eq!(kernels, 4);
    }
}
