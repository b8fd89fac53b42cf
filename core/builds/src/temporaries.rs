//! `-save-temps` leaves each kernel in many files: its GPU's own, the linker's, the bundle, the host
//! object and the program. These rules list it once, from the file that tells most.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Build, Content, File, stem};

/// What clang and its linkers put after the name of a source or of an output.
const MARKS: [&str; 8] = [
    "-hip-",
    "-openmp-",
    "-host-",
    "-amdgcn-",
    "-amdgpu",
    ".amdgcn.",
    ".hip.image.wrapper",
    ".openmp.image.wrapper",
];

/// What they put after `-hip-` and the like: the start of a triple.
const MACHINES: [&str; 6] = ["amd", "x86_64", "aarch64", "gfx", "powerpc", "riscv"];

fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

/// The path of the source or output that a temporary file is named after, without its extension.
fn origin(path: &str) -> Option<&str> {
    let (folder, name) = split_folder(path);
    let mark = |mark: &str| {
        let (before, after) = name.split_once(mark)?;
        let is_followed = MACHINES.iter().any(|machine| after.starts_with(machine));
        (is_followed || !mark.ends_with(['-', '.'])).then_some(before.len())
    };
    let bundled = name.strip_suffix(".hipfb").filter(|output| output.contains('.')).map(str::len);
    let end = MARKS.into_iter().filter_map(mark).min().or(bundled)?;
    Some(stem(&path[..folder.len() + end]))
}

pub fn drop_copies(builds: &mut Vec<Build>) {
    let tells_more =
        |build: &Build| build.files.iter().any(|file| file.ends_with(".s")) || build.ir.is_some();
    let is_temporary = |build: &Build| origin(&build.files[0]).is_some();
    let folder = |build: &Build| split_folder(&build.files[0]).0.to_owned();
    let folders: FxHashSet<_> = builds.iter().filter(|it| is_temporary(it)).map(folder).collect();
    let mut order: Vec<_> = builds.iter_mut().filter(|it| folders.contains(&folder(it))).collect();
    order.sort_by_key(|build| (!tells_more(build), tells_more(build) != is_temporary(build)));

    // Whether each kernel was first seen in a temporary file.
    let mut seen = FxHashMap::default();
    for build in order {
        let (folder, is_temporary, stays) = (folder(build), is_temporary(build), tells_more(build));
        build.kernels.retain(|kernel| {
            let key = (
                folder.clone(),
                kernel.name.clone(),
                kernel.target.clone(),
                kernel.gpu().to_owned(),
                kernel.comparable_figures(),
            );
            let is_copy = seen.get(&key).is_some_and(|&first| first || is_temporary);
            seen.entry(key).or_insert(is_temporary);
            stays || !is_copy
        });
    }
    builds.retain(|build| build.ir.is_some() || !build.kernels.is_empty());
}

/// Bitcode or assembly hides nothing if what was compiled from it lies beside it.
pub fn excuse_compiled(files: &mut [File]) {
    let origin_of = |name: &str| origin(name).unwrap_or(stem(name)).to_owned();
    let (mut stems, mut gpus) = (FxHashSet::default(), FxHashMap::<_, FxHashSet<_>>::default());
    for File { name, content, .. } in &*files {
        if matches!(content, Content::Ir(_) | Content::Kernels(_)) {
            stems.insert(stem(name).to_owned());
        }
        if let Content::Kernels(kernels) = content {
            let names: FxHashSet<_> = kernels.iter().map(|kernel| kernel.gpu()).collect();
            gpus.entry(origin_of(name)).or_default().extend(names.into_iter().map(str::to_owned));
        }
    }
    let is_source = |it: &&mut File| {
        matches!(it.content, Content::Bitcode | Content::Uncompiled | Content::Unassembled { .. })
    };
    for file in files.iter_mut().filter(is_source) {
        let (_, name) = split_folder(&file.name);
        let is_compiled = gpus.get(&origin_of(&file.name)).is_some_and(|gpus| {
            !name.contains("gfx") || gpus.iter().any(|gpu| name.contains(gpu.as_str()))
        });
        if is_compiled || stems.contains(stem(&file.name)) {
            file.problem = None;
        }
    }
}
