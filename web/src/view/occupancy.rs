//! One kernel's occupancy: the arithmetic and the plot.

use ldscope_report::present::compiled::compiled_code;
use ldscope_report::present::method::caveats as occupancy_caveats;
use ldscope_report::present::occupancy::explain_occupancy;
use ldscope_report::report::model::Usage;
use ldscope_report::report::usage::GpuCurve;
use yew::prelude::*;

use super::blocks;
use super::plot::plot;
use super::widgets::paragraph;
use crate::session::Session;

pub fn panel(session: &Session, usage: &Usage, curves: &[GpuCurve]) -> Html {
    let sentences = explain_occupancy(usage);
    html! {
        <>
            <h3>{format!("On {}", usage.gpu())}</h3>
            {paragraph("", &sentences.join(" "))}
            if !curves.is_empty() {
                {plot(session, usage, curves)}
            }
            {blocks::written(session, |blocks| compiled_code(blocks, usage))}
            {paragraph("muted", &occupancy_caveats(usage).join(" "))}
        </>
    }
}
