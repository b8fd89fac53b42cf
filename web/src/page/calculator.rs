//! Encoding, allocation and occupancy for a typed size, with no IR.

use ldscope::page::{calculate, calculator_curves, parse_size};
use yew::prelude::*;

use crate::host::Host;
use crate::session::{Session, use_idle_session};
use crate::view::{gpu_table, occupancy, options, widgets};

#[derive(PartialEq, Properties)]
pub struct CalculatorProps {
    pub host: Host,
    pub shown: bool,
}

#[component]
pub fn Calculator(props: &CalculatorProps) -> Html {
    let session = use_idle_session(&props.host);
    let size = use_state(|| "32 KiB".to_owned());
    if !props.shown {
        return Html::default();
    }
    let bytes = parse_size(size.trim());
    let typed = size.setter();
    let typed = Callback::from(move |text| typed.set(text));
    html! {
        <section class="tool" aria-label="LDS calculator">
            <div class="options">
                {widgets::text_field("LDS size", "e.g. 32 KiB", (&size, bytes.is_err()), typed)}
                {options::launch_fields(&session)}
                {options::llvm(&session)}
                {options::abi(&session)}
            </div>
            {bytes.and_then(|bytes| results(&session, bytes)).unwrap_or_else(|problem| html! {
                <p class="banner error" role="alert">{widgets::sentence(&problem)}</p>
            })}
        </section>
    }
}

fn results(session: &Session, bytes: u64) -> Result<Html, String> {
    let query = &session.state.query;
    let options = query.options(Vec::new()).map_err(|error| error.to_string())?;
    let report = calculate(bytes, &options);
    let in_view = query.gpu_in_view(&report, &[]);
    let gpu = &report.gpus[in_view].gpu;
    let remarks = report.diagnostics.iter().filter(|d| d.gpus.contains(gpu));
    Ok(html! {
        <div class="results">
            <section class="gpus">{gpu_table::table(session, "calculator-gpus", &report, in_view)}</section>
            <section class="details panel">
                {occupancy::panel(session, &report, in_view, &calculator_curves(&options))}
                {for remarks.map(|remark| crate::view::notes::diagnostic(session, remark))}
            </section>
        </div>
    })
}
