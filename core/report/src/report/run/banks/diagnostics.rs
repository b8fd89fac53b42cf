//! One diagnostic for each variable with conflicts, at its costliest access on the GPU that suffers
//! most, and one for each atomic whose lanes meet in a word.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::effects;
use super::model::{AccessGroup, Basis, Evidence, RunGpu};
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_base::words::{code, count, group, number};
use ldscope_exec::plan::Language;

/// Conflicts that take less than this share of the LDS cycles get only a note.
pub const WARNING_SHARE: f64 = 0.25;

/// Fewer lanes than this meet in a word by mere chance.
const CONTENDING_LANES: u32 = 8;

/// What one variable loses on one GPU.
struct Loss<'a> {
    gpu: &'a RunGpu,
    /// The costliest first.
    groups: Vec<&'a AccessGroup>,
}

impl Loss<'_> {
    fn cycles(&self) -> u64 {
        self.groups.iter().map(|group| group.conflict_cycles).sum()
    }

    fn share(&self) -> f64 {
        self.cycles() as f64 / self.gpu.cycles as f64
    }
}

/// `gpus` are those of all wave sizes.
pub fn diagnostics(gpus: &[RunGpu], language: Language) -> Vec<Diagnostic> {
    let mut losses = IndexMap::<&str, Vec<Loss>, FxBuildHasher>::default();
    for gpu in gpus {
        for group in gpu.groups.iter().filter(|group| group.conflict_cycles > 0) {
            let losses = losses.entry(&group.variable).or_default();
            match losses.last_mut().filter(|loss| loss.gpu.gpu == gpu.gpu) {
                Some(loss) => loss.groups.push(group),
                None => losses.push(Loss { gpu, groups: vec![group] }),
            }
        }
    }
    losses
        .values()
        .filter_map(|losses| diagnostic(losses, gpus, language))
        .chain(contention(gpus))
        .collect()
}

fn diagnostic(losses: &[Loss], gpus: &[RunGpu], language: Language) -> Option<Diagnostic> {
    let worst =
        losses.iter().reduce(|worst, it| if it.share() > worst.share() { it } else { worst })?;
    let (gpu, group) = (worst.gpu, worst.groups[0]);
    let any = |applies: fn(Basis) -> bool| worst.groups.iter().any(|it| applies(it.basis));
    let doubts = [
        (
            any(|basis| basis.evidence == Evidence::Assumed),
            " The figures are assumed: no source covers such an access on this GPU.",
        ),
        (
            any(|basis| basis.rival_conflict_cycles.is_some()),
            " The figures are disputed: another source gives this GPU other banks.",
        ),
        (any(|basis| basis.made_up), " The figures rest on made-up values."),
    ];
    let mut message = format!(
        "The bank conflict in this {} of {} is {}-way on {}. Conflicts in that variable take {} of the run's {}.",
        group.kind,
        code(&group.variable),
        group.ways,
        gpu.gpu,
        number(worst.cycles()),
        count(gpu.cycles, "LDS cycle"),
    );
    message.extend(doubts.iter().filter_map(|&(applies, doubt)| applies.then_some(doubt)));
    let severity = if worst.share() < WARNING_SHARE { Severity::Note } else { Severity::Warning };
    let names: Vec<_> = losses.iter().map(|loss| loss.gpu.gpu.as_str()).collect();
    let found = Diagnostic::new(Code::LdsBankConflict, severity, message);
    Some(Diagnostic {
        source: group.source.clone(),
        help: help(gpus, &group.variable, language).into_iter().collect(),
        ..found.at((group.line, group.column)).on_gpus(&names)
    })
}

/// The best cure for the first GPU that has one, and what it does on each.
fn help(gpus: &[RunGpu], variable: &str, language: Language) -> Option<String> {
    if language == Language::Triton {
        return Some(
            "Triton chooses this layout. Try other block sizes, `num_warps`, `matrix_instr_nonkdim` or \
             `kpack`; in Gluon, another swizzled or padded shared layout."
                .into(),
        );
    }
    let cure =
        gpus.iter().flat_map(|gpu| &gpu.cures).find(|it| it.variable == variable && it.fits)?;
    let sentences = effects::sentences(gpus, variable, cure.change);
    Some(format!("{} {}", cure.advice, sentences.join(" ")))
}

fn contention(gpus: &[RunGpu]) -> impl Iterator<Item = Diagnostic> {
    let all = gpus.iter().flat_map(|gpu| gpu.groups.iter().map(move |it| (gpu, it)));
    let contended = all.filter(|(_, it)| it.lanes_in_one_word >= CONTENDING_LANES);
    let alike = group(contended.map(|found| ((found.1.lines[0], &found.1.variable), found)));
    alike.into_iter().filter_map(|(_, found)| {
        let &(gpu, atomic) = found.iter().rev().max_by_key(|it| it.1.lanes_in_one_word)?;
        let message = format!(
            "up to {} of a wave's {} lanes update the same word of {} here, which they can only do in turn{}",
            atomic.lanes_in_one_word,
            gpu.wave_size,
            code(&atomic.variable),
            if atomic.basis.made_up { " (rests on made-up values)" } else { "" }
        );
        let note = Diagnostic::note(Code::LdsAtomicContention, message).at((atomic.line, atomic.column)).help(
            "The counts of cycles leave that out. Combine the lanes' values first, or spread them over \
             several copies of the word.",
        );
        let names: Vec<_> = found.iter().map(|it| it.0.gpu.as_str()).collect();
        Some(Diagnostic { source: atomic.source.clone(), ..note.on_gpus(&names) })
    })
}
