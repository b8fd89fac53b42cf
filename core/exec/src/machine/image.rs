//! A program's constants and variables, which go into global memory when they are first touched.

use ldscope_isa::Program;
use ldscope_sim::lanes::{lanes_of, lanes_where};
use ldscope_sim::marks::Shadow;
use ldscope_sim::memory::region;
use ldscope_sim::{Reason, Route, Simulator};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Image {
    mapped: FxHashSet<u64>,
}

impl Image {
    const PAGE: u64 = 256;

    #[inline]
    pub fn map(
        &mut self,
        program: &Program,
        sim: &mut Simulator,
        address: u64,
        bytes: u32,
    ) -> Result<(), Reason> {
        if address >= region::FUNCTIONS {
            return Ok(());
        }
        [address, address + u64::from(bytes) - 1]
            .into_iter()
            .try_for_each(|it| self.map_page(program, sim, it / Self::PAGE))
    }

    /// For the lanes of a vector access.
    pub fn map_lanes(
        &mut self,
        program: &Program,
        sim: &mut Simulator,
        route: &Route,
    ) -> Result<(), Reason> {
        let own = route.global & lanes_where(|lane| route.pointers[lane] < region::FUNCTIONS);
        lanes_of(own)
            .try_for_each(|lane| self.map(program, sim, route.pointers[lane], route.request.bytes))
    }

    fn map_page(
        &mut self,
        program: &Program,
        sim: &mut Simulator,
        page: u64,
    ) -> Result<(), Reason> {
        if self.mapped.contains(&page) {
            return Ok(());
        }
        let (start, end) = (page * Self::PAGE, (page + 1) * Self::PAGE);
        let before = &program.segments[..program.segments.partition_point(|it| it.address < end)];
        for segment in before.iter().rev().take_while(|it| it.address + it.size > start) {
            let range = start.max(segment.address)..end.min(segment.address + segment.size);
            let byte = |at: u64| {
                usize::try_from(at - segment.address)
                    .ok()
                    .and_then(|it| segment.bytes.get(it))
                    .copied()
            };
            let bytes: Vec<_> = range.clone().map(|at| byte(at).unwrap_or(0)).collect();
            // The host may have set a variable.
            sim.global.write_bytes(
                range.start,
                &bytes,
                if segment.is_writable { Shadow::MADE_UP } else { Shadow::KNOWN },
            )?;
            self.mapped.insert(page);
        }
        Ok(())
    }
}
