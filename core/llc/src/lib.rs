//! What `llc` does to a module: its passes, their stages, and what each kernel then needs. Every
//! decision comes with its reason, as data. It words nothing.

pub mod options;
pub mod passes;
pub mod pipeline;
pub mod resources;
