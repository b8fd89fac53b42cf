//! Files and folders that were opened together, and what they hold.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::file::Blob;
use gloo::file::futures::read_as_text;
use js_sys::{Array, Object};
use ldscope_base::words::code;
use ldscope_builds::{Build, Builds, IrFile, is_one_text, is_source_name, is_text_name};
use ldscope_protocol::compiled::Place;
use ldscope_protocol::document::{Launched, Launches, MAX_TEXT_BYTES, Settings};
use ldscope_protocol::message::{Refusal, Request, Response, Want};
use ldscope_protocol::query::Query;
use ldscope_protocol::table::{Overview, TableQuery, relaunch};
use ldscope_report::report::builds::row::rows;
use ldscope_report::report::check::runs::code_files;
use ldscope_report::report::model::KernelList;
use wasm_bindgen::prelude::*;

use crate::host::Host;
use crate::linking::best_match;

#[wasm_bindgen]
extern "C" {
    /// A `{path, blob}`.
    type OpenedFile;

    #[wasm_bindgen(method, getter)]
    fn path(this: &OpenedFile) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_path(this: &OpenedFile, path: &str);
    #[wasm_bindgen(method, getter)]
    fn blob(this: &OpenedFile) -> web_sys::Blob;
    #[wasm_bindgen(method, setter)]
    fn set_blob(this: &OpenedFile, blob: &web_sys::Blob);
}

thread_local! {
    static NEXT_KEY: Cell<u32> = Cell::default();
}

pub struct Files {
    /// Tells them from other files.
    pub key: u32,
    /// The `{path, blob}`s that they were read from.
    pub blobs: Array,
    paths: Vec<String>,
    pub builds: Builds,
    listed: RefCell<Listed>,
    /// How many rows their table has.
    pub kernels: usize,
}

/// Their kernels, under the launches that were last asked for.
#[derive(Clone)]
struct Listed {
    /// What the engine knows the list by.
    key: u32,
    launches: Launches,
    /// Under the common options alone.
    common: Rc<KernelList>,
    list: Rc<KernelList>,
}

