target triple = "amdgcn-amd-amdhsa"

@values = internal addrspace(3) global [256 x i32] poison, align 4

; Each work-item reads what another wave wrote, and nothing makes it wait.
; Remove the three semicolons below, and the race goes.
define amdgpu_kernel void @reverse(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @values, i32 %id
  store i32 %id, ptr addrspace(3) %own, align 4
  ; fence syncscope("workgroup") release
  ; call void @llvm.amdgcn.s.barrier()
  ; fence syncscope("workgroup") acquire
  %mirror = sub i32 255, %id
  %other = getelementptr i32, ptr addrspace(3) @values, i32 %mirror
  %value = load i32, ptr addrspace(3) %other, align 4
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

!0 = !{i32 256, i32 1, i32 1}
