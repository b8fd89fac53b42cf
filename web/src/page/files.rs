//! Files and folders that were opened together, and what they hold.

use ldscope_report::report::model::KernelList;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Array;
use ldscope_base::words::code;
use ldscope_builds::{Build, Builds, IrFile};
use wasm_bindgen::JsValue;

use crate::document::{Launched, Launches, Settings};
use crate::host::Host;
use crate::overview::{Overview, TableQuery, relaunch};
use crate::protocol::{Refusal, Request, Response, Want};
use crate::query::Query;

thread_local! {
    static NEXT_KEY: Cell<u32> = Cell::default();
}

pub struct Files {
    /// Tells them from other files.
    pub key: u32,
    /// The `{path, blob}`s that they were read from.
    pub blobs: Array,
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
    let list = Rc::new(host.list_kernels(&builds, &Settings::default()).await.map_err(unreadable)?);
    let (key, kernels) = (next_key(), list.kernels.len());
    let listed = Listed { key, launches: Launches::default(), common: list.clone(), list }.into();
    Ok(Opened::Files(Files { key, blobs, builds, listed, kernels }))
}

impl Files {
    pub fn ir_named(&self, name: &str) -> Option<&IrFile> {
        self.builds.builds.iter().filter_map(|build| build.ir.as_ref()).find(|ir| ir.name == name)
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
        Response::Refused(Refusal::Other(message)) => Err(message),
        _ => Ok(None),
    }
}
