; A call through a pointer reaches every function whose address is taken.
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=hybrid
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=module
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=kernel
target triple = "amdgcn-amd-amdhsa"

@handler = addrspace(1) global ptr @handle
@queue = internal addrspace(3) global [12 x i32] poison, align 4
@flag = internal addrspace(3) global i8 poison, align 1

define internal void @handle() {
  store i32 1, ptr addrspace(3) @queue, align 4
  ret void
}

define amdgpu_kernel void @dispatch(ptr %callee) {
  call void %callee()
  store i8 2, ptr addrspace(3) @flag, align 1
  ret void
}

define amdgpu_kernel void @bystander() {
  store i32 3, ptr addrspace(3) @queue, align 4
  ret void
}
