//! Damaged and foreign files get a message, and stop nothing else.

use super::*;

fn only_message(bytes: &[u8]) -> (Code, String) {
    let report = analyze(&[("file", bytes)]);
    assert_eq!(
        (kernel_count(&report), report.diagnostics.len()),
        (0, 1),
        "{:?}",
        report.diagnostics
    );
    (report.diagnostics[0].code, report.diagnostics[0].message.clone())
}

#[test]
fn a_binary_cut_anywhere_is_an_error() {
    for form in ["hip/kernels.hsaco", "bundle.co", "library.so"] {
        let whole = fixture(form);
        for length in (24..whole.len()).step_by(97).chain([whole.len() - 1]) {
            let report = analyze(&[(form, &whole[..length])]);
            assert_eq!(codes(&report)[0], Code::UnreadableFile, "{form} cut at {length}");
        }
    }
}

#[test]
fn assembly_that_is_cut_short_says_what_is_missing() {
    let whole = text("hip/kernels.s");
    for (end, missing) in [
        ("\t.amdhsa_kernel", "no `.amdhsa_kernel`"),
        (".amdhsa_accum", "cut short"),
        ("amdhsa.target", "cut short"),
    ] {
        let (code, message) = only_message(whole.split(end).next().unwrap().as_bytes());
        assert!(code == Code::UnreadableFile && message.contains(missing), "{message}");
    }
}

#[test]
fn no_changed_byte_causes_a_panic() {
    for form in ["hip/kernels.hsaco", "library.so"] {
        let mut bytes = fixture(form);
        let mut refused = 0;
        for at in (0..bytes.len()).step_by(23) {
            bytes[at] ^= 0xff;
            refused += usize::from(analyze(&[(form, &bytes)]).has_errors());
            bytes[at] ^= 0xff;
        }
        assert!(refused > 0);
    }
}

#[test]
fn a_size_that_lies_is_refused_before_anything_is_allocated() {
    let honest = bundle(&fixture("hip/kernels.hsaco"));
    for (field, expected) in
        [(24, "entries"), (32, "past the end"), (40, "past the end"), (48, "a name of")]
    {
        let mut lying = honest.clone();
        lying[field..field + 8].copy_from_slice(&(u64::MAX - 7).to_le_bytes());
        let (_, message) = only_message(&lying);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_bundle_that_inflates_enormously_is_refused_whatever_it_declares() {
    // Each block of four bytes stands for 128 KiB of zeros: 4 GiB in all.
    let zeros = [b"\x28\xb5\x2f\xfd\0\x38".to_vec(), b"\x02\0\x10\0".repeat(1 << 15)].concat();
    assert_eq!(only_message(&compressed(3, ZSTD, &zeros, 4 << 30)).0, Code::LimitExceeded);
    for version in [1, 3] {
        assert_eq!(only_message(&compressed(version, ZSTD, &zeros, 4096)).0, Code::UnreadableFile);
    }
}

#[test]
fn a_foreign_binary_is_named_as_such_and_never_quoted() {
    let mut host = fixture("library.so");
    let name = host.windows(11).rposition(|bytes| bytes == b".hip_fatbin").unwrap();
    host[name + 1] = b'x';
    for (bytes, expected) in [
        (&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], "it is not IR, assembly or compiled code"),
        (b"\x7fELF\x01\x02\x01\0", "another kind of machine"),
        (b"BC\xc0\xde\x35\x14", "llvm-dis"),
        (&bundle(b"BC\xc0\xde\x35\x14"), "-fgpu-rdc"),
        (&host, "no `.hip_fatbin` section"),
    ] {
        let (code, message) = only_message(bytes);
        assert!(code == Code::NotIr && message.contains(expected), "{message}");
    }
}

#[test]
fn one_bad_file_in_a_folder_is_named_and_the_rest_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("good.s", &fixture("hip/kernels.s"));
    write("cut.hsaco", &fixture("hip/kernels.hsaco")[..500]);
    write("empty.co", b"");
    write("cut.json", b"{\"hash\": \"1\", \"target\": {\"backend\": \"hip\"");
    write("notes.md", b"# Notes\nSee\n    .amdgcn_target \"gfx942\"\n");
    write("host.ll", b"target triple = \"x86_64-unknown-linux-gnu\"\n");
    write("picture.png", b"\x89PNG\0");
    let report = report(folder.path().to_str().unwrap());
    let mut named: Vec<_> =
        report.diagnostics.iter().map(|found| found.file.clone().unwrap()).collect();
    named.sort();
    let expected = ["cut.hsaco", "cut.json", "empty.co"]
        .map(|name| folder.path().join(name).display().to_string());
    assert_eq!((kernel_count(&report), named), (4, expected.to_vec()));
    assert!(report.has_errors());
}

