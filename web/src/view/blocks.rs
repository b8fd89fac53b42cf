//! Draws the core's presentation: its headings, sentences and tables.

use ldscope_report::present::document::{Block, Cell, Column, Document, Table, Tone};
use yew::prelude::*;

use super::prose::marked_up;
use super::widgets::{self, status};
use crate::session::Session;

pub fn document(session: &Session, document: &Document) -> Html {
    let block = |block: &Block| match block {
        Block::Heading(_, text) => html! { <h3>{linked(session, text)}</h3> },
        Block::Paragraph(text) => html! { <p>{linked(session, text)}</p> },
        Block::Bullet(depth, text) => {
            html! { <p class={classes!("bullet", (*depth > 0).then_some("inner"))}>{linked(session, text)}</p> }
        }
        Block::Table(each) => {
            let row =
                |cells: &Vec<Cell>| html! { <tr>{self::cells(session, &each.columns, cells)}</tr> };
            table(&each.columns[0].title, each, each.rows.iter().map(row).collect())
        }
        Block::Diagram(text) => html! { <pre>{text}</pre> },
    };
    document.blocks.iter().map(block).collect()
}

/// Draws what `write` adds to an empty document.
pub fn written(session: &Session, write: impl FnOnce(&mut Document)) -> Html {
    let mut blocks = Document::default();
    write(&mut blocks);
    document(session, &blocks)
}

/// A sentence in which each `line 12` leads to that line of the IR.
pub fn linked(session: &Session, text: &str) -> Html {
    marked_up(text, &|prose| {
        let mut pieces = prose.split("line ");
        let first = Html::from(pieces.next().unwrap_or(""));
        let link = |piece: &str| {
            let (number, rest) =
                piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()));
            match number.parse() {
                Ok(line) => html! { <>{widgets::line_link(session, line, None)}{rest}</> },
                Err(_) => format!("line {piece}").into(),
            }
        };
        [first].into_iter().chain(pieces.map(link)).collect()
    })
}

/// A table's headings over `rows`.
pub fn table(caption: &str, table: &Table, rows: Html) -> Html {
    let heading =
        |column: &Column| widgets::heading(column.title.as_str().into(), column.is_numeric);
    widgets::table_under(caption, table.columns.iter().map(heading).collect(), rows)
}

/// A row that a click brings into view. `name` stands for the first of its `cells`.
pub fn choice_row(
    session: &Session,
    (table, cells): (&Table, &[Cell]),
    name: Html,
    is_chosen: bool,
    choose: Option<Callback<MouseEvent>>,
) -> Html {
    html! {
        <tr class={classes!(is_chosen.then_some("selected"))} onclick={choose.clone()}>
            <th scope="row">
                if choose.is_some() {
                    <button class="link" aria-pressed={is_chosen.to_string()}>{name}</button>
                } else {
                    {name}
                }
                {notes(&cells[0])}
            </th>
            {self::cells(session, &table.columns[1..], &cells[1..])}
        </tr>
    }
}

fn cells(session: &Session, columns: &[Column], cells: &[Cell]) -> Html {
    let cell = |(column, cell): (&Column, &Cell)| {
        html! {
            <td class={classes!(column.is_numeric.then_some("number"))}>
                if cell.tone == Tone::Plain {
                    {linked(session, &cell.text)}
                } else {
                    <span class={classes!("status", style(cell.tone).0)}>{widgets::sentence(&cell.text)}</span>
                }
                {notes(cell)}
            </td>
        }
    };
    columns.iter().zip(cells).map(cell).collect()
}

fn notes(cell: &Cell) -> Html {
    cell.notes
        .iter()
        .map(|note| html! { <small title={note.clone()}>{widgets::sentence(note)}</small> })
        .collect()
}

/// A tone's CSS class and its sign.
fn style(tone: Tone) -> (&'static str, &'static str) {
    match tone {
        Tone::Plain => ("", ""),
        Tone::Good => ("good", "✓"),
        Tone::Unsure => ("note", "?"),
        Tone::Warning => ("warning", "!"),
        Tone::Error => ("error", "✕"),
    }
}

pub fn toned(tone: Tone, text: &str) -> Html {
    match style(tone) {
        ("", _) => widgets::sentence(text),
        (class, sign) => status(class, sign, text),
    }
}
