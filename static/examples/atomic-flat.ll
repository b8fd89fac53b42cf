target triple = "amdgcn-amd-amdhsa"

define void @may_be_private(ptr %p, double %v) {
  %old = atomicrmw fadd ptr %p, double %v syncscope("agent") monotonic, align 8, !amdgpu.no.fine.grained.memory !0
  ret void
}

define void @never_private(ptr %p, double %v) {
  %old = atomicrmw fadd ptr %p, double %v syncscope("agent") monotonic, align 8, !amdgpu.no.fine.grained.memory !0, !noalias.addrspace !1
  ret void
}

!0 = !{}
!1 = !{i32 5, i32 6}
