//! How each GPU's LDS serves a wave: its banks, the lanes of each phase, and how well that is known.
//!
//! `docs/banks.md` credits the sources.

use std::ops::RangeInclusive;

use ldscope_base::named_enum;

/// A bank holds words of this many bytes.
pub const WORD_BYTES: u32 = 4;
/// No GPU has more banks.
pub const MAX_BANKS: usize = 64;

named_enum! {
    /// What a count of bank conflicts rests on, the firmest first.
    Evidence {
        /// The banks and phases were found on the GPU, by timing or counters.
        Measured = "measured",
        /// AMD's documents or models state them.
        Documented = "documented",
        /// Two sources give different ones.
        Disputed = "disputed",
        /// No source covers this case, so the nearest one stands in.
        Assumed = "assumed",
    }
}

/// One access by each lane, at an offset from the address of the load or store that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub offset: u32,
    pub bytes: u32,
}

/// How one kind of access is served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Service {
    /// A power of two.
    pub banks: u32,
    /// The lanes that are served together, as masks. A wave of 32 has no lane in the later ones.
    pub phases: &'static [u64],
    pub evidence: Evidence,
    /// What the other source says, where two disagree.
    pub rival: Option<&'static Service>,
}

/// One GPU's services, for accesses of up to 4, 8 and 16 bytes.
#[derive(Debug, PartialEq, Eq)]
pub struct BankRules {
    /// The wave size that the evidence is for.
    wave_size: u32,
    reads: [Service; 3],
    /// Where a source covers it. Otherwise it counts as a read of 16 bytes.
    twelve_byte_read: Option<Service>,
    writes: [Service; 3],
}

impl BankRules {
    pub fn service(&self, is_read: bool, bytes: u32, wave_size: u32) -> Service {
        if let Some(service) = self.twelve_byte_read.filter(|_| is_read && bytes == 12) {
            return service;
        }
        let by_width = if is_read { &self.reads } else { &self.writes };
        let service = match bytes {
            ..=4 => by_width[0],
            5..=8 => by_width[1],
            _ => by_width[2],
        };
        let is_covered = wave_size == self.wave_size && bytes.is_power_of_two();
        if is_covered { service } else { service.assumed() }
    }

    /// These rules, for a GPU that no source covers.
    const fn assumed(&self) -> Self {
        const fn all([a, b, c]: [Service; 3]) -> [Service; 3] {
            [a.assumed(), b.assumed(), c.assumed()]
        }
        Self {
            wave_size: self.wave_size,
            reads: all(self.reads),
            twelve_byte_read: None,
            writes: all(self.writes),
        }
    }
}

impl Service {
    const fn new(evidence: Evidence, banks: u32, phases: &'static [u64]) -> Self {
        Self { banks, phases, evidence, rival: None }
    }

    pub const fn assumed(self) -> Self {
        Self { evidence: Evidence::Assumed, ..self }
    }
}

const fn lanes(range: RangeInclusive<u32>) -> u64 {
    u64::MAX >> (63 - *range.end()) & u64::MAX << *range.start()
}

/// `N` phases of neighbouring lanes.
const fn in_order<const N: usize>() -> [u64; N] {
    let (mut phases, mut phase, each) = ([0; N], 0, 64 / N as u32);
    while phase < N {
        phases[phase] = lanes(0..=each - 1) << (each * phase as u32);
        phase += 1;
    }
    phases
}

const BY_64: &[u64] = &in_order::<1>();
const BY_32: &[u64] = &in_order::<2>();
const BY_16: &[u64] = &in_order::<4>();
const BY_8: &[u64] = &in_order::<8>();
const BY_4: &[u64] = &in_order::<16>();

const CROSSED_BY_8: &[u64] = &[
    lanes(0..=3) | lanes(20..=23),
    lanes(4..=7) | lanes(16..=19),
    lanes(8..=11) | lanes(28..=31),
    lanes(12..=15) | lanes(24..=27),
    lanes(32..=35) | lanes(52..=55),
    lanes(36..=39) | lanes(48..=51),
    lanes(40..=43) | lanes(60..=63),
    lanes(44..=47) | lanes(56..=59),
];

