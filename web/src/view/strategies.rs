//! The four strategies compared for one kernel.

use ldscope::page::{Cell, strategy_table};
use ldscope::{Kernel, StrategyCost};
use yew::prelude::*;

use super::blocks;
use super::widgets::paragraph;
use crate::answer::Answer;
use crate::session::Session;

pub fn panel(session: &Session, answer: &Answer, kernel: &Kernel) -> Html {
    let Some(usage) = answer.usage().filter(|_| !kernel.strategies.is_empty()) else {
        let same = "Only kernels use LDS in this module, so all four strategies give the same \
                    result. They differ in how other functions find a variable.";
        return paragraph("muted", same);
    };
    let table = strategy_table(kernel, answer.report.strategy, &[(answer.gpu(), usage)]);
    let row = |(cost, cells): (&StrategyCost, &Vec<Cell>)| {
        let (name, chosen) = (cost.strategy.name(), cost.strategy == answer.report.strategy);
        let onclick = session.setter("strategy").reform(move |_| name.to_owned());
        html! {
            <tr class={classes!(chosen.then_some("selected"))}>
                <th scope="row">
                    if cost.impossible.is_some() {
                        {name}
                    } else {
                        <button class="link" aria-pressed={chosen.to_string()} {onclick}>{name}</button>
                    }
                </th>
                {blocks::cells(session, &table.columns[1..], &cells[1..])}
            </tr>
        }
    };
    blocks::table(
        "Strategies",
        &table,
        kernel.strategies.iter().zip(&table.rows).map(row).collect(),
    )
}
