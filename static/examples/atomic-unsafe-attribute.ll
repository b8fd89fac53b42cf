target triple = "amdgcn-amd-amdhsa"

define void @old_attribute(ptr addrspace(1) %p, float %v) #0 {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic, align 4
  ret void
}

define void @no_attribute(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") monotonic, align 4
  ret void
}

attributes #0 = { "amdgpu-unsafe-fp-atomics"="true" }
