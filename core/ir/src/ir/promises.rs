//! The attachments by which an atomic lets the compiler assume something.

pub const NO_FINE_GRAINED: &str = "amdgpu.no.fine.grained.memory";
pub const NO_REMOTE: &str = "amdgpu.no.remote.memory";
pub const IGNORE_DENORMALS: &str = "amdgpu.ignore.denormal.mode";
pub const NOALIAS_ADDRSPACE: &str = "noalias.addrspace";

/// The node with which [`NOALIAS_ADDRSPACE`] rules out private memory.
pub const NOT_PRIVATE: &str = "!{i32 5, i32 6}";
