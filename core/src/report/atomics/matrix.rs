//! The table of operations against GPUs that needs no IR.

use serde::{Deserialize, Serialize};

use super::model::AtomicVerdict;

/// The matrix's switches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatrixQuery {
    pub space: MatrixSpace,
    pub scope: MatrixScope,
    pub no_fine_grained_memory: bool,
    pub no_remote_memory: bool,
    pub ignore_denormal_mode: bool,
    /// `!noalias.addrspace` rules out private memory; it matters only for flat pointers.
    pub no_private_memory: bool,
    pub result_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatrixSpace {
    #[default]
    Global,
    Flat,
    Lds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MatrixScope {
    System,
    #[default]
    Agent,
    Workgroup,
    Wavefront,
}

/// One operation on one type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixRow {
    pub operation: String,
    pub value_type: String,
    /// The module that a cell of this row opens as.
    pub ir: String,
    /// One for each GPU asked for, in order.
    pub cells: Vec<AtomicVerdict>,
}
