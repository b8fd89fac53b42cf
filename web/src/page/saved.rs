//! Work kept in the browser's storage. A version, once released, must open for ever.
//!
//! A version 1 record is `v=1&name=value&…`, a line feed, and the text. Session storage holds
//! the tab's own record, for a reload. Local storage holds one for each text that was edited.
//! Every save takes a new key and removes the one before, so tabs never overwrite each other.

use gloo::utils::window;
use js_sys::{Date, Math, Object};
use web_sys::Storage;

use crate::document::{Document, field, parse_fields};

const TAB_KEY: &str = "ldscope:tab";
const THEME_KEY: &str = "ldscope:theme";
const DRAFT_PREFIX: &str = "ldscope:draft:";

/// A document as it was saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub document: Document,
    /// What to call it in a list.
    pub title: String,
    /// Its key in local storage, if it is there.
    pub key: Option<String>,
    /// The example that it is, if it is still one.
    pub example: Option<String>,
}

impl Record {
    fn write(&self) -> String {
        let key = self.key.as_deref().map(|key| ("key", key));
        let example = self.example.as_deref().map(|name| ("example", name));
        let header = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("v", "1"), ("title", &self.title)])
            .extend_pairs(self.document.fields().chain(key).chain(example))
            .finish();
        format!("{header}\n{}", self.document.text)
    }

    fn read(stored: &str) -> Option<Self> {
        let (header, text) = stored.split_once('\n')?;
        let fields = parse_fields(header);
        let owned = |name| field(&fields, name).map(str::to_owned);
        (field(&fields, "v") == Some("1")).then(|| Self {
            document: Document::new(text, &fields),
            title: owned("title").unwrap_or_default(),
            key: owned("key"),
            example: owned("example"),
        })
    }

    /// When it was saved as a draft, in the user's own format.
    pub fn time(&self) -> Option<String> {
        let stamp = self.key.as_ref()?.strip_prefix(DRAFT_PREFIX)?;
        let milliseconds: u64 = stamp.split('-').next()?.parse().ok()?;
        let date = Date::new(&(milliseconds as f64).into());
        let options = Object::new();
        Some(date.to_locale_string("default", &options).into())
    }

    /// Keeps it for a reload of this tab. False if the browser refuses.
    pub fn save_for_tab(&self) -> bool {
        let Some(storage) = session() else {
            return false;
        };
        // If this one does not fit, a reload must not bring back an older one.
        storage.remove_item(TAB_KEY).ok();
        storage.set_item(TAB_KEY, &self.write()).is_ok()
    }

    /// Keeps it among the drafts, in place of its earlier self. False if the browser refuses.
    pub fn save_as_draft(&mut self) -> bool {
        let Some(storage) = local() else {
            return false;
        };
        let salt = (Math::random() * 1e9) as u32;
        let key = format!("{DRAFT_PREFIX}{}-{salt}", Date::now() as u64);
        let old_key = self.key.replace(key.clone());
        // There may be room for only one of the two.
        let old = old_key.as_ref().and_then(|key| {
            let stored = storage.get_item(key).ok()??;
            storage.remove_item(key).ok().map(|()| (key, stored))
        });
        if storage.set_item(&key, &self.write()).is_ok() {
            return true;
        }
        if let Some((key, stored)) = old {
            storage.set_item(key, &stored).ok();
        }
        self.key = old_key;
        false
    }
}

fn local() -> Option<Storage> {
    window().local_storage().ok()?
}

fn session() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn tab() -> Option<Record> {
    Record::read(&session()?.get_item(TAB_KEY).ok()??)
}

/// Newest first.
pub fn drafts() -> impl Iterator<Item = Record> {
    let keys = local().map(|storage| Object::keys(&storage).sort().reverse());
    let keys = keys.into_iter().flatten().filter_map(|key| key.as_string());
    let read = |key: String| Record::read(&local()?.get_item(&key).ok()??);
    keys.filter(|key| key.starts_with(DRAFT_PREFIX)).filter_map(read)
}

pub fn delete_draft(key: &str) {
    if let Some(storage) = local() {
        storage.remove_item(key).ok();
    }
}

pub fn theme() -> String {
    let stored = local().and_then(|storage| storage.get_item(THEME_KEY).ok()?);
    stored.unwrap_or_default()
}

pub fn save_theme(theme: &str) {
    if let Some(storage) = local() {
        storage.set_item(THEME_KEY, theme).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_record_opens_and_is_written_the_same() {
        let stored =
            "v=1&title=a%0Ab&strategy=table&kernel=k&key=ldscope%3Adraft%3A1-2\n; one\n; two";
        let record = Record::read(stored).unwrap();
        assert_eq!(*record.document.text, "; one\n; two");
        assert_eq!(record.document.settings.get("strategy"), "table");
        assert_eq!(record.title, "a\nb");
        assert_eq!(record.write(), stored);
    }

    #[test]
    fn a_later_version_is_left_alone() {
        assert_eq!(Record::read("v=2\ntext"), None);
    }
}
