//! The cycles that one wave's access takes, and the picture of why.
//!
//! In each phase a bank serves one word a cycle, to every lane that wants it. With 32 banks, lanes
//! that read bytes 0, 4, 128 and 128 want two words of bank 0 and one of bank 1: two cycles.

use serde::{Deserialize, Serialize};

use crate::lanes::{BITS, LANES, change, first_of, lanes_of, lanes_where};
use ldscope_gpu::banks::{MAX_BANKS, Piece, Service, WORD_BYTES};

/// The addresses of one wave's access. An idle lane's is 0, so that equal accesses compare equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    active: u64,
    addresses: [u32; LANES],
}

impl Pattern {
    pub fn new(active: u64, given: &[u32; LANES]) -> Self {
        let mut addresses = *given;
        if active != u64::MAX {
            change(&mut addresses, |n, address| if active & BITS[n] == 0 { 0 } else { address });
        }
        Self { active, addresses }
    }

    /// The active lanes and their addresses.
    pub fn lanes(&self) -> impl Iterator<Item = (usize, u32)> {
        lanes_of(self.active).map(|lane| (lane, self.addresses[lane]))
    }

    /// The same lanes at other addresses, if each has one.
    pub fn moved(&self, to: impl Fn(u32) -> Option<u32>) -> Option<Self> {
        let mut moved = self.clone();
        for (lane, address) in self.lanes() {
            moved.addresses[lane] = to(address)?;
        }
        Some(moved)
    }

    /// Whether this is `other`, with every lane moved by the same distance.
    pub fn has_spacing_of(&self, other: &Self) -> bool {
        let mut shifts =
            self.lanes().map(|(lane, address)| address.wrapping_sub(other.addresses[lane]));
        let first = shifts.next();
        shifts.all(|shift| Some(shift) == first)
    }

    /// The most lanes that have one word in common, or `most` if that is more.
    pub fn lanes_in_one_word(&self, mut most: u32) -> u32 {
        let words = self.addresses.map(|it| it / WORD_BYTES);
        // A count by the low bits of the words rules nearly all lanes out.
        let mut counts = [0u8; 256];
        lanes_of(self.active).for_each(|lane| counts[words[lane] as usize % 256] += 1);
        let mut left =
            self.active & lanes_where(|lane| u32::from(counts[words[lane] as usize % 256]) > most);
        while left.count_ones() > most {
            let word = words[first_of(left)];
            let alike = left & lanes_where(|lane| words[lane] == word);
            (left, most) = (left & !alike, most.max(alike.count_ones()));
        }
        most
    }

    pub fn cost(&self, piece: Piece, service: &Service) -> Cost {
        let addresses = self.addresses.map(|address| address.wrapping_add(piece.offset));
        let low_bits = piece.bytes.next_power_of_two() - 1;
        let unaligned = lanes_of(self.active).any(|lane| addresses[lane] & low_bits != 0);
        // Aligned accesses meet in all of their banks or in none, so the first word decides.
        let deciding_bytes = if unaligned { piece.bytes } else { 1 };
        let mut cost = Cost { unaligned, ..Cost::default() };
        let mut queues = Queues::new(service.banks);
        for lanes in self.phases(service) {
            queues.clear();
            let mut cycles = 1;
            for lane in lanes_of(lanes) {
                cycles = cycles.max(queues.join(addresses[lane], deciding_bytes) + 1);
            }
            cost.phases += 1;
            cost.conflict_cycles += cycles - 1;
            cost.ways = cost.ways.max(cycles);
        }
        cost
    }

