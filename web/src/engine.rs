//! Answers requests from the core, and keeps the last analysis for the next one.

use std::rc::Rc;

use js_sys::JSON;
use ldscope::page::{Analysis, Stage, markdown};
use ldscope::{Options, Report};
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::answer::Answer;
use crate::document::MAX_TEXT_BYTES;
use crate::panes::Rows;
use crate::protocol::*;

#[derive(Default)]
pub struct Engine {
    last: Option<Analysed>,
}

struct Analysed {
    text: Rc<String>,
    options: Options,
    analysis: Analysis,
}

impl Engine {
    pub fn handle(&mut self, request: &Request) -> Response {
        self.respond(request).unwrap_or_else(Response::Refused)
    }

    fn respond(&mut self, Request { query, want }: &Request) -> Result<Response, Refusal> {
        let wrong = |error: ldscope::OptionError| Refusal::Other(format!("Wrong {error}"));
        let chosen = query.document.settings.options().map_err(wrong)?;
        let analysis = self.analysis(&query.document.text, &chosen)?;
        let own = analysis.own_gpus(chosen.llvm);
        let options = query.options(own.clone()).map_err(wrong)?;
        let report = if chosen.gpu.is_empty() {
            analysis.report_on_suggested_gpus(&options)
        } else {
            analysis.report(&options)
        };
        if report.gpus.is_empty() {
            return Err(Refusal::Input(report.diagnostics));
        }
        Ok(match want {
            Want::Markdown => Response::Text(markdown(&report)),
            Want::Json => Response::Text(json(&report)?),
            Want::Answer | Want::AnswerAndListing => {
                let gpu = query.gpu_in_view(&report, &own);
                let stage = query.stage(&analysis.stages());
                let listing = stage.filter(|_| *want == Want::AnswerAndListing);
                let listing =
                    listing.map(|stage| listing_of(analysis, stage, &report.gpus[gpu].gpu));
                let answer = Answer::new(analysis, &options, query, report, gpu);
                Response::Answer(Rc::new(answer), listing.map(Rc::new))
            }
        })
    }

    fn analysis(&mut self, text: &Rc<String>, options: &Options) -> Result<&Analysis, Refusal> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Refusal::Other(too_large()));
        }
        let serves = |last: &Analysed| last.text == *text && last.options.lowers_like(options);
        let last = match self.last.take().filter(serves) {
            Some(last) => last,
            None => {
                let analysis = Analysis::new(text.to_string(), options);
                let analysis = analysis.map_err(|error| Refusal::Input(vec![error]))?;
                Analysed { text: text.clone(), options: options.clone(), analysis }
            }
        };
        Ok(&self.last.insert(last).analysis)
    }
}

pub fn too_large() -> String {
    let most = MAX_TEXT_BYTES >> 20;
    format!("The page takes at most {most} MiB of IR. The `ldscope` command takes more.")
}

/// A value as the JavaScript that its JSON would parse to.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

fn json(report: &Report) -> Result<String, Refusal> {
    let value = to_js(report).map_err(|error| Refusal::Other(error.to_string()))?;
    let text = JSON::stringify_with_replacer_and_space(&value, &JsValue::NULL, &2.into());
    let too_long = |_| Refusal::Other("The report is too long for this browser.".to_owned());
    text.map(String::from).map_err(too_long)
}

fn listing_of(analysis: &Analysis, stage: Stage, gpu: &str) -> Listing {
    let listing = analysis.listing(stage, gpu);
    Listing { after: listing.text.into(), rows: Rc::new(Rows::new(&listing.rows)) }
}
