//! Everything that decides what is on screen. Links, snippets and saved work all carry this one
//! value, as a text and named fields, so none of them can drop a part.

mod launch;

use std::rc::Rc;

use ldscope::{OptionError, Options};
use serde::{Deserialize, Serialize};

pub use self::launch::{Launched, Launches};

/// The most IR that the page takes, in bytes.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// The fields of a document with IR, beside those of [`Options::NAMES`].
pub const FIELDS: &[&str] = &[
    "kernel",
    "selected-gpu",
    "all-gpus",
    "pass",
    "atomics-page",
    "workgroups",
    "arguments",
    "tab",
    "line",
    "symbol",
    "unfold",
    "fold-added",
    "all-kernels",
    "sort",
    "filter",
    "compiled",
    "triton",
    "build",
    "launches",
];

/// The fields that only the calculator and the matrix read.
const TOOL_FIELDS: &[&str] = &[
    "size",
    "space",
    "scope",
    "result-used",
    "no-fine-grained-memory",
    "no-remote-memory",
    "ignore-denormal-mode",
    "no-private-memory",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Two `Rc<String>`s compare by address first. `Rc<str>`s would compare megabytes at each key.
    pub text: Rc<String>,
    pub settings: Settings,
    /// The symbol of the kernel in view.
    pub kernel: Option<String>,
    /// The GPU in view, if the user chose one.
    pub gpu: Option<String>,
    /// Whether to answer for every GPU, whichever are chosen.
    pub all_gpus: bool,
    /// The name of the last pass to apply; all of them if absent.
    pub stage: Option<String>,
    pub atomics_page: usize,
    /// How many workgroups to run, as typed; empty for the default.
    pub workgroups: String,
    /// The run's arguments as typed, each under its position from 0.
    pub arguments: Settings,
    /// The compiled kernels that go with the text, as `compiled` packs them.
    pub compiled: Option<String>,
    /// Triton's launch, packed alike.
    pub triton: Option<String>,
    /// Which of the opened builds it is. Kernels of two builds may share a name.
    pub build: u32,
    /// The launches that were typed for kernels which are not in view.
    pub launches: Fields,
    /// The engine has no use for it.
    #[serde(skip)]
    pub view: View,
}

/// How an answer is shown. A change to it needs no new answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The detail that the user chose.
    pub tab: Option<Tab>,
    pub selection: Selection,
    /// Whether unchanged lines are all shown.
    pub unfold: bool,
    pub fold_added: bool,
    /// Whether the table of all kernels is open, and its order and filter.
    pub all_kernels: bool,
    pub sort: String,
    pub filter: String,
    /// What was given to the calculator or the matrix.
    pub tool: Settings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub line: Option<u32>,
    /// A global, whose every mention is highlighted.
    pub symbol: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Bytes,
    Strategies,
    Occupancy,
    Run,
    Atomics,
    Private,
    Asan,
    Stack,
    Trace,
    Notes,
}

impl Tab {
    /// Each tab with its name in links and attributes, and its title.
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Bytes, "bytes", "Bytes"),
        (Self::Occupancy, "occupancy", "Occupancy"),
        (Self::Run, "run", "Run"),
        (Self::Atomics, "atomics", "Atomics"),
        (Self::Private, "private", "Private arrays"),
        (Self::Strategies, "strategies", "Strategies"),
        (Self::Asan, "asan", "Sanitizer"),
        (Self::Stack, "stack", "Stack"),
        (Self::Trace, "trace", "Trace"),
        (Self::Notes, "notes", "Notes"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|tab| tab.1 == name).map(|tab| tab.0)
    }

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|tab| tab.0 == self).expect("every tab is listed").1
    }
}

pub type Fields = Vec<(String, String)>;

impl Document {
    /// Reads the fields that [`Document::fields`] writes, and ignores other names.
    pub fn new(text: &str, fields: &[(String, String)]) -> Self {
        let (mut settings, mut tool) = (Settings::default(), Settings::default());
        for (name, value) in fields {
            if Options::NAMES.contains(&name.replace('-', "_").as_str()) {
                // A switch is on when it is merely present, as in `<ldscope-demo asan>`.
                let present = value.is_empty() && name.starts_with("asan");
                settings.set(name, if present { "true" } else { value });
            } else if TOOL_FIELDS.contains(&name.as_str()) {
                tool.set(name, value);
            }
        }
        let text_of = |name| field(fields, name).map(str::to_owned);
        let number = |name| field(fields, name).and_then(|text| text.parse::<u32>().ok());
        let switch = |name| field(fields, name).is_some_and(|value| value != "false");
        Self {
            text: Rc::new(text.into()),
            settings,
            kernel: text_of("kernel"),
            gpu: text_of("selected-gpu"),
            all_gpus: switch("all-gpus"),
            stage: text_of("pass"),
            atomics_page: number("atomics-page").unwrap_or(0) as usize,
            workgroups: text_of("workgroups").unwrap_or_default(),
            arguments: Settings(parse_fields(field(fields, "arguments").unwrap_or(""))),
            compiled: text_of("compiled"),
            triton: text_of("triton"),
            build: number("build").unwrap_or(0),
            launches: parse_fields(field(fields, "launches").unwrap_or("")),
            view: View {
                tab: field(fields, "tab").and_then(Tab::named),
                selection: Selection { line: number("line"), symbol: text_of("symbol") },
                unfold: switch("unfold"),
                fold_added: switch("fold-added"),
                all_kernels: switch("all-kernels"),
                sort: text_of("sort").unwrap_or_default(),
                filter: text_of("filter").unwrap_or_default(),
                tool,
            },
        }
    }

