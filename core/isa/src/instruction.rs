//! An instruction as LLVM's syntax shows it: a mnemonic, operands in order, and modifiers.

use arrayvec::ArrayVec;

use crate::{InstructionSet, Modifiers, Opcode};

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub opcode: Opcode,
    pub suffix: Suffix,
    /// Results first, with those that the encoding implies, such as `vcc`. Images, exports and
    /// interpolations have none here: their operands are not read.
    pub operands: ArrayVec<Operand, 8>,
    pub modifiers: Modifiers,
    /// The second half of a dual instruction, and where its operands start.
    pub dual: Option<(Opcode, u8)>,
    /// In bytes.
    pub size: u8,
    pub(crate) set: InstructionSet,
}

impl Instruction {
    pub(crate) fn new(set: InstructionSet, opcode: Opcode, suffix: Suffix) -> Self {
        let (operands, modifiers) = Default::default();
        Self { opcode, suffix, operands, modifiers, dual: None, size: 4, set }
    }

    /// The opcode and its operands: once, or twice for a dual instruction.
    pub fn halves(&self) -> impl Iterator<Item = (Opcode, &[Operand])> {
        let middle = self.dual.map_or(self.operands.len(), |(_, at)| at.into());
        let (first, second) = self.operands.split_at(middle);
        std::iter::once((self.opcode, first)).chain(self.dual.map(|(opcode, _)| (opcode, second)))
    }

    /// Where it branches to, if it lies at `address`.
    pub fn target(&self, address: u64) -> Option<u64> {
        let Value::Branch(words) = self.operands.last()?.value else { return None };
        Some(address.wrapping_add(self.size.into()).wrapping_add_signed(i64::from(words) * 4))
    }
}

/// The end of a mnemonic that names its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    None,
    E32,
    E64,
    Sdwa,
    Dpp,
    E64Dpp,
}

impl Suffix {
    const ALL: [Self; 5] = [Self::E32, Self::E64, Self::Sdwa, Self::E64Dpp, Self::Dpp];

    pub fn text(self) -> &'static str {
        ["", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"][self as usize]
    }

    pub(crate) fn split(mnemonic: &str) -> (&str, Self) {
        let split = |it: Self| Some((mnemonic.strip_suffix(it.text())?, it));
        Self::ALL.into_iter().find_map(split).unwrap_or((mnemonic, Self::None))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub value: Value,
    pub neg: bool,
    pub abs: bool,
    pub sext: bool,
    /// For a 16-bit register, such as `v1.h`.
    pub half: Option<Half>,
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self { value, neg: false, abs: false, sext: false, half: None }
    }
}

impl Operand {
    pub fn registers(&self) -> Option<Registers> {
        match self.value {
            Value::Registers(registers) => Some(registers),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Low,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Registers(Registers),
    Special(Special),
    /// An inline constant, or a small field. It is extended by its sign.
    Integer(i64),
    /// Its bits depend on the type of the operand.
    Float(f64),
    /// A word after the instruction, or a wide field. For a `double` it is the upper half.
    Literal(i64),
    Literal64(u64),
    /// In words, from the next instruction.
    Branch(i32),
    /// `hwreg(…)`, as it is encoded.
    HardwareRegister(u16),
    /// `sendmsg(…)`.
    Message(u16),
    /// `gpr_idx(…)`: a bit for each of three sources, and one for the result.
    IndexMode(u8),
    /// An address that is left out.
    Off,
}

/// Neighbouring registers of 32 bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Registers {
    pub file: File,
    pub first: u16,
    pub count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum File {
    Scalar,
    Vector,
    Accumulator,
    Trap,
    Vcc,
    Exec,
    FlatScratch,
    XnackMask,
    M0,
    Null,
}

impl File {
    pub(crate) const NUMBERED: [Self; 4] =
        [Self::Vector, Self::Scalar, Self::Accumulator, Self::Trap];
    pub(crate) const NAMED: [Self; 6] =
        [Self::Vcc, Self::Exec, Self::FlatScratch, Self::XnackMask, Self::M0, Self::Null];

    pub fn name(self) -> &'static str {
        ["s", "v", "a", "ttmp", "vcc", "exec", "flat_scratch", "xnack_mask", "m0", "null"]
            [self as usize]
    }

    /// Whether each lane has its own.
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector | Self::Accumulator)
    }
}

/// A source that can only be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    ScratchBaseLow,
    ScratchBaseHigh,
    SharedBase,
    SharedLimit,
    PrivateBase,
    PrivateLimit,
    ExitingWave,
    Vccz,
    Execz,
    Scc,
    LdsDirect,
}

impl Special {
    /// Each with its code, and its name after `src_`.
    pub(crate) const ALL: [(Self, u32, &str); 11] = [
        (Self::ScratchBaseLow, 230, "flat_scratch_base_lo"),
        (Self::ScratchBaseHigh, 231, "flat_scratch_base_hi"),
        (Self::SharedBase, 235, "shared_base"),
        (Self::SharedLimit, 236, "shared_limit"),
        (Self::PrivateBase, 237, "private_base"),
        (Self::PrivateLimit, 238, "private_limit"),
        (Self::ExitingWave, 239, "pops_exiting_wave_id"),
        (Self::Vccz, 251, "vccz"),
        (Self::Execz, 252, "execz"),
        (Self::Scc, 253, "scc"),
        (Self::LdsDirect, 254, "lds_direct"),
    ];
}
