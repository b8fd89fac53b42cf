//! What the arithmetic mnemonics compute. A mnemonic is a stem and types, as `mad` with `u32` and
//! `u24`, and many share one meaning.

pub mod float;
pub mod integer;
pub mod scalar;

use arrayvec::ArrayVec;

use super::operand::Type;

pub struct Name {
    /// Without the words that only tell one generation's spelling from another's.
    pub stem: String,
    /// The result's comes first, and the sources' last.
    pub types: ArrayVec<Type, 3>,
}

impl Name {
    /// `name` has lost its prefix, such as `v_`.
    pub fn of(name: &str) -> Self {
        let (mut stem, mut types) = (Vec::new(), ArrayVec::new());
        for word in name.split('_').filter(|it| !matches!(*it, "nc" | "num")) {
            if Type::named(word).is_none_or(|ty| types.try_push(ty).is_err()) {
                stem.push(word);
            }
        }
        Self { stem: stem.join("_"), types }
    }

    pub fn result(&self) -> Option<Type> {
        self.types.first().copied()
    }

    pub fn source(&self) -> Option<Type> {
        self.types.last().copied()
    }
}

/// A bit each for less, equal, greater and unordered, where the comparison then holds.
pub fn relation(word: &str, is_float: bool) -> Option<u32> {
    const WORDS: [&str; 16] = [
        "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq",
        "nlt", "tru",
    ];
    match word {
        "ne" => Some(5),
        "t" => Some(if is_float { 15 } else { 7 }),
        _ => WORDS.iter().position(|&it| it == word).map(|it| it as u32),
    }
}
