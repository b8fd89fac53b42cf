//! The running totals of one emitted access on one GPU.

use super::Runs;
use super::cycles::{Pattern, Picture};
use ldscope_gpu::banks::{Piece, Service};

pub struct Tally {
    pub piece: Piece,
    pub service: Service,
    pub executions: u64,
    /// The phases that had an active lane. Each takes one cycle, conflicts apart.
    pub phases: u64,
    pub conflict_cycles: u64,
    /// By the service's rival if it has one, and else the same.
    pub rival_conflict_cycles: u64,
    pub ways: u32,
    pub unaligned: bool,
    /// The first execution with the most conflict cycles: those, its wave and its addresses.
    worst: Option<(u32, u32, Box<Pattern>)>,
}

impl Tally {
    pub(super) fn new(piece: Piece, service: Service) -> Self {
        Self {
            piece,
            service,
            executions: 0,
            phases: 0,
            conflict_cycles: 0,
            rival_conflict_cycles: 0,
            ways: 1,
            unaligned: false,
            worst: None,
        }
    }

    pub(super) fn add(&mut self, pattern: &Pattern, Runs { count, wave }: Runs) {
        let cost = pattern.cost(self.piece, &self.service);
        let rival = self.service.rival.map_or(cost, |rival| pattern.cost(self.piece, rival));
        self.executions += count;
        self.phases += count * u64::from(cost.phases);
        self.conflict_cycles += count * u64::from(cost.conflict_cycles);
        self.rival_conflict_cycles += count * u64::from(rival.conflict_cycles);
        self.ways = self.ways.max(cost.ways);
        self.unaligned |= cost.unaligned;
        if self.worst.as_ref().is_none_or(|worst| cost.conflict_cycles > worst.0) {
            self.worst = Some((cost.conflict_cycles, wave, Box::new(pattern.clone())));
        }
    }

    /// Its worst execution.
    pub fn picture(&self) -> Option<Picture> {
        let (_, wave, pattern) = self.worst.as_ref()?;
        Some(pattern.picture(*wave, self.piece, &self.service))
    }
}
