; ldscope run --gpu gfx942,gfx1100
; ldscope run --gpu gfx1100 --format markdown
; ldscope run --gpu gfx1100 --format json --arg 1=3
; The last steps of a reduction have no barrier, which is safe only while 64 work-items are one wave.
target triple = "amdgcn-amd-amdhsa"

@sums = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @halves(ptr addrspace(1) %out, i32 %scale) "amdgpu-flat-work-group-size"="64,64" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @sums, i32 %i
  %value = mul i32 %i, %scale
  store volatile i32 %value, ptr addrspace(3) %mine, align 4
  %j = xor i32 %i, 32
  %theirs = getelementptr i32, ptr addrspace(3) @sums, i32 %j
  %other = load volatile i32, ptr addrspace(3) %theirs, align 4
  %sum = add i32 %value, %other
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %sum, ptr addrspace(1) %result, align 4
  ret void
}
