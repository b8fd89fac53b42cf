//! The wasm module for machine code, which has all the engine's exports too.

fn main() {
    ldscope_engine::start(Some(&ldscope_machine::Readers));
}
