//! Says what a fault rests on, and so whether it is an error.

use crate::report::model::{Diagnostic, Severity};
use crate::report::run::model::ShapeSource;
use crate::report::run::names::{Names, shape};
use ldscope_base::words::{code, list, number};
use ldscope_exec::arguments::ParameterKind;
use ldscope_exec::findings::{FaultKind, Finding};
use ldscope_exec::launch::{Grid, Input, Integers};
use ldscope_exec::plan::WaveSizes;
use ldscope_exec::search::Showing;

/// A finding that rests on a choice of ldscope's says which, and is no error. `made_up` has the
/// inputs that it is known to rest on, if it rests on anything made up.
pub fn hedge(mut found: Diagnostic, names: &Names, made_up: Option<&[Input]>) -> Diagnostic {
    let (mut choices, mut flags) = (Vec::new(), Vec::new());
    if names.plan.shapes.source_of(names.run.launch.shape) == ShapeSource::Guessed {
        choices.push("the guessed workgroup shape".to_owned());
    }
    if names.plan.wave_sizes == WaveSizes::Guessed {
        choices.push("the guessed wave size".to_owned());
    }
    for &input in made_up.unwrap_or_default() {
        let (choice, flag) = input_in_words(names, input);
        choices.push(choice);
        flags.push(flag);
    }
    if made_up == Some(&[]) {
        choices.push("made-up data".to_owned());
    }
    if choices.is_empty() {
        return found;
    }
    found.severity = Severity::Warning;
    found.message += &format!(" (rests on {})", list(&choices));
    match flags.is_empty() {
        true => found,
        false => found.help(format!("Give {} to confirm it or rule it out.", list(&flags))),
    }
}

/// With the flag that gives it.
fn input_in_words(names: &Names, input: Input) -> (String, String) {
    match input {
        Input::Grid => ("the made-up grid of one workgroup".into(), "`--workgroups`".into()),
        Input::LdsSize => ("the made-up size of launch-time LDS".into(), "`--dynamic-lds`".into()),
        Input::Argument(index) => {
            let (what, value) = match names.plan.arguments.parameters[index as usize].kind {
                ParameterKind::Buffer | ParameterKind::Other => ("contents", "@FILE"),
                _ => ("value", "VALUE"),
            };
            (
                format!("the made-up {what} of {}", names.argument(index)),
                format!("`--arg {index}={value}`"),
            )
        }
    }
}

/// For a fault of a search, which names the launch that shows it.
pub fn by_showing(
    mut found: Diagnostic,
    names: &Names,
    finding: &Finding,
    showing: Showing,
) -> Diagnostic {
    let (launch, plan) = (&names.run.launch, names.plan);
    let (numbers, data): (Vec<Input>, Vec<Input>) =
        finding.rests_on.iter().partition(|it| launch.trusted.contains(it));
    let numbers = numbers.into_iter().filter_map(|input| match input {
        Input::Argument(index)
            if plan.arguments.parameters[index as usize].kind.may_be_integer() =>
        {
            Some(index)
        }
        _ => None,
    });
    let named = |index: u32| {
        let name = plan.arguments.parameters[index as usize].name.as_deref();
        name.map_or_else(|| format!("argument {index}"), code)
    };
    let mut numbers: Vec<_> = numbers.collect();
    if numbers.is_empty() && launch.integers != Integers::default() {
        numbers = plan
            .arguments
            .made_up()
            .filter(|it| it.1.kind.may_be_integer())
            .map(|it| it.0)
            .collect();
    }
    let (severity, condition) = match showing {
        Showing::Always => (Severity::Error, None),
        Showing::Sometimes => {
            let value = |&index: &u32| format!("{} = {}", named(index), names.integer(index));
            let values = (!numbers.is_empty())
                .then(|| format!("with {}", list(&Vec::from_iter(numbers.iter().map(value)))));
            let group = launch.grid.and_then(|it| it.only).filter(|it| *it != [0; 3]);
            let parts = [values, group.map(|it| format!("in workgroup {}", it[0]))];
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            (
                Severity::Warning,
                Some(if parts.is_empty() {
                    "in some launches only".into()
                } else {
                    parts.join(", ")
                }),
            )
        }
        Showing::Above(most) => {
            let subject = if numbers.is_empty() {
                "the integers".into()
            } else {
                list(&Vec::from_iter(numbers.into_iter().map(named)))
            };
            (Severity::Note, Some(format!("sound for {subject} up to {}", number(most))))
        }
        Showing::OnMadeUpData => {
            let choices: Vec<_> = data.into_iter().map(|it| input_in_words(names, it).0).collect();
            (
                Severity::Note,
                Some(format!(
                    "rests on {}",
                    if choices.is_empty() { "made-up data".into() } else { list(&choices) }
                )),
            )
        }
    };
    // A bound that someone wrote is a launch that the kernel must bear, but it may fill less of an array.
    let depends_on_size = matches!(finding.fault.kind(), FaultKind::Overrun | FaultKind::Unwritten);
    let is_in_doubt =
        plan.shapes.hints.bound_is_default || plan.shapes.candidates.len() > 1 || depends_on_size;
    let guess = match (plan.shapes.source_of(launch.shape), plan.wave_sizes) {
        (ShapeSource::Guessed, _) if is_in_doubt => {
            Some(format!("in a guessed workgroup of {}", shape(launch.shape)))
        }
        (_, WaveSizes::Guessed) => Some("rests on the guessed wave size".into()),
        _ => None,
    };
    found.severity = found.severity.max(severity).max(if guess.is_some() {
        Severity::Warning
    } else {
        Severity::Error
    });
    let conditions: Vec<_> = [condition, guess].into_iter().flatten().collect();
    if !conditions.is_empty() {
        found.message += &format!(" ({})", conditions.join("; "));
    }
    Diagnostic { repeat: flags(names), ..found }
}

/// Those with which `ldscope run` makes the same launch.
fn flags(names: &Names) -> Vec<String> {
    let (launch, mut flags) = (&names.run.launch, Vec::new());
    if names.plan.shapes.source_of(names.run.launch.shape) == ShapeSource::Guessed {
        flags.extend(["--workgroup-size".into(), shape(launch.shape)]);
    }
    for (index, parameter) in names.plan.arguments.made_up().filter(|it| it.1.kind.may_be_integer())
    {
        let name =
            parameter.name.clone().filter(|it| names.plan.arguments.position(it) == Some(index));
        flags.extend([
            "--arg".into(),
            format!("{}={}", name.unwrap_or(index.to_string()), names.integer(index)),
        ]);
    }
    let Grid { size, only } = launch.grid.unwrap_or(Grid::ONE);
    flags.extend(["--grid".into(), shape(size)]);
    if let Some([x, y, z]) = only.filter(|_| size != [1; 3]) {
        flags.extend([
            "--workgroup".into(),
            if y + z == 0 { x.to_string() } else { format!("{x},{y},{z}") },
        ]);
    }
    flags
}
