//! The ldscope page, its embeddable demo and its JavaScript API. It holds no LLVM rule.
//!
//! One wasm module runs twice. In the worker, `engine` answers requests. In the page, `state`
//! holds what is shown, `session` keeps it answered, and `view` draws it for `page` and `demo`.

mod answer;
mod api;
mod compiled;
mod demo;
mod document;
mod engine;
mod host;
mod overview;
mod packed;
mod page;
mod panes;
mod protocol;
mod query;
mod session;
pub mod share;
mod state;
mod view;

/// Smaller than the standard allocator for wasm.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::cell::TalcSyncCell<talc::wasm::WasmGrowAndExtend, talc::wasm::WasmBinning> =
    talc::cell::TalcSyncCell::new_wasm(talc::wasm::WasmGrowAndExtend::new());
