//! Answers requests from the core, and keeps the last analysis for the next one.

use std::rc::Rc;

use js_sys::JSON;
use ldscope::{Code, OptionError, Options, Report};
use ldscope_builds::{Build, Builds, may_be_compilers_text};
use ldscope_llc::pipeline::Stage;
use ldscope_protocol::answer::{Form, MatrixCell, MatrixRow};
use ldscope_protocol::compiled;
use ldscope_protocol::document::{Document, Launched, MAX_TEXT_BYTES, Settings};
use ldscope_protocol::message::{Listing, Refusal, Request, Response, Want};
use ldscope_protocol::query::Query;
use ldscope_protocol::rows::Rows;
use ldscope_protocol::table::{TableQuery, relaunch};
use ldscope_report::present::atomics::reason::reason;
use ldscope_report::render::markdown::markdown;
use ldscope_report::report::analysis::{Analysis, Setting};
use ldscope_report::report::atomics::matrix::{self, MatrixQuery};
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::builds::merge;
use ldscope_report::report::calculator;
use ldscope_report::report::limits::cut;
use ldscope_report::report::model::{BuildsReport, Diagnostic, KernelList};
use wasm_bindgen::JsValue;

use crate::exports::to_js;
use crate::overview::overview;
use crate::{Machine, answer};

#[derive(Default)]
pub struct Engine {
    pub(crate) machine: Option<&'static dyn Machine>,
    last: Option<Analysed>,
    /// The kernels of the files that were last opened, under their key.
    files: Option<(u32, KernelList)>,
}

struct Analysed {
    text: Rc<String>,
    options: Options,
    triton: Option<String>,
    analysis: Rc<Analysis>,
}

impl Engine {
    pub fn new(machine: Option<&'static dyn Machine>) -> Self {
        Self { machine, ..Self::default() }
    }

    /// Nothing if it needs the [`Machine`] that it lacks.
    pub fn handle(&mut self, Request { query, want }: &Request) -> Option<Response> {
        let response = match want {
            Want::Table(table @ TableQuery { files: Some(key), .. }) => {
                Ok(self.table_of_files(*key, table))
            }
            Want::Matrix(inputs) => matrix(query, inputs),
            _ => self.respond(query, want).transpose()?,
        };
        Some(response.unwrap_or_else(Response::Refused))
    }

    fn table_of_files(&mut self, key: u32, table: &TableQuery) -> Response {
        if let Some(list) = &table.list {
            self.files = Some((key, KernelList::clone(list)));
        }
        let known = self.files.as_mut().filter(|(known, _)| *known == key);
        Response::Table(known.map(|(_, list)| overview(list, table).into()))
    }

    fn respond(&mut self, query: &Query, want: &Want) -> Result<Option<Response>, Refusal> {
        let document = &query.document;
        let chosen = document.settings.options().map_err(wrong)?;
        let build = compiled::build(document).map_err(Refusal::Other)?;
        if document.is_code_only() {
            return of_code(build, Form::Absent, query, want).map(Some);
        }
        if document.text.len() > MAX_TEXT_BYTES {
            return Err(Refusal::Other(too_large()));
        }
        let triton = build.triton.as_ref().and_then(|launch| launch.version.clone());
        match self.analysis(&document.text, &chosen, triton) {
            Ok(analysis) => of_module(&analysis, &build, query, want).map(Some),
            Err(error) if is_unreadable(&error) && may_be_compilers_text(&document.text) => {
                let Some(machine) = self.machine else { return Ok(None) };
                let gpu = document.gpu.as_deref().or(chosen.gpu.first().map(String::as_str));
                let (build, form) = machine.read(&document.text, gpu).map_err(refused)?;
                of_code(build, form, query, want).map(Some)
            }
            Err(error) => Err(refused(error)),
        }
    }

    /// `triton` is the version of Triton that wrote the text.
    pub(crate) fn analysis(
        &mut self,
        text: &Rc<String>,
        options: &Options,
        triton: Option<String>,
    ) -> Result<Rc<Analysis>, Diagnostic> {
        let serves = |last: &Analysed| {
            last.text == *text && last.options.lowers_like(options) && last.triton == triton
        };
        let last = match self.last.take().filter(serves) {
            Some(last) => last,
            None => {
                let analysis =
                    Analysis::of_build(text.to_string(), options, triton.as_deref())?.into();
                Analysed { text: text.clone(), options: options.clone(), triton, analysis }
            }
        };
        Ok(self.last.insert(last).analysis.clone())
    }
}

fn wrong(error: OptionError) -> Refusal {
    Refusal::Other(format!("Wrong {error}"))
}

fn refused(error: Diagnostic) -> Refusal {
    Refusal::Input(vec![error])
}

fn is_unreadable(error: &Diagnostic) -> bool {
    matches!(error.code, Code::NotIr | Code::Syntax)
}

