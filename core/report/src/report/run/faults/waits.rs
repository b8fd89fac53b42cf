//! Words a use of LDS while a copy may be in flight, with the count that would be right.

use super::verb;
use crate::report::model::{Code, Diagnostic};
use crate::report::run::names::Names;
use ldscope_exec::plan::Language;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::MissingWait;
use ldscope_sim::queues::{Counted, Queue, WeakWait};

/// Of the findings about one wait, that with the most needs the count that mends them all.
pub fn shortfall(missing: &MissingWait) -> i64 {
    let count = missing.wait.map_or(0, |wait| wait.count);
    i64::from(count) - missing.slack().map_or(-1, i64::from)
}

/// A wait as its author would write it.
fn spell(language: Language, counted: Counted, count: u32) -> String {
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
            let written = spell(language, counted, count);
            let found = names.relate(found, site, &format!("{written} lets it stay in flight"));
            let commit = if language == Language::Triton { "commit_group" } else { "asyncmark" };
            let help = match enough {
                Some(enough) => {
                    format!("Wait for {} in place of {written}.", spell(language, counted, enough))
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
            let wait = spell(language, counted, later);
            (found.help(format!("No wait covers the copy. Put {wait} before {before}.")), counted)
        }
    };
    match (language, counted) {
        (Language::Triton, Counted::Operations(Queue::Load | Queue::Async)) => found.help(
            "Triton counts the copies in the groups that `wait_group` leaves, so change that call.",
        ),
        _ => found,
    }
}
