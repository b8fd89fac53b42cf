//! What the address's fragment names: a share link, or one of the tools that need no IR.

use ldscope_protocol::document::{Document, field, parse_fields, write_fields};
use ldscope_protocol::share::{self, LinkError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Calculator,
    Matrix,
}

impl Tool {
    pub const ALL: [Self; 2] = [Self::Calculator, Self::Matrix];

    fn name(self) -> &'static str {
        match self {
            Self::Calculator => "calculator",
            Self::Matrix => "matrix",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Calculator => "LDS calculator",
            Self::Matrix => "Atomics matrix",
        }
    }

    /// The fragment, without `#`, that opens this tool on `document`.
    pub fn fragment(self, document: &Document) -> String {
        let own = [("tool".to_owned(), self.name().to_owned())];
        write_fields(&[&own[..], &document.fields()].concat())
    }
}

#[derive(Debug, PartialEq)]
pub enum Address {
    Bare,
    Link(Result<Document, LinkError>),
    Tool(Tool, Document),
}

impl Address {
    pub fn read(fragment: &str) -> Self {
        let fields = parse_fields(fragment);
        match Tool::ALL.into_iter().find(|tool| field(&fields, "tool") == Some(tool.name())) {
            Some(tool) => Self::Tool(tool, Document::new("", &fields)),
            None if fragment.is_empty() => Self::Bare,
            None => Self::Link(
                share::read(fragment).map(|link| Document::new(&link.text, &link.fields)),
            ),
        }
    }
}
