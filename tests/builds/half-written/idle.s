.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.type idle,@function
idle:
  s_endpgm
.rodata
.amdhsa_kernel idle
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
