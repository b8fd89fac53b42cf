//! The details: atomics and their fixes, the sanitizer, occupancy, stack, trace and the two tools.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::ARRAY;
use crate::site::{EDITOR, LOWERED, Site};

const FMAX: &str = r#"define amdgpu_kernel void @k(ptr addrspace(1) %p, double %x) {
  %old = atomicrmw fmax ptr addrspace(1) %p, double %x syncscope("agent") monotonic
  ret void
}
"#;

async fn example(title: &str) -> Site {
    let site = Site::open("index.html").await;
    site.click("#examples button", title).await;
    site.see(".caption", title).await;
    site
}

#[wasm_bindgen_test]
async fn a_fix_makes_a_loop_native_and_undo_takes_it_back() {
    let site = Site::with_ir(FMAX).await;
    site.choose_gpu("gfx90a").await;
    site.see(".card", "1 CAS loop").await;
    site.see(".sign-loop", "↻").await;
    site.see(LOWERED, "cmpxchg").await;

    site.click("button", "Apply fix").await;
    site.see(EDITOR, "!amdgpu.no.fine.grained.memory").await;
    site.see(".card", "No CAS loops").await;
    site.see(".verdict:first-child", "global_atomic_max_f64").await;
    site.see_no(LOWERED, "cmpxchg").await;

    site.press(EDITOR, "Ctrl+z").await;
    site.see(".card", "1 CAS loop").await;
    site.see_no(EDITOR, "!amdgpu").await;
}

#[wasm_bindgen_test]
async fn a_cell_of_the_matrix_opens_as_ir() {
    let site = Site::open("index.html").await;
    site.click("nav button", "Atomics matrix").await;
    site.click(".matrix label", "no fine-grained memory").await;
    site.click(".cell", "global_atomic_fmax_x2").await;
    site.see(EDITOR, "atomicrmw fmax").await;
    site.see(".card", "Atomics on gfx1030").await;
    site.see(".verdict:first-child", "global_atomic_fmax_x2").await;
}

#[wasm_bindgen_test]
async fn the_sanitizer_switch_changes_the_ir_and_draws_the_block() {
    let site = Site::with_ir(&ARRAY.replace("8252", "1000")).await;
    site.click("label", "with AddressSanitizer").await;
    site.see(LOWERED, "@llvm.amdgcn.sw.lds.k").await;
    site.see(".details h3", "1,280 bytes of global memory").await;
    site.see(".details h3", "Normal build: 1,000 bytes").await;
    site.see(r#".red-zone[title$=": 248 bytes"]"#, "").await;
    site.see(".diagnostic", "asan-forced").await;
    site.see(r#".gap [data-label="allocate"]"#, "").await;

    site.click("label", "Fold added").await;
    site.see(r#".pane.after .fold [data-label*="poison"]"#, "").await;
    site.click(".segment.variable", "tile").await;
    site.see(".pane.before .is-selected", "@tile = ").await;
}

#[wasm_bindgen_test]
async fn the_page_asks_for_launch_time_lds_and_counts_it() {
    let site = example("Triton").await;
    site.see(".needed", "Launch-time LDS").await;
    site.see(".card", "Unknown: sized at launch").await;
    site.fill("Launch-time LDS", "32k").await;
    site.see(".card", "Fits: 32,768 bytes").await;
    site.see(".card", "2 of 8 waves").await;
    site.see(".plot .kernel", "32,768 bytes").await;
}

#[wasm_bindgen_test]
async fn a_kernel_over_the_limit_shows_where_its_bytes_come_from() {
    let site = example("An indirect call").await;
    site.see(".card", "Does not fit: 69,632 bytes").await;
    site.click(".details td button", "fft_buf").await;
    site.see(".details dd", "fft_step (ASSUMED for an indirect").await;
    site.click("[role=tab]", "Notes").await;
    site.click(".diagnostic button", "line").await;
    site.see(".diagnostic.selected", "lds-over-limit").await;
    site.see(".pane.before .is-selected", "@calls_pointer").await;
}

#[wasm_bindgen_test]
async fn strategies_are_compared_and_can_be_chosen() {
    let site = example("The module strategy").await;
    site.see(".details tr.selected", "73,728").await;
    site.see(".details tr", "impossible").await;
    site.click(".details th button", "hybrid").await;
    site.see(".card", "Fits: 40,960 bytes").await;
}

#[wasm_bindgen_test]
async fn dynamic_stack_and_thread_trace_are_explained() {
    let site = example("Thread trace").await;
    site.see(".details .bullet", "s_ttracedata_imm 0x12c").await;
    site.see(".details .bullet", "does not compile").await;
    let site = example("Dynamic stack").await;
    site.see(".details h3", "Dynamic Stack: True").await;
    site.click(".menu-button", "Kernel").await;
    site.click("#kernels button", "fixed_array").await;
    site.see(".details h3", "Dynamic Stack: False").await;
}

#[wasm_bindgen_test]
async fn the_calculator_needs_no_ir() {
    let site = Site::open("index.html").await;
    site.click("nav button", "LDS calculator").await;
    site.fill("LDS size", "8252").await;
    site.see(".tool tbody tr", "9,216").await;
    site.fill("LDS size", "lots").await;
    site.see(".tool [role=alert]", "lots").await;
}
