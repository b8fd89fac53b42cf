//! What one layout of a variable does on each GPU that ran.

use super::model::{Change, Cure, Evidence, RunGpu};
use ldscope_base::words::{count, gpu_list, group, number};

/// All that the words for it depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Effect {
    before: u64,
    after: u64,
    rival_after: Option<u64>,
    estimated: bool,
}

/// The layout on each GPU where the variable is accessed. There is no cure where the layout would
/// break up an access.
pub fn on_each<'a>(
    gpus: &'a [RunGpu],
    variable: &'a str,
    change: Change,
) -> impl Iterator<Item = (&'a RunGpu, Option<&'a Cure>)> {
    let accessing =
        gpus.iter().filter(move |gpu| gpu.groups.iter().any(|it| it.variable == variable));
    accessing.map(move |gpu| {
        let mut all = gpu.cures.iter().chain(&gpu.cures_of_others);
        (gpu, all.find(|cure| cure.variable == variable && cure.change == change))
    })
}

/// A sentence for each set of GPUs on which the layout does the same.
pub fn sentences(gpus: &[RunGpu], variable: &str, change: Change) -> Vec<String> {
    let effect = |cure: &Cure| Effect {
        before: cure.cycles_before(),
        after: cure.remaining_cycles,
        rival_after: cure.basis.rival_conflict_cycles,
        estimated: cure.estimated,
    };
    let alike = group(on_each(gpus, variable, change).map(|found| (found.1.map(effect), found)));
    let sentence = |(effect, alike): (Option<Effect>, Vec<(&RunGpu, Option<&Cure>)>)| {
        let names = gpu_list(&Vec::from_iter(alike.iter().map(|it| it.0.gpu.as_str())));
        let assumed =
            alike.iter().filter(|it| it.1.is_some_and(|it| it.basis.evidence == Evidence::Assumed));
        let doubt = match assumed.count() {
            0 => "",
            all if all == alike.len() => " (assumed)",
            _ => " (assumed on some)",
        };
        let does = effect.map_or("would break up an access".into(), Effect::in_words);
        format!("On {names} it {does}{doubt}.")
    };
    alike.into_iter().map(sentence).collect()
}

impl Effect {
    fn in_words(self) -> String {
        let Self { before, after, .. } = self;
        let about = if self.estimated { "about " } else { "" };
        let does = match (before, after) {
            (0, 0) => "adds no conflict".to_owned(),
            _ if after == before => format!("saves none of {}", count(before, "cycle")),
            _ if after > before => format!("adds {about}{}", count(after - before, "cycle")),
            (_, 0) if !self.estimated => format!("saves all {}", count(before, "cycle")),
            _ => format!("saves {about}{} of {}", number(before - after), count(before, "cycle")),
        };
        let rival =
            self.rival_after.map(|it| format!(", but by the other source {} remain", number(it)));
        does + &rival.unwrap_or_default()
    }
}
