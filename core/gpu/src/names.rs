//! The ways in which people and compilers name a processor.

use ldscope_base::words::{code, list_of};

use super::Llvm;
use super::facts::Gpu;
use super::table::{GPUS, LESSER_CHIPS};

/// What a product's name may carry before its model, and people leave out.
const BRAND_WORDS: [&str; 7] = ["amd", "radeon", "instinct", "firepro", "ai", "pro", "rx"];

/// Finds a processor as a compiler names it: `gfx942`, an alias, a target id such as
/// `gfx942:xnack+` or `amdgcn-amd-amdhsa--gfx942:xnack+`, or a triple such as
/// `amdgpu9.42-amd-amdhsa`. A triple that names no processor gives the dummy target.
pub fn find(name: &str) -> Option<&'static Gpu> {
    let name = name.split(':').next().unwrap_or(name);
    // A bundle's entry starts with its kind.
    let name = ["hipv4-", "hip-", "openmp-"]
        .iter()
        .find_map(|kind| name.strip_prefix(kind))
        .unwrap_or(name);
    let by_name = |name| {
        let by_alias = || LESSER_CHIPS.iter().chain(GPUS).find(|gpu| gpu.aliases.contains(&name));
        GPUS.iter().find(|gpu| gpu.name == name).or_else(by_alias)
    };
    let arch = name.split('-').next().unwrap_or(name);
    let Some(subarch) = arch.strip_prefix("amdgpu").or((arch == "amdgcn").then_some("")) else {
        return by_name(name);
    };
    // The processor follows the triple's four parts. Old bundles leave the empty fourth out.
    let processor = name.find("-gfx").map(|at| &name[at + 1..]).or(name.splitn(5, '-').nth(4));
    match processor.filter(|processor| !processor.is_empty()) {
        Some(processor) => by_name(processor),
        None => GPUS.iter().find(|gpu| gpu.subarch == subarch),
    }
}

/// Finds a processor as a person names it: as [`find`] does but in any letter case, or by a
/// product such as `MI300X` or `Radeon RX 7900 XTX`.
pub fn find_as_typed(name: &str) -> Option<&'static Gpu> {
    let wanted = model(name);
    let is_product = |gpu: &&Gpu| gpu.product_names().any(|product| model(product) == wanted);
    find(&name.to_ascii_lowercase()).or_else(|| LESSER_CHIPS.iter().chain(GPUS).find(is_product))
}

/// What a compiler calls a processor that a person names, with any features: `gfx942:xnack-`.
pub fn target_id(name: &str) -> Option<String> {
    let features = name.find(':').map_or("", |at| &name[at..]);
    Some(format!("{}{features}", find_as_typed(name).filter(|gpu| !gpu.is_dummy())?.name))
}

impl Gpu {
    /// A name that [`find`] takes back to this very row. `name` alone does not tell Polaris from Fiji.
    pub fn exact_name(&self) -> &'static str {
        if self.real_waves_per_simd.is_some() { self.aliases[0] } else { self.name }
    }
}

/// The processors with a product whose name holds this text.
pub fn resembling(name: &str) -> impl Iterator<Item = &'static Gpu> {
    let wanted = model(name);
    let is_alike = move |product| wanted.len() > 3 && model(product).contains(&wanted);
    GPUS.iter().filter(move |gpu| gpu.product_names().any(&is_alike))
}

/// A product's name without brands, spaces or capitals: `7900xtx`.
fn model(product: &str) -> String {
    let squeezed = product.to_ascii_lowercase().replace([' ', '-', '_'], "");
    let mut model = squeezed.as_str();
    while let Some(rest) = BRAND_WORDS.iter().find_map(|brand| model.strip_prefix(brand)) {
        model = rest;
    }
    model.to_owned()
}

/// The processor that `name` stands for in this version of LLVM, or why there is none.
pub fn known_gpu(name: &str, llvm: Llvm) -> Result<&'static Gpu, String> {
    match find_as_typed(name) {
        Some(gpu) if llvm == Llvm::Auto || gpu.is_known_to(llvm) => Ok(gpu),
        Some(gpu) => {
            let nearest = gpu.nearest_release(llvm);
            Err(format!("LLVM {llvm} does not know {}; LLVM {nearest} does", gpu.name))
        }
        None => Err(format!("ldscope knows no processor {}; {}", code(name), hint(name))),
    }
}

fn hint(name: &str) -> String {
    let alike: Vec<_> = resembling(name).map(|gpu| gpu.name).collect();
    match alike.is_empty() {
        true => "`ldscope gpus` lists them".to_owned(),
        false => format!("did you mean {}?", list_of(&alike, "or")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_finds_its_own_row() {
        for gpu in GPUS {
            let triple = format!("amdgpu{}-amd-amdhsa", gpu.subarch);
            let target_id = format!("{}:xnack-", gpu.name);
            let full_id = format!("hipv4-amdgcn-amd-amdhsa--{target_id}");
            for spelling in [gpu.name, &triple, &target_id, &full_id].iter().chain(gpu.aliases) {
                assert_eq!(find(spelling).map(|found| found.name), Some(gpu.name));
            }
        }
    }

    #[test]
    fn every_product_finds_its_own_row() {
        for gpu in GPUS {
            for product in gpu.product_names() {
                assert_eq!(find_as_typed(product).map(|found| found.name), Some(gpu.name));
            }
        }
    }

    #[test]
    fn an_exact_name_keeps_the_chip() {
        for gpu in GPUS.iter().chain(LESSER_CHIPS) {
            assert!(std::ptr::eq(find(gpu.exact_name()).unwrap(), gpu), "{}", gpu.name);
        }
    }

    #[test]
    fn brands_and_letter_case_do_not_matter() {
        for (typed, gpu) in [
            ("GFX90A", "gfx90a"),
            ("AMD Instinct MI300X", "gfx942"),
            ("rx7900gre", "gfx1100"),
            ("W7700", "gfx1101"),
            ("Radeon AI PRO R9700", "gfx1201"),
        ] {
            assert_eq!(find_as_typed(typed).map(|found| found.name), Some(gpu), "{typed}");
        }
    }

    #[test]
    fn a_target_id_with_an_unknown_processor_is_no_dummy() {
        assert!(find("amdgcn-amd-amdhsa--gfx9000").is_none());
    }
}
