//! Words races and faulty barriers.

use super::verb;
use crate::report::model::{Code, Diagnostic};
use crate::report::run::names::Names;
use ldscope_base::words::{count, number};
use ldscope_exec::plan::Language;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::{DivergentBarrier, Hazard, Race};

pub fn race(names: &Names, race: &Race, is_safe_at_other_wave_size: bool) -> Diagnostic {
    let mut found = match race.hazard {
        Hazard::Unordered => between_waves(names, race),
        Hazard::InFlightAtBarrier => unfenced(names, race),
        Hazard::LaneReadsEarly | Hazard::LaneWritesEarly => between_lanes(names, race),
        Hazard::LostUpdate { .. } => lost_update(names, race),
    };
    if is_safe_at_other_wave_size {
        let size = names.run.launch.wave_size;
        found.message.insert_str(0, &format!("in waves of {size}, "));
        let other = if size == 32 { 64 } else { 32 };
        found.help.insert(0, format!("This code is safe only in waves of {other}."));
    }
    found
}

fn barrier_in(language: Language) -> &'static str {
    match language {
        Language::Triton => "`tl.debug_barrier()`, or Gluon's `gl.barrier()`",
        Language::OpenCl => "`barrier(CLK_LOCAL_MEM_FENCE)`",
        Language::Other => "`__syncthreads()`",
    }
}

fn between_waves(names: &Names, race: &Race) -> Diagnostic {
    let mut touches = race.touches;
    touches.sort_by_key(|touch| names.line(touch.site));
    let ([other, this], element) = (touches, names.element(race.variable, race.address));
    let (this_item, other_item) = (names.item(this.item), names.item(other.item));
    let (does, other_does) = (verb(this.kind), verb(other.kind));
    let doubt = match race.uncomputed {
        true => " (rests on values that ldscope does not compute, whose operands differ)",
        false => "",
    };
    let message = format!(
        "{this_item} {does} {element} and {other_item} {other_does} it, with no barrier between them{doubt}"
    );
    let found = names.point(Diagnostic::error(Code::LdsRace, message), this.site);
    let there = format!("{other_item}, of another wave, {other_does} it here");
    names.relate(found, other.site, &there).help(match (this.kind, other.kind) {
        (AccessKind::Write, AccessKind::Write) if this.site == other.site => {
            "They write different values. Let one work-item write it, or use an atomic.".into()
        }
        _ => format!("Put a barrier between the two, such as {}.", barrier_in(names.plan.language)),
    })
}

fn between_lanes(names: &Names, race: &Race) -> Diagnostic {
    let ([first, second], element) = (race.touches, names.element(race.variable, race.address));
    let (earlier, did) = (names.item(first.item), verb(first.kind));
    let message = format!(
        "{} {} {element} after {earlier}, of the same wave, {did} it, and nothing stops the compiler from swapping the two",
        names.item(second.item),
        verb(second.kind)
    );
    let found = names.point(Diagnostic::error(Code::LdsRace, message), second.site);
    names.relate(found, first.site, &format!("{earlier} {did} it here")).help(
        "The compiler keeps only each lane's own accesses in order. Put `__builtin_amdgcn_wave_barrier()` \
         between the two, or make both `volatile`.",
    )
}

fn lost_update(names: &Names, race: &Race) -> Diagnostic {
    let ([read, write], element) = (race.touches, names.element(race.variable, race.address));
    let message = format!(
        "{} and {}, of one wave, both read {element}, change it and write it back, so an update is lost",
        names.item(read.item),
        names.item(write.item)
    );
    let found = names.point(Diagnostic::error(Code::LdsRace, message), write.site);
    let atomic = if names.plan.language == Language::OpenCl { "atomic_add" } else { "atomicAdd" };
    names
        .relate(found, read.site, "both read the old value here")
        .help(format!("Use an atomic, such as `{atomic}`, or let one work-item do it."))
}

fn unfenced(names: &Names, race: &Race) -> Diagnostic {
    let ([first, second], element) = (race.touches, names.element(race.variable, race.address));
    let access = match first.kind {
        AccessKind::Read => "read",
        AccessKind::Write => "write",
        AccessKind::Update => "update",
    };
    let message = format!(
        "{} {} {element} after a barrier that does not wait for {}'s {access}",
        names.item(second.item),
        verb(second.kind),
        names.item(first.item)
    );
    let found = names.point(Diagnostic::error(Code::BarrierWithoutFence, message), second.site);
    let there = format!("this {access} may still be in flight at the barrier");
    names.relate(found, first.site, &there).help(match names.plan.language {
        Language::OpenCl => "Only a barrier with `CLK_LOCAL_MEM_FENCE` orders LDS.".into(),
        language => format!(
            "`s_barrier` alone orders no memory. Use {}, or wait for `{}(0)` before the barrier.",
            barrier_in(language),
            if names.run.variant.targets[0].gpu.generation < 12 { "lgkmcnt" } else { "dscnt" }
        ),
    })
}

pub fn divergent(names: &Names, barrier: &DivergentBarrier) -> Diagnostic {
    let (present, absent) = (names.item(barrier.present), names.item(barrier.absent));
    let message = match barrier.totals {
        None => format!("{present} reaches this barrier without {absent}"),
        Some([more, fewer]) => format!(
            "only part of the workgroup reaches this barrier: {present} meets {} in all, and {absent} meets {}",
            count(more, "barrier"),
            number(fewer)
        ),
    };
    names.point(Diagnostic::error(Code::DivergentBarrier, message), barrier.site).help(
        "Every work-item must meet the same barriers. Move this one out of the condition, and let no \
         work-item return before it.",
    )
}
