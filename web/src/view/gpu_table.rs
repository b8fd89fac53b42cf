//! One kernel on each GPU: whether it fits, its occupancy, and how its LDS is allocated and encoded.

use ldscope_gpu::{Llvm, Target};
use ldscope_llc::pipeline::Release;
use ldscope_report::present::document::Cell;
use ldscope_report::present::gpus::{Encoding, recorded, table_and_doubt};
use ldscope_report::present::method::{provenance, release};
use ldscope_report::report::model::Usage;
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
    let (targets, usages, in_view) = (&answer.targets, answer.usages(), answer.in_view);
    let table = GpuTable {
        targets,
        usages,
        in_view,
        llvm: answer.premises.llvm,
        release: answer.release.as_ref(),
    };
    let stale = session.state.refusal.is_some().then_some("stale");
    html! {
        <section class={classes!("gpus", stale)} aria-label="GPUs">
            {table.draw(session, "gpu-menu")}
        </section>
    }
}

pub struct GpuTable<'a> {
    pub targets: &'a [Target],
    /// One for each target, or none where there is no kernel.
    pub usages: &'a [Usage],
    pub in_view: usize,
    pub llvm: Llvm,
    pub release: Option<&'a Release>,
}

impl GpuTable<'_> {
    pub fn draw(&self, session: &Session, menu: &'static str) -> Html {
        let usages = Vec::from_iter(self.usages);
        let (table, doubt) = table_and_doubt(&usages, Encoding::Shown);
        let row = |(index, (usage, cells)): (usize, (&Usage, &Vec<Cell>))| {
            let (name, chip) = (usage.gpu(), usage.target.gpu.exact_name());
            let choose = Some(session.on(move || Action::ChooseGpu(chip.to_owned())));
            blocks::choice_row(session, (&table, cells), name.into(), index == self.in_view, choose)
        };
        let rows = self.usages.iter().zip(&table.rows).enumerate().map(row);
        let shown: Vec<_> =
            self.targets.iter().map(|target| target.gpu.exact_name().to_owned()).collect();
        let method = self.release.map(release).into_iter().chain([provenance(self.llvm)]);
        let is_code_only = session.state.answer.as_ref().is_some_and(|it| it.is_code_only());
        html! {
            <>
                <div class="pane-title">
                    <h2>{if is_code_only { "On its GPU" } else { "On each GPU" }}</h2>
                    <span class="spacer" />
                    if !is_code_only {
                        <GpuChoice session={session.clone()} id={menu} {shown} />
                    }
                </div>
                <div class="footnotes doubt">{doubt}</div>
                if table.rows.is_empty() {
                    {paragraph("footnotes", "This module has no kernel, and only a kernel has an LDS size and an occupancy.")}
                } else {
                    {blocks::table("LDS on each GPU", &table, rows.collect())}
                }
                <div class="footnotes">
                    {recorded(&usages).map(|sentences| paragraph("", &sentences))}
                    {paragraph("", &method.collect::<Vec<_>>().join(" "))}
                </div>
            </>
        }
    }
}
