; Dynamic variables share one address, which the strictest of them aligns.
; ldscope report --gpu gfx942
; ldscope report --gpu gfx942 --dynamic-lds 64k --format remarks

target triple = "amdgcn-amd-amdhsa"

@flags = internal addrspace(3) global [5 x i32] poison, align 4
@dyn_words = external addrspace(3) global [0 x i32], align 4
@dyn_vectors = external addrspace(3) global [0 x <4 x float>], align 64

define internal void @use_vectors(i32 %i) #1 {
  %p = getelementptr i32, ptr addrspace(3) @dyn_vectors, i32 %i
  store volatile i32 %i, ptr addrspace(3) %p, align 4
  ret void
}

define amdgpu_kernel void @words_only(i32 %i) #0 {
  store volatile i32 1, ptr addrspace(3) @flags, align 4
  store volatile i32 2, ptr addrspace(3) @dyn_words, align 4
  ret void
}

define amdgpu_kernel void @words_and_vectors(i32 %i) #0 {
  store volatile i32 1, ptr addrspace(3) @flags, align 4
  store volatile i32 2, ptr addrspace(3) @dyn_words, align 4
  call void @use_vectors(i32 %i)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
attributes #1 = { noinline norecurse }
