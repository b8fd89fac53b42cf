//! What LLVM 22 knows of an intrinsic whatever its declaration says: its reader replaces the
//! attributes with those of its own table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// What a call does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, even if it takes a pointer.
    Pure,
    /// It counts as touching what its pointer points at, but no code is generated.
    Marker,
    /// It counts as touching memory, but moves no data through a pointer argument.
    Hidden,
    /// It reads or writes through its pointer arguments.
    Accesses,
}

/// How a call's result varies across the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// The same in all lanes, whatever the operands are.
    Same,
    /// It differs wherever an operand does.
    Follow,
    /// Each lane may get its own, whatever the operands are.
    Own,
}

/// Each row is a variant, its effect, its lanes, and the families of names that it stands for.
/// `CALLS_BACK` marks those that lack `nocallback`.
macro_rules! intrinsics {
    (@flag) => { false };
    (@flag CALLS_BACK) => { true };
    ($($(#[$doc:meta])* $variant:ident $effect:ident $lanes:ident $($flag:ident)? [$($name:literal),*];)+) => {
        /// A family of `llvm.*` functions, whatever types it is overloaded for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($(#[$doc])* $variant,)+ }

        const FAMILIES: &[(&str, Intrinsic)] = &[$($(($name, Intrinsic::$variant),)*)+];

        impl Intrinsic {
            pub fn effect(self) -> Effect {
                match self { $(Self::$variant => Effect::$effect,)+ }
            }

            pub fn lanes(self) -> Lanes {
                match self { $(Self::$variant => Lanes::$lanes,)+ }
            }

            /// Whether LLVM treats a call to it as a call to anything.
            pub fn may_call_back(self) -> bool {
                match self { $(Self::$variant => intrinsics!(@flag $($flag)?),)+ }
            }
        }
    };
}

intrinsics! {
    // Hints.
    DoNothing               Pure     Follow ["donothing"];
    Assume                  Hidden   Follow ["assume"];
    Expect                  Pure     Follow ["expect"];
    IsConstant              Pure     Follow ["is.constant"];
    ObjectSize              Pure     Follow ["objectsize"];
    LifetimeStart           Marker   Follow ["lifetime.start"];
    LifetimeEnd             Marker   Follow ["lifetime.end"];
    Invariant               Hidden   Follow ["invariant.start", "invariant.end"];
    LaunderInvariantGroup   Hidden   Follow ["launder.invariant.group"];
    StripInvariantGroup     Pure     Follow ["strip.invariant.group"];
    NoAliasScope            Hidden   Follow ["experimental.noalias.scope.decl"];
    Debug                   Hidden   Follow ["dbg"];

    // Memory.
    MemCpy                  Accesses Follow ["memcpy"];
    MemMove                 Accesses Follow ["memmove"];
    MemSet                  Accesses Follow ["memset"];
    MemByElement            Accesses Follow CALLS_BACK ["memcpy.element", "memmove.element", "memset.element"];
    MaskedLoad              Accesses Follow ["masked.load"];
    MaskedStore             Accesses Follow ["masked.store"];
    OtherMasked             Accesses Follow ["masked"];
    StackSave               Hidden   Follow ["stacksave"];
    StackRestore            Hidden   Follow ["stackrestore"];
    PtrMask                 Pure     Follow ["ptrmask"];
    IsShared                Pure     Follow ["amdgcn.is.shared"];
    IsPrivate               Pure     Follow ["amdgcn.is.private"];
    NonNullCast             Pure     Follow ["amdgcn.addrspacecast.nonnull"];

    // Buffers.
    MakeBuffer              Pure     Follow ["amdgcn.make.buffer.rsrc"];
    RawBufferLoad           Accesses Follow ["amdgcn.raw.buffer.load", "amdgcn.raw.ptr.buffer.load"];
    RawBufferStore          Accesses Follow ["amdgcn.raw.buffer.store", "amdgcn.raw.ptr.buffer.store"];
    StructBufferLoad        Accesses Follow ["amdgcn.struct.buffer.load", "amdgcn.struct.ptr.buffer.load"];
    StructBufferStore       Accesses Follow ["amdgcn.struct.buffer.store", "amdgcn.struct.ptr.buffer.store"];
    BufferAtomic            Accesses Own    ["amdgcn.raw.buffer.atomic", "amdgcn.raw.ptr.buffer.atomic",
                                             "amdgcn.struct.buffer.atomic", "amdgcn.struct.ptr.buffer.atomic"];
    RawBufferLoadToLds      Accesses Follow ["amdgcn.raw.buffer.load.lds", "amdgcn.raw.ptr.buffer.load.lds",
                                             "amdgcn.raw.buffer.load.async.lds", "amdgcn.raw.ptr.buffer.load.async.lds"];
    StructBufferLoadToLds   Accesses Follow ["amdgcn.struct.buffer.load.lds", "amdgcn.struct.ptr.buffer.load.lds",
                                             "amdgcn.struct.buffer.load.async.lds", "amdgcn.struct.ptr.buffer.load.async.lds"];
    AsyncLoadToLds          Accesses Follow ["amdgcn.global.load.async.to.lds"];
    TransposingRead         Accesses Own    ["amdgcn.ds.read.tr4", "amdgcn.ds.read.tr6", "amdgcn.ds.read.tr8", "amdgcn.ds.read.tr16",
                                             "amdgcn.ds.load.tr4", "amdgcn.ds.load.tr6", "amdgcn.ds.load.tr8", "amdgcn.ds.load.tr16"];
    GlobalLoadToLds         Accesses Follow ["amdgcn.global.load.lds", "amdgcn.load.to.lds",
                                             "amdgcn.global.load.async.lds", "amdgcn.load.async.to.lds"];

    // The launch.
    WorkitemIdX             Pure     Own    ["amdgcn.workitem.id.x"];
    WorkitemIdY             Pure     Own    ["amdgcn.workitem.id.y"];
    WorkitemIdZ             Pure     Own    ["amdgcn.workitem.id.z"];
    WorkgroupIdX            Pure     Same   ["amdgcn.workgroup.id.x"];
    WorkgroupIdY            Pure     Same   ["amdgcn.workgroup.id.y"];
    WorkgroupIdZ            Pure     Same   ["amdgcn.workgroup.id.z"];
    DispatchPtr             Pure     Same   ["amdgcn.dispatch.ptr"];
    ImplicitArgPtr          Pure     Same   ["amdgcn.implicitarg.ptr"];
    KernargSegmentPtr       Pure     Same   ["amdgcn.kernarg.segment.ptr"];
    LdsKernelId             Pure     Same   ["amdgcn.lds.kernel.id"];
    WaveId                  Pure     Same   ["amdgcn.wave.id"];
    StaticLdsSize           Pure     Same   ["amdgcn.groupstaticsize"];
    WavefrontSize           Pure     Same   ["amdgcn.wavefrontsize"];

    // Across lanes.
    MbcntLo                 Pure     Own    ["amdgcn.mbcnt.lo"];
    MbcntHi                 Pure     Own    ["amdgcn.mbcnt.hi"];
    Ballot                  Pure     Same   ["amdgcn.ballot"];
    InverseBallot           Pure     Own    ["amdgcn.inverse.ballot"];
    WaveReduce              Pure     Follow ["amdgcn.wave.reduce"];
    ReadFirstLane           Pure     Same   ["amdgcn.readfirstlane"];
    ReadLane                Pure     Same   ["amdgcn.readlane"];
    WriteLane               Pure     Own    ["amdgcn.writelane"];
    LaneCompare             Pure     Same   ["amdgcn.icmp", "amdgcn.fcmp"];
    MovDpp                  Pure     Own    ["amdgcn.mov.dpp"];
    MovDpp8                 Pure     Own    ["amdgcn.mov.dpp8"];
    UpdateDpp               Pure     Own    ["amdgcn.update.dpp"];
    PermLane16              Pure     Own    ["amdgcn.permlane16"];
    PermLaneX16             Pure     Own    ["amdgcn.permlanex16"];
    PermLane64              Pure     Follow ["amdgcn.permlane64"];
    PermLaneSwap            Pure     Own    ["amdgcn.permlane16.swap", "amdgcn.permlane32.swap"];
    ForwardPermute          Pure     Follow ["amdgcn.ds.permute"];
    BackwardPermute         Pure     Follow ["amdgcn.ds.bpermute"];
    Swizzle                 Pure     Own    ["amdgcn.ds.swizzle"];
    WaveShuffle             Pure     Follow ["amdgcn.wave.shuffle"];
    SetInactive             Pure     Follow ["amdgcn.set.inactive"];
    WholeWaveCopy           Pure     Follow ["amdgcn.softwqm", "amdgcn.strict", "amdgcn.wqm", "amdgcn.wwm"];

    // Waiting, tracing and stopping.
    Barrier                 Hidden   Follow ["amdgcn.s.barrier"];
    BarrierSignal           Hidden   Follow ["amdgcn.s.barrier.signal"];
    BarrierWait             Hidden   Follow ["amdgcn.s.barrier.wait"];
    /// The other operations on split and named barriers.
    BarrierControl          Hidden   Follow ["amdgcn.s.barrier.init", "amdgcn.s.barrier.join", "amdgcn.s.barrier.leave"];
    LdsBarrierArrive        Accesses Follow CALLS_BACK ["amdgcn.ds.atomic.async.barrier", "amdgcn.ds.atomic.barrier"];
    WaitCount               Hidden   Follow ["amdgcn.s.waitcnt"];
    WaitForLds              Hidden   Follow ["amdgcn.s.wait.dscnt"];
    Sleep                   Hidden   Follow ["amdgcn.s.sleep"];
    /// It changes only the order of instructions, or waits for other memory than LDS.
    SchedulingHint          Hidden   Follow [
        "amdgcn.sched", "amdgcn.iglp.opt", "amdgcn.wave.barrier", "amdgcn.s.setprio", "amdgcn.s.nop",
        "amdgcn.asyncmark", "amdgcn.wait.asyncmark", "amdgcn.s.wait.asynccnt", "amdgcn.s.wait.loadcnt",
        "amdgcn.s.wait.storecnt", "amdgcn.s.wait.kmcnt", "amdgcn.s.wait.tensorcnt", "amdgcn.unreachable",
        "amdgcn.s.dcache", "amdgcn.s.prefetch", "prefetch", "sideeffect", "fake.use"];
    EndProgram              Hidden   Follow ["amdgcn.endpgm"];
    TraceData               Hidden   Follow ["amdgcn.s.ttracedata"];
    TraceDataImmediate      Hidden   Follow ["amdgcn.s.ttracedata.imm"];
    Trap                    Hidden   Follow CALLS_BACK ["trap", "debugtrap", "ubsantrap"];

    // What no rule tells apart.
    OtherPure               Pure     Follow ["preserve", "protected.field.ptr", "ssa.copy", "threadlocal.address",
                                             "type.test", "type.checked", "public.type.test", "loop.dependence"];
    OtherCallingBack        Hidden   Follow CALLS_BACK [
        "asan", "hwasan", "instrprof", "coro", "eh", "seh", "objc", "xray", "swift", "callbr.landingpad",
        "clear_cache", "gcread", "gcroot", "gcwrite", "ptrauth.auth", "ptrauth.resign", "read_volatile_register",
        "experimental.deoptimize", "experimental.gc.statepoint", "experimental.guard", "experimental.patchpoint",
        "amdgcn.call.whole.wave", "amdgcn.cs.chain", "amdgcn.init.whole.wave", "amdgcn.swmmac",
        "amdgcn.cluster.workgroup.flat.id", "amdgcn.cluster.workgroup.max.flat.id", "amdgcn.s.sleep.var",
        "amdgcn.s.wait.event.export.ready"];
    OtherOfLane             Hidden   Own    ["amdgcn.ds.ordered", "amdgcn.mfma", "amdgcn.smfmac", "amdgcn.wmma",
                                             "amdgcn.interp", "amdgcn.lds.direct.load", "amdgcn.lds.param.load", "amdgcn.ps.live",
                                             "amdgcn.live.mask", "amdgcn.dead"];
    OtherAccessOfLane       Accesses Own    ["amdgcn.global.atomic", "amdgcn.flat.atomic", "amdgcn.image.atomic", "amdgcn.global.load.tr"];
    OtherScalar             Hidden   Follow ["amdgcn.s"];
    OtherAmdgcn             Accesses Follow ["amdgcn"];
    Other                   Hidden   Follow [];
}

impl Intrinsic {
    /// The intrinsic of this name, if it starts with `llvm.`. The longest family wins, so
    /// `llvm.memcpy.element.…` is no `llvm.memcpy`.
    pub fn named(name: &[u8]) -> Option<Self> {
        static BY_FAMILY: LazyLock<FxHashMap<&[u8], Intrinsic>> =
            LazyLock::new(|| FAMILIES.iter().map(|&(name, it)| (name.as_bytes(), it)).collect());
        /// No family has more words than this.
        const MOST_WORDS: usize = 8;

        let name = name.strip_prefix(b"llvm.")?;
        let word_ends = memchr::memchr_iter(b'.', name).chain([name.len()]).take(MOST_WORDS);
        let families = word_ends.filter_map(|end| BY_FAMILY.get(&name[..end]).copied());
        Some(families.last().unwrap_or(Self::Other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_is_found_with_and_without_overloads() {
        for &(family, intrinsic) in FAMILIES {
            for name in [format!("llvm.{family}"), format!("llvm.{family}.p3.i32")] {
                assert_eq!(Intrinsic::named(name.as_bytes()), Some(intrinsic), "{name}");
            }
        }
    }

    #[test]
    fn a_family_matches_only_whole_words() {
        assert_eq!(Intrinsic::named(b"llvm.trapeze"), Some(Intrinsic::Other));
        assert_eq!(Intrinsic::named(b"memcpy"), None);
    }
}
