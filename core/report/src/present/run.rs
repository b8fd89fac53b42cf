//! A run's answer, and what it was given.

use super::banks;
use super::document::Document;
use crate::report::model::{Code, Diagnostic, Severity};
use crate::report::run::model::{RunArgument, RunLaunch, RunReport, ShapeSource};
use crate::report::run::names::shape;
use ldscope_base::words::{bytes, code, count, group, list};

pub(super) const FAULTS: [(Code, &str); 5] = [
    (Code::LdsRace, "race"),
    (Code::LdsOutOfBounds, "overrun"),
    (Code::LdsUninitializedRead, "uninitialized read"),
    (Code::DivergentBarrier, "divergent barrier"),
    (Code::BarrierWithoutFence, "unfenced barrier"),
];

/// The faults in one sentence, which says if the run is incomplete or its shape a guess.
pub fn headline(report: &RunReport) -> String {
    let Some(launch) = &report.launch else {
        return "Nothing ran.".into();
    };
    let mut faults = Vec::new();
    for (code, noun) in FAULTS {
        let found = report.diagnostics.iter().filter(|it| it.code == code);
        let may_be_error = matches!(code, Code::LdsRace | Code::LdsOutOfBounds);
        let by_doubt = group(found.map(|it| (may_be_error && it.severity != Severity::Error, ())));
        for (is_doubtful, all) in by_doubt {
            faults.push(count(
                all.len() as u64,
                &format!("{}{noun}", if is_doubtful { "possible " } else { "" }),
            ));
        }
    }
    let guess = match launch.shape_source {
        ShapeSource::Guessed => format!(", in a guessed workgroup of {}", shape(launch.workgroup)),
        _ => String::new(),
    };
    let stop = report.diagnostics.iter().find(|it| it.code == Code::RunIncomplete);
    match (stop, list(&faults)) {
        (Some(stop), faults) if faults.is_empty() => {
            format!("Incomplete: the run ends {}{guess}, so the rest is unchecked.", at(stop))
        }
        (Some(stop), faults) => {
            format!("Incomplete: {faults} before the run ends {}{guess}.", at(stop))
        }
        (None, faults) if !faults.is_empty() => format!("Found {faults}{guess}."),
        (None, _) => {
            let data =
                if launch.arguments.iter().all(|it| it.given) { "" } else { " on made-up data" };
            format!("No race, overrun or barrier fault in this run{data}{guess}.")
        }
    }
}

fn at(stop: &Diagnostic) -> String {
    stop.line.map_or("early".into(), |line| format!("at {}", super::place(line, &stop.source)))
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
    banks::details(document, &report.gpus);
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
        ShapeSource::Ir => "from the IR",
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
    if launch.arguments.iter().any(|it| !it.given) {
        text += " Other arguments (`--arg N=VALUE`) may take other paths.";
    }
    text
}
