//! Instructions give LLVM's results. Each expected number is what LLVM 22 folds the line to.

use super::{kernel, output};

/// Each line defines `%r` from constants, and is followed by `=>`, the type and the bits.
const CASES: &str = "
%r = sdiv i8 -128, 3 => i8 0xd6
%r = srem i64 -7, 4 => i64 0xfffffffffffffffd
%r = ashr i17 -65536, 15 => i17 0x1fffe
%r = mul i128 18446744073709551617, 18446744073709551615 => i128 0xffffffffffffffffffffffffffffffff
%r = sdiv i96 -36893488147419103232, 3 => i96 0xffffffff5555555555555556
%r = lshr i128 -1, 70 => i128 0x3ffffffffffffff
%r = sext i8 -2 to i100 => i100 0xffffffffffffffffffffffffe
%r = icmp slt i128 -18446744073709551616, -18446744073709551615 => i1 0x1
%r = icmp sgt i128 9223372036854775808, 1 => i1 0x1
%r = call i32 @llvm.fshl.i32(i32 -2147483647, i32 -1073741824, i32 34) => i32 0x7
%r = call i16 @llvm.ctlz.i16(i16 0, i1 false) => i16 0x10
%r = call i8 @llvm.sadd.sat.i8(i8 100, i8 100) => i8 0x7f
%r = call i32 @llvm.bswap.i32(i32 16909060) => i32 0x4030201
%r = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1) => i8 0xff
%r = call i32 @llvm.amdgcn.perm(i32 -2023406815, i32 16909060, i32 202047492) => i32 0xff0421
%r = call i32 @llvm.vector.reduce.smax.v3i32(<3 x i32> <i32 -5, i32 -2, i32 -9>) => i32 0xfffffffe
%r = bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 4> to i16 => i16 0x4321
%r = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 0, i32 2> => <3 x i8> 0x30104
%r = fadd half 0xH6800, 0xH3C00 => half 0x6800
%r = fmul bfloat 0xR3F81, 0xR3F81 => bfloat 0x3f82
%r = fptrunc double 0x3FF0020000000001 to half => half 0x3c01
%r = call float @llvm.fma.f32(float 0x3FF0010000000000, float 0x3FF0010000000000, float 0x39B0000000000000) => float 0x3f801001
%r = uitofp i64 9223372586610589697 to float => float 0x5f000001
%r = call half @llvm.ldexp.f16.i16(half 8.0, i16 -2) => half 0x4000
%r = call float @llvm.ldexp.f32.i32(float 8.0, i32 -2) => float 0x40000000
%r = call {double, i64} @llvm.frexp.f64.i64(double 0.125) => {double, i64} 0xfffffffffffffffe3fe0000000000000
%r = frem double 7.5, -2.0 => double 0x3ff8000000000000
%r = call float @llvm.minimum.f32(float 0.0, float -0.0) => float 0x80000000
%r = call float @llvm.maxnum.f32(float 0x7FF8000000000000, float 2.0) => float 0x40000000
%r = call i8 @llvm.fptosi.sat.i8.f32(float -300.0) => i8 0x80
%r = fcmp une float 0x7FF8000000000000, 0x7FF8000000000000 => i1 0x1
%r = call i1 @llvm.is.fpclass.f16(half 0xH8001, i32 16) => i1 0x1";

#[test]
fn arithmetic_is_exact() {
    for case in CASES.lines().skip(1) {
        let (line, wanted) = case.split_once(" => ").unwrap();
        let (ty, bits) = wanted.split_once(" 0x").unwrap();
        let words =
            output(&kernel("", &format!("{line}\nstore {ty} %r, ptr addrspace(1) %out")), "");
        let found = words[..4].iter().rfold(0, |all, &word| all << 32 | u128::from(word));
        assert_eq!(format!("{found:x}"), bits, "{line}");
    }
}

#[test]
fn opencls_functions_take_their_sign_from_their_mangled_names() {
    let declared = "declare <2 x i32> @_Z3minDv2_iS_(<2 x i32>, <2 x i32>)
        declare <2 x i32> @_Z6mul_hiDv2_iS_(<2 x i32>, <2 x i32>)
        declare i32 @_Z3absj(i32)
        declare i32 @_Z3absi(i32)";
    for (ty, call, wanted) in [
        ("<2 x i32>", "@_Z3minDv2_iS_(<2 x i32> splat (i32 -3), <2 x i32> splat (i32 5))", -3),
        ("<2 x i32>", "@_Z6mul_hiDv2_iS_(<2 x i32> splat (i32 -3), <2 x i32> splat (i32 5))", -1),
        ("i32", "@_Z3absj(i32 -3)", -3),
        ("i32", "@_Z3absi(i32 -3)", 3),
    ] {
        let body = format!("%r = call {ty} {call}\nstore {ty} %r, ptr addrspace(1) %out");
        assert_eq!(output(&kernel(declared, &body), "")[0].cast_signed(), wanted, "{call}");
    }
}

fn assert_each(ir: &str, wanted: impl Fn(u32) -> u32) {
    for gpu in ["gpu=gfx942", "gpu=gfx1100"] {
        assert_eq!(output(ir, gpu)[..128], (0..128).map(&wanted).collect::<Vec<_>>(), "{gpu}");
    }
}

