//! The C++ and Rust demanglers. They are a tenth of the page's size, so it loads them on demand.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn demangle(symbol: &str) -> String {
    ldscope_report::report::demangle::demangle_here(symbol)
}