fn of_module(
    analysis: &Analysis,
    build: &Build,
    query: &Query,
    want: &Want,
) -> Result<Response, Refusal> {
    let document = &query.document;
    let chosen = document.settings.options().map_err(wrong)?;
    let own = analysis.own_gpus(chosen.llvm);
    let options = with_launch(&query.options(own.clone()).map_err(wrong)?, build.triton.as_ref());
    let has_build = *build != Build::default();
    let gpus_are_chosen = has_build || !chosen.gpu.is_empty() || document.gpu.is_some();
    let setting = Setting { gpus_are_chosen, ..Setting::in_build(build, &options) };
    let targets = analysis.targets(&options).map_err(wrong)?;
    let in_view = query.gpu_in_view(&targets, &own);
    let gpu = targets[in_view].gpu;
    let report = || {
        let mut module = analysis.uncut_report(&options, &setting).map_err(refused)?;
        cut(&mut module.diagnostics);
        Ok(module)
    };
    match want {
        Want::Answer | Want::AnswerAndListing => {
            let answer = answer::of_module(analysis, &options, query, report()?, in_view);
            let stage = query.stage(&answer.stages).filter(|_| *want == Want::AnswerAndListing);
            let listing = stage.map(|stage| Rc::new(listing_of(analysis, stage, gpu.name)));
            Ok(Response::Answer(Rc::new(answer), listing))
        }
        Want::Origins => Ok(Response::Origins(analysis.origins().into())),
        Want::Json if !has_build => json(&report()?.into()).map(Response::Text),
        Want::Table(table) => table_of(document, table, |settings| {
            let mut options =
                with_launch(&settings.options().map_err(wrong)?, build.triton.as_ref());
            options.gpu = vec![gpu.exact_name().to_owned()];
            let module = analysis.uncut_report(&options, &setting).map_err(refused)?;
            Ok(BuildsReport::of_module(module, build, &options).list)
        }),
        _ => export(BuildsReport::of_module(report()?, build, &options), want),
    }
}

/// For kernels without IR, which are on the GPU that they were compiled for.
fn of_code(build: Build, form: Form, query: &Query, want: &Want) -> Result<Response, Refusal> {
    let builds = Builds { builds: vec![build], problems: Vec::new() };
    let report_under = |settings: &Settings| {
        let mut options =
            with_launch(&settings.options().map_err(wrong)?, builds.builds[0].triton.as_ref());
        options.gpu.clear();
        Ok((merge::report(&builds, &options).map_err(refused)?, options))
    };
    if let Want::Table(table) = want {
        return table_of(&query.document, table, |settings| Ok(report_under(settings)?.0.list));
    }
    let (report, options) = report_under(&query.document.settings)?;
    match want {
        Want::Answer | Want::AnswerAndListing => {
            let answer = answer::of_code(report.list, form, &options, query);
            Ok(Response::Answer(Rc::new(answer.map_err(Refusal::Input)?), None))
        }
        Want::Origins => Ok(Response::Origins(Rc::default())),
        _ => export(report, want),
    }
}

/// The document's own kernels, each under its own launch.
fn table_of(
    document: &Document,
    table: &TableQuery,
    list_under: impl Fn(&Settings) -> Result<KernelList, Refusal>,
) -> Result<Response, Refusal> {
    let launches = document.all_launches();
    let mut list = list_under(&launches.common)?;
    for own in launches.own.into_iter().filter(|own| own.build == document.build) {
        let other = list_under(&own.settings)?;
        relaunch(&mut list, &Launched { build: 0, ..own }, other);
    }
    Ok(Response::Table(Some(overview(&mut list, table).into())))
}

fn matrix(query: &Query, inputs: &MatrixQuery) -> Result<Response, Refusal> {
    let targets = calculator::targets(&query.options(Vec::new()).map_err(wrong)?).map_err(wrong)?;
    let gpus: Vec<_> = targets.iter().map(|target| target.gpu).collect();
    let row = |row: matrix::MatrixRow| {
        let cells = row.cells.iter().zip(&gpus).map(|(cell, gpu)| MatrixCell {
            gpu: gpu.exact_name().to_owned(),
            outcome: cell.outcome,
            instructions: cell.instructions.join(" "),
            reason: reason(&cell.reason, &[gpu.name]),
        });
        let title = format!("{} {}", row.operation, row.value_type);
        MatrixRow { title, cells: cells.collect(), ir: row.ir }
    };
    Ok(Response::Matrix(matrix::atomic_matrix(inputs, &gpus).into_iter().map(row).collect()))
}

fn export(report: BuildsReport, want: &Want) -> Result<Response, Refusal> {
    Ok(Response::Text(if *want == Want::Json { json(&report.into())? } else { markdown(&report) }))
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
