; ldscope run --gpu gfx90a
; ldscope run --gpu gfx90a --asan
; Each work-item writes the element after its own, so the last one leaves the array.
target triple = "amdgcn-amd-amdhsa"

@counts = internal addrspace(3) global [64 x i32] poison, align 4
@total = internal addrspace(3) global i32 poison, align 4

define amdgpu_kernel void @shift() "amdgpu-flat-work-group-size"="64,64" {
  store i32 0, ptr addrspace(3) @total, align 4
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %next = add i32 %i, 1
  %slot = getelementptr i32, ptr addrspace(3) @counts, i32 %next
  store i32 %i, ptr addrspace(3) %slot, align 4
  ret void
}
