//! `amdgpu-lower-module-lds`: gives every LDS variable an address in each kernel that reaches it.

mod alias_scopes;
mod apply;
mod frame;
mod instance;
mod lookup;
mod packing;
mod plan;
mod refine;
mod used_lists;

pub use apply::apply;
pub use frame::{Frame, Struct};
pub use lookup::phis_that_crash_llvm;
pub use plan::{Placement, Plan, Why, plan};
