target triple = "amdgcn-amd-amdhsa"

@pair = internal addrspace(3) global [2 x i32] poison, align 4
@table = addrspace(1) global [2 x i32] zeroinitializer, align 4

define amdgpu_kernel void @copy() {
  %x = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1)
  store i32 %x, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @pair to ptr), i64 1)
  ret void
}
