//! What changed between two reports, kernel by kernel.

use crate::report::model::KernelList;
use ldscope_base::words::code;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::matching::{Matching, matching, template_of};
use super::row::{Figure, Measure, Row, rows, subject};
use super::unknown::{left_out, not_known, unread};
use crate::report::model::{Code, Diagnostic, Gap, Limit, Standing};
use crate::report::run::banks::WARNING_SHARE;
use ldscope_base::words::short_list;

/// The kernels that differ between two reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diff {
    /// Those that got worse come first.
    pub changes: Vec<KernelChange>,
    /// How many kernels have the same figures in both.
    pub unchanged: u32,
    /// The costs that could not be compared for some kernel, as spills cannot from IR.
    pub not_compared: Vec<Measure>,
    /// Files that could not be read, or not in full, and gates that failed.
    pub diagnostics: Vec<Diagnostic>,
}

/// A kernel that changed, came or went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KernelChange {
    /// Absent if it was added.
    pub old: Option<KernelName>,
    /// Absent if it was removed.
    pub new: Option<KernelName>,
    /// The figures that differ; for a kernel that came or went, all that are known.
    pub figures: Vec<FigureChange>,
    /// What limited its occupancy before, and what does now; absent if the occupancy is the same.
    pub limited_by: Option<[Limit; 2]>,
}

/// Which kernel it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KernelName {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language.
    pub display_name: String,
    /// Its processor, with features if compiled code names any.
    pub target: String,
    /// Its build's name, if the report has several.
    pub build: Option<String>,
}

/// One figure, before and after.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FigureChange {
    /// Which figure.
    pub measure: Measure,
    /// Absent if the kernel was added.
    pub old: Option<Figure>,
    /// Absent if the kernel was removed.
    pub new: Option<Figure>,
    /// Whether it [is a cost](Measure::is_cost), and got worse.
    pub regression: bool,
}

impl Measure {
    /// The costs that count as a regression when they get worse. More LDS or registers count
    /// only through the occupancy.
    pub const REGRESSIONS: &[Self] =
        &[Self::Occupancy, Self::Spills, Self::Scratch, Self::CasLoops];

    /// One of those, or a figure of a run, which counts wherever both sides have it.
    pub fn is_cost(self) -> bool {
        Self::REGRESSIONS.contains(&self) || self.needs_run()
    }
}

impl KernelChange {
    /// Whether any of its figures is a regression.
    pub fn is_regression(&self) -> bool {
        self.figures.iter().any(|figure| figure.regression)
    }
}

/// Each of `gated` gives an error if it got worse for a wanted kernel, or if that cannot be told.
pub fn compare(
    old: &KernelList,
    new: &KernelList,
    gated: &[Measure],
    is_wanted: impl Fn(&Row) -> bool,
) -> Diff {
    let mut matching = matching(rows(old), rows(new));
    matching.retain(is_wanted);
    matching.pairs.sort_by_key(|(_, new)| new.position);
    let changed = matching.pairs.iter().filter_map(|(old, new)| changed(old, new));
    let mut changes: Vec<_> = changed.collect();
    let unchanged = (matching.pairs.len() - changes.len()) as u32;
    changes.extend(matching.added.iter().map(added));
    changes.extend(matching.removed.iter().map(removed));
    changes.sort_by_key(|change| !change.is_regression());

    let both = old.diagnostics.iter().chain(&new.diagnostics);
    let is_of_unread =
        |it: &&Diagnostic| it.leaves_kernels_out() || it.code == Code::InputIncomplete;
    let mut diagnostics: Vec<_> = both.filter(is_of_unread).cloned().collect();
    diagnostics.extend(matching.too_many.iter().map(|template| too_many_instances(template)));
    let [before, after] = [old, new].map(|side| side.premises.llvm);
    if before != after {
        let message = format!("the figures are LLVM {before}'s and LLVM {after}'s");
        let help = "Give `--llvm` the release that the saved report was made with.";
        diagnostics.push(Diagnostic::warning(Code::NotModelled, message).help(help));
    }
    diagnostics.extend(gated.iter().flat_map(|&measure| gate(measure, gated, &changes, &matching)));
    if gated == Measure::REGRESSIONS {
        diagnostics
            .extend(Measure::BY_RUN.iter().filter_map(|&measure| worsened(measure, &changes)));
    }
    if !gated.is_empty() {
        diagnostics.extend(unmatched(&matching));
        // A GPU that the old side lacks has new kernels, but an unread file may have had any.
        diagnostics.extend(left_out(new).into_iter().chain(unread(old, "old files")));
    }
    let is_open = |&measure: &Measure| {
        matching.pairs.iter().any(|(old, new)| comparable(old, new, measure).is_none())
    };
    let not_compared =
        [Measure::Lds].iter().chain(Measure::REGRESSIONS).copied().filter(is_open).collect();
    Diff { changes, unchanged, not_compared, diagnostics }
}

