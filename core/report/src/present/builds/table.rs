//! The table of all kernels: a row for each kernel and target.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::present::compiled::target;
use crate::present::document::{Cell, Column, Document, Table, Tone};
use crate::present::figures::{advice, limit, marked};
use crate::report::builds::query::SortKey;
use crate::report::builds::row::{Measure, Row};
use ldscope_base::words::{code, number};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelTable {
    pub table: Table,
    /// For each column, what sorts by it.
    pub sort_keys: Vec<Option<SortKey>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Sortable(SortKey),
    TritonOptions,
    Workgroup,
    Limit,
    Advice,
}

const fn figure(measure: Measure) -> Field {
    Field::Sortable(SortKey::Figure(measure))
}

const FIELDS: [Field; 21] = [
    Field::Sortable(SortKey::Kernel),
    Field::Sortable(SortKey::Build),
    Field::Sortable(SortKey::Gpu),
    figure(Measure::Faults),
    figure(Measure::Conflicts),
    figure(Measure::Warps),
    figure(Measure::Stages),
    Field::TritonOptions,
    Field::Workgroup,
    figure(Measure::Occupancy),
    Field::Limit,
    figure(Measure::Lds),
    figure(Measure::Vgprs),
    figure(Measure::Agprs),
    figure(Measure::Sgprs),
    figure(Measure::Scratch),
    figure(Measure::Spills),
    figure(Measure::Atomics),
    figure(Measure::CasLoops),
    figure(Measure::CacheOperations),
    Field::Advice,
];

/// The rows in their order. Columns with nothing to say are left out, unless they are `wanted`.
pub fn table(rows: &[Row], wanted: &[SortKey]) -> KernelTable {
    let telling = &telling_options(rows);
    let is_shown = |&field: &Field| match field {
        Field::Sortable(key) if wanted.contains(&key) => true,
        Field::Sortable(SortKey::Figure(Measure::Atomics | Measure::CacheOperations)) => false,
        Field::Sortable(SortKey::Figure(measure @ (Measure::Agprs | Measure::CasLoops))) => {
            rows.iter().any(|row| row.value(measure) > Some(0))
        }
        Field::Sortable(SortKey::Figure(measure)) => {
            rows.iter().any(|row| row.figure(measure).is_some())
        }
        _ => rows.iter().any(|row| !field.cell(row, telling).text.is_empty()),
    };
    let fields: Vec<_> = FIELDS.into_iter().filter(is_shown).collect();
    let cells = |row| fields.iter().map(|field| field.cell(row, telling)).collect();
    let sort_key = |field: &Field| match field {
        Field::Sortable(key) => Some(*key),
        _ => None,
    };
    KernelTable {
        table: Table {
            columns: fields.iter().map(|field| field.column()).collect(),
            rows: rows.iter().map(cells).collect(),
        },
        sort_keys: fields.iter().map(sort_key).collect(),
    }
}

/// Triton's options in which the configurations of one kernel for one GPU differ, with those two.
type Telling<'a> = FxHashSet<(&'a str, &'a str, &'a str)>;

fn telling_options<'a>(rows: &[Row<'a>]) -> Telling<'a> {
    let (mut first, mut telling) = (FxHashMap::default(), Telling::default());
    for launch in rows.iter().filter_map(|row| row.build()?.triton.as_ref()) {
        for (name, value) in &launch.options {
            let key = (&*launch.kernel, &*launch.gpu, &**name);
            if *first.entry(key).or_insert(value) != value {
                telling.insert(key);
            }
        }
    }
    telling
}

impl Field {
    fn column(self) -> Column {
        let (title, is_numeric) = match self {
            Self::Sortable(SortKey::Kernel) => ("Kernel", false),
            Self::Sortable(SortKey::Build) => ("Build", false),
            Self::Sortable(SortKey::Gpu) => ("GPU", false),
            Self::Sortable(SortKey::Figure(measure)) => (title(measure), true),
            Self::TritonOptions => ("Options", false),
            Self::Workgroup => ("Size", true),
            Self::Limit => ("Limited by", false),
            Self::Advice => ("For more waves", false),
        };
        let may_stand_apart = matches!(
            self,
            Self::Sortable(SortKey::Kernel | SortKey::Build) | Self::TritonOptions | Self::Advice
        );
        Column { title: title.to_owned(), is_numeric, may_stand_apart }
    }

