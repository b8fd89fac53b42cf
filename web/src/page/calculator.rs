//! Encoding, allocation and occupancy for a typed size, with no IR.

use ldscope_base::numbers::parse_size;
use ldscope_report::report::calculator::{calculate, calculator_curves};
use ldscope_report::report::model::Calculation;
use yew::prelude::*;

use crate::session::{Session, SessionProps};
use crate::state::Action;
use crate::view::gpu_picker::GpuChoice;
use crate::view::gpu_table::GpuTable;
use crate::view::widgets::TextField;
use crate::view::{notes, occupancy, options};

const USUAL_SIZE: &str = "32 KiB";

#[component]
pub fn Calculator(SessionProps { session }: &SessionProps) -> Html {
    let typed = session.state.document().view.tool.get("size");
    let bytes = parse_size(if typed.is_empty() { USUAL_SIZE } else { typed });
    let on_input = session.with(|text| Action::SetForTool("size", text));
    html! {
        <section class="tool" aria-label="LDS calculator">
            <div class="options">
                <TextField label="LDS size" placeholder={USUAL_SIZE} value={typed.to_owned()}
                    problem={bytes.clone().err()} {on_input} />
                {options::launch_fields(session)}
                {options::llvm(session)}
                {options::abi(session)}
            </div>
            {bytes.ok().map(|bytes| results(session, bytes))}
        </section>
    }
}

fn results(session: &Session, bytes: u64) -> Html {
    let query = &session.state.query;
    let calculated = query.options(Vec::new()).and_then(|it| Ok((calculate(bytes, &it)?, it)));
    let Ok((Calculation { premises, usages, diagnostics }, options)) = calculated else {
        return html! {
            <div class="banner error row">
                {options::problem(session)}
                <GpuChoice session={session.clone()} id="calculator-gpus" shown={Vec::new()} />
            </div>
        };
    };
    let targets: Vec<_> = usages.iter().map(|usage| usage.target).collect();
    let in_view = query.gpu_in_view(&targets, &[]);
    let remarks =
        diagnostics.iter().filter(|it| it.gpus.iter().any(|gpu| gpu == usages[in_view].gpu()));
    let table = GpuTable {
        targets: &targets,
        usages: &usages,
        in_view,
        llvm: premises.llvm,
        release: None,
    };
    html! {
        <div class="results">
            <section class="gpus">{table.draw(session, "calculator-gpus")}</section>
            <section class="details panel">
                {occupancy::panel(session, &usages[in_view], &calculator_curves(&options))}
                {for remarks.map(|remark| notes::diagnostic(session, remark))}
            </section>
        </div>
    }
}
