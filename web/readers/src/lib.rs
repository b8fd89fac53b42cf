//! The readers of assembly, code objects and libraries, and the report on all that they read. The
//! page loads them when it is given files.

use std::io;

use js_sys::TypeError;

use ldscope::{Options, Report};
use ldscope_builds as input;
use ldscope_builds::{Bytes, File, Found, Problem};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    ldscope_report::report::demangle::set_demangler(
        ldscope_report::report::demangle::demangle_here,
    );
}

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
        postcard::to_allocvec(&ldscope_report::report::builds::pairing::gather(self.0))
            .expect("builds are plain data")
    }
}

fn report_on(builds: &[u8], options: &Options) -> Report {
    ldscope_report::report::builds::merge::report(
        &postcard::from_bytes(builds).expect("`Reading::finish` wrote them"),
        options,
    )
}

/// The report on some builds, as the JavaScript that its JSON would parse to. `options` are names
/// and values in turn.
#[wasm_bindgen(js_name = analyzeBuilds)]
pub fn analyze_builds(builds: &[u8], options: Vec<String>) -> Result<JsValue, JsValue> {
    let pairs = options.as_chunks().0.iter().map(|[name, value]| (&**name, &**value));
    let options = Options::from_pairs(pairs).map_err(|error| TypeError::new(&error.to_string()))?;
    let report = report_on(builds, &options);
    Ok(report.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// The same for the page, in postcard's encoding.
#[wasm_bindgen(js_name = answerBuilds)]
pub fn answer_builds(builds: &[u8]) -> Vec<u8> {
    let mut report = report_on(builds, &Options::default());
    // The page asks for a module's own report when it shows that module.
    for build in &mut report.builds {
        build.report = None;
    }
    postcard::to_allocvec(&report).expect("a report is plain data")
}
