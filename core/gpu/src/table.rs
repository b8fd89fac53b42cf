//! One row for each processor: a family's figures plus that processor's differences. Data only.

use super::atomics::Family;
use super::banks;
use super::dialect::Dialect;
use super::facts::{Agprs, ByLlvm, Gpu, Lds, Sgprs, Vgprs};
use crate::Llvm;

const KIB: u32 = 1024;

/// LDS that is encoded and allocated in the same `granule`.
const fn lds(per_workgroup: u32, pool: u32, granule: u32) -> Lds {
    Lds {
        per_workgroup,
        pool,
        encoding_granule: granule,
        decoding_unit: granule,
        allocation_granule: granule,
    }
}

const fn vgprs(count: u32, granule: u32, addressable: u32) -> Vgprs {
    Vgprs { count, granule, addressable }
}

const DUMMY: Gpu = Gpu {
    name: "",
    subarch: "",
    aliases: &[],
    products: "",
    family: None,
    generation: 6,
    since: Llvm::V19,
    until: Llvm::Main,
    atomics: None,
    banks: &banks::GCN,
    dialect: Dialect::GCN,
    has_lds_alignment_bug: false,
    lacks: "",
    lds: ByLlvm::always(lds(32 * KIB, 32 * KIB, 256)),
    simds: ByLlvm::always(4),
    wave_sizes: &[64],
    waves_per_simd: 10,
    real_waves_per_simd: None,
    has_wgp: false,
    waits_at_barriers: true,
    vgprs: ByLlvm::always(vgprs(256, 4, 256)),
    agprs: Agprs::None,
    sgprs: Some(Sgprs {
        count: 512,
        granule: 8,
        addressable: 104,
        fixed: None,
        steps_in_22: &[48, 56, 64, 72, 80],
    }),
};

const GCN1: Gpu = Gpu {
    lds: ByLlvm::changed(DUMMY.lds.old, Llvm::Main, lds(32 * KIB, 64 * KIB, 256)),
    lacks: "gfx8-insts gfx9-insts gfx10-insts gfx11-insts dpp 16-bit-insts s-memrealtime \
            dot1-insts dot2-insts dot3-insts dot4-insts dot5-insts dot6-insts dot7-insts \
            dot8-insts",
    ..DUMMY.family("GCN1", 6).atomics(Family::GFX6)
};

const GCN2: Gpu = Gpu {
    lds: ByLlvm::always(lds(64 * KIB, 64 * KIB, 512)),
    ..GCN1.family("GCN2", 7).atomics(Family::GFX7)
};

const GCN3: Gpu = Gpu {
    sgprs: Some(Sgprs {
        count: 800,
        granule: 16,
        addressable: 102,
        fixed: None,
        steps_in_22: &[80, 88, 100],
    }),
    lacks: "gfx9-insts gfx10-insts gfx11-insts dot1-insts dot2-insts dot3-insts dot4-insts \
            dot5-insts dot6-insts dot7-insts dot8-insts",
    ..GCN2.family("GCN3", 8).atomics(Family::GFX8)
};

const GCN5: Gpu = Gpu {
    lacks: "gfx10-insts gfx11-insts dot1-insts dot2-insts dot3-insts dot4-insts dot5-insts \
            dot6-insts dot7-insts dot8-insts",
    ..GCN3.family("GCN5", 9).atomics(Family::GFX9)
};

const VEGA20: Gpu =
    GCN5.lacks("gfx10-insts gfx11-insts dot3-insts dot4-insts dot5-insts dot6-insts dot8-insts");

const CDNA1: Gpu = Gpu {
    agprs: Agprs::OwnFile,
    lacks: "gfx10-insts gfx11-insts dot8-insts",
    ..GCN5.family("CDNA1", 9).atomics(Family::GFX908)
};

const CDNA2: Gpu = Gpu {
    waves_per_simd: 8,
    agprs: Agprs::AfterVgprs,
    waits_at_barriers: false,
    lacks: "gfx10-insts gfx11-insts dot8-insts extended-image-insts",
    ..CDNA1
        .family("CDNA2", 9)
        .atomics(Family::GFX90A)
        .banks(&banks::CDNA2)
        .vgprs(vgprs(512, 8, 512))
};

