//! The compare-and-swap loops that a user can do something about.

use ldscope_base::words::{code, count};

use crate::present::atomics::fixes::worded;
use crate::present::atomics::notes::note;
use crate::present::atomics::operation_name;
use crate::present::atomics::reason::reason;
use crate::report::builds::row::{Measure, Row};
use crate::report::model::{
    Atomic, AtomicKind, AtomicOutcome, Code, Diagnostic, ModuleReport, Note,
};

/// `rows` are those of one build, and `module` is the report on its IR.
pub fn diagnostics(rows: &[Row], module: Option<&ModuleReport>) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    // Compiled code has the last word on whether there is a loop.
    for row in rows.iter().filter(|row| row.value(Measure::CasLoops) > Some(0)) {
        let (symbol, gpu) = (&row.usage.name, row.usage.gpu());
        let defined = module.and_then(|module| {
            Some((module, module.kernels.iter().position(|it| it.name.symbol == *symbol)? as u32))
        });
        let found: Vec<_> = match defined.filter(|_| row.usage.atomic_counts.cas_loops > 0) {
            Some((module, kernel)) => {
                let reached = module.atomics.iter().filter(|it| it.kernels.contains(&kernel));
                reached.filter_map(|atomic| of_atomic(atomic, gpu)).collect()
            }
            None => vec![of_code(row)],
        };
        let file = row.build().and_then(|build| build.ir_file.clone());
        let about = |found: Diagnostic| Diagnostic { file: file.clone(), ..found.about(symbol) };
        all.extend(found.into_iter().map(|found| about(found).on_gpus(&[gpu])));
    }
    all
}

fn of_atomic(atomic: &Atomic, gpu: &str) -> Option<Diagnostic> {
    let (verdict, written) = (atomic.verdict(gpu), atomic.written.as_ref()?);
    if verdict.outcome != AtomicOutcome::CasLoop || atomic.fate.is_runtime {
        return None;
    }
    let mut found = if atomic.kind == AtomicKind::CmpxchgLoop {
        // A lock, or an update that no atomic does, has to stay a loop.
        let Some(Note::Replacement { builtin: Some(_), .. }) = verdict.note else { return None };
        Diagnostic::warning(Code::CasLoop, "this compare-and-swap loop does the work of one atomic")
    } else {
        let (operation, ty) = (code(operation_name(&atomic.spelling)), code(&atomic.value_type));
        let message = format!("this atomic {operation} of {ty} becomes a compare-and-swap loop");
        Diagnostic::warning(Code::CasLoop, message).help(reason(&verdict.reason, &[gpu]))
    };
    match verdict.fixes.first().map(|fix| worded(fix, written)) {
        Some(fix) => {
            found.help.push(fix.recipes.into_iter().next().unwrap_or(fix.title + "."));
            let promises = fix.promises.iter();
            found
                .help
                .extend(promises.map(|it| format!("That is a promise: {} {}", it.claim, it.risk)));
        }
        None => found.help.extend(verdict.note.as_ref().map(|it| note(it, written))),
    }
    Some(Diagnostic {
        source: atomic.at.source.clone(),
        ..found.at((atomic.at.line, atomic.column))
    })
}

fn of_code(row: &Row) -> Diagnostic {
    let loops = count(row.value(Measure::CasLoops).unwrap_or(0), "compare-and-swap loop");
    Diagnostic::warning(Code::CasLoop, format!("{} has {loops}", code(&row.display_name())))
        .help("Check its source, or the IR of this build, for the line, the cause and the fix.")
}
