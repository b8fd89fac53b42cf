//! Regions of memory, drawn to scale and listed.

use ldscope_report::present::regions::{label, short_label};
use ldscope_report::report::model::{Region, RegionKind};
use yew::prelude::*;

use super::widgets::{self, number_cell};
use super::words::{self, number};
use crate::session::Session;

/// Selects the region's variable everywhere, or else its line.
fn pick(session: &Session, region: &Region) -> Callback<MouseEvent> {
    session.pick(region.line, region.variable())
}

pub fn is_selected(session: &Session, region: &Region) -> bool {
    region.held().is_some_and(|name| session.state.selected_symbol() == Some(&name.symbol))
}

/// One bar, then `waste` bytes that belong to no region. Its whole width stands for `scale` bytes.
pub fn bar(session: &Session, regions: &[Region], waste: u64, scale: u64) -> Html {
    let mut end_of_dynamic = None;
    let mut drawn = 0;
    let mut segments = Vec::new();
    for region in regions {
        // The dynamic variables of an LDS frame are all the same bytes.
        let shared = region.kind() == RegionKind::Dynamic && region.offset.is_some();
        if shared && end_of_dynamic.replace(region.offset) == Some(region.offset) {
            continue;
        }
        drawn = region.bytes.unwrap_or(0).saturating_add(drawn);
        segments.push(segment(session, region, regions, scale));
    }
    let spare = scale.saturating_sub(drawn).saturating_sub(waste);
    html! {
        // The table below it says the same to a screen reader and to the keyboard.
        <div class="bar" aria-hidden="true">
            {for segments}
            if waste > 0 {
                <div class="segment waste" style={share(waste, scale)}
                    title={format!("granule waste: {}", words::bytes(waste))}><span>{"waste"}</span></div>
            }
            <div style={share(spare, scale)} />
        </div>
    }
}

fn share(bytes: u64, scale: u64) -> String {
    let millionths = u128::from(bytes) * 1_000_000 / u128::from(scale.max(1));
    format!("flex-grow:{}", millionths as u64)
}

fn classes(region: &Region) -> Classes {
    classes!(region.kind().name(), region.is_unreached().then_some("unreached"))
}

fn segment(session: &Session, region: &Region, all: &[Region], scale: u64) -> Html {
    let size = region.bytes.map_or("sized at launch".to_owned(), words::bytes);
    let class = classes!(
        "segment",
        classes(region),
        region.bytes.is_none().then_some("unsized"),
        is_selected(session, region).then_some("selected"),
    );
    html! {
        <div {class} style={region.bytes.map(|bytes| share(bytes, scale))}
            title={format!("{}: {size}", label(region))} onclick={pick(session, region)}>
            <span>{short_label(region, all)}</span>
        </div>
    }
}

/// A region's row: offset, size, name and then `remark`.
pub fn row(session: &Session, region: &Region, all: &[Region], remark: Html) -> Html {
    let figure = |value: Option<u64>| value.map_or("at launch".to_owned(), number);
    let selected = is_selected(session, region);
    let named = region.held().is_some();
    html! {
        <tr class={classes!(selected.then_some("selected"))} onclick={pick(session, region)}>
            {number_cell(figure(region.offset))}
            {number_cell(figure(region.bytes))}
            <td class="wraps"><span class="what">
                <span class={classes!("swatch", classes(region))} />
                if region.line.is_some() {
                    <button class={classes!("link", named.then_some("name"))} aria-pressed={selected.to_string()} title={label(region)}>
                        {short_label(region, all)}
                    </button>
                } else {
                    {short_label(region, all)}
                }
            </span></td>
            <td>{remark}</td>
        </tr>
    }
}

pub fn waste_row(offset: u64, waste: u64, remark: String) -> Html {
    html! {
        <tr>
            {number_cell(number(offset))}
            {number_cell(number(waste))}
            <td><span class="swatch waste" />{"granule waste"}</td>
            <td class="muted">{remark}</td>
        </tr>
    }
}

pub fn table(caption: &str, rows: Html) -> Html {
    widgets::table(caption, &["#Offset", "#Bytes", "What", "How"], rows)
}
