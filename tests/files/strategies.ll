; Each variable gets another lowering, and the strategies differ in bytes and look-ups.
; ldscope report --gpu gfx942
; ldscope report --gpu gfx942 --strategy kernel
; ldscope report --gpu gfx942 --format remarks

target triple = "amdgcn-amd-amdhsa"

@common = internal addrspace(3) global [64 x i8] poison, align 4
@big = internal addrspace(3) global [16384 x i8] poison, align 4
@solo = internal addrspace(3) global [1024 x i8] poison, align 4

define internal void @use_common(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @common, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define internal void @use_big(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @big, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define internal void @use_solo(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @solo, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define amdgpu_kernel void @small(i32 %i) #0 {
  call void @use_common(i32 %i)
  ret void
}

define amdgpu_kernel void @big_a(i32 %i) #0 {
  call void @use_common(i32 %i)
  call void @use_big(i32 %i)
  ret void
}

define amdgpu_kernel void @big_b(i32 %i) #0 {
  call void @use_common(i32 %i)
  call void @use_big(i32 %i)
  call void @use_solo(i32 %i)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
attributes #1 = { noinline norecurse }