#[test]
fn lanes_leave_a_loop_at_their_own_times_and_phis_swap() {
    let body = "br label %loop
        loop:
          %a = phi i32 [0, %entry], [%b, %loop]
          %b = phi i32 [1000, %entry], [%a, %loop]
          %count = phi i32 [0, %entry], [%next, %loop]
          %next = add i32 %count, 1
          %again = icmp ult i32 %count, %i
          br i1 %again, label %loop, label %done
        done:
          %r = add i32 %a, %next
          store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel("", body), |i| i % 2 * 1000 + i + 1);
}

#[test]
fn a_loop_with_two_entries_runs() {
    let body = "%odd = trunc i32 %i to i1
          br i1 %odd, label %double, label %step
        double:
          %x = phi i32 [%i, %entry], [%stepped, %step]
          %doubled = mul i32 %x, 2
          br label %step
        step:
          %y = phi i32 [%i, %entry], [%doubled, %double]
          %stepped = add i32 %y, 1
          %small = icmp ult i32 %stepped, 100
          br i1 %small, label %double, label %done
        done:
          store i32 %stepped, ptr addrspace(1) %mine";
    assert_each(&kernel("", body), |i| {
        std::iter::successors(Some((i << (i % 2)) + 1), |x| Some(x * 2 + 1))
            .find(|&x| x >= 100)
            .unwrap()
    });
}

#[test]
fn each_lane_calls_its_own_function_to_its_own_depth() {
    let functions = "@table = addrspace(4) constant [2 x ptr] [ptr @sum, ptr @negate]
        define i32 @negate(i32 %x) { %r = sub i32 0, %x  ret i32 %r }
        define i32 @sum(i32 %x) {
          %kept = alloca i32, addrspace(5)
          store i32 %x, ptr addrspace(5) %kept
          %zero = icmp eq i32 %x, 0
          br i1 %zero, label %base, label %more
        base:
          ret i32 0
        more:
          %less = sub i32 %x, 1
          %rest = call i32 @sum(i32 %less)
          %again = load i32, ptr addrspace(5) %kept
          %r = add i32 %rest, %again
          ret i32 %r
        }";
    let body = "%which = and i32 %i, 1
        %entry.p = getelementptr ptr, ptr addrspace(4) @table, i32 %which
        %f = load ptr, ptr addrspace(4) %entry.p
        %r = call i32 %f(i32 %i)
        store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel(functions, body), |i| {
        if i % 2 == 0 { i * (i + 1) / 2 } else { i.wrapping_neg() }
    });
}

#[test]
fn a_flat_pointer_goes_to_another_memory_in_each_lane() {
    let body = "%private = alloca i32, addrspace(5)
        %a = addrspacecast ptr addrspace(5) %private to ptr
        %b = addrspacecast ptr addrspace(3) %slot to ptr
        %odd = trunc i32 %i to i1
        %p = select i1 %odd, ptr %a, ptr %b
        store i32 0, ptr addrspace(3) %slot
        store i32 %i, ptr %p
        %shared = load i32, ptr addrspace(3) %slot
        %own = load i32, ptr %p
        %r = add i32 %shared, %own
        store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel("", body), |i| if i % 2 == 1 { i } else { 2 * i });
}

#[test]
fn a_byval_argument_is_the_callees_own_copy() {
    let clear = "define void @clear(ptr addrspace(5) byval(i32) %p) { store i32 0, ptr addrspace(5) %p  ret void }";
    let body = "%p = alloca i32, addrspace(5)
        store i32 %i, ptr addrspace(5) %p
        call void @clear(ptr addrspace(5) byval(i32) %p)
        %r = load i32, ptr addrspace(5) %p
        store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel(clear, body), |i| i);
}

#[test]
fn a_buffer_reads_zero_past_its_end_dword_by_dword() {
    let body = "%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 400, i32 0)
        %offset = mul i32 %i, 4
        %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
        %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %pair)
        store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel("", body), |i| [i, i + 1].iter().filter(|&&word| word < 100).sum());
}

#[test]
fn a_direct_load_fills_lds_lane_by_lane_from_the_waves_address() {
    let body = "%reversed = sub i32 127, %i
        %from = getelementptr i32, ptr addrspace(1) %in, i32 %reversed
        call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %slot, i32 4, i32 0, i32 0)
        SYNC
        %r = load i32, ptr addrspace(3) %slot
        store i32 %r, ptr addrspace(1) %mine";
    assert_each(&kernel("", body), |i| 127 - i);
}

#[test]
fn the_hidden_arguments_and_the_packet_describe_the_launch() {
    let body = "%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) %out, ptr addrspace(4) %hidden, i64 20, i1 false)
        %rest = getelementptr i32, ptr addrspace(1) %out, i32 5
        call void @llvm.memcpy.p1.p4.i64(ptr addrspace(1) %rest, ptr addrspace(4) %packet, i64 24, i1 false)";
    let words = output(&kernel("", body), "workgroup_size=16x4x2 workgroups=3");
    assert_eq!(words[..11], [3, 1, 1, 4 << 16 | 16, 2, 3 << 16, 4 << 16 | 16, 2, 48, 4, 2]);
}
