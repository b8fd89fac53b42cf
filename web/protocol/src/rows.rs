//! The rows of a listing: which lines of the two panes belong together.

use ldscope_ir::listing::Row;
use serde::{Deserialize, Serialize};

/// Held as stretches, because a large module has few of those and very many rows.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rows(pub Vec<Stretch>);

/// Rows that differ only in that their lines follow one another.
#[derive(Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub first: Row,
    pub length: u32,
}

impl Stretch {
    /// Each lowered line, with the line of the editor that it comes from or serves.
    fn origins(&self) -> impl Iterator<Item = (u32, u32)> {
        let Row { before, after, cause, .. } = self.first;
        let pair = move |row| Some((after? + row, before.map(|line| line + row).or(cause)?));
        (0..self.length).map_while(pair)
    }
}

impl Rows {
    pub fn new(rows: &[Row]) -> Self {
        let follows = |one: &Row, next: &Row| {
            let below = |line: Option<u32>| line.map(|line| line + 1);
            *next == Row { before: below(one.before), after: below(one.after), ..*one }
        };
        let stretch = |rows: &[Row]| Stretch { first: rows[0], length: rows.len() as u32 };
        Self(rows.chunk_by(follows).map(stretch).collect())
    }

    /// The line of the editor that a lowered line comes from or serves.
    pub fn origin(&self, line: u32) -> Option<u32> {
        let holds = |s: &&Stretch| s.first.after.is_some_and(|first| line < first + s.length);
        let mut origins = self.0.iter().find(holds)?.origins();
        origins.find_map(|(after, origin)| (after == line).then_some(origin))
    }

    /// The lowered lines that come from or serve some lines of the editor, given in order.
    pub fn descendants(&self, sources: &[u32]) -> Vec<u32> {
        let origins = self.0.iter().flat_map(Stretch::origins);
        let wanted = origins.filter(|(_, origin)| sources.binary_search(origin).is_ok());
        wanted.map(|(line, _)| line).collect()
    }
}
