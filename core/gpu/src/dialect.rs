//! Where one instruction gives different values on different GPUs.

/// GPUs with the same dialect and wave size compute the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub buffers: &'static BufferLayout,
    /// Whether `ds_permute` and `ds_bpermute` treat a wave of 64 as two of 32.
    pub permutes_within_halves: bool,
}

impl Dialect {
    pub const GCN: Self = Self { buffers: &BufferLayout::GCN, permutes_within_halves: false };
    pub const RDNA: Self = Self { buffers: &BufferLayout::RDNA, permutes_within_halves: true };
    pub(crate) const RDNA4: Self = Self { permutes_within_halves: false, ..Self::RDNA };
    pub(crate) const GFX12_5: Self = Self { buffers: &BufferLayout::WIDE, ..Self::RDNA4 };
}

/// Some of a descriptor's 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub at: u32,
    pub bits: u32,
}

/// Where a buffer's descriptor holds the operands of `llvm.amdgcn.make.buffer.rsrc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferLayout {
    pub base: Field,
    /// Its lowest [`Self::STRIDE_BITS`] are the bytes of a record.
    pub stride: Field,
    /// In bytes, or in records for an access by index.
    pub size: Field,
    pub flags: Field,
    /// The flags that choose the range check, which AMD calls `OOB_SELECT`.
    pub check_mode: Option<Field>,
}

impl BufferLayout {
    pub const STRIDE_BITS: u32 = 14;
    /// The mode in which only the index is compared with the size.
    pub const CHECKS_INDEX: usize = 1;
    /// The mode in which everything is in range, unless the size is 0.
    pub const UNCHECKED: usize = 2;

    const GCN: Self = Self {
        base: Field { at: 0, bits: 48 },
        stride: Field { at: 48, bits: 16 },
        size: Field { at: 64, bits: 32 },
        flags: Field { at: 96, bits: 32 },
        check_mode: None,
    };

    const RDNA: Self = Self { check_mode: Some(Field { at: 124, bits: 2 }), ..Self::GCN };

    const WIDE: Self = Self {
        base: Field { at: 0, bits: 57 },
        size: Field { at: 57, bits: 45 },
        stride: Field { at: 108, bits: 16 },
        flags: Field { at: 124, bits: 4 },
        check_mode: None,
    };
}
