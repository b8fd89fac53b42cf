//! Short names for builds, from the ends of their paths.

use rustc_hash::FxHashMap;

use ldscope_builds::{Build, stem};

/// Triton names a folder by a hash of at least this length, and this much of it tells them apart.
const HASH_LENGTH: usize = 32;
const HASH_SHOWN: usize = 8;

/// Each is as much of its path as it takes to differ from the others.
pub fn names(builds: &[Build]) -> Vec<String> {
    let paths: Vec<_> = builds.iter().map(components).collect();
    let mut lengths = vec![1; builds.len()];
    loop {
        let tail = |(path, &length): (&Vec<&str>, &usize)| path[path.len() - length..].join("/");
        let names: Vec<_> = paths.iter().zip(&lengths).map(tail).collect();
        let mut uses = FxHashMap::<&str, usize>::default();
        names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
        let is_taken = |at: usize| uses[names[at].as_str()] > 1;
        let growing: Vec<_> =
            (0..names.len()).filter(|&at| is_taken(at) && lengths[at] < paths[at].len()).collect();
        if growing.is_empty() {
            let numbered = |at| format!("{} #{}", names[at], at + 1);
            let name = |at| if is_taken(at) { numbered(at) } else { names[at].clone() };
            return (0..names.len()).map(name).collect();
        }
        growing.into_iter().for_each(|at| lengths[at] += 1);
    }
}

fn components(build: &Build) -> Vec<&str> {
    let path = build.files.first().map_or("", |file| stem(file));
    let mut parts: Vec<_> = path.split(['/', '\\']).collect();
    let is_hash =
        |part: &str| part.len() >= HASH_LENGTH && part.bytes().all(|c| c.is_ascii_alphanumeric());
    // In Triton's cache the file is named after the kernel, which the table shows anyway.
    if let [.., folder, _] = parts.as_mut_slice()
        && is_hash(folder)
    {
        *folder = &folder[..HASH_SHOWN];
        parts.pop();
    }
    parts
}
