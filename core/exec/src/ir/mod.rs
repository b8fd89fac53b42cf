//! Runs a kernel from its IR. It knows no pass, so that it can check them.
//!
//! ```text
//! Module ─ translate ─▶ Code ─ machine, wave, access ─▶ Simulator
//! ```

mod access;
pub mod banks;
mod code;
mod copy;
mod image;
mod lanewise;
mod loader;
mod machine;
mod pure;
mod shape;
mod sync;
mod translate;
mod wave;

use cranelift_entity::EntityRef;

use self::image::Image;
pub use self::image::passed_type;
use self::machine::Machine;
pub use self::pure::bits_of as float_bits;
use crate::Execution;
use crate::launch::Launch;
use ldscope_ir::{GlobalId, InstId, Module, Site};
use ldscope_sim::observe::Observer;
use ldscope_sim::{Simulator, SiteId, Stop};

pub fn site_id((function, inst): Site) -> SiteId {
    SiteId((function.index() as u64) << 32 | inst.index() as u64)
}

pub fn site_of(SiteId(id): SiteId) -> Site {
    (GlobalId::new((id >> 32) as usize), InstId::new(id as u32 as usize))
}

pub fn execute(module: &Module, launch: &Launch, observer: &mut dyn Observer) -> Execution {
    let mut image = Image::new(module, launch);
    image.resolve_aliases();
    let lds = launch.lds_map();
    let mut sim = Simulator::new(launch.dispatch(&lds), observer);
    let loaded = image.load(&mut sim.global).map_err(Stop::from);
    let stop = loaded.and_then(|()| sim.run(&mut Machine::new(&image))).err();
    Execution {
        stop,
        steps: sim.steps,
        buffers: launch.saved.iter().map(|&index| image.buffer(&sim.global, index)).collect(),
        faults: sim.finish(|_| false),
    }
}
