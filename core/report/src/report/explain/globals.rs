//! Diagnostics on the globals that code generation meets after lowering.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::{Places, position};
use ldscope_base::words::code;
use ldscope_ir::analysis::variables::{is_lds, size_of};
use ldscope_ir::{
    AddrSpace, CastOp, ConstId, ConstKind, Global, GlobalId, GlobalKind, Linkage, Module, Op,
};
use ldscope_llc::resources::mentions::LdsMentions;

pub fn global_diagnostics(
    module: &Module,
    mentions: &LdsMentions,
    places: &Places,
) -> Vec<Diagnostic> {
    let casts = casts_of_lds(module, mentions);
    let about = |(id, global): (GlobalId, &Global)| {
        let found = match global.kind {
            GlobalKind::Alias(_) if global.space == AddrSpace::LOCAL => alias(places, id),
            _ if is_lds(global) => initial_value(module, places, id)?,
            _ => {
                let initializer = emitted_initializer(module, global)?;
                let variable = mentions.any_in(module, initializer)?;
                address_in_initializer(places, id, variable, casts.contains(initializer))
            }
        };
        Some(places.point(found, id))
    };
    let mut found: Vec<_> = module.live_globals().filter_map(about).collect();
    found.extend(module.unknown_attributes.iter().map(|&span| {
        let message = format!("no LLVM from 14 to 23 has the attribute {}", code(module.source.slice(span)));
        Diagnostic::warning(Code::UnknownAttribute, message)
            .at(position(&module.source, span))
            .help("If it is misspelt, correct it: LLVM refuses it, and ldscope's answer takes no account of it.")
    }));
    found
}

fn initial_value(module: &Module, places: &Places, id: GlobalId) -> Option<Diagnostic> {
    let initializer = module.globals[id].variable()?.initializer?;
    (!module.consts.is_undefined(initializer) && size_of(module, id) > 0).then(|| {
        let message = format!("{} has an initial value, but LDS cannot have one", places.code(id));
        Diagnostic::error(Code::LdsInitializer, message).help(
            "LDS holds leftovers when a workgroup starts. Write `poison` in place of the value (no initializer in the source), and have the kernel fill the variable and then wait at a barrier.",
        )
    })
}

/// The initializer, if it ends up in the object file.
fn emitted_initializer(module: &Module, global: &Global) -> Option<ConstId> {
    let variable = global.variable()?;
    let is_metadata =
        variable.properties.iter().any(|&text| module.text(text).ends_with("\"llvm.metadata\""));
    let is_special =
        global.linkage == Linkage::Appending && global.name.bytes().starts_with(b"llvm.");
    let is_emitted = !is_metadata && !is_special && global.linkage != Linkage::AvailableExternally;
    variable.initializer.filter(|_| is_emitted && !global.origin.is_added())
}

/// The constants that hold an `addrspacecast` of an LDS address.
fn casts_of_lds(module: &Module, mentions: &LdsMentions) -> cranelift_entity::EntitySet<ConstId> {
    let mut casts = cranelift_entity::EntitySet::new();
    for (id, constant) in module.consts.iter().filter(|&(id, _)| mentions.holds_lds(id)) {
        let is_cast =
            matches!(constant.kind, ConstKind::Expr { op: Op::Cast(CastOp::AddrSpaceCast, _), .. });
        if is_cast || constant.operands().iter().any(|&operand| casts.contains(operand)) {
            casts.insert(id);
        }
    }
    casts
}

fn address_in_initializer(
    places: &Places,
    holder: GlobalId,
    variable: GlobalId,
    is_cast: bool,
) -> Diagnostic {
    let (holder, name) = (places.code(holder), places.code(variable));
    let message = format!(
        "{holder} starts out holding the address of {name}, but LDS has no address until a workgroup runs"
    );
    let found = match is_cast {
        true => Diagnostic::error(Code::LdsAddressInInitializer, message),
        false => Diagnostic::warning(
            Code::LdsAddressInInitializer,
            message + "; `llc` leaves a relocation that lowering does not account for",
        ),
    };
    found.related(places.line(variable), format!("{name} is in LDS")).help(format!(
        "Remove the address from the initializer of {holder}. Take it inside the kernel and pass it as an argument."
    ))
}

fn alias(places: &Places, id: GlobalId) -> Diagnostic {
    let message = format!("{} is an alias in LDS, which ldscope does not follow", places.code(id));
    Diagnostic::warning(Code::NotModelled, message)
        .help("Kernels that use it may get more LDS than is shown. Use the variable's own name.")
}
