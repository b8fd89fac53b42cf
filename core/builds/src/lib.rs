//! Turns the bytes that a build leaves behind into plain data: IR text, compiled kernels and
//! Triton's launch facts. It knows neither IR nor the file system.
//!
//! A [`Reader`] tells each file's form by its content, and [`group`] gathers the files of one
//! compile. Only the reader needs the libraries for ELF, MessagePack, YAML and decompression.

pub mod assembly;
mod bitcode;
mod bundle;
mod bytes;
pub mod code;
pub mod code_object;
mod compressed;
pub mod containers;
pub mod descriptor;
mod form;
mod group;
mod json;
mod kpack;
mod machines;
mod memory;
pub mod metadata;
mod model;
pub mod module;
mod offload_binary;
mod reader;
mod remarks;
mod sections;
mod temporaries;
mod text;
mod wheel;

pub use bytes::{Bytes, Window};
pub use form::{
    Found, has_build_extension, is_being_written, is_one_text, is_source_name, is_text_name,
    may_be_compilers_text, why_not_text,
};
pub use group::{Build, Builds, IrFile, group, stem};
pub use model::*;
pub use reader::{Host, InMemory, Reader};
