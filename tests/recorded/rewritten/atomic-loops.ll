; The update inside a loop, for each operation that has one of its own.
; opt -passes=atomic-expand -mcpu=gfx900
target triple = "amdgcn-amd-amdhsa"

define i32 @nand(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %v seq_cst, align 4
  ret i32 %old
}

define i32 @sub(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw sub ptr addrspace(1) %p, i32 %v release, align 4
  ret i32 %old
}

define i64 @max(ptr addrspace(1) %p, i64 %v) {
  %old = atomicrmw max ptr addrspace(1) %p, i64 %v acq_rel, align 8
  ret i64 %old
}

define i32 @min(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw min ptr addrspace(1) %p, i32 %v acquire, align 4
  ret i32 %old
}

define i32 @umax(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw umax ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @umin(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw umin ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @uinc_wrap(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw uinc_wrap ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @udec_wrap(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw udec_wrap ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @usub_cond(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw usub_cond ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define i32 @usub_sat(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw usub_sat ptr addrspace(1) %p, i32 %v monotonic, align 4
  ret i32 %old
}

define double @fsub(ptr addrspace(1) %p, double %v) {
  %old = atomicrmw fsub ptr addrspace(1) %p, double %v monotonic, align 8
  ret double %old
}

define float @fmin(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fmin ptr addrspace(1) %p, float %v monotonic, align 4
  ret float %old
}

define float @fmaximum(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fmaximum ptr addrspace(1) %p, float %v monotonic, align 4
  ret float %old
}

define <2 x half> @fadd(ptr addrspace(1) %p, <2 x half> %v) {
  %old = atomicrmw fadd ptr addrspace(1) %p, <2 x half> %v monotonic, align 4
  ret <2 x half> %old
}
