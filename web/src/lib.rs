//! The interface of the ldscope page and of its embeddable demo. It holds no LLVM rule and none of
//! the analysis, which is web/engine's, so it is small and takes keys before that has loaded.
//!
//! `state` holds what is shown, `session` keeps it answered, and `view` draws it for `page` and `demo`.

mod api;
mod demo;
mod files;
mod host;
mod linking;
mod page;
mod panes;
mod session;
mod state;
mod view;

/// Smaller than the standard allocator for wasm.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::cell::TalcSyncCell<talc::wasm::WasmGrowAndExtend, talc::wasm::WasmBinning> =
    talc::cell::TalcSyncCell::new_wasm(talc::wasm::WasmGrowAndExtend::new());
