; Flat pointers that are tested at run time, and private ones, which gfx1250 casts to flat.
; opt -passes=atomic-expand -mcpu=gfx90a
; opt -passes=atomic-expand -mcpu=gfx1250
target triple = "amdgcn-amd-amdhsa"

define i64 @may_be_private(ptr %p, i64 %v) {
  %old = atomicrmw add ptr %p, i64 %v monotonic, align 8
  ret i64 %old
}

define i64 @never_private(ptr %p, i64 %v) {
  %old = atomicrmw add ptr %p, i64 %v monotonic, align 8, !noalias.addrspace !1
  ret i64 %old
}

define float @each_space(ptr %p, float %v) {
  %old = atomicrmw fadd ptr %p, float %v syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret float %old
}

define i32 @scratch(ptr addrspace(5) %p, i32 %v) {
  %old = atomicrmw xor ptr addrspace(5) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @or_zero(ptr addrspace(1) %p) {
  %old = atomicrmw or ptr addrspace(1) %p, i32 0 seq_cst, align 4
  ret i32 %old
}

!0 = !{}
!1 = !{i32 5, i32 6}
