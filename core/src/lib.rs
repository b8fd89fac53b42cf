//! Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.
