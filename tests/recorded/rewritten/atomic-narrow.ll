; Values under 32 bits, which are masked into their word.
; opt -passes=atomic-expand -mcpu=gfx1200
target triple = "amdgcn-amd-amdhsa"

define i8 @xchg(ptr addrspace(1) %p, i8 %v) {
  %old = atomicrmw xchg ptr addrspace(1) %p, i8 %v monotonic, align 1
  ret i8 %old
}

define i16 @add(ptr addrspace(1) %p, i16 %v) {
  %old = atomicrmw add ptr addrspace(1) %p, i16 %v monotonic, align 2
  ret i16 %old
}

define i8 @and(ptr addrspace(1) %p, i8 %v) {
  %old = atomicrmw and ptr addrspace(1) %p, i8 %v syncscope("agent") monotonic, align 1
  ret i8 %old
}

define i8 @min(ptr addrspace(1) %p, i8 %v) {
  %old = atomicrmw min ptr addrspace(1) %p, i8 %v monotonic, align 4
  ret i8 %old
}

define half @fadd(ptr addrspace(1) %p, half %v) {
  %old = atomicrmw fadd ptr addrspace(1) %p, half %v monotonic, align 2
  ret half %old
}

define { i8, i1 } @compare(ptr addrspace(3) %p, i8 %expected, i8 %v) {
  %pair = cmpxchg ptr addrspace(3) %p, i8 %expected, i8 %v acq_rel monotonic, align 1
  ret { i8, i1 } %pair
}
