//! The rows of a listing: which lines of the two panes belong together, and how they differ.

use std::ops::{Range, RangeInclusive};

use ldscope_ir::Step;
use ldscope_ir::listing::Row;
use serde::{Deserialize, Serialize};

/// Lines of one pane, counted from 1. An empty range lies just above its `start`.
pub type Lines = Range<u32>;

/// Held as stretches, because a large module has few of those and very many rows.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Rows(Vec<Stretch>);

/// Rows that differ only in that their lines follow one another.
#[derive(Debug, Serialize, Deserialize)]
struct Stretch {
    first: Row,
    length: u32,
}

impl Stretch {
    /// Each lowered line, with the line of the editor that it comes from or serves.
    fn origins(&self) -> impl Iterator<Item = (u32, u32)> {
        let Row { before, after, cause, .. } = self.first;
        let pair = move |row| Some((after? + row, before.map(|line| line + row).or(cause)?));
        (0..self.length).map_while(pair)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Same,
    Added,
    Removed,
    Changed,
}

impl Change {
    fn of(row: Row) -> Self {
        match (row.before, row.after, row.step) {
            (None, ..) => Self::Added,
            (_, None, _) => Self::Removed,
            (.., Some(_)) => Self::Changed,
            (.., None) => Self::Same,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

/// Consecutive rows that one step changed in one way.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub change: Change,
    pub step: Option<Step>,
    pub before: Lines,
    pub after: Lines,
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

    pub fn hunks(&self) -> Vec<Hunk> {
        let mut hunks: Vec<Hunk> = Vec::new();
        let (mut before, mut after) = (1..1, 1..1);
        for &Stretch { first, length } in &self.0 {
            before = before.end..first.before.map_or(before.end, |line| line + length);
            after = after.end..first.after.map_or(after.end, |line| line + length);
            let (change, step) = (Change::of(first), first.step);
            match hunks.last_mut() {
                Some(last) if (last.change, last.step) == (change, step) => {
                    (last.before.end, last.after.end) = (before.end, after.end);
                }
                _ => {
                    hunks.push(Hunk { change, step, before: before.clone(), after: after.clone() })
                }
            }
        }
        hunks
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

/// The first of some lines of the editor that is rewritten, or that has code added below it.
pub fn first_change(hunks: &[Hunk], within: RangeInclusive<u32>) -> Option<u32> {
    let (first, last) = within.into_inner();
    hunks.iter().find_map(|Hunk { change, before, .. }| {
        let lines = match change {
            Change::Same => return None,
            // Code added below the last line belongs to what follows.
            Change::Added if before.start > last => return None,
            Change::Added => before.start - 1..before.start,
            Change::Removed | Change::Changed => before.clone(),
        };
        (lines.start <= last && first < lines.end).then(|| lines.start.max(first))
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A row for each sign: `=` same, `~` changed, `-` removed, `+` added for the next input line.
    pub fn rows(signs: &str) -> Rows {
        let (mut before, mut after) = (0, 0);
        let row = |sign| {
            before += u32::from(sign != '+');
            after += u32::from(sign != '-');
            Row {
                before: (sign != '+').then_some(before),
                after: (sign != '-').then_some(after),
                step: (sign != '=').then_some(Step::Frame),
                cause: (sign == '+').then_some(before + 1),
            }
        };
        Rows::new(&signs.chars().map(row).collect::<Vec<_>>())
    }

    #[test]
    fn a_hunk_knows_its_place_in_the_pane_where_it_has_no_lines() {
        let hunks = rows("+==--++~").hunks().into_iter().map(|h| (h.change, h.before, h.after));
        assert_eq!(
            hunks.collect::<Vec<_>>(),
            [
                (Change::Added, 1..1, 1..2),
                (Change::Same, 1..3, 2..4),
                (Change::Removed, 3..5, 4..4),
                (Change::Added, 5..5, 4..6),
                (Change::Changed, 5..6, 6..7),
            ]
        );
    }

    #[test]
    fn added_lines_belong_to_the_line_that_they_serve() {
        let rows = rows("==-++~=");
        let origins: Vec<_> = (1..=7).map(|line| rows.origin(line)).collect();
        assert_eq!(origins, [Some(1), Some(2), Some(4), Some(4), Some(4), Some(5), None]);
        assert_eq!(rows.descendants(&[2, 4]), [2, 3, 4, 5]);
        assert!(rows.descendants(&[3]).is_empty());
    }

    #[test]
    fn a_kernels_first_change_is_none_of_its_neighbours() {
        let hunks = rows("-+===+=~==+=").hunks();
        assert_eq!(first_change(&hunks, 2..=8), Some(4));
        assert_eq!(first_change(&hunks, 5..=8), Some(6));
        assert_eq!(first_change(&hunks, 7..=8), None);
    }
}
