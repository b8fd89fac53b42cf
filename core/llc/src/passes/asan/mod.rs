//! `amdgpu-sw-lower-lds`: moves LDS into global memory, where AddressSanitizer can watch it.

mod apply;
mod check;
mod enable;
mod kernel;
mod plan;
mod redirect;

pub use apply::apply;
pub use enable::enable;
pub(crate) use plan::is_instrumented;
pub use plan::{Allocation, Idle, Item, Plan, plan};
