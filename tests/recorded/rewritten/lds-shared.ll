; Three kernels reach @everyone and @twin, two reach @some, and one reaches @single.
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=hybrid
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=module
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=kernel
target triple = "amdgcn-amd-amdhsa"

@everyone = internal addrspace(3) global i32 poison, align 4
@twin = internal addrspace(3) global [3 x i16] poison, align 2
@some = internal addrspace(3) global [4096 x i8] poison, align 1
@single = internal addrspace(3) global double poison, align 8
@direct = internal addrspace(3) global [5 x i8] poison, align 1

define internal void @common() {
  store i32 1, ptr addrspace(3) @everyone, align 4
  store i16 2, ptr addrspace(3) @twin, align 2
  ret void
}

define internal void @partial() {
  store i8 3, ptr addrspace(3) @some, align 1
  ret void
}

define internal void @own() {
  store double 4.000000e+00, ptr addrspace(3) @single, align 8
  ret void
}

define amdgpu_kernel void @small() {
  call void @common()
  store i8 5, ptr addrspace(3) @direct, align 1
  ret void
}

define amdgpu_kernel void @middle() {
  call void @common()
  call void @partial()
  ret void
}

define amdgpu_kernel void @large() {
  call void @common()
  call void @partial()
  call void @own()
  ret void
}
