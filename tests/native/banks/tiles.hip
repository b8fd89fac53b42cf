// The kernels of tiles.ll, which clang 22 made with:
//   clang -x hip --cuda-device-only --offload-arch=gfx942 -nogpuinc -nogpulib -O2 -gline-tables-only \
//     -fdebug-compilation-dir=. -fuse-cuid=none -fno-ident -S -emit-llvm tiles.hip -o tiles.ll
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define INLINE __attribute__((device, always_inline)) static void
#define SHARED __attribute__((shared))

INLINE sync() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// For a workgroup of 32x8.
template <int PAD, int STEPS> INLINE transposed(float *__restrict__ out, const float *__restrict__ in) {
  SHARED float tile[32][32 + PAD];
  unsigned x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  for (unsigned j = 0; j < 32; j += 8) tile[y + j][x ^ ((y + j) % STEPS)] = in[(y + j) * 32 + x];
  sync();
  for (unsigned j = 0; j < 32; j += 8) out[(y + j) * 32 + x] = tile[x][(y + j) ^ (x % STEPS)];
}
KERNEL transpose(float *out, const float *in) { transposed<0, 1>(out, in); }
KERNEL transpose_padded(float *out, const float *in) { transposed<1, 1>(out, in); }
KERNEL transpose_swizzled(float *out, const float *in) { transposed<0, 32>(out, in); }

// For a workgroup of 64. Each work-item writes and reads four floats at the start of a row.
template <int ROW> INLINE exchanged(float *__restrict__ data) {
  SHARED float rows[64][ROW];
  unsigned x = __builtin_amdgcn_workitem_id_x();
  for (unsigned j = 0; j < 4; j++) rows[x][j] = data[64 * j + x];
  sync();
  for (unsigned j = 0; j < 4; j++) data[64 * j + x] = rows[63 - x][j];
}
KERNEL short_rows(float *data) { exchanged<4>(data); }
KERNEL long_rows(float *data) { exchanged<32>(data); }
KERNEL long_rows_padded(float *data) { exchanged<36>(data); }
