//! Words accesses out of bounds, and reads of unwritten LDS.

use super::verb;
use crate::report::model::{Code, Diagnostic};
use crate::report::run::names::Names;
use ldscope_base::words::bytes;
use ldscope_exec::frame::Owner;
use ldscope_exec::plan::Language;
use ldscope_sim::observe::{BufferOverrun, Overrun, UnwrittenUse, Use};

fn side(offset: i64) -> &'static str {
    if offset < 0 { "before the start" } else { "past the end" }
}

pub fn overrun(names: &Names, overrun: &Overrun) -> Diagnostic {
    let (variable, launch) = (names.variable(overrun.variable), &names.run.launch);
    let (start, size) =
        variable.map_or((0, launch.frame.bytes()), |it| (it.range.address, it.range.size));
    let offset = overrun.address.wrapping_sub(start) as i32;
    let outside =
        if offset < 0 { overrun.address } else { start.wrapping_add(size.max(offset as u32)) };
    let lands = match launch.lds_map().variable_at(outside) {
        Some(other) => format!("it lands on {}", names.element(other as u16, outside)),
        None if outside < launch.frame.bytes() => "it lands in padding".into(),
        None => "it lands outside the workgroup's LDS".into(),
    };
    let message = format!(
        "{} {} {} at {}, {} of {} ({}); {lands}",
        names.item(overrun.item),
        verb(overrun.kind),
        bytes(overrun.bytes.into()),
        names.element(overrun.variable, overrun.address),
        side(offset.into()),
        names.lds_of(overrun.variable),
        bytes(size.into())
    );
    names.point(Diagnostic::error(Code::LdsOutOfBounds, message), overrun.site).help(match variable {
        _ if names.plan.language == Language::Triton => "Check the index into the shared buffer, and that buffer's shape.",
        Some(it) if matches!(it.owner, Owner::PrivateArray(_)) => "Check the index. This is a private array, which `llc` moves to LDS.",
        Some(it) if it.range.address >= launch.frame.static_bytes => {
            "Check the index, and the size of launch-time LDS (`--dynamic-lds`)."
        }
        _ => "Check the index, and that the workgroup's shape is the one that the kernel was written for.",
    })
}

pub fn buffer_overrun(names: &Names, overrun: &BufferOverrun) -> Diagnostic {
    let message = format!(
        "{} {} {} at offset {}, {} of the {} given for {}",
        names.item(overrun.item),
        verb(overrun.kind),
        bytes(overrun.bytes.into()),
        overrun.offset,
        side(overrun.offset),
        bytes(overrun.size),
        names.argument(overrun.argument)
    );
    names
        .point(Diagnostic::error(Code::BufferOutOfBounds, message), overrun.site)
        .help("Check the index, and that the file is as large as the other arguments say.")
}

pub fn unwritten(
    names: &Names,
    &UnwrittenUse { read, user, what, .. }: &UnwrittenUse,
) -> Diagnostic {
    let (item, element) = (names.item(read.item), names.element(read.variable, read.address));
    let message = format!("{item} reads {element}, which nobody has written");
    let found = names.point(Diagnostic::error(Code::LdsUninitializedRead, message), read.site);
    let effect = match what {
        Use::Branch => "the value decides this branch",
        Use::Address => "the value decides this address",
        Use::GlobalWrite => "the value reaches global memory here",
    };
    names.relate(found, user, effect).help(
        "LDS starts with whatever an earlier workgroup left in it. Write it first, then meet at a barrier.",
    )
}