    pub fn picture(&self, wave: u32, Piece { offset, bytes }: Piece, service: &Service) -> Picture {
        let mut queues = Queues::new(service.banks);
        let phase = |lanes| {
            queues.clear();
            let lane_words = |lane: usize| {
                let address = self.addresses[lane].wrapping_add(offset);
                LaneWords {
                    lane: lane as u32,
                    address,
                    bank: address / WORD_BYTES % service.banks,
                    words: words_touched(address, bytes),
                    cycle: queues.join(address, bytes),
                }
            };
            let lanes: Vec<_> = lanes_of(lanes).map(lane_words).collect();
            Phase { cycles: lanes.iter().map(|lane| lane.cycle + 1).max().unwrap_or(1), lanes }
        };
        let phases = self.phases(service).map(phase).collect();
        Picture { wave, bytes, banks: service.banks, phases }
    }

    /// The active lanes of each phase that has any.
    fn phases(&self, service: &Service) -> impl Iterator<Item = u64> {
        service.phases.iter().map(|lanes| lanes & self.active).filter(|&lanes| lanes != 0)
    }
}

/// What one execution of an access by one wave takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub phases: u32,
    pub conflict_cycles: u32,
    pub ways: u32,
    pub unaligned: bool,
}

/// One wave's access, as lanes against banks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Picture {
    /// The wave's number in its workgroup.
    pub wave: u32,
    /// The bytes for each lane.
    pub bytes: u32,
    /// The number of banks.
    pub banks: u32,
    /// The phases that have an active lane, in order.
    pub phases: Vec<Phase>,
}

/// The lanes that the banks serve together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Phase {
    /// The cycles that it takes; 1 means no conflict.
    pub cycles: u32,
    /// Its active lanes, in order.
    pub lanes: Vec<LaneWords>,
}

/// Where one lane's words are, and how long it waits for them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LaneWords {
    /// The lane's number in its wave.
    pub lane: u32,
    /// Its LDS address.
    pub address: u32,
    /// The bank of its first word.
    pub bank: u32,
    /// How many banks it touches, from that one on, wrapping around.
    pub words: u32,
    /// The cycle of the phase that serves it, from 0, if lower lanes go first.
    pub cycle: u32,
}

fn words_touched(address: u32, bytes: u32) -> u32 {
    (address % WORD_BYTES + bytes).div_ceil(WORD_BYTES)
}

/// A phase's lanes fill the banks once, and an unaligned lane touches one word more.
const MAX_WORDS: usize = MAX_BANKS + LANES;

/// The distinct words that a phase wants of each bank, as lists that share one array.
struct Queues {
    banks: u32,
    /// For each bank, where its latest word is in `waiting`. The entry at 0 ends every list.
    latest: [u8; MAX_BANKS],
    waiting: [Waiting; MAX_WORDS + 1],
    used: u8,
}

#[derive(Clone, Copy, Default)]
struct Waiting {
    word: u32,
    /// How many cycles pass until the word has been served.
    done: u8,
    previous: u8,
}

impl Queues {
    fn new(banks: u32) -> Self {
        Self {
            banks,
            latest: [0; MAX_BANKS],
            waiting: [Waiting::default(); MAX_WORDS + 1],
            used: 0,
        }
    }

    fn clear(&mut self) {
        self.latest = [0; MAX_BANKS];
        self.used = 0;
    }

    /// Asks for some bytes, and returns the cycle that serves the last of them.
    fn join(&mut self, address: u32, bytes: u32) -> u32 {
        let first = address / WORD_BYTES;
        let words = first..first + words_touched(address, bytes);
        words.fold(0, |cycle, word| cycle.max(u32::from(self.join_word(word)) - 1))
    }

    fn join_word(&mut self, word: u32) -> u8 {
        let latest = &mut self.latest[(word & (self.banks - 1)) as usize];
        let mut at = *latest;
        while at != 0 {
            let waiting = self.waiting[usize::from(at)];
            if waiting.word == word {
                return waiting.done;
            }
            at = waiting.previous;
        }
        let done = self.waiting[usize::from(*latest)].done + 1;
        self.used += 1;
        self.waiting[usize::from(self.used)] = Waiting { word, done, previous: *latest };
        *latest = self.used;
        done
    }
}
