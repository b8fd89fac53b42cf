//! Why an input is refused: it cannot be read, or one of LLVM's passes would stop on it.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::{Places, position};
use ldscope_base::limits::{
    MAX_CALL_GRAPH_STEPS, MAX_INLINED_LINES, MAX_NESTING, MAX_SANITIZED_ACCESSES, MAX_TABLE_ENTRIES,
};
use ldscope_base::words::{number, short_list};
use ldscope_ir::error::{ErrorKind, InputError};
use ldscope_ir::source::{Source, Span};
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::options::OptionError;
use ldscope_llc::passes::Refusal;

const KERNELS_SHOWN: usize = 3;

pub fn options_error(error: &OptionError) -> Diagnostic {
    Diagnostic::error(Code::InvalidOption, error.to_string())
}

pub fn unknown_gpu(source: &Source, problem: String, span: Span) -> Diagnostic {
    Diagnostic::warning(Code::UnknownGpu, problem).at(position(source, span)).help(
        "The report is for other GPUs. Choose the GPU (`--gpu`) or the version of LLVM (`--llvm`).",
    )
}

pub fn input_error(source: &Source, error: &InputError) -> Diagnostic {
    let code = match error.kind {
        ErrorKind::Syntax => Code::Syntax,
        ErrorKind::UndefinedName | ErrorKind::TypeMismatch | ErrorKind::Invalid => Code::InvalidIr,
        ErrorKind::Limit => Code::LimitExceeded,
        ErrorKind::NotIr => Code::NotIr,
        ErrorKind::OtherTarget => Code::WrongTarget,
    };
    let help = error.help.iter().cloned().collect();
    Diagnostic { help, ..Diagnostic::error(code, &error.message).at(position(source, error.span)) }
}

pub fn refusal(module: &Module, refusal: &Refusal) -> Diagnostic {
    refusal_among(&Places::new(module), refusal)
}

/// [`refusal`], for a caller that has already demangled names.
pub fn refusal_among(places: &Places, refusal: &Refusal) -> Diagnostic {
    let invalid = |message: String| Diagnostic::error(Code::InvalidIr, message);
    let (error, at) = match *refusal {
        Refusal::Atomic(atomic) => {
            return crate::report::atomics::refused(&places.module.source, atomic);
        }
        Refusal::HalfLowered { placed, unplaced } => {
            (half_lowered(places, placed, unplaced), unplaced)
        }
        Refusal::SharedVariable { variable, ref kernels } => {
            (shared_variable(places, variable, kernels), variable)
        }
        Refusal::UnnamedKernel { kernel, variable } => {
            let message = format!(
                "a kernel without a name cannot use LDS, but this one reaches {}",
                places.code(variable)
            );
            (invalid(message).help("Name the kernel: LLVM finds its frame by that name."), kernel)
        }
        Refusal::OldCodeObject { kernel, variable, version } => {
            let message = format!(
                "AddressSanitizer needs the launch-time size of {}, which code object version {version} does not pass to {}",
                places.code(variable),
                places.code(kernel),
            );
            (invalid(message).help("Compile with `-mcode-object-version=5` or later."), variable)
        }
        Refusal::FrameOverflow { kernel } => {
            let name = places.code(kernel);
            let message = format!("{name} needs 4 GiB of LDS or more, far more than any GPU has");
            let error = Diagnostic::error(Code::LdsOverLimit, message);
            (error.help("Check the sizes of the arrays that it reaches."), kernel)
        }
        Refusal::TooDeep { variable } => {
            let message = format!(
                "in a kernel's frame, the type of {} would be nested more deeply than the limit of {MAX_NESTING} levels",
                places.code(variable)
            );
            (Diagnostic::error(Code::LimitExceeded, message), variable)
        }
        Refusal::TooManyTableEntries { kernel } => {
            (past_limit("pairs of a kernel and an LDS variable", MAX_TABLE_ENTRIES), kernel)
        }
        Refusal::TooManyCalls { kernel } => {
            (past_limit("calls to follow from its kernels", MAX_CALL_GRAPH_STEPS), kernel)
        }
        Refusal::Misdeclared { global } => {
            let name = places.code(global);
            let message = format!("lowering calls {name}, but this is not that function's type");
            (invalid(message).help("Delete this declaration; LLVM adds the right one."), global)
        }
        Refusal::TooMuchInlining { function } => {
            (past_limit("lines to copy for `alwaysinline` calls", MAX_INLINED_LINES), function)
        }
        Refusal::TooManyAccesses { function } => (
            past_limit("memory accesses in the functions to sanitize", MAX_SANITIZED_ACCESSES),
            function,
        ),
    };
    places.point(error, at)
}

fn half_lowered(places: &Places, placed: GlobalId, unplaced: GlobalId) -> Diagnostic {
    let (old, new) = (places.code(placed), places.code(unplaced));
    let message = format!(
        "{new} has no address yet but {old} has one, and LLVM cannot lower a module's LDS in two goes"
    );
    Diagnostic::error(Code::LdsHalfLowered, message)
        .related(places.line(placed), format!("{old} has `!absolute_symbol`, as after lowering"))
        .help("Link the modules before LDS lowering runs on any of them, or compile them to separate code objects.")
}

fn shared_variable(places: &Places, variable: GlobalId, kernels: &[GlobalId]) -> Diagnostic {
    let names =
        short_list(kernels.iter().map(|&kernel| places.code(kernel)), kernels.len(), KERNELS_SHOWN);
    let message = format!(
        "{names} reach {} through calls, but the `kernel` strategy allows only one kernel to do so",
        places.code(variable),
    );
    Diagnostic::error(Code::StrategyImpossible, message)
        .help("Use `hybrid` or `table`, or inline the functions that use the variable.")
}

fn past_limit(what: &str, limit: u64) -> Diagnostic {
    let message =
        format!("the module has more than {} {what}, which is ldscope's limit", number(limit));
    Diagnostic::error(Code::LimitExceeded, message).help("Compile fewer kernels in one file.")
}
