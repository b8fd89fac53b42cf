; Loops on a word, on part of one and on a pair of halves; a widened `or`; a byte's `cmpxchg`.
; ldscope opt -passes=atomic-expand -mcpu=gfx1030
target triple = "amdgcn-amd-amdhsa"

define float @word(ptr addrspace(1) %p, float %v) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v syncscope("agent") acq_rel, align 4
  ret float %old
}

define i16 @unaligned_part(ptr addrspace(1) %p, i16 %v) {
  %old = atomicrmw max ptr addrspace(1) %p, i16 %v monotonic, align 2
  ret i16 %old
}

define <2 x half> @pair(ptr addrspace(3) %p, <2 x half> %v) {
  %old = atomicrmw volatile fmin ptr addrspace(3) %p, <2 x half> %v monotonic, align 4
  ret <2 x half> %old
}

define i8 @widened(ptr addrspace(3) %p, i8 %v) {
  %old = atomicrmw or ptr addrspace(3) %p, i8 %v monotonic, align 1
  ret i8 %old
}

define { i8, i1 } @byte_exchange(ptr addrspace(1) %p, i8 %expected, i8 %new) {
  %pair = cmpxchg ptr addrspace(1) %p, i8 %expected, i8 %new seq_cst monotonic, align 1
  ret { i8, i1 } %pair
}
