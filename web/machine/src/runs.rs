//! Finds the machine code of a request's kernels, and runs or lists it.

use std::collections::BTreeMap;

use js_sys::Function;
use ldscope_builds::code::Code;
use ldscope_builds::{Build, Bytes, Figures};
use ldscope_engine::{Engine, send};
use ldscope_protocol::message::OUTDATED;
use ldscope_protocol::run::{KernelLaunch, Purpose, RunReply, RunRequest};
use ldscope_report::report::check::Host;
use ldscope_report::report::check::runs::read_code;
use ldscope_report::report::run::listing::CodeListing;
use ldscope_report::report::run::{KernelForms, run_forms};
use wasm_bindgen::prelude::*;

use crate::source::Source;

/// `sources` are the files at `paths`.
#[wasm_bindgen(js_name = runBuild)]
pub fn run_in_files(
    request: &[u8],
    paths: Vec<String>,
    sources: Vec<Source>,
    reply: &Function,
) -> Result<bool, JsError> {
    let request = postcard::from_bytes(request).map_err(|_| JsError::new(OUTDATED))?;
    run_build(&request, &Opened(paths.into_iter().zip(sources).collect()), &mut |it| {
        send(&it, reply)
    });
    Ok(true)
}

struct Opened(BTreeMap<String, Source>);

impl Host for Opened {
    fn open(&self, file: &str) -> Option<Box<dyn Bytes + '_>> {
        Some(Box::new(self.0.get(file)?.clone()))
    }

    fn source(&self, _: Option<&str>, file: &str) -> (String, Option<String>) {
        (file.to_owned(), None)
    }

    fn run_command(&self, _: &Build, _: &[String]) -> Option<String> {
        None
    }
}

pub fn run_build(request: &RunRequest, files: &dyn Host, reply: &mut dyn FnMut(RunReply)) {
    let runner = Engine::default().runner(request);
    let mut visit = |kernel: &KernelLaunch, code: Option<&Code>| {
        let symbol = &kernel.key.symbol;
        if request.purpose != Purpose::Listing {
            reply(runner.run(kernel, |ir, options, run, launches| {
                let forms = KernelForms { symbol, ir, code, is_tritons: runner.is_tritons() };
                run_forms(forms, options, run, launches)
            }));
        } else if let Some(listing) = code.and_then(|code| CodeListing::of(code, symbol)) {
            reply(RunReply::Listing(listing.into()));
        }
    };
    let mut waiting = Waiting { kernels: request.kernels.iter().collect(), seen: BTreeMap::new() };
    for file in &request.code_files {
        let Some(first) = waiting.kernels.iter().find(|it| it.key.target.is_some()) else { break };
        // The report has named a file that is damaged, and its kernels are left waiting.
        let _ = read_code(files, file, &first.key.gpu, &mut |code| {
            waiting.take_those_of(&code).into_iter().for_each(|kernel| visit(kernel, Some(&code)));
        });
    }
    waiting.kernels.into_iter().for_each(|kernel| visit(kernel, None));
}

struct Waiting<'a> {
    kernels: Vec<&'a KernelLaunch>,
    /// For a symbol and a target, the copies that have come by. The table tells them apart by their figures.
    seen: BTreeMap<(String, String), Vec<Figures>>,
}

impl<'a> Waiting<'a> {
    fn take_those_of(&mut self, code: &Code) -> Vec<&'a KernelLaunch> {
        let mut here = BTreeMap::new();
        for kernel in code.module.compiled(|_| None).unwrap_or_default() {
            let figures = kernel.comparable_figures();
            let copies = self.seen.entry((kernel.name.clone(), kernel.target)).or_default();
            if !copies.contains(&figures) {
                here.insert(kernel.name, copies.len() as u32);
                copies.push(figures);
            }
        }
        let is_here = |&mut KernelLaunch { key, .. }: &mut &KernelLaunch| {
            key.target.as_ref() == Some(&code.module.target)
                && here.get(&key.symbol) == Some(&key.namesakes)
        };
        self.kernels.extract_if(.., is_here).collect()
    }
}
