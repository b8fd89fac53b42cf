//! Numbers and names as the page spells them.

pub use ldscope::page::{bytes, count as counted, limit_label as limit, number};
use ldscope::{AtomicOutcome, KernelUsage};

/// A GPU's limit: whole KiB where it is that.
pub fn capacity(count: u64) -> String {
    if count.is_multiple_of(1024) { format!("{} KiB", number(count / 1024)) } else { bytes(count) }
}

/// Waves per SIMD, marked where registers may lower it.
pub fn waves(usage: &KernelUsage, occupancy: u32) -> String {
    let bound = if usage.occupancy_is_upper_bound { "≤\u{a0}" } else { "" };
    format!("{bound}{occupancy}")
}

/// How an atomic's outcome is shown: its CSS class, its sign and its name.
pub struct Outcome {
    pub tone: &'static str,
    pub sign: &'static str,
    pub name: &'static str,
}

pub fn outcome(outcome: AtomicOutcome) -> Outcome {
    let (tone, sign, name) = match outcome {
        AtomicOutcome::Native => ("good", "✓", "native"),
        AtomicOutcome::CasLoop => ("warning", "↻", "CAS loop"),
        AtomicOutcome::Plain => ("good", "=", "plain access"),
        AtomicOutcome::Unsupported => ("error", "✕", "does not compile"),
        _ => ("note", "?", "not modelled"),
    };
    Outcome { tone, sign, name }
}

/// A list of GPUs, cut short where it would not fit a line.
pub fn gpus(names: &[String]) -> String {
    match names.split_at_checked(6) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}
