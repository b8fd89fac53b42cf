//! Diagnostics on sizes: a kernel over a GPU's limit, or encoded as less than it needs.

use crate::present::regions::label;
use crate::report::launch::cannot_launch;
use crate::report::model::*;
use ldscope_base::words::{bytes, code, gpu_list, group, list, number};
use ldscope_gpu::GPUS;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm};

const CONTRIBUTORS_SHOWN: usize = 5;

/// One kernel on the GPUs that it is meant for.
pub struct Capacity<'a> {
    /// How a sentence names it.
    pub subject: &'a str,
    pub usages: Vec<&'a Usage>,
    /// What its IR tells of the causes.
    pub kernel: Option<&'a Kernel>,
    pub front_end: FrontEnd,
    pub premises: Premises,
}

impl Capacity<'_> {
    /// They point at no line yet.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut found: Vec<_> = self.over_limit().chain(self.under_encoded()).collect();
        found.extend(cannot_launch(&self.usages, self.subject));
        found
    }

    /// One error for each size, since compiled code can give each GPU its own.
    fn over_limit(&self) -> impl Iterator<Item = Diagnostic> {
        let too_small = self.usages.iter().filter(|usage| !usage.fits);
        let by_size = group(too_small.map(|&usage| (usage.total_bytes, usage)));
        by_size.into_iter().map(|(_, alike)| self.too_large_for(&alike))
    }

    fn too_large_for(&self, usages: &[&Usage]) -> Diagnostic {
        let usage = usages[0];
        let limits = usages.iter().map(|usage| (usage.lds_limit(), usage.gpu()));
        let excesses: Vec<_> = (group(limits).iter())
            .map(|(limit, gpus)| {
                let excess = number(usage.total_bytes - limit);
                format!("{excess} over the limit of {} on {}", number(*limit), gpu_list(gpus))
            })
            .collect();
        let launch = match usage.total_bytes - usage.lds_bytes {
            0 => String::new(),
            _ if usage.lds_bytes == 0 => " at launch".to_owned(),
            dynamic => format!(" ({} of them at launch)", number(dynamic)),
        };
        let (subject, total) = (&self.subject, bytes(usage.total_bytes));
        let message = format!("{subject} needs {total} of LDS{launch}: {}", excesses.join("; "));
        let gpus: Vec<_> = usages.iter().map(|usage| usage.gpu()).collect();
        let error = Diagnostic::error(Code::LdsOverLimit, message).on_gpus(&gpus);
        let error = match (self.front_end, self.kernel) {
            // Triton's users declare no variables.
            (FrontEnd::Triton, _) => return error.help("Lower `num_stages`, or the block sizes."),
            (_, Some(kernel)) => self.with_causes(error, kernel),
            (_, None) => error,
        };
        error.help(self.gpus_with_room(usage.total_bytes, &gpus))
    }

    fn gpus_with_room(&self, total: u64, too_small: &[&str]) -> String {
        let llvm = self.premises.llvm;
        let roomy: Vec<_> = (GPUS.iter())
            .filter(|gpu| gpu.is_known_to(llvm) && total <= gpu.lds_in(llvm).per_workgroup.into())
            .map(|gpu| gpu.name)
            .filter(|name| !too_small.contains(name))
            .collect();
        match roomy.is_empty() {
            true => format!("No GPU that LLVM {llvm} knows has that much LDS."),
            false => format!("It fits {}.", gpu_list(&roomy)),
        }
    }

    fn with_causes(&self, mut error: Diagnostic, kernel: &Kernel) -> Diagnostic {
        let mut regions: Vec<_> = kernel.frame.iter().filter(|r| r.bytes > Some(0)).collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.bytes));
        regions.truncate(CONTRIBUTORS_SHOWN);
        for region in &regions {
            error = error.related(region.line.unwrap_or(kernel.at.line), contribution(region));
        }
        let mut help: Vec<_> = self.strategy_that_fits(kernel).into_iter().collect();
        help.extend(regions.iter().find_map(|region| indirect_call_advice(region)));
        if help.is_empty() {
            help.push("Shrink the largest variables, or let those that are never live together share one array.".to_owned());
        }
        Diagnostic { help, ..error }
    }

    fn strategy_that_fits(&self, kernel: &Kernel) -> Option<String> {
        let fits_everywhere = |cost: &&StrategyCost| {
            let fits =
                |outcome: &StrategyOutcome| outcome.strategy == cost.strategy && outcome.fits;
            self.usages.iter().all(|usage| usage.strategies.iter().any(fits))
        };
        let fitting = kernel.strategies.iter().filter(fits_everywhere);
        let (size, strategy) = fitting
            .filter_map(|cost| Some((*cost.lds_bytes.as_ref().ok()?, cost.strategy)))
            .min()?;
        Some(format!(
            "It fits, with {}, under the `{strategy}` strategy: `-mllvm -amdgpu-lower-module-lds-strategy={strategy}` in clang.",
            bytes(size),
        ))
    }

    /// gfx950's field is divided by one granule and multiplied by a smaller one.
    fn under_encoded(&self) -> Option<Diagnostic> {
        if self.premises.abi == Abi::Hsa {
            return None;
        }
        let usage = self.usages.iter().find(|usage| !short_encodings(usage).is_empty())?;
        let short = short_encodings(usage);
        let versions: Vec<_> = short.iter().map(|(llvm, _)| llvm.name()).collect();
        let message = format!(
            "in LLVM {}, the LDS field on {} stands for {}, but {} needs {}",
            list(&versions),
            usage.gpu(),
            bytes(short[0].1),
            self.subject,
            number(usage.total_bytes),
        );
        let warning = Diagnostic::warning(Code::LdsUnderEncoded, message).on_gpus(&[usage.gpu()]);
        Some(warning.help(
            "Those versions divide by 2,048 bytes where the unit is 1,280, so Mesa and PAL allocate too little. Use LLVM main, or set the field yourself. HSA is not affected.",
        ))
    }
}

/// The versions of LLVM whose field stands for less than the kernel needs, with those bytes.
fn short_encodings(usage: &Usage) -> Vec<(Llvm, u64)> {
    if !usage.fits {
        return Vec::new();
    }
    let encoded = |llvm: Llvm| {
        let other = usage.other_llvm.iter().find(|other| other.llvm == llvm);
        (llvm, other.map_or(usage.encoded_bytes, |other| other.encoded_bytes))
    };
    let knows_gpu = |llvm: &Llvm| usage.target.gpu.is_known_to(*llvm);
    let releases = Rules::ALL.into_iter().map(|rules| rules.llvm).filter(knows_gpu);
    releases.map(encoded).filter(|&(_, encoded)| encoded < usage.total_bytes).collect()
}

fn contribution(region: &Region) -> String {
    let size = bytes(region.bytes.unwrap_or(0));
    let name = code(&label(region));
    let how = match region.path().last() {
        _ if region.is_unreached() => ", which it never reaches".to_owned(),
        Some(last) => format!(", used by {}", code(&last.display_name)),
        None => String::new(),
    };
    format!("{size}: {name}{how}")
}

fn indirect_call_advice(region: &Region) -> Option<String> {
    let call = region.path().iter().find(|step| step.indirect)?;
    Some(format!(
        "It pays for {} only because LLVM cannot see where the call on line {} leads, and assumes that it may reach {}, whose address is taken. Call a function that this module defines, by name, or stop taking that address.",
        code(&label(region)),
        call.line,
        code(&call.display_name),
    ))
}
