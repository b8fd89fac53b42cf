; An aligned access gets one check and an unaligned one two. The phi follows its split predecessor.
; ldscope opt -passes=amdgpu-sw-lower-lds
target triple = "amdgcn-amd-amdhsa"

@v = addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @k() sanitize_address {
  %1 = load i32, ptr addrspace(3) @v, align 4
  store i32 %1, ptr addrspace(3) @v, align 1
  br label %2

2:                                                ; preds = %0
  %3 = phi i32 [ %1, %0 ]
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nosanitize_address", i32 1}
