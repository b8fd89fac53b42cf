//! What follows an instruction's operands, and how each is spelled.

use arrayvec::ArrayVec;

/// How a modifier's value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `glc`
    Flag,
    /// `offset:16`
    Decimal,
    /// `row_mask:0xf`
    Hex,
    /// `op_sel:[0,1]`
    Bits,
    /// `dst_sel:WORD_1`, by the names' common start and their ends.
    Named(&'static str, &'static [&'static str]),
    /// `vmcnt(0)`
    Count,
    /// `instid0(VALU_DEP_1)`
    Call(&'static [&'static str]),
    /// See `symbolic.rs`.
    Own,
}

const SELECTION: Style =
    Style::Named("", &["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"]);
const MATRIX_FORMAT: Style = Style::Named("MATRIX_FMT_", &["FP8", "BF8", "FP6", "BF6", "FP4"]);
const SCALE_ROW: Style = Style::Named("MATRIX_SCALE_", &["ROW0", "ROW1"]);
const SCALE_FORMAT: Style = Style::Named("MATRIX_SCALE_FMT_", &["E8", "E5M3", "E4M3"]);
#[rustfmt::skip]
const DELAY: Style = Style::Call(&[
    "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2",
    "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
]);

macro_rules! modifiers {
    ($($(#[$doc:meta])* $variant:ident $name:literal $style:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Modifier { $($(#[$doc])* $variant,)* }

        impl Modifier {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub(crate) fn spelling(self) -> (&'static str, Style) {
                use Style::*;
                const SPELLINGS: &[(&str, Style)] = &[$(($name, $style),)*];
                SPELLINGS[self as usize]
            }
        }
    };
}

modifiers! {
    Offset "offset" Own,
    Offset0 "offset0" Decimal,
    Offset1 "offset1" Decimal,
    ScaleOffset "scale_offset" Flag,
    Gds "gds" Flag,
    Idxen "idxen" Flag,
    Offen "offen" Flag,
    Format "format" Decimal,
    Lds "lds" Flag,
    Tfe "tfe" Flag,
    Glc "glc" Flag,
    Slc "slc" Flag,
    Dlc "dlc" Flag,
    Scc "scc" Flag,
    Sc0 "sc0" Flag,
    Sc1 "sc1" Flag,
    Nt "nt" Flag,
    Nv "nv" Flag,
    /// The temporal hint. An atomic returns a value if its lowest bit is set.
    Th "th" Own,
    Scope "scope" Named("SCOPE_", &["CU", "SE", "DEV", "SYS"]),
    Clamp "clamp" Flag,
    /// 1 doubles the result, 2 multiplies it by four, and 3 halves it.
    Omod "omod" Own,
    /// A bit for each source, then one for the result.
    OpSel "op_sel" Bits,
    OpSelHi "op_sel_hi" Bits,
    NegLo "neg_lo" Bits,
    NegHi "neg_hi" Bits,
    Neg "neg" Bits,
    Bitop3 "bitop3" Hex,
    ByteSel "byte_sel" Decimal,
    ScaleSel "scale_sel" Decimal,
    IndexKey "index_key" Decimal,
    Cbsz "cbsz" Decimal,
    Abid "abid" Decimal,
    Blgp "blgp" Decimal,
    MatrixAFormat "matrix_a_fmt" MATRIX_FORMAT,
    MatrixBFormat "matrix_b_fmt" MATRIX_FORMAT,
    MatrixAScale "matrix_a_scale" SCALE_ROW,
    MatrixBScale "matrix_b_scale" SCALE_ROW,
    MatrixAScaleFormat "matrix_a_scale_fmt" SCALE_FORMAT,
    MatrixBScaleFormat "matrix_b_scale_fmt" SCALE_FORMAT,
    MatrixAReuse "matrix_a_reuse" Flag,
    MatrixBReuse "matrix_b_reuse" Flag,
    /// The pattern of lanes, as `llvm.amdgcn.update.dpp` takes it.
    Dpp "dpp" Own,
    /// Three bits for each of eight lanes.
    Dpp8 "dpp8" Own,
    RowMask "row_mask" Hex,
    BankMask "bank_mask" Hex,
    BoundCtrl "bound_ctrl" Decimal,
    FetchInactive "fi" Decimal,
    /// 0 to 3 are bytes, 4 and 5 are halves, and 6 is the whole.
    DstSel "dst_sel" SELECTION,
    DstUnused "dst_unused" Named("UNUSED_", &["PAD", "SEXT", "PRESERVE"]),
    Src0Sel "src0_sel" SELECTION,
    Src1Sel "src1_sel" SELECTION,
    Vmcnt "vmcnt" Count,
    Expcnt "expcnt" Count,
    Lgkmcnt "lgkmcnt" Count,
    HoldCount "depctr_hold_cnt" Count,
    SaSdst "depctr_sa_sdst" Count,
    VaVdst "depctr_va_vdst" Count,
    VaSdst "depctr_va_sdst" Count,
    VaSsrc "depctr_va_ssrc" Count,
    VaVcc "depctr_va_vcc" Count,
    VmVsrc "depctr_vm_vsrc" Count,
    FirstDelay "instid0" DELAY,
    Skip "instskip" Call(&["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]),
    SecondDelay "instid1" DELAY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub modifier: Modifier,
    pub value: i32,
    /// How many bits a list shows.
    pub length: u8,
}

/// Those that the text shows. One that is left out has its usual value, which is mostly 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(pub(crate) ArrayVec<Setting, 12>);

impl Modifiers {
    pub fn get(&self, modifier: Modifier) -> Option<i32> {
        self.0.iter().find(|it| it.modifier == modifier).map(|it| it.value)
    }

    pub fn or_zero(&self, modifier: Modifier) -> i32 {
        self.get(modifier).unwrap_or(0)
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.or_zero(modifier) != 0
    }
}
