//! A check's headline, the words around each finding, and what it did not cover.

use indexmap::IndexSet;
use ldscope_base::words::{code, count, gpu_list, group, list, number, short_list};
use rustc_hash::FxBuildHasher;

use super::document::Document;
use crate::report::check::model::{Check, CheckedKernel, Finding, Kind, Line};
use crate::report::model::Severity;

const MOST_NAMES: usize = 3;
const MOST_REASONS: usize = 5;

/// The findings to print, at most `most` of each code, and then how the check went.
pub fn outline(check: &Check, most: usize) -> (Vec<&Finding>, Document) {
    let (mut shown, mut left_out) = (Vec::new(), Vec::new());
    let findings = check.findings();
    for ((_, code), mut alike) in
        group(findings.into_iter().map(|it| ((it.diagnostic.severity, it.diagnostic.code), it)))
    {
        let rest = alike.split_off(most.min(alike.len())).len() as u64;
        left_out.extend((rest > 0).then(|| format!("{} more `{code}`", number(rest))));
        shown.append(&mut alike);
    }
    let mut ending = Document::default();
    ending.paragraph(headline(check));
    if !left_out.is_empty() {
        ending.paragraph(format!("Not shown: {}. `--top 0` shows all.", list(&left_out)));
    }
    if !check.kernels.is_empty() {
        ending.paragraph("Not covered:");
        gaps(check).into_iter().for_each(|gap| ending.bullet(0, gap));
        ending.bullet(0, "Races in global memory, and paths that only real data takes.");
    }
    (shown, ending)
}

pub fn headline(check: &Check) -> String {
    let gpus: IndexSet<_, FxBuildHasher> = check.kernels.iter().map(|it| it.gpu).collect();
    let checked = match check.kernels.len() as u64 {
        0 => "Checked no kernel".to_owned(),
        all => format!("Checked {} for {}", count(all, "kernel"), gpu_list(&Vec::from_iter(gpus))),
    };
    let counts = Severity::ALL.iter().map(|&it| (check.count(it) as u64, it.name()));
    let counts: Vec<_> = counts.filter(|it| it.0 > 0).map(|(all, noun)| count(all, noun)).collect();
    let found = match (counts.is_empty(), check.is_complete()) {
        (true, true) => "nothing to fix".to_owned(),
        (true, false) => "nothing to fix in what ran".to_owned(),
        (false, _) => list(&counts),
    };
    match check.allowed as u64 {
        0 => format!("{checked}: {found}."),
        allowed => format!("{checked}: {found}, and {}.", count(allowed, "allowed finding")),
    }
}

/// What this check could not settle, one sentence each.
pub fn gaps(check: &Check) -> Vec<String> {
    let kernels = |holds: fn(&CheckedKernel) -> bool| {
        Vec::from_iter(check.kernels.iter().filter(move |&kernel| holds(kernel)))
    };
    let findings = check.findings();
    let unread = findings.iter().filter(|it| it.kind() == Kind::LeftOut);
    let unread: IndexSet<_, FxBuildHasher> =
        unread.filter_map(|it| it.diagnostic.file.as_deref()).collect();
    let files = short_list(unread.iter().map(|it| code(it)), unread.len(), MOST_NAMES);
    let mut gaps = Vec::from_iter((!unread.is_empty()).then(|| format!("{files}, as told above.")));
    if check.uncompiled_sources > 0 {
        let files = count(check.uncompiled_sources as u64, "source file");
        gaps.push(format!(
            "{files} beside the compiled code. Name the source, or give flags, to compile it."
        ));
    }
    gaps.extend(stops(check, kernels(|it| !it.outcome.complete)));

    let partial = kernels(|it| {
        let ran = it.outcome.coverage;
        it.outcome.complete && (ran.accesses_run < ran.accesses || ran.barriers_run < ran.barriers)
    });
    if !partial.is_empty() {
        let coverages = partial.iter().map(|it| it.outcome.coverage);
        let missed = [
            (
                coverages.clone().map(|it| u64::from(it.accesses - it.accesses_run)).sum(),
                ["LDS access", "LDS accesses"],
            ),
            (
                coverages.map(|it| u64::from(it.barriers - it.barriers_run)).sum(),
                ["barrier", "barriers"],
            ),
        ];
        let missed = missed.into_iter().filter(|it: &(u64, _)| it.0 > 0);
        let missed =
            missed.map(|(all, nouns)| format!("{} {}", number(all), nouns[usize::from(all > 1)]));
        let (missed, names) = (list(&Vec::from_iter(missed)), names(check, &partial));
        gaps.push(format!("{missed} that no launch reached, in {names}."));
    }
    let guessed = kernels(|it| it.outcome.shape_is_guessed && it.outcome.coverage.accesses > 0);
    if !guessed.is_empty() {
        let names = names(check, &guessed);
        gaps.push(format!(
            "Workgroup shapes other than the guessed one (`--workgroup-size`), for {names}."
        ));
    }
    let uncompiled = kernels(|it| !it.is_compiled);
    if !uncompiled.is_empty() {
        gaps.push(format!(
            "Spills, which only compiled code shows, in {}.",
            names(check, &uncompiled)
        ));
    }
    gaps
}

