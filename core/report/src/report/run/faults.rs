//! Words the races, overruns, unwritten reads and divergent barriers of a run.
//!
//! Unrolling turns one fault in the source into many in the IR, so findings on the same variable and
//! source lines make one diagnostic.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::names::Names;
use super::trials::WaveRun;
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_base::words::{bytes, count, number, short_list};
use ldscope_exec::ir::site_of;
use ldscope_ir::Site;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::{DivergentBarrier, Hazard, Overrun, Race, UnwrittenUse, Use};

const MOST_DIAGNOSTICS_PER_CODE: usize = 10;
const MOST_OTHER_LINES: usize = 6;

#[derive(Clone, Copy)]
enum Fault<'a> {
    Race(&'a Race),
    Overrun(&'a Overrun),
    Unwritten(&'a UnwrittenUse),
    Barrier(&'a DivergentBarrier),
}

impl Fault<'_> {
    fn code(self) -> Code {
        match self {
            Self::Race(race) if race.hazard == Hazard::InFlightAtBarrier => {
                Code::BarrierWithoutFence
            }
            Self::Race(_) => Code::LdsRace,
            Self::Overrun(_) => Code::LdsOutOfBounds,
            Self::Unwritten(_) => Code::LdsUninitializedRead,
            Self::Barrier(_) => Code::DivergentBarrier,
        }
    }

    fn made_up(self) -> bool {
        match self {
            Self::Race(it) => it.made_up,
            Self::Overrun(it) => it.made_up,
            Self::Unwritten(it) => it.read.made_up,
            Self::Barrier(it) => it.made_up,
        }
    }

    /// Its variable and its instructions.
    fn subject(self) -> (u16, Vec<Site>) {
        match self {
            Self::Race(it) => (it.variable, it.touches.map(|touch| site_of(touch.site)).into()),
            Self::Overrun(it) => (it.variable, vec![site_of(it.site)]),
            Self::Unwritten(it) => (it.read.variable, vec![site_of(it.read.site)]),
            Self::Barrier(it) => (0, vec![site_of(it.site)]),
        }
    }
}

pub fn diagnostics(names: &Names, runs: &[WaveRun]) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<_, Vec<(Fault, &WaveRun)>, FxBuildHasher>::default();
    for run in runs {
        let found = &run.outcome.faults;
        let faults = (found.races.iter().map(Fault::Race))
            .chain(found.overruns.iter().map(Fault::Overrun))
            .chain(found.unwritten.iter().map(Fault::Unwritten))
            .chain(found.barriers.iter().map(Fault::Barrier));
        for fault in faults {
            let (variable, sites) = fault.subject();
            let mut sources: Vec<_> = sites
                .iter()
                .map(|&site| names.places.source(site).map(|at| (at.file, at.line)))
                .collect();
            sources.sort();
            groups.entry((fault.code(), variable, sources)).or_default().push((fault, run));
        }
    }
    let mut all: Vec<_> =
        groups.into_values().filter_map(|group| describe(names, &group, runs)).collect();
    all.sort_by_key(|found| (found.severity, found.code, found.line));
    let alike = all.chunk_by(|one, other| (one.severity, one.code) == (other.severity, other.code));
    alike.flat_map(cut).collect()
}

fn cut(alike: &[Diagnostic]) -> Vec<Diagnostic> {
    let (kept, left_out) = alike.split_at(alike.len().min(MOST_DIAGNOSTICS_PER_CODE));
    let mut kept = kept.to_vec();
    if let Some(last) = kept.last_mut().filter(|_| !left_out.is_empty()) {
        last.help
            .push(format!("{} more of this kind are left out.", number(left_out.len() as u64)));
    }
    kept
}

fn describe(names: &Names, group: &[(Fault, &WaveRun)], runs: &[WaveRun]) -> Option<Diagnostic> {
    let &(fault, run) = group
        .iter()
        .min_by_key(|(fault, _)| (fault.made_up(), names.places.line(fault.subject().1[0])))?;
    let is_in = |run: &&WaveRun| group.iter().any(|it| it.1.wave_size == run.wave_size);
    let mut gpus: Vec<_> =
        runs.iter().filter(is_in).flat_map(|run| run.targets).map(|target| target.gpu).collect();
    let mut found = match fault {
        Fault::Race(race) if race.hazard == Hazard::InFlightAtBarrier => {
            gpus.retain(|gpu| !gpu.waits_at_barriers);
            unfenced(names, race)
        }
        Fault::Race(race) => {
            // Where another wave size ran, that decides. Otherwise the work-items do.
            let is_safe_otherwise = match runs.iter().find(|other| other.wave_size != run.wave_size)
            {
                Some(other) => !is_in(&other) && other.outcome.stop.is_none(),
                None => {
                    group.iter().all(|it| matches!(it.0, Fault::Race(race) if race.is_within_64))
                }
            };
            self::race(names, race, run.wave_size, is_safe_otherwise)
        }
        Fault::Overrun(overrun) => self::overrun(names, overrun),
        Fault::Unwritten(read) => unwritten(names, read),
        Fault::Barrier(barrier) => divergent(names, barrier),
    };
    if gpus.len() < runs.iter().map(|run| run.targets.len()).sum() {
        found.gpus = gpus.iter().map(|gpu| gpu.name.to_owned()).collect();
    }
    if let Some((line, message)) = other_lines(names, fault, group) {
        found = found.related(line, message);
    }
    (!gpus.is_empty()).then(|| hedge(found, names, fault.made_up()))
}

/// The first line of the group that `shown` does not have, and words for it and the rest.
fn other_lines(names: &Names, shown: Fault, group: &[(Fault, &WaveRun)]) -> Option<(u32, String)> {
    let lines = |fault: Fault| fault.subject().1.into_iter().map(|site| names.places.line(site));
    let mut others: BTreeSet<_> = group.iter().flat_map(|it| lines(it.0)).collect();
    for line in lines(shown) {
        others.remove(&line);
    }
    let first = others.pop_first()?;
    let rest = short_list(others.iter().map(u32::to_string), others.len(), MOST_OTHER_LINES);
    let also = match others.len() {
        0 => String::new(),
        1 => format!(", and at line {rest}"),
        _ => format!(", and at lines {rest}"),
    };
    Some((first, format!("the same happens here{also}")))
}

/// A finding that rests on a choice of ldscope's says so, and is no error.
pub fn hedge(mut found: Diagnostic, names: &Names, made_up: bool) -> Diagnostic {
    let Some(choice) = names.guess.or(made_up.then_some("made-up data")) else {
        return found;
    };
    found.severity = Severity::Warning;
    found.message += &format!(" (rests on {choice})");
    match made_up {
        true => found.help("Give the real arguments (`--arg`) to confirm it or rule it out."),
        false => found,
    }
}

fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Update => "atomically updates",
    }
}

