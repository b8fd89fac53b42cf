//! What LLVM 22 knows of an intrinsic whatever its declaration says: its reader replaces the
//! attributes with those of its own table. Only the two facts that LDS lowering reads are here.

use super::Global;

/// The families that lack `nocallback`, so that LLVM treats a call to one as a call to anything.
#[rustfmt::skip]
const MAY_CALL_BACK: &[&str] = &[
    "trap", "debugtrap", "ubsantrap", "asan", "hwasan", "instrprof", "coro", "eh", "seh", "objc", "xray", "swift",
    "callbr.landingpad", "clear_cache", "gcread", "gcroot", "gcwrite", "ptrauth.auth", "ptrauth.resign",
    "read_volatile_register", "experimental.deoptimize", "experimental.gc.statepoint", "experimental.guard",
    "experimental.patchpoint", "memcpy.element", "memmove.element", "memset.element",
    "amdgcn.call.whole.wave", "amdgcn.cs.chain", "amdgcn.init.whole.wave", "amdgcn.swmmac",
    "amdgcn.cluster.workgroup.flat.id", "amdgcn.cluster.workgroup.max.flat.id", "amdgcn.ds.atomic.async.barrier",
    "amdgcn.ds.atomic.barrier", "amdgcn.s.sleep.var", "amdgcn.s.wait.event.export.ready",
];

/// The families that can take a pointer and yet touch no memory.
#[rustfmt::skip]
const NO_MEMORY: &[&str] = &[
    "donothing", "is.constant", "objectsize", "preserve", "protected.field.ptr", "ptrmask", "ssa.copy",
    "strip.invariant.group", "threadlocal.address", "type.test", "type.checked", "public.type.test", "loop.dependence",
    "amdgcn.addrspacecast.nonnull", "amdgcn.is.private", "amdgcn.is.shared", "amdgcn.make.buffer.rsrc",
    "amdgcn.icmp", "amdgcn.mov.dpp", "amdgcn.mov.dpp8", "amdgcn.update.dpp", "amdgcn.permlane16", "amdgcn.permlane64",
    "amdgcn.permlanex16", "amdgcn.readfirstlane", "amdgcn.readlane", "amdgcn.writelane", "amdgcn.set.inactive",
    "amdgcn.softwqm", "amdgcn.strict", "amdgcn.wave.shuffle", "amdgcn.wqm", "amdgcn.wwm",
];

impl Global {
    /// Whether this is `llvm.FAMILY`, or has more after a dot, as an overloaded intrinsic does.
    pub fn is_intrinsic_of(&self, family: &str) -> bool {
        let rest = self
            .name
            .bytes()
            .strip_prefix(b"llvm.")
            .and_then(|name| name.strip_prefix(family.as_bytes()));
        matches!(rest, Some([] | [b'.', ..]))
    }

    pub fn is_intrinsic_that_may_call_back(&self) -> bool {
        MAY_CALL_BACK.iter().any(|family| self.is_intrinsic_of(family))
    }

    /// Meaningful only for an intrinsic that takes a pointer.
    pub fn is_intrinsic_without_memory_access(&self) -> bool {
        NO_MEMORY.iter().any(|family| self.is_intrinsic_of(family))
    }
}
