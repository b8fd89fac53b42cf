; The comment above each function holds the LDS accesses that `llc -mcpu=GPU` of LLVM 22 emits, for
; gfx942, gfx1010 and gfx803 in turn: r or w, and the bytes. A paired instruction is two.
target triple = "amdgcn-amd-amdhsa"

@launched = external addrspace(3) global [0 x i8], align 16
@out0 = external addrspace(1) global [8 x i32]
@out1 = external addrspace(1) global [8 x i32]
@out2 = external addrspace(1) global [8 x i32]
@out3 = external addrspace(1) global [8 x i32]

; r16 | r16 | r16
define void @four_floats_merge(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load float, ptr addrspace(3) %p, align 16
  store float %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load float, ptr addrspace(3) %p1, align 4
  store float %v1, ptr addrspace(1) @out1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 8
  %v2 = load float, ptr addrspace(3) %p2, align 8
  store float %v2, ptr addrspace(1) @out2
  %p3 = getelementptr i8, ptr addrspace(3) %p, i32 12
  %v3 = load float, ptr addrspace(3) %p3, align 4
  store float %v3, ptr addrspace(1) @out3
  ret void
}

; r8 r8 | r8 r8 | r8 r8
define void @at_8_bytes_they_are_a_pair(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load float, ptr addrspace(3) %p, align 8
  store float %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load float, ptr addrspace(3) %p1, align 4
  store float %v1, ptr addrspace(1) @out1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 8
  %v2 = load float, ptr addrspace(3) %p2, align 8
  store float %v2, ptr addrspace(1) @out2
  %p3 = getelementptr i8, ptr addrspace(3) %p, i32 12
  %v3 = load float, ptr addrspace(3) %p3, align 4
  store float %v3, ptr addrspace(1) @out3
  ret void
}

; w4 w4 | w4 w4 | w4 w4
define void @at_4_bytes_they_stay_apart(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load volatile float, ptr addrspace(1) %g
  store float %v0, ptr addrspace(3) %p, align 4
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load volatile float, ptr addrspace(1) %g
  store float %v1, ptr addrspace(3) %p1, align 4
  ret void
}

; w12 | w12 | w12
define void @three_floats_are_12_bytes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load volatile float, ptr addrspace(1) %g
  store float %v0, ptr addrspace(3) %p, align 16
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load volatile float, ptr addrspace(1) %g
  store float %v1, ptr addrspace(3) %p1, align 4
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 8
  %v2 = load volatile float, ptr addrspace(1) %g
  store float %v2, ptr addrspace(3) %p2, align 8
  ret void
}

; r8 | r2 r2 r2 r2 | r2 r2 r2 r2
define void @unaligned_halves_merge(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load half, ptr addrspace(3) %p, align 2
  store half %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 2
  %v1 = load half, ptr addrspace(3) %p1, align 2
  store half %v1, ptr addrspace(1) @out1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v2 = load half, ptr addrspace(3) %p2, align 2
  store half %v2, ptr addrspace(1) @out2
  %p3 = getelementptr i8, ptr addrspace(3) %p, i32 6
  %v3 = load half, ptr addrspace(3) %p3, align 2
  store half %v3, ptr addrspace(1) @out3
  ret void
}

; r4 | r4 | r4
define void @three_bytes_are_read_as_four(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load i8, ptr addrspace(3) %p, align 4
  store i8 %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 1
  %v1 = load i8, ptr addrspace(3) %p1, align 1
  store i8 %v1, ptr addrspace(1) @out1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 2
  %v2 = load i8, ptr addrspace(3) %p2, align 2
  store i8 %v2, ptr addrspace(1) @out2
  ret void
}

; w1 w2 | w1 w2 | w1 w2
define void @three_bytes_are_written_as_three(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load volatile i8, ptr addrspace(1) %g
  store i8 %v0, ptr addrspace(3) %p, align 4
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 1
  %v1 = load volatile i8, ptr addrspace(1) %g
  store i8 %v1, ptr addrspace(3) %p1, align 1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 2
  %v2 = load volatile i8, ptr addrspace(1) %g
  store i8 %v2, ptr addrspace(3) %p2, align 2
  ret void
}

