//! Answers requests from the core, and keeps the last analysis for the next one.

use ldscope_builds::Builds;
use ldscope_report::report::analysis::Setting;
use ldscope_report::report::limits::cut;
use ldscope_report::report::model::BuildsReport;
use ldscope_report::report::model::KernelList;
use std::rc::Rc;

use js_sys::JSON;
use ldscope::{Options, Report};
use ldscope_builds::Build;
use ldscope_llc::pipeline::Stage;
use ldscope_report::render::markdown::markdown;
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::builds::merge;
use wasm_bindgen::JsValue;

use crate::answer::Answer;
use crate::compiled;
use crate::document::{Launched, MAX_TEXT_BYTES, Settings};
use crate::host::to_js;
use crate::overview::{Overview, TableQuery, relaunch};
use crate::panes::Rows;
use crate::protocol::*;

#[derive(Default)]
pub struct Engine {
    last: Option<Analysed>,
    /// The kernels of the files that were last opened, under their key.
    files: Option<(u32, Rc<KernelList>)>,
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
        if let Some(list) = &table.list {
            self.files = Some((key, list.clone()));
        }
        let known = self.files.as_ref().filter(|(known, _)| *known == key);
        Response::Table(known.map(|(_, list)| Overview::new(list, table).into()))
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
        let options = launched(&query.options(own.clone()).map_err(wrong)?, &build);
        let refused = |error| Refusal::Input(vec![error]);
        let Some(analysis) = analysis else {
            let mut options = options;
            options.gpu.clear();
            let builds = Builds { builds: vec![build], problems: Vec::new() };
            let report = merge::report(&builds, &options).map_err(refused)?;
            return match want {
                Want::Answer | Want::AnswerAndListing => {
                    let answer =
                        Answer::of_code(report.list, &options, query).map_err(Refusal::Input)?;
                    Ok(Response::Answer(Rc::new(answer), None))
                }
                _ => export(report, want),
            };
        };

        let has_build = build != Build::default();
        let gpus_are_chosen = has_build || !chosen.gpu.is_empty() || document.gpu.is_some();
        let setting = Setting { gpus_are_chosen, ..Setting::in_build(&build, &options) };
        let mut module = analysis.uncut_report(&options, &setting).map_err(refused)?;
        cut(&mut module.diagnostics);
        let in_view = query.gpu_in_view(&module.targets, &own);
        let gpu = module.targets[in_view].gpu.name;
        match want {
            Want::Answer | Want::AnswerAndListing => {
                let stage =
                    query.stage(&analysis.stages()).filter(|_| *want == Want::AnswerAndListing);
                let listing = stage.map(|stage| Rc::new(listing_of(analysis, stage, gpu)));
                let answer = Answer::of_module(analysis, &options, query, module, in_view);
                Ok(Response::Answer(Rc::new(answer), listing))
            }
            Want::Json if !has_build => json(&module.into()).map(Response::Text),
            Want::Table(table) => {
                let list_under = |settings: &Settings| {
                    let mut options = launched(&settings.options().map_err(wrong)?, &build);
                    options.gpu = vec![gpu.to_owned()];
                    let module = analysis.uncut_report(&options, &setting).map_err(refused)?;
                    Ok(BuildsReport::of_module(module, &build, &options).list)
                };
                let launches = document.all_launches();
                let mut list = list_under(&launches.common)?;
                for own in launches.own.into_iter().filter(|own| own.build == document.build) {
                    let other = list_under(&own.settings)?;
                    relaunch(&mut list, &Launched { build: 0, ..own }, other);
                }
                Ok(Response::Table(Some(Overview::new(&list, table).into())))
            }
            _ => export(BuildsReport::of_module(module, &build, &options), want),
        }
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

/// Triton's code is written for one wave size, on whichever GPU it is tried.
fn launched(options: &Options, build: &Build) -> Options {
    let mut options = with_launch(options, build.triton.as_ref());
    options.wave_size = options.wave_size.or(build.triton.as_ref().map(|it| it.wave_size));
    options
}

/// All of a report, in the form that is wanted.
fn export(report: BuildsReport, want: &Want) -> Result<Response, Refusal> {
    Ok(match want {
        Want::Table(table) => Response::Table(Some(Overview::new(&report.list, table).into())),
        Want::Json => Response::Text(json(&report.into())?),
        _ => Response::Text(markdown(&report)),
    })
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
