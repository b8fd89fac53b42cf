; What a loop takes from around it: constrained intrinsics under strictfp, and !mmra.
; opt -passes=atomic-expand -mcpu=gfx900
target triple = "amdgcn-amd-amdhsa"

define float @strict(ptr addrspace(1) %p, float %v) #0 {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %v monotonic, align 4
  ret float %old
}

define i32 @relaxed(ptr addrspace(1) %p, i32 %v) {
  %old = atomicrmw volatile nand ptr addrspace(1) %p, i32 %v syncscope("agent") release, align 4, !mmra !0
  ret i32 %old
}

attributes #0 = { strictfp }

!0 = !{!"amdgpu-synchronize-as", !"global"}
