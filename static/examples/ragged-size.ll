target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison, align 4

; Adds the two halves of each block of 256. Where `n` is no multiple of that, the last block has slots
; that nobody fills. Remove the semicolon below, and they hold 0.
define amdgpu_kernel void @fold(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %start = mul i32 %block, 256
  %i = add i32 %start, %id
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  ; store i32 0, ptr addrspace(3) %own, align 4
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %fill, label %meet
fill:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %value = load i32, ptr addrspace(1) %from, align 4
  store i32 %value, ptr addrspace(3) %own, align 4
  br label %meet
meet:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %inside, label %add, label %done
add:
  %other = xor i32 %id, 128
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %a = load i32, ptr addrspace(3) %own, align 4
  %b = load i32, ptr addrspace(3) %theirs, align 4
  %sum = add i32 %a, %b
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %sum, ptr addrspace(1) %to, align 4
  br label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
