; Every name in this snapshot is a promise. Names are demangled, and debug info gives source lines.
; ldscope report --gpu gfx1030 --workgroup-size 64 --format json
; ldscope report --format remarks

target triple = "amdgcn-amd-amdhsa"

@_ZZ4fillvE4tile = internal addrspace(3) global [8252 x i8] poison, !dbg !3

define internal void @_Z4fillv() {
  store i8 0, ptr addrspace(3) @_ZZ4fillvE4tile
  call void @llvm.amdgcn.s.ttracedata.imm(i16 300)
  ret void
}

define amdgpu_kernel void @_Z4blurIfEvv() "target-cpu"="gfx1030" !dbg !5 {
  call void @_Z4fillv(), !dbg !6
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
