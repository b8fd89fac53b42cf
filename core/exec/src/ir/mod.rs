//! Runs a kernel from its IR.
//!
//! The module runs as it is before LDS lowering, with each variable at the address that lowering
//! and code generation give it. So banks are right, each variable keeps its own bounds, and the
//! interpreter can check the passes.
//!
//! ```text
//! Module ─ translate ─▶ Code ─ machine, wave, access, waits ─▶ Simulator
//! ```

mod access;
mod banks;
mod code;
mod compared;
mod copy;
mod declared;
mod frame;
mod image;
mod lane_races;
mod lanewise;
mod loader;
mod machine;
mod parts;
mod plan;
mod pure;
mod registers;
mod sites;
mod translate;
mod waits;
mod wave;

use cranelift_entity::EntityRef;

use self::image::Image;
use self::machine::Machine;
pub use self::plan::{PlanError, needs_assembler, plan};
use crate::launch::{Execution, Launch};
pub use crate::machine::inline::{ASSEMBLE, Assemble};
use crate::plan::Program;
use crate::search::Compared;
use ldscope_gpu::Gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{GlobalId, InstId, Site};
use ldscope_llc::pipeline::Lowered;
use ldscope_llc::resources::accesses::AccessRules;
use ldscope_sim::observe::Observer;
use ldscope_sim::observe::banks::Emit;
use ldscope_sim::{Simulator, SiteId};

fn site_id((function, inst): Site) -> SiteId {
    SiteId((function.index() as u64) << 32 | inst.index() as u64)
}

pub fn site_of(SiteId(id): SiteId) -> Site {
    let id = id & ((1 << crate::machine::inline::ACCESS_SHIFT) - 1);
    (GlobalId::new((id >> 32) as usize), InstId::new(id as u32 as usize))
}

/// A kernel's IR, for GPUs that run it alike.
struct IrKernel<'a> {
    lowered: Lowered<'a>,
    kernel: GlobalId,
    /// The first of them.
    gpu: &'static Gpu,
    rules: &'static Rules,
    /// One for each of them.
    access_rules: Vec<AccessRules>,
    /// Triton relies on the order that `llc` gives the exchanges that it writes.
    trusts_lane_order: bool,
    has_copies_into_lds: bool,
    assemble: Option<Assemble>,
}

impl Program for IrKernel<'_> {
    fn execute(&self, launch: &Launch, observer: &mut dyn Observer) -> Execution {
        let mut image = Image::new(self, launch);
        image.resolve_aliases();
        let run = |sim: &mut Simulator| {
            image.load(&mut sim.global)?;
            sim.run(&mut Machine::new(&image))
        };
        let is_real = |race: &_| lane_races::is_real(self.lowered.before, race);
        launch.simulate(self.trusts_lane_order, observer, run, is_real)
    }

    fn emit(&self, wave_size: u32) -> Emit<'_> {
        banks::emit(self, wave_size)
    }

    fn compared(&self) -> Vec<Compared> {
        compared::constants(self.lowered, self.kernel)
    }

    fn sites(&self) -> [Vec<SiteId>; 2] {
        sites::accesses_and_barriers(self.lowered, self.kernel)
    }
}
