//! Words what a run had to guess.

use super::model::ShapeSource;
use super::names::{Names, shape};
use super::setup::Setup;
use crate::report::model::{Code, Diagnostic};
use ldscope_base::words::bytes;
use ldscope_exec::Buffer;
use ldscope_exec::launch::Launch;

pub fn about_shape(names: &Names, setup: &Setup, has_faults: bool) -> Option<Diagnostic> {
    let (used, likeliest, dimensions) = (names.launch.shape, setup.shapes[0], setup.dimensions);
    let most = setup.declared.declared_size.map_or(u32::MAX, |range| range.1);
    let found = match setup.shape_source {
        ShapeSource::Given if names.launch.items() > most => {
            let message = format!(
                "a workgroup of {} is more than the {most} that the kernel is compiled for, so the runtime would refuse this launch",
                shape(used)
            );
            Diagnostic::warning(Code::LaunchOverDeclaredSize, message)
        }
        ShapeSource::Guessed => {
            let mut message =
                format!("the IR does not fix the workgroup's shape, so {} is a guess", shape(used));
            if used != likeliest {
                message += &format!(
                    "; in a workgroup of {}, the kernel overruns an array or reads unwritten LDS",
                    shape(likeliest)
                );
            }
            Diagnostic::warning(Code::RunAssumption, message)
                .help("Give the real shape, as in `--workgroup-size 32x8`.")
        }
        ShapeSource::Given if has_faults && dimensions > 1 && used[1..] == [1, 1] => {
            let message = format!(
                "the workgroup ran as one row of {}, though the kernel reads the work-item's y or z",
                used[0]
            );
            Diagnostic::note(Code::RunAssumption, message)
                .help("If it is launched in two dimensions, say so, as in `--workgroup-size 32x8`.")
        }
        _ => return None,
    };
    Some(names.places.point(found, names.launch.kernel))
}

pub fn about_wave_size(names: &Names) -> Diagnostic {
    let message = format!(
        "Triton writes its IR for one wave size, and that this kernel's is {} is a guess",
        names.launch.wave_size
    );
    let found = Diagnostic::warning(Code::RunAssumption, message);
    names
        .places
        .point(found, names.launch.kernel)
        .help("Choose the GPU that it was compiled for (`--gpu`), or give its whole cache folder.")
}

pub fn about_buffers(saved: &[u32], buffers: &[Buffer]) -> impl Iterator<Item = Diagnostic> {
    saved.iter().zip(buffers).filter(|(_, buffer)| buffer.unknown > 0).map(|(index, buffer)| {
        let unknown = bytes(buffer.unknown as u64);
        let message = format!(
            "in argument {index}'s saved buffer, {unknown} rest on values that ldscope does not \
             compute, and mean nothing"
        );
        Diagnostic::warning(Code::RunAssumption, message)
    })
}

pub fn about_integers(names: &Names) -> Diagnostic {
    let usual = Launch { smaller_integer: None, ..*names.launch }.default_integer();
    let message = format!(
        "made-up integer arguments are {}, since with {usual} the kernel does not reach its end",
        names.launch.default_integer()
    );
    names
        .places
        .point(Diagnostic::note(Code::RunAssumption, message), names.launch.kernel)
        .help("Give the real arguments (`--arg`).")
}
