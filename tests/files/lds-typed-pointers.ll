; clang 14's dialect: typed pointers, `inrange` on an index, and constant expressions since removed.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [8 x float] undef, align 4
@vtable = constant { [2 x i8*] } zeroinitializer

define amdgpu_kernel void @k(i8*** %0, i64* %1) {
  store i8 0, i8 addrspace(3)* bitcast ([8 x float] addrspace(3)* @tile to i8 addrspace(3)*)
  store i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @vtable, i32 0, inrange i32 0, i32 1), i8*** %0
  store i64 zext (i32 ptrtoint ([8 x float] addrspace(3)* @tile to i32) to i64), i64* %1
  ret void
}
