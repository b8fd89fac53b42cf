//! The C++ and Rust demanglers. They are a tenth of the page's size, so it loads them on demand.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn demangle(symbol: &str) -> String {
    ldscope::page::demangle_here(symbol)
}
