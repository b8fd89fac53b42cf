//! One workgroup of a GPU: lanes, memory, barriers, the operations in flight, and the observers that
//! find its faults. It knows no instruction. An [`Executor`] takes each wave's steps, and names
//! them by opaque [`SiteId`]s.
//!
//! ```text
//! Executor ─ accesses, waits, barriers ─▶ Simulator ─ events ─▶ observers ─▶ Faults
//! ```

mod access;
mod clocks;
pub mod compute;
pub mod exchange;
pub mod lanes;
pub mod marks;
pub mod memory;
pub mod observe;
pub mod pointer;
pub mod queues;
mod route;
mod schedule;
mod simulator;
mod stop;
pub mod tensor;

pub use access::{Content, Scalar};
pub use route::{AccessKind, Atomicity, Request, Route, Space};
pub use schedule::{BarrierOp, Executor, Pause};
pub use simulator::{Actor, Dispatch, Simulator, SiteId};
pub use stop::{Reason, Stop};
