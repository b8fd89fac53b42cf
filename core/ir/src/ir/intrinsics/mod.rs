//! Intrinsics, typed from their names once, when they are declared. Nothing else reads the names.

mod kinds;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use kinds::{Addressing, BufferOp, Combine, Counter, Effect, Lanes, Math, Sign, Tracking};
pub use table::Intrinsic;

/// No family has more words than this.
const MOST_WORDS: usize = 8;

struct Family {
    intrinsic: Intrinsic,
    /// Whether any words may follow its name, and not only the types that it is overloaded for.
    is_open: bool,
}

static BY_NAME: LazyLock<FxHashMap<Vec<u8>, Family>> = LazyLock::new(|| {
    let entry = |(name, intrinsic): (String, _)| {
        let stem = name.trim_end_matches(".*");
        (stem.into(), Family { intrinsic, is_open: stem != name })
    };
    table::families().map(entry).collect()
});

impl Intrinsic {
    /// The intrinsic of this name, if it starts with `llvm.`. The longest family wins, so
    /// `llvm.memcpy.element.…` is no `llvm.memcpy`.
    pub fn named(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.")?;
        let word_ends = memchr::memchr_iter(b'.', name).chain([name.len()]).take(MOST_WORDS);
        let families = word_ends.filter_map(|end| {
            let family = BY_NAME.get(&name[..end])?;
            let fits = family.is_open || name.get(end + 1..).is_none_or(starts_with_type);
            fits.then_some(family.intrinsic)
        });
        Some(families.last().unwrap_or(Self::Other))
    }

    /// Whether it changes memory atomically.
    pub fn is_atomic(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            BufferAtomic(..) | OldAtomic(_) | LdsBarrierArrive | AtomicStore | OtherAtomic
        )
    }
}

/// Whether this is how LLVM spells an overload's type: `i32`, `p3`, `v2bf16`, `sl_i32i1s`.
fn starts_with_type(words: &[u8]) -> bool {
    const NAMED: [&[u8]; 6] = [b"bf16", b"nxv", b"s_", b"sl_", b"ppcf128", b"tamdgcn"];
    matches!(words, [b'i' | b'f' | b'p' | b'v' | b'a', b'0'..=b'9', ..])
        || NAMED.iter().any(|start| words.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Option<Intrinsic> {
        Intrinsic::named(name.as_bytes())
    }

    #[test]
    fn each_family_is_found_with_and_without_overloads() {
        for (family, intrinsic) in table::families() {
            let family = family.trim_end_matches(".*");
            for name in [format!("llvm.{family}"), format!("llvm.{family}.p3.i32")] {
                assert_eq!(named(&name), Some(intrinsic), "{name}");
            }
        }
    }

    #[test]
    fn a_family_matches_only_whole_words() {
        assert_eq!(named("llvm.trapeze"), Some(Intrinsic::Other));
        assert_eq!(named("memcpy"), None);
    }

    #[test]
    fn a_longer_name_is_another_intrinsic() {
        assert_eq!(named("llvm.amdgcn.wqm.demote"), Some(Intrinsic::OtherAmdgcn));
        assert_eq!(named("llvm.amdgcn.perm.pk16.b4.u4"), Some(Intrinsic::OtherAmdgcn));
        assert_eq!(named("llvm.memset.pattern.p3.i32.i64"), Some(Intrinsic::Other));
    }
}
