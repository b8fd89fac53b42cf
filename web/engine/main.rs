//! The engine's wasm module. It is a program of its own because Cargo gives a library no link-time
//! optimization while others can link it.

fn main() {
    ldscope_engine::start(None);
}
