//! The user's work: IR and its options, as links, saved state and elements carry it.

use std::rc::Rc;

use ldscope::{OptionError, Options};
use serde::{Deserialize, Serialize};

/// The most IR that the page takes, in bytes.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Two `Rc<String>`s compare by address first. `Rc<str>`s would compare megabytes at each key.
    pub text: Rc<String>,
    pub settings: Settings,
    /// The symbol of the kernel in view, if the user chose one.
    pub kernel: Option<String>,
    /// The GPU in view, if the user chose one.
    pub gpu: Option<String>,
}

impl Document {
    /// Takes options and the selection from name-value pairs, and ignores other names.
    pub fn new(text: &str, fields: &[(String, String)]) -> Self {
        let mut settings = Settings::default();
        for (name, value) in fields {
            if Options::NAMES.contains(&name.replace('-', "_").as_str()) {
                // A switch is on when it is merely present, as in `<ldscope-demo asan>`.
                let present = value.is_empty() && name.starts_with("asan");
                settings.set(name, if present { "true" } else { value });
            }
        }
        Self {
            text: Rc::new(text.into()),
            settings,
            kernel: field(fields, "kernel").map(str::to_owned),
            gpu: field(fields, "selected-gpu").map(str::to_owned),
        }
    }

    /// The pairs from which [`Document::new`] makes this document again.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        let kernel = self.kernel.as_deref().map(|name| ("kernel", name));
        let gpu = self.gpu.as_deref().map(|name| ("selected-gpu", name));
        self.settings.iter().chain(kernel).chain(gpu)
    }
}

pub fn field<'a>(fields: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let found = fields.iter().find(|(key, _)| key == name);
    found.map(|(_, value)| value.as_str())
}

/// Reads `name=value&name=value`, as in a URL.
pub fn parse_fields(query: &str) -> Vec<(String, String)> {
    let pairs = form_urlencoded::parse(query.as_bytes());
    pairs.into_owned().collect()
}

/// Options by their command-line names, kept as typed so that a wrong one can be shown and fixed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    /// The option's text, which is empty for its default.
    pub fn get(&self, name: &str) -> &str {
        field(&self.0, name).unwrap_or("")
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let name = name.replace('_', "-");
        self.0.retain(|(other, _)| *other != name);
        if !value.is_empty() {
            self.0.push((name, value.to_owned()));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn options(&self) -> Result<Options, OptionError> {
        let mut options = Options::default();
        for (name, value) in self.iter() {
            options.set(name, value)?;
        }
        options.check()?;
        Ok(options)
    }

    /// Whether this one option is wrong, whatever the others are.
    pub fn is_wrong(&self, name: &str) -> bool {
        let mut alone = Self::default();
        alone.set(name, self.get(name));
        alone.options().is_err()
    }
}
