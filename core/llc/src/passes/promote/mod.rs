//! `amdgpu-promote-alloca`: a private array becomes a vector in registers, or gets a copy for each
//! work-item in LDS, or stays in scratch memory.
//!
//! [`survey`] finds what each array's type and uses allow, on any GPU. [`plan`] shares out one
//! subtarget's [`Budget`], and [`apply`] rewrites the function.

mod apply;
mod obstacle;
mod plan;
mod survey;
mod uses;
mod vector;

pub use apply::apply;
pub use obstacle::{Misuse, Obstacle};
pub use plan::{Budget, Fate, plan};
pub use survey::{Array, survey};
