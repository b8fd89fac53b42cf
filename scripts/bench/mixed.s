; Common instructions in a loop, from clang, for the profile that guides the build.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
mixed:
	v_mov_b32_e32 v1, v0
	v_xor_b32_e32 v2, 0x41, v1
	s_mov_b32 s2, 0x9e3779b1
	v_lshlrev_b32_e32 v5, 4, v2
	v_and_b32_e32 v2, 15, v1
	v_mov_b32_e32 v3, 0x800
	v_mul_lo_u32 v0, v1, s2
	v_lshlrev_b32_e32 v4, 4, v1
	v_cmp_gt_u32_e32 vcc, 16, v1
	v_lshl_or_b32 v6, v2, 2, v3
	v_lshl_or_b32 v7, v1, 2, v3
	s_mov_b32 s8, 0
	v_mov_b32_e32 v8, 0
	s_mov_b32 s9, 0x4ec4ec4f
	s_mov_b32 s10, 0xaaaaaaab
	s_mov_b32 s11, 0x23456789
	v_mov_b32_e32 v9, 0x3fc00000
	s_branch .LBB0_3
.LBB0_1:
	s_or_b64 exec, exec, s[6:7]
.LBB0_2:
	s_or_b64 exec, exec, s[4:5]
	v_lshrrev_b32_e32 v2, 8, v0
	v_cvt_f32_u32_e32 v2, v2
	s_add_i32 s8, s8, 1
	s_cmpk_lg_i32 s8, 0x12c
	v_fmamk_f32 v2, v2, 0x3e99999a, v9
	v_cvt_u32_f32_e32 v2, v2
	v_xor_b32_e32 v0, v0, v2
	s_cbranch_scc0 .LBB0_12
.LBB0_3:
	v_lshrrev_b32_e32 v2, 7, v0
	v_mov_b32_e32 v3, s8
	ds_write_b128 v4, v[0:3]
	s_and_saveexec_b64 s[2:3], vcc
	ds_write_b32 v7, v8
	s_or_b64 exec, exec, s[2:3]
	v_and_b32_e32 v2, 15, v0
	v_lshlrev_b32_e32 v2, 2, v2
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[10:13], v5
	ds_add_u32 v2, v0 offset:2048
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b32 v2, v6
	v_mul_hi_u32 v3, v0, s9
	v_lshrrev_b32_e32 v3, 2, v3
	v_mul_lo_u32 v3, v3, 13
	v_sub_u32_e32 v3, v0, v3
	v_add_u32_e32 v14, 1, v3
	v_cvt_f32_u32_e32 v15, v14
	v_not_b32_e32 v3, v3
	v_mul_lo_u32 v0, v0, 31
	v_xad_u32 v0, v10, v11, v0
	v_rcp_iflag_f32_e32 v15, v15
	v_mul_lo_u32 v10, v12, v13
	v_mul_f32_e32 v15, 0x4f7ffffe, v15
	v_cvt_u32_f32_e32 v15, v15
	v_mul_lo_u32 v3, v3, v15
	v_mul_hi_u32 v3, v15, v3
	v_add_u32_e32 v3, v15, v3
	v_mul_hi_u32 v3, v10, v3
	v_mul_lo_u32 v11, v3, v14
	v_sub_u32_e32 v10, v10, v11
	v_add_u32_e32 v12, 1, v3
	v_cmp_ge_u32_e64 s[2:3], v10, v14
	v_sub_u32_e32 v11, v10, v14
	s_waitcnt lgkmcnt(0)
	v_cndmask_b32_e64 v3, v3, v12, s[2:3]
	v_cndmask_b32_e64 v10, v10, v11, s[2:3]
	v_add_u32_e32 v11, 1, v3
	v_cmp_ge_u32_e64 s[2:3], v10, v14
	s_barrier
	s_nop 0
	v_cndmask_b32_e64 v3, v3, v11, s[2:3]
	v_sub_u32_e32 v0, v0, v3
	v_add_u32_e32 v0, v0, v2
	v_mul_hi_u32 v2, v0, s10
	v_lshrrev_b32_e32 v2, 1, v2
	v_lshl_add_u32 v2, v2, 1, v2
	v_sub_u32_e32 v2, v0, v2
	v_cmp_ne_u32_e64 s[2:3], 0, v2
	s_and_saveexec_b64 s[4:5], s[2:3]
	s_cbranch_execz .LBB0_2
	v_and_b32_e32 v3, 16, v0
	v_cmp_ne_u32_e64 s[2:3], 0, v3
	s_and_saveexec_b64 s[6:7], s[2:3]
	s_xor_b64 s[2:3], exec, s[6:7]
	v_add_u32_e32 v0, v2, v0
	s_andn2_saveexec_b64 s[2:3], s[2:3]
	v_mad_u64_u32 v[10:11], s[6:7], v0, s11, 0
	v_add_u32_e32 v0, v11, v0
	v_alignbit_b32 v0, v0, v10, 20
	s_or_b64 exec, exec, s[2:3]
	v_cmp_ne_u32_e64 s[2:3], 1, v2
	s_and_saveexec_b64 s[6:7], s[2:3]
	s_cbranch_execz .LBB0_1
	v_mad_u64_u32 v[2:3], s[2:3], v0, s11, 0
	v_and_b32_e32 v10, 16, v0
	v_add_u32_e32 v11, 1, v0
	v_add_u32_e32 v0, v3, v0
	v_alignbit_b32 v0, v0, v2, 20
	v_cmp_eq_u32_e64 s[2:3], 0, v10
	s_nop 1
	v_cndmask_b32_e64 v0, v11, v0, s[2:3]
	s_branch .LBB0_1
.LBB0_12:
	s_load_dwordx2 s[0:1], s[0:1], 0x0
	v_lshlrev_b32_e32 v1, 2, v1
	s_waitcnt lgkmcnt(0)
	global_store_dword v1, v0, s[0:1]
	s_endpgm
	.rodata
	.amdhsa_kernel mixed
		.amdhsa_group_segment_fixed_size 2112
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_next_free_vgpr 16
		.amdhsa_next_free_sgpr 12
		.amdhsa_accum_offset 16
		.amdhsa_float_denorm_mode_32 3
	.end_amdhsa_kernel
	.amdgpu_metadata
amdhsa.kernels:
  - .name: mixed
    .reqd_workgroup_size: [128, 1, 1]
    .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }]
	.end_amdgpu_metadata
