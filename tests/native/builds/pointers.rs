//! The command follows a file to the others that hold its code.

use super::forms::assert_recorded;
use super::*;

#[test]
fn a_thin_archive_is_followed_to_its_members() {
    let folder = tempfile::tempdir().unwrap();
    let header =
        |name: &str, size| format!("{name:16}{:12}{:6}{:6}{:8}{size:<10}`\n", 0, 0, 0, 644);
    let archive = format!("!<thin>\n{}sub/k.o/\n\n{}", header("//", 10), header("/0", 8248));
    let [path, member] = ["libk.a", "sub/k.o"].map(|name| folder.path().join(name));
    fs::write(&path, archive).unwrap();
    assert_eq!(codes(&report(path.to_str().unwrap())), [Code::UnreadableFile]);
    fs::create_dir(folder.path().join("sub")).unwrap();
    fs::write(member, fixture("hip/kernels.hsaco")).unwrap();
    for given in [&path, folder.path()] {
        let report = report(given.to_str().unwrap());
        assert_recorded(&report, "a thin archive");
        assert!(kernel_count(&report) == 4 && !codes(&report).contains(&Code::FileNotRead));
    }
}

#[test]
fn a_library_is_followed_to_its_own_code_in_the_kpack_archives() {
    let text = |text: &str| [&[0xa0 + text.len() as u8], text.as_bytes()].concat();
    let map = |pairs: &[(&str, Vec<u8>)]| {
        let bytes = pairs.iter().flat_map(|(key, value)| [text(key), value.clone()].concat());
        [0x80 + pairs.len() as u8].into_iter().chain(bytes).collect::<Vec<u8>>()
    };
    let one = |item: Vec<u8>| [vec![0x91], item].concat();
    let object = fixture("hip/kernels.hsaco");
    let size = [&[0xcd], &(object.len() as u16).to_be_bytes()[..]].concat();
    let code = map(&[("gfx942", map(&[("ordinal", vec![0])]))]);
    let table = map(&[
        ("toc", map(&[("lib/k.so#0", code.clone()), ("lib/other.so#0", code)])),
        ("blobs", one(map(&[("offset", vec![16]), ("size", size)]))),
    ]);
    let header = [&b"KPAK\x01\0\0\0"[..], &(16 + object.len() as u64).to_le_bytes()].concat();

    let paths = one(text("../.kpack/all_@GFXARCH@.kpack"));
    let reference = map(&[("kernel_name", text("lib/k.so")), ("kpack_search_paths", paths)]);
    let mut library = fixture("windows/kernels.dll");
    for (old, new) in [(&b".hip_fat"[..], &b".kpackrf"[..]), (b"CCOB", &reference)] {
        let at = library.windows(old.len()).position(|bytes| bytes == old).unwrap();
        library[at..at + new.len()].copy_from_slice(new);
    }

    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).display().to_string()
    };
    let library = write("lib/k.so", &library);
    assert!(run(&format!("report {library}")).stdout.contains("in `.kpack` archives"));
    write(".kpack/all_gfx942.kpack", &[header, object, table].concat());
    assert_recorded(&report(&library), "a library in an archive");
    assert_eq!(
        [&library, folder.path().to_str().unwrap()].map(|it| kernel_count(&report(it))),
        [4, 8]
    );
}
