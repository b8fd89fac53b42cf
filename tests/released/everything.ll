; Fills every field of the report. report.json is what version 0.1.0 wrote for it, with
; `--gpu gfx90a,gfx1030 --workgroup-size 64 --vgprs 24 --format json`.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [8252 x i8] poison, !dbg !3
@launch = external addrspace(3) global [0 x i8]

define internal void @fill(i32 %count) noinline norecurse !dbg !8 {
  %stack = alloca i8, i32 %count, addrspace(5), !dbg !9
  store volatile i8 0, ptr addrspace(5) %stack
  store i8 0, ptr addrspace(3) @tile
  ret void
}

define amdgpu_kernel void @blur(ptr addrspace(1) %sum, i32 %count) "amdgpu-unsafe-fp-atomics"="true" !dbg !5 {
  call void @fill(i32 %count), !dbg !6
  store i8 0, ptr addrspace(3) @launch
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.amdgcn.s.ttracedata(i32 %lane), !dbg !6
  atomicrmw fadd ptr addrspace(1) %sum, float 1.0 syncscope("agent") monotonic, !dbg !6
  atomicrmw or ptr addrspace(1) %sum, i32 1 monotonic
  ret void
}

define amdgpu_kernel void @other() {
  call void @fill(i32 1)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "blur.hip", directory: "")
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "tile", file: !2, line: 4, type: !7, isLocal: true, isDefinition: true)
!5 = distinct !DISubprogram(name: "blur", file: !2, line: 10, spFlags: DISPFlagDefinition, unit: !1)
!6 = !DILocation(line: 12, column: 3, scope: !5)
!7 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!8 = distinct !DISubprogram(name: "fill", file: !2, line: 6, spFlags: DISPFlagDefinition, unit: !1)
!9 = !DILocation(line: 7, column: 3, scope: !8)
