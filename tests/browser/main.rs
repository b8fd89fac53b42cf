//! Tests that drive the built site in a headless browser. Run them with `make test-browser`.
#![cfg(target_arch = "wasm32")]

mod api;
mod element;
mod explanations;
mod panes;
mod playground;
mod sharing;
mod site;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// One kernel with an 8,252-byte array.
const ARRAY: &str = "@tile = addrspace(3) global [8252 x i8] poison
define amdgpu_kernel void @k() {
  store i8 0, ptr addrspace(3) @tile
  ret void
}
";

/// Two kernels that reach one variable through a function; `large` has another of its own.
const SHARED: &str = "@shared = addrspace(3) global [64 x i8] poison
@own = addrspace(3) global [1000 x i8] poison
define void @fill() {
  store i8 0, ptr addrspace(3) @shared
  ret void
}
define amdgpu_kernel void @small() {
  call void @fill()
  ret void
}
define amdgpu_kernel void @large() {
  call void @fill()
  store i8 0, ptr addrspace(3) @own
  ret void
}
";
