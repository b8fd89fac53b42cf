//! One kernel's occupancy: the arithmetic and the plot.

use ldscope::Report;
use ldscope_report::present::compiled::compiled_code;
use ldscope_report::present::method::caveats as occupancy_caveats;
use ldscope_report::present::occupancy::explain_occupancy;
use ldscope_report::report::usage::GpuCurve;
use yew::prelude::*;

use super::blocks;
use super::plot::plot;
use super::widgets::paragraph;
use crate::session::Session;

/// For the report's first kernel on its GPU `in_view`.
pub fn panel(session: &Session, report: &Report, in_view: usize, curves: &[GpuCurve]) -> Html {
    let gpu = &report.gpus[in_view];
    let Some(usage) = gpu.kernels.first() else {
        return Html::default();
    };
    let sentences = explain_occupancy(gpu, usage, report.llvm);
    html! {
        <>
            <h3>{format!("On {}", gpu.gpu)}</h3>
            {paragraph("", &sentences.join(" "))}
            if !curves.is_empty() {
                {plot(session, gpu, usage, curves)}
            }
            {blocks::written(session, |blocks| compiled_code(blocks, usage))}
            {paragraph("muted", &occupancy_caveats(usage).join(" "))}
        </>
    }
}
