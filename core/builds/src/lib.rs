//! Turns the bytes that a build leaves behind into plain data: IR text, compiled kernels and
//! Triton's launch facts. It knows neither IR nor the file system.
//!
//! [`read`] tells one file's form by its content, and [`group`] gathers the files of one compile.
//! Only `read` needs the libraries for ELF, MessagePack, YAML and decompression.

pub mod assembly;
mod bundle;
mod bytes;
pub mod code_object;
mod compressed;
mod containers;
pub mod descriptor;
mod file;
mod group;
mod instructions;
mod machines;
pub mod metadata;
mod model;
pub mod module;
mod triton;

pub use bytes::{Bytes, Window};
pub use file::{Found, read, read_with};
pub use group::{Build, Builds, IrFile, group, stem};
pub use model::*;
