target triple = "amdgcn-amd-amdhsa"

@small = internal addrspace(3) global [16 x i32] poison
@large = internal addrspace(3) global [1024 x i32] poison
@table = internal addrspace(4) constant { i16, i16, [2 x float] } { i16 3, i16 1, [2 x float] [float 0.5, float 8.0] }
@text = internal addrspace(4) constant [4 x i8] c"\01\02\03\04"

define internal void @pick(i32 %n, i32 %two, float %half, ptr addrspace(5) %stack) alwaysinline {
entry:
  CONDITION
  br i1 %c, label %yes, label %no
yes:
  store volatile i32 0, ptr addrspace(3) @large
  call void @elsewhere()
  ret void
no:
  store volatile i32 0, ptr addrspace(3) @small
  ret void
}

declare void @elsewhere()

define amdgpu_kernel void @k(i32 %n) {
  %stack = alloca i32, addrspace(5)
  call void @pick(i32 %n, i32 2, float 0.5, ptr addrspace(5) %stack)
  ret void
}
