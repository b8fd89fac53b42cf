target triple = "amdgcn-amd-amdhsa"

@flag = internal addrspace(3) global i8 poison, align 1
@tile = internal addrspace(3) global [4200 x float] poison, align 16
@bins = internal addrspace(3) global [1250 x i32] poison, align 4

define amdgpu_kernel void @reduce(ptr addrspace(1) %peak, float %x) #0 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  store i8 1, ptr addrspace(3) @flag
  call void @count(i32 %i)
  %p = getelementptr float, ptr addrspace(3) @tile, i32 %i
  store float %x, ptr addrspace(3) %p
  %old = atomicrmw fmax ptr addrspace(1) %peak, float %x syncscope("agent") monotonic
  ret void
}

define internal void @count(i32 %i) noinline norecurse {
  %bin = getelementptr i32, ptr addrspace(3) @bins, i32 %i
  store i32 1, ptr addrspace(3) %bin
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
