//! `atomic-expand`, and what `llc` then makes of each atomic.
//!
//! `site` reads [`facts::Facts`] from the IR, and `survey` adds what the rest of the function says
//! (`spaces`, `wave`, `retry`). The rules (`hardware`, `decide`, `lowering`, `select`, `cache`) see
//! only facts and a [`target::AtomicBackend`], so `fix` and `answer` can ask them about atomics that
//! no one wrote. `apply` carries out a plan and decides nothing.

pub mod answer;
mod apply;
pub mod cache;
pub mod decide;
pub mod examine;
pub mod facts;
pub mod fix;
mod gpu_plans;
mod hardware;
pub mod lowering;
mod mnemonic;
mod plan;
pub(crate) mod releases;
pub(crate) mod retry;
pub mod scope;
pub mod select;
pub mod site;
mod spaces;
mod survey;
pub mod target;
pub mod wave;

pub use apply::apply;
pub use gpu_plans::{AtomicPlans, FunctionAtomics};
pub(crate) use plan::plan_as_opt;
pub use plan::{Plan, Unexpandable};
pub use survey::combined_in_wave;
