; Above each kernel are its `.group_segment_fixed_size` and `.uses_dynamic_stack` from `llc-22 -mcpu=gfx942`.
target triple = "amdgcn-amd-amdhsa"

@small = internal addrspace(3) global [16 x i32] poison
@large = internal addrspace(3) global [1024 x i32] poison
@wants_large = internal addrspace(4) constant i1 false
@to_small = internal alias void (), ptr @use_small
@to_alias = internal alias void (), ptr @to_small

declare void @external()

define internal void @use_small() alwaysinline {
  store volatile i32 0, ptr addrspace(3) @small
  ret void
}

define internal void @use_large() {
  store volatile i32 0, ptr addrspace(3) @large
  ret void
}

define internal void @either(i32 %n) alwaysinline {
  %twice = shl i32 %n, 1
  %is_large = icmp sgt i32 %twice, 16
  br i1 %is_large, label %large, label %small
large:
  store volatile i32 0, ptr addrspace(3) @large
  ret void
small:
  call void @use_small()
  ret void
}

define internal void @by_range(i32 %lane, i32 %limit) alwaysinline {
  %low = and i32 %lane, 63
  %is_inside = icmp ult i32 %low, %limit
  br i1 %is_inside, label %done, label %outside
outside:
  store volatile i32 0, ptr addrspace(3) @large
  br label %done
done:
  ret void
}

define internal void @by_constant_variable() alwaysinline {
  %wanted = load i1, ptr addrspace(4) @wants_large
  %n = select i1 %wanted, i32 100, i32 1
  call void @either(i32 %n)
  ret void
}

define internal void @by_case(i32 %n) alwaysinline {
entry:
  switch i32 %n, label %far [ i32 1, label %done  i32 2, label %done ]
far:
  call void @external()
  br label %done
done:
  %value = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %far ]
  store volatile i32 %value, ptr addrspace(3) @small
  ret void
}

define internal void @apply(ptr %function) alwaysinline {
  call void %function()
  ret void
}

define internal void @defined_later() alwaysinline {
  store volatile i32 0, ptr addrspace(3) @small
  ret void
}

define internal void @sized(i32 %n) alwaysinline {
  %array = alloca i32, i32 %n, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %array
  ret void
}

define internal void @own_array(i32 %i) alwaysinline {
  %array = alloca { i32, i32 }, addrspace(5)
  %field = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %i
  store i32 0, ptr addrspace(5) %field
  ret void
}

define internal ptr addrspace(5) @element(ptr addrspace(5) %array, i32 %i) alwaysinline {
  %element = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %i
  ret ptr addrspace(5) %element
}

define internal void @changes_copy(ptr addrspace(5) byval({ i32, i32 }) align 4 %pair) alwaysinline {
  store i32 0, ptr addrspace(5) %pair
  ret void
}

define internal i32 @reads_copy(ptr addrspace(5) byval({ i32, i32 }) align 4 %pair) alwaysinline memory(argmem: read) {
  %first = load i32, ptr addrspace(5) %pair
  ret i32 %first
}

define internal void @recursive() alwaysinline {
  call void @recursive()
  ret void
}

define internal void @ping() alwaysinline {
  call void @pong()
  ret void
}

define internal void @pong() alwaysinline {
  call void @ping()
  ret void
}

define internal void @two_ways_in(i1 %first, i1 %again) alwaysinline {
  br i1 %first, label %left, label %right
left:
  store volatile i32 0, ptr addrspace(3) @small
  br i1 %again, label %right, label %done
right:
  br i1 %again, label %left, label %done
done:
  ret void
}

; llc: 64 false
define amdgpu_kernel void @asked_by_callee(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @use_small()
  ret void
}

; llc: 4096 false
define amdgpu_kernel void @asked_by_call(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @use_large() alwaysinline
  ret void
}

; llc: 64 false
define amdgpu_kernel void @through_aliases(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @to_alias()
  ret void
}

; llc: 64 false
define amdgpu_kernel void @small_side_only(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @either(i32 8)
  ret void
}

; llc: 4096 false
define amdgpu_kernel void @large_side_only(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @either(i32 9)
  ret void
}

; llc: 4160 false
define amdgpu_kernel void @both_sides(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @either(i32 %n)
  ret void
}

; llc: 0 false
define amdgpu_kernel void @within_range(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @by_range(i32 %n, i32 64)
  ret void
}

; llc: 4096 false
define amdgpu_kernel void @perhaps_outside_range(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @by_range(i32 %n, i32 63)
  ret void
}

; llc: 64 false
define amdgpu_kernel void @constant_variable(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @by_constant_variable()
  ret void
}

; llc: 64 false
define amdgpu_kernel void @known_case(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @by_case(i32 2)
  ret void
}

; llc: 64 true
define amdgpu_kernel void @default_case(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @by_case(i32 3)
  ret void
}

; llc: 64 false
define amdgpu_kernel void @pointer_becomes_callee(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @apply(ptr @defined_later)
  ret void
}

; llc: 0 false
define amdgpu_kernel void @count_becomes_constant(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @sized(i32 4)
  ret void
}

; llc: 0 true
define amdgpu_kernel void @count_stays_variable(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @sized(i32 %n)
  ret void
}

; llc: 4160 true
define amdgpu_kernel void @alloca_after_split_entry(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @either(i32 %n)
  %late = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %late
  ret void
}

; llc: 16384 false
define amdgpu_kernel void @array_for_each_call(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @own_array(i32 %n)
  call void @own_array(i32 1)
  ret void
}

; llc: 8192 false
define amdgpu_kernel void @returned_pointer(ptr addrspace(1) %out, i32 %n, i1 %c) {
  %array = alloca { i32, i32 }, addrspace(5)
  %field = call ptr addrspace(5) @element(ptr addrspace(5) %array, i32 %n)
  store i32 0, ptr addrspace(5) %field
  ret void
}

; llc: 16384 false
define amdgpu_kernel void @byval_is_copied(ptr addrspace(1) %out, i32 %n, i1 %c) {
  %pair = alloca { i32, i32 }, addrspace(5)
  store i32 %n, ptr addrspace(5) %pair
  call void @changes_copy(ptr addrspace(5) byval({ i32, i32 }) align 4 %pair)
  ret void
}

; llc: 8192 false
define amdgpu_kernel void @byval_is_only_read(ptr addrspace(1) %out, i32 %n, i1 %c) {
  %pair = alloca { i32, i32 }, addrspace(5)
  store i32 %n, ptr addrspace(5) %pair
  %first = call i32 @reads_copy(ptr addrspace(5) byval({ i32, i32 }) align 4 %pair)
  store i32 %first, ptr addrspace(1) %out
  ret void
}

; llc: 0 true
define amdgpu_kernel void @recursion_stays(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @recursive()
  ret void
}

; llc: 0 true
define amdgpu_kernel void @mutual_recursion_stays(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @ping()
  ret void
}

; llc: 64 false
define amdgpu_kernel void @irreducible_loop(ptr addrspace(1) %out, i32 %n, i1 %c) {
  call void @two_ways_in(i1 false, i1 %c)
  ret void
}
