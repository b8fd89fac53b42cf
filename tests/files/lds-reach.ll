; `llvm.trap` may call back, so @asserts pays for @escaped. Recursion and a quiet declaration add nothing.
; @odd is aligned less than its type, so it gets more padding than its alignment asks for.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@escaped = addrspace(3) global i32 poison
@wide = addrspace(3) global [100 x i8] poison
@odd = addrspace(3) global <8 x float> poison, align 4
@hook = addrspace(1) global ptr @hooked

define void @hooked() {
  store i32 0, ptr addrspace(3) @escaped
  ret void
}

define void @recurses() {
  store i8 0, ptr addrspace(3) @wide
  store i8 0, ptr addrspace(3) @odd
  call void @recurses()
  ret void
}

define amdgpu_kernel void @asserts() {
  call void @llvm.trap()
  unreachable
}

define amdgpu_kernel void @calm() {
  call void @recurses()
  call void @quiet()
  ret void
}

declare void @quiet() nocallback
