//! One kernel on each GPU: whether it fits, its occupancy, and how its LDS is allocated and encoded.

use ldscope::{GpuReport, Report};
use ldscope_report::present::document::Cell;
use ldscope_report::present::gpus::{Encoding, gpu_table, recorded};
use ldscope_report::present::method::{provenance, release};
use yew::prelude::*;

use super::blocks;
use super::gpu_picker::GpuChoice;
use super::widgets::paragraph;
use crate::session::Session;
use crate::state::Action;

pub fn for_session(session: &Session) -> Html {
    let Some(answer) = &session.state.answer else {
        let is_wrong = session.state.document().settings.problem("gpu").is_some();
        return html! {
            if is_wrong {
                <div class="row"><GpuChoice session={session.clone()} id="gpu-menu" shown={Vec::new()} /></div>
            }
        };
    };
    let stale = session.state.refusal.is_some().then_some("stale");
    html! {
        <section class={classes!("gpus", stale)} aria-label="GPUs">
            {table(session, "gpu-menu", &answer.report, answer.gpu)}
        </section>
    }
}

/// The table for the report's first kernel, with row `in_view` marked.
pub fn table(session: &Session, menu: &'static str, report: &Report, in_view: usize) -> Html {
    let entries = report.gpus.iter().filter_map(|gpu| Some((gpu, gpu.kernels.first()?)));
    let table = gpu_table(entries, Encoding::Shown);
    let row = |(index, (gpu, cells)): (usize, (&GpuReport, &Vec<Cell>))| {
        let name = gpu.gpu.clone();
        let choose = Some(session.on(move || Action::ChooseGpu(name.clone())));
        blocks::choice_row(session, (&table, cells), (&gpu.gpu).into(), index == in_view, choose)
    };
    let rows = report.gpus.iter().zip(&table.rows).enumerate().map(row);
    let shown: Vec<_> = report.gpus.iter().map(|gpu| gpu.gpu.clone()).collect();
    let method = report.passes.iter().map(release).chain([provenance(report.llvm)]);
    let is_code_only = session.state.document().is_code_only();
    html! {
        <>
            <div class="pane-title">
                <h2>{if is_code_only { "On its GPU" } else { "On each GPU" }}</h2>
                <span class="spacer" />
                if !is_code_only {
                    <GpuChoice session={session.clone()} id={menu} {shown} />
                }
            </div>
            if table.rows.is_empty() {
                {paragraph("footnotes", "This module has no kernel, and only a kernel has an LDS size and an occupancy.")}
            } else {
                {blocks::table("LDS on each GPU", &table, rows.collect())}
            }
            <div class="footnotes">
                if !table.rows.is_empty() {
                    {paragraph("", &recorded(report, 0))}
                }
                {paragraph("", &method.collect::<Vec<_>>().join(" "))}
            </div>
        </>
    }
}
