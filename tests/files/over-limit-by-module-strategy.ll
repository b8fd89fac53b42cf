; The module strategy charges each kernel for a buffer that it never reaches.
; ldscope report --gpu gfx942 --strategy module --format markdown

target triple = "amdgcn-amd-amdhsa"

@sort_buf = internal addrspace(3) global [40960 x i8] poison, align 4
@scan_buf = internal addrspace(3) global [32768 x i8] poison, align 4

define internal void @sort(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @sort_buf, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define internal void @scan(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @scan_buf, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define amdgpu_kernel void @sort_a(i32 %i) #0 {
  call void @sort(i32 %i)
  ret void
}

define amdgpu_kernel void @sort_b(i32 %i) #0 {
  call void @sort(i32 %i)
  ret void
}

define amdgpu_kernel void @scan_a(i32 %i) #0 {
  call void @scan(i32 %i)
  ret void
}

define amdgpu_kernel void @scan_b(i32 %i) #0 {
  call void @scan(i32 %i)
  ret void
}

define amdgpu_kernel void @no_lds(i32 %i) #0 {
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
attributes #1 = { noinline norecurse }
