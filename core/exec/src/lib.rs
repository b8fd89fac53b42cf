//! Executes a kernel's workgroups, a wave at a time, and tells observers of each LDS access and
//! barrier. It knows no pass, so that it can check them, and it words nothing.
//!
//! ```text
//! Module ─ translate ─▶ Code ─ machine, wave, access ─▶ events ─▶ observe ─▶ Findings
//! ```

mod access;
mod code;
mod compute;
mod copy;
pub mod event;
mod exchange;
mod image;
mod lanewise;
pub mod launch;
mod loader;
mod machine;
mod memory;
pub mod observe;
mod pointer;
mod reason;
mod route;
mod shape;
mod translate;
mod value;
mod wave;
mod workgroup;

pub use self::compute::float::bits_of as float_bits;
use self::event::Observer;
use self::image::Image;
pub use self::image::passed_type;
use self::launch::Launch;
use self::machine::Machine;
use self::observe::Findings;
pub use self::reason::Reason;
use ldscope_ir::{Module, Site};

/// Why and where a run ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub reason: Reason,
    /// `None` before the first instruction.
    pub site: Option<Site>,
    /// A work-item that was there.
    pub item: u32,
    /// Whether it got there by a made-up value.
    pub made_up: bool,
}

/// Before the first instruction.
impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self { reason, site: None, item: 0, made_up: false }
    }
}

pub struct Outcome {
    /// `None` if every wave ran to its end.
    pub stop: Option<Stop>,
    pub findings: Findings,
    pub steps: u64,
    /// One for each of [`Launch::saved`].
    pub buffers: Vec<Buffer>,
}

/// What an argument points at after the run.
pub struct Buffer {
    pub bytes: Vec<u8>,
    /// How many of them rest on values that ldscope does not compute.
    pub unknown: usize,
}

pub fn execute(module: &Module, launch: &Launch, observer: &mut dyn Observer) -> Outcome {
    let mut image = Image::new(module, launch);
    image.resolve_aliases();
    let mut machine = Machine::new(&image, observer);
    let loaded = image.load(&mut machine.global).map_err(Stop::from);
    let stop = loaded
        .and_then(|()| (0..launch.workgroups).try_for_each(|group| machine.run_workgroup(group)))
        .err();
    Outcome {
        stop,
        steps: machine.steps,
        buffers: launch.saved.iter().map(|&index| image.buffer(&machine.global, index)).collect(),
        findings: machine.checks.finish(),
    }
}
