//! The ldscope page, its embeddable demo and its JavaScript API. It holds no LLVM rule.
//!
//! One wasm module runs twice. In the worker, `engine` answers requests. In the page, `state`
//! holds what is shown, `session` keeps it answered, and `view` draws it for `page` and `demo`.

mod api;
mod demo;
mod document;
mod engine;
mod host;
mod page;
mod protocol;
mod session;
pub mod share;
mod state;
mod view;
