; Above each kernel is what `llc` made of it. A GPU's line has `.group_segment_fixed_size` from
; LLVM 19, 20, 21 and 22. The homes are those after `llc-22 -mcpu=gfx942 -stop-after=amdgpu-promote-alloca`,
; of the arrays that live code uses.
target triple = "amdgcn-amd-amdhsa"

@dynamic = external addrspace(3) global [0 x i32]
@odd = internal addrspace(3) global [3 x i8] poison
@large = internal addrspace(3) global [20000 x i8] poison

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @sixteen_words(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [16 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 4352 4352 4352 0
; gfx1100: 4352 4352 4352 0
; homes: %a registers
define amdgpu_kernel void @seventeen_words(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [17 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 8448 8448 8448 8448
; gfx1100: 8448 8448 8448 8448
; homes: %a lds
define amdgpu_kernel void @thirty_three_words(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [33 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 8192 0
; gfx1100: 0 0 8192 0
; homes: %a registers
define amdgpu_kernel void @sixteen_doubles(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [16 x double], align 8, addrspace(5)
  %a.at = getelementptr inbounds double, ptr addrspace(5) %a, i32 %i
  store double zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 4096 4096 0 0
; gfx1100: 4096 4096 0 0
; homes: %a registers
define amdgpu_kernel void @sixty_four_bytes(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [64 x i8], align 8, addrspace(5)
  %a.at = getelementptr inbounds i8, ptr addrspace(5) %a, i32 %i
  store i8 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 10240 10240 0 0
; gfx1100: 10240 10240 0 0
; homes: %a registers
define amdgpu_kernel void @raised_vector_limit(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 "amdgpu-promote-alloca-to-vector-max-regs"="64" {
  %a = alloca [40 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 256 256 256 256
; gfx1100: 256 256 256 256
; homes: %a lds
define amdgpu_kernel void @scalar(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca i32, align 8, addrspace(5)
  store i32 0, ptr addrspace(5) %a
  ret void
}

; gfx942: 512 512 512 512
; gfx1100: 512 512 512 512
; homes: %a lds
define amdgpu_kernel void @struct_of_like_fields(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca { float, float }, align 8, addrspace(5)
  %a.at = getelementptr inbounds float, ptr addrspace(5) %a, i32 %i
  store float zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 2048 2048 0 0
; gfx1100: 2048 2048 0 0
; homes: %a registers
define amdgpu_kernel void @nested_with_one_index(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [2 x [4 x i32]], align 8, addrspace(5)
  %a.at = getelementptr inbounds [4 x i32], ptr addrspace(5) %a, i32 %i, i32 1
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 2048 2048 2048 2048
; gfx1100: 2048 2048 2048 2048
; homes: %a lds
define amdgpu_kernel void @nested_with_two_indices(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [2 x [4 x i32]], align 8, addrspace(5)
  %a.at = getelementptr inbounds [4 x i32], ptr addrspace(5) %a, i32 %i, i32 %j
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 2048 2048 0 0
; gfx1100: 2048 2048 0 0
; homes: %a registers
define amdgpu_kernel void @chain_of_geps(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [8 x i32], align 8, addrspace(5)
  %row = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %row.at = getelementptr inbounds i8, ptr addrspace(5) %row, i32 -4
  store i32 zeroinitializer, ptr addrspace(5) %row.at
  ret void
}

; gfx942: 2048 2048 2048 2048
; gfx1100: 2048 2048 2048 2048
; homes: %a lds
define amdgpu_kernel void @byte_offset(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [8 x i32], align 8, addrspace(5)
  %bytes = shl i32 %i, 2
  %a.at = getelementptr inbounds i8, ptr addrspace(5) %a, i32 %bytes
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @part_as_vector(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [8 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store <2 x float> zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 2048 2048 2048 2048
; gfx1100: 2048 2048 2048 2048
; homes: %a lds
define amdgpu_kernel void @part_as_wider_scalar(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [8 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i64 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @whole_as_integer(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  store i128 0, ptr addrspace(5) %a
  ret void
}

; gfx942: 1024 1024 1024 1024
; gfx1100: 1024 1024 1024 1024
; homes: %a lds
define amdgpu_kernel void @whole_as_aggregate(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  store [4 x i32] zeroinitializer, ptr addrspace(5) %a
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @filled_whole(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 0, i32 16, i1 false)
  ret void
}

; gfx942: 1024 1024 1024 1024
; gfx1100: 1024 1024 1024 1024
; homes: %a lds
define amdgpu_kernel void @filled_in_part(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 0, i32 8, i1 false)
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @bytes_filled_by_loop(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [16 x i8], align 8, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 0, i32 %i, i1 false)
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @copied_within(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %half = getelementptr inbounds i32, ptr addrspace(5) %a, i32 2
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %a, ptr addrspace(5) %half, i32 8, i1 false)
  ret void
}

; gfx942: 2048 2048 2048 2048
; gfx1100: 2048 2048 2048 2048
; homes: %a lds, %b lds
define amdgpu_kernel void @copied_between(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %b = alloca [4 x i32], align 8, addrspace(5)
  %b.at = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %b.at
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %a, ptr addrspace(5) %b, i32 16, i1 false)
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a registers
define amdgpu_kernel void @private_atomic(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %old = atomicrmw add ptr addrspace(5) %a, i32 1 seq_cst
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; gfx942: 1024 1024 1024 1024
; gfx1100: 1024 1024 1024 1024
; homes: %a lds
define amdgpu_kernel void @chosen_within(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %next = getelementptr inbounds i32, ptr addrspace(5) %a, i32 1
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %next
  store i32 0, ptr addrspace(5) %p
  ret void
}

; gfx942: 1024 1024 1024 1024
; gfx1100: 1024 1024 1024 1024
; homes: %a lds
define amdgpu_kernel void @chosen_or_null(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) null
  store i32 0, ptr addrspace(5) %p
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch, %b scratch
define amdgpu_kernel void @chosen_between(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  %b = alloca [4 x i32], align 8, addrspace(5)
  %p = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  store i32 0, ptr addrspace(5) %p
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @advanced_by_loop(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
entry:
  %a = alloca [4 x i32], align 8, addrspace(5)
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %a, %entry ], [ %next, %loop ]
  store i32 0, ptr addrspace(5) %p
  %next = getelementptr inbounds i32, ptr addrspace(5) %p, i32 1
  br i1 %c, label %loop, label %done
done:
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @volatile(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @address_stored(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [4 x i32], align 8, addrspace(5)
  store ptr addrspace(5) %a, ptr addrspace(1) %out
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @without_inbounds(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @with_a_count(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca i32, i32 4, align 4, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @not_optimized(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 noinline optnone {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @feature_off(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 "target-features"="-promote-alloca" {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @lds_argument(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c, ptr addrspace(3) %shared) #0 {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 0 0 0 0
; homes: %a scratch
define amdgpu_kernel void @dynamic_lds(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) #0 {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  store i32 0, ptr addrspace(3) @dynamic
  ret void
}

; gfx942: 24576 24576 24576 24576
; gfx1100: 24576 24576 24576 24576
; homes: %a lds
define amdgpu_kernel void @default_bounds(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 40960 40960 40960 40960
; homes: %a scratch
define amdgpu_kernel void @too_large_by_default(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [5 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 6144 6144 6144 6144
; gfx1100: 6144 6144 6144 6144
; homes: %a lds
define amdgpu_kernel void @bounds_of_256(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) "amdgpu-flat-work-group-size"="1,256" {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 3072 3072 3072 3072
; gfx1100: 3072 3072 3072 3072
; homes: %a lds
define amdgpu_kernel void @in_cu_mode(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) "amdgpu-flat-work-group-size"="1,128" "target-features"="+cumode" {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  ret void
}

; gfx942: 8200 8200 8200 8200
; gfx1100: 8200 8200 8200 8200
; homes: %a lds
define amdgpu_kernel void @after_own_lds(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca { i64 }, align 8, addrspace(5)
  %a.at = getelementptr inbounds i64, ptr addrspace(5) %a, i32 %i
  store i64 zeroinitializer, ptr addrspace(5) %a.at
  store i8 0, ptr addrspace(3) @odd
  ret void
}

; gfx942: 20000 20000 20000 20000
; gfx1100: 44576 44576 44576 44576
; homes: %a scratch
define amdgpu_kernel void @own_lds_leaves_no_room(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  store i8 0, ptr addrspace(3) @large
  ret void
}

; gfx942: 32768 32768 32768 32768
; gfx1100: 0 0 0 0
; homes: %a registers, %b registers, %d registers, %e registers, %f lds
define amdgpu_kernel void @out_of_registers(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [8 x i32], align 8, addrspace(5)
  %b = alloca [8 x i32], align 8, addrspace(5)
  %d = alloca [8 x i32], align 8, addrspace(5)
  %e = alloca [8 x i32], align 8, addrspace(5)
  %f = alloca [8 x i32], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  %b.at = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %b.at
  %d.at = getelementptr inbounds i32, ptr addrspace(5) %d, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %d.at
  %e.at = getelementptr inbounds i32, ptr addrspace(5) %e, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %e.at
  %f.at = getelementptr inbounds i32, ptr addrspace(5) %f, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %f.at
  ret void
}

; gfx942: 16384 16384 16384 16384
; gfx1100: 40960 40960 40960 40960
; homes: %a scratch, %b lds
define amdgpu_kernel void @loop_picks_first(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
entry:
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %b = alloca [2 x { i32, i8 }], align 8, addrspace(5)
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  store i32 1, ptr addrspace(5) %a
  br label %loop
loop:
  %b.at = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %b.at
  br i1 %c, label %loop, label %done
done:
  ret void
}

; gfx942: 0 0 0 24576
; gfx1100: 24576 24576 24576 24576
; homes: %a scratch, %b lds
define amdgpu_kernel void @refused_array_takes_room(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %b = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  %a.at = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %a.at
  %b.at = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %b.at
  ret void
}

; gfx942: 0 0 0 0
; gfx1100: 24576 24576 24576 24576
; homes: %b scratch
define amdgpu_kernel void @unused_array_takes_room(ptr addrspace(1) %out, i32 %i, i32 %j, i1 %c) {
  %a = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %b = alloca [3 x { i32, i8 }], align 8, addrspace(5)
  %dead = load i32, ptr addrspace(5) %a
  %b.at = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %i
  store i32 zeroinitializer, ptr addrspace(5) %b.at
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="1,1" }