const CDNA3: Gpu = CDNA2.family("CDNA3", 9).atomics(Family::GFX942).banks(&banks::CDNA3);

const CDNA4_LDS: Lds = lds(160 * KIB, 160 * KIB, 1280);

// LLVM 20 to 23 divide by 2,048 and multiply by 1,280, so the field can stand for too little.
const CDNA4: Gpu = Gpu {
    lds: ByLlvm::changed(Lds { encoding_granule: 2048, ..CDNA4_LDS }, Llvm::Main, CDNA4_LDS),
    ..CDNA3.family("CDNA4", 9).atomics(Family::GFX950).banks(&banks::CDNA4)
};

// Its code also runs on gfx950, so it takes that GPU's larger granule.
const GFX9_4_GENERIC_LDS: ByLlvm<Lds> = ByLlvm::changed(
    Lds { allocation_granule: 1280, ..CDNA3.lds.old },
    Llvm::Main,
    lds(64 * KIB, 64 * KIB, 1280),
);

const RDNA1: Gpu = Gpu {
    lds: ByLlvm::always(lds(64 * KIB, 128 * KIB, 512)),
    wave_sizes: &[32, 64],
    waves_per_simd: 20,
    has_wgp: true,
    waits_at_barriers: false,
    has_lds_alignment_bug: true,
    sgprs: None,
    dialect: Dialect::RDNA,
    lacks: "gfx11-insts dot1-insts dot2-insts dot3-insts dot4-insts dot5-insts dot6-insts \
            dot7-insts dot8-insts",
    ..GCN5
        .family("RDNA1", 10)
        .atomics(Family::GFX10_1)
        .banks(&banks::RDNA)
        .vgprs(vgprs(1024, 8, 256))
};

const RDNA1_WITH_DOTS: Gpu = RDNA1.lacks("gfx11-insts dot3-insts dot4-insts dot8-insts");

const RDNA2: Gpu = Gpu {
    lds: ByLlvm::always(Lds { allocation_granule: 1024, ..RDNA1.lds.new }),
    waves_per_simd: 16,
    has_lds_alignment_bug: false,
    ..RDNA1_WITH_DOTS.family("RDNA2", 10).atomics(Family::GFX10_3).vgprs(vgprs(1024, 16, 256))
};

const LARGE_VGPRS: Vgprs = vgprs(1536, 24, 256);

const RDNA3: Gpu = Gpu {
    lacks: "s-memrealtime s-memtime-inst dot1-insts dot2-insts dot3-insts dot4-insts \
            dot6-insts",
    ..RDNA2.family("RDNA3", 11).atomics(Family::GFX11)
};

const RDNA3_5: Gpu = RDNA3.family("RDNA3.5", 11);
const GFX11_7: Gpu = RDNA3.family("GFX11.7", 11);
const RDNA4: Gpu = Gpu {
    dialect: Dialect::RDNA4,
    lacks: "s-memrealtime s-memtime-inst gws dot1-insts dot2-insts dot3-insts dot4-insts \
            dot5-insts dot6-insts",
    ..RDNA3.family("RDNA4", 12).atomics(Family::GFX12).banks(&banks::RDNA4).vgprs(LARGE_VGPRS)
};

const GFX12_5: Gpu = Gpu {
    lds: ByLlvm::always(lds(320 * KIB, 320 * KIB, 2048)),
    wave_sizes: &[32],
    dialect: Dialect::GFX12_5,
    lacks: "s-memrealtime s-memtime-inst gws extended-image-insts dot1-insts dot2-insts \
            dot3-insts dot4-insts dot5-insts dot6-insts",
    has_wgp: false,
    ..RDNA4
        .family("GFX12.5", 12)
        .atomics(Family::GFX12_5)
        .banks(&banks::GFX12_5)
        .vgprs(vgprs(1024, 16, 1024))
};

