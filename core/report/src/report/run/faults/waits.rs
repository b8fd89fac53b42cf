//! Words a use of LDS or of a register while what fills it may be in flight, with the count that would be right.

use super::verb;
use crate::report::model::{Code, Diagnostic};
use crate::report::run::names::Names;
use ldscope_base::words::code;
use ldscope_exec::plan::Language;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::{EarlyUse, MissingWait};
use ldscope_sim::queues::{Counted, Queue, WeakWait};

/// Of the findings about one wait, that with the most needs the count that mends them all.
pub fn shortfall(missing: &MissingWait) -> i64 {
    let count = missing.wait.map_or(0, |wait| wait.count);
    i64::from(count) - missing.slack().map_or(-1, i64::from)
}

/// A wait as its author would write it.
pub fn spell_wait(language: Language, counted: Counted, count: u32) -> String {
    let name = match (counted, language) {
        (Counted::Groups, Language::Triton) => "wait_group",
        (Counted::Groups, _) => "wait_asyncmark",
        (Counted::Operations(Queue::Tensor), Language::Triton) => "async_wait",
        (Counted::Operations(Queue::Tensor), _) => "s_wait_tensorcnt",
        (Counted::Operations(Queue::Async), _) => "s_wait_asynccnt",
        (Counted::Operations(_), _) => "vmcnt",
    };
    format!("`{name}({count})`")
}

pub fn missing_wait(names: &Names, missing: &MissingWait) -> Diagnostic {
    let (MissingWait { copy, user, .. }, language) = (*missing, names.plan.language);
    let whose = if missing.is_own_wave { "its own wave's" } else { "another wave's" };
    let way = if copy.kind == AccessKind::Read { "out of" } else { "into" };
    let message = format!(
        "{} {} {} while {whose} copy {way} it may still be in flight",
        names.item(user.item),
        verb(user.kind),
        names.element(missing.variable, missing.address)
    );
    let found = names.point(Diagnostic::error(Code::MissingWait, message), user.site);
    let found =
        names.relate(found, copy.site, &format!("{} starts the copy here", names.item(copy.item)));
    let (found, counted) = match missing.wait {
        Some(WeakWait { site, counted, count, enough }) => {
            let written = spell_wait(language, counted, count);
            let found = names.relate(found, site, &format!("{written} lets it stay in flight"));
            let commit = if language == Language::Triton { "commit_group" } else { "asyncmark" };
            let help = match enough {
                Some(enough) => {
                    format!(
                        "Wait for {} in place of {written}.",
                        spell_wait(language, counted, enough)
                    )
                }
                None => format!(
                    "The copy is in no group yet. Put `{commit}()` between it and the wait."
                ),
            };
            (found.help(help), counted)
        }
        None => {
            let (counted, later) = missing.later;
            let before = if missing.is_own_wave {
                "this access"
            } else {
                "the barrier that comes before this access"
            };
            let wait = spell_wait(language, counted, later);
            (found.help(format!("No wait covers the copy. Put {wait} before {before}.")), counted)
        }
    };
    match (language, counted) {
        (Language::Triton, Counted::Operations(Queue::Load | Queue::Async)) => found.help(
            "Triton makes this count from `wait_group`: it is the copies in the groups that are left.",
        ),
        _ => found,
    }
}

pub fn early_use(names: &Names, early: &EarlyUse) -> Diagnostic {
    let is_split = names.run.variant.targets[0].gpu.generation >= 12;
    let spell = |count: u32| match early.queue {
        Queue::Lds if is_split => format!("`s_wait_dscnt {count}`"),
        Queue::Scalar if is_split => format!("`s_wait_kmcnt {count}`"),
        Queue::Lds | Queue::Scalar => format!("`lgkmcnt({count})`"),
        _ if is_split => format!("`s_wait_loadcnt {count}`"),
        _ => format!("`vmcnt({count})`"),
    };
    let message = format!(
        "wave {} {} {} while the load that fills it may still be in flight",
        early.wave,
        if early.is_write { "overwrites" } else { "reads" },
        code(&early.register.to_string())
    );
    let found = names.point(Diagnostic::error(Code::MissingWait, message), early.user);
    let found = names.relate(found, early.load, "the load starts here");
    let found = match early.wait {
        Some(WeakWait { site, count, enough, .. }) => names
            .relate(found, site, "this wait lets it stay in flight")
            .help(format!("Wait for {} in place of {}.", spell(enough.unwrap_or(0)), spell(count))),
        None => {
            let wait = spell(if early.queue == Queue::Scalar { 0 } else { early.later });
            found.help(format!("No wait covers the load. Wait for {wait} before this instruction."))
        }
    };
    let order = (early.queue == Queue::Scalar && early.wait.is_some())
        .then_some("Scalar loads finish in any order.");
    order.into_iter().fold(found, Diagnostic::help)
}
