//! The gaps and folds that keep the two panes level.

use ldscope_base::words::number;
use ldscope_ir::Step;
use serde::Serialize;

use super::rows::{Change, Hunk, Lines};

/// How many unchanged lines stay in view beside a change.
const CONTEXT: u32 = 3;
const SMALLEST_FOLD: usize = 8;

/// What the reader has chosen to fold. Lines are the editor's.
#[derive(Debug, Default)]
pub struct Folding {
    pub unchanged: bool,
    pub added: bool,
    /// Lines above which added code does the opposite of `added`.
    pub toggled: Vec<u32>,
    /// Lines whose whole stretch stays open.
    pub opened: Vec<u32>,
    /// Lines that stay in view with their neighbours, in order.
    pub kept: Vec<u32>,
}

/// Stands in for lines of a pane, or fills a gap where they are empty.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Block {
    lines: Lines,
    /// In rows.
    height: usize,
    label: String,
    look: Look,
    click: Option<Click>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Look {
    Gap,
    Fold,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Click {
    /// Shows this line.
    Open(u32),
    /// Folds or unfolds the code added above this line.
    Toggle(u32),
}

impl Block {
    fn fold(lines: Lines, label: String, click: Click) -> Self {
        Self { lines, height: 1, label, look: Look::Fold, click: Some(click) }
    }

    fn gap(lines: Lines, height: usize) -> Self {
        Self { lines, height, label: String::new(), look: Look::Gap, click: None }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Blocks {
    before: Vec<Block>,
    after: Vec<Block>,
}

impl Folding {
    pub fn toggle_added(&mut self, line: u32) {
        match self.toggled.iter().position(|&toggled| toggled == line) {
            Some(index) => _ = self.toggled.remove(index),
            None => self.toggled.push(line),
        }
    }

    pub fn blocks(&self, hunks: &[Hunk]) -> Blocks {
        let mut blocks = Blocks::default();
        // With nothing to point out, folding would only hide the user's text.
        let folds = self.unchanged && (hunks.len() > 1 || !self.kept.is_empty());
        let both_added = |a: &Hunk, b: &Hunk| [a.change, b.change] == [Change::Added; 2];
        for group in hunks.chunk_by(both_added) {
            let hunk = &group[0];
            match hunk.change {
                Change::Same if folds => self.fold_unchanged(hunk, &mut blocks),
                Change::Same | Change::Changed => {}
                Change::Removed => {
                    blocks.after.push(Block::gap(hunk.after.clone(), hunk.before.len()));
                }
                Change::Added => self.place_added(group, &mut blocks),
            }
        }
        blocks
    }

    fn fold_unchanged(&self, Hunk { before, after, .. }: &Hunk, blocks: &mut Blocks) {
        let index = |line| self.kept.partition_point(|&kept| kept < line);
        let stops = self.kept[index(before.start)..index(before.end)].iter().chain([&before.end]);
        let beside = |line| line - before.start + after.start;
        let mut start = before.start;
        for &stop in stops {
            let lines = start + CONTEXT..stop.saturating_sub(CONTEXT);
            start = stop + 1;
            if lines.len() < SMALLEST_FOLD || self.opened.iter().any(|line| lines.contains(line)) {
                continue;
            }
            let label = format!("{} unchanged lines", number(lines.len() as u64));
            let block = Block::fold(lines.clone(), label, Click::Open(lines.start));
            blocks.before.push(block.clone());
            blocks.after.push(Block { lines: beside(lines.start)..beside(lines.end), ..block });
        }
    }

    /// `hunks` are all the code added at one place.
    fn place_added(&self, hunks: &[Hunk], blocks: &mut Blocks) {
        let gap = hunks[0].before.clone();
        let lines = hunks[0].after.start..hunks[hunks.len() - 1].after.end;
        let click = (lines.len() > 1).then_some(Click::Toggle(gap.start));
        if let Some(click) = click.filter(|_| self.added != self.toggled.contains(&gap.start)) {
            let label = format!("{} added lines: {}", number(lines.len() as u64), steps_of(hunks));
            let block = Block::fold(lines, label, click);
            blocks.before.push(Block { lines: gap, ..block.clone() });
            blocks.after.push(block);
            return;
        }
        for hunk in hunks {
            let label = hunk.step.map_or("", Step::label).to_owned();
            blocks.before.push(Block { label, click, ..Block::gap(gap.clone(), hunk.after.len()) });
        }
    }
}

fn steps_of(hunks: &[Hunk]) -> String {
    let mut labels = Vec::new();
    for label in hunks.iter().filter_map(|hunk| hunk.step).map(Step::label) {
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    labels.join(", ")
}

#[cfg(test)]
mod tests {
    use super::super::rows::hunks;
    use super::super::rows::tests::rows;
    use super::*;

    fn unchanged() -> Folding {
        Folding { unchanged: true, ..Folding::default() }
    }

    fn folded(blocks: &[Block]) -> Vec<(u32, u32)> {
        let folds = blocks.iter().filter(|block| block.look == Look::Fold);
        folds.map(|block| (block.lines.start, block.lines.end - 1)).collect()
    }

    #[test]
    fn unchanged_lines_fold_but_for_three_at_each_end() {
        let blocks = unchanged().blocks(&hunks(&rows(&format!("++{}~", "=".repeat(14)))));
        assert_eq!((folded(&blocks.before), folded(&blocks.after)), (vec![(4, 11)], vec![(6, 13)]));
        assert_eq!(blocks.after[0].label, "8 unchanged lines");
        let too_few = unchanged().blocks(&hunks(&rows(&format!("++{}~", "=".repeat(13)))));
        assert!(folded(&too_few.before).is_empty());
    }

    #[test]
    fn a_kept_line_splits_a_fold_and_an_opened_line_removes_it() {
        let hunks = hunks(&rows(&"=".repeat(60)));
        assert!(folded(&unchanged().blocks(&hunks).before).is_empty());
        let mut folding = Folding { kept: vec![30, 30], ..unchanged() };
        assert_eq!(folded(&folding.blocks(&hunks).before), [(4, 26), (34, 57)]);
        folding.opened.push(10);
        assert_eq!(folded(&folding.blocks(&hunks).before), [(34, 57)]);
    }

    #[test]
    fn added_code_folds_as_a_whole_or_place_by_place() {
        let hunks = hunks(&rows("=+++=+=++"));
        let mut folding = Folding { added: true, ..Folding::default() };
        let blocks = folding.blocks(&hunks);
        assert_eq!(folded(&blocks.after), [(2, 4), (8, 9)]);
        assert_eq!(blocks.after[0].label, "3 added lines: frame");
        folding.toggle_added(2);
        assert_eq!(folded(&folding.blocks(&hunks).after), [(8, 9)]);
        folding.toggle_added(2);
        assert_eq!(folded(&folding.blocks(&hunks).after), [(2, 4), (8, 9)]);
    }

    #[test]
    fn every_pair_of_lines_is_level_however_the_rest_is_folded() {
        // The row at which a line is drawn, unless a fold hides it.
        let row = |line: u32, blocks: &[Block]| {
            let above = blocks.iter().filter(|block| block.lines.end <= line);
            let shift: i64 = above.map(|b| b.height as i64 - b.lines.len() as i64).sum();
            let hidden = blocks.iter().any(|block| block.lines.contains(&line));
            (!hidden).then_some(i64::from(line) + shift)
        };
        let pieces = ["+", "+++", "-", "--", "~", "=", "===================="];
        for choice in 0..pieces.len().pow(4) {
            let piece = |place| pieces[choice / pieces.len().pow(place) % pieces.len()];
            let signs = (0..4).map(piece).collect::<String>() + "=";
            let hunks = hunks(&rows(&signs));
            let Blocks { before, after } =
                Folding { added: choice % 2 == 0, ..unchanged() }.blocks(&hunks);
            for (left, right) in hunks.iter().flat_map(|h| h.before.clone().zip(h.after.clone())) {
                assert_eq!(row(left, &before), row(right, &after), "{signs}, line {left}");
            }
        }
    }
}
