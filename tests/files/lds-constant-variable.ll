; ldscope report --gpu gfx942
; llc folds the load and records 0 bytes, so the 12 shown come with a warning.
target triple = "amdgcn-amd-amdhsa"

@fixed = addrspace(3) constant [3 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %v = load i32, ptr addrspace(3) @fixed
  store i32 %v, ptr addrspace(1) %out
  ret void
}
