target triple = "amdgcn-amd-amdhsa"

define void @global_f32(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fmax ptr addrspace(1) %p, float %v syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !0
  ret void
}

define void @global_f64(ptr addrspace(1) %p, double %v) {
  %old = atomicrmw fmax ptr addrspace(1) %p, double %v syncscope("agent") monotonic, align 8, !amdgpu.no.fine.grained.memory !0
  ret void
}

define void @global_f64_bare(ptr addrspace(1) %p, double %v) {
  %old = atomicrmw fmax ptr addrspace(1) %p, double %v syncscope("agent") monotonic, align 8
  ret void
}

define void @lds_f32(ptr addrspace(3) %p, float %v) {
  %old = atomicrmw fmax ptr addrspace(3) %p, float %v syncscope("workgroup") monotonic, align 4
  ret void
}

!0 = !{}
