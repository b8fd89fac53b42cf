//! Typing IR, changing options, and what happens when either is wrong.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::site::{EDITOR, LOWERED, Site};
use crate::{ARRAY, SHARED};

#[wasm_bindgen_test]
async fn it_opens_on_an_example_and_loads_only_the_files_in_its_budget() {
    let site = Site::open("index.html").await;
    site.see(LOWERED, "@llvm.amdgcn.kernel.reduce.lds").await;
    let gpus = site.texts(".gpus tbody button");
    for gpu in ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"] {
        assert!(gpus.iter().any(|shown| shown == gpu), "{gpu} in {gpus:?}");
    }

    let script = "return performance.getEntriesByType('resource')
        .map(({ name }) => name.replace(location.origin + '/site/', ''))
        .filter((name, at, all) => all.indexOf(name) === at)
        .filter((name) => name !== 'icon.svg' ).sort();";
    let loaded = site.run(script, "").await;
    assert_eq!(loaded, "ldscope-engine_bg.wasm,ldscope-web_bg.wasm,page.js,style.css,worker.js");
}

#[wasm_bindgen_test]
async fn an_array_is_lowered_encoded_and_allocated() {
    let site = Site::with_ir(ARRAY).await;
    site.see(EDITOR, "[8252 x i8]").await;
    site.see(LOWERED, "@llvm.amdgcn.kernel.k.lds").await;
    site.see(".card", "Fits: 8,252 bytes").await;
    let expected = ["512", "17", "8,704", "1,024", "9,216", "964"];
    assert_eq!(site.figures("gfx1030").await, expected);
}

#[wasm_bindgen_test]
async fn each_key_updates_the_result() {
    let site = Site::with_ir(&ARRAY.replace("@tile =", "; @tile =")).await;
    site.see(".refusal", "@tile").await;
    for key in ["Ctrl+Home", "Delete"] {
        site.press(EDITOR, key).await;
    }
    site.see(".card", "8,252 bytes").await;
    site.press(EDITOR, "End").await;
    site.insert(EDITOR, ", align 64").await;
    site.see(LOWERED, "align 64").await;
}

#[wasm_bindgen_test]
async fn keys_typed_in_a_long_text_all_reach_the_result() {
    let site = Site::with_ir(&format!("{ARRAY}\n{}", "; filler\n".repeat(40_000))).await;
    site.see(".card", "8,252 bytes").await;
    for key in ["Ctrl+Home", "End"] {
        site.press(EDITOR, key).await;
    }
    for text in [", align ", "12", "8"] {
        site.insert(EDITOR, text).await;
    }
    site.see(LOWERED, "align 128").await;
}

#[wasm_bindgen_test]
async fn the_strategy_changes_the_lowered_ir() {
    let site = Site::with_ir(SHARED).await;
    site.see(LOWERED, "@llvm.amdgcn.module.lds").await;
    site.fill("Strategy", "table").await;
    site.see(LOWERED, "@llvm.amdgcn.lds.offset.table").await;
    site.see_no(LOWERED, "@llvm.amdgcn.module.lds").await;
    site.see(EDITOR, "@shared = addrspace(3)").await;
    assert_eq!(site.figures("gfx942").await[1..3], ["3", "1,536"]);
    site.fill("Strategy", "kernel").await;
    site.see(".refusal", "shared").await;
}

#[wasm_bindgen_test]
async fn the_llvm_version_and_the_abi_change_the_table() {
    let site = Site::with_ir(ARRAY).await;
    assert_eq!(site.figures("gfx950").await[..2], ["1,280", "7"]);
    site.fill("LLVM", "22").await;
    assert_eq!(site.figures("gfx950").await[..2], ["2,048", "5"]);
    site.fill("ABI", "mesa").await;
    site.see(".footnotes", "Mesa records it as granulated_lds_size").await;
    site.click("button", "Show all GPUs").await;
    site.see(".gpus tbody", "gfx600").await;
}

#[wasm_bindgen_test]
async fn an_error_keeps_the_text_and_the_last_good_result() {
    let site = Site::with_ir(ARRAY).await;
    site.press(EDITOR, "Ctrl+Home").await;
    site.insert(EDITOR, "\n  stor ").await;
    site.see(".refusal", "line 2, column 3").await;
    site.see(".t-fault", "stor").await;
    site.see(LOWERED, "@llvm.amdgcn.kernel.k.lds").await;
    assert_eq!(site.figures("gfx1030").await[1], "17");
    site.press(EDITOR, "Ctrl+z").await;
    site.see_no(".refusal", "").await;
}

#[wasm_bindgen_test]
async fn a_wrong_option_is_named() {
    let site = Site::with_ir(ARRAY).await;
    site.fill("Workgroup size", "many").await;
    site.see(".refusal", "Workgroup size").await;
    site.see("[aria-invalid=true]", "many").await;
}

#[wasm_bindgen_test]
async fn a_dropped_file_opens_as_windows_saves_it() {
    let text = format!("\u{feff}; größe\n{ARRAY}").replace('\n', "\r\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        let site = Site::open("index.html").await;
        site.drop_file(bytes).await;
        site.see(".card", "Fits: 8,252 bytes").await;
        site.see(LOWERED, "; größe").await;
    }
}

#[wasm_bindgen_test]
async fn a_failed_worker_is_replaced_and_nothing_is_lost() {
    let site = Site::with_ir(SHARED).await;
    let fail_once = "const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function () {
            Worker.prototype.postMessage = post;
            window.failed = true;
            this.terminate();
            this.dispatchEvent(new ErrorEvent('error', { message: 'crash' }));
        };";
    site.run(fail_once, "").await;
    site.replace_ir(ARRAY).await;
    site.see(".card", "Fits: 8,252 bytes").await;
    assert_eq!(site.run("return window.failed;", "").await, "true");
}

#[wasm_bindgen_test]
async fn nesting_past_the_limit_is_refused_without_a_crash() {
    let nested = |depth| format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    let site = Site::with_ir(&ARRAY.replace("[8252 x i8]", &nested(100))).await;
    site.see(".card", "Fits: 1 byte").await;
    site.replace_ir(&ARRAY.replace("[8252 x i8]", &nested(50_000))).await;
    site.see(".refusal", "limit-exceeded").await;
}

#[wasm_bindgen_test]
async fn markup_in_a_name_stays_text() {
    const NAME: &str = "<img src=x onerror=alert(1)>";
    let ir = ARRAY.replace("@k", &format!("@\"{NAME}\""));
    let site =
        Site::with_ir(&ir.replace("@tile", "@\"<img src=y>\"").replace("8252", "99999")).await;
    site.see(".menu-button", NAME).await;
    site.click(".details td button", "<img src=y>").await;
    site.see(".t-selected", "<img src=y>").await;
    site.click("[role=tab]", "Notes").await;
    site.see(".diagnostic", NAME).await;
    assert!(site.texts("img").is_empty());

    let markdown = site.copied("as Markdown").await;
    assert!(markdown.contains(NAME), "{markdown}");
    let mut outside_code = markdown.lines().flat_map(|line| line.split('`').step_by(2));
    assert!(!outside_code.any(|text| text.replace("\\<", "").contains("<img")), "{markdown}");
}
