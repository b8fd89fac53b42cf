//! Words what a run had to guess, and what it could not check or save.

use super::model::ShapeSource;
use super::names::{Names, shape};
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_base::words::bytes;
use ldscope_exec::launch::{Launch, SavedBuffer};
use ldscope_exec::plan::WaveSizes;

pub fn diagnostics(names: &Names, buffers: &[SavedBuffer], has_faults: bool) -> Vec<Diagnostic> {
    let on_kernel = [about_shape(names, has_faults), about_wave_size(names), about_integers(names)];
    let mut found: Vec<_> =
        on_kernel.into_iter().flatten().map(|it| names.point(it, None)).collect();
    found.extend(names.run.unbounded_access().map(|site| {
        let message = "this pointer has been an integer, so such accesses are checked against all of LDS, and not against their variable";
        names.point(Diagnostic::note(Code::RunAssumption, message), site)
    }));
    for (&index, buffer) in names.plan.options.save.iter().zip(buffers) {
        found.extend(about_buffer(index, buffer));
    }
    found
}

fn about_shape(names: &Names, has_faults: bool) -> Option<Diagnostic> {
    let (launch, shapes) = (&names.run.launch, &names.plan.shapes);
    let (used, likeliest) = (launch.shape, shapes.candidates[0]);
    let most = names.plan.declared.declared_size.map_or(u32::MAX, |range| range.1);
    Some(match shapes.source_of(used) {
        ShapeSource::Given if launch.items() > most => {
            let message = format!(
                "a workgroup of {} is more than the {most} that the kernel is compiled for, so the runtime would refuse this launch",
                shape(used)
            );
            Diagnostic::warning(Code::LaunchOverDeclaredSize, message)
        }
        ShapeSource::Guessed => {
            let mut message = format!(
                "the kernel does not fix the workgroup's shape, so {} is a guess",
                shape(used)
            );
            if used != likeliest {
                message += &format!(
                    "; it fits the arrays better than {}, in which the kernel overruns one or reads unwritten LDS",
                    shape(likeliest)
                );
            } else if !shapes.hints.bound_is_default {
                message += ", from its launch bound";
            }
            // In a search, each fault says for itself whether the guess matters.
            let severity = if names.run.is_searched { Severity::Note } else { Severity::Warning };
            Diagnostic::new(Code::RunAssumption, severity, message)
                .help("Give the real shape, as in `--workgroup-size 32x8`.")
        }
        ShapeSource::Given if has_faults && shapes.hints.dimensions > 1 && used[1..] == [1, 1] => {
            let message = format!(
                "the workgroup ran as one row of {}, though the kernel reads the work-item's y or z",
                used[0]
            );
            Diagnostic::note(Code::RunAssumption, message)
                .help("If it is launched in two dimensions, say so, as in `--workgroup-size 32x8`.")
        }
        _ => return None,
    })
}

fn about_wave_size(names: &Names) -> Option<Diagnostic> {
    let size =
        Some(names.run.launch.wave_size).filter(|_| names.plan.wave_sizes == WaveSizes::Guessed)?;
    let message = format!(
        "Triton writes its IR for one wave size, and that this kernel's is {size} is a guess"
    );
    let help = "Choose the GPU that it was compiled for (`--gpu`), or give its whole cache folder.";
    Some(Diagnostic::warning(Code::RunAssumption, message).help(help))
}

fn about_integers(names: &Names) -> Option<Diagnostic> {
    let smaller = names.run.launch.integers.all.filter(|_| !names.run.is_searched)?;
    let usual = Launch { integers: Default::default(), ..names.run.launch }.default_integer();
    let message = format!(
        "made-up integer arguments are {smaller}, since with {usual} the kernel does not reach its end"
    );
    Some(Diagnostic::note(Code::RunAssumption, message).help("Give the real arguments (`--arg`)."))
}

fn about_buffer(index: u32, buffer: &SavedBuffer) -> impl Iterator<Item = Diagnostic> {
    let unknown = (buffer.unknown > 0).then(|| {
        let unknown = bytes(buffer.unknown as u64);
        format!(
            "argument {index}'s saved buffer has zeros for {unknown} that ldscope does not compute"
        )
    });
    let left_out = (buffer.left_out > 0).then(|| {
        format!(
            "argument {index}'s saved buffer lacks {} that the kernel wrote before its start, or past the limit of {} MiB",
            bytes(buffer.left_out),
            MAX_RUN_WRITTEN_BYTES >> 20
        )
    });
    [unknown, left_out].into_iter().flatten().map(|it| Diagnostic::warning(Code::RunAssumption, it))
}
