//! The page's wasm module. It is a program of its own because Cargo gives a library no
//! link-time optimization while others, such as the fuzzer, can link it.

use ldscope_web as _;

fn main() {}
