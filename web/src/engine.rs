//! Answers requests from the core, and keeps the last analysis for the next one.

use std::rc::Rc;

use js_sys::JSON;
use ldscope::{Options, Report};
use ldscope_builds::Build;
use ldscope_llc::pipeline::Stage;
use ldscope_report::render::markdown::markdown;
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::builds::merge::one_build;
use wasm_bindgen::JsValue;

use crate::answer::Answer;
use crate::compiled;
use crate::document::MAX_TEXT_BYTES;
use crate::host::to_js;
use crate::overview::{Overview, TableQuery};
use crate::panes::Rows;
use crate::protocol::*;

#[derive(Default)]
pub struct Engine {
    last: Option<Analysed>,
    /// The report on the files that were last opened, under their key.
    files: Option<(u32, Rc<Report>)>,
}

struct Analysed {
    text: Rc<String>,
    options: Options,
    triton: Option<String>,
    analysis: Analysis,
}

impl Engine {
    pub fn handle(&mut self, request: &Request) -> Response {
        match &request.want {
            Want::Table(table @ TableQuery { files: Some(key), .. }) => {
                self.table_of_files(*key, table)
            }
            _ => self.respond(request).unwrap_or_else(Response::Refused),
        }
    }

    fn table_of_files(&mut self, key: u32, table: &TableQuery) -> Response {
        if let Some(report) = &table.report {
            self.files = Some((key, report.clone()));
        }
        let known = self.files.as_ref().filter(|(known, _)| *known == key);
        Response::Table(known.map(|(_, report)| Overview::new(report, table).into()))
    }

    fn respond(&mut self, Request { query, want }: &Request) -> Result<Response, Refusal> {
        let wrong = |error: ldscope::OptionError| Refusal::Other(format!("Wrong {error}"));
        let document = &query.document;
        let chosen = document.settings.options().map_err(wrong)?;
        let build = compiled::build(document).map_err(Refusal::Other)?;
        let triton = build.triton.as_ref().and_then(|launch| launch.version.clone());
        let has_ir = !document.is_code_only();
        let analysis =
            has_ir.then(|| self.analysis(&document.text, &chosen, triton)).transpose()?;
        let own = analysis.map(|it| it.own_gpus(chosen.llvm)).unwrap_or_default();
        let options =
            with_launch(&query.options(own.clone()).map_err(wrong)?, build.triton.as_ref());
        let report = match analysis {
            Some(_) if build != Build::default() => {
                module_of(one_build(analysis, &build, &options))
            }
            Some(analysis) if chosen.gpu.is_empty() => analysis.report_on_suggested_gpus(&options),
            Some(analysis) => analysis.report(&options),
            None => one_build(None, &build, &options),
        };
        if report.gpus.is_empty() {
            return Err(Refusal::Input(report.diagnostics));
        }
        let gpu = query.gpu_in_view(&report, &own);
        Ok(match want {
            Want::Markdown => Response::Text(markdown(&report)),
            Want::Json => Response::Text(json(&report)?),
            Want::Table(table) => {
                let mut report = report;
                report.gpus = vec![report.gpus.swap_remove(gpu)];
                Response::Table(Some(Overview::new(&report, table).into()))
            }
            Want::Answer | Want::AnswerAndListing => {
                let listing = analysis.filter(|_| *want == Want::AnswerAndListing).and_then(|it| {
                    Some(listing_of(it, query.stage(&it.stages())?, &report.gpus[gpu].gpu))
                });
                let answer = Answer::new(analysis, &options, query, report, gpu);
                Response::Answer(Rc::new(answer), listing.map(Rc::new))
            }
        })
    }

    /// `triton` is the version of Triton that wrote the text.
    fn analysis(
        &mut self,
        text: &Rc<String>,
        options: &Options,
        triton: Option<String>,
    ) -> Result<&Analysis, Refusal> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Refusal::Other(too_large()));
        }
        let serves = |last: &Analysed| {
            last.text == *text && last.options.lowers_like(options) && last.triton == triton
        };
        let last = match self.last.take().filter(serves) {
            Some(last) => last,
            None => {
                let analysis = Analysis::of_build(text.to_string(), options, triton.as_deref());
                let analysis = analysis.map_err(|error| Refusal::Input(vec![error]))?;
                Analysed { text: text.clone(), options: options.clone(), triton, analysis }
            }
        };
        Ok(&self.last.insert(last).analysis)
    }
}

/// Where compiled code has kernels that the IR lacks, the IR's own report lies under its build.
fn module_of(mut report: Report) -> Report {
    report.builds.first_mut().and_then(|build| build.report.take()).unwrap_or(report)
}

fn too_large() -> String {
    let most = MAX_TEXT_BYTES >> 20;
    format!("The page takes at most {most} MiB of IR. The `ldscope` command takes more.")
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
