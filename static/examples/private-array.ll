target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @traverse(ptr addrspace(1) %out, i32 %i, i32 %j, i8 %rank) #0 {
  %stack = alloca [5 x { i32, i8 }], align 4, addrspace(5)
  %node = getelementptr inbounds [5 x { i32, i8 }], ptr addrspace(5) %stack, i32 0, i32 %i, i32 0
  store i32 %j, ptr addrspace(5) %node, align 4
  %tag = getelementptr inbounds [5 x { i32, i8 }], ptr addrspace(5) %stack, i32 0, i32 %i, i32 1
  store i8 %rank, ptr addrspace(5) %tag, align 4
  %top = getelementptr inbounds [5 x { i32, i8 }], ptr addrspace(5) %stack, i32 0, i32 %j, i32 0
  %v = load i32, ptr addrspace(5) %top, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @traverse_wide_tag(ptr addrspace(1) %out, i32 %i, i32 %j, i32 %rank) #0 {
  %stack = alloca [5 x [2 x i32]], align 4, addrspace(5)
  %node = getelementptr inbounds [5 x [2 x i32]], ptr addrspace(5) %stack, i32 0, i32 %i, i32 0
  store i32 %j, ptr addrspace(5) %node, align 4
  %tag = getelementptr inbounds [5 x [2 x i32]], ptr addrspace(5) %stack, i32 0, i32 %i, i32 1
  store i32 %rank, ptr addrspace(5) %tag, align 4
  %top = getelementptr inbounds [5 x [2 x i32]], ptr addrspace(5) %stack, i32 0, i32 %j, i32 0
  %v = load i32, ptr addrspace(5) %top, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,1024" }
