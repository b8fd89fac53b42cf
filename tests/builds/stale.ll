; An earlier `counter` than the one in hip/kernels.s, from when it had LDS.
@partial = addrspace(3) global i32 poison

define amdgpu_kernel void @counter() {
  store i32 0, ptr addrspace(3) @partial
  ret void
}
