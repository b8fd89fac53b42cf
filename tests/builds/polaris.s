; gfx803's instructions are not read.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
k:
	s_endpgm
	.rodata
	.p2align 6
	.amdhsa_kernel k
		.amdhsa_next_free_vgpr 1
		.amdhsa_next_free_sgpr 1
	.end_amdhsa_kernel
