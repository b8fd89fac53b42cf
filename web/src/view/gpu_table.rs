//! How each GPU encodes and allocates one kernel's LDS.

use ldscope::{Abi, GpuReport, KernelUsage, OtherLlvm, Report};
use yew::prelude::*;

use super::gpu_picker::{self, GpuChoice};
use super::widgets::{self, number_cell, paragraph, status};
use super::words::{self, number};
use crate::session::Session;
use crate::state::Action;

const HEADINGS: [&str; 9] = [
    "GPU",
    "#Encoding granule",
    "#Field",
    "#Encoded bytes",
    "#Allocation granule",
    "#Allocated bytes",
    "#Waste",
    "Fits",
    "#Waves/SIMD, limited by",
];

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
    let mixed = report.gpus.iter().any(|gpu| gpu.measured);
    let rows = report.gpus.iter().enumerate();
    let rows = rows.map(|(index, gpu)| row(session, gpu, index == in_view, mixed));
    let shown: Vec<_> = report.gpus.iter().map(|gpu| gpu.gpu.clone()).collect();
    let gpu = &report.gpus[in_view];
    let title = match gpu.kernels.first() {
        Some(usage) => format!("{} on each GPU", words::bytes(usage.total_bytes)),
        None => "GPUs".to_owned(),
    };
    html! {
        <>
            <div class="pane-title">
                <h2>{title}</h2>
                <span class="spacer" />
                <GpuChoice session={session.clone()} id={menu} {shown} />
            </div>
            {widgets::table("LDS on each GPU", &HEADINGS, rows.collect())}
            <div class="footnotes">
                if let Some(usage) = gpu.kernels.first() {
                    {recorded(report.abi, gpu, usage)}
                }
                {paragraph("", &footnote(report))}
            </div>
        </>
    }
}

/// `mixed` is whether any row is measured, so that the others need a mark.
fn row(session: &Session, gpu: &GpuReport, in_view: bool, mixed: bool) -> Html {
    let name = gpu.gpu.clone();
    let onclick = session.on(move || Action::ChooseGpu(name.clone()));
    let products = gpu_picker::products(gpu);
    let usage = gpu.kernels.first();
    let most = usage.map_or(gpu.lds_limit, |usage| ldscope::page::lds_limit(gpu, usage));
    let figure = |of: fn(&KernelUsage) -> u64| usage.map_or("–".to_owned(), |u| number(of(u)));
    let compared = |of: fn(&KernelUsage) -> u64, other: fn(&OtherLlvm) -> u64| {
        let others = usage.map(|usage| disagreement(usage, |o| number(other(o)), &figure(of)));
        html! { <td class="number">{figure(of)}{others}</td> }
    };
    html! {
        <tr class={classes!(in_view.then_some("selected"))} {onclick}>
            <th scope="row">
                <button class="link" aria-pressed={in_view.to_string()}>{&gpu.gpu}</button>
                {(mixed && !gpu.measured).then_some("†")}
                <small class="clipped" title={products.clone()}>{products}</small>
            </th>
            {number_cell(number(gpu.encoding_granule))}
            {compared(|u| u.granulated_lds_size, |o| o.granulated_lds_size)}
            {compared(|u| u.encoded_bytes, |o| o.encoded_bytes)}
            {number_cell(number(gpu.allocation_granule))}
            {number_cell(figure(|u| u.allocated_bytes))}
            {number_cell(figure(|u| u.allocated_bytes.saturating_sub(u.total_bytes)))}
            <td>
                {usage.map(fit)}
                <small title="The most that a workgroup may use">{words::capacity(most)}</small>
            </td>
            <td class="number waves">{usage.filter(|u| u.fits).map_or("–".into(), occupancy)}</td>
        </tr>
    }
}

fn fit(usage: &KernelUsage) -> Html {
    let word = |fits| if fits { "yes" } else { "no" };
    let (tone, sign) = if usage.fits { ("good", "✓") } else { ("error", "✕") };
    let others = disagreement(usage, |other| word(other.fits).to_owned(), word(usage.fits));
    html! { <>{status(tone, sign, word(usage.fits))}{others}</> }
}

fn occupancy(usage: &KernelUsage) -> Html {
    let own = usage.occupancy.to_string();
    let hardware = usage.residency.hardware_occupancy;
    html! {
        <>
            <b>{words::waves(usage, usage.occupancy)}</b>
            <span class="muted">{" "}{words::limit(usage.residency.limited_by)}</span>
            {disagreement(usage, |other| other.occupancy.to_string(), &own)}
            if hardware != usage.occupancy {
                <small class="differs">{format!("{hardware} as allocated")}</small>
            }
        </>
    }
}

/// What other LLVM versions give for a figure, where that is not `own`.
fn disagreement(usage: &KernelUsage, figure: impl Fn(&OtherLlvm) -> String, own: &str) -> Html {
    let others = usage.other_llvm.iter().map(|o| (o.llvm.name(), figure(o)));
    let others: Vec<_> = others.filter(|(_, figure)| figure != own).collect();
    let line = |same: &[(&str, String)]| {
        let versions: Vec<_> = same.iter().map(|(version, _)| *version).collect();
        let text = format!("LLVM\u{a0}{}: {}", versions.join("/"), same[0].1);
        html! { <small class="differs">{text}</small> }
    };
    others.chunk_by(|a, b| a.1 == b.1).map(line).collect()
}

/// What each ABI's compiler output holds, the chosen one first.
fn recorded(abi: Abi, gpu: &GpuReport, usage: &KernelUsage) -> Html {
    let recorded = usage.recorded;
    let hsa = format!("HSA records {}", words::bytes(recorded.hsa_bytes));
    let mesa = format!("Mesa records field {}", recorded.mesa_field);
    let pal3 = words::bytes(recorded.pal3_bytes);
    let pal = format!("PAL 2 records field {} and PAL 3 records {pal3}", recorded.pal2_field);
    let [chosen, second, third] = match abi {
        Abi::Mesa => [mesa, hsa, pal],
        Abi::Pal => [pal, hsa, mesa],
        _ => [hsa, mesa, pal],
    };
    html! { <p>{format!("On {}, ", gpu.gpu)}<b>{chosen}</b>{format!("; {second}; {third}.")}</p> }
}

fn footnote(report: &Report) -> String {
    let usages = || report.gpus.iter().flat_map(|gpu| &gpu.kernels);
    let measured = report.gpus.iter().filter(|gpu| gpu.measured).count();
    let origin = match measured {
        0 => "read from its source, not measured",
        all if all == report.gpus.len() => "measured; allocation is read from its source",
        _ => "measured; allocation and rows marked † are read from its source",
    };
    let mut text = format!("Figures are LLVM {}’s, {origin}.", report.llvm);
    if usages().any(|usage| !usage.other_llvm.is_empty()) {
        text += " Those of other versions stand beneath where they differ.";
    }
    if usages().any(|usage| usage.occupancy_is_upper_bound) {
        text += " ≤ marks an upper bound: registers may lower it.";
    }
    text
}
