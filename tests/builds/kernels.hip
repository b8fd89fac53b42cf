// Kernels that run short of different things. They need no header, so plain clang compiles them.
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);

#define KERNEL(threads) __attribute__((global, amdgpu_flat_work_group_size(1, threads))) void
#define SHARED __attribute__((shared))
#ifdef __HIP_DEVICE_COMPILE__
#define USE(last) asm volatile("" ::: last)
#else
#define USE(last)
#endif

#ifndef SECOND_FILE
template <int BYTES> KERNEL(256) tiled(unsigned *out) {
  SHARED volatile char tile[BYTES];
  *out = tile[*out];
}

#ifdef NEXT
template KERNEL(256) tiled<32768>(unsigned *);
extern "C" KERNEL(256) hungry() { USE("v127"); }
#else
template KERNEL(256) tiled<16384>(unsigned *);
extern "C" KERNEL(256) hungry() { USE("v137"); }
#endif

extern "C" __attribute__((amdgpu_waves_per_eu(1, 2))) KERNEL(64) capped() {}

extern "C" KERNEL(64) counter(unsigned *count, float *largest, float value) {
  __hip_atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST, __HIP_MEMORY_SCOPE_AGENT);
#ifdef NEXT
  __hip_atomic_fetch_max(largest, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
#endif
}
#else
extern "C" __attribute__((amdgpu_num_vgpr(16))) KERNEL(64) spilling(volatile float *data) {
  float kept[40];
  _Pragma("unroll") for (int i = 0; i < 40; i++) kept[i] = data[i];
  _Pragma("unroll") for (int i = 0; i < 40; i++) data[i] = kept[39 - i];
}
#endif
