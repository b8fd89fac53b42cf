; Each cause of a dynamic stack is named.
; ldscope report --gpu gfx942

target triple = "amdgcn-amd-amdhsa"

define internal i32 @depth(i32 %n) #1 {
  %frame = alloca [16 x i32], align 4, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %frame, align 4
  %done = icmp eq i32 %n, 0
  br i1 %done, label %leaf, label %deeper

leaf:
  ret i32 0

deeper:
  %m = sub i32 %n, 1
  %r = call i32 @depth(i32 %m)
  %k = load volatile i32, ptr addrspace(5) %frame, align 4
  %s = xor i32 %r, %k
  ret i32 %s
}

define amdgpu_kernel void @recursive(ptr addrspace(1) %out, i32 %n) #0 {
  %r = call i32 @depth(i32 %n)
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @variable_array(i32 %n) #0 {
  %a = alloca i32, i32 %n, align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a, align 4
  ret void
}

define internal void @leaf_unmarked() #1 {
  ret void
}

define internal void @leaf_marked() #2 {
  ret void
}

define amdgpu_kernel void @calls_unmarked_leaf() #0 {
  call void @leaf_unmarked()
  ret void
}

define amdgpu_kernel void @calls_norecurse_leaf() #0 {
  call void @leaf_marked()
  ret void
}

define amdgpu_kernel void @fixed_array() #0 {
  %a = alloca [16 x i32], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
attributes #1 = { noinline }
attributes #2 = { noinline norecurse }
