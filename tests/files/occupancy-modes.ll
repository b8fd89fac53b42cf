; Mode, wave size, VGPRs and the ABI each change the figures or what is said of them.
; ldscope report --gpu gfx1100,gfx950 --abi pal
; ldscope report --gpu gfx1100 --mode cu --vgprs 200 --workgroup-size 64 --llvm 22

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [40960 x i8] poison, align 4

define amdgpu_kernel void @attention_tile(ptr addrspace(1) %out, i32 %j) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 %t, ptr addrspace(3) %mine, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %v = load i32, ptr addrspace(3) %other, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
