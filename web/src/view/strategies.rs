//! The four strategies compared for one kernel.

use ldscope::{Kernel, StrategyCost};
use yew::prelude::*;

use super::widgets::{self, number_cell, paragraph, sentence, status};
use super::words;
use crate::answer::Answer;
use crate::session::Session;

pub fn panel(session: &Session, answer: &Answer, kernel: &Kernel) -> Html {
    if kernel.strategies.is_empty() {
        let same = "Only kernels use LDS in this module, so all four strategies give the same \
                    result. They differ in how other functions find a variable.";
        return paragraph("muted", same);
    }
    let waves = format!("#Waves per SIMD on {}", answer.gpu().gpu);
    let headings = ["Strategy", "#Static bytes", "#Table look-ups", &waves];
    let rows = kernel.strategies.iter().map(|c| row(session, answer, c));
    widgets::table("Strategies", &headings, rows.collect())
}

fn row(session: &Session, answer: &Answer, cost: &StrategyCost) -> Html {
    let chosen = cost.strategy == answer.report.strategy;
    let name = cost.strategy.name();
    let onclick = session.setter("strategy").reform(move |_| name.to_owned());
    let occupancy = answer.usage().and_then(|usage| {
        let mut outcomes = usage.strategies.iter();
        let outcome = outcomes.find(|outcome| outcome.strategy == cost.strategy)?;
        Some(match outcome.fits {
            true => words::waves(usage, outcome.occupancy).into(),
            false => status("error", "✕", "does not fit"),
        })
    });
    html! {
        <tr class={classes!(chosen.then_some("selected"))}>
            if let Some(why) = &cost.impossible {
                <th scope="row">{name}</th>
                <td colspan="3" class="wraps">{status("error", "✕", "Impossible. ")}{sentence(why)}</td>
            } else {
                <th scope="row"><button class="link" aria-pressed={chosen.to_string()} {onclick}>{name}</button></th>
                {number_cell(cost.lds_bytes.map(words::number).unwrap_or_default())}
                {number_cell(words::number(cost.table_lookups))}
                <td class="number">{occupancy}</td>
            }
        </tr>
    }
}
