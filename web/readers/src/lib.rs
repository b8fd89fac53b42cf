//! The readers of assembly, code objects and libraries, and the report on all that they read. The
//! page loads them when it is given files.

use ldscope_report::report::model::BuildsReport;
use ldscope_report::report::model::Diagnostic;
use std::io;

use js_sys::TypeError;

use ldscope::{Options, Report};
use ldscope_builds::{Bytes, File, Found, Host, Problem, Reader};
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

/// Files that were opened together.
#[wasm_bindgen]
pub struct Reading {
    reader: Reader,
    files: Vec<File>,
}

#[wasm_bindgen]
impl Reading {
    /// `options` are names and values in turn. Only the GPUs count.
    #[wasm_bindgen(constructor)]
    pub fn new(options: Vec<String>) -> Result<Self, JsValue> {
        Ok(Self { reader: Reader::new(&parse(&options)?.gpu), files: Vec::new() })
    }

    /// A path with a `/` lies in a folder, where foreign files are passed over.
    pub fn add(&mut self, path: &str, source: &Source) {
        let found = if path.contains('/') { Found::InFolder } else { Found::ByName };
        self.files.append(&mut self.reader.read(path, source, found, source));
    }

    /// Records a file that could not be opened.
    pub fn refuse(&mut self, path: String, reason: String) {
        self.files.push(File::unreadable(path, Problem::broken(reason)));
    }

    /// The builds that the files make up, in postcard's encoding.
    pub fn finish(self) -> Vec<u8> {
        postcard::to_allocvec(&ldscope_report::report::builds::pairing::gather(self.files))
            .expect("builds are plain data")
    }
}

fn parse(options: &[String]) -> Result<Options, JsValue> {
    let pairs = options.as_chunks().0.iter().map(|[name, value]| (&**name, &**value));
    Options::from_pairs(pairs).map_err(|error| TypeError::new(&error.to_string()).into())
}

fn report_on(builds: &[u8], options: &Options) -> Result<BuildsReport, Diagnostic> {
    ldscope_report::report::builds::merge::report(
        &postcard::from_bytes(builds).expect("`Reading::finish` wrote them"),
        options,
    )
}

/// The report on some builds, as the JavaScript that its JSON would parse to. `options` are names
/// and values in turn.
#[wasm_bindgen(js_name = analyzeBuilds)]
pub fn analyze_builds(builds: &[u8], options: Vec<String>) -> Result<JsValue, JsValue> {
    let options = parse(&options)?;
    let report = Report::of(report_on(builds, &options), &options);
    Ok(report.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Their kernels for the page, or why there are none, in postcard's encoding. The page asks for a
/// module's own report when it shows that module.
#[wasm_bindgen(js_name = answerBuilds)]
pub fn answer_builds(builds: &[u8], options: Vec<String>) -> Result<Vec<u8>, JsValue> {
    let list = report_on(builds, &parse(&options)?).map(|it| it.list).map_err(|it| it.message);
    Ok(postcard::to_allocvec(&list).expect("a list is plain data"))
}
