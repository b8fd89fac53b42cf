//! The four strategies compared for one kernel.

use ldscope_protocol::answer::Answer;
use ldscope_report::present::document::Cell;
use ldscope_report::present::strategies::strategy_table;
use ldscope_report::report::model::{Kernel, StrategyCost};
use yew::prelude::*;

use super::blocks;
use super::widgets::paragraph;
use crate::session::Session;
use crate::state::Action;

pub fn panel(session: &Session, answer: &Answer, kernel: &Kernel) -> Html {
    let Some(usage) = answer.usage().filter(|_| !kernel.strategies.is_empty()) else {
        let same = "Only kernels use LDS in this module, so all four strategies give the same \
                    result. They differ in how other functions find a variable.";
        return paragraph("muted", same);
    };
    let table = strategy_table(kernel, answer.premises.strategy, &[usage]);
    let row = |(cost, cells): (&StrategyCost, &Vec<Cell>)| {
        let (name, chosen) = (cost.strategy.name(), cost.strategy == answer.premises.strategy);
        let choose = session.on(move || Action::Set("strategy", name.to_owned()));
        let choose = cost.lds_bytes.is_ok().then_some(choose);
        blocks::choice_row(session, (&table, cells), name.into(), chosen, choose)
    };
    blocks::table(
        "Strategies",
        &table,
        kernel.strategies.iter().zip(&table.rows).map(row).collect(),
    )
}