fn name_of(row: &Row) -> KernelName {
    KernelName {
        name: row.usage.name.clone(),
        display_name: row.display_name(),
        target: row.target().to_owned(),
        build: row.build_among_others().map(str::to_owned),
    }
}

/// A bound and a certain figure, bounds with and without registers, or counts from IR and from
/// assembly, may differ with no change.
fn comparable(old: &Row, new: &Row, measure: Measure) -> Option<(Figure, Figure)> {
    let (before, after) = old.figure(measure).zip(new.figure(measure))?;
    let lack_the_same = [Gap::LaunchLds, Gap::Vgprs]
        .into_iter()
        .all(|gap| old.usage.standing.lacks(gap) == new.usage.standing.lacks(gap));

    let is_same_bound = measure != Measure::Occupancy || lack_the_same;
    let same_standing = old.is_settled(measure) && new.is_settled(measure)
        || before.standing == after.standing && is_same_bound;
    let one_is_zero = before.value == 0 || after.value == 0;
    let is_comparable = match measure {
        Measure::Occupancy => same_standing || one_is_zero,
        Measure::CasLoops => {
            let same_source = old.instructions().is_some() == new.instructions().is_some();
            same_standing && (same_source || one_is_zero)
        }
        // A stack that becomes dynamic is a change.
        Measure::Scratch => true,
        // A fault may be what stops the new run.
        Measure::Faults => same_standing || old.is_settled(measure) && after.value > before.value,
        Measure::Lds => {
            (before.standing == Standing::AtLeast) == (after.standing == Standing::AtLeast)
        }
        _ => same_standing,
    };
    is_comparable.then_some((before, after))
}

fn changed(old: &Row, new: &Row) -> Option<KernelChange> {
    let change = |&measure: &Measure| {
        let (before, after) = comparable(old, new, measure)?;
        let stack_differs =
            measure == Measure::Scratch && old.usage.dynamic_stack != new.usage.dynamic_stack;
        let is_worse =
            measure.is_worse(after.value, before.value) || stack_differs && new.usage.dynamic_stack;
        let regression = is_worse && measure.is_cost();
        let change = FigureChange { measure, old: Some(before), new: Some(after), regression };
        (before.value != after.value || stack_differs).then_some(change)
    };
    let figures: Vec<_> = Measure::ALL.iter().filter_map(change).collect();
    if figures.is_empty() && old.usage.name == new.usage.name {
        return None;
    }
    let occupancy_changed = figures.iter().any(|figure| figure.measure == Measure::Occupancy);
    let limited_by =
        occupancy_changed.then(|| [old, new].map(|row| row.usage.residency.hardware_limited_by));
    Some(KernelChange { old: Some(name_of(old)), new: Some(name_of(new)), figures, limited_by })
}

/// A new kernel is a regression if it cannot be launched, or brings a cost that need not be there.
fn added(row: &Row) -> KernelChange {
    let change = |&measure: &Measure| {
        let new = row.figure(measure)?;
        let is_bad = match measure {
            Measure::Occupancy => new.value == 0,
            Measure::Conflicts => new.value as f64 >= 100.0 * WARNING_SHARE,
            _ => new.value > 0,
        };
        let regression = is_bad && measure.is_cost();
        Some(FigureChange { measure, old: None, new: Some(new), regression })
    };
    let figures = Measure::ALL.iter().filter_map(change).collect();
    KernelChange { old: None, new: Some(name_of(row)), figures, limited_by: None }
}

