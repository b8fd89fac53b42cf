; ROCm's clang writes operations whose operands are bare types, and ROCm 5 has lifetimes for them.
; ldscope report --gpu gfx942 --format remarks

target triple = "amdgcn-amd-amdhsa"

%struct.Pair = type { i32, float }

@counts = internal addrspace(3) global [32 x i32] poison, align 4, !dbg !6, !dbg.def !10

define amdgpu_kernel void @tally(i32 %n) !dbg !3 {
  %slot = inttoptr i32 %n to ptr addrspace(5)
    #dbg_declare(ptr addrspace(5) %slot, !4, !DIExpression(DIOpArg(0, ptr addrspace(5)), DIOpDeref(%struct.Pair)), !5)
    #dbg_value(!DIArgList(i32 %n, i32 1), !4, !DIExpression(DIOpArg(0, i32), DIOpConstant(i32 4), DIOpAdd(), DIOpConvert(<2 x half>), DIOpFragment(0, 32)), !5)
  call void @llvm.dbg.def(metadata !9, metadata ptr addrspace(5) %slot), !dbg !5
  store i32 %n, ptr addrspace(3) @counts, align 4, !dbg !5
  call void @llvm.dbg.kill(metadata !9), !dbg !5
  ret void
}

declare void @llvm.dbg.def(metadata, metadata)
declare void @llvm.dbg.kill(metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_HIP, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "tally.hip", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "tally", file: !1, line: 4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "slot", scope: !3, file: !1, line: 5, type: !8, memorySpace: DW_MSPACE_LLVM_private)
!5 = !DILocation(line: 6, scope: !3)
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression(DIOpArg(0, ptr addrspace(3)), DIOpDeref([32 x i32])))
!7 = distinct !DIGlobalVariable(name: "counts", scope: !0, file: !1, line: 2, type: !8, memorySpace: DW_MSPACE_LLVM_group)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = distinct !DILifetime(object: !4, location: !DIExpr(DIOpReferrer(ptr addrspace(5)), DIOpDeref({ i32, float })))
!10 = distinct !DIFragment()
