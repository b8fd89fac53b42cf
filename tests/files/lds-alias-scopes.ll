; Each kernel with the module's struct adds a round of scopes to all that was rewritten before it.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@x = addrspace(3) global i32 poison
@y = addrspace(3) global i32 poison

define void @f() {
  store i32 0, ptr addrspace(3) @x, !alias.scope !0, !noalias !0
  call void @llvm.memcpy.p3.p3.i32(ptr addrspace(3) @x, ptr addrspace(3) @y, i32 4, i1 false)
  %shared = call i1 @llvm.amdgcn.is.shared(ptr addrspacecast (ptr addrspace(3) @y to ptr))
  ret void
}

define amdgpu_kernel void @first() {
  call void @f()
  store i32 1, ptr addrspace(3) @y
  ret void
}

define amdgpu_kernel void @second() {
  call void @f()
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
