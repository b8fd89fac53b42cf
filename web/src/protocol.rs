//! What the page asks the engine, and what it gets. A request holds all that its answer depends
//! on, so demos can share an engine and a new worker can take over from a failed one.

use std::rc::Rc;

use ldscope::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::overview::{Overview, TableQuery};
use crate::panes::Rows;
use crate::query::Query;

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub query: Query,
    pub want: Want,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Want {
    Answer,
    AnswerAndListing,
    Markdown,
    Json,
    Table(TableQuery),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    Answer(Rc<Answer>, Option<Rc<Listing>>),
    Text(String),
    /// Nothing if the engine needs the files' report again.
    Table(Option<Rc<Overview>>),
    Refused(Refusal),
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The IR is at fault.
    Input(Vec<Diagnostic>),
    /// An option is, or the engine itself.
    Other(String),
}

/// The lowered IR, aligned with the input.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub after: Rc<String>,
    pub rows: Rc<Rows>,
}
