//! What builds leave behind, from the fixtures in `tests/builds`.

#[cfg(unix)]
mod compiler;
mod damage;
mod diff;
mod disassemble;
mod forms;
mod gates;
mod instructions;
mod pointers;
mod table;

use std::fs;
use std::path::Path;

use ldscope::{Code, KernelUsage, Options, Report};

use crate::command::{Outcome, ldscope};

const TILED: &str = "_Z5tiledILi16384EEvPj";
const TRITON_GFX942: &str = "builds/triton/MHMHC2PLSGVNZ2DGCW4TA3Q5O75EI7CMOZWQUGE3URX7MSTKILHA";

fn run(command: &str) -> Outcome {
    ldscope(&command.split_whitespace().collect::<Vec<_>>(), "")
}

pub fn report(arguments: &str) -> Report {
    let outcome = run(&format!("report --format json {arguments}"));
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr))
}

fn analyze(files: &[(&str, &[u8])]) -> Report {
    ldscope::analyze_files(files, &Options::default())
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new("builds").join(name)).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

fn kernel<'a>(report: &'a Report, gpu: &str, name: &str) -> &'a KernelUsage {
    let gpu = report.gpus.iter().find(|entry| entry.gpu == gpu).unwrap();
    gpu.kernels.iter().find(|kernel| kernel.name == name).unwrap()
}

fn kernel_count(report: &Report) -> usize {
    report.gpus.iter().map(|gpu| gpu.kernels.len()).sum()
}

fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics.iter().map(|found| found.code).collect()
}

/// A copy of the Triton folder for gfx942 whose JSON has `old` replaced.
fn copy_triton(to: &Path, old: &str, new: &str) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(TRITON_GFX942).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
    let json = fs::read_to_string(to.join("histogram.json")).unwrap();
    assert!(json.contains(old));
    fs::write(to.join("histogram.json"), json.replace(old, new)).unwrap();
}

/// A plain offload bundle of one entry for gfx942.
fn bundle(entry: &[u8]) -> Vec<u8> {
    let id = b"hipv4-amdgcn-amd-amdhsa--gfx942";
    let fields = [1, 128, entry.len() as u64, id.len() as u64].map(u64::to_le_bytes);
    let mut bundle = [b"__CLANG_OFFLOAD_BUNDLE__", fields.as_flattened(), id].concat();
    bundle.resize(128, 0);
    [&bundle, entry].concat()
}

const ZLIB: u16 = 0;
const ZSTD: u16 = 1;

/// A compressed bundle's header before `stream`.
fn compressed(version: u16, method: u16, stream: &[u8], inflated_size: u64) -> Vec<u8> {
    let size = |header: usize| (header + stream.len()) as u64;
    let sizes = match version {
        1 => (inflated_size as u32).to_le_bytes().to_vec(),
        2 => [size(24) as u32, inflated_size as u32].map(u32::to_le_bytes).concat(),
        _ => [size(32), inflated_size].map(u64::to_le_bytes).concat(),
    };
    [b"CCOB", &version.to_le_bytes()[..], &method.to_le_bytes(), &sizes, &[0; 8], stream].concat()
}

/// Up to 64 KiB as one block that is stored as it is.
fn stored(method: u16, bytes: &[u8]) -> Vec<u8> {
    let size = u16::try_from(bytes.len()).unwrap();
    if method == ZSTD {
        let last_raw_block = (u32::from(size) << 3 | 1).to_le_bytes();
        return [b"\x28\xb5\x2f\xfd\0\x38", &last_raw_block[..3], bytes].concat();
    }
    let adler = |(a, b): (u32, u32), &byte: &u8| {
        let a = (a + u32::from(byte)) % 65521;
        (a, (b + a) % 65521)
    };
    let (a, b) = bytes.iter().fold((1, 0), adler);
    let sizes = [size, !size].map(u16::to_le_bytes);
    [b"\x78\x01\x01", sizes.as_flattened(), bytes, &(b << 16 | a).to_be_bytes()].concat()
}
