//! How the releases of LLVM differ on atomics.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicRules {
    /// What lets a float atomic outside LDS use its instruction.
    pub float_permit: FloatPermit,
    /// Otherwise only an integer minimum or maximum at system scope is a loop.
    pub integers_need_promises: bool,
    /// Whether `llc` follows a flat pointer back to where it leads before it expands an atomic.
    pub infers_address_spaces: bool,
    /// Whether a 64-bit flat atomic is tested for private memory at run time.
    pub tests_for_private: bool,
    /// Whether the tests of an address start in a block of their own, and always end in a `phi`.
    pub has_first_form_of_tests: bool,
    /// Whether a flat `double` add that is tested also gets branches for LDS and global memory.
    pub splits_double_adds: bool,
    /// Whether a minimum or maximum that changes nothing becomes a load, as `or 0` does.
    pub folds_min_and_max: bool,
    /// Whether a loop's `cmpxchg` inherits the atomic's metadata.
    pub loops_keep_metadata: bool,
    /// `usub_cond` and `usub_sat`.
    pub unsigned_subtractions: Support,
    /// `fminimum` and `fmaximum`.
    pub ieee_min_and_max: Support,
    /// Whether the reader leaves the flat and global float intrinsics as they are.
    pub keeps_float_intrinsics: bool,
    /// Whether a global `double` minimum or maximum is selected where flat instructions stand in.
    pub selects_double_min_as_flat: bool,
    /// Whether gfx12.5 has all of its atomics, and its write-back at agent scope.
    pub completes_gfx12_5: bool,
    pub has_cluster_scope: bool,
    /// The `!mmra` tag that names the memory which a fence orders.
    pub fence_tag: &'static str,
    /// Whether gfx12 writes back at every scope at which it invalidates.
    pub gfx12_always_writes_back: bool,
    /// Whether a workgroup of several rows can make a work-item's id the same across a wave.
    pub sees_rows_of_waves: bool,
    pub clang: ClangPromises,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPermit {
    /// `"amdgpu-unsafe-fp-atomics"` on the function, and a scope below the system's.
    Attribute,
    /// `!amdgpu.no.fine.grained.memory` and its kin.
    Metadata,
}

/// What a release makes of an `atomicrmw` operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Support {
    Unreadable,
    AlwaysLoop,
    WhereHardwareHasIt,
}

/// How the clang of a release lets source code make promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClangPromises {
    /// Only with `-munsafe-fp-atomics`, and only for floats.
    Flag,
    /// With `[[clang::atomic]]`. Those about memory are made by default.
    Attribute,
}

impl AtomicRules {
    pub const V19: Self = Self {
        float_permit: FloatPermit::Attribute,
        tests_for_private: false,
        has_first_form_of_tests: true,
        loops_keep_metadata: false,
        unsigned_subtractions: Support::Unreadable,
        keeps_float_intrinsics: true,
        gfx12_always_writes_back: true,
        ..Self::V20
    };

    pub const V20: Self = Self {
        infers_address_spaces: true,
        splits_double_adds: false,
        folds_min_and_max: false,
        ieee_min_and_max: Support::Unreadable,
        clang: ClangPromises::Flag,
        ..Self::V21
    };

    pub const V21: Self = Self {
        integers_need_promises: false,
        unsigned_subtractions: Support::AlwaysLoop,
        selects_double_min_as_flat: true,
        completes_gfx12_5: false,
        has_cluster_scope: false,
        fence_tag: "amdgpu-as",
        sees_rows_of_waves: false,
        ..Self::V22
    };

    pub const V22: Self = Self {
        float_permit: FloatPermit::Metadata,
        integers_need_promises: true,
        infers_address_spaces: false,
        tests_for_private: true,
        has_first_form_of_tests: false,
        splits_double_adds: true,
        folds_min_and_max: true,
        loops_keep_metadata: true,
        unsigned_subtractions: Support::WhereHardwareHasIt,
        ieee_min_and_max: Support::AlwaysLoop,
        keeps_float_intrinsics: false,
        selects_double_min_as_flat: false,
        completes_gfx12_5: true,
        has_cluster_scope: true,
        fence_tag: "amdgpu-synchronize-as",
        gfx12_always_writes_back: false,
        sees_rows_of_waves: true,
        clang: ClangPromises::Attribute,
    };
}
