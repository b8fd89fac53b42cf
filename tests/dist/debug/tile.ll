; ModuleID = 'tile.hip'
source_filename = "tile.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZ7stridedE4tile = internal unnamed_addr addrspace(3) global [8192 x i32] undef, align 16
@_ZZ4racyE6values = internal unnamed_addr addrspace(3) global [256 x i32] undef, align 16
@_ZZ9unawaitedE5slots = internal addrspace(3) global [256 x i32] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @strided(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #0 !dbg !12 {
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !15
  %3 = zext nneg i32 %2 to i64, !dbg !16
  %4 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %3, !dbg !16
  %5 = load i32, ptr addrspace(1) %4, align 4, !dbg !16, !tbaa !8
  %6 = shl nuw nsw i32 %2, 5, !dbg !17
  %7 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ7stridedE4tile, i32 %6, !dbg !18
  store i32 %5, ptr addrspace(3) %7, align 16, !dbg !19, !tbaa !8
  fence syncscope("workgroup") release, !dbg !20
  tail call void @llvm.amdgcn.s.barrier(), !dbg !21
  fence syncscope("workgroup") acquire, !dbg !22
  %8 = sub nsw i32 8160, %6, !dbg !23
  %9 = getelementptr inbounds i32, ptr addrspace(3) @_ZZ7stridedE4tile, i32 %8, !dbg !24
  %10 = load i32, ptr addrspace(3) %9, align 16, !dbg !24, !tbaa !8
  store i32 %10, ptr addrspace(1) %4, align 4, !dbg !25, !tbaa !8
  ret void, !dbg !26
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define protected amdgpu_kernel void @racy(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #3 !dbg !27 {
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !28
  %3 = zext nneg i32 %2 to i64, !dbg !29
  %4 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %3, !dbg !29
  %5 = load i32, ptr addrspace(1) %4, align 4, !dbg !29, !tbaa !8
  %6 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ4racyE6values, i32 %2, !dbg !30
  store i32 %5, ptr addrspace(3) %6, align 4, !dbg !31, !tbaa !8
  %7 = sub nsw i32 255, %2, !dbg !32
  %8 = getelementptr inbounds i32, ptr addrspace(3) @_ZZ4racyE6values, i32 %7, !dbg !36
  %9 = load i32, ptr addrspace(3) %8, align 4, !dbg !36, !tbaa !8
  store i32 %9, ptr addrspace(1) %4, align 4, !dbg !37, !tbaa !8
  ret void, !dbg !38
}

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @unawaited(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #4 !dbg !39 {
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !40
  %3 = zext nneg i32 %2 to i64, !dbg !41
  %4 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %3, !dbg !41
  %5 = load i32, ptr addrspace(1) %4, align 4, !dbg !41, !tbaa !8
  %6 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ9unawaitedE5slots, i32 %2, !dbg !42
  %7 = addrspacecast ptr addrspace(3) %6 to ptr
  store volatile i32 %5, ptr %7, align 4, !dbg !43, !tbaa !8, !noalias.addrspace !44
  %8 = shl nuw nsw i32 %2, 2, !dbg !45
  %9 = tail call i32 asm sideeffect "ds_read_b32 $0, $1", "=v,v,~{memory}"(i32 %8) #5, !dbg !46, !srcloc !47
  %10 = add nsw i32 %9, 1, !dbg !48
  store i32 %10, ptr addrspace(1) %4, align 4, !dbg !49, !tbaa !8
  ret void, !dbg !50
}

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="256,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #3 = { mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="256,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #4 = { convergent mustprogress norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="256,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #5 = { convergent nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "tile.hip", directory: ".", checksumkind: CSK_MD5, checksum: "d5bbd609ffe9f17f37d9896e1965f4b9")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C++ TBAA"}
!12 = distinct !DISubprogram(name: "strided", scope: !1, file: !1, line: 11, type: !13, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 13, column: 23, scope: !12)
!16 = !DILocation(line: 13, column: 19, scope: !12)
!17 = !DILocation(line: 13, column: 11, scope: !12)
!18 = !DILocation(line: 13, column: 3, scope: !12)
!19 = !DILocation(line: 13, column: 17, scope: !12)
!20 = !DILocation(line: 14, column: 3, scope: !12)
!21 = !DILocation(line: 15, column: 3, scope: !12)
!22 = !DILocation(line: 16, column: 3, scope: !12)
!23 = !DILocation(line: 17, column: 29, scope: !12)
!24 = !DILocation(line: 17, column: 13, scope: !12)
!25 = !DILocation(line: 17, column: 11, scope: !12)
!26 = !DILocation(line: 18, column: 1, scope: !12)
!27 = distinct !DISubprogram(name: "racy", scope: !1, file: !1, line: 20, type: !13, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!28 = !DILocation(line: 22, column: 20, scope: !27)
!29 = !DILocation(line: 22, column: 16, scope: !27)
!30 = !DILocation(line: 22, column: 3, scope: !27)
!31 = !DILocation(line: 22, column: 14, scope: !27)
!32 = !DILocation(line: 3, column: 21, scope: !33, inlinedAt: !35)
!33 = distinct !DISubprogram(name: "mirrored", scope: !34, file: !34, line: 2, type: !13, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!34 = !DIFile(filename: "./tile.h", directory: ".", checksumkind: CSK_MD5, checksum: "62d75448f011cae2828a8ed6d0ca41ab")
!35 = distinct !DILocation(line: 23, column: 13, scope: !27)
!36 = !DILocation(line: 3, column: 10, scope: !33, inlinedAt: !35)
!37 = !DILocation(line: 23, column: 11, scope: !27)
!38 = !DILocation(line: 24, column: 1, scope: !27)
!39 = distinct !DISubprogram(name: "unawaited", scope: !1, file: !1, line: 26, type: !13, scopeLine: 26, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!40 = !DILocation(line: 28, column: 19, scope: !39)
!41 = !DILocation(line: 28, column: 15, scope: !39)
!42 = !DILocation(line: 28, column: 3, scope: !39)
!43 = !DILocation(line: 28, column: 13, scope: !39)
!44 = !{i32 1, i32 3, i32 4, i32 10}
!45 = !DILocation(line: 31, column: 60, scope: !39)
!46 = !DILocation(line: 31, column: 3, scope: !39)
!47 = !{i64 1109}
!48 = !DILocation(line: 33, column: 19, scope: !39)
!49 = !DILocation(line: 33, column: 11, scope: !39)
!50 = !DILocation(line: 34, column: 1, scope: !39)
