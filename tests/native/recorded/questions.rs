//! Asks ldscope what `scripts/record/questions.js` asks LLVM, and words the answers alike.

use ldscope::{AtomicOutcome, Code, GpuAtomic, GpuReport, KernelUsage, Options, Pass};

use super::table::{Case, Release, Table};

const REFUSED: &str = "refused";

/// For each of the release's GPUs, the answer to each case.
pub fn ask(table: &Table, release: &Release, cases: &[Case]) -> Vec<Vec<String>> {
    let question = table.setting("asks")[0];
    let system = if question == "encoding" { "mesa-mesa3d" } else { "amd-amdhsa" };
    let mut ir: String = cases.iter().map(|case| case.ir.as_str()).collect();
    if table.has_functions() {
        ir.insert_str(0, &format!("target triple = \"amdgcn-{system}\"\n"));
    }
    let mut options = Options::default();
    for flag in cases[0].flags.split("--").skip(1) {
        let (name, value) = flag.split_once(' ').unwrap();
        options.set(name, value).unwrap();
    }
    options.set("llvm", release.major).unwrap();
    options.set("gpu", &release.gpus.join(",")).unwrap();

    let on_each_gpu = |answers: fn(&GpuReport) -> Vec<String>| {
        let report = ldscope::analyze(&ir, &options);
        if report.diagnostics.iter().any(|found| found.code == Code::StrategyImpossible) {
            return vec![vec![REFUSED.to_owned()]; release.gpus.len()];
        }
        assert_eq!(report.gpus.len(), release.gpus.len(), "{:?}", report.diagnostics);
        report.gpus.iter().map(answers).collect()
    };
    match question {
        "instructions" => on_each_gpu(|gpu| gpu.atomics.iter().map(instructions).collect()),
        "surroundings" => on_each_gpu(|gpu| gpu.atomics.iter().map(surroundings).collect()),
        "encoding" => on_each_gpu(|gpu| gpu.kernels.iter().map(encoding).collect()),
        "lds" if table.has_functions() => {
            on_each_gpu(|gpu| gpu.kernels.iter().map(|kernel| list([kernel.lds_bytes])).collect())
        }
        "lds" => on_each_gpu(|gpu| vec![list(gpu.kernels.iter().map(|kernel| kernel.lds_bytes))]),
        "expansion" => release.gpus.iter().map(|gpu| expansions(&ir, gpu)).collect(),
        _ => panic!("no table can ask for {question}"),
    }
}

fn list(words: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}

fn instructions(atomic: &GpuAtomic) -> String {
    let swaps = |name: &String| name.contains("_cmps");
    match atomic.outcome {
        AtomicOutcome::Unsupported => return REFUSED.to_owned(),
        AtomicOutcome::NotModelled => return "not modelled".to_owned(),
        _ => assert_eq!(atomic.cas_loop, atomic.instructions.iter().any(swaps), "{atomic:?}"),
    }
    list(&atomic.instructions)
}

fn surroundings(atomic: &GpuAtomic) -> String {
    let reduction = atomic.wave_reduction.then_some("wave-reduction");
    list(reduction.into_iter().chain(atomic.cache_operations.iter().map(String::as_str)))
}

fn encoding(kernel: &KernelUsage) -> String {
    let figures = [kernel.granulated_lds_size, kernel.occupancy.into()];
    if kernel.fits != Some(false) { list(figures) } else { REFUSED.to_owned() }
}

fn expansions(ir: &str, gpu: &str) -> Vec<String> {
    let mut options = Options::default();
    (options.gpu, options.passes) = (vec![gpu.to_owned()], vec![Pass::AtomicExpand]);
    let expanded = ldscope::optimize(ir, &options).unwrap();
    let functions = expanded.split("\ndefine ").skip(1);
    let bodies = functions.map(|function| function.split("\n}").next().unwrap());
    bodies.map(|body| list(body.lines().filter_map(step))).collect()
}

fn step(line: &str) -> Option<String> {
    let instruction = line.split_once(" = ").map_or(line, |(_, instruction)| instruction);
    match instruction.trim_start().split([' ', '(']).collect::<Vec<_>>()[..] {
        ["atomicrmw", operation, ..] => Some(format!("atomicrmw {operation}")),
        [opcode @ ("cmpxchg" | "load" | "store" | "fence"), ..] => Some(opcode.to_owned()),
        ["call", "i1", callee, ..] => callee.strip_prefix("@llvm.amdgcn.").map(str::to_owned),
        _ => None,
    }
}
