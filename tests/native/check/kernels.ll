; The kernels of kernels.cl, with its lines.
target triple = "amdgcn-amd-amdhsa"

@slots = addrspace(3) global [128 x i32] poison
@tile = addrspace(3) global [64 x [32 x i32]] poison

define amdgpu_kernel void @flip(ptr addrspace(1) %out) #0 !dbg !2 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @slots, i32 %i
  store i32 %i, ptr addrspace(3) %own, !dbg !DILocation(line: 3, scope: !2)
  %j = sub i32 127, %i
  %other = getelementptr i32, ptr addrspace(3) @slots, i32 %j
  %value = load i32, ptr addrspace(3) %other, !dbg !DILocation(line: 4, scope: !2)
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %value, ptr addrspace(1) %result
  ret void
}

define amdgpu_kernel void @column(ptr addrspace(1) %out) #1 !dbg !3 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [32 x i32], ptr addrspace(3) @tile, i32 %i
  store i32 1, ptr addrspace(3) %row, !dbg !DILocation(line: 9, scope: !3)
  ret void
}

define amdgpu_kernel void @decrement(ptr addrspace(1) %out) #1 !dbg !4 {
  %old = atomicrmw fsub ptr addrspace(1) %out, float 1.0 monotonic, !dbg !DILocation(line: 13, scope: !4)
  ret void
}

attributes #0 = { "target-cpu"="gfx942" "amdgpu-flat-work-group-size"="128,128" }
attributes #1 = { "target-cpu"="gfx942" "amdgpu-flat-work-group-size"="64,64" }

!1 = !DIFile(filename: "kernels.cl", directory: "native/check")
!2 = distinct !DISubprogram(name: "flip", file: !1, line: 1)
!3 = distinct !DISubprogram(name: "column", file: !1, line: 7)
!4 = distinct !DISubprogram(name: "decrement", file: !1, line: 12)
