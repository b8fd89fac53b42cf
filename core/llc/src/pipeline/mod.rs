//! Runs the passes: as `opt` is told to, and as `llc` does. Both walk the list in `stage`.

mod alternatives;
mod compilation;
mod gpu_plans;
mod opt;
mod release;
mod settings;
mod stage;
mod targets;

pub use alternatives::FrameCost;
pub use compilation::{Compilation, Lowered, Stopped};
pub use gpu_plans::GpuPlans;
pub use opt::optimize;
pub use release::{Evidence, Release};
pub use settings::Settings;
pub use stage::Stage;
pub use targets::OwnGpus;
