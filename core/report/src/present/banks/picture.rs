//! The costliest access as a small picture: for each phase, how many words each bank must serve.

use std::fmt::Write;

use super::ranking::place;
use crate::present::document::{Block, Document};
use crate::report::run::banks::model::{AccessGroup, LaneWords, Phase, Picture, RunGpu};
use ldscope_base::words::{code, count, short_list};

const BANKS_PER_LABEL: usize = 8;
const NAMED_LANES: usize = 4;

pub(super) fn picture(document: &mut Document, gpu: &RunGpu) {
    let Some(group @ AccessGroup { picture: Some(picture), .. }) = gpu.groups.first() else {
        return;
    };
    document.paragraph(caption(&gpu.gpu, group, picture));
    document.blocks.push(Block::Diagram(diagram(picture)));
}

/// Which access a picture shows, and the lanes that meet in its busiest bank.
pub fn caption(gpu: &str, group: &AccessGroup, picture: &Picture) -> String {
    let (variable, place) = (code(&group.variable), place(group));
    let access =
        format!("On {gpu}, wave {}'s {} of {variable} at {place}", picture.wave, group.kind);
    let cycles = count(picture.phases.iter().map(|phase| phase.cycles).sum::<u32>(), "cycle");
    let slowest = picture.phases.iter().rev().max_by_key(|phase| phase.cycles);
    let Some(phase) = slowest.filter(|phase| phase.cycles > 1) else {
        return format!("{access} takes {cycles}, one for each phase: no two lanes conflict.");
    };
    let words = words_by_bank(phase, picture.banks);
    let (bank, busiest) = words
        .iter()
        .enumerate()
        .rev()
        .max_by_key(|(_, words)| words.len())
        .expect("there are banks");
    let some = |part: fn(&LaneWords) -> u32| {
        short_list(
            busiest.iter().map(|(_, lane)| part(lane).to_string()),
            busiest.len(),
            NAMED_LANES,
        )
    };
    format!(
        "{access} takes {cycles} instead of {}. Lanes {} each want another word of bank {bank}, at addresses {}.",
        picture.phases.len(),
        some(|lane| lane.lane),
        some(|lane| lane.address),
    )
}

/// For each bank, its distinct words, each with the first lane that wants it.
fn words_by_bank(phase: &Phase, banks: u32) -> Vec<Vec<(u32, &LaneWords)>> {
    let mut by_bank = vec![Vec::<(u32, &LaneWords)>::new(); banks as usize];
    for lane in &phase.lanes {
        for word in (lane.address / 4..).take(lane.words as usize) {
            let words = &mut by_bank[(word % banks) as usize];
            if words.iter().all(|&(known, _)| known != word) {
                words.push((word, lane));
            }
        }
    }
    by_bank
}

fn diagram(picture: &Picture) -> String {
    let lanes: Vec<_> = picture.phases.iter().map(lane_ranges).collect();
    let width = lanes.iter().map(String::len).fold("Lanes".len(), usize::max);
    let mut text = format!("{:width$}  Cycles  ", "Lanes");
    for bank in (0..picture.banks).step_by(BANKS_PER_LABEL) {
        let label = if bank == 0 { "Bank 0".to_owned() } else { bank.to_string() };
        let _ = write!(text, "{label:BANKS_PER_LABEL$}");
    }
    text.truncate(text.trim_end().len());
    for (phase, lanes) in picture.phases.iter().zip(lanes) {
        let mark = |words: &Vec<_>| match words.len() {
            0 => '.',
            words => char::from_digit(words as u32, 10).unwrap_or('#'),
        };
        let marks: String = words_by_bank(phase, picture.banks).iter().map(mark).collect();
        let _ = write!(text, "\n{lanes:width$}  {:6}  {marks}", phase.cycles);
    }
    text + "\n\nEach mark is the number of words wanted of one bank; # is 10 or more."
}

/// `0-3,20-23`, or the first and the last if there are many gaps.
fn lane_ranges(phase: &Phase) -> String {
    let runs = phase.lanes.chunk_by(|lane, next| lane.lane + 1 == next.lane);
    let range = |run: &[LaneWords]| match run {
        [first, .., last] => format!("{}-{}", first.lane, last.lane),
        _ => run[0].lane.to_string(),
    };
    match &runs.map(range).collect::<Vec<_>>()[..] {
        [first, second, _, _, .., last] => format!("{first},{second},...,{last}"),
        ranges => ranges.join(","),
    }
}
