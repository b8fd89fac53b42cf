; A constant marker and one that differs between lanes.
; ldscope report --gpu gfx700,gfx942,gfx1201

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @constant_marker() {
  call void @llvm.amdgcn.s.ttracedata(i32 7)
  ret void
}

define amdgpu_kernel void @per_lane_marker() {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.amdgcn.s.ttracedata(i32 %t)
  ret void
}

declare void @llvm.amdgcn.s.ttracedata(i32)
declare i32 @llvm.amdgcn.workitem.id.x()
