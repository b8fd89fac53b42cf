; One add that is native, fixable or impossible by the GPU, and a maximum that LLVM 19 kept native.
; ldscope report --gpu gfx90a,gfx942,gfx950,gfx1030
; ldscope report --gpu gfx90a,gfx942 --format markdown
target triple = "amdgcn-amd-amdhsa"

define void @add(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic, align 4
  ret void
}

define void @max(ptr addrspace(1) %p, double %v) "amdgpu-unsafe-fp-atomics"="true" {
  %old = atomicrmw fmax ptr addrspace(1) %p, double %v syncscope("agent") monotonic, align 8
  ret void
}
