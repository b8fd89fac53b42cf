; A flat pointer is tested for LDS and private memory, unless metadata rules them out.
; ldscope opt -passes=atomic-expand -mcpu=gfx90a
target triple = "amdgcn-amd-amdhsa"

define float @three_ways(ptr %p, float %v) {
  %old = atomicrmw fadd ptr %p, float %v syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret float %old
}

define i64 @maybe_private(ptr %p, i64 %v) {
  %old = atomicrmw add ptr %p, i64 %v monotonic, align 8
  ret i64 %old
}

define i64 @never_private(ptr %p, i64 %v) {
  %old = atomicrmw add ptr %p, i64 %v monotonic, align 8, !noalias.addrspace !1
  ret i64 %old
}

define i32 @private(ptr addrspace(5) %p, i32 %v) {
  %old = atomicrmw umin ptr addrspace(5) %p, i32 %v seq_cst, align 4
  ret i32 %old
}

!0 = !{}
!1 = !{i32 5, i32 6}
