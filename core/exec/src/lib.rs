//! Chooses a kernel's launch, runs it on the simulator, and gives typed findings. It words nothing.
//!
//! ```text
//! ir::plan ─▶ RunPlan ─ shapes, trials ─▶ Program::execute ─▶ RunFindings
//! ```

pub mod arguments;
pub mod findings;
pub mod frame;
pub mod ir;
pub mod launch;
pub mod machine;
pub mod options;
pub mod plan;
mod replay;
pub mod search;
pub mod shapes;
mod trials;
