//! Where a kernel's bytes come from: its LDS frame, and the block that AddressSanitizer makes of it.

use ldscope::Code;
use ldscope_protocol::answer::Answer;
use ldscope_report::present::figures;
use ldscope_report::present::kernel::{plain_size, sanitized_size};
use ldscope_report::present::regions::region_remark;
use ldscope_report::present::variables::reason_and_access;
use ldscope_report::report::model::{Kernel, Region, Variable};
use yew::prelude::*;

use super::widgets::{line_link, paragraph, sentence, status};
use super::{blocks, byte_map, notes, words};
use crate::session::Session;

pub fn frame(session: &Session, answer: &Answer, kernel: &Kernel) -> Html {
    let Some(usage) = answer.usage() else {
        return Html::default();
    };
    let private = usage.private.iter().flat_map(|memory| &memory.frame);
    let frame: Vec<_> = kernel.frame.iter().chain(private).cloned().collect();
    if frame.is_empty() {
        return paragraph("muted", "This kernel reaches no LDS variable.");
    }
    let is_certain = usage.standing.lds.is_certain();
    let waste = if is_certain { usage.allocated_bytes - usage.total_bytes } else { 0 };
    let blocks = format!(
        "{} allocates {} at a time",
        usage.gpu(),
        words::bytes(usage.target.lds().allocation_granule.into())
    );
    let rows = html! {
        <>
            {rows(session, answer, kernel, &frame)}
            if waste > 0 {
                {byte_map::waste_row(usage.total_bytes, waste, blocks)}
            }
        </>
    };
    html! {
        <>
            {byte_map::bar(session, &frame, waste, usage.allocated_bytes)}
            <div class="row muted scale" aria-hidden="true">
                <span>{"0"}</span><span class="spacer" /><span>{figures::marked(usage.allocated_bytes, usage.standing.lds)}{" bytes"}</span>
            </div>
            {byte_map::table("LDS frame", rows)}
        </>
    }
}

pub fn sanitized(session: &Session, answer: &Answer, kernel: &Kernel) -> Html {
    let codes = [Code::AsanLowered, Code::AsanInactive, Code::AsanForced];
    let about_kernel =
        |name: &Option<String>| name.as_ref().is_none_or(|n| *n == kernel.name.symbol);
    let remarks = answer.diagnostics();
    let remarks = remarks.filter(|d| codes.contains(&d.code) && about_kernel(&d.kernel));
    let remarks: Html = remarks.map(|d| notes::diagnostic(session, d)).collect();
    let Some(block) = &kernel.asan else {
        let none = "AddressSanitizer has not moved this kernel’s LDS.";
        return html! { <>{paragraph("muted", none)}{remarks}</> };
    };
    let end = |r: &Region| r.offset.unwrap_or(0).saturating_add(r.bytes.unwrap_or(0));
    let regions = block.regions.iter().chain(&block.plain_frame);
    let scale = regions.map(end).max().unwrap_or(0).max(block.bytes);
    let rows = rows(session, answer, kernel, &block.regions);
    html! {
        <>
            <h3>{sanitized_size(kernel, block)}</h3>
            {byte_map::bar(session, &block.regions, 0, scale)}
            if let Some(plain) = plain_size(block) {
                <h3>{plain}</h3>
                {byte_map::bar(session, &block.plain_frame, 0, scale)}
            }
            {byte_map::table("Block in global memory", rows)}
            {remarks}
        </>
    }
}

/// A row for each region, and under the selected variable the reasons for it.
fn rows(session: &Session, answer: &Answer, kernel: &Kernel, regions: &[Region]) -> Html {
    let row = |region: &Region| {
        let variable = region.held().and_then(|name| answer.variable(&name.symbol));
        let remark = variable.map(|variable| remark(region, variable));
        html! {
            <>
                {byte_map::row(session, region, regions, remark.unwrap_or_default())}
                if let Some(variable) = variable.filter(|_| byte_map::is_selected(session, region)) {
                    <tr class="selected">
                        <td colspan="4" class="wraps">{reasons(session, kernel, region, variable)}</td>
                    </tr>
                }
            </>
        }
    };
    regions.iter().map(row).collect()
}

fn remark(region: &Region, variable: &Variable) -> Html {
    html! {
        <span class="row">
            <span>{variable.fate.lowering().name()}</span>
            if region.is_unreached() {
                {status("warning", "!", "never reached")}
            } else if region.path().iter().any(|step| step.indirect) {
                {status("warning", "⇢", "indirect or external call")}
            } else if let Some(last) = region.path().last() {
                <span class="muted clipped">{"in "}{&last.display_name}</span>
            }
        </span>
    }
}

fn reasons(session: &Session, kernel: &Kernel, region: &Region, variable: &Variable) -> Html {
    let (reason, access) = reason_and_access(&variable.fate);
    html! {
        <dl>
            <dt>{"Why"}</dt><dd>{sentence(&reason)}</dd>
            <dt>{"Access"}</dt><dd>{sentence(access)}</dd>
            <dt>{"Here"}</dt><dd>{blocks::linked(session, &region_remark(kernel, region))}</dd>
            <dt>{"Declared"}</dt>
            <dd>
                {line_link(session, variable.at.line, variable.at.source.as_ref())}
                {format!(", aligned to {}", words::number(variable.align))}
            </dd>
        </dl>
    }
}
