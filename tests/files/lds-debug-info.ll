; Metadata keeps no variable alive, and new instructions take their neighbours' locations.
; ldscope opt -passes=amdgpu-lower-module-lds
target triple = "amdgcn-amd-amdhsa"

@v = addrspace(3) global i32 poison

define amdgpu_kernel void @k() !dbg !3 {
    #dbg_value(ptr addrspacecast (ptr addrspace(3) @v to ptr), !4, !DIExpression(), !5)
  store i32 0, ptr addrspacecast (ptr addrspace(3) @v to ptr), !dbg !5 ; a comment stays
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!mentions = !{!6}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k@1.hip", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "p", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
!6 = !{ptr addrspace(3) @v}
