//! The atomics' counts and groups in words, and their section of a report.

mod counts;
pub mod fixes;
mod groups;
pub mod notes;
pub mod reason;
mod recipes;
pub mod remarks;
mod rows;

pub use counts::{headline, summary, tallies};
pub use groups::{AtomicGroup, groups, operation_name};
pub use rows::AtomicRow;

use self::fixes::{Promise, WordedFix};
use crate::report::model::ModuleReport;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::document::Document;
use ldscope_base::words::{gpu_list, list, number};

/// Past this many groups, those that cost nothing extra are only counted.
const MOST_CHEAP_GROUPS: usize = 8;
/// Past this many, they go without their reasons.
const MOST_EXPLAINED_GROUPS: usize = 4;

/// What the section refers to by number, in the order of first mention. These texts recur.
#[derive(Default)]
struct Footnotes<'a> {
    recipes: IndexSet<&'a [String], FxBuildHasher>,
    promises: IndexSet<&'a Promise, FxBuildHasher>,
    notes: IndexSet<&'a str, FxBuildHasher>,
}

pub fn atomics(document: &mut Document, report: &ModuleReport) {
    let groups = groups(report, None);
    if groups.is_empty() {
        return;
    }
    document.heading(1, "Atomics");
    let (mut footnotes, mut cheap, mut left_out) = (Footnotes::default(), 0, 0);
    for group in &groups {
        cheap += usize::from(group.is_cheap);
        if group.is_cheap && cheap > MOST_CHEAP_GROUPS {
            left_out += group.count;
            continue;
        }
        let remarks = footnotes.refer_to_notes(&group.remarks);
        document.bullet(0, format!("{}: {}{remarks}", group.place, group.title));
        let explains = !group.is_cheap || groups.len() <= MOST_EXPLAINED_GROUPS;
        for row in &group.rows {
            write_row(document, row, explains, &mut footnotes);
        }
    }
    if left_out > 0 {
        let rest = number(left_out);
        document.bullet(
            0,
            format!("{rest} more need no loop and no cache operation; `--format json` lists them."),
        );
    }
    footnotes.write(document);
}

fn write_row<'a>(
    document: &mut Document,
    row: &'a AtomicRow,
    explains: bool,
    footnotes: &mut Footnotes<'a>,
) {
    let gpus = gpu_list(&row.gpus);
    let sentences: String =
        row.sentences.iter().filter(|_| explains).flat_map(|sentence| [" ", sentence]).collect();
    let notes = footnotes.refer_to_notes(&row.notes);
    document.bullet(1, format!("{gpus}: {}.{sentences}{notes}", row.headline));
    for (at, fix) in row.fixes.iter().enumerate() {
        let lead = if at == 0 { "Fix" } else { "Or" };
        document.bullet(2, format!("{lead}: {}{}.", fix.title, footnotes.refer_to_fix(fix)));
    }
}

impl<'a> Footnotes<'a> {
    fn refer_to_notes(&mut self, notes: &'a [String]) -> String {
        let numbers = notes.iter().map(|note| self.notes.insert_full(note).0);
        reference("note", numbers).map(|notes| format!(" ({notes})")).unwrap_or_default()
    }

    fn refer_to_fix(&mut self, fix: &'a WordedFix) -> String {
        let recipe = (!fix.recipes.is_empty()).then(|| self.recipes.insert_full(&fix.recipes).0);
        let promise = |it| self.promises.insert_full(it).0;
        let references = [
            reference("recipe", recipe.into_iter()),
            reference("promise", fix.promises.iter().map(promise)),
        ];
        format!(" ({})", Vec::from_iter(references.into_iter().flatten()).join("; "))
    }

    fn write(&self, document: &mut Document) {
        if !self.recipes.is_empty() {
            document.heading(2, "The fixes in your source");
        }
        for (ways, number) in self.recipes.iter().zip(1..) {
            document.bullet(0, format!("Recipe {number}: {}", ways[0]));
            for other in &ways[1..] {
                document.bullet(1, other);
            }
        }
        if !self.promises.is_empty() {
            document.heading(2, "What the fixes promise");
        }
        for (Promise { claim, risk }, number) in self.promises.iter().zip(1..) {
            document.bullet(0, format!("Promise {number}: {claim}"));
            document.bullet(1, format!("If it is false: {risk}"));
        }
        if !self.notes.is_empty() {
            document.heading(2, "Notes on the atomics");
        }
        for (note, number) in self.notes.iter().zip(1..) {
            document.bullet(0, format!("Note {number}: {note}"));
        }
    }
}

/// `promise 1`, `promises 1 and 3` or nothing.
fn reference(noun: &str, indices: impl Iterator<Item = usize>) -> Option<String> {
    let numbers: Vec<_> = indices.map(|index| (index + 1).to_string()).collect();
    let plural = if numbers.len() > 1 { "s" } else { "" };
    (!numbers.is_empty()).then(|| format!("{noun}{plural} {}", list(&numbers)))
}
