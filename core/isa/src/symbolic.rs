//! Names for encoded values, which the printer and the parser share.

use crate::Opcode;

/// After `HW_REG_`. The numbers of the others differ between GPUs.
pub const HARDWARE_REGISTERS: [(&str, u16); 4] =
    [("MODE", 1), ("STATUS", 2), ("GPR_ALLOC", 5), ("LDS_ALLOC", 6)];
/// Names that only the parser needs.
pub const OTHER_HARDWARE_REGISTERS: [(&str, u16); 4] =
    [("WAVE_MODE", 1), ("FLAT_SCR_LO", 20), ("FLAT_SCR_HI", 21), ("IB_STS2", 28)];
/// The number that the parser gives a hardware register or a message whose name it does not know.
pub const UNNAMED: u16 = 0;

pub const INDEX_MODES: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];

/// The patterns of DPP after `quad_perm`: a name, the first code, and the numbers that may follow.
pub const DPP_PATTERNS: [(&str, i32, Option<[i32; 2]>); 14] = [
    ("row_shl", 0x101, Some([1, 15])),
    ("row_shr", 0x111, Some([1, 15])),
    ("row_ror", 0x121, Some([1, 15])),
    ("wave_shl", 0x130, Some([1, 1])),
    ("wave_rol", 0x134, Some([1, 1])),
    ("wave_shr", 0x138, Some([1, 1])),
    ("wave_ror", 0x13c, Some([1, 1])),
    ("row_mirror", 0x140, None),
    ("row_half_mirror", 0x141, None),
    ("row_bcast", 0x142, Some([15, 15])),
    ("row_bcast", 0x143, Some([31, 31])),
    ("row_share", 0x150, Some([0, 15])),
    ("row_newbcast", 0x150, Some([0, 15])),
    ("row_xmask", 0x160, Some([0, 15])),
];

pub const OUTPUT_MODIFIERS: [&str; 4] = ["mul:1", "mul:2", "mul:4", "div:2"];

/// The start of the names of an instruction's temporal hints, and their ends by value.
pub fn temporal_hints(opcode: Opcode) -> (&'static str, [&'static str; 8]) {
    let name = opcode.name();
    if name.contains("atomic") {
        ("TH_ATOMIC_", ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""])
    } else if name.contains("store") {
        ("TH_STORE_", ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
    } else {
        ("TH_LOAD_", ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""])
    }
}

/// At system scope, the hint 3 has this name.
pub const BYPASS: &str = "BYPASS";
