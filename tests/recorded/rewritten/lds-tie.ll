; Two kernels reach each variable. Of the two smallest, the last by name goes into the module's struct.
; opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(3) global [8 x i8] poison, align 8
@b = internal addrspace(3) global [8 x i8] poison, align 8
@c = internal addrspace(3) global [100 x i8] poison, align 16

define internal void @use_a() {
  store i8 1, ptr addrspace(3) @a, align 8
  ret void
}

define internal void @use_b() {
  store i8 2, ptr addrspace(3) @b, align 8
  ret void
}

define internal void @use_c() {
  store i8 3, ptr addrspace(3) @c, align 16
  ret void
}

define amdgpu_kernel void @bc() {
  call void @use_b()
  call void @use_c()
  ret void
}

define amdgpu_kernel void @ac() {
  call void @use_a()
  call void @use_c()
  ret void
}

define amdgpu_kernel void @ab() {
  call void @use_a()
  call void @use_b()
  ret void
}
