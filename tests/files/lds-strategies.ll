; Under `hybrid`, @all is the root, @two goes through the table and @one lies in @a's frame.
; ldscope opt -passes=amdgpu-lower-module-lds
; ldscope opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=kernel
target triple = "amdgcn-amd-amdhsa"

@all = addrspace(3) global i8 poison
@two = addrspace(3) global [5 x i32] poison
@one = addrspace(3) global i64 poison
@launch = external addrspace(3) global [0 x i8], align 64
@unused = addrspace(3) global i32 poison
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @two to ptr)], section "llvm.metadata"

define void @uses_all() #0 {
  store i8 0, ptr addrspace(3) @all
  ret void
}

define void @uses_two() #0 {
  store i32 0, ptr addrspace(3) @two
  store i8 0, ptr addrspace(3) @launch
  ret void
}

define void @uses_one() #0 {
  store i64 0, ptr addrspace(3) @one, align 1
  ret void
}

define amdgpu_kernel void @a() #0 {
  call void @uses_all()
  call void @uses_two()
  call void @uses_one()
  ret void
}

define amdgpu_kernel void @b() #0 {
  call void @uses_all()
  call void @uses_two()
  ret void
}

define amdgpu_kernel void @c() #0 {
  call void @uses_all()
  ret void
}

attributes #0 = { nounwind "amdgpu-no-lds-kernel-id" }