fn race(names: &Names, race: &Race, wave_size: u32, is_safe_otherwise: bool) -> Diagnostic {
    let mut touches = race.touches;
    touches.sort_by_key(|touch| names.places.line(site_of(touch.site)));
    let ([other, this], element) =
        (touches, names.element(names.variable(race.variable), race.address));
    let (this_item, other_item) = (names.item(this.item), names.item(other.item));
    let only = if is_safe_otherwise { format!("in waves of {wave_size}, ") } else { String::new() };
    let message = format!(
        "{only}{this_item} {} {element} and {other_item} {} it, with no barrier between them",
        verb(this.kind),
        verb(other.kind)
    );
    let found = names.places.point(Diagnostic::error(Code::LdsRace, message), site_of(this.site));
    let found = names.relate(
        found,
        site_of(other.site),
        &format!("{other_item}, of another wave, {} it here", verb(other.kind)),
    );
    let found = match is_safe_otherwise {
        true => found.help(format!(
            "This code is safe only in waves of {}.",
            if wave_size == 32 { 64 } else { 32 }
        )),
        false => found,
    };
    found.help(match (this.kind, other.kind) {
        (AccessKind::Write, AccessKind::Write) if this.site == other.site => {
            "They write different values. Let one work-item write it, or use an atomic."
        }
        _ => "Put a barrier between the two, such as `__syncthreads()`.",
    })
}

