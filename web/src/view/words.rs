//! Numbers and names as the page spells them.

use ldscope::AtomicOutcome;
pub use ldscope_base::words::{bytes, capacity, count, number};

/// What the page calls each option.
const LABELS: &[(&str, &str)] = &[
    ("gpu", "GPUs"),
    ("llvm", "LLVM"),
    ("abi", "ABI"),
    ("strategy", "Strategy"),
    ("dynamic-lds", "Launch-time LDS"),
    ("workgroup-size", "Workgroup size"),
    ("vgprs", "VGPRs"),
    ("agprs", "AGPRs"),
    ("sgprs", "SGPRs"),
    ("registers-of", "Registers are those of"),
    ("wave-size", "Wave size"),
    ("mode", "Mode"),
    ("workgroups", "Workgroups"),
    ("asan", "with AddressSanitizer"),
    ("promote-alloca-to-lds", "Private arrays may move to LDS"),
];

pub fn option_label(name: &str) -> Option<&'static str> {
    LABELS.iter().find(|label| label.0 == name).map(|label| label.1)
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
    ldscope_base::words::gpu_list(&names.iter().map(String::as_str).collect::<Vec<_>>())
}
