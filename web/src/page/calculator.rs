//! Encoding, allocation and occupancy for a typed size, with no IR.

use ldscope_base::numbers::parse_size;
use ldscope_report::report::calculator::{calculate, calculator_curves};
use yew::prelude::*;

use crate::session::{Session, SessionProps};
use crate::state::Action;
use crate::view::gpu_picker::GpuChoice;
use crate::view::widgets::TextField;
use crate::view::{gpu_table, notes, occupancy, options};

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
    let Ok(options) = query.options(Vec::new()) else {
        return html! {
            <div class="banner error row">
                {options::problem(session)}
                <GpuChoice session={session.clone()} id="calculator-gpus" shown={Vec::new()} />
            </div>
        };
    };
    let report = calculate(bytes, &options);
    let in_view = query.gpu_in_view(&report, &[]);
    let gpu = &report.gpus[in_view].gpu;
    let remarks = report.diagnostics.iter().filter(|d| d.gpus.contains(gpu));
    html! {
        <div class="results">
            <section class="gpus">{gpu_table::table(session, "calculator-gpus", &report, in_view)}</section>
            <section class="details panel">
                {occupancy::panel(session, &report, in_view, &calculator_curves(&options))}
                {for remarks.map(|remark| notes::diagnostic(session, remark))}
            </section>
        </div>
    }
}