    fn cell(self, row: &Row, telling: &Telling) -> Cell {
        let usage = row.usage;
        match self {
            Self::Sortable(SortKey::Kernel) => code(&row.display_name()).into(),
            Self::Sortable(SortKey::Build) => {
                row.build_among_others().map(code).unwrap_or_default().into()
            }
            Self::Sortable(SortKey::Gpu) => target(row.target()).into(),
            Self::Sortable(SortKey::Figure(measure)) => figure_cell(row, measure),
            Self::TritonOptions => {
                let launch = row.build().and_then(|build| build.triton.as_ref());
                let options = launch.iter().flat_map(|it| {
                    it.options
                        .iter()
                        .filter(|option| telling.contains(&(&*it.kernel, &*it.gpu, &**option.0)))
                });
                let options: Vec<_> =
                    options.map(|(name, value)| code(&format!("{name}={value}"))).collect();
                options.join(" ").into()
            }
            Self::Workgroup if row.figure(Measure::Warps).is_some() => Cell::default(),
            Self::Workgroup => number(usage.residency.max_workgroup_size).into(),
            Self::Limit if !usage.fits => Cell::toned("DOES NOT FIT", Tone::Error),
            Self::Limit if !usage.can_launch() => Cell::toned("CANNOT LAUNCH", Tone::Error),
            Self::Limit => limit(usage).unwrap_or_default().into(),
            Self::Advice if !row.is_settled(Measure::Occupancy) || !usage.can_launch() => {
                Cell::default()
            }
            Self::Advice => advice(usage).unwrap_or_default().into(),
        }
    }
}

fn figure_cell(row: &Row, measure: Measure) -> Cell {
    match row.figure(measure) {
        _ if measure == Measure::Occupancy && !row.usage.can_launch() => {
            Cell::toned("-", Tone::Error)
        }
        None if measure.is_optional() => Cell::default(),
        None => Cell::toned("?", Tone::Unsure),
        Some(figure) => {
            let tone = match measure {
                Measure::Spills | Measure::CasLoops | Measure::Faults if figure.value > 0 => {
                    Tone::Warning
                }
                _ if figure.standing.is_certain() => Tone::Plain,
                _ => Tone::Unsure,
            };
            Cell::toned(marked(figure.value, figure.standing), tone)
        }
    }
}

pub(super) fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::Warps => "Warps",
        Measure::Stages => "Stages",
        Measure::Occupancy => "Waves",
        Measure::Lds => "LDS",
        Measure::Vgprs => "VGPRs",
        Measure::Agprs => "AGPRs",
        Measure::Sgprs => "SGPRs",
        Measure::Scratch => "Scratch",
        Measure::Spills => "Spills",
        Measure::Atomics => "Atomics",
        Measure::CasLoops => "CAS loops",
        Measure::CacheOperations => "Cache ops",
        Measure::Faults => "Faults",
        Measure::Conflicts => "Conflicts %",
    }
}

pub fn legend(document: &mut Document, rows: &[Row]) {
    let any = |holds: fn(&Row) -> bool| rows.iter().any(holds);
    let sentences = [
        (
            true,
            "Waves are per SIMD, in whole workgroups. LDS is in bytes, with what the launch adds.",
        ),
        (
            any(|row| row.figure(Measure::Warps).is_none()),
            "Size is the largest workgroup that the kernel allows.",
        ),
        (
            any(|row| row.usage.compiled.is_some()),
            "Scratch is in bytes for each work-item. Spills count vector and scalar registers.",
        ),
        (
            any(|row| row.value(Measure::Agprs) > Some(0)),
            "From gfx90a on, VGPRs include the AGPRs.",
        ),
        (
            any(|row| row.usage.ran.is_some()),
            "Conflicts are the share of LDS cycles that bank conflicts take. ",
        ),
        (
            any(|row| row.namesakes > 0),
            "#2 marks a second copy of a kernel whose figures differ: from another source file, or a stale one.",
        ),
    ];
    let sentences: Vec<_> =
        sentences.iter().filter(|(applies, _)| *applies).map(|it| it.1).collect();
    document.bullet(0, sentences.join(" "));
    if any(|row| row.may_hide_launch_lds()) {
        document.bullet(0, "Compiled code does not always record that a launch adds LDS. Where it is silent, the figures assume none; `--dynamic-lds` adds some.");
    }
}