#[test]
fn the_headline_does_not_take_the_files_that_it_names_for_all_the_bad_ones() {
    for (bad, headline) in [(49, "NOT READ: 49 files,"), (60, "NOT READ: 50 files or more,")] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("good.s"), fixture("hip/kernels.s")).unwrap();
        for index in 0..bad {
            fs::write(folder.path().join(format!("{index}.co")), b"").unwrap();
        }
        let printed = ldscope(&["report", folder.path().to_str().unwrap()], "").stdout;
        assert!(printed.contains(headline), "{printed}");
    }
}

#[test]
fn one_bad_code_object_does_not_hide_the_others_in_its_file() {
    let bytes =
        [bundle(b"\x7fELF\x02\x01 and nothing"), bundle(&fixture("hip/kernels.hsaco"))].concat();
    let report = analyze(&[("fat", &bytes)]);
    assert_eq!((kernel_count(&report), codes(&report)[0]), (4, Code::UnreadableFile));
}

#[test]
#[cfg(unix)]
fn a_cycle_of_links_is_named_and_a_file_under_two_names_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.s"), fixture("hip/kernels.s")).unwrap();
    std::os::unix::fs::symlink("k.s", folder.path().join("same.s")).unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    let report = report(folder.path().to_str().unwrap());
    assert_eq!((kernel_count(&report), report.diagnostics.len()), (4, 1));
    assert!(
        report.diagnostics[0].message.ends_with("again`: it is a link to a folder that holds it")
    );
}

#[test]
fn a_folder_with_nothing_to_read_says_so() {
    let outcome = run("report fuzz");
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (1, "error: found no IR or code for an AMD GPU in `fuzz`\n")
    );
}

#[test]
fn names_in_a_file_stay_text() {
    let assembly =
        text("hip/kernels.s").replace(".name:           hungry", r#".name: "a|<b>`\e[2J""#);
    for format in ["text", "markdown"] {
        let output = ldscope(&["report", "-", "--format", format], &assembly).stdout;
        assert!(output.contains(r"<b>\60\1B[2J") && !output.contains('\x1b'), "{output}");
    }
}

#[test]
#[cfg(unix)]
fn no_gate_passes_a_folder_with_a_file_that_may_hide_kernels() {
    let link = |path: &Path| std::os::unix::fs::symlink("nothing", path);
    let (empty, bitcode) =
        (|path: &Path| fs::write(path, ""), |path: &Path| fs::write(path, b"BC\xc0\xde"));
    type Write = fn(&Path) -> std::io::Result<()>;
    let cases: [(&str, Write, u8); 5] = [
        ("b.s", empty, 1),
        ("b.so", link, 1),
        ("b.bc", bitcode, 1),
        ("b.txt", empty, 0),
        ("b.h", link, 0),
    ];
    for (name, write, status) in cases {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.s"), fixture("hip/kernels.s")).unwrap();
        write(&folder.path().join(name)).unwrap();
        let path = folder.path().display();
        assert_eq!(run(&format!("report {path}")).status, 0, "{name}");
        assert_eq!(run(&format!("report {path} --max-spills 0")).status, status, "{name}");
        let diff = format!("diff builds/hip/kernels.s {path} --fail-on-regression");
        assert_eq!(run(&diff).status, status, "{name}");
    }
}

#[test]
fn a_saved_run_is_not_taken_for_a_report() {
    let saved =
        ldscope(&["run", "-", "--format=json"], "define amdgpu_kernel void @k() { ret void }");
    let outcome = ldscope(&["diff", "-", "builds/hip"], saved.stdout);
    let printed = outcome.stdout + &outcome.stderr;
    assert!(outcome.status == 1 && printed.contains("it is a saved run"), "{printed}");
}

#[test]
fn opt_names_a_binary_form_and_quotes_none_of_it() {
    for (bytes, expected) in
        [(b"BC\xc0\xde".to_vec(), "llvm-dis"), (fixture("library.so"), "-emit-llvm")]
    {
        let outcome = ldscope(&["opt", "-"], bytes);
        assert!(outcome.stderr.contains(expected) && outcome.stderr.lines().count() == 1);
    }
}
