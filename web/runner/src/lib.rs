//! The interpreter. It is built for speed, and has a worker of its own that an edit can end.

use js_sys::TypeError;
use ldscope::{Argument, OptionError, Options, RunOptions, RunReport};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::run::{Launches, Refusal, run_ir};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    ldscope_report::report::demangle::set_demangler(
        ldscope_report::report::demangle::demangle_here,
    );
}

/// A run that is being set up.
#[wasm_bindgen]
#[derive(Default)]
pub struct Run {
    options: Options,
    run_options: RunOptions,
}

fn wrong(error: OptionError) -> TypeError {
    TypeError::new(&error.to_string())
}

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option of either kind.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), TypeError> {
        if RunOptions::NAMES.contains(&name.replace('-', "_").as_str()) {
            self.run_options.set(name, value).map_err(wrong)
        } else {
            self.options.set(name, value).map_err(wrong)
        }
    }

    #[wasm_bindgen(js_name = setBuffer)]
    pub fn set_buffer(&mut self, argument: u32, bytes: Vec<u8>) {
        self.run_options.arguments.insert(argument, Argument::Bytes(bytes));
    }

    /// The report, as the JavaScript that its JSON would parse to.
    pub fn report(self, ir: &str) -> Result<JsValue, JsValue> {
        self.options.check().map_err(wrong)?;
        let report = ldscope::run(ir, &self.options, &self.run_options);
        Ok(report.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
    }

    /// The page's report, on the launches that `ldscope check` tries, in postcard's encoding.
    pub fn answer(self, ir: &str) -> Vec<u8> {
        let analysis = Analysis::new(ir.to_owned(), &self.options).map_err(Refusal::Input);
        let found = analysis.and_then(|it| {
            run_ir(&it, &self.options, &self.run_options, Launches::Search, None)
                .map(|it| it.report)
        });
        let report = found.unwrap_or_else(RunReport::from);
        postcard::to_allocvec(&report).expect("a report is plain data")
    }
}
