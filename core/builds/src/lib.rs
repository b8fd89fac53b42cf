//! Turns the bytes that a build leaves behind into plain data: IR text, compiled kernels and
//! Triton's launch facts. It knows neither IR nor the file system.
//!
//! [`read`] tells one file's form by its content, and [`group`] gathers the files of one compile.
//! Only `read` needs the libraries for ELF, MessagePack, YAML and decompression.

mod assembly;
mod bundle;
mod bytes;
mod code_object;
mod compressed;
mod containers;
mod file;
mod group;
mod instructions;
mod machines;
mod metadata;
mod model;
mod triton;

pub use bytes::Bytes;
pub use file::{Found, read, read_with};
pub use group::{Build, Builds, IrFile, group, stem};
pub use model::*;
