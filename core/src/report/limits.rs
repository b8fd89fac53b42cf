//! How long a report's lists may grow. A list that is cut says so.

/// Calls in one path: the first ones and the last.
pub const MAX_PATH_STEPS: u32 = 8;

/// Regions in one byte map.
pub const MAX_REGIONS: usize = 256;

/// Private arrays of one kernel.
pub const MAX_PRIVATE_ARRAYS: usize = 64;

/// Diagnostics with one code.
pub const MAX_DIAGNOSTICS_PER_CODE: usize = 50;

/// Work on all of a module's byte maps, which grows with kernels times functions and variables.
pub const MAX_MAP_STEPS: u64 = 1 << 24;
