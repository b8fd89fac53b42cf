target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [8252 x i8] poison

define amdgpu_kernel void @k(ptr addrspace(1) %sum, ptr addrspace(3) %launch) {
  store i8 0, ptr addrspace(3) @tile
  atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
  ret void
}
