//! What the page and its engine say to each other, in postcard's encoding. Both link this crate,
//! so it holds data and little else. Postcard cannot read a type that leaves a field out at times.

pub mod answer;
pub mod compiled;
pub mod document;
pub mod message;
pub mod query;
pub mod rows;
pub mod run;
pub mod share;
pub mod table;
