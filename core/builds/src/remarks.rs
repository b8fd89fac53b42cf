//! A compiler's log with the remarks of `-Rpass-analysis=kernel-resource-usage`.
//!
//! A log has LLVM's occupancy, but not the launch bounds or the wave size behind it. Those are
//! taken to be the loosest that explain it.

use indexmap::IndexSet;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::registers::padded_vgprs;
use ldscope_gpu::{Abi, Agprs, Features, Llvm, MAX_WORKGROUP_SIZE, Target};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::module::{gpu_of, narrow};
use super::{CompiledKernel, Figures, Problem, ReservedVgprs};
use ldscope_base::words::{code, list_of};

const NAME: &str = "Function Name: ";
const SGPRS: &str = "SGPRs: ";
const VGPRS: &str = "VGPRs: ";
const AGPRS: &str = "AGPRs: ";
const SCRATCH: &str = "ScratchSize [bytes/lane]: ";
const DYNAMIC_STACK: &str = "Dynamic Stack: ";
const OCCUPANCY: &str = "Occupancy [waves/SIMD]: ";
const SGPR_SPILLS: &str = "SGPRs Spill: ";
const VGPR_SPILLS: &str = "VGPRs Spill: ";
/// The last of a kernel's remarks. Other functions do not have it.
const LDS: &str = "LDS Size [bytes/block]: ";

const LABELS: [&str; 10] =
    [NAME, SGPRS, VGPRS, AGPRS, SCRATCH, DYNAMIC_STACK, OCCUPANCY, SGPR_SPILLS, VGPR_SPILLS, LDS];

/// What stands before a GPU's name in a compiler's command or message.
const BEFORE_GPU: [&str; 4] = ["-offload-arch=", "-mcpu=", "-amdgpu-target=", "compiling for "];

/// One function's remarks.
#[derive(Default)]
struct Remarks<'a> {
    location: &'a str,
    values: FxHashMap<&'static str, &'a str>,
}

pub fn is_log(text: &str) -> bool {
    text.lines().any(|line| line.contains(SCRATCH) && !line.trim_start().starts_with(';'))
}

pub fn kernels(text: &str, chosen: &[String]) -> Result<Vec<CompiledKernel>, Problem> {
    let named = named_targets(text);
    let targets: Vec<_> = match chosen {
        [] => named.iter().copied().collect(),
        _ => chosen.iter().map(String::as_str).collect(),
    };
    if targets.is_empty() {
        return Err(Problem::broken("the log does not name its GPU; choose it (`--gpu`)"));
    }
    let (mut kernels, mut known) = (Vec::new(), FxHashMap::default());
    let all = functions(text);
    for remarks in &all {
        let has_agprs = remarks.values.contains_key(AGPRS);
        let is_alike = |target: &&str| (gpu_of(target).agprs != Agprs::None) == has_agprs;
        let kernel = match targets.iter().copied().filter(is_alike).collect::<Vec<_>>()[..] {
            [] => continue,
            [target] => remarks.kernel(target)?,
            ref several => {
                return Err(Problem::broken(format!(
                    "the log does not say whether a kernel is for {}; choose one (`--gpu`)",
                    list_of(several, "or")
                )));
            }
        };
        let key = (remarks.location, remarks.values[NAME], kernel.target.clone());
        if *known.entry(key).or_insert(kernel.figures) != kernel.figures && named.len() != 1 {
            return Err(Problem::broken(format!(
                "the log has several sets of figures for {}, and does not say which GPU each is \
                 for; keep the part for one",
                code(&kernel.name)
            )));
        }
        kernels.push(kernel);
    }
    if kernels.is_empty() && !all.is_empty() {
        let gpus = list_of(&targets, "or");
        return Err(Problem::broken(format!("by its AGPRs, the log is not one for {gpus}")));
    }
    Ok(kernels)
}

fn named_targets(text: &str) -> IndexSet<&str, FxBuildHasher> {
    let starts = BEFORE_GPU.iter().flat_map(|before| text.split(before).skip(1));
    let is_end = |c: char| !c.is_ascii_alphanumeric() && !"-,:+".contains(c);
    let names = starts.filter_map(|rest| rest.split(is_end).next()).flat_map(|it| it.split(','));
    let names = names.map(super::processor);
    names.filter(|name| name.starts_with("gfx") && ldscope_gpu::find(name).is_some()).collect()
}

