; An indirect call brings in a buffer that its real target never uses.
; ldscope report --gpu gfx942,gfx950

target triple = "amdgcn-amd-amdhsa"

@fft_buf = internal addrspace(3) global [49152 x i8] poison, align 4
@own = internal addrspace(3) global [20480 x i8] poison, align 4

@fft_callbacks = addrspace(1) global [1 x ptr] [ptr @fft_step]
@log_callback = addrspace(1) global ptr @log_step

define internal void @fft_step(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @fft_buf, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define internal void @log_step(i32 %i) #1 {
  ret void
}

define amdgpu_kernel void @calls_pointer(i32 %i) #0 {
  %p = getelementptr i32, ptr addrspace(3) @own, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  %f = load ptr, ptr addrspace(1) @log_callback, align 8
  call void %f(i32 %i)
  ret void
}

@own2 = internal addrspace(3) global [20480 x i8] poison, align 4

define amdgpu_kernel void @calls_directly(i32 %i) #0 {
  %own2.p = getelementptr i32, ptr addrspace(3) @own2, i32 %i
  store volatile i32 %i, ptr addrspace(3) %own2.p, align 4
  call void @log_step(i32 %i)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
attributes #1 = { noinline norecurse }
