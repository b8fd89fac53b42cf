//! A run's answer, and what it was given.

use super::banks;
use super::document::Document;
use crate::report::model::{Code, Diagnostic, Severity};
use crate::report::run::model::{Coverage, RunArgument, RunLaunch, RunReport, ShapeSource};
use crate::report::run::names::shape;
use ldscope_base::words::{bytes, code, count, group, list, number};

const FAULTS: [(Code, &str); 7] = [
    (Code::LdsRace, "race"),
    (Code::MissingWait, "missing wait"),
    (Code::LdsOutOfBounds, "overrun"),
    (Code::LdsUninitializedRead, "uninitialized read"),
    (Code::DivergentBarrier, "divergent barrier"),
    (Code::BarrierWithoutFence, "unfenced barrier"),
    (Code::BufferOutOfBounds, "overrun"),
];

pub(super) fn is_fault(found: &Diagnostic) -> bool {
    FAULTS.iter().any(|fault| fault.0 == found.code) || cannot_launch(found)
}

fn cannot_launch(found: &Diagnostic) -> bool {
    matches!(found.code, Code::LdsOverLimit | Code::WorkgroupCannotLaunch)
        && found.severity == Severity::Error
}

/// The verdict, and then how much of the kernel ran.
pub fn headline(report: &RunReport) -> String {
    let guess = report.launch.as_ref().filter(|it| it.shape_source == ShapeSource::Guessed);
    let guess = guess.map(|it| format!(", in a guessed workgroup of {}", shape(it.workgroup)));
    with_coverage(verdict(report, &guess.unwrap_or_default()), report)
}

pub(super) fn with_coverage(verdict: String, report: &RunReport) -> String {
    Vec::from_iter([verdict].into_iter().chain(coverage(report.coverage))).join(" ")
}

/// The faults in one sentence, which says if the run is incomplete. `guess` is a clause on its shape.
pub(super) fn verdict(report: &RunReport, guess: &str) -> String {
    let Some(launch) = &report.launch else {
        return "Nothing ran.".into();
    };
    let stop = report.diagnostics.iter().find(|it| it.code == Code::RunIncomplete);
    let verdict = match (stop, faults(report)) {
        (Some(stop), None) => {
            format!("Incomplete: the run ends {}{guess}, so the rest is unchecked.", at(stop))
        }
        (Some(stop), Some(faults)) => {
            format!("Incomplete: {faults} before the run ends {}{guess}.", at(stop))
        }
        (None, Some(faults)) => format!("Found {faults}{guess}."),
        (None, None) => {
            let data =
                if launch.arguments.iter().all(|it| it.given) { "" } else { " on made-up data" };
            format!(
                "No race, missing wait, overrun or barrier fault in LDS in this run{data}{guess}."
            )
        }
    };
    match report.diagnostics.iter().any(cannot_launch) {
        true => format!("The kernel cannot launch. {verdict}"),
        false => verdict,
    }
}

fn faults(report: &RunReport) -> Option<String> {
    let (mut in_lds, mut in_buffers) = (Vec::new(), Vec::new());
    for (code, noun) in FAULTS {
        let found = report.diagnostics.iter().filter(|it| it.code == code);
        let counts = if code == Code::BufferOutOfBounds { &mut in_buffers } else { &mut in_lds };
        for (is_sure, all) in group(found.map(|it| (it.severity == Severity::Error, ()))) {
            counts.push(count(
                all.len() as u64,
                &format!("{}{noun}", if is_sure { "" } else { "possible " }),
            ));
        }
    }
    // In machine code, a wait may be missing for a register.
    let may_be_register =
        |it: &Diagnostic| it.code == Code::MissingWait && it.instruction.is_some();
    let place = if report.diagnostics.iter().any(may_be_register) { "" } else { " in LDS" };
    let places = [(in_lds, place), (in_buffers, " of a given buffer")];
    let places = places.iter().filter(|it| !it.0.is_empty());
    let all: Vec<_> = places.map(|(counts, place)| format!("{}{place}", list(counts))).collect();
    (!all.is_empty()).then(|| all.join(", and "))
}

fn coverage(
    Coverage { accesses, accesses_run, barriers, barriers_run }: Coverage,
) -> Option<String> {
    let part = |ran: u32, all: u32, [one, many]: [&str; 2]| {
        (all > 0).then(|| {
            format!("{} of {} {}", number(ran), number(all), if all == 1 { one } else { many })
        })
    };
    let parts = [
        part(accesses_run, accesses, ["LDS access", "LDS accesses"]),
        part(barriers_run, barriers, ["barrier", "barriers"]),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("It ran {}.", list(&parts)))
}

fn at(stop: &Diagnostic) -> String {
    stop.line.map_or("early".into(), |line| {
        format!("at {}", crate::report::places::place(line, &stop.source))
    })
}

/// What comes before the diagnostics.
pub fn summary(document: &mut Document, report: &RunReport) {
    if report.launch.is_some() {
        document.heading(1, format!("Run of {}", code(&report.display_name)));
        document.bullet(0, headline(report));
        document.bullet(0, banks::headline(&report.gpus, report.complete));
    }
}

/// What comes after them.
pub fn details(document: &mut Document, report: &RunReport) {
    banks::details(document, report, true);
    if let Some(launch) = &report.launch {
        document.heading(2, "Launch");
        document.paragraph(launch_sentences(report, launch));
        let row = |it: &RunArgument| {
            let (name, origin) =
                (it.name.as_deref().map(code), if it.given { "given" } else { "made up" });
            vec![
                it.index.to_string(),
                name.unwrap_or_default(),
                code(&it.ty),
                it.value.clone(),
                origin.into(),
            ]
        };
        document.table(
            &[">Argument", "Name", "Type", "Value", "Origin"],
            launch.arguments.iter().map(row).collect(),
        );
    }
}

/// How the kernel was launched, apart from its arguments.
pub fn launch_sentences(report: &RunReport, launch: &RunLaunch) -> String {
    let source = match launch.shape_source {
        ShapeSource::Given => "as given",
        ShapeSource::Ir => "from the kernel",
        ShapeSource::Guessed => "a guess",
    };
    let by_wave_size = group(report.gpus.iter().map(|gpu| (gpu.wave_size, gpu.gpu.as_str())));
    let waves: Vec<_> =
        by_wave_size.iter().map(|(size, gpus)| format!("{size} on {}", list(gpus))).collect();
    let (groups, shape) = (count(launch.workgroups, "workgroup"), shape(launch.workgroup));
    let mut text =
        format!("{groups} of {shape} ({source}), in waves of {}.", waves.join(", and of "));
    match (launch.dynamic_lds, launch.dynamic_lds_is_made_up) {
        (Some(_), true) => {
            text += " Launch-time LDS has no given size (`--dynamic-lds`), so an overrun of it would go unseen."
        }
        (Some(size), false) => text += &format!(" Launch-time LDS is {}.", bytes(size)),
        (None, _) => {}
    }
    if launch.is_tritons && launch.dynamic_lds.is_some_and(|size| size > 0) {
        text += " Triton's buffers share it, so an overrun from one into the next shows only as a race.";
    }
    if launch.arguments.iter().any(|it| !it.given) {
        text += " Other arguments (`--arg N=VALUE`) may take other paths.";
    }
    text
}
