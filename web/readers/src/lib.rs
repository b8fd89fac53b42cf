//! The readers of assembly, code objects and libraries. The page loads them when it is given files.

use std::io;

use ldscope::page::input::{self, Bytes, File, Found, Problem};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A file's bytes, from web/js/files.js.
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

/// Files that were opened together.
#[wasm_bindgen]
#[derive(Default)]
pub struct Reading(Vec<File>);

#[wasm_bindgen]
impl Reading {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A path with a `/` lies in a folder, where foreign files are passed over.
    pub fn add(&mut self, path: &str, source: &Source) {
        let found = if path.contains('/') { Found::InFolder } else { Found::ByName };
        self.0.push(input::read_with(path, source, found, |parts| {
            let mut results = Vec::with_capacity(parts.len());
            for part in parts {
                results.push(part.read());
                source.advance(results.len() as f64 / parts.len() as f64);
            }
            results
        }));
    }

    /// Records a file that could not be opened.
    pub fn refuse(&mut self, path: String, reason: String) {
        self.0.push(File::unreadable(path, Problem::broken(reason)));
    }

    /// The builds that the files make up, in postcard's encoding.
    pub fn finish(self) -> Vec<u8> {
        postcard::to_allocvec(&input::group(self.0)).expect("builds are plain data")
    }
}
