//! Mnemonics, numbered.

use std::fmt;
use std::sync::LazyLock;

/// Each line of the table: the mnemonic, and its rows. They are sorted.
static LINES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    include_str!("../tables/opcodes.txt").lines().filter_map(|it| it.split_once(' ')).collect()
});

/// A mnemonic without its suffix. It is the same on every GPU that spells it so.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opcode(u16);

impl Opcode {
    pub fn named(name: &str) -> Option<Self> {
        LINES.binary_search_by_key(&name, |line| line.0).ok().map(|at| Self(at as u16))
    }

    /// From a mnemonic that may have a suffix.
    pub fn spelled(mnemonic: &str) -> Option<Self> {
        Self::named(crate::Suffix::split(mnemonic).0)
    }

    /// In the order of [`Opcode::index`].
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LINES.len() as u16).map(Self)
    }

    pub fn name(self) -> &'static str {
        LINES[self.index()].0
    }

    /// For tables of further facts.
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn rows(self) -> &'static str {
        LINES[self.index()].1
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