    /// All but the text, leaving out what has its default.
    pub fn fields(&self) -> Fields {
        // No `..` here: a new part must not compile until it is written.
        let Self {
            text: _,
            settings,
            kernel,
            gpu,
            all_gpus,
            stage,
            atomics_page,
            workgroups,
            arguments,
            compiled,
            triton,
            build,
            launches,
            view,
        } = self;
        let View {
            tab,
            selection: Selection { line, symbol },
            unfold,
            fold_added,
            all_kernels,
            sort,
            filter,
            tool,
        } = view;
        let switch = |on: &bool| on.then(|| "true".to_owned());
        let filled = |text: String| (!text.is_empty()).then_some(text);
        let parts = [
            ("kernel", kernel.clone()),
            ("selected-gpu", gpu.clone()),
            ("all-gpus", switch(all_gpus)),
            ("pass", stage.clone()),
            ("atomics-page", (*atomics_page > 0).then(|| atomics_page.to_string())),
            ("workgroups", filled(workgroups.clone())),
            ("arguments", filled(write_fields(&arguments.0))),
            ("tab", tab.map(|tab| tab.name().to_owned())),
            ("line", line.map(|line| line.to_string())),
            ("symbol", symbol.clone()),
            ("unfold", switch(unfold)),
            ("fold-added", switch(fold_added)),
            ("all-kernels", switch(all_kernels)),
            ("sort", filled(sort.clone())),
            ("filter", filled(filter.clone())),
            ("compiled", compiled.clone()),
            ("triton", triton.clone()),
            ("build", (*build > 0).then(|| build.to_string())),
            ("launches", filled(write_fields(launches))),
        ];
        let parts = parts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        tool.0.iter().chain(&settings.0).cloned().chain(parts).collect()
    }

    /// Whether the kernel is known only from its compiled code.
    pub fn is_code_only(&self) -> bool {
        self.compiled.is_some() && self.text.is_empty()
    }

    /// Whatever its line ends, which the editor does not keep.
    pub fn has_text(&self, text: &Rc<String>) -> bool {
        Rc::ptr_eq(&self.text, text) || self.text.lines().eq(text.lines())
    }

    /// Whether both get the same answer.
    pub fn asks_like(&self, other: &Self) -> bool {
        *self == Self { view: self.view.clone(), ..other.clone() }
    }
}

pub fn field<'a>(fields: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let found = fields.iter().find(|(key, _)| key == name);
    found.map(|(_, value)| value.as_str())
}

/// Reads `name=value&name=value`, as in a URL.
pub fn parse_fields(query: &str) -> Fields {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Writes what [`parse_fields`] reads.
pub fn write_fields(fields: &[(String, String)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

/// Options by their command-line names, kept as typed so that a wrong one can be shown and fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings(Fields);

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

    /// Removes the named options, and returns those that were set.
    pub fn take(&mut self, names: &[&str]) -> Fields {
        self.0.extract_if(.., |(name, _)| names.contains(&name.as_str())).collect()
    }

    pub fn options(&self) -> Result<Options, OptionError> {
        Options::from_pairs(self.iter())
    }

    /// What is wrong with this option, alone or beside the others.
    pub fn problem(&self, name: &str) -> Option<String> {
        let mut alone = Self::default();
        alone.set(name, self.get(name));
        let errors = [alone.options(), self.options()].into_iter().filter_map(Result::err);
        let mut own = errors.filter(|error| error.option.replace('_', "-") == name);
        own.next().map(|error| error.problem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_field_is_read_and_written_again() {
        let fields = parse_fields(
            "size=4k&llvm=22&kernel=k&selected-gpu=gfx950&all-gpus=true&pass=lds-lowering\
             &atomics-page=2&workgroups=2&arguments=0%3D5%262%3D1.5\
             &tab=stack&line=7&symbol=tile&unfold=true&fold-added=true\
             &all-kernels=true&sort=-lds&filter=gemm&compiled=eJx&triton=eJy\
             &build=2&launches=0%252Fk%3Dvgprs%253D8",
        );
        assert_eq!(Document::new("", &fields).fields(), fields);
        assert!(fields[2..].iter().map(|(name, _)| name).eq(FIELDS));
    }
}
