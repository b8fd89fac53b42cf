//! Makes a record ready to open: from an example, from files, from one of their rows, or from storage.

use std::rc::Rc;

use js_sys::{Array, Promise};
use ldscope_protocol::compiled::{self, Place};
use ldscope_protocol::document::{Document, Launches, Selection};
use ldscope_protocol::table::TableQuery;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use yew::UseStateSetter;

use super::browser;
use super::examples::Example;
use super::shelf::{Gathered, Label, Record, Stored};
use crate::files::{self, Files, Opened};
use crate::host::{Host, describe};

type Progress = UseStateSetter<Option<f64>>;

pub struct Loaded {
    pub record: Record,
    /// The saved work that it continues.
    pub stored: Option<Stored>,
    pub files: Option<Rc<Files>>,
}

impl From<Record> for Loaded {
    fn from(record: Record) -> Self {
        Self { record, stored: None, files: None }
    }
}

pub async fn example(example: &'static Example) -> Result<Loaded, String> {
    match browser::fetch_text(&format!("examples/{}.ll", example.name)).await {
        Ok(text) => Ok(example.record(&text).into()),
        Err(error) => Err(format!("The example did not load ({}).", describe(&error))),
    }
}

async fn read(host: &Host, blobs: Array, progress: Progress) -> Result<Opened, String> {
    progress.set(Some(0.0));
    files::read(host, blobs, move |share| progress.set(Some(share))).await
}

/// Several kernels open on their table, with the worst one in view.
pub async fn files(host: Host, gathering: Promise, progress: Progress) -> Result<Loaded, String> {
    let gathered = JsFuture::from(gathering).await;
    let gathered = gathered.map_err(|error| files::unreadable(describe(&error)))?;
    let gathered: Gathered = gathered.unchecked_into();
    let file = Some(gathered.name());
    let opened = match files::lone_text(&gathered.files()).await {
        Some(text) => Opened::Text(text),
        None => read(&host, gathered.files(), progress).await?,
    };
    let files = match opened {
        Opened::Files(files) => Rc::new(files),
        Opened::Text(text) => {
            let label = Label { file, ..Label::default() };
            return Ok(Record { document: Document::new(&text, &[]), label }.into());
        }
    };
    let overview = files.overview(&host, TableQuery::default(), Launches::default()).await?;
    let Some(worst) = overview.places.first() else {
        let why = overview.unread.first().map(|found| format!(": {}", found.message));
        return Err(format!("There is no kernel in that{}.", why.unwrap_or_default()));
    };
    let mut blank = Document::default();
    blank.view.all_kernels = overview.total > 1 || !overview.unread.is_empty();
    Ok(row(files, worst, file, blank))
}

/// `file` is what the files are called together. The options and launches of `earlier` go on.
pub fn row(files: Rc<Files>, place: &Place, file: Option<String>, mut earlier: Document) -> Loaded {
    earlier.turn_to(place.build as u32, &place.kernel, Vec::new());
    earlier.view.selection = Selection::default();
    let Document { text, gpu, compiled, triton, .. } = compiled::document(&files.builds, place);
    let document =
        Document { text, gpu, compiled, triton, stage: None, atomics_page: 0, ..earlier };
    let ir = compiled::ir_of(&files.builds, place);
    let (row, ir_file) = (Some(place.id.clone()), ir.map(|ir| ir.name.clone()));
    let label = Label { file, row, ir_file, ..Label::default() };
    Loaded { record: Record { document, label }, stored: None, files: Some(files) }
}

pub async fn stored(host: &Host, stored: Stored, progress: Progress) -> Result<Loaded, String> {
    let (mut record, blobs) = (stored.record(), stored.files());
    let mut files = None;
    if blobs.length() > 0 {
        let Opened::Files(read) = read(host, blobs, progress).await? else {
            return Err("The saved files can no longer be read. Open them again.".to_owned());
        };
        find_in(&read, &mut record)?;
        files = Some(Rc::new(read));
    }
    Ok(Loaded { record, stored: Some(stored), files })
}

/// A record's text is in its files. So are its build and its figures, which an earlier release may have read otherwise.
fn find_in(files: &Files, Record { document, label }: &mut Record) -> Result<(), String> {
    if let Some(place) = label.row.as_ref().and_then(|id| files.place_with(id)) {
        let Document { text, compiled, triton, .. } = compiled::document(&files.builds, &place);
        *document =
            Document { text, compiled, triton, build: place.build as u32, ..document.clone() };
        label.ir_file = compiled::ir_of(&files.builds, &place).map(|ir| ir.name.clone());
    } else if let Some(name) = &label.ir_file {
        let (build, ir) = files
            .ir_named(name)
            .ok_or("The saved IR can no longer be read. Open its files again.")?;
        (document.build, document.text) = (build as u32, Rc::new(ir.text.clone()));
    }
    Ok(())
}
