; No variable is reached from two kernels, so every strategy is possible. The fields need padding.
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=hybrid
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=module
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=table
; opt -passes=amdgpu-lower-module-lds -amdgpu-lower-module-lds-strategy=kernel
target triple = "amdgcn-amd-amdhsa"

@odd = internal addrspace(3) global [17 x i8] poison, align 1
@wide = internal addrspace(3) global i64 poison, align 32
@pair = internal addrspace(3) global [2 x i8] poison, align 1
@launch = external addrspace(3) global [0 x i8], align 64

define internal void @fill(i32 %at) {
  %cell = getelementptr i8, ptr addrspace(3) @odd, i32 %at
  store i8 1, ptr addrspace(3) %cell, align 1
  store i64 2, ptr addrspace(3) @wide, align 8
  ret void
}

define internal void @spill() {
  store i8 3, ptr addrspace(3) @launch, align 1
  ret void
}

define amdgpu_kernel void @fixed() {
  call void @fill(i32 0)
  store i8 4, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @pair, i32 1), align 1
  ret void
}

define amdgpu_kernel void @sized() {
  call void @spill()
  store i8 5, ptr addrspace(3) @pair, align 1
  ret void
}
