//! Describes what a kernel was given.

use super::model::{RunArgument, RunLaunch};
use ldscope_base::words::bytes;
use ldscope_exec::arguments::{Parameter, ParameterKind};
use ldscope_exec::findings::RunFindings;
use ldscope_exec::launch::Grid;
use ldscope_exec::options::Argument;
use ldscope_exec::plan::Language;

pub fn describe(RunFindings { plan, variants }: &RunFindings) -> RunLaunch {
    let launch = &variants[0].launch;
    let argument = |(parameter, index): (&Parameter, u32)| {
        let given = plan.arguments.given[index as usize];
        RunArgument {
            index,
            name: parameter.name.clone(),
            ty: parameter.ty.clone(),
            value: value(parameter.kind, given, launch.default_integer()),
            given: given.is_some(),
            takes_number: !matches!(parameter.kind, ParameterKind::Buffer | ParameterKind::Other),
        }
    };
    RunLaunch {
        workgroup: launch.shape,
        shape_source: plan.shapes.source_of(launch.shape),
        workgroups: launch.grid.map_or(1, Grid::count),
        dynamic_lds: launch.frame.dynamic_bytes.map(u64::from),
        dynamic_lds_is_made_up: launch.frame.dynamic_is_made_up,
        is_tritons: plan.language == Language::Triton,
        arguments: plan.arguments.parameters.iter().zip(0..).map(argument).collect(),
        steps: variants.iter().map(|it| it.steps).max().unwrap_or(0),
    }
}

fn value(kind: ParameterKind, given: Option<&Argument>, default_integer: u64) -> String {
    match (given, kind) {
        (Some(Argument::Number(size)), ParameterKind::Lds) => format!("{size} bytes of LDS"),
        (Some(Argument::Number(text)), _) => text.clone(),
        (Some(Argument::Bytes(given)), _) => bytes(given.len() as u64),
        (_, ParameterKind::Lds) => "a share of launch-time LDS".into(),
        (_, ParameterKind::Buffer) => "a buffer of small numbers".into(),
        (_, ParameterKind::Int(9..) | ParameterKind::Bits(32..)) => default_integer.to_string(),
        (_, ParameterKind::Int(_) | ParameterKind::Bits(_) | ParameterKind::Float(_)) => "1".into(),
        (_, ParameterKind::Other) => {
            format!("integers of {default_integer}, floats of 1, and buffers")
        }
    }
}
