target triple = "amdgcn-amd-amdhsa"

; A row is 32 floats, so with 32 banks a whole column lies in one of them.
; Make the row one float longer, and the conflict goes.
%row = type { [32 x float] }

@tile = internal addrspace(3) global [32 x %row] poison, align 16

define amdgpu_kernel void @transpose(ptr addrspace(1) %out, ptr addrspace(1) %in) !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %from = getelementptr [32 x float], ptr addrspace(1) %in, i32 %y, i32 %x
  %value = load float, ptr addrspace(1) %from, align 4
  %in.row = getelementptr %row, ptr addrspace(3) @tile, i32 %y, i32 0, i32 %x
  store float %value, ptr addrspace(3) %in.row, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %in.column = getelementptr %row, ptr addrspace(3) @tile, i32 %x, i32 0, i32 %y
  %turned = load float, ptr addrspace(3) %in.column, align 4
  %to = getelementptr [32 x float], ptr addrspace(1) %out, i32 %y, i32 %x
  store float %turned, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare void @llvm.amdgcn.s.barrier()

!0 = !{i32 32, i32 32, i32 1}