/// The kernels' remarks. A parallel build mixes their lines, which their locations tell apart.
fn functions(text: &str) -> Vec<Remarks<'_>> {
    let (mut open, mut whole) = (FxHashMap::<&str, Remarks>::default(), Vec::new());
    // The compiler quotes source after a bar.
    for line in text.lines().filter(|line| !line.contains(" | ")) {
        let split = |label| Some((label, line.split_once(label)?));
        let Some((label, (before, after))) = LABELS.into_iter().find_map(split) else { continue };
        let is_location = |word: &&str| {
            word.strip_suffix(':').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()))
        };
        // Codes for colours pile up before it.
        let location = before.rsplit([' ', '\x1b']).find(is_location).unwrap_or_default();
        if label == NAME {
            open.insert(location, Remarks { location, ..Remarks::default() });
        }
        let Some(remarks) = open.get_mut(location) else { continue };
        let value = after.split(|c: char| c.is_whitespace() || c.is_control()).next();
        remarks.values.insert(label, value.unwrap_or_default());
        if label == LDS {
            whole.extend(open.remove(location));
        }
    }
    whole
}

impl Remarks<'_> {
    fn number(&self, label: &str) -> Option<u32> {
        self.values.get(label)?.parse().ok()
    }

    fn kernel(&self, target: &str) -> Result<CompiledKernel, Problem> {
        let name = self.values[NAME];
        let lacks = |label: &str| {
            let (name, label) = (code(name), code(label.trim_end_matches([':', ' '])));
            Problem::broken(format!("the log has no number for {label} of {name}"))
        };
        let need = |label| self.number(label).ok_or_else(|| lacks(label));
        let (lds_bytes, waves, sgprs) = (need(LDS)?, need(OCCUPANCY)?, need(SGPRS)?);
        let (vgprs, agprs) = (need(VGPRS)?.min(u16::MAX.into()), self.number(AGPRS).map(narrow));
        let registers = Registers {
            vgprs: Some(vgprs),
            agprs: agprs.map(u32::from),
            sgprs: Some(sgprs.min(255)),
        };
        let launch = explain(target, registers, lds_bytes.into(), waves);
        let is_capped = (1..launch.waves(lds_bytes.into())).contains(&waves);
        let cap = is_capped.then(|| padded_vgprs(waves, &launch.target));
        Ok(CompiledKernel {
            name: name.to_owned(),
            target: target.to_owned(),
            figures: Figures {
                lds_bytes,
                scratch_bytes: need(SCRATCH)?,
                vgprs: narrow(registers.vector_total(&launch.target).unwrap_or(vgprs)),
                agprs,
                sgprs: narrow(sgprs),
                vgpr_spills: self.number(VGPR_SPILLS),
                sgpr_spills: self.number(SGPR_SPILLS),
                wave_size: launch.target.wave_size as u8,
                max_workgroup_size: narrow(launch.workgroup_size().1),
                required_workgroup_size: None,
            },
            dynamic_stack: self.values.get(DYNAMIC_STACK).map(|&value| value == "True"),
            dynamic_lds: None,
            wgp_mode: None,
            reserved_vgprs: cap.map(|count| ReservedVgprs::Registers(narrow(count))),
            instructions: None,
            atomics: Box::default(),
            has_reserved_counts: None,
            llvm_major: None,
            loaded_on: None,
        })
    }
}

/// The largest launch bounds that allow these registers and give these waves, or else the most.
fn explain(target: &str, registers: Registers, lds: u64, waves: u32) -> Occupancy {
    let gpu = gpu_of(target);
    let launch = |wave_size, size| {
        let features = Features { wave_size: Some(wave_size), mode: None };
        let launch =
            Launch { declared_size: Some((1, size)), features, registers, ..Launch::default() };
        Occupancy::new(Target::new(gpu, Llvm::Auto, Abi::Hsa), launch)
    };
    let launches = gpu.wave_sizes.iter().flat_map(|&wave_size| {
        (1..=MAX_WORKGROUP_SIZE / wave_size)
            .rev()
            .map(move |each| launch(wave_size, each * wave_size))
    });
    let rank = |it: &Occupancy| {
        let reached = it.waves(lds);
        let is_over_budget = registers.vector_total(&it.target) > Some(it.vgpr_budget(lds));
        let is_unusual = !it.workgroup_size().1.is_power_of_two();
        (is_over_budget, waves.saturating_sub(reached), reached != waves, is_unusual)
    };
    launches.min_by_key(rank).expect("every GPU has a wave size")
}