// LLVM 21 takes it for one CU of RDNA.
const GFX1250: Gpu = Gpu {
    lds: ByLlvm::changed(
        Lds { allocation_granule: 2048, ..GCN5.lds.old },
        Llvm::V22,
        GFX12_5.lds.new,
    ),
    simds: ByLlvm::changed(2, Llvm::V22, 4),
    ..GFX12_5
};

// LLVM 23 treats it as RDNA4.
const GFX13: Gpu = Gpu {
    lds: ByLlvm::changed(RDNA4.lds.old, Llvm::Main, lds(192 * KIB, 192 * KIB, 1024)),
    vgprs: ByLlvm::changed(LARGE_VGPRS, Llvm::Main, RDNA3.vgprs.new),
    // No release that knows it was measured.
    lacks: "",
    ..RDNA4.family("GFX13", 13)
};

/// The chips that LLVM compiles for as one of [`GPUS`], but that hold fewer waves.
pub(super) static LESSER_CHIPS: &[Gpu] = &[Gpu {
    real_waves_per_simd: Some(8),
    ..GCN3
        .named("gfx803", "8.03")
        .aliases(&["polaris10", "polaris11"])
        .products("RX 480, RX 580, MI6")
}];

/// Every AMDGCN processor that LLVM knows, from 19 to main, oldest family first.
#[rustfmt::skip]
pub static GPUS: &[Gpu] = &[
    DUMMY.named("generic", "").aliases(&["generic-hsa"]),
    GCN1.named("gfx600", "6.00").aliases(&["tahiti"]).products("HD 7970, R9 280X"),
    GCN1.named("gfx601", "6.01").aliases(&["pitcairn", "verde"]).products("HD 7870, HD 7770"),
    GCN1.named("gfx602", "6.02").aliases(&["hainan", "oland"]).products("R7 240"),
    GCN2.named("gfx700", "7.00").aliases(&["kaveri"]).products("A10-7850K"),
    GCN2.named("gfx701", "7.01").aliases(&["hawaii"]).products("FirePro W9100, FirePro S9150"),
    GCN2.named("gfx702", "7.02").banks(&banks::GCN_16_BANKS).products("R9 290X, R9 390X"),
    GCN2.named("gfx703", "7.03").banks(&banks::GCN_16_BANKS).aliases(&["kabini", "mullins"]).products("A4-5000"),
    GCN2.named("gfx704", "7.04").aliases(&["bonaire"]).products("HD 7790, R7 260X"),
    GCN2.named("gfx705", "7.05").banks(&banks::GCN_16_BANKS),
    GCN3.named("gfx801", "8.01").aliases(&["carrizo"]).products("FX-8800P"),
    GCN3.named("gfx802", "8.02").aliases(&["iceland", "tonga"]).fixed_sgprs(96).products("R9 285, R9 380"),
    GCN3.named("gfx803", "8.03").aliases(&["fiji", "polaris10", "polaris11"]).products("R9 Fury X, RX 480, RX 580, MI6, MI8"),
    GCN3.named("gfx805", "8.05").aliases(&["tongapro"]).fixed_sgprs(96).products("FirePro S7150"),
    GCN3.named("gfx810", "8.10").banks(&banks::GCN_16_BANKS).aliases(&["stoney"]),
    GCN5.named("gfx900", "9.00").products("RX Vega 56, RX Vega 64, MI25"),
    GCN5.named("gfx902", "9.02").products("Ryzen 5 2400G"),
    GCN5.named("gfx904", "9.04"),
    VEGA20.named("gfx906", "9.06").products("MI50, MI60, Radeon VII"),
    CDNA1.named("gfx908", "9.08").products("MI100"),
    GCN5.named("gfx909", "9.09"),
    CDNA2.named("gfx90a", "9.0a").products("MI210, MI250, MI250X"),
    GCN5.named("gfx90c", "9.0c").products("Ryzen 7 4700G"),
    GCN5.named("gfx9-generic", "9"),
    CDNA3.named("gfx940", "9.40").until(Llvm::V20),
    CDNA3.named("gfx941", "9.41").until(Llvm::V20),
    CDNA3.named("gfx942", "9.42").products("MI300A, MI300X, MI325X"),
    CDNA3.named("gfx9-4-generic", "9.4").banks(&banks::GCN).since(Llvm::V20).lds(GFX9_4_GENERIC_LDS),
    CDNA4.named("gfx950", "9.50").since(Llvm::V20).products("MI350X, MI355X"),
    RDNA1.named("gfx1010", "10.10").products("RX 5700 XT, RX 5600 XT"),
    RDNA1_WITH_DOTS.named("gfx1011", "10.11").products("Pro V520"),
    RDNA1_WITH_DOTS.named("gfx1012", "10.12").products("RX 5500 XT, Pro W5500"),
    RDNA1.named("gfx1013", "10.13"),
    RDNA1.named("gfx10-1-generic", "10.1"),
    RDNA2.named("gfx1030", "10.30").products("RX 6950 XT, RX 6900 XT, RX 6800 XT, PRO W6800, PRO V620"),
    RDNA2.named("gfx1031", "10.31").products("RX 6750 XT, RX 6700 XT"),
    RDNA2.named("gfx1032", "10.32").products("RX 6650 XT, RX 6600, PRO W6600"),
    RDNA2.named("gfx1033", "10.33").products("Steam Deck"),
    RDNA2.named("gfx1034", "10.34").products("RX 6500 XT"),
    RDNA2.named("gfx1035", "10.35").products("Radeon 680M"),
    RDNA2.named("gfx1036", "10.36"),
    RDNA2.named("gfx10-3-generic", "10.3"),
    RDNA3.named("gfx1100", "11.00").banks(&banks::GFX1100).vgprs(LARGE_VGPRS).products("RX 7900 XTX, RX 7900 XT, RX 7900 GRE, PRO W7900, PRO W7800"),
    RDNA3.named("gfx1101", "11.01").vgprs(LARGE_VGPRS).products("RX 7800 XT, RX 7700 XT, PRO W7700, PRO V710"),
    RDNA3.named("gfx1102", "11.02").products("RX 7600 XT, RX 7600"),
    RDNA3.named("gfx1103", "11.03").products("Radeon 780M"),
    RDNA3.named("gfx11-generic", "11"),
    RDNA3_5.named("gfx1150", "11.50").products("Radeon 890M"),
    RDNA3_5.named("gfx1151", "11.51").vgprs(LARGE_VGPRS).products("Radeon 8060S, Ryzen AI Max+ 395"),
    RDNA3_5.named("gfx1152", "11.52").products("Radeon 860M"),
    RDNA3_5.named("gfx1153", "11.53").since(Llvm::V20),
    RDNA3_5.named("gfx1154", "11.54").new_in(Llvm::V23),
    GFX11_7.named("gfx1170", "11.70").new_in(Llvm::V23),
    GFX11_7.named("gfx1171", "11.71").new_in(Llvm::V23),
    GFX11_7.named("gfx1172", "11.72").new_in(Llvm::V23),
    GFX11_7.named("gfx11-7-generic", "11.7").new_in(Llvm::V23),
    RDNA4.named("gfx1200", "12.00").products("RX 9060 XT, RX 9060"),
    RDNA4.named("gfx1201", "12.01").banks(&banks::GFX1201).products("RX 9070 XT, RX 9070, RX 9070 GRE, AI PRO R9700"),
    RDNA4.named("gfx12-generic", "12"),
    GFX1250.named("gfx1250", "12.50").since(Llvm::V21),
    GFX12_5.named("gfx1250-strict", "12.50s").new_in(Llvm::Main),
    GFX12_5.named("gfx1251", "12.51").since(Llvm::V22),
    GFX12_5.named("gfx12-5-generic", "12.5").new_in(Llvm::V23),
    GFX13.named("gfx13-generic", "13").new_in(Llvm::V23),
    GFX13.named("gfx1310", "13.10").new_in(Llvm::V23),
];