const CROSSED_BY_16: &[u64] = &[
    lanes(0..=3) | lanes(12..=15) | lanes(20..=27),
    lanes(4..=11) | lanes(16..=19) | lanes(28..=31),
    lanes(32..=35) | lanes(44..=47) | lanes(52..=59),
    lanes(36..=43) | lanes(48..=51) | lanes(60..=63),
];

use Evidence::{Assumed, Disputed, Documented, Measured};

/// 32 banks that serve as many neighbouring lanes as fill them.
const fn plain(evidence: Evidence) -> [Service; 3] {
    [
        Service::new(evidence, 32, BY_32),
        Service::new(evidence, 32, BY_16),
        Service::new(evidence, 32, BY_8),
    ]
}

pub(super) const CDNA3: BankRules = BankRules {
    wave_size: 64,
    reads: [plain(Measured)[0], plain(Measured)[1], Service::new(Measured, 32, CROSSED_BY_8)],
    twelve_byte_read: None,
    writes: plain(Documented),
};

pub(super) const GCN: BankRules = CDNA3.assumed();

/// The GCN parts to which LLVM gives 16 banks.
pub(super) const GCN_16_BANKS: BankRules = {
    let services = [
        Service::new(Assumed, 16, BY_16),
        Service::new(Assumed, 16, BY_8),
        Service::new(Assumed, 16, BY_4),
    ];
    BankRules { wave_size: 64, reads: services, writes: services, ..CDNA3 }
};

pub(super) const CDNA2: BankRules = BankRules {
    wave_size: 64,
    reads: [CDNA3.reads[0], GCN.reads[1], GCN.reads[2]],
    writes: [CDNA3.writes[0], GCN.writes[1], GCN.writes[2]],
    ..CDNA3
};

pub(super) const CDNA4: BankRules = BankRules {
    reads: [
        Service {
            rival: Some(&Service::new(Disputed, 32, BY_32)),
            ..Service::new(Disputed, 64, BY_64)
        },
        Service::new(Measured, 64, BY_32),
        Service::new(Measured, 64, CROSSED_BY_16),
    ],
    twelve_byte_read: Some(Service::new(Measured, 32, CROSSED_BY_8)),
    ..CDNA3
};

pub(super) const GFX1100: BankRules =
    BankRules { wave_size: 32, reads: CDNA3.reads, writes: plain(Assumed), ..CDNA3 };

pub(super) const RDNA: BankRules = GFX1100.assumed();

pub(super) const GFX1201: BankRules = BankRules { reads: plain(Measured), ..GFX1100 };

pub(super) const RDNA4: BankRules = GFX1201.assumed();

/// LLVM's main branch gives it 64 banks.
pub(super) const GFX12_5: BankRules = {
    let services = [
        Service::new(Assumed, 64, BY_32),
        Service::new(Assumed, 64, BY_32),
        Service::new(Assumed, 64, BY_16),
    ];
    BankRules { wave_size: 32, reads: services, writes: services, ..CDNA3 }
};

#[cfg(test)]
mod tests {
    use crate::GPUS;

    #[test]
    fn every_lane_is_in_one_phase_that_the_banks_can_serve_at_once() {
        for gpu in GPUS {
            for (service, words) in
                gpu.banks.reads.iter().chain(&gpu.banks.writes).zip([1, 2, 4].repeat(2))
            {
                let lanes: Vec<_> = service.phases.iter().map(|phase| phase.count_ones()).collect();
                assert_eq!(service.phases.iter().fold(0, |all, phase| all | phase), u64::MAX);
                assert_eq!(lanes.iter().sum::<u32>(), 64, "{}", gpu.name);
                assert!(lanes.iter().all(|lanes| lanes * words <= service.banks), "{}", gpu.name);
            }
        }
    }
}
