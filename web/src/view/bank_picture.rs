//! One wave's access to LDS: for each phase, a column for each bank and a row for each cycle.

use std::collections::BTreeMap;

use ldscope::{LaneWords, Phase, Picture};
use yew::prelude::*;

const LEFT: u32 = 52;
const WIDTH: u32 = 512;
const ROW: u32 = 12;
const GAP: u32 = 5;
const BANKS_PER_LABEL: usize = 4;

pub fn draw(picture: &Picture) -> Html {
    let column = WIDTH / picture.banks;
    let banks = (0..picture.banks).step_by(BANKS_PER_LABEL);
    let banks = banks
        .map(|bank| label(LEFT + bank * column + column / 2, ROW - 3, "middle", bank.to_string()));
    let (mut top, mut phases) = (ROW, Vec::new());
    for (index, each) in picture.phases.iter().enumerate() {
        phases.push(html! {
            <>{label(0, top + ROW - 3, "start", format!("phase {}", index + 1))}{phase(each, picture.banks, top)}</>
        });
        top += each.cycles * ROW + GAP;
    }
    html! {
        <figure class="banks">
            <figcaption class="muted">
                {"Each number is a lane, under its bank. A phase takes a cycle for each row, so the red rows are lost."}
            </figcaption>
            <div tabindex="0" role="group" aria-label="Picture"><svg viewBox={format!("0 0 {} {top}", LEFT + WIDTH)} role="img" aria-label="Lanes against banks">
                {label(0, ROW - 3, "start", "bank".to_owned())}{for banks}{for phases}
            </svg></div>
        </figure>
    }
}

fn phase(phase: &Phase, banks: u32, top: u32) -> Html {
    let column = WIDTH / banks;
    // Lanes that meet in a cell share its word.
    let mut cells = BTreeMap::<_, Vec<&LaneWords>>::new();
    for lane in &phase.lanes {
        for word in 0..lane.words {
            cells.entry((lane.cycle, (lane.bank + word) % banks)).or_default().push(lane);
        }
    }
    let cell = |((cycle, bank), lanes): ((u32, u32), Vec<&LaneWords>)| {
        let (x, y, first) = (LEFT + bank * column, top + cycle * ROW, lanes[0]);
        let numbers: Vec<_> = lanes.iter().map(|lane| lane.lane.to_string()).collect();
        let more = if lanes.len() > 1 { "+" } else { "" };
        html! {
            <g class={if cycle > 0 { "lost" } else { "served" }}>
                <title>{format!("bank {bank}, address {}: lane {}", first.address, numbers.join(", "))}</title>
                {rectangle(x, y, column, ROW)}
                if bank == first.bank {
                    {label(x + column / 2, y + ROW - 3, "middle", format!("{}{more}", first.lane))}
                }
            </g>
        }
    };
    let size = if column < ROW { "narrow" } else { "" };
    html! { <g class={size}>{rectangle(LEFT, top, WIDTH, phase.cycles * ROW)}{for cells.into_iter().map(cell)}</g> }
}

fn rectangle(x: u32, y: u32, width: u32, height: u32) -> Html {
    html! { <path d={format!("M{x} {y}h{width}v{height}H{x}z")} /> }
}

fn label(x: u32, y: u32, class: &'static str, text: String) -> Html {
    super::widgets::svg_text(x.into(), y.into(), class, text)
}
