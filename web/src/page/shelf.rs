//! Work kept in the browser's storage. A version, once released, must open for ever.
//!
//! Beside its text, a record has the fields `v=1&title=…&name=value&…`, which are written and read
//! here. web/js/saved.js stores both.

use js_sys::{Array, Function, Promise};
use ldscope_protocol::document::{Document, field, parse_fields, write_fields};
use wasm_bindgen::prelude::*;

/// For a text that has no kernel to be named after.
const LONGEST_TITLE: usize = 60;

#[wasm_bindgen]
extern "C" {
    /// The class in web/js/saved.js, which documents these methods.
    #[derive(Clone, PartialEq)]
    pub type Shelf;

    #[wasm_bindgen(method, getter)]
    pub fn restored(this: &Shelf) -> Option<Stored>;
    #[wasm_bindgen(method, getter)]
    pub fn current(this: &Shelf) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = atRisk)]
    pub fn at_risk(this: &Shelf) -> bool;
    #[wasm_bindgen(method)]
    pub fn begin(this: &Shelf, work: Option<&Stored>, files: &Array);
    #[wasm_bindgen(method)]
    pub fn save(
        this: &Shelf,
        fields: &str,
        signature: &str,
        text: Option<&str>,
        listed: bool,
    ) -> Promise;
    #[wasm_bindgen(method)]
    pub async fn settled(this: &Shelf);
    #[wasm_bindgen(method, catch)]
    pub async fn list(this: &Shelf) -> Result<Array, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn read(this: &Shelf, id: &str) -> Result<Stored, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn remove(this: &Shelf, id: &str) -> Result<Function, JsValue>;

    /// Its `Work`.
    pub type Stored;

    #[wasm_bindgen(method, getter)]
    fn fields(this: &Stored) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Stored) -> String;
    /// Its `{path, blob}`s.
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Stored) -> Array;

    /// What `gather` in web/js/page-files.js gives.
    pub type Gathered;

    #[wasm_bindgen(method)]
    pub fn gather(this: &Shelf, input_or_transfer: &JsValue) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Gathered) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &Gathered) -> Array;

    #[derive(Clone, PartialEq)]
    pub type Entry;

    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Entry) -> String;
    #[wasm_bindgen(method, getter)]
    fn fields(this: &Entry) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Entry) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn time(this: &Entry) -> f64;
}

impl Stored {
    pub fn record(&self) -> Record {
        Record::read(&self.fields(), &self.text())
    }
}

impl Entry {
    pub fn label(&self) -> Label {
        Record::read(&self.fields(), "").label
    }
}

/// A document as it is saved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub document: Document,
    pub label: Label,
}

/// What a document is called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The kernel that was in view.
    pub title: String,
    /// The file or folder that it was opened from.
    pub file: Option<String>,
    /// Among opened files: the id of its row in their table, and the file that has its text.
    pub row: Option<String>,
    pub ir_file: Option<String>,
    /// The example that it is, until it is edited.
    pub example: Option<String>,
}

impl Record {
    pub fn of(document: Document) -> Self {
        Self { document, label: Label::default() }
    }

    pub fn fields(&self) -> String {
        let Label { mut title, file, row, ir_file, example } = self.label.clone();
        if title.is_empty() && file.is_none() {
            let first_line =
                self.document.text.trim_start().chars().take_while(|c| !c.is_control());
            title = first_line.take(LONGEST_TITLE).collect();
        }
        let own = [
            ("v", Some("1".into())),
            ("title", Some(title)),
            ("file", file),
            ("row", row),
            ("ir-file", ir_file),
            ("example", example),
        ];
        let own = own.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        write_fields(&own.chain(self.document.fields()).collect::<Vec<_>>())
    }

    /// Its name and all that was typed for it. Records of one text that differ in this are two pieces of work.
    pub fn signature(&self) -> String {
        let Document { settings, workgroups, arguments, launches, compiled, triton, .. } =
            self.document.clone();
        let mut typed =
            Document { settings, workgroups, arguments, launches, ..Document::default() };
        // A row's figures are in its files.
        if self.label.row.is_none() {
            (typed.compiled, typed.triton) = (compiled, triton);
        }
        format!("{}&{}", self.label.file.as_deref().unwrap_or(""), write_fields(&typed.fields()))
    }

    pub fn read(fields: &str, text: &str) -> Self {
        let fields = parse_fields(fields);
        let owned = |name| field(&fields, name).map(str::to_owned);
        let title = owned("title").unwrap_or_default();
        let label = Label {
            title,
            file: owned("file"),
            row: owned("row"),
            ir_file: owned("ir-file"),
            example: owned("example"),
        };
        Self { document: Document::new(text, &fields), label }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Never change these fields: browsers hold records like them.
    #[test]
    fn a_version_1_record_opens_whole() {
        let document = "gpu=gfx950%2Cgfx1030&strategy=table&dynamic-lds=4+KiB&asan=true\
                        &kernel=k&selected-gpu=gfx1030";
        let fields = format!("v=1&title=a%0Ab&{document}&key=ldscope%3Adraft%3A1-2&example=tour");
        let record = Record::read(&fields, "; one\n; two");
        assert_eq!(*record.document.text, "; one\n; two");
        assert_eq!(record.fields(), format!("v=1&title=a%0Ab&example=tour&{document}"));
    }
}