fn next_key() -> u32 {
    NEXT_KEY.replace(NEXT_KEY.get() + 1)
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

pub enum Opened {
    /// One file for the editor, and nothing else.
    Text(String),
    Files(Files),
}

pub fn unreadable(why: String) -> String {
    format!("The files could not be read ({why}).")
}

/// `progress` is told what share of the bytes has been read.
pub async fn read(
    host: &Host,
    blobs: Array,
    progress: impl Fn(f64) + 'static,
) -> Result<Opened, String> {
    let paths: Vec<_> =
        blobs.iter().map(|file| file.unchecked_into::<OpenedFile>().path()).collect();
    let source = JsValue::from(&blobs);
    let builds = host.read_files(&source, move |done, total| progress(done / total.max(1.0)));
    let builds = builds.await.map_err(unreadable)?;
    match (&builds.builds[..], builds.problems.first()) {
        ([], Some((file, problem))) => {
            return Err(format!("Cannot read {}: {}.", code(file), problem.message));
        }
        ([], None) => return Err("There is no IR and no AMD GPU code in that.".to_owned()),
        ([Build { ir: Some(ir), files, .. }], None)
            if files.len() == 1 && !paths.iter().any(|it| is_source_name(it)) =>
        {
            return Ok(Opened::Text(ir.text.clone()));
        }
        _ => {}
    }
    let list = Rc::new(host.list_kernels(&builds, &Settings::default()).await.map_err(unreadable)?);
    let (key, kernels) = (next_key(), list.kernels.len());
    let listed = Listed { key, launches: Launches::default(), common: list.clone(), list }.into();
    Ok(Opened::Files(Files { key, blobs, paths, builds, listed, kernels }))
}

/// The text of a file that was opened alone and that the editor can hold, with no reader to load.
pub async fn lone_text(blobs: &Array) -> Option<String> {
    let file: OpenedFile = (blobs.length() == 1).then(|| blobs.get(0))?.unchecked_into();
    let text = is_text_name(&file.path()).then(|| text_of(&file))?.await?;
    (!text.is_empty() && is_one_text(&text)).then_some(text)
}

async fn text_of(file: &OpenedFile) -> Option<String> {
    let blob = Blob::from(file.blob());
    (blob.size() <= MAX_TEXT_BYTES as u64).then(|| read_as_text(&blob))?.await.ok()
}

/// A text, as the one file of a run.
pub fn as_files(path: &str, text: &str) -> Array {
    let file: OpenedFile = Object::new().unchecked_into();
    file.set_path(path);
    file.set_blob(&Blob::new(text).into());
    Array::of1(&file)
}

impl Files {
    /// Those that are, or hold, the files of these names.
    pub fn holding(&self, names: &[String]) -> Array {
        let holds = |path: &str| {
            let mut rests = names.iter().filter_map(|name| name.strip_prefix(path));
            rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let files = self.paths.iter().zip(self.blobs.iter());
        files.filter(|(path, _)| holds(path)).map(|(_, file)| file).collect()
    }

    /// The names of the files that may hold a build's machine code.
    pub fn code_of(&self, build: u32) -> Vec<String> {
        let names = self.builds.builds.get(build as usize).map(code_files).unwrap_or_default();
        names.into_iter().map(str::to_owned).collect()
    }

    /// The path of the file that debug information means by a name.
    pub fn source_named(&self, name: &str) -> Option<&str> {
        best_match(name, &self.paths)
    }

    pub async fn text_at(&self, path: &str) -> Option<String> {
        let position = self.paths.iter().position(|it| it == path)?;
        text_of(&self.blobs.get(position as u32).unchecked_into()).await
    }

    /// Their kernels, under no launch.
    pub fn list(&self) -> Rc<KernelList> {
        self.listed.borrow().common.clone()
    }

    pub fn place_with(&self, id: &str) -> Option<Place> {
        rows(&self.list()).iter().find(|row| row.id() == id).map(Place::of)
    }

    /// With the position of its build.
    pub fn ir_named(&self, name: &str) -> Option<(usize, &IrFile)> {
        let mut irs = self
            .builds
            .builds
            .iter()
            .enumerate()
            .filter_map(|(at, build)| Some((at, build.ir.as_ref()?)));
        irs.find(|(_, ir)| ir.name == name)
    }

    /// The list is large, so it goes to the engine only when that does not have it.
    pub async fn overview(
        &self,
        host: &Host,
        table: TableQuery,
        launches: Launches,
    ) -> Result<Rc<Overview>, String> {
        let Listed { key, list, .. } = self.listed(host, launches).await?;
        let table = TableQuery { files: Some(key), ..table };
        if let Some(overview) = ask(host, Query::default(), table.clone()).await? {
            return Ok(overview);
        }
        let whole = TableQuery { list: Some(list), ..table };
        Ok(ask(host, Query::default(), whole).await?.expect("the engine was given the list"))
    }

    async fn listed(&self, host: &Host, launches: Launches) -> Result<Listed, String> {
        let earlier = self.listed.borrow().clone();
        if earlier.launches == launches {
            return Ok(earlier);
        }
        let common = match earlier.launches.common == launches.common {
            true => earlier.common,
            false => host.list_kernels(&self.builds, &launches.common).await?.into(),
        };
        let mut list = KernelList::clone(&common);
        for own in &launches.own {
            relaunch(&mut list, own, host.list_kernels(&self.build_of(own), &own.settings).await?);
        }
        let listed = Listed { key: next_key(), launches, common, list: list.into() };
        self.listed.replace(listed.clone());
        Ok(listed)
    }

    /// Without a library's other kernels.
    fn build_of(&self, launched: &Launched) -> Builds {
        let mut build =
            self.builds.builds.get(launched.build as usize).cloned().unwrap_or_default();
        build.kernels.retain(|kernel| kernel.name == launched.kernel);
        Builds { builds: vec![build], problems: Vec::new() }
    }
}

/// Nothing if the engine does not have the files, or if the IR has an error.
pub async fn ask(
    host: &Host,
    query: Query,
    table: TableQuery,
) -> Result<Option<Rc<Overview>>, String> {
    match host.request(&Request { query, want: Want::Table(table) }).await {
        Response::Table(overview) => Ok(overview),
        Response::Refused(Refusal::Other(message) | Refusal::Failure(message)) => Err(message),
        _ => Ok(None),
    }
}
