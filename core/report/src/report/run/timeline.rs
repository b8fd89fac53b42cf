//! A run's copies, waits and barriers, as the few rows that explain a missing wait.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::faults::{shortfall, spell_wait};
use super::names::{CodeNames, Names};
use crate::report::model::Location;
use ldscope_base::words::capitalized;
use ldscope_exec::findings::{Fault, RunFindings};
use ldscope_sim::AccessKind;
use ldscope_sim::observe::MissingWait;
use ldscope_sim::observe::timeline::{self as recorded, Event, Happening};

const MOST_ROWS: usize = 14;
/// Around a fault, for the pattern that it stands in.
const ROWS_AROUND: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// The one whose steps these are.
    pub wave: u32,
    pub rows: Vec<TimelineRow>,
    pub flights: Vec<Flight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimelineRow {
    pub at: Location,
    pub kind: RowKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    Copy,
    Access,
    Wait,
    Barrier,
    /// The access that comes too early.
    Early,
}

/// Copies that are in flight together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// The row that starts them, and that at which they are known to be done. Either may lie outside the timeline.
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub is_let_down: bool,
}

/// Events that make one row.
struct Stretch {
    first: Event,
    positions: Range<usize>,
    is_early: bool,
}

impl Timeline {
    /// Around the worst missing wait or, without one, from the first copy. None if there is no copy.
    pub fn of(found: &RunFindings, code: &dyn CodeNames) -> Option<Self> {
        let missing = found.variants.iter().flat_map(|run| {
            run.findings.iter().filter_map(move |it| match it.fault {
                Fault::MissingWait(missing) => Some((it.showing, run, missing)),
                _ => None,
            })
        });
        let worst = missing.min_by_key(|it| (it.0, it.2.made_up, -shortfall(&it.2)));
        let (run, fault) = worst.map_or((&found.variants[0], None), |it| (it.1, Some(it.2)));
        let recorded = run.timeline(fault);
        // A picture without the fault would deny it.
        if fault.is_some() && recorded.early.is_none() {
            return None;
        }
        let (names, stretches) =
            (Names { code, plan: found.plan, run }, stretches(&recorded, fault));
        let shown = window(&stretches, &recorded)?;
        Some(Self {
            wave: recorded.wave,
            rows: stretches[shown.clone()].iter().map(|it| row(&names, it, fault)).collect(),
            flights: flights(&stretches, &recorded, shown),
        })
    }

    pub fn shows_fault(&self) -> bool {
        self.rows.iter().any(|row| row.kind == RowKind::Early)
    }
}

fn stretches(recorded: &recorded::Timeline, fault: Option<MissingWait>) -> Vec<Stretch> {
    let mut all = Vec::<Stretch>::new();
    let early = recorded.early.zip(fault).map(|(early, fault)| (early.at, fault));
    for position in 0..=recorded.events.len() {
        if let Some((_, MissingWait { user, is_own_wave, .. })) =
            early.filter(|it| it.0 == position)
        {
            let first = Event { site: user.site, what: Happening::Access(user.kind) };
            let positions = position..position + usize::from(is_own_wave);
            all.push(Stretch { first, positions, is_early: true });
            if is_own_wave {
                continue;
            }
        }
        let Some(&event) = recorded.events.get(position) else { break };
        let repeats = matches!(event.what, Happening::Copy { .. } | Happening::Access(_));
        match all.last_mut().filter(|it| repeats && it.first.what == event.what && !it.is_early) {
            Some(last) => last.positions.end += 1,
            None => all.push(Stretch {
                first: event,
                positions: position..position + 1,
                is_early: false,
            }),
        }
    }
    all
}

fn stretch_of(stretches: &[Stretch], position: usize) -> usize {
    stretches.partition_point(|it| it.positions.end <= position)
}

fn window(stretches: &[Stretch], recorded: &recorded::Timeline) -> Option<Range<usize>> {
    let first_copy =
        stretches.iter().position(|it| matches!(it.first.what, Happening::Copy { .. }))?;
    let Some((early, used)) = recorded.early.zip(stretches.iter().position(|it| it.is_early))
    else {
        return Some(first_copy..stretches.len().min(first_copy + MOST_ROWS));
    };
    let end = stretches.len().min(used + 1 + ROWS_AROUND);
    let start = stretch_of(stretches, early.copy).saturating_sub(ROWS_AROUND).max(first_copy);
    Some(start.max(end.saturating_sub(2 * MOST_ROWS))..end)
}

fn flights(
    stretches: &[Stretch],
    recorded: &recorded::Timeline,
    shown: Range<usize>,
) -> Vec<Flight> {
    let row = |stretch: usize| shown.contains(&stretch).then(|| stretch - shown.start);
    let flight = |(at, stretch): (usize, &Stretch)| {
        let Happening::Copy { done_at } = stretch.first.what else { return None };
        let end = done_at.map_or(usize::MAX, |position| stretch_of(stretches, position));
        let is_let_down = recorded.early.is_some_and(|it| stretch.positions.contains(&it.copy));
        (end >= shown.start).then(|| Flight { start: row(at), end: row(end), is_let_down })
    };
    let mut all: Vec<_> = stretches[..shown.end].iter().enumerate().filter_map(flight).collect();
    // Those from before the first row would only repeat each other.
    all.dedup_by(|later, earlier| {
        let is_alike = later.start.is_none() && later.end == earlier.end;
        earlier.is_let_down |= is_alike && later.is_let_down;
        is_alike
    });
    all
}

fn row(names: &Names, stretch: &Stretch, fault: Option<MissingWait>) -> TimelineRow {
    let (Event { site, what }, times) = (stretch.first, stretch.positions.len());
    let counted = |one: &str, many: &str| match times {
        0 | 1 => capitalized(one),
        _ => format!("{times} {many}"),
    };
    let (kind, text) = match (what, fault) {
        (Happening::Access(kind), Some(fault)) if stretch.is_early => {
            let verb = if kind == AccessKind::Read { "reads" } else { "writes" };
            let wave = fault.user.item / names.run.launch.wave_size;
            let element = names.element(fault.variable, fault.address);
            (RowKind::Early, format!("Wave {wave} {verb} {element} too early"))
        }
        (Happening::Copy { .. }, _) => (RowKind::Copy, counted("copy", "copies")),
        (Happening::Access(AccessKind::Read), _) => (RowKind::Access, counted("read", "reads")),
        (Happening::Access(_), _) => (RowKind::Access, counted("write", "writes")),
        (Happening::Barrier, _) => (RowKind::Barrier, "Barrier".into()),
        (Happening::Wait(counted, count), _) => {
            let spelled = spell_wait(names.plan.language, counted, count);
            (RowKind::Wait, format!("Wait for {spelled}"))
        }
    };
    let spot = names.code.spot(Some(site));
    TimelineRow {
        at: Location { line: spot.line, source: spot.in_header.or(spot.source) },
        kind,
        text,
    }
}
