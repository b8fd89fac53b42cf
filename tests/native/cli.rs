//! The command line's flags, exit statuses and handling of files.

use std::fs;
use std::io::{self, ErrorKind, Write};

use crate::command::ldscope;

const KERNEL: &str = "; größer
@\"tuile_é\" = addrspace(3) global [8252 x i8] poison
define amdgpu_kernel void @k() {
\tstore i8 0, ptr addrspace(3) @\"tuile_é\"
\tret void
}
";

#[test]
fn a_file_as_windows_saves_it_gives_the_clean_result() {
    let windows = format!("\u{feff}{}", KERNEL.replace('\n', "\r\n"));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for args in [&["report", "-"][..], &["opt", "-passes=amdgpu-lower-module-lds", "-"]] {
        let clean = ldscope(args, KERNEL);
        assert_eq!(clean.status, 0);
        for saved in
            [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(ldscope(args, saved).stdout, clean.stdout);
        }
    }
}

#[test]
fn an_error_is_quoted_from_its_line_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let outcome = ldscope(&["report", "-"], ["; first", "; second", "nonsense", ""].join(end));
        assert!(outcome.stdout.contains("3 | nonsense\n"), "{}", outcome.stdout);
    }
}

#[test]
fn opt_takes_its_flags_with_one_dash_or_two() {
    let one = ldscope(
        &["opt", "-S", "-passes=amdgpu-lower-module-lds", "-mcpu", "gfx942", "-o", "-"],
        KERNEL,
    );
    let two = ldscope(
        &["opt", "--S", "--passes", "amdgpu-lower-module-lds", "--mcpu=gfx942", "--o=-", "-"],
        KERNEL,
    );
    assert!(one.stdout.contains("@llvm.amdgcn.kernel.k.lds"));
    assert_eq!(one.stdout, two.stdout);
}

#[test]
fn a_wrong_call_names_its_fault_and_exits_with_2() {
    for (args, fault) in [
        ("report - --gpu gfx9000", "gfx9000"),
        ("report - --gpu MI300", "did you mean gfx942?"),
        ("report - --gpu gfx1310 --llvm 22", "LLVM 23 does"),
        ("report - --workgroup-size 0", "--workgroup-size"),
        ("report - --wave-size 16", "--wave-size"),
        ("report - --dynamic-lds lots", "--dynamic-lds"),
        ("report - --strategy best", "hybrid"),
        ("gpus 32q", "32 KiB"),
        ("opt -passes=instcombine", "instcombine"),
        ("report", "PATH"),
    ] {
        let outcome = ldscope(&args.split(' ').collect::<Vec<_>>(), KERNEL);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{args}");
        assert!(outcome.stderr.contains(fault), "{args}: {}", outcome.stderr);
    }
}

#[test]
fn help_goes_to_standard_output() {
    let outcome = ldscope(&["--help"], "");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    assert!(outcome.stdout.contains("ldscope report k.ll"));
}

#[test]
fn a_file_that_cannot_be_read_or_written_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing").join("k.ll");
    let path = path.to_str().unwrap();
    for (args, verb) in [(&["report", path][..], "read"), (&["opt", "-o", path], "write")] {
        let outcome = ldscope(args, KERNEL);
        assert_eq!(outcome.status, 1);
        assert!(
            outcome.stderr.starts_with(&format!("error: cannot {verb} {path}: ")),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    // A sparse file takes no room, and no machine has the memory to read the larger one.
    for size in [(1 << 30) + 1, 1 << 40] {
        file.as_file().set_len(size).unwrap();
        let outcome = ldscope(&["report", path], "");
        assert_eq!(outcome.status, 1);
        assert_eq!(
            outcome.stderr,
            format!("error: cannot read {path}: it is larger than the limit of 1024 MiB\n")
        );
    }
}

#[test]
fn only_a_run_that_succeeds_replaces_the_output_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ll");
    fs::write(&path, "earlier work").unwrap();
    let args = ["opt", "-o", path.to_str().unwrap()];
    assert_eq!(ldscope(&args, "define nonsense").status, 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), "earlier work");
    assert_eq!(ldscope(&args, KERNEL).status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), KERNEL);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link_and_keeps_the_files_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file.ll", "link.ll"].map(|name| folder.path().join(name));
    fs::write(&file, "").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(ldscope(&["opt", "-o", link.to_str().unwrap()], KERNEL).status, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), KERNEL);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o664);
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_is_no_failure_but_a_full_disk_is() {
    let run = |format, kind| {
        let mut stderr = Vec::new();
        let status = ldscope::cli::run(
            ["ldscope", "report", "-", "--gpu", "all", "--format", format],
            &mut KERNEL.as_bytes(),
            &mut Failing(kind),
            &mut stderr,
            None,
        );
        (status, stderr.is_empty())
    };
    for format in ["text", "json"] {
        assert_eq!(run(format, ErrorKind::BrokenPipe), (0, true));
        assert_eq!(run(format, ErrorKind::StorageFull), (1, false));
    }
}

#[test]
fn the_calculator_needs_no_ir() {
    let outcome = ldscope(
        &["gpus", "8252", "--gpu", "gfx1030", "--workgroup-size", "64", "--format", "json"],
        "",
    );
    let report: ldscope::Report = serde_json::from_str(&outcome.stdout).unwrap();
    let usage = &report.gpus[0].kernels[0];
    let figures =
        (usage.granulated_lds_size, usage.encoded_bytes, usage.allocated_bytes, usage.occupancy);
    assert_eq!(figures, (17, 8704, 9216, 7));
    assert_eq!(ldscope(&["gpus", "65k", "--gpu", "gfx1030"], "").status, 1);
}

#[test]
fn the_list_of_gpus_follows_the_version_of_llvm() {
    let listed = |llvm| ldscope(&["gpus", "--llvm", llvm], "").stdout.matches("\n  g").count();
    assert_eq!(["22", "23", "main"].map(listed), [54, 62, 63]);
}
