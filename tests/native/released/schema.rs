//! Every field of the report, with its type in Rust and in JSON, and every named value.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::hash::Hash;

use ldscope::*;
use serde_json::{Value, json, to_value};

/// The fields that have been seen with something in them.
type Seen = BTreeSet<&'static str>;

trait Released {
    fn check(json: &Value, field: &'static str, seen: &mut Seen);
}

macro_rules! scalars {
    ($is:ident: $($name:ty),+) => {$(
        impl Released for $name {
            fn check(json: &Value, field: &'static str, seen: &mut Seen) {
                assert!(json.$is(), "{field} is {json}");
                seen.insert(field);
            }
        }
    )+};
}

scalars!(is_u64: u32, u64);
scalars!(is_boolean: bool);
scalars!(is_string: String, Llvm, Abi, Strategy, Mode, Limit, Lowering, RegionKind);
scalars!(is_string: Severity, Code, AtomicOutcome, AtomicKind, AddressSpace);

impl<T: Released> Released for Option<T> {
    fn check(json: &Value, field: &'static str, seen: &mut Seen) {
        if !json.is_null() {
            T::check(json, field, seen);
        }
    }
}

impl<T: Released> Released for Vec<T> {
    fn check(json: &Value, field: &'static str, seen: &mut Seen) {
        let items = json.as_array().unwrap_or_else(|| panic!("{field} is {json}"));
        items.iter().for_each(|item| T::check(item, field, seen));
    }
}

/// The compiler checks each struct's traits and fields, and `check` its JSON.
macro_rules! structs {
    ($($name:ident $(: $($traits:ident),+)? { $($field:ident: $type:ty),+ $(,)? })+) => {
        const FIELDS: &[&str] = &[$($(concat!(stringify!($name), ".", stringify!($field))),+),+];
        $(
            impl Released for $name
            where
                Self: Clone + Debug + PartialEq + Send + Sync $($(+ $traits)+)?,
            {
                fn check(json: &Value, field: &'static str, seen: &mut Seen) {
                    seen.insert(field);
                    $(
                        let _: fn(Self) -> $type = |value| value.$field;
                        let field = concat!(stringify!($name), ".", stringify!($field));
                        let value = json.get(stringify!($field));
                        <$type>::check(value.unwrap_or_else(|| panic!("no {field}")), field, seen);
                    )+
                }
            }
        )+
    };
}

structs! {
    Report {
        llvm: Llvm, abi: Abi, strategy: Strategy, variables: Vec<Variable>, kernels: Vec<Kernel>,
        atomics: Vec<Atomic>, traces: Vec<Trace>, gpus: Vec<GpuReport>,
        diagnostics: Vec<Diagnostic>,
    }
    GpuReport {
        gpu: String, family: Option<String>, products: Vec<String>, lds_limit: u64,
        encoding_granule: u64, allocation_granule: u64, max_occupancy: u32, measured: bool,
        kernels: Vec<KernelUsage>, atomics: Vec<GpuAtomic>, traces: Vec<TraceCode>,
    }
    SourceLocation: Eq { file: String, line: u32 }
    Trace {
        function: String, line: u32, source: Option<SourceLocation>, builtin: String,
        note: Option<String>,
    }
    TraceCode { function: String, line: u32, instruction: Option<String>, assembly: Vec<String> }
    Diagnostic {
        code: Code, severity: Severity, line: Option<u32>, column: Option<u32>,
        source: Option<SourceLocation>, message: String, help: Vec<String>, related: Vec<Related>,
        kernel: Option<String>, gpus: Vec<String>,
    }
    Related { line: u32, message: String }
    Variable {
        name: String, display_name: String, line: u32, source: Option<SourceLocation>, bytes: u64,
        align: u64, lowering: Lowering, reason: String, access: String,
    }
    Kernel {
        name: String, display_name: String, line: u32, last_line: u32,
        source: Option<SourceLocation>, lds_bytes: u64, uses_dynamic_lds: bool, frame: Vec<Region>,
        strategies: Vec<StrategyCost>, dynamic_stack: Option<StackCause>, asan: Option<AsanBlock>,
    }
    Region {
        kind: RegionKind, offset: Option<u64>, bytes: Option<u64>, label: String,
        variable: Option<String>, line: Option<u32>, unreached: bool, path: Vec<CallStep>,
    }
    CallStep {
        function: String, display_name: String, line: u32, source: Option<SourceLocation>,
        indirect: bool, omitted_before: u32,
    }
    StrategyCost {
        strategy: Strategy, lds_bytes: Option<u64>, table_lookups: u32, impossible: Option<String>,
    }
    StackCause {
        reason: String, help: String, line: u32, source: Option<SourceLocation>,
        path: Vec<CallStep>,
    }
    AsanBlock {
        bytes: u64, regions: Vec<Region>, plain_lds_bytes: Option<u64>, plain_frame: Vec<Region>,
    }
    KernelUsage {
        name: String, lds_bytes: u64, total_bytes: u64, granulated_lds_size: u64,
        encoded_bytes: u64, allocated_bytes: u64, fits: Option<bool>, occupancy: u32,
        occupancy_is_upper_bound: bool, dynamic_stack: bool, recorded: Recorded,
        residency: Residency,
        other_llvm: Vec<OtherLlvm>, other_modes: Vec<OtherMode>, strategies: Vec<StrategyOutcome>,
    }
    Recorded: Copy, Eq { hsa_bytes: u64, mesa_field: u64, pal2_field: u64, pal3_bytes: u64 }
    Residency: Copy, Eq {
        limited_by: Limit, wave_size: u32, mode: Mode, min_workgroup_size: u32,
        max_workgroup_size: u32, pool_bytes: u64, counted_bytes: u64, workgroups: u32,
        waves_per_workgroup: u32, simds: u32, pool_vgprs: u32, counted_vgprs: Option<u32>,
        hardware_occupancy: u32,
    }
    OtherLlvm: Copy, Eq {
        llvm: Llvm, granulated_lds_size: u64, encoded_bytes: u64, fits: bool, occupancy: u32,
    }
    OtherMode: Copy, Eq { mode: Mode, wave_size: u32, occupancy: u32 }
    StrategyOutcome: Copy, Eq { strategy: Strategy, fits: bool, occupancy: u32 }
    GpuAtomic: Eq {
        function: String, line: u32, outcome: AtomicOutcome, instructions: Vec<String>,
        cas_loop: bool,
    }
    Atomic: Eq {
        function: String, display_name: String, line: u32, column: u32,
        source: Option<SourceLocation>, kind: AtomicKind, operation: String, value_type: String,
        address_space: Option<AddressSpace>, scope: Option<String>, result_used: bool,
        verdicts: Vec<AtomicVerdict>,
        remarks: Vec<String>,
    }
    AtomicVerdict: Eq {
        gpus: Vec<String>, outcome: AtomicOutcome, instructions: Vec<String>, reason: String,
        fix: Option<AtomicFix>, other_fixes: Vec<AtomicFix>,
    }
    AtomicFix: Eq { title: String, promises: Vec<AtomicPromise>, edits: Vec<TextEdit> }
    AtomicPromise: Eq, Hash { claim: String, risk: String }
    TextEdit: Eq { line: u32, column: u32, end_line: u32, end_column: u32, text: String }
}

#[test]
fn every_released_json_field_is_still_written_with_its_type() {
    let mut seen = Seen::new();
    for call in [
        "report everything.ll --gpu gfx90a,gfx950,gfx1030 --workgroup-size 64 --vgprs 24",
        "report everything.ll --gpu gfx942 --asan --dynamic-lds 64k",
        "report everything.ll --strategy kernel",
        "gpus 40k",
        "gpus",
    ] {
        let outcome = super::call(&format!("{call} --format json"));
        Report::check(&serde_json::from_str(&outcome.stdout).unwrap(), "", &mut seen);
    }
    let unseen: Vec<_> = FIELDS.iter().filter(|field| !seen.contains(*field)).collect();
    assert!(unseen.is_empty(), "always null or empty: {unseen:?}");
}

#[test]
fn every_released_code_and_named_value_keeps_its_spelling() {
    macro_rules! named {
        ($($name:ident { $($variant:ident = $text:literal),+ $(,)? })+) => {$(
            $(
                assert_eq!($name::$variant.name(), $text);
                assert_eq!($name::$variant.to_string(), $text);
                assert_eq!($text.parse(), Ok($name::$variant));
                assert_eq!(to_value($name::$variant).unwrap(), $text);
                assert!($name::ALL.contains(&$name::$variant));
            )+
            assert!([$($name::$variant),+].is_sorted());
        )+};
    }
    named! {
        Severity { Error = "error", Warning = "warning", Note = "note" }
        Code {
            InvalidOption = "invalid-option", NotIr = "not-ir", WrongTarget = "wrong-target",
            Syntax = "syntax", InvalidIr = "invalid-ir", LimitExceeded = "limit-exceeded",
            UnknownGpu = "unknown-gpu", UnknownAttribute = "unknown-attribute",
            LdsOverLimit = "lds-over-limit", LdsInitializer = "lds-initializer",
            LdsAddressInInitializer = "lds-address-in-initializer",
            LdsHalfLowered = "lds-half-lowered", LdsWithoutKernel = "lds-without-kernel",
            LookupInPhi = "lookup-in-phi", StrategyImpossible = "strategy-impossible",
            LdsUnderEncoded = "lds-under-encoded", DynamicLdsUnknown = "dynamic-lds-unknown",
            AllocaMayMoveToLds = "alloca-may-move-to-lds",
            AtomicUnsupported = "atomic-unsupported",
            TraceImmediateUnsupported = "trace-immediate-unsupported",
            TraceOperandNotConstant = "trace-operand-not-constant", AsanLowered = "asan-lowered",
            AsanUnredirected = "asan-unredirected", AsanInactive = "asan-inactive",
            AsanForced = "asan-forced", NotModelled = "not-modelled",
        }
        Lowering {
            Kernel = "kernel", Module = "module", Table = "table", Dynamic = "dynamic",
            Software = "software", Absolute = "absolute", Backend = "backend",
            Unallocated = "unallocated",
        }
        RegionKind {
            Variable = "variable", Padding = "padding", Dynamic = "dynamic", Reserved = "reserved",
            Pointer = "pointer", RedZone = "red-zone", Omitted = "omitted",
        }
        Llvm { V22 = "22", V23 = "23", Main = "main" }
        Abi { Hsa = "hsa", Mesa = "mesa", Pal = "pal" }
        Strategy { Hybrid = "hybrid", Module = "module", Table = "table", Kernel = "kernel" }
        Mode { Cu = "cu", Wgp = "wgp" }
        Pass {
            LowerModuleLds = "amdgpu-lower-module-lds", SwLowerLds = "amdgpu-sw-lower-lds",
            AtomicExpand = "atomic-expand",
        }
        Limit {
            Lds = "lds", WaveSlots = "wave-slots", Barriers = "barriers", Vgprs = "vgprs",
            Sgprs = "sgprs", WavesPerEu = "waves-per-eu",
        }
    }
}

#[test]
fn an_atomics_outcome_and_kind_keep_their_spelling() {
    use AtomicOutcome::{CasLoop, Native, NotModelled, Plain, Unsupported};
    assert_eq!(
        to_value([Native, CasLoop, Plain, Unsupported, NotModelled]).unwrap(),
        json!(["native", "cas-loop", "plain", "unsupported", "not-modelled"])
    );
    assert_eq!(
        to_value([AtomicKind::Atomicrmw, AtomicKind::CmpxchgLoop, AtomicKind::Intrinsic]).unwrap(),
        json!(["atomicrmw", "cmpxchg-loop", "intrinsic"])
    );
}
