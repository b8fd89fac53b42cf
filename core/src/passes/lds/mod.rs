//! `amdgpu-lower-module-lds`: gives every LDS variable an address in each kernel that reaches it.

mod alias_scopes;
mod apply;
mod frame;
mod lookup;
mod plan;
mod refine;
mod used_lists;

pub use apply::apply;
pub use frame::{Field, Frame, Struct};
pub use plan::{Placement, Plan, Why, plan};
