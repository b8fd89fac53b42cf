; Static and dynamic LDS, a callee with an LDS pointer, two returns, and an intrinsic that is left alone.
; ldscope opt -passes=amdgpu-sw-lower-lds -amdgpu-asan-instrument-lds=false
target triple = "amdgcn-amd-amdhsa"

@own = addrspace(3) global [10 x i32] poison, align 8
@callees = addrspace(3) global i8 poison
@launch = external addrspace(3) global [0 x i32]

define void @f(ptr addrspace(3) %p) #0 {
  %old = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic
  store i8 0, ptr addrspace(3) @callees
  ret void
}

define amdgpu_kernel void @k(i1 %c) #0 {
  call void @f(ptr addrspace(3) @launch)
  call void @llvm.memset.p3.i32(ptr addrspace(3) @own, i8 0, i32 40, i1 false)
  br i1 %c, label %early, label %late

early:                                            ; preds = %0
  ret void

late:                                             ; preds = %0
  %both = addrspacecast <2 x ptr addrspace(3)> <ptr addrspace(3) @own, ptr addrspace(3) null> to <2 x ptr>
  ret void
}

attributes #0 = { sanitize_address "amdgpu-no-heap-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-workitem-id-y" }

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nosanitize_address", i32 1}
