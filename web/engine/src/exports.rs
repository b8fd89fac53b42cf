//! What the module exports, and web/js/wasm.d.ts declares. A call that gives `undefined` needs machine code.

use std::cell::RefCell;

use js_sys::{Error, Function, Reflect, TypeError, Uint8Array};
use ldscope::{Argument, OptionError, Options, RunOptions, RunReport};
use ldscope_exec::ir::needs_assembler;
use ldscope_protocol::message::OUTDATED;
use ldscope_protocol::run::{RunReply, RunRequest};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::run::{Launches, Refusal, run_ir};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::packed::PackedReport;
use crate::{Engine, Machine};

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

pub fn start(machine: Option<&'static dyn Machine>) {
    // Without a hook, all that a panic says is "unreachable".
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
    ENGINE.set(Engine::new(machine));
}

/// A value as the JavaScript that its JSON would parse to.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

fn wrong(error: OptionError) -> TypeError {
    TypeError::new(&error.to_string())
}

/// JavaScript gives names and values in turn, which spares the module a deserializer.
pub fn read_options(given: &[String]) -> Result<Options, TypeError> {
    let pairs = given.as_chunks().0.iter().map(|[name, value]| (&**name, &**value));
    Options::from_pairs(pairs).map_err(wrong)
}

pub fn send(reply: &RunReply, to: &Function) {
    let bytes = postcard::to_allocvec(reply).expect("a reply is plain data");
    to.call1(&JsValue::NULL, &Uint8Array::from(&bytes[..])).ok();
}

/// Answers the page's request.
#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Result<Option<Vec<u8>>, JsError> {
    let request = postcard::from_bytes(request).map_err(|_| JsError::new(OUTDATED))?;
    let response = ENGINE.with_borrow_mut(|engine| engine.handle(&request));
    Ok(response.map(|it| postcard::to_allocvec(&it).expect("a response is plain data")))
}

/// Runs the IR of the page's request, and gives `reply` each result.
#[wasm_bindgen(js_name = runIr)]
pub fn run_page_ir(request: &[u8], reply: &Function) -> Result<Option<bool>, JsError> {
    let request: RunRequest = postcard::from_bytes(request).map_err(|_| JsError::new(OUTDATED))?;
    let runner = ENGINE.with_borrow_mut(|engine| engine.runner(&request));
    Ok(runner.run_ir(&mut |it| send(&it, reply)).then_some(true))
}

/// Returns a [`PackedReport`].
#[wasm_bindgen]
pub fn analyze(ir: &str, options: Vec<String>) -> Result<JsValue, JsValue> {
    Ok(to_js(&PackedReport::new(ldscope::analyze(ir, &read_options(&options)?)))?)
}

#[wasm_bindgen]
pub fn optimize(ir: &str, options: Vec<String>) -> Result<String, JsValue> {
    ldscope::optimize(ir, &read_options(&options)?).or_else(|diagnostic| {
        let error = Error::new(&diagnostic.to_string());
        Reflect::set(&error, &"diagnostic".into(), &to_js(&diagnostic)?)?;
        Err(error.into())
    })
}

/// A run of the JavaScript API that is being set up.
#[wasm_bindgen]
#[derive(Default)]
pub struct Run {
    options: Options,
    run_options: RunOptions,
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
    pub fn report(self, ir: String) -> Result<JsValue, JsValue> {
        self.options.check().map_err(wrong)?;
        let assemble = ENGINE.with_borrow(|engine| engine.machine.map(Machine::assembler));
        let analysis = Analysis::new(ir, &self.options).map_err(Refusal::Input);
        if assemble.is_none()
            && analysis.as_ref().is_ok_and(|it| needs_assembler(&it.compilation.input))
        {
            return Ok(JsValue::UNDEFINED);
        }
        let ran = analysis
            .and_then(|it| run_ir(&it, &self.options, &self.run_options, Launches::One, assemble));
        Ok(to_js(&ran.map_or_else(RunReport::from, |it| it.report))?)
    }
}
