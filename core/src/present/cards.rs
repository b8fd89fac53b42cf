//! The few answers that matter most about one kernel on one GPU, each as a headline and a line.

use serde::{Deserialize, Serialize};

use super::document::Tone;
use super::figures::{advice, gap_label, hedged, limit, llvms_waves};
use crate::report::model::{Gap, GpuReport, KernelUsage, Standing};
use crate::words::{bytes, capacity, capitalized, count, list, number};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub title: String,
    pub headline: String,
    pub detail: String,
    pub tone: Tone,
}

pub fn lds_card(gpu: &GpuReport, usage: &KernelUsage) -> Card {
    let (size, most) = (bytes(usage.total_bytes), gpu.limit_for(usage));
    let (tone, headline) = match usage.standing.fits {
        _ if !usage.fits => (Tone::Error, format!("Does not fit: {size}")),
        Standing::Unknown if usage.total_bytes == 0 => {
            (Tone::Unsure, "Unknown: sized at launch".to_owned())
        }
        Standing::Unknown => (Tone::Unsure, format!("Unknown: {size} + launch size")),
        Standing::Assumed => (Tone::Unsure, format!("Probably fits: {size}")),
        _ => (Tone::Good, format!("Fits: {size}")),
    };
    let room = capacity(most);
    let detail = match usage.total_bytes.saturating_sub(most) {
        over @ 1.. => format!("{} over the limit of {room}", bytes(over)),
        _ if usage.standing.lacks(Gap::LaunchLds) => {
            format!("It fits if the launch adds at most {}", bytes(most - usage.total_bytes))
        }
        _ if usage.standing.lacks(Gap::NotModelled) => {
            format!("Of {room}; a note says why it may differ")
        }
        _ if usage.standing.lacks(Gap::OtherGpu) => {
            format!("Of {room}; the IR was built for another GPU")
        }
        _ => format!("{} allocated, of {room}", number(usage.allocated_bytes)),
    };
    Card { title: format!("LDS on {}", gpu.gpu), headline, detail, tone }
}

pub fn occupancy_card(gpu: &GpuReport, usage: &KernelUsage) -> Card {
    let title = "Occupancy".to_owned();
    if !usage.can_launch() {
        let detail = match usage.fits {
            true => format!(
                "Its registers allow at most {}",
                count(usage.residency.largest_workgroup, "work-item")
            ),
            false => "Its LDS does not fit".to_owned(),
        };
        return Card { title, headline: "Cannot launch".to_owned(), detail, tone: Tone::Error };
    }
    let waves =
        format!("{} of {} waves per SIMD", usage.residency.hardware_occupancy, gpu.max_occupancy);
    let unknown = usage.standing.gaps_worth_naming().filter(|gap| gap.bounds_occupancy());
    let unknown: Vec<_> = unknown.map(gap_label).collect();
    let parts = [
        limit(usage).map(|limit| format!("limited by {limit}")),
        advice(usage),
        llvms_waves(usage).map(|waves| format!("LLVM says {waves}")),
        (!unknown.is_empty()).then(|| format!("{} not given", list(&unknown))),
    ];
    Card {
        title,
        headline: capitalized(&hedged(&waves, usage.standing.occupancy)),
        detail: capitalized(&Vec::from_iter(parts.into_iter().flatten()).join("; ")),
        tone: if usage.standing.occupancy.is_certain() { Tone::Plain } else { Tone::Unsure },
    }
}
