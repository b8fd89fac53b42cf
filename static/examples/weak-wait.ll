target triple = "amdgcn-amd-amdhsa"

@first = internal addrspace(3) global [256 x i32] poison, align 4
@second = internal addrspace(3) global [256 x i32] poison, align 4

; Two tiles are copied straight into LDS, and the first is read while the second is on its way.
; A wait names how many copies may stay in flight, so the first wait needs vmcnt(1).
define amdgpu_kernel void @pipeline(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = and i32 %id, 192
  %from.1 = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %from.2 = getelementptr i32, ptr addrspace(1) %from.1, i32 256
  %to.1 = getelementptr i32, ptr addrspace(3) @first, i32 %wave
  %to.2 = getelementptr i32, ptr addrspace(3) @second, i32 %wave
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from.1, ptr addrspace(3) %to.1, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from.2, ptr addrspace(3) %to.2, i32 4, i32 0, i32 0)
  call void asm sideeffect "s_waitcnt vmcnt(2)", ""()
  call void @llvm.amdgcn.s.barrier()
  %mirror = sub i32 255, %id
  %at.1 = getelementptr i32, ptr addrspace(3) @first, i32 %mirror
  %one = load i32, ptr addrspace(3) %at.1, align 4
  call void asm sideeffect "s_waitcnt vmcnt(0)", ""()
  call void @llvm.amdgcn.s.barrier()
  %at.2 = getelementptr i32, ptr addrspace(3) @second, i32 %mirror
  %two = load i32, ptr addrspace(3) %at.2, align 4
  %sum = add i32 %one, %two
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" "target-cpu"="gfx942" }