; r4 r4 | r4 r4 | r4 r4
define void @volatile_loads_stay_apart(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load volatile i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load volatile i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r4 r4 | r4 r4 | r4 r4
define void @a_fence_keeps_loads_apart(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  fence syncscope("workgroup") acquire
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r4 r4 | r4 r4 | r4 r4
define void @a_scheduling_barrier_does_too(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r4 r4 | r4 r4 | r4 r4
define void @so_does_a_volatile_store(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  store volatile i32 0, ptr addrspace(1) %g
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r8 | r8 | r8
define void @an_assumption_does_not(ptr addrspace(3) %p, ptr addrspace(1) noalias %g, i1 %c) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  call void @llvm.assume(i1 %c)
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r4 r4 w2 | r4 r4 w2 | r4 r4 w2
define void @a_store_that_may_alias_does(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  store i16 0, ptr addrspace(3) %q
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r8 w2 | r8 w2 | r8 w2
define void @a_store_of_another_type_does_not(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8, !tbaa !3
  store i32 %v0, ptr addrspace(1) @out0
  store i16 0, ptr addrspace(3) %q, !tbaa !4
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4, !tbaa !3
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r8 w2 | r8 w2 | r8 w2
define void @nor_does_one_in_another_scope(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(1) noalias %g) {
  %v0 = load i32, ptr addrspace(3) %p, align 8, !noalias !7
  store i32 %v0, ptr addrspace(1) @out0
  store i16 0, ptr addrspace(3) %q, !alias.scope !7
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4, !noalias !7
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r8 w2 | r8 w2 | r8 w2
define void @nor_one_to_another_column(ptr addrspace(3) %p, ptr addrspace(1) noalias %g, i32 %i) {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  %q = getelementptr inbounds [4 x i32], ptr addrspace(3) %p, i32 %i, i32 3
  store i16 0, ptr addrspace(3) %q
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r8 | r8 | r8
define void @indices_are_compared_as_sums(ptr addrspace(3) %p, ptr addrspace(1) noalias %g, i32 %i) {
  %even = shl i32 %i, 1
  %odd = or disjoint i32 %even, 1
  %p0 = getelementptr i32, ptr addrspace(3) %p, i32 %even
  %p1 = getelementptr i32, ptr addrspace(3) %p, i32 %odd
  %v0 = load i32, ptr addrspace(3) %p0, align 8
  store i32 %v0, ptr addrspace(1) @out0
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; r16 | r16 | r16
define void @overlapping_loads_merge(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load <2 x i32>, ptr addrspace(3) %p, align 16
  store <2 x i32> %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 8
  %v2 = load <2 x i32>, ptr addrspace(3) %p2, align 8
  store <2 x i32> %v2, ptr addrspace(1) @out2
  ret void
}

; r4 r4 | r4 r4 | r4 r4
define void @optnone_merges_nothing(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) noinline optnone {
  %v0 = load i32, ptr addrspace(3) %p, align 8
  store i32 %v0, ptr addrspace(1) @out0
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v1 = load i32, ptr addrspace(3) %p1, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; w4 | w4 | w4
define void @a_stored_value_is_not_read_back(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load volatile i32, ptr addrspace(1) %g
  store i32 %v0, ptr addrspace(3) %p, align 4
  %v1 = load i32, ptr addrspace(3) %p, align 4
  store i32 %v1, ptr addrspace(1) @out1
  ret void
}

; none | none | none
define void @an_unused_load_vanishes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v = load i32, ptr addrspace(3) %p
  ret void
}

; r4 | r4 | r4
define void @one_used_element_is_one_word(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v = load <4 x i32>, ptr addrspace(3) %p, align 16
  %e = extractelement <4 x i32> %v, i32 2
  store i32 %e, ptr addrspace(1) %g
  ret void
}

; r16 | r16 | r16
define void @but_not_of_floats(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v = load <4 x float>, ptr addrspace(3) %p, align 16
  %e = extractelement <4 x float> %v, i32 2
  store float %e, ptr addrspace(1) %g
  ret void
}

; r12 r16 | r12 r16 | r12 r16
define void @a_long_vector_is_cut(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load <7 x i32>, ptr addrspace(3) %p, align 16
  store <7 x i32> %v0, ptr addrspace(1) @out0
  ret void
}

; r16 | r4 r4 r4 r4 | r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1 r1
define void @an_unaligned_vector_stays_whole(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  %v0 = load <4 x i32>, ptr addrspace(3) %p, align 1
  store <4 x i32> %v0, ptr addrspace(1) @out0
  ret void
}

; r16 | r16 | r16
define amdgpu_kernel void @a_variable_lends_its_alignment(ptr addrspace(1) %g) {
  %v0 = load <4 x i32>, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @launched, i32 32), align 4
  store <4 x i32> %v0, ptr addrspace(1) @out0
  ret void
}

; w1 w2 | w1 w2 | w1 w1 w1
define void @copy_of_3_bytes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 1 %p, ptr addrspace(1) align 1 %g, i32 3, i1 false)
  ret void
}

; w4 w4 w4 | w4 w4 w4 | w4 w4 w4
define void @copy_of_12_bytes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 4 %p, ptr addrspace(1) align 4 %g, i32 12, i1 false)
  ret void
}

; w8 w8 w8 w8 | w8 w8 w8 | w8 w8 w8 w8
define void @copy_of_24_bytes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 8 %p, ptr addrspace(1) align 8 %g, i32 24, i1 false)
  ret void
}

; w16 w16 | w16 w16 | w16 w16
define void @copy_of_32_bytes(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 16 %p, ptr addrspace(1) align 16 %g, i32 32, i1 false)
  ret void
}

; r4 r8 r8 | r4 r8 r8 | r4 r8 r8
define void @a_copy_out_of_lds(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) align 8 %g, ptr addrspace(3) align 16 %p, i32 20, i1 false)
  ret void
}

; w4 w16 w16 | w4 w16 w16 | w4 w16 w16
define void @a_fill(ptr addrspace(3) %p, ptr addrspace(1) noalias %g) {
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %p, i8 0, i32 36, i1 false)
  ret void
}

declare void @llvm.assume(i1)
declare void @llvm.amdgcn.sched.barrier(i32)
declare void @llvm.memcpy.p3.p1.i32(ptr addrspace(3), ptr addrspace(1), i32, i1)
declare void @llvm.memcpy.p1.p3.i32(ptr addrspace(1), ptr addrspace(3), i32, i1)
declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)

!0 = !{!"types"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"short", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