fn unfenced(names: &Names, race: &Race) -> Diagnostic {
    let ([write, read], element) =
        (race.touches, names.element(names.variable(race.variable), race.address));
    let (reader, writer) = (names.item(read.item), names.item(write.item));
    let message =
        format!("{reader} reads {element} after a barrier that does not wait for {writer}'s write");
    let found = names
        .places
        .point(Diagnostic::warning(Code::BarrierWithoutFence, message), site_of(read.site));
    names.relate(found, site_of(write.site), "neither a fence nor a wait lies between this write and the barrier").help(
        "`s_barrier` alone orders no memory. Use `__syncthreads()`, or put \
         `fence syncscope(\"workgroup\") release` before the barrier and an `acquire` fence after it.",
    )
}

fn overrun(names: &Names, overrun: &Overrun) -> Diagnostic {
    let (variable, launch) = (names.variable(overrun.variable), names.launch);
    let (start, size) = variable.map_or((0, launch.lds_bytes), |it| (it.address, it.size));
    let offset = overrun.address.wrapping_sub(start) as i32;
    let (side, outside) = match offset {
        ..0 => ("before the start", overrun.address),
        _ => ("past the end", start.wrapping_add(size.max(offset as u32))),
    };
    let lands = match launch.lds_map().variable_at(outside) {
        Some(other) => {
            format!("it lands on {}", names.element(Some(&launch.variables[other]), outside))
        }
        None if outside < launch.lds_bytes => "it lands in padding".into(),
        None => "it lands outside the workgroup's LDS".into(),
    };
    let (item, element) = (names.item(overrun.item), names.element(variable, overrun.address));
    let (width, name, size) =
        (bytes(overrun.bytes.into()), names.lds_of(variable), bytes(size.into()));
    let message = format!(
        "{item} {} {width} at {element}, {side} of {name} ({size}); {lands}",
        verb(overrun.kind)
    );
    let found =
        names.places.point(Diagnostic::error(Code::LdsOutOfBounds, message), site_of(overrun.site));
    match variable.is_some_and(|it| it.address >= launch.static_bytes) {
        true => found.help("Check the index, and the size of launch-time LDS (`--dynamic-lds`)."),
        false => found.help("Check the index, and that the workgroup's shape is the one that the kernel was written for."),
    }
}

fn unwritten(names: &Names, &UnwrittenUse { read, user, what, .. }: &UnwrittenUse) -> Diagnostic {
    let element = names.element(names.variable(read.variable), read.address);
    let message = format!("{} reads {element}, which nobody has written", names.item(read.item));
    let mut found = names
        .places
        .point(Diagnostic::warning(Code::LdsUninitializedRead, message), site_of(read.site));
    {
        let site = site_of(user);
        let effect = match what {
            Use::Branch => "the value decides this branch",
            Use::Address => "the value decides this address",
            Use::GlobalWrite => "the value reaches global memory here",
        };
        found = names.relate(found, site, effect);
    }
    found.help("LDS starts with whatever an earlier workgroup left in it. Write it first, then meet at a barrier.")
}

fn divergent(names: &Names, barrier: &DivergentBarrier) -> Diagnostic {
    let (present, absent) = (names.item(barrier.present), names.item(barrier.absent));
    let message = match barrier.totals {
        None => format!("{present} reaches this barrier without {absent}"),
        Some([more, fewer]) => format!(
            "only part of the workgroup reaches this barrier: {present} meets {} in all, and {absent} meets {}",
            count(more, "barrier"),
            number(fewer)
        ),
    };
    names.places.point(Diagnostic::warning(Code::DivergentBarrier, message), site_of(barrier.site)).help(
        "Every work-item must meet the same barriers. Move this one out of the condition, and let no \
         work-item return before it.",
    )
}
