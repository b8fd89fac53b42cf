target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @short_marker() {
  call void @llvm.amdgcn.s.ttracedata.imm(i16 300)
  ret void
}

declare void @llvm.amdgcn.s.ttracedata.imm(i16 immarg)
