//! Share links, reloads, and the promise that the user's text is never lost.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::site::{EDITOR, LOWERED, Site};
use crate::{ARRAY, SHARED};

/// Never change this: links like it are in people's documents. It holds [`ARRAY`].
pub const VERSION_1: &str = "v=1&gpu=gfx950%2Cgfx1030&llvm=22&kernel=k&selected-gpu=gfx1030&ir=eJxVjUsKwjAQhvc5xb9soQupCN0Ucg8Ric60DI2ZMElFEO9uddf99_BVImNEILKSw52bY4s56i1EnIf-1OMFGS7IKkWTI54kMcKD5rxeF7bEEU8Vgl-aFm8HlKrGm4NDh1xtX_a_3QYZ17_mPu4L4XUp2Q";

#[wasm_bindgen_test]
async fn a_version_1_link_opens_for_ever() {
    let site = Site::open(&format!("index.html#{VERSION_1}")).await;
    site.see(".card", "LDS on gfx1030").await;
    site.see(EDITOR, "[8252 x i8]").await;
    assert_eq!(site.texts(".gpus tbody button"), ["gfx950", "gfx1030"]);
    assert_eq!(site.figures("gfx950").await[0], "2,048");
}

#[wasm_bindgen_test]
async fn a_new_link_carries_the_text_and_the_options() {
    let site = Site::with_ir(SHARED).await;
    site.fill("Strategy", "table").await;
    let link = site.shared("Link").await;
    let site = Site::open(link.split_once("/site/").unwrap().1).await;
    site.see(EDITOR, "@shared = ").await;
    site.see(LOWERED, "@llvm.amdgcn.lds.offset.table").await;
}

#[wasm_bindgen_test]
async fn a_damaged_link_gets_a_message_and_leaves_the_text() {
    let site = Site::with_ir(SHARED).await;
    let cut = &VERSION_1[..VERSION_1.len() - 8];
    site.run("location.hash = argument;", cut).await;
    site.see(".notice", "damaged").await;
    site.see(EDITOR, "@shared = ").await;
}

#[wasm_bindgen_test]
async fn ir_too_long_to_share_gets_a_message() {
    let noise = (0..20_000u64).map(|n| format!("; {}\n", n.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let site = Site::with_ir(&noise.collect::<String>()).await;
    site.click("button", "Share").await;
    site.see("#share", "too long to share").await;
}

#[wasm_bindgen_test]
async fn work_survives_a_reload_even_if_it_began_as_a_link() {
    let site = Site::open(&format!("index.html#{VERSION_1}")).await;
    site.replace_ir(SHARED).await;
    site.fill("Strategy", "table").await;
    site.reload().await;
    site.see(EDITOR, "@shared = ").await;
    site.see(LOWERED, "@llvm.amdgcn.lds.offset.table").await;
}

#[wasm_bindgen_test]
async fn opening_a_link_or_an_example_keeps_the_earlier_text() {
    let site = Site::with_ir(SHARED).await;
    site.run("location.hash = argument;", VERSION_1).await;
    site.see(EDITOR, "[8252 x i8]").await;
    site.replace_ir(&ARRAY.replace("@k", "@second")).await;
    site.click("#examples button", "Thread trace").await;
    site.see(EDITOR, "ttracedata").await;
    site.reload().await;
    for (title, text) in [("large", "@shared = "), ("second", "@second")] {
        site.click("button", "Recent").await;
        site.click("#recent .menu-item", title).await;
        site.see(EDITOR, text).await;
    }
}

#[wasm_bindgen_test]
async fn the_report_and_its_commands_can_be_copied() {
    let site = Site::with_ir(SHARED).await;
    site.fill("Strategy", "table").await;
    let json = site.copied("as JSON").await;
    let sizes = "return JSON.parse(argument).gpus[0].kernels.map((k) => k.lds_bytes);";
    assert_eq!(site.run(sizes, &json).await, "64,1072");
    let command = site.shared("opt command").await;
    assert!(command.contains("-amdgpu-lower-module-lds-strategy=table"), "{command}");
}
