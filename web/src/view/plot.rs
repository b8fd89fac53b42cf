//! Occupancy against LDS size, one line for each group of GPUs that agree, with the kernel marked.

use std::fmt::Write;

use ldscope_base::words::group;
use ldscope_gpu::occupancy::CurveStep;
use ldscope_report::report::model::Usage;
use ldscope_report::report::usage::GpuCurve;
use yew::prelude::*;

use super::widgets::svg_text as text;
use super::words;
use crate::session::Session;
use crate::state::Action;

const LEFT: u64 = 30;
const TOP: u64 = 22;
const WIDTH: u64 = 470;
const HEIGHT: u64 = 150;
/// The styles of line that static/css/results.css has.
const STYLES: usize = 6;

/// The largest values on the two axes.
#[derive(Clone, Copy)]
struct Axes {
    bytes: u64,
    waves: u64,
}

impl Axes {
    fn x(self, bytes: u64) -> u64 {
        LEFT + bytes.min(self.bytes) * WIDTH / self.bytes
    }

    fn y(self, waves: u32) -> u64 {
        TOP + HEIGHT - u64::from(waves).min(self.waves) * HEIGHT / self.waves
    }

    /// A curve as SVG path data. It falls to zero where the kernel stops fitting.
    fn path(self, steps: &[CurveStep]) -> String {
        let first = steps.first().map_or(0, |step| step.occupancy);
        let mut path = format!("M{LEFT} {}", self.y(first));
        for step in steps {
            write!(path, "V{}H{}", self.y(step.occupancy), self.x(step.max_bytes)).ok();
            if step.max_bytes >= self.bytes {
                return path;
            }
        }
        format!("{path}V{}", self.y(0))
    }
}

pub fn plot(session: &Session, usage: &Usage, curves: &[GpuCurve]) -> Html {
    let groups = group(curves.iter().map(|c| (&c.steps, c.gpu.clone())));
    let tallest = curves.iter().flat_map(|c| &c.steps).map(|s| s.occupancy).max();
    let (limit, gpu) = (usage.lds_limit(), usage.gpu().to_owned());
    let axes = Axes {
        bytes: usage.total_bytes.clamp(limit, limit * 8).next_multiple_of(16 << 10).max(1),
        waves: tallest.unwrap_or(0).next_multiple_of(4).max(4).into(),
    };
    let class = |index: usize, names: &[String]| {
        let in_view = names.contains(&gpu).then_some("in-view");
        classes!("curve", format!("curve-{}", index % STYLES), in_view)
    };
    let lines = groups.iter().enumerate().map(|(index, (steps, names))| {
        html! { <path class={class(index, names)} d={axes.path(steps)} /> }
    });
    let keys = groups.iter().enumerate().map(|(index, (_, names))| {
        let first = names[0].clone();
        html! {
            <button class="key" aria-pressed={names.contains(&gpu).to_string()}
                onclick={session.on(move || Action::ChooseGpu(first.clone()))}>
                <svg viewBox="0 0 28 8" aria-hidden="true"><path class={class(index, names)} d="M0 4H28" /></svg>
                {words::gpus(names)}
            </button>
        }
    });
    let size = words::bytes(usage.total_bytes);
    let label = format!("Occupancy against LDS size. The kernel is at {size} on {gpu}.");
    html! {
        <figure class="plot">
            <svg viewBox="0 0 520 192" role="img" aria-label={label}>
                {grid(axes)}
                {for lines}
                {marker(axes, usage)}
            </svg>
            <figcaption>{for keys}</figcaption>
        </figure>
    }
}

fn grid(axes: Axes) -> Html {
    let quarter = |quarter: u64| {
        let (waves, bytes) = (axes.waves * quarter / 4, axes.bytes * quarter / 4);
        let y = axes.y(waves as u32);
        html! {
            <>
                <path class="grid" d={format!("M{LEFT} {y}h{WIDTH}")} />
                {text(LEFT - 6, y + 4, "end", waves.to_string())}
                {text(axes.x(bytes), TOP + HEIGHT + 16, "middle", words::capacity(bytes))}
            </>
        }
    };
    html! { <>{for (0..=4).map(quarter)}{text(0, 10, "start", "waves per SIMD".to_owned())}</> }
}

fn marker(axes: Axes, usage: &Usage) -> Html {
    let waves = if usage.can_launch() { usage.residency.hardware_occupancy } else { 0 };
    let (x, y) = (axes.x(usage.total_bytes), axes.y(waves));
    let (label_x, class) = match x > LEFT + WIDTH / 2 {
        true => (x - 8, "end kernel"),
        false => (x + 8, "start kernel"),
    };
    html! {
        <>
            <path class="drop" d={format!("M{x} {y}V{}", axes.y(0))} />
            <circle cx={x.to_string()} cy={y.to_string()} r="4.5" />
            {text(label_x, y - 7, class, words::bytes(usage.total_bytes))}
        </>
    }
}
