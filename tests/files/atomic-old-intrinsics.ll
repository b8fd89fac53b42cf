; The reader turns old intrinsics into `atomicrmw`s with the promises that keep their instructions.
; ldscope opt -passes=atomic-expand -mcpu=gfx90a
; ldscope report --gpu gfx90a,gfx1100
target triple = "amdgcn-amd-amdhsa"

declare double @llvm.amdgcn.global.atomic.fmax.f64.p1.f64(ptr addrspace(1), double)
declare float @llvm.amdgcn.ds.fadd.f32(ptr addrspace(3), float, i32, i32, i1)
declare i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr, i32, i32, i32, i1)

define i32 @old(ptr addrspace(1) %global, ptr addrspace(3) %local, ptr %flat, double %d, float %f) {
  %max = call double @llvm.amdgcn.global.atomic.fmax.f64.p1.f64(ptr addrspace(1) %global, double %d)
  %sum = call float @llvm.amdgcn.ds.fadd.f32(ptr addrspace(3) %local, float %f, i32 2, i32 0, i1 true)
  %count = call i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr %flat, i32 42, i32 0, i32 0, i1 false)
  ret i32 %count
}
