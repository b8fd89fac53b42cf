; `llc` numbers named barriers before it lowers LDS. The pass alone packs one like any variable.
; opt -passes=amdgpu-lower-module-lds -mcpu=gfx1250
target triple = "amdgcn-amd-amdhsa"

@gate = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison
@tile = internal addrspace(3) global [10 x i32] poison, align 4

define amdgpu_kernel void @k() {
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @gate)
  store i32 1, ptr addrspace(3) @tile, align 4
  ret void
}
