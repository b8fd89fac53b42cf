//! What LLVM 22 knows of an intrinsic whatever its declaration says: its reader replaces the
//! attributes with those of its own table.

use super::kinds::Sign::{Signed, Unsigned};
use super::kinds::{Addressing, BufferOp, Combine, Counter, Effect, Lanes, Math, Sign, Tracking};
use crate::ir::{BinOp, RmwOp};

/// Each row is a variant, its effect, its lanes, and the families of names that it stands for.
/// Only types may follow a name, unless it ends in `.*`. `CALLS_BACK` marks those that lack
/// `nocallback`.
macro_rules! intrinsics {
    (@flag) => { false };
    (@flag CALLS_BACK) => { true };
    ($(
        $(#[$doc:meta])* $variant:ident $(($($field:ty),+))? $effect:ident $lanes:ident $($flag:ident)?
        [$($name:literal $(($($value:expr),+))?),*];
    )+) => {
        /// A family of `llvm.*` functions, whatever types it is overloaded for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($(#[$doc])* $variant $(($($field),+))?,)+ }

        const FAMILIES: &[(&str, Intrinsic)] = &[$($(($name, Intrinsic::$variant $(($($value),+))?),)*)+];

        impl Intrinsic {
            pub fn effect(self) -> Effect {
                match self { $(Self::$variant { .. } => Effect::$effect,)+ }
            }

            pub fn lanes(self) -> Lanes {
                match self { $(Self::$variant { .. } => Lanes::$lanes,)+ }
            }

            /// Whether LLVM treats a call to it as a call to anything.
            pub(crate) fn may_call_back(self) -> bool {
                match self { $(Self::$variant { .. } => intrinsics!(@flag $($flag)?),)+ }
            }
        }
    };
}

intrinsics! {
    // Hints.
    DoNothing               Pure     Follow ["donothing"];
    Assume                  Hidden   Follow ["assume"];
    Expect                  Pure     Follow ["expect", "expect.with.probability"];
    IsConstant              Pure     Follow ["is.constant"];
    ObjectSize              Pure     Follow ["objectsize"];
    LifetimeStart           Marker   Follow ["lifetime.start"];
    LifetimeEnd             Marker   Follow ["lifetime.end"];
    Invariant               Hidden   Follow ["invariant.start", "invariant.end"];
    LaunderInvariantGroup   Hidden   Follow ["launder.invariant.group"];
    StripInvariantGroup     Pure     Follow ["strip.invariant.group"];
    NoAliasScope            Hidden   Follow ["experimental.noalias.scope.decl"];
    Debug                   Hidden   Follow ["dbg.*"];

    // Memory.
    MemCpy                  Accesses Follow ["memcpy", "memcpy.inline"];
    MemMove                 Accesses Follow ["memmove"];
    MemSet                  Accesses Follow ["memset", "memset.inline"];
    MemByElement            Accesses Follow CALLS_BACK ["memcpy.element.*", "memmove.element.*", "memset.element.*"];
    MaskedLoad              Accesses Follow ["masked.load", "masked.gather"];
    MaskedStore             Accesses Follow ["masked.store", "masked.scatter"];
    OtherMasked             Accesses Follow ["masked.*"];
    StackSave               Hidden   Follow ["stacksave"];
    StackRestore            Hidden   Follow ["stackrestore"];
    PtrMask                 Pure     Follow ["ptrmask"];
    IsShared                Pure     Follow ["amdgcn.is.shared"];
    IsPrivate               Pure     Follow ["amdgcn.is.private"];
    NonNullCast             Pure     Follow ["amdgcn.addrspacecast.nonnull"];
    /// One that LLVM 22 reads as an `atomicrmw`.
    OldAtomic(RmwOp)        Accesses Own    [
        "amdgcn.atomic.inc.*"(RmwOp::UIncWrap), "amdgcn.atomic.dec.*"(RmwOp::UDecWrap),
        "amdgcn.atomic.cond.sub.*"(RmwOp::USubCond), "amdgcn.atomic.csub.*"(RmwOp::USubSat),
        "amdgcn.ds.fadd.*"(RmwOp::FAdd), "amdgcn.flat.atomic.fadd.*"(RmwOp::FAdd), "amdgcn.global.atomic.fadd.*"(RmwOp::FAdd),
        "amdgcn.ds.fmin.*"(RmwOp::FMin), "amdgcn.flat.atomic.fmin"(RmwOp::FMin), "amdgcn.global.atomic.fmin"(RmwOp::FMin),
        "amdgcn.ds.fmax.*"(RmwOp::FMax), "amdgcn.flat.atomic.fmax"(RmwOp::FMax), "amdgcn.global.atomic.fmax"(RmwOp::FMax)];
    AtomicStore             Accesses Follow ["amdgcn.cooperative.atomic.store.*"];

    // Buffers, whose names `families` puts together.
    MakeBuffer              Pure     Follow ["amdgcn.make.buffer.rsrc"];
    Buffer(Addressing, BufferOp) Accesses Follow [];
    /// With no operation, it compares and swaps.
    BufferAtomic(Addressing, Option<RmwOp>) Accesses Own [];

    // Copies to and from LDS, and reads of it.
    /// The lanes write side by side, from the first one's address.
    GlobalLoadToLds(Tracking) Accesses Follow [
        "amdgcn.global.load.lds"(Tracking::Counted), "amdgcn.load.to.lds"(Tracking::Counted),
        "amdgcn.global.load.async.lds"(Tracking::Marked), "amdgcn.load.async.to.lds"(Tracking::Marked)];
    /// gfx1250's form, in which each lane has its own address for this many bytes.
    AsyncLoadToLds(u8)      Accesses Follow [
        "amdgcn.global.load.async.to.lds.b8"(1), "amdgcn.global.load.async.to.lds.b32"(4),
        "amdgcn.global.load.async.to.lds.b64"(8), "amdgcn.global.load.async.to.lds.b128"(16)];
    /// The same, for each workgroup in its last operand's mask.
    ClusterLoadToLds(u8)    Accesses Follow [
        "amdgcn.cluster.load.async.to.lds.b8"(1), "amdgcn.cluster.load.async.to.lds.b32"(4),
        "amdgcn.cluster.load.async.to.lds.b64"(8), "amdgcn.cluster.load.async.to.lds.b128"(16)];
    AsyncStoreFromLds(u8)   Accesses Follow [
        "amdgcn.global.store.async.from.lds.b8"(1), "amdgcn.global.store.async.from.lds.b32"(4),
        "amdgcn.global.store.async.from.lds.b64"(8), "amdgcn.global.store.async.from.lds.b128"(16)];
    /// Takes a descriptor's groups, two or more, and then the cache policy.
    TensorLoadToLds         Accesses Follow ["amdgcn.tensor.load.to.lds", "amdgcn.tensor.load.to.lds.d2"];
    TensorStoreFromLds      Accesses Follow ["amdgcn.tensor.store.from.lds", "amdgcn.tensor.store.from.lds.d2"];
    /// gfx950's, by the bits of an element.
    TransposingRead(u8)     Accesses Own    ["amdgcn.ds.read.tr4.b64"(4), "amdgcn.ds.read.tr6.b96"(6),
                                             "amdgcn.ds.read.tr8.b64"(8), "amdgcn.ds.read.tr16.b64"(16)];
    /// gfx1250's.
    TransposingLoad(u8)     Accesses Own    ["amdgcn.ds.load.tr4.b64"(4), "amdgcn.ds.load.tr6.b96"(6),
                                             "amdgcn.ds.load.tr8.b64"(8), "amdgcn.ds.load.tr16.b128"(16)];

    // Arithmetic.
    Math(Math)              Pure     Follow [
        "fma"(Math::Fma), "fmuladd"(Math::Fma), "sqrt"(Math::Sqrt), "amdgcn.sqrt"(Math::Sqrt), "floor"(Math::Floor),
        "ceil"(Math::Ceil), "trunc"(Math::Trunc), "round"(Math::Round), "rint"(Math::RoundEven),
        "nearbyint"(Math::RoundEven), "roundeven"(Math::RoundEven), "minnum"(Math::MinNum), "maxnum"(Math::MaxNum),
        "minimumnum"(Math::MinimumNum), "maximumnum"(Math::MaximumNum), "minimum"(Math::Minimum),
        "maximum"(Math::Maximum), "fabs"(Math::FloatAbs), "copysign"(Math::CopySign), "ldexp"(Math::Ldexp),
        "amdgcn.ldexp"(Math::Ldexp), "amdgcn.rcp"(Math::Reciprocal),
        "smin"(Math::Min(Signed)), "umin"(Math::Min(Unsigned)), "smax"(Math::Max(Signed)), "umax"(Math::Max(Unsigned)),
        "amdgcn.sbfe"(Math::BitField(Signed)), "amdgcn.ubfe"(Math::BitField(Unsigned)),
        "sadd.sat"(Math::Saturating(BinOp::Add, Signed)), "uadd.sat"(Math::Saturating(BinOp::Add, Unsigned)),
        "ssub.sat"(Math::Saturating(BinOp::Sub, Signed)), "usub.sat"(Math::Saturating(BinOp::Sub, Unsigned)),
        "sshl.sat"(Math::Saturating(BinOp::Shl, Signed)), "ushl.sat"(Math::Saturating(BinOp::Shl, Unsigned)),
        "abs"(Math::Abs), "ctpop"(Math::CountOnes), "ctlz"(Math::LeadingZeros), "cttz"(Math::TrailingZeros),
        "bswap"(Math::SwapBytes), "bitreverse"(Math::ReverseBits), "fshl"(Math::FunnelLeft), "fshr"(Math::FunnelRight),
        "amdgcn.alignbit"(Math::FunnelRight), "amdgcn.perm"(Math::PermuteBytes)];
    WithOverflow(BinOp, Sign) Pure   Follow [
        "sadd.with.overflow"(BinOp::Add, Signed), "uadd.with.overflow"(BinOp::Add, Unsigned),
        "ssub.with.overflow"(BinOp::Sub, Signed), "usub.with.overflow"(BinOp::Sub, Unsigned),
        "smul.with.overflow"(BinOp::Mul, Signed), "umul.with.overflow"(BinOp::Mul, Unsigned)];
    VectorReduce(Combine)   Pure     Follow [
        "vector.reduce.add"(Combine::Binary(BinOp::Add)), "vector.reduce.mul"(Combine::Binary(BinOp::Mul)),
        "vector.reduce.and"(Combine::Binary(BinOp::And)), "vector.reduce.or"(Combine::Binary(BinOp::Or)),
        "vector.reduce.xor"(Combine::Binary(BinOp::Xor)), "vector.reduce.fadd"(Combine::Binary(BinOp::FAdd)),
        "vector.reduce.fmul"(Combine::Binary(BinOp::FMul)),
        "vector.reduce.smin"(Combine::Math(Math::Min(Signed))), "vector.reduce.umin"(Combine::Math(Math::Min(Unsigned))),
        "vector.reduce.smax"(Combine::Math(Math::Max(Signed))), "vector.reduce.umax"(Combine::Math(Math::Max(Unsigned))),
        "vector.reduce.fmin"(Combine::Math(Math::MinNum)), "vector.reduce.fmax"(Combine::Math(Math::MaxNum)),
        "vector.reduce.fminimum"(Combine::Math(Math::Minimum)), "vector.reduce.fmaximum"(Combine::Math(Math::Maximum))];
    SaturatingCast(Sign)    Pure     Follow ["fptosi.sat"(Signed), "fptoui.sat"(Unsigned)];
    ThreeWayCompare(Sign)   Pure     Follow ["scmp"(Signed), "ucmp"(Unsigned)];
    Multiply24(Sign)        Pure     Follow ["amdgcn.mul.i24"(Signed), "amdgcn.mul.u24"(Unsigned)];
    MultiplyHigh24(Sign)    Pure     Follow ["amdgcn.mulhi.i24"(Signed), "amdgcn.mulhi.u24"(Unsigned)];
    FloatClass              Pure     Follow ["is.fpclass", "amdgcn.class"];
    Frexp                   Pure     Follow ["frexp"];
    AlignByte               Pure     Follow ["amdgcn.alignbyte"];
    /// It gives its operand.
    Identity                Pure     Follow ["canonicalize", "arithmetic.fence", "ssa.copy.*", "threadlocal.address"];
    Mfma                    Hidden   Own    ["amdgcn.mfma.*"];
    Wmma                    Hidden   Own    ["amdgcn.wmma.*"];

    // Control flow, once LLVM has structured it.
    IfOrElse                Hidden   Follow ["amdgcn.if", "amdgcn.else"];
    Break                   Hidden   Follow ["amdgcn.if.break"];
    Loop                    Hidden   Follow ["amdgcn.loop"];
    Rejoin                  Hidden   Follow ["amdgcn.end.cf"];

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
    /// For a wave of this size, where the name says.
    Ballot(Option<u8>)      Pure     Same   ["amdgcn.ballot"(None), "amdgcn.ballot.i32"(Some(32)), "amdgcn.ballot.i64"(Some(64))];
    InverseBallot           Pure     Own    ["amdgcn.inverse.ballot"];
    QuadVote                Pure     Follow ["amdgcn.wqm.vote"];
    WaveReduce(Combine)     Pure     Follow [
        "amdgcn.wave.reduce.add"(Combine::Binary(BinOp::Add)), "amdgcn.wave.reduce.and"(Combine::Binary(BinOp::And)),
        "amdgcn.wave.reduce.or"(Combine::Binary(BinOp::Or)), "amdgcn.wave.reduce.xor"(Combine::Binary(BinOp::Xor)),
        "amdgcn.wave.reduce.min"(Combine::Math(Math::Min(Signed))), "amdgcn.wave.reduce.umin"(Combine::Math(Math::Min(Unsigned))),
        "amdgcn.wave.reduce.max"(Combine::Math(Math::Max(Signed))), "amdgcn.wave.reduce.umax"(Combine::Math(Math::Max(Unsigned)))];
    ReadFirstLane           Pure     Same   ["amdgcn.readfirstlane"];
    ReadLane                Pure     Same   ["amdgcn.readlane"];
    WriteLane               Pure     Own    ["amdgcn.writelane"];
    LaneCompare             Pure     Same   ["amdgcn.icmp", "amdgcn.fcmp"];
    MovDpp                  Pure     Own    ["amdgcn.mov.dpp"];
    MovDpp8                 Pure     Own    ["amdgcn.mov.dpp8"];
    UpdateDpp               Pure     Own    ["amdgcn.update.dpp"];
    PermLane16              Pure     Own    ["amdgcn.permlane16", "amdgcn.permlane16.var"];
    PermLaneX16             Pure     Own    ["amdgcn.permlanex16", "amdgcn.permlanex16.var"];
    PermLane64              Pure     Follow ["amdgcn.permlane64"];
    /// Between lanes this far apart.
    PermLaneSwap(u8)        Pure     Own    ["amdgcn.permlane16.swap"(16), "amdgcn.permlane32.swap"(32)];
    ForwardPermute          Pure     Follow ["amdgcn.ds.permute"];
    BackwardPermute         Pure     Follow ["amdgcn.ds.bpermute"];
    /// It reads inactive lanes too.
    BackwardPermuteAny      Pure     Follow ["amdgcn.ds.bpermute.fi.b32"];
    Swizzle                 Pure     Own    ["amdgcn.ds.swizzle"];
    WaveShuffle             Pure     Follow ["amdgcn.wave.shuffle"];
    SetInactive             Pure     Follow ["amdgcn.set.inactive.*"];
    WholeWaveCopy           Pure     Follow ["amdgcn.softwqm", "amdgcn.strict.*", "amdgcn.wqm", "amdgcn.wwm"];

    // Barriers and waits.
    Barrier                 Hidden   Follow ["amdgcn.s.barrier"];
    BarrierSignal           Hidden   Follow ["amdgcn.s.barrier.signal", "amdgcn.s.barrier.signal.isfirst"];
    BarrierWait             Hidden   Follow ["amdgcn.s.barrier.wait"];
    NamedBarrierInit        Hidden   Follow ["amdgcn.s.barrier.init"];
    NamedBarrierJoin        Hidden   Follow ["amdgcn.s.barrier.join"];
    NamedBarrierSignal      Hidden   Follow ["amdgcn.s.barrier.signal.var"];
    NamedBarrierLeave       Hidden   Follow ["amdgcn.s.barrier.leave"];
    LdsBarrierArrive        Accesses Follow CALLS_BACK ["amdgcn.ds.atomic.async.barrier.*", "amdgcn.ds.atomic.barrier.*"];
    /// No instruction, but `llc` moves no access across it.
    WaveBarrier             Hidden   Follow ["amdgcn.wave.barrier"];
    /// Its operand holds several counts, as the GPU's `s_waitcnt` encodes them.
    WaitCount               Hidden   Follow ["amdgcn.s.waitcnt"];
    Wait(Counter)           Hidden   Follow [
        "amdgcn.s.wait.loadcnt"(Counter::Load), "amdgcn.s.wait.storecnt"(Counter::Store),
        "amdgcn.s.wait.dscnt"(Counter::Lds), "amdgcn.s.wait.kmcnt"(Counter::Scalar),
        "amdgcn.s.wait.asynccnt"(Counter::Async), "amdgcn.s.wait.tensorcnt"(Counter::Tensor),
        "amdgcn.s.wait.samplecnt"(Counter::Graphics), "amdgcn.s.wait.expcnt"(Counter::Graphics),
        "amdgcn.s.wait.bvhcnt"(Counter::Graphics)];
    /// Ends a group of asynchronous copies.
    AsyncMark               Hidden   Follow ["amdgcn.asyncmark"];
    /// Returns once at most its operand's number of groups are in flight.
    WaitForMarks            Hidden   Follow ["amdgcn.wait.asyncmark"];

    // Scheduling, tracing and stopping.
    Sleep                   Hidden   Follow ["amdgcn.s.sleep"];
    /// Its operand is a mask of the kinds of instruction that `llc` may move across it.
    SchedulingBarrier       Hidden   Follow ["amdgcn.sched.barrier"];
    /// It changes only when instructions run.
    SchedulingHint          Hidden   Follow [
        "amdgcn.sched.*", "amdgcn.iglp.opt", "amdgcn.s.setprio.*", "amdgcn.s.nop", "amdgcn.unreachable",
        "amdgcn.s.dcache.*", "amdgcn.s.prefetch.*", "prefetch", "sideeffect", "fake.use"];
    EndProgram              Hidden   Follow ["amdgcn.endpgm"];
    TraceData               Hidden   Follow ["amdgcn.s.ttracedata"];
    TraceDataImmediate      Hidden   Follow ["amdgcn.s.ttracedata.imm"];
    Trap                    Hidden   Follow CALLS_BACK ["trap", "debugtrap", "ubsantrap"];

    // What no rule tells apart.
    OtherPure               Pure     Follow ["preserve.*", "protected.field.ptr", "type.test", "type.checked.*",
                                             "public.type.test", "loop.dependence.*", "amdgcn.wave.reduce.*"];
    OtherCallingBack        Hidden   Follow CALLS_BACK [
        "asan.*", "hwasan.*", "instrprof.*", "coro.*", "eh.*", "seh.*", "objc.*", "xray.*", "swift.*", "callbr.landingpad",
        "clear_cache", "gcread", "gcroot", "gcwrite", "ptrauth.auth", "ptrauth.resign", "read_volatile_register",
        "experimental.deoptimize.*", "experimental.gc.statepoint", "experimental.guard", "experimental.patchpoint.*",
        "amdgcn.call.whole.wave.*", "amdgcn.cs.chain", "amdgcn.init.whole.wave", "amdgcn.swmmac.*",
        "amdgcn.cluster.workgroup.flat.id", "amdgcn.cluster.workgroup.max.flat.id", "amdgcn.s.sleep.var",
        "amdgcn.s.wait.event.export.ready"];
    OtherOfLane             Hidden   Own    ["amdgcn.ds.ordered.*", "amdgcn.smfmac.*", "amdgcn.interp.*", "amdgcn.lds.direct.load",
                                             "amdgcn.lds.param.load", "amdgcn.ps.live", "amdgcn.live.mask", "amdgcn.dead"];
    OtherAtomic             Accesses Own    ["amdgcn.global.atomic.*", "amdgcn.flat.atomic.*", "amdgcn.image.atomic.*",
                                             "amdgcn.buffer.atomic.*"];
    OtherAccessOfLane       Accesses Own    ["amdgcn.global.load.tr.*"];
    OtherScalar             Hidden   Follow ["amdgcn.s.*"];
    OtherAmdgcn             Accesses Follow ["amdgcn.*"];
    Other                   Hidden   Follow [];
}

/// What follows `buffer.` in a name.
#[rustfmt::skip]
const BUFFER_ACCESSES: [(&str, BufferOp); 6] = [
    ("load", BufferOp::Load), ("load.format", BufferOp::LoadFormat),
    ("store", BufferOp::Store), ("store.format", BufferOp::StoreFormat),
    ("load.lds", BufferOp::LoadToLds(Tracking::Counted)), ("load.async.lds", BufferOp::LoadToLds(Tracking::Marked)),
];

/// What follows `buffer.atomic.`.
#[rustfmt::skip]
const BUFFER_UPDATES: [(&str, RmwOp); 17] = {
    use RmwOp::*;
    [
        ("swap", Xchg), ("add", Add), ("sub", Sub), ("sub.clamp.u32", USubSat), ("cond.sub.u32", USubCond),
        ("and", And), ("or", Or), ("xor", Xor), ("smin", Min), ("smax", Max), ("umin", UMin), ("umax", UMax),
        ("inc", UIncWrap), ("dec", UDecWrap), ("fadd", FAdd), ("fmin", FMin), ("fmax", FMax),
    ]
};

/// Every name, without `llvm.`.
pub(super) fn families() -> impl Iterator<Item = (String, Intrinsic)> {
    let mut all: Vec<_> = FAMILIES.iter().map(|&(name, it)| (name.to_owned(), it)).collect();
    for (kind, by) in [("raw", Addressing::Raw), ("struct", Addressing::Structured)] {
        for start in [format!("amdgcn.{kind}.buffer"), format!("amdgcn.{kind}.ptr.buffer")] {
            for (end, op) in BUFFER_ACCESSES {
                all.push((format!("{start}.{end}"), Intrinsic::Buffer(by, op)));
            }
            for (end, op) in BUFFER_UPDATES {
                all.push((format!("{start}.atomic.{end}"), Intrinsic::BufferAtomic(by, Some(op))));
            }
            all.push((format!("{start}.atomic.cmpswap"), Intrinsic::BufferAtomic(by, None)));
            all.push((format!("{start}.atomic.*"), Intrinsic::OtherAtomic));
        }
    }
    all.into_iter()
}
