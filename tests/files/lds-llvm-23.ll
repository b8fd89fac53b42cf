; LLVM 23's dialect stays as it is written: its triple, its floats and an attribute from the future.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgpu9.42-amd-amdhsa"

@"1st \22tile\22" = addrspace(3) global [2 x float] poison

define amdgpu_kernel void @"a kernel"(i32 not_yet_invented(1) %n) denormal_fpenv(float: preservesign) {
  store <2 x float> <float +inf, float f0x3F800000>, ptr addrspace(3) @"1st \22tile\22"
  %x = uitofp contract nneg i32 %n to float
  ret void
}
