// One finding in each kernel. The files beside this one are made from it, with clang 22:
//   for form in "-S -emit-llvm -o tile.ll" "-S -o tile.s" "-c --no-gpu-bundle-output -o tile.hsaco"; do
//     clang -x hip -nogpuinc -nogpulib --offload-arch=gfx942 --cuda-device-only -O2 -gline-tables-only \
//       -fdebug-compilation-dir=. -fuse-cuid=none -fno-ident $form tile.hip; done
#include "tile.h"

#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256))) void
#define SHARED __attribute__((shared))
#define ID __builtin_amdgcn_workitem_id_x()

KERNEL strided(int *out) {
  SHARED int tile[256 * 32];
  tile[ID * 32] = out[ID];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  out[ID] = tile[(255 - ID) * 32];
}

KERNEL racy(int *out) {
  SHARED int values[256];
  values[ID] = out[ID];
  out[ID] = mirrored(values, ID);
}

KERNEL unawaited(int *out) {
  SHARED volatile int slots[256];
  slots[ID] = out[ID];
  int value = 0;
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("ds_read_b32 %0, %1" : "=v"(value) : "v"(ID * 4) : "memory");
#endif
  out[ID] = value + 1;
}
