//! How the rows of a listing differ between the two panes.

use std::ops::{Range, RangeInclusive};

use ldscope_ir::Step;
use ldscope_ir::listing::Row;
use ldscope_protocol::rows::{Rows, Stretch};

/// Lines of one pane, counted from 1. An empty range lies just above its `start`.
pub type Lines = Range<u32>;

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

pub fn hunks(rows: &Rows) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let (mut before, mut after) = (1..1, 1..1);
    for &Stretch { first, length } in &rows.0 {
        before = before.end..first.before.map_or(before.end, |line| line + length);
        after = after.end..first.after.map_or(after.end, |line| line + length);
        let (change, step) = (Change::of(first), first.step);
        match hunks.last_mut() {
            Some(last) if (last.change, last.step) == (change, step) => {
                (last.before.end, last.after.end) = (before.end, after.end);
            }
            _ => hunks.push(Hunk { change, step, before: before.clone(), after: after.clone() }),
        }
    }
    hunks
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
        let hunks = hunks(&rows("+==--++~")).into_iter().map(|h| (h.change, h.before, h.after));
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
        let hunks = hunks(&rows("-+===+=~==+="));
        assert_eq!(first_change(&hunks, 2..=8), Some(4));
        assert_eq!(first_change(&hunks, 5..=8), Some(6));
        assert_eq!(first_change(&hunks, 7..=8), None);
    }
}
