//! One [`Instruction`], from a code object's bytes or from assembly text, and back to text in
//! LLVM's syntax. It knows no IR and runs nothing.
//!
//! ```text
//! bytes ─ Decoder ──┐
//!                   ├─▶ Instruction ─ Display ─▶ text
//! text ── parse ────┘
//! ```
//!
//! Opcodes and their fields are rows in `tables/`, which `scripts/record-opcodes.js` records from
//! LLVM. A [`Program`] gives the instruction at an address, whichever form it came in.

mod assemble;
mod decode;
mod error;
mod instruction;
mod modifier;
mod opcode;
mod parse;
mod print;
mod program;
mod set;
mod symbolic;
mod table;

pub use assemble::{Assembler, without_comment};
pub use decode::Decoder;
pub use error::Error;
pub use instruction::{File, Half, Instruction, Operand, Registers, Special, Suffix, Value};
pub use modifier::{Modifier, Modifiers};
pub use opcode::Opcode;
pub use parse::{Symbols, evaluate, parse};
pub use program::{Program, Segment, Symbol};
pub use set::InstructionSet;
