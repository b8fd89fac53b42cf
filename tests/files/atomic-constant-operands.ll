; An operand that changes nothing makes a load or an `add 0`. Where a constant decides an update,
; LLVM keeps the comparison or the sum that it had built before it noticed.
; ldscope opt -passes=atomic-expand -mcpu=gfx90a
target triple = "amdgcn-amd-amdhsa"

define i32 @becomes_a_load(ptr addrspace(3) %p) {
  %old = atomicrmw or ptr addrspace(3) %p, i32 0 acquire, align 4
  ret i32 %old
}

define i32 @becomes_an_add(ptr addrspace(1) %p) {
  %old = atomicrmw xor ptr addrspace(1) %p, i32 0 seq_cst, align 4
  ret i32 %old
}

define i32 @dead_comparison(ptr addrspace(1) %p) {
  %old = atomicrmw umax ptr addrspace(1) %p, i32 0 seq_cst, align 4
  ret i32 %old
}

define i32 @dead_sum(ptr addrspace(1) %p) {
  %old = atomicrmw uinc_wrap ptr addrspace(1) %p, i32 0 seq_cst, align 4
  ret i32 %old
}
