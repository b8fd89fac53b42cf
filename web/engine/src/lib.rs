//! Answers the page's requests and the calls of the JavaScript API, in a worker. It holds no LLVM rule.
//!
//! Alone it knows only IR. For what needs machine code it gives no answer, and JavaScript asks
//! web/machine instead, which is this crate with a [`Machine`].

mod answer;
mod engine;
mod exports;
mod overloads;
mod overview;
mod packed;
mod runs;

use ldscope::Diagnostic;
use ldscope_builds::Build;
use ldscope_exec::ir::Assemble;
use ldscope_protocol::answer::Form;

pub use self::engine::Engine;
pub use self::exports::{read_options, send, start, to_js};
pub use self::runs::Runner;

/// What links the readers and the executor of machine code.
pub trait Machine: Sync {
    /// Reads assembly or a log. `gpu` serves if it names none.
    fn read(&self, text: &str, gpu: Option<&str>) -> Result<(Build, Form), Diagnostic>;

    fn assembler(&self) -> Assemble;
}

/// Smaller than the standard allocator for wasm.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::cell::TalcSyncCell<talc::wasm::WasmGrowAndExtend, talc::wasm::WasmBinning> =
    talc::cell::TalcSyncCell::new_wasm(talc::wasm::WasmGrowAndExtend::new());