fn removed(row: &Row) -> KernelChange {
    let change = |&measure: &Measure| {
        Some(FigureChange {
            measure,
            old: Some(row.figure(measure)?),
            new: None,
            regression: false,
        })
    };
    let figures = Measure::ALL.iter().filter_map(change).collect();
    KernelChange { old: Some(name_of(row)), new: None, figures, limited_by: None }
}

fn worsened(measure: Measure, changes: &[KernelChange]) -> Option<Diagnostic> {
    let got_worse = |figure: &FigureChange| {
        let is_worse = |(new, old): (Figure, Figure)| measure.is_worse(new.value, old.value);
        figure.measure == measure
            && (figure.regression || figure.new.zip(figure.old).is_some_and(is_worse))
    };
    let worse = changes.iter().filter(|change| change.figures.iter().any(got_worse));
    let worse: Vec<_> = worse.filter_map(|change| change.new.as_ref()).collect();
    let names =
        worse.iter().map(|it| subject(&it.display_name, Some(&it.target), it.build.as_deref()));
    let message = format!("{measure} got worse for {}", short_list(names, worse.len(), 3));
    (!worse.is_empty()).then(|| Diagnostic::error(Code::GateFailed, message))
}

fn gate(
    measure: Measure,
    gated: &[Measure],
    changes: &[KernelChange],
    matching: &Matching,
) -> Vec<Diagnostic> {
    let is_exact = |row: &Row| row.is_settled(measure);
    let in_pairs =
        matching.pairs.iter().filter(|(old, new)| !is_unchanged(old, new, measure)).filter_map(
            |(old, new)| {
                let inexact = [new, old].into_iter().find(|row| !is_exact(row));
                inexact.or(comparable(old, new, measure).is_none().then_some(new))
            },
        );
    let unknown: Vec<_> =
        in_pairs.chain(matching.added.iter().filter(|row| !is_exact(row))).collect();
    let others = gated.iter().filter(|&&other| other != measure);
    let others: Vec<_> = others.map(|other| other.name()).collect();
    let help = format!("Or leave it out: `--fail-on-regression={}`.", others.join(","));
    let with_help = |error: Diagnostic| if others.is_empty() { error } else { error.help(help) };
    worsened(measure, changes)
        .into_iter()
        .chain(not_known(measure, &unknown).map(with_help))
        .collect()
}

/// A kernel that went and a namesake that came may be one kernel that got worse.
fn unmatched(matching: &Matching) -> Option<Diagnostic> {
    if matching.pairs.is_empty() {
        return Some(Diagnostic::error(Code::GateFailed, "the two have no kernel in common"));
    }
    let family = |row: &Row| (template_of(row), row.usage.gpu());
    let gone: FxHashSet<_> = matching.removed.iter().map(family).collect();
    let unclear: Vec<_> = matching.added.iter().filter(|row| gone.contains(&family(row))).collect();
    let names = short_list(unclear.iter().map(|row| row.subject()), unclear.len(), 3);
    let message = format!("several old kernels could be the earlier build of {names}");
    let help = "Compare them one at a time, by their folders or with `--filter`.";
    (!unclear.is_empty()).then(|| Diagnostic::error(Code::GateFailed, message).help(help))
}

/// Whether nothing has changed that a figure rests on, so that it cannot be worse, known or not.
fn is_unchanged(old: &Row, new: &Row, measure: Measure) -> bool {
    let launch = |row: &Row| {
        let residency = &row.usage.residency;
        (
            residency.min_workgroup_size,
            residency.max_workgroup_size,
            residency.wave_size,
            residency.mode,
        )
    };
    let [before, after] = [old, new].map(|row| row.build().and_then(|it| it.ir_digest.as_ref()));
    // Without compiled code, the figures do not show a change that costs registers.
    let is_shown = match new.usage.compiled {
        Some(_) => new.figure(measure).is_some(),
        None => before.is_some() && before == after,
    };
    is_shown
        && launch(old) == launch(new)
        && Measure::ALL.iter().all(|&it| old.figure(it) == new.figure(it))
}

fn too_many_instances(template: &str) -> Diagnostic {
    let message =
        format!("{} has too many renamed instances to pair by their arguments", code(template));
    let help = "They are listed as removed and added. Compare fewer files at a time.";
    Diagnostic::warning(Code::LimitExceeded, message).help(help)
}
