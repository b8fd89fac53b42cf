; ModuleID = 'tiles.hip'
source_filename = "tiles.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZL10transposedILi0ELi1EEvPfPKfE4tile = internal unnamed_addr addrspace(3) global [32 x [32 x float]] undef, align 16
@_ZZL10transposedILi1ELi1EEvPfPKfE4tile = internal unnamed_addr addrspace(3) global [32 x [33 x float]] undef, align 16
@_ZZL10transposedILi0ELi32EEvPfPKfE4tile = internal unnamed_addr addrspace(3) global [32 x [32 x float]] undef, align 16
@_ZZL9exchangedILi4EEvPfE4rows = internal unnamed_addr addrspace(3) global [64 x [4 x float]] undef, align 16
@_ZZL9exchangedILi32EEvPfE4rows = internal unnamed_addr addrspace(3) global [64 x [32 x float]] undef, align 16
@_ZZL9exchangedILi36EEvPfE4rows = internal unnamed_addr addrspace(3) global [64 x [36 x float]] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #0 !dbg !12 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !15), !dbg !18
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19), !dbg !18
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !21
  %4 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !24
  %5 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL10transposedILi0ELi1EEvPfPKfE4tile, i32 %3, !dbg !25
  %6 = shl nuw nsw i32 %4, 5, !dbg !26
  %7 = add nuw nsw i32 %6, %3, !dbg !27
  %8 = zext nneg i32 %7 to i64, !dbg !28
  %9 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %8, !dbg !28
  %10 = load float, ptr addrspace(1) %9, align 4, !dbg !28, !tbaa !29, !alias.scope !19, !noalias !15
  %11 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) %5, i32 %4, !dbg !31
  store float %10, ptr addrspace(3) %11, align 4, !dbg !32, !tbaa !29, !noalias !33
  %12 = add nuw nsw i32 %4, 8, !dbg !34
  %13 = shl nuw nsw i32 %12, 5, !dbg !26
  %14 = add nuw nsw i32 %13, %3, !dbg !27
  %15 = zext nneg i32 %14 to i64, !dbg !28
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %15, !dbg !28
  %17 = load float, ptr addrspace(1) %16, align 4, !dbg !28, !tbaa !29, !alias.scope !19, !noalias !15
  %18 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) %5, i32 %12, !dbg !31
  store float %17, ptr addrspace(3) %18, align 4, !dbg !32, !tbaa !29, !noalias !33
  %19 = add nuw nsw i32 %4, 16, !dbg !34
  %20 = shl nuw nsw i32 %19, 5, !dbg !26
  %21 = add nuw nsw i32 %20, %3, !dbg !27
  %22 = zext nneg i32 %21 to i64, !dbg !28
  %23 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %22, !dbg !28
  %24 = load float, ptr addrspace(1) %23, align 4, !dbg !28, !tbaa !29, !alias.scope !19, !noalias !15
  %25 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) %5, i32 %19, !dbg !31
  store float %24, ptr addrspace(3) %25, align 4, !dbg !32, !tbaa !29, !noalias !33
  %26 = add nuw nsw i32 %4, 24, !dbg !34
  %27 = shl nuw nsw i32 %26, 5, !dbg !26
  %28 = add nuw nsw i32 %27, %3, !dbg !27
  %29 = zext nneg i32 %28 to i64, !dbg !28
  %30 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %29, !dbg !28
  %31 = load float, ptr addrspace(1) %30, align 4, !dbg !28, !tbaa !29, !alias.scope !19, !noalias !15
  %32 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) %5, i32 %26, !dbg !31
  store float %31, ptr addrspace(3) %32, align 4, !dbg !32, !tbaa !29, !noalias !33
  fence syncscope("workgroup") release, !dbg !35, !noalias !33
  tail call void @llvm.amdgcn.s.barrier(), !dbg !38, !noalias !33
  fence syncscope("workgroup") acquire, !dbg !39, !noalias !33
  %33 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi1EEvPfPKfE4tile, i32 %3
  %34 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %4, !dbg !40
  %35 = load float, ptr addrspace(3) %34, align 4, !dbg !40, !tbaa !29, !noalias !33
  %36 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %8, !dbg !41
  store float %35, ptr addrspace(1) %36, align 4, !dbg !42, !tbaa !29, !alias.scope !15, !noalias !19
  %37 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %12, !dbg !40
  %38 = load float, ptr addrspace(3) %37, align 4, !dbg !40, !tbaa !29, !noalias !33
  %39 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %15, !dbg !41
  store float %38, ptr addrspace(1) %39, align 4, !dbg !42, !tbaa !29, !alias.scope !15, !noalias !19
  %40 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %19, !dbg !40
  %41 = load float, ptr addrspace(3) %40, align 4, !dbg !40, !tbaa !29, !noalias !33
  %42 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %22, !dbg !41
  store float %41, ptr addrspace(1) %42, align 4, !dbg !42, !tbaa !29, !alias.scope !15, !noalias !19
  %43 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %26, !dbg !40
  %44 = load float, ptr addrspace(3) %43, align 4, !dbg !40, !tbaa !29, !noalias !33
  %45 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %29, !dbg !41
  store float %44, ptr addrspace(1) %45, align 4, !dbg !42, !tbaa !29, !alias.scope !15, !noalias !19
  ret void, !dbg !43
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @transpose_padded(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #0 !dbg !44 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !45), !dbg !48
  tail call void @llvm.experimental.noalias.scope.decl(metadata !49), !dbg !48
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !51
  %4 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !54
  %5 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZL10transposedILi1ELi1EEvPfPKfE4tile, i32 %3, !dbg !55
  %6 = shl nuw nsw i32 %4, 5, !dbg !56
  %7 = add nuw nsw i32 %6, %3, !dbg !57
  %8 = zext nneg i32 %7 to i64, !dbg !58
  %9 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %8, !dbg !58
  %10 = load float, ptr addrspace(1) %9, align 4, !dbg !58, !tbaa !29, !alias.scope !49, !noalias !45
  %11 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) %5, i32 %4, !dbg !59
  store float %10, ptr addrspace(3) %11, align 4, !dbg !60, !tbaa !29, !noalias !61
  %12 = add nuw nsw i32 %4, 8, !dbg !62
  %13 = shl nuw nsw i32 %12, 5, !dbg !56
  %14 = add nuw nsw i32 %13, %3, !dbg !57
  %15 = zext nneg i32 %14 to i64, !dbg !58
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %15, !dbg !58
  %17 = load float, ptr addrspace(1) %16, align 4, !dbg !58, !tbaa !29, !alias.scope !49, !noalias !45
  %18 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) %5, i32 %12, !dbg !59
  store float %17, ptr addrspace(3) %18, align 4, !dbg !60, !tbaa !29, !noalias !61
  %19 = add nuw nsw i32 %4, 16, !dbg !62
  %20 = shl nuw nsw i32 %19, 5, !dbg !56
  %21 = add nuw nsw i32 %20, %3, !dbg !57
  %22 = zext nneg i32 %21 to i64, !dbg !58
  %23 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %22, !dbg !58
  %24 = load float, ptr addrspace(1) %23, align 4, !dbg !58, !tbaa !29, !alias.scope !49, !noalias !45
  %25 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) %5, i32 %19, !dbg !59
  store float %24, ptr addrspace(3) %25, align 4, !dbg !60, !tbaa !29, !noalias !61
  %26 = add nuw nsw i32 %4, 24, !dbg !62
  %27 = shl nuw nsw i32 %26, 5, !dbg !56
  %28 = add nuw nsw i32 %27, %3, !dbg !57
  %29 = zext nneg i32 %28 to i64, !dbg !58
  %30 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %29, !dbg !58
  %31 = load float, ptr addrspace(1) %30, align 4, !dbg !58, !tbaa !29, !alias.scope !49, !noalias !45
  %32 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) %5, i32 %26, !dbg !59
  store float %31, ptr addrspace(3) %32, align 4, !dbg !60, !tbaa !29, !noalias !61
  fence syncscope("workgroup") release, !dbg !63, !noalias !61
  tail call void @llvm.amdgcn.s.barrier(), !dbg !65, !noalias !61
  fence syncscope("workgroup") acquire, !dbg !66, !noalias !61
  %33 = getelementptr inbounds nuw [33 x float], ptr addrspace(3) @_ZZL10transposedILi1ELi1EEvPfPKfE4tile, i32 %3
  %34 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %4, !dbg !67
  %35 = load float, ptr addrspace(3) %34, align 4, !dbg !67, !tbaa !29, !noalias !61
  %36 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %8, !dbg !68
  store float %35, ptr addrspace(1) %36, align 4, !dbg !69, !tbaa !29, !alias.scope !45, !noalias !49
  %37 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %12, !dbg !67
  %38 = load float, ptr addrspace(3) %37, align 4, !dbg !67, !tbaa !29, !noalias !61
  %39 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %15, !dbg !68
  store float %38, ptr addrspace(1) %39, align 4, !dbg !69, !tbaa !29, !alias.scope !45, !noalias !49
  %40 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %19, !dbg !67
  %41 = load float, ptr addrspace(3) %40, align 4, !dbg !67, !tbaa !29, !noalias !61
  %42 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %22, !dbg !68
  store float %41, ptr addrspace(1) %42, align 4, !dbg !69, !tbaa !29, !alias.scope !45, !noalias !49
  %43 = getelementptr inbounds nuw float, ptr addrspace(3) %33, i32 %26, !dbg !67
  %44 = load float, ptr addrspace(3) %43, align 4, !dbg !67, !tbaa !29, !noalias !61
  %45 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %29, !dbg !68
  store float %44, ptr addrspace(1) %45, align 4, !dbg !69, !tbaa !29, !alias.scope !45, !noalias !49
  ret void, !dbg !70
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @transpose_swizzled(ptr addrspace(1) noundef writeonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1) local_unnamed_addr #0 !dbg !71 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !72), !dbg !75
  tail call void @llvm.experimental.noalias.scope.decl(metadata !76), !dbg !75
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !78
  %4 = tail call i32 @llvm.amdgcn.workitem.id.y(), !dbg !81
  %5 = shl nuw nsw i32 %4, 5, !dbg !82
  %6 = add nuw nsw i32 %5, %3, !dbg !83
  %7 = zext nneg i32 %6 to i64, !dbg !84
  %8 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %7, !dbg !84
  %9 = load float, ptr addrspace(1) %8, align 4, !dbg !84, !tbaa !29, !alias.scope !76, !noalias !72
  %10 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi32EEvPfPKfE4tile, i32 %4, !dbg !85
  %11 = and i32 %4, 31, !dbg !86
  %12 = xor i32 %11, %3, !dbg !87
  %13 = getelementptr inbounds nuw float, ptr addrspace(3) %10, i32 %12, !dbg !85
  store float %9, ptr addrspace(3) %13, align 4, !dbg !88, !tbaa !29, !noalias !89
  %14 = add nuw nsw i32 %4, 8, !dbg !90
  %15 = shl nuw nsw i32 %14, 5, !dbg !82
  %16 = add nuw nsw i32 %15, %3, !dbg !83
  %17 = zext nneg i32 %16 to i64, !dbg !84
  %18 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %17, !dbg !84
  %19 = load float, ptr addrspace(1) %18, align 4, !dbg !84, !tbaa !29, !alias.scope !76, !noalias !72
  %20 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi32EEvPfPKfE4tile, i32 %14, !dbg !85
  %21 = and i32 %14, 31, !dbg !86
  %22 = xor i32 %21, %3, !dbg !87
  %23 = getelementptr inbounds nuw float, ptr addrspace(3) %20, i32 %22, !dbg !85
  store float %19, ptr addrspace(3) %23, align 4, !dbg !88, !tbaa !29, !noalias !89
  %24 = add nuw nsw i32 %4, 16, !dbg !90
  %25 = shl nuw nsw i32 %24, 5, !dbg !82
  %26 = add nuw nsw i32 %25, %3, !dbg !83
  %27 = zext nneg i32 %26 to i64, !dbg !84
  %28 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %27, !dbg !84
  %29 = load float, ptr addrspace(1) %28, align 4, !dbg !84, !tbaa !29, !alias.scope !76, !noalias !72
  %30 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi32EEvPfPKfE4tile, i32 %24, !dbg !85
  %31 = and i32 %24, 31, !dbg !86
  %32 = xor i32 %31, %3, !dbg !87
  %33 = getelementptr inbounds nuw float, ptr addrspace(3) %30, i32 %32, !dbg !85
  store float %29, ptr addrspace(3) %33, align 4, !dbg !88, !tbaa !29, !noalias !89
  %34 = add nuw nsw i32 %4, 24, !dbg !90
  %35 = shl nuw nsw i32 %34, 5, !dbg !82
  %36 = add nuw nsw i32 %35, %3, !dbg !83
  %37 = zext nneg i32 %36 to i64, !dbg !84
  %38 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %37, !dbg !84
  %39 = load float, ptr addrspace(1) %38, align 4, !dbg !84, !tbaa !29, !alias.scope !76, !noalias !72
  %40 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi32EEvPfPKfE4tile, i32 %34, !dbg !85
  %41 = and i32 %34, 31, !dbg !86
  %42 = xor i32 %41, %3, !dbg !87
  %43 = getelementptr inbounds nuw float, ptr addrspace(3) %40, i32 %42, !dbg !85
  store float %39, ptr addrspace(3) %43, align 4, !dbg !88, !tbaa !29, !noalias !89
  fence syncscope("workgroup") release, !dbg !91, !noalias !89
  tail call void @llvm.amdgcn.s.barrier(), !dbg !93, !noalias !89
  fence syncscope("workgroup") acquire, !dbg !94, !noalias !89
  %44 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL10transposedILi0ELi32EEvPfPKfE4tile, i32 %3
  %45 = and i32 %3, 31
  %46 = xor i32 %4, %45, !dbg !95
  %47 = getelementptr inbounds nuw float, ptr addrspace(3) %44, i32 %46, !dbg !96
  %48 = load float, ptr addrspace(3) %47, align 4, !dbg !96, !tbaa !29, !noalias !89
  %49 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %7, !dbg !97
  store float %48, ptr addrspace(1) %49, align 4, !dbg !98, !tbaa !29, !alias.scope !72, !noalias !76
  %50 = xor i32 %14, %45, !dbg !95
  %51 = getelementptr inbounds nuw float, ptr addrspace(3) %44, i32 %50, !dbg !96
  %52 = load float, ptr addrspace(3) %51, align 4, !dbg !96, !tbaa !29, !noalias !89
  %53 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %17, !dbg !97
  store float %52, ptr addrspace(1) %53, align 4, !dbg !98, !tbaa !29, !alias.scope !72, !noalias !76
  %54 = xor i32 %24, %45, !dbg !95
  %55 = getelementptr inbounds nuw float, ptr addrspace(3) %44, i32 %54, !dbg !96
  %56 = load float, ptr addrspace(3) %55, align 4, !dbg !96, !tbaa !29, !noalias !89
  %57 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %27, !dbg !97
  store float %56, ptr addrspace(1) %57, align 4, !dbg !98, !tbaa !29, !alias.scope !72, !noalias !76
  %58 = xor i32 %34, %45, !dbg !95
  %59 = getelementptr inbounds nuw float, ptr addrspace(3) %44, i32 %58, !dbg !96
  %60 = load float, ptr addrspace(3) %59, align 4, !dbg !96, !tbaa !29, !noalias !89
  %61 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %37, !dbg !97
  store float %60, ptr addrspace(1) %61, align 4, !dbg !98, !tbaa !29, !alias.scope !72, !noalias !76
  ret void, !dbg !99
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @short_rows(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #1 !dbg !100 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !101), !dbg !104
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !105
  %3 = getelementptr inbounds nuw [4 x float], ptr addrspace(3) @_ZZL9exchangedILi4EEvPfE4rows, i32 %2
  %4 = zext nneg i32 %2 to i64, !dbg !108
  %5 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %4, !dbg !108
  %6 = load float, ptr addrspace(1) %5, align 4, !dbg !108, !tbaa !29, !alias.scope !101
  %7 = zext nneg i32 %2 to i64, !dbg !108
  %8 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %7, !dbg !108
  %9 = getelementptr inbounds nuw i8, ptr addrspace(1) %8, i64 256, !dbg !108
  %10 = load float, ptr addrspace(1) %9, align 4, !dbg !108, !tbaa !29, !alias.scope !101
  %11 = insertelement <2 x float> poison, float %6, i64 0, !dbg !109
  %12 = insertelement <2 x float> %11, float %10, i64 1, !dbg !109
  store <2 x float> %12, ptr addrspace(3) %3, align 16, !dbg !109, !tbaa !29, !noalias !101
  %13 = zext nneg i32 %2 to i64, !dbg !108
  %14 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %13, !dbg !108
  %15 = getelementptr inbounds nuw i8, ptr addrspace(1) %14, i64 512, !dbg !108
  %16 = load float, ptr addrspace(1) %15, align 4, !dbg !108, !tbaa !29, !alias.scope !101
  %17 = getelementptr inbounds nuw i8, ptr addrspace(3) %3, i32 8, !dbg !110
  %18 = zext nneg i32 %2 to i64, !dbg !108
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %18, !dbg !108
  %20 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 768, !dbg !108
  %21 = load float, ptr addrspace(1) %20, align 4, !dbg !108, !tbaa !29, !alias.scope !101
  %22 = insertelement <2 x float> poison, float %16, i64 0, !dbg !109
  %23 = insertelement <2 x float> %22, float %21, i64 1, !dbg !109
  store <2 x float> %23, ptr addrspace(3) %17, align 8, !dbg !109, !tbaa !29, !noalias !101
  fence syncscope("workgroup") release, !dbg !111, !noalias !101
  tail call void @llvm.amdgcn.s.barrier(), !dbg !113, !noalias !101
  fence syncscope("workgroup") acquire, !dbg !114, !noalias !101
  %24 = sub nsw i32 63, %2
  %25 = getelementptr inbounds [4 x float], ptr addrspace(3) @_ZZL9exchangedILi4EEvPfE4rows, i32 %24
  %26 = load float, ptr addrspace(3) %25, align 16, !dbg !115, !tbaa !29, !noalias !101
  store float %26, ptr addrspace(1) %5, align 4, !dbg !116, !tbaa !29, !alias.scope !101
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 4, !dbg !115
  %28 = load float, ptr addrspace(3) %27, align 4, !dbg !115, !tbaa !29, !noalias !101
  store float %28, ptr addrspace(1) %9, align 4, !dbg !116, !tbaa !29, !alias.scope !101
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 8, !dbg !115
  %30 = load float, ptr addrspace(3) %29, align 8, !dbg !115, !tbaa !29, !noalias !101
  store float %30, ptr addrspace(1) %15, align 4, !dbg !116, !tbaa !29, !alias.scope !101
  %31 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 12, !dbg !115
  %32 = load float, ptr addrspace(3) %31, align 4, !dbg !115, !tbaa !29, !noalias !101
  store float %32, ptr addrspace(1) %20, align 4, !dbg !116, !tbaa !29, !alias.scope !101
  ret void, !dbg !117
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @long_rows(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #1 !dbg !118 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !119), !dbg !122
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !123
  %3 = getelementptr inbounds nuw [32 x float], ptr addrspace(3) @_ZZL9exchangedILi32EEvPfE4rows, i32 %2
  %4 = zext nneg i32 %2 to i64, !dbg !126
  %5 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %4, !dbg !126
  %6 = load float, ptr addrspace(1) %5, align 4, !dbg !126, !tbaa !29, !alias.scope !119
  %7 = zext nneg i32 %2 to i64, !dbg !126
  %8 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %7, !dbg !126
  %9 = getelementptr inbounds nuw i8, ptr addrspace(1) %8, i64 256, !dbg !126
  %10 = load float, ptr addrspace(1) %9, align 4, !dbg !126, !tbaa !29, !alias.scope !119
  %11 = insertelement <2 x float> poison, float %6, i64 0, !dbg !127
  %12 = insertelement <2 x float> %11, float %10, i64 1, !dbg !127
  store <2 x float> %12, ptr addrspace(3) %3, align 16, !dbg !127, !tbaa !29, !noalias !119
  %13 = zext nneg i32 %2 to i64, !dbg !126
  %14 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %13, !dbg !126
  %15 = getelementptr inbounds nuw i8, ptr addrspace(1) %14, i64 512, !dbg !126
  %16 = load float, ptr addrspace(1) %15, align 4, !dbg !126, !tbaa !29, !alias.scope !119
  %17 = getelementptr inbounds nuw i8, ptr addrspace(3) %3, i32 8, !dbg !128
  %18 = zext nneg i32 %2 to i64, !dbg !126
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %18, !dbg !126
  %20 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 768, !dbg !126
  %21 = load float, ptr addrspace(1) %20, align 4, !dbg !126, !tbaa !29, !alias.scope !119
  %22 = insertelement <2 x float> poison, float %16, i64 0, !dbg !127
  %23 = insertelement <2 x float> %22, float %21, i64 1, !dbg !127
  store <2 x float> %23, ptr addrspace(3) %17, align 8, !dbg !127, !tbaa !29, !noalias !119
  fence syncscope("workgroup") release, !dbg !129, !noalias !119
  tail call void @llvm.amdgcn.s.barrier(), !dbg !131, !noalias !119
  fence syncscope("workgroup") acquire, !dbg !132, !noalias !119
  %24 = sub nsw i32 63, %2
  %25 = getelementptr inbounds [32 x float], ptr addrspace(3) @_ZZL9exchangedILi32EEvPfE4rows, i32 %24
  %26 = load float, ptr addrspace(3) %25, align 16, !dbg !133, !tbaa !29, !noalias !119
  store float %26, ptr addrspace(1) %5, align 4, !dbg !134, !tbaa !29, !alias.scope !119
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 4, !dbg !133
  %28 = load float, ptr addrspace(3) %27, align 4, !dbg !133, !tbaa !29, !noalias !119
  store float %28, ptr addrspace(1) %9, align 4, !dbg !134, !tbaa !29, !alias.scope !119
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 8, !dbg !133
  %30 = load float, ptr addrspace(3) %29, align 8, !dbg !133, !tbaa !29, !noalias !119
  store float %30, ptr addrspace(1) %15, align 4, !dbg !134, !tbaa !29, !alias.scope !119
  %31 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 12, !dbg !133
  %32 = load float, ptr addrspace(3) %31, align 4, !dbg !133, !tbaa !29, !noalias !119
  store float %32, ptr addrspace(1) %20, align 4, !dbg !134, !tbaa !29, !alias.scope !119
  ret void, !dbg !135
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @long_rows_padded(ptr addrspace(1) noundef captures(none) %0) local_unnamed_addr #1 !dbg !136 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !137), !dbg !140
  %2 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !141
  %3 = getelementptr inbounds nuw [36 x float], ptr addrspace(3) @_ZZL9exchangedILi36EEvPfE4rows, i32 %2
  %4 = zext nneg i32 %2 to i64, !dbg !144
  %5 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %4, !dbg !144
  %6 = load float, ptr addrspace(1) %5, align 4, !dbg !144, !tbaa !29, !alias.scope !137
  %7 = zext nneg i32 %2 to i64, !dbg !144
  %8 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %7, !dbg !144
  %9 = getelementptr inbounds nuw i8, ptr addrspace(1) %8, i64 256, !dbg !144
  %10 = load float, ptr addrspace(1) %9, align 4, !dbg !144, !tbaa !29, !alias.scope !137
  %11 = insertelement <2 x float> poison, float %6, i64 0, !dbg !145
  %12 = insertelement <2 x float> %11, float %10, i64 1, !dbg !145
  store <2 x float> %12, ptr addrspace(3) %3, align 16, !dbg !145, !tbaa !29, !noalias !137
  %13 = zext nneg i32 %2 to i64, !dbg !144
  %14 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %13, !dbg !144
  %15 = getelementptr inbounds nuw i8, ptr addrspace(1) %14, i64 512, !dbg !144
  %16 = load float, ptr addrspace(1) %15, align 4, !dbg !144, !tbaa !29, !alias.scope !137
  %17 = getelementptr inbounds nuw i8, ptr addrspace(3) %3, i32 8, !dbg !146
  %18 = zext nneg i32 %2 to i64, !dbg !144
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %18, !dbg !144
  %20 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 768, !dbg !144
  %21 = load float, ptr addrspace(1) %20, align 4, !dbg !144, !tbaa !29, !alias.scope !137
  %22 = insertelement <2 x float> poison, float %16, i64 0, !dbg !145
  %23 = insertelement <2 x float> %22, float %21, i64 1, !dbg !145
  store <2 x float> %23, ptr addrspace(3) %17, align 8, !dbg !145, !tbaa !29, !noalias !137
  fence syncscope("workgroup") release, !dbg !147, !noalias !137
  tail call void @llvm.amdgcn.s.barrier(), !dbg !149, !noalias !137
  fence syncscope("workgroup") acquire, !dbg !150, !noalias !137
  %24 = sub nsw i32 63, %2
  %25 = getelementptr inbounds [36 x float], ptr addrspace(3) @_ZZL9exchangedILi36EEvPfE4rows, i32 %24
  %26 = load float, ptr addrspace(3) %25, align 16, !dbg !151, !tbaa !29, !noalias !137
  store float %26, ptr addrspace(1) %5, align 4, !dbg !152, !tbaa !29, !alias.scope !137
  %27 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 4, !dbg !151
  %28 = load float, ptr addrspace(3) %27, align 4, !dbg !151, !tbaa !29, !noalias !137
  store float %28, ptr addrspace(1) %9, align 4, !dbg !152, !tbaa !29, !alias.scope !137
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 8, !dbg !151
  %30 = load float, ptr addrspace(3) %29, align 8, !dbg !151, !tbaa !29, !noalias !137
  store float %30, ptr addrspace(1) %15, align 4, !dbg !152, !tbaa !29, !alias.scope !137
  %31 = getelementptr inbounds nuw i8, ptr addrspace(3) %25, i32 12, !dbg !151
  %32 = load float, ptr addrspace(3) %31, align 4, !dbg !151, !tbaa !29, !noalias !137
  store float %32, ptr addrspace(1) %20, align 4, !dbg !152, !tbaa !29, !alias.scope !137
  ret void, !dbg !153
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "tiles.hip", directory: ".", checksumkind: CSK_MD5, checksum: "57b3c257d1e65ddd7de21c846ef89b7f")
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
!12 = distinct !DISubprogram(name: "transpose", scope: !1, file: !1, line: 22, type: !13, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{!16}
!16 = distinct !{!16, !17, !"_ZL10transposedILi0ELi1EEvPfPKf: argument 0"}
!17 = distinct !{!17, !"_ZL10transposedILi0ELi1EEvPfPKf"}
!18 = !DILocation(line: 22, column: 49, scope: !12)
!19 = !{!20}
!20 = distinct !{!20, !17, !"_ZL10transposedILi0ELi1EEvPfPKf: argument 1"}
!21 = !DILocation(line: 17, column: 16, scope: !22, inlinedAt: !23)
!22 = distinct !DISubprogram(name: "transposed<0, 1>", scope: !1, file: !1, line: 15, type: !13, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!23 = distinct !DILocation(line: 22, column: 49, scope: !12)
!24 = !DILocation(line: 17, column: 54, scope: !22, inlinedAt: !23)
!25 = !DILocation(line: 18, column: 8, scope: !22, inlinedAt: !23)
!26 = !DILocation(line: 18, column: 88, scope: !22, inlinedAt: !23)
!27 = !DILocation(line: 18, column: 93, scope: !22, inlinedAt: !23)
!28 = !DILocation(line: 18, column: 77, scope: !22, inlinedAt: !23)
!29 = !{!30, !30, i64 0}
!30 = !{!"float", !10, i64 0}
!31 = !DILocation(line: 18, column: 40, scope: !22, inlinedAt: !23)
!32 = !DILocation(line: 18, column: 75, scope: !22, inlinedAt: !23)
!33 = !{!16, !20}
!34 = !DILocation(line: 18, column: 83, scope: !22, inlinedAt: !23)
!35 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !37)
!36 = distinct !DISubprogram(name: "sync", scope: !1, file: !1, line: 8, type: !13, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!37 = distinct !DILocation(line: 19, column: 3, scope: !22, inlinedAt: !23)
!38 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !37)
!39 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !37)
!40 = !DILocation(line: 20, column: 64, scope: !22, inlinedAt: !23)
!41 = !DILocation(line: 20, column: 40, scope: !22, inlinedAt: !23)
!42 = !DILocation(line: 20, column: 62, scope: !22, inlinedAt: !23)
!43 = !DILocation(line: 22, column: 76, scope: !12)
!44 = distinct !DISubprogram(name: "transpose_padded", scope: !1, file: !1, line: 23, type: !13, scopeLine: 23, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!45 = !{!46}
!46 = distinct !{!46, !47, !"_ZL10transposedILi1ELi1EEvPfPKf: argument 0"}
!47 = distinct !{!47, !"_ZL10transposedILi1ELi1EEvPfPKf"}
!48 = !DILocation(line: 23, column: 56, scope: !44)
!49 = !{!50}
!50 = distinct !{!50, !47, !"_ZL10transposedILi1ELi1EEvPfPKf: argument 1"}
!51 = !DILocation(line: 17, column: 16, scope: !52, inlinedAt: !53)
!52 = distinct !DISubprogram(name: "transposed<1, 1>", scope: !1, file: !1, line: 15, type: !13, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!53 = distinct !DILocation(line: 23, column: 56, scope: !44)
!54 = !DILocation(line: 17, column: 54, scope: !52, inlinedAt: !53)
!55 = !DILocation(line: 18, column: 8, scope: !52, inlinedAt: !53)
!56 = !DILocation(line: 18, column: 88, scope: !52, inlinedAt: !53)
!57 = !DILocation(line: 18, column: 93, scope: !52, inlinedAt: !53)
!58 = !DILocation(line: 18, column: 77, scope: !52, inlinedAt: !53)
!59 = !DILocation(line: 18, column: 40, scope: !52, inlinedAt: !53)
!60 = !DILocation(line: 18, column: 75, scope: !52, inlinedAt: !53)
!61 = !{!46, !50}
!62 = !DILocation(line: 18, column: 83, scope: !52, inlinedAt: !53)
!63 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !64)
!64 = distinct !DILocation(line: 19, column: 3, scope: !52, inlinedAt: !53)
!65 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !64)
!66 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !64)
!67 = !DILocation(line: 20, column: 64, scope: !52, inlinedAt: !53)
!68 = !DILocation(line: 20, column: 40, scope: !52, inlinedAt: !53)
!69 = !DILocation(line: 20, column: 62, scope: !52, inlinedAt: !53)
!70 = !DILocation(line: 23, column: 83, scope: !44)
!71 = distinct !DISubprogram(name: "transpose_swizzled", scope: !1, file: !1, line: 24, type: !13, scopeLine: 24, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!72 = !{!73}
!73 = distinct !{!73, !74, !"_ZL10transposedILi0ELi32EEvPfPKf: argument 0"}
!74 = distinct !{!74, !"_ZL10transposedILi0ELi32EEvPfPKf"}
!75 = !DILocation(line: 24, column: 58, scope: !71)
!76 = !{!77}
!77 = distinct !{!77, !74, !"_ZL10transposedILi0ELi32EEvPfPKf: argument 1"}
!78 = !DILocation(line: 17, column: 16, scope: !79, inlinedAt: !80)
!79 = distinct !DISubprogram(name: "transposed<0, 32>", scope: !1, file: !1, line: 15, type: !13, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!80 = distinct !DILocation(line: 24, column: 58, scope: !71)
!81 = !DILocation(line: 17, column: 54, scope: !79, inlinedAt: !80)
!82 = !DILocation(line: 18, column: 88, scope: !79, inlinedAt: !80)
!83 = !DILocation(line: 18, column: 93, scope: !79, inlinedAt: !80)
!84 = !DILocation(line: 18, column: 77, scope: !79, inlinedAt: !80)
!85 = !DILocation(line: 18, column: 40, scope: !79, inlinedAt: !80)
!86 = !DILocation(line: 18, column: 65, scope: !79, inlinedAt: !80)
!87 = !DILocation(line: 18, column: 54, scope: !79, inlinedAt: !80)
!88 = !DILocation(line: 18, column: 75, scope: !79, inlinedAt: !80)
!89 = !{!73, !77}
!90 = !DILocation(line: 18, column: 83, scope: !79, inlinedAt: !80)
!91 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !92)
!92 = distinct !DILocation(line: 19, column: 3, scope: !79, inlinedAt: !80)
!93 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !92)
!94 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !92)
!95 = !DILocation(line: 20, column: 80, scope: !79, inlinedAt: !80)
!96 = !DILocation(line: 20, column: 64, scope: !79, inlinedAt: !80)
!97 = !DILocation(line: 20, column: 40, scope: !79, inlinedAt: !80)
!98 = !DILocation(line: 20, column: 62, scope: !79, inlinedAt: !80)
!99 = !DILocation(line: 24, column: 86, scope: !71)
!100 = distinct !DISubprogram(name: "short_rows", scope: !1, file: !1, line: 34, type: !13, scopeLine: 34, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!101 = !{!102}
!102 = distinct !{!102, !103, !"_ZL9exchangedILi4EEvPf: argument 0"}
!103 = distinct !{!103, !"_ZL9exchangedILi4EEvPf"}
!104 = !DILocation(line: 34, column: 34, scope: !100)
!105 = !DILocation(line: 29, column: 16, scope: !106, inlinedAt: !107)
!106 = distinct !DISubprogram(name: "exchanged<4>", scope: !1, file: !1, line: 27, type: !13, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!107 = distinct !DILocation(line: 34, column: 34, scope: !100)
!108 = !DILocation(line: 30, column: 49, scope: !106, inlinedAt: !107)
!109 = !DILocation(line: 30, column: 47, scope: !106, inlinedAt: !107)
!110 = !DILocation(line: 30, column: 36, scope: !106, inlinedAt: !107)
!111 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !112)
!112 = distinct !DILocation(line: 31, column: 3, scope: !106, inlinedAt: !107)
!113 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !112)
!114 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !112)
!115 = !DILocation(line: 32, column: 55, scope: !106, inlinedAt: !107)
!116 = !DILocation(line: 32, column: 53, scope: !106, inlinedAt: !107)
!117 = !DILocation(line: 34, column: 54, scope: !100)
!118 = distinct !DISubprogram(name: "long_rows", scope: !1, file: !1, line: 35, type: !13, scopeLine: 35, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!119 = !{!120}
!120 = distinct !{!120, !121, !"_ZL9exchangedILi32EEvPf: argument 0"}
!121 = distinct !{!121, !"_ZL9exchangedILi32EEvPf"}
!122 = !DILocation(line: 35, column: 33, scope: !118)
!123 = !DILocation(line: 29, column: 16, scope: !124, inlinedAt: !125)
!124 = distinct !DISubprogram(name: "exchanged<32>", scope: !1, file: !1, line: 27, type: !13, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!125 = distinct !DILocation(line: 35, column: 33, scope: !118)
!126 = !DILocation(line: 30, column: 49, scope: !124, inlinedAt: !125)
!127 = !DILocation(line: 30, column: 47, scope: !124, inlinedAt: !125)
!128 = !DILocation(line: 30, column: 36, scope: !124, inlinedAt: !125)
!129 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !130)
!130 = distinct !DILocation(line: 31, column: 3, scope: !124, inlinedAt: !125)
!131 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !130)
!132 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !130)
!133 = !DILocation(line: 32, column: 55, scope: !124, inlinedAt: !125)
!134 = !DILocation(line: 32, column: 53, scope: !124, inlinedAt: !125)
!135 = !DILocation(line: 35, column: 54, scope: !118)
!136 = distinct !DISubprogram(name: "long_rows_padded", scope: !1, file: !1, line: 36, type: !13, scopeLine: 36, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!137 = !{!138}
!138 = distinct !{!138, !139, !"_ZL9exchangedILi36EEvPf: argument 0"}
!139 = distinct !{!139, !"_ZL9exchangedILi36EEvPf"}
!140 = !DILocation(line: 36, column: 40, scope: !136)
!141 = !DILocation(line: 29, column: 16, scope: !142, inlinedAt: !143)
!142 = distinct !DISubprogram(name: "exchanged<36>", scope: !1, file: !1, line: 27, type: !13, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!143 = distinct !DILocation(line: 36, column: 40, scope: !136)
!144 = !DILocation(line: 30, column: 49, scope: !142, inlinedAt: !143)
!145 = !DILocation(line: 30, column: 47, scope: !142, inlinedAt: !143)
!146 = !DILocation(line: 30, column: 36, scope: !142, inlinedAt: !143)
!147 = !DILocation(line: 9, column: 3, scope: !36, inlinedAt: !148)
!148 = distinct !DILocation(line: 31, column: 3, scope: !142, inlinedAt: !143)
!149 = !DILocation(line: 10, column: 3, scope: !36, inlinedAt: !148)
!150 = !DILocation(line: 11, column: 3, scope: !36, inlinedAt: !148)
!151 = !DILocation(line: 32, column: 55, scope: !142, inlinedAt: !143)
!152 = !DILocation(line: 32, column: 53, scope: !142, inlinedAt: !143)
!153 = !DILocation(line: 36, column: 61, scope: !136)