fn stops(check: &Check, unfinished: Vec<&CheckedKernel>) -> Vec<String> {
    let mut reasons = indexmap::IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for kernel in unfinished {
        let reason = kernel.stop.as_ref().map_or("it did not finish", |it| &it.diagnostic.message);
        reasons.entry(reason).or_default().push(kernel);
    }
    let others: Vec<_> =
        reasons.drain(MOST_REASONS.min(reasons.len())..).flat_map(|it| it.1).collect();
    let sentence = |(reason, kernels): (&str, Vec<&CheckedKernel>)| {
        let line = kernels[0].stop.as_ref().and_then(|it| it.at.as_ref());
        let at = line.map(|it| format!(" ({})", place(it))).unwrap_or_default();
        let part = if line.is_some() { "The rest" } else { "The run" };
        format!("{part} of {}: {reason}{at}.", names(check, &kernels))
    };
    let others = (!others.is_empty()).then(|| {
        format!("The rest of {}, for other reasons, which the JSON gives.", names(check, &others))
    });
    reasons.into_iter().map(sentence).chain(others).collect()
}

/// `` `blur.hip:40` ``.
pub fn place(line: &Line) -> String {
    code(&format!("{}:{}", line.file, line.number))
}

/// The kernels that have a finding, as ``in `k` on gfx942``.
pub fn owners(check: &Check, finding: &Finding) -> Option<String> {
    let kernels: Vec<_> = finding.kernels.iter().map(|&at| &check.kernels[at]).collect();
    let gpus: IndexSet<_, FxBuildHasher> = kernels.iter().map(|it| it.gpu).collect();
    (!kernels.is_empty())
        .then(|| format!("in {} on {}", names(check, &kernels), gpu_list(&Vec::from_iter(gpus))))
}

/// A kernel gets its build's name if another build has a namesake for the same GPU.
fn names(check: &Check, kernels: &[&CheckedKernel]) -> String {
    let has_namesake = |kernel: &CheckedKernel| {
        let is_alike = |it: &CheckedKernel| it.name == kernel.name && it.gpu == kernel.gpu;
        check.kernels.iter().any(|it| is_alike(it) && it.build != kernel.build)
    };
    let name = |kernel: &CheckedKernel| match has_namesake(kernel) {
        true => format!("{} ({})", code(&kernel.display_name), code(&kernel.build)),
        false => code(&kernel.display_name),
    };
    let (mut shown, mut rest) = (IndexSet::<_, FxBuildHasher>::default(), kernels.iter());
    while shown.len() < MOST_NAMES
        && let Some(kernel) = rest.next()
    {
        shown.insert(name(kernel));
    }
    let total = shown.len() + rest.len();
    short_list(shown.into_iter(), total, MOST_NAMES)
}

/// All of a finding but its first sentence and its own line, for formats that quote no code.
pub fn particulars(check: &Check, finding: &Finding) -> Vec<String> {
    let related = finding.related.iter().zip(&finding.diagnostic.related);
    let related =
        related.filter_map(|(line, it)| Some(format!("{}: {}", place(line.as_ref()?), it.message)));
    let repeat = finding.repeat.iter().map(|it| format!("To repeat it: {}", code(it)));
    let owners = owners(check, finding).map(|it| format!("It is {it}."));
    related.chain(owners).chain(finding.diagnostic.help.iter().cloned()).chain(repeat).collect()
}
