//! What the page asks the engine, and what it gets. A request holds all that its answer depends
//! on, so demos can share an engine and a new worker can take over from a failed one.

use std::rc::Rc;

use ldscope::Diagnostic;
use ldscope_report::report::atomics::matrix::MatrixQuery;
use ldscope_report::report::origins::Origins;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, MatrixRow};
use crate::query::Query;
use crate::rows::Rows;
use crate::table::{Overview, TableQuery};

/// Why a message cannot be read. A server may be updated between the downloads of two modules.
pub const OUTDATED: &str = "ldscope has been updated; reload the page";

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
    /// Where the lines of the IR come from.
    Origins,
    /// The atomics matrix, for the inputs of that tool.
    Matrix(MatrixQuery),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    Answer(Rc<Answer>, Option<Rc<Listing>>),
    Text(String),
    /// Nothing if the engine needs the files' report again.
    Table(Option<Rc<Overview>>),
    Origins(Rc<Origins>),
    Matrix(Vec<MatrixRow>),
    Refused(Refusal),
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The IR is at fault.
    Input(Vec<Diagnostic>),
    /// An option is, or a limit.
    Other(String),
    /// The engine did not load, or stopped.
    Failure(String),
}

/// The lowered IR, aligned with the input.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub after: Rc<String>,
    pub rows: Rc<Rows>,
}
