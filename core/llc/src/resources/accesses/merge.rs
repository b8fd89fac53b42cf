//! Which neighbouring loads or stores LLVM's load-store vectorizer joins into one.
//!
//! Accesses a constant distance apart form a chain. It is cut wherever something in between may
//! touch the same bytes, then at gaps, and then into the longest runs that are no slower than
//! their elements. Four `float`s join at 8-byte alignment, and at 4 bytes only two by two.

use rustc_hash::FxHashMap;

use super::AccessRules;
use super::block::{BlockAccesses, LdsAccess, Link, span};
use super::split::speed;

/// The widest access that the vectorizer makes in LDS.
const MAX_BYTES: i64 = 16;
/// How many of the most recently used chains an access is compared with.
const MAX_CHAINS_TRIED: usize = 64;

/// The runs of accesses that each become one, the lowest address first.
pub(super) fn merged(block: &BlockAccesses, target: AccessRules) -> Vec<Vec<Link>> {
    let mut runs = Vec::new();
    for chain in chains(block) {
        for mut movable in cut_at_hazards(block, chain) {
            movable.sort_by_key(|link| (link.start, link.position));
            let first = block.access(movable[0].position);
            let may_overlap = first.is_load && target.merges_overlapping_loads;
            for touching in cut_at_gaps(&movable, may_overlap) {
                cut_by_speed(block, target, touching, &mut runs);
            }
        }
    }
    runs
}

/// The chains of two or more accesses, each in the block's order.
fn chains(block: &BlockAccesses) -> impl Iterator<Item = Vec<Link>> {
    // For each class of accesses that may join, its chains with the most recently used last.
    let mut classes = FxHashMap::<_, Vec<Vec<Link>>>::default();
    for (position, access) in block.accesses().filter(|(_, access)| can_join(access)) {
        let class =
            (block.stretch(position), access.address.base, access.element_bits, access.is_load);
        let chains = classes.entry(class).or_default();
        let found =
            chains.iter().enumerate().rev().take(MAX_CHAINS_TRIED).find_map(|(at, chain)| {
                Some((at, block.access(chain[0].position).address.distance_to(&access.address)?))
            });
        let (mut chain, start) =
            found.map_or((Vec::new(), 0), |(at, start)| (chains.remove(at), start));
        chain.push(Link { position, start, end: start + i64::from(access.bytes) });
        chains.push(chain);
    }
    classes.into_values().flatten().filter(|chain| chain.len() > 1)
}

fn can_join(access: &LdsAccess) -> bool {
    let has_whole_bytes = access.element_bits >= 8 && access.element_bits.is_power_of_two();
    access.is_plain && has_whole_bytes && i64::from(access.bytes) <= MAX_BYTES / 2
}

/// Loads move up to the first of their run, and stores down to the last.
fn cut_at_hazards(block: &BlockAccesses, mut chain: Vec<Link>) -> Vec<Vec<Link>> {
    if !block.access(chain[0].position).is_load {
        chain.reverse();
    }
    let mut parts: Vec<Vec<Link>> = Vec::new();
    for link in chain {
        match parts.last_mut() {
            Some(part) if block.can_move(link.position, part[0].position) => part.push(link),
            _ => parts.push(vec![link]),
        }
    }
    parts
}

fn cut_at_gaps(links: &[Link], may_overlap: bool) -> Vec<&[Link]> {
    let (mut parts, mut first, mut end) = (Vec::new(), 0, links[0].end);
    for (at, link) in links.iter().enumerate().skip(1) {
        let overlaps = may_overlap && link.start < end;
        if link.start != end && !overlaps {
            parts.push(&links[first..at]);
            first = at;
        }
        end = if overlaps { end.max(link.end) } else { link.end };
    }
    parts.push(&links[first..]);
    parts
}

fn cut_by_speed(
    block: &BlockAccesses,
    target: AccessRules,
    mut links: &[Link],
    runs: &mut Vec<Vec<Link>>,
) {
    while let [first, _, ..] = links {
        let access = block.access(first.position);
        let element_bytes = access.element_bits / 8;
        let is_worthwhile = |run: &&[Link]| {
            let bytes = span(run);
            let elementwise = speed(target, element_bytes, access.align).unwrap_or(0);
            bytes.is_multiple_of(element_bytes)
                && (access.align.bytes().is_multiple_of(bytes.into())
                    || speed(target, bytes, access.align).is_some_and(|speed| speed >= elementwise))
        };
        let fitting = links.iter().take_while(|link| link.end - first.start <= MAX_BYTES).count();
        let run = (2..=fitting).rev().map(|count| &links[..count]).find(is_worthwhile);
        runs.extend(run.map(<[Link]>::to_vec));
        links = &links[run.map_or(1, <[Link]>::len)..];
    }
}
