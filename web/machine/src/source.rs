//! The bytes of a file that JavaScript holds.

use std::io;

use ldscope_builds::{Bytes, Host};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A file's bytes, from web/js/files.js.
    #[derive(Clone)]
    pub type Source;

    #[wasm_bindgen(method, getter)]
    fn length(this: &Source) -> f64;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Source, offset: f64, buffer: &mut [u8]) -> Result<(), JsValue>;

    /// Says what share of a library's parts has been read.
    #[wasm_bindgen(method)]
    fn advance(this: &Source, share: f64);
}

impl Bytes for Source {
    fn size(&self) -> u64 {
        self.length() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let gone = |_| io::Error::other("it changed or went away while it was being read");
        self.read(offset as f64, buffer).map_err(gone)
    }
}

impl Host for Source {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        for index in 0..count {
            work(index);
            // A wheel's members mostly have one part each, and those must not fill the bar.
            if count > 1 {
                self.advance((index + 1) as f64 / count as f64);
            }
        }
    }
}
