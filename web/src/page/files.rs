//! Files and folders that were opened together, and what they hold.

use ldscope_report::report::model::KernelList;
use std::cell::Cell;
use std::rc::Rc;

use js_sys::Array;
use ldscope_base::words::code;
use ldscope_builds::{Build, Builds, IrFile};
use wasm_bindgen::JsValue;

use crate::host::Host;
use crate::overview::{Overview, TableQuery};
use crate::protocol::{Refusal, Request, Response, Want};
use crate::query::Query;

thread_local! {
    static NEXT_KEY: Cell<u32> = Cell::default();
}

pub struct Files {
    /// What the engine knows them by.
    pub key: u32,
    /// The `{path, blob}`s that they were read from.
    pub blobs: Array,
    pub builds: Builds,
    list: Rc<KernelList>,
    /// How many rows their table has.
    pub kernels: usize,
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

pub enum Opened {
    /// One file of IR, and nothing else.
    Ir(String),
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
    let source = JsValue::from(&blobs);
    let builds = host.read_files(&source, move |done, total| progress(done / total.max(1.0)));
    let builds = builds.await.map_err(unreadable)?;
    match (&builds.builds[..], builds.problems.first()) {
        ([], Some((file, problem))) => {
            return Err(format!("Cannot read {}: {}.", code(file), problem.message));
        }
        ([], None) => return Err("There is no IR and no AMD GPU code in that.".to_owned()),
        ([Build { ir: Some(ir), files, .. }], None) if files.len() == 1 => {
            return Ok(Opened::Ir(ir.text.clone()));
        }
        _ => {}
    }
    let list = host.list_kernels(&builds).await.map_err(unreadable)?;
    let (key, kernels) = (NEXT_KEY.replace(NEXT_KEY.get() + 1), list.kernels.len());
    Ok(Opened::Files(Files { key, blobs, builds, list: list.into(), kernels }))
}

impl Files {
    pub fn ir_named(&self, name: &str) -> Option<&IrFile> {
        self.builds.builds.iter().filter_map(|build| build.ir.as_ref()).find(|ir| ir.name == name)
    }

    /// The list is large, so it goes to the engine only when that does not have it.
    pub async fn overview(&self, host: &Host, table: TableQuery) -> Result<Rc<Overview>, String> {
        let table = TableQuery { files: Some(self.key), ..table };
        if let Some(overview) = ask(host, Query::default(), table.clone()).await? {
            return Ok(overview);
        }
        let whole = TableQuery { list: Some(self.list.clone()), ..table };
        Ok(ask(host, Query::default(), whole).await?.expect("the engine was given the list"))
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
        Response::Refused(Refusal::Other(message)) => Err(message),
        _ => Ok(None),
    }
}
