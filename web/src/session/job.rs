//! What a worker needs in order to run or to list some kernels of one build.

use std::rc::Rc;

use js_sys::Array;
use ldscope_protocol::answer::{Answer, Form};
use ldscope_protocol::document::Document;
use ldscope_protocol::run::{KernelKey, KernelLaunch, Purpose, RunReply, RunRequest};

use super::Session;
use crate::files::{Files, as_files};
use crate::host::{Host, RunJob};

/// What the editor's assembly is called, as a file.
const PASTED: &str = "input.s";

#[derive(Clone, PartialEq)]
pub struct Opened {
    pub files: Rc<Files>,
    /// Those of the kernel in view, as in [`KernelKey`].
    pub namesakes: u32,
}

#[derive(Clone, PartialEq)]
pub struct Job {
    pub request: RunRequest,
    code: Code,
}

/// Where the request's code files are.
#[derive(Clone, PartialEq)]
enum Code {
    None,
    Files(Rc<Files>),
    Text(Rc<String>),
}

impl Job {
    /// For the kernel on screen, unless the text has moved on from it or there is nothing to run.
    pub fn in_view(session: &Session, purpose: Purpose) -> Option<Self> {
        let (answer, document) = session.state.current()?;
        let (usage, opened) = (answer.usage()?, session.opened.as_ref());
        let key = KernelKey {
            build: document.build,
            symbol: usage.name.clone(),
            gpu: answer.chip().to_owned(),
            target: usage.compiled.as_ref().map(|it| it.target.clone()),
            namesakes: opened.map_or(0, |it| it.namesakes),
        };
        if !answer.has_instructions() && answer.is_code_only() {
            return None;
        }
        let files = opened.filter(|_| answer.has_instructions()).map(|it| &it.files);
        let kernel =
            KernelLaunch { key, has_ir: answer.form == Form::Ir, launch: document.run_options() };
        Self::of_document(answer, document, files, vec![kernel], purpose)
    }

    pub fn of_document(
        answer: &Answer,
        document: &Document,
        files: Option<&Rc<Files>>,
        kernels: Vec<KernelLaunch>,
        purpose: Purpose,
    ) -> Option<Self> {
        let (code, code_files) = match files {
            _ if answer.form.is_assembly() => {
                (Code::Text(document.text.clone()), vec![PASTED.to_owned()])
            }
            Some(files) => (Code::Files(files.clone()), files.code_of(document.build)),
            None => (Code::None, Vec::new()),
        };
        let ir = if answer.form == Form::Ir { document.text.clone() } else { Rc::default() };
        let (triton, settings) = (document.triton.clone(), document.common_settings());
        let mut request = RunRequest { ir, triton, code_files, settings, kernels, purpose };
        if purpose == Purpose::Listing {
            (request.ir, request.settings) = Default::default();
            request.kernels.iter_mut().for_each(|kernel| kernel.launch.clear());
        }
        (!request.ir.is_empty() || !request.code_files.is_empty()).then_some(Self { request, code })
    }

    /// For kernels of one of the opened builds, as they were compiled.
    pub fn of_files(files: &Rc<Files>, document: &Document, kernels: Vec<KernelLaunch>) -> Self {
        let position = kernels[0].key.build;
        let build = &files.builds.builds[position as usize];
        let request = RunRequest {
            ir: Rc::new(build.ir.as_ref().map(|ir| ir.text.clone()).unwrap_or_default()),
            triton: build.triton.as_ref().map(ldscope_protocol::compiled::pack),
            code_files: files.code_of(position),
            settings: document.common_settings(),
            kernels,
            purpose: Purpose::Figures,
        };
        Self { request, code: Code::Files(files.clone()) }
    }

    pub fn start(&self, host: &Host, on_reply: impl Fn(RunReply) + 'static) -> RunJob {
        let files = match &self.code {
            Code::None => Array::new(),
            Code::Files(files) => files.holding(&self.request.code_files),
            Code::Text(text) => as_files(PASTED, text),
        };
        host.run(&self.request, &files, on_reply)
    }
}
