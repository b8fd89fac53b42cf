; Only constants that mention LDS become instructions: repeated, nested, in aggregates and in a phi.
; The second kernel shares an expression with the first, and pays for nothing else.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@a = addrspace(3) global [4 x i32] poison
@b = addrspace(3) global i16 poison
@g = addrspace(1) global [4 x i32] zeroinitializer

define amdgpu_kernel void @first(ptr %out, i1 %c) {
  %twice = add i32 ptrtoint (ptr addrspace(3) @a to i32), ptrtoint (ptr addrspace(3) @a to i32)
  store i32 %twice, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 4)
  store { ptr addrspace(3), i8 } { ptr addrspace(3) @b, i8 1 }, ptr %out
  store i8 0, ptr addrspace(3) getelementptr ([4 x i32], ptr addrspace(3) @a, i32 0, i32 0)
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ null, %0 ], [ addrspacecast (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @a, i32 8) to ptr), %side ]
  ret void
}

define amdgpu_kernel void @second(ptr %out) {
  store i32 ptrtoint (ptr addrspace(3) @a to i32), ptr %out
  store i32 xor (i32 xor (i32 ptrtoint (ptr @first to i32), i32 4), i32 xor (i32 4, i32 ptrtoint (ptr addrspace(3) @a to i32))), ptr %out
  ret void
}
