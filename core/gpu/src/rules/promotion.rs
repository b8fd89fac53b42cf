//! How the releases differ in `amdgpu-promote-alloca`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Promotion {
    pub vector_limit: VectorLimit,
    /// Whether nested arrays become vectors too, reached by scaled indices and chains of GEPs, and
    /// whether a function's attributes can change the limits.
    pub flattens: bool,
    /// Whether an array takes its room in LDS before its uses are checked, and keeps it if they fail.
    pub checks_uses_last: bool,
    /// Whether casts to flat pointers are first undone where that is possible. This is not modelled.
    pub infers_address_spaces: bool,
    /// Whether LDS also takes an array whose flat pointer goes to a callee that does not keep it, and
    /// long copies become other loops. This is not modelled either.
    pub follows_casts: bool,
}

/// The largest vector that an array may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorLimit {
    Elements(u64),
    /// Of four bytes each.
    Registers(u64),
}

impl Promotion {
    pub(crate) const IN_19: Self = Self {
        vector_limit: VectorLimit::Elements(16),
        flattens: false,
        checks_uses_last: true,
        infers_address_spaces: true,
        follows_casts: true,
    };

    pub(crate) const IN_20: Self = Self { follows_casts: false, ..Self::IN_19 };

    pub(crate) const IN_21: Self = Self {
        vector_limit: VectorLimit::Registers(16),
        flattens: true,
        infers_address_spaces: false,
        ..Self::IN_20
    };

    pub(crate) const FROM_22: Self =
        Self { vector_limit: VectorLimit::Registers(32), checks_uses_last: false, ..Self::IN_21 };
}
