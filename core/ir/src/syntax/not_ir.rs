//! Names the cause when a text fails to parse because it is not IR, or is IR still in a wrapper.

use crate::error::{ErrorKind, InputError};
use crate::source::{Source, Span};

const FROM_HIP: &str = "make its IR and its assembly, and open them together with it: `for form in -emit-llvm ''; do hipcc --offload-arch=gfx942 --cuda-device-only -O3 -g -S $form kernel.hip; done`";
const FROM_OPENCL: &str = "make its IR and its assembly, and open them together with it: `for form in -emit-llvm ''; do clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -O3 -g -S $form kernel.cl; done`; without ROCm add `-nogpulib`, and barriers and atomics then stay unknown calls";
const FROM_TRITON: &str = "launch the kernel with a cache beside it, and open the folder that holds both: `TRITON_CACHE_DIR=cache python kernel.py`";
const FROM_BUNDLE: &str =
    "keep only the part for `amdgcn`, or compile with `--cuda-device-only --no-gpu-bundle-output`";

/// A kind of text, the marks that give it away, and what to do.
struct Sign {
    marks: &'static [&'static str],
    what: &'static str,
    help: &'static str,
}

const OFFLOAD_BUNDLE: Sign = Sign {
    marks: &["__CLANG_OFFLOAD_BUNDLE__"],
    what: "this is clang's offload bundle, which holds several modules",
    help: FROM_BUNDLE,
};

/// Wrappers, known by the line at which parsing failed.
const WRAPPERS: [Sign; 3] = [
    Sign {
        marks: &["\u{1b}["],
        what: "this line holds a terminal's colour codes",
        help: "write the IR to a file with `-o`, or turn colours off",
    },
    Sign {
        marks: &["```", "~~~"],
        what: "this line is a Markdown fence",
        help: "remove the fences, and any prose, around the IR",
    },
    Sign {
        marks: &[
            "*** IR Dump",
            ": error: ",
            ": warning: ",
            ": note: ",
            "remark: ",
            "clang version ",
            "warning generated",
            "warnings generated",
        ],
        what: "this line is from a compiler's log",
        help: "keep one whole module and nothing else; `-print-module-scope -filter-print-funcs=KERNEL` makes LLVM dump one",
    },
];

/// Other languages, known by a mark anywhere in a text that defines no IR function.
const LANGUAGES: [Sign; 6] = [
    Sign {
        marks: &["@triton.jit", "import triton"],
        what: "this is Triton source, not LLVM IR",
        help: FROM_TRITON,
    },
    Sign {
        marks: &["tt.func", "ttg.", "llvm.func", "gpu.func"],
        what: "this is MLIR, not LLVM IR",
        help: FROM_TRITON,
    },
    Sign {
        marks: &["__global__", "__shared__", "__device__", "hip_runtime"],
        what: "this is HIP source, not LLVM IR",
        help: FROM_HIP,
    },
    Sign {
        marks: &["kernel void", "get_global_id", "get_local_id"],
        what: "this is OpenCL source, not LLVM IR",
        help: FROM_OPENCL,
    },
    Sign {
        marks: &[".amdgcn_target", "s_endpgm"],
        what: "this is GPU assembly, not LLVM IR",
        help: "compile the source again with `-S -emit-llvm`",
    },
    Sign { marks: &["#include"], what: "this is C or C++ source, not LLVM IR", help: FROM_HIP },
];

/// The error as it is or, if the text shows a likelier cause, that cause.
pub fn explain(source: &Source, error: Box<InputError>) -> Box<InputError> {
    if error.kind == ErrorKind::Limit {
        return error;
    }
    let text = source.text();
    let (before, after) = text.split_at(error.span.start as usize);
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = &text[line_start..before.len() + after.find('\n').unwrap_or(after.len())];
    let defines_function = text.lines().any(|line| line.trim_start().starts_with("define "));

    // A text bundle's marks are comments, so it fails only at the header of another module.
    let is_bundle = OFFLOAD_BUNDLE.is_in(if line.starts_with("target ") { text } else { line });
    let sign = is_bundle.then_some(&OFFLOAD_BUNDLE);
    let sign = sign.or_else(|| {
        WRAPPERS.iter().find(|sign| error.kind == ErrorKind::Syntax && sign.is_in(line))
    });
    let sign = sign.or_else(|| LANGUAGES.iter().find(|sign| !defines_function && sign.is_in(text)));
    match sign {
        Some(sign) => InputError::new(ErrorKind::NotIr, Span::at(line_start as u32), sign.what)
            .with_help(sign.help),
        None => error,
    }
}

impl Sign {
    fn is_in(&self, text: &str) -> bool {
        self.marks.iter().any(|mark| text.contains(mark))
    }
}
