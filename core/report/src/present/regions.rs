//! The regions of a byte map, in words.

use crate::report::demangle::local_name;
use crate::report::model::CallStep;
use crate::report::model::Holding;
use crate::report::model::Kernel;
use crate::report::model::Region;
use crate::report::model::RegionKind;
use ldscope_base::words::code;
use ldscope_base::words::count;
use ldscope_base::words::number;

/// A short name: the variable's, or what the bytes are for. It is plain text.
pub fn label(region: &Region) -> String {
    match &region.holds {
        Holding::Variable { name, .. } => name.display.clone(),
        Holding::PrivateArray(name) => name.clone(),
        Holding::PointerArguments(pointers) => count(*pointers, "pointer argument"),
        Holding::Padding(Some(next)) => format!("padding to align {}", next.display),
        Holding::Padding(None) => "padding".into(),
        Holding::Claimed => "claimed by \"amdgpu-lds-size\"".into(),
        Holding::BlockAddress => "address of the block in global memory".into(),
        Holding::CellInBlock => "stands for the LDS cell".into(),
        Holding::RedZone(_) => "red zone".into(),
        Holding::MoreVariables => "the rest, which is too much to list".into(),
        Holding::MorePrivateArrays => "more private arrays".into(),
    }
}

/// The label without the function that a variable is declared in, unless another of `all` has that name too.
pub fn short_label(region: &Region, all: &[Region]) -> String {
    let (Holding::Variable { name, .. } | Holding::Padding(Some(name))) = &region.holds else {
        return label(region);
    };
    let local = local_name(&name.display);
    let is_ambiguous = all
        .iter()
        .filter_map(Region::held)
        .any(|it| it != name && local_name(&it.display) == local);
    if is_ambiguous { label(region) } else { label(region).replace(&name.display, local) }
}

/// The label in a table, where what holds no data is in brackets.
pub fn label_cell(region: &Region) -> String {
    match region.holds {
        Holding::Variable { .. } | Holding::PointerArguments(_) | Holding::PrivateArray(_) => {
            code(&label(region))
        }
        Holding::Padding(Some(_)) => format!("({})", code(&label(region))),
        _ => format!("({})", label(region)),
    }
}

/// Why a region is in a kernel's frame; empty for padding and the like.
pub fn region_remark(kernel: &Kernel, region: &Region) -> String {
    let usage = match region.path().is_empty() {
        _ if region.is_unreached() => "NEVER REACHED, but part of the module struct".to_owned(),
        true => "used by the kernel".to_owned(),
        false => format!("via {}", call_path(kernel, region.path())),
    };
    match region.kind() {
        RegionKind::Variable => usage,
        RegionKind::Dynamic => format!("sized at launch; {usage}"),
        _ => String::new(),
    }
}

pub fn call_path(kernel: &Kernel, steps: &[CallStep]) -> String {
    let mut path = kernel.name.code();
    for step in steps {
        if step.omitted_before > 0 {
            path += &format!(" → ({} more)", number(step.omitted_before));
        }
        let call = if step.indirect { "ASSUMED for an indirect or external call, " } else { "" };
        path += &format!(" → {} ({call}line {})", code(&step.display_name), step.line);
    }
    path
}
