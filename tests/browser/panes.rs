//! The two panes: alignment, folding, passes, and selection linked with the rest of the page.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::site::{EDITOR, LOWERED, Site};
use crate::{ARRAY, SHARED};

/// How far apart the two panes draw the line that has this text, in pixels.
async fn misalignment(site: &Site, text: &str) -> String {
    let script = "await new Promise((done) => setTimeout(done, 100));
        const top = (pane) => [...document.querySelectorAll(`.pane.${pane} .cm-line`)]
            .find((line) => line.textContent.includes(argument)).getBoundingClientRect().top;
        return Math.round(top('before') - top('after'));";
    site.run(script, text).await
}

#[wasm_bindgen_test]
async fn rows_stay_level_and_changes_are_marked_with_signs() {
    let site = Site::with_ir(SHARED).await;
    site.fill("Strategy", "table").await;
    // The same text again needs no new answer, but it does need the gaps put back.
    site.replace_ir(SHARED).await;
    for line in ["@fill() ", "void @small()", "void @large()"] {
        assert_eq!(misalignment(&site, line).await, "0", "{line}");
    }
    site.see(".pane.before .is-removed", "@own =").await;
    site.see(".pane.after .is-added", "lds.kernel.id").await;
    site.see(".pane.after .sign", "+").await;
    site.see(".pane.before .sign", "−").await;
}

#[wasm_bindgen_test]
async fn unchanged_stretches_fold_and_open() {
    let filler: String = (0..30).map(|n| format!("  %v{n} = add i32 {n}, 1\n")).collect();
    let site = Site::with_ir(&ARRAY.replace("  store", &format!("{filler}  store"))).await;
    site.see(".pane.before .fold", "").await;
    site.see_no(".cm-line", "%v15").await;
    assert_eq!(misalignment(&site, "%v29").await, "0");
    site.click(".pane.after .fold", "").await;
    site.see(EDITOR, "%v15").await;
    site.see(LOWERED, "%v15").await;
    assert_eq!(misalignment(&site, "%v15").await, "0");
}

#[wasm_bindgen_test]
async fn passes_can_be_shown_one_at_a_time() {
    let cast = "ptr addrspacecast (ptr addrspace(3) @tile to ptr)";
    let site = Site::with_ir(&ARRAY.replace("ptr addrspace(3) @tile", cast)).await;
    site.see(LOWERED, "@llvm.amdgcn.kernel.k.lds").await;
    site.click(".stages button", "constant").await;
    site.see(LOWERED, "= addrspacecast ptr addrspace(3) @tile").await;
    site.see_no(LOWERED, "@llvm.amdgcn.kernel.k.lds").await;
}

#[wasm_bindgen_test]
async fn a_variable_chosen_in_the_byte_map_is_marked_in_the_ir() {
    let site = Site::with_ir(SHARED).await;
    site.click(".segment", "shared").await;
    site.see(".pane.before .is-selected", "@shared = ").await;
    site.see(".pane.before .is-selected", "store i8 0").await;
    site.see(".pane.after .is-selected", "store i8 0, ptr addrspace(3) @llvm.amdgcn.module.lds")
        .await;
    site.see(".details tr.selected dd", "large → fill").await;
}

#[wasm_bindgen_test]
async fn the_cursor_selects_its_variable_its_row_and_its_kernel() {
    let site = Site::with_ir(SHARED).await;
    site.press(EDITOR, "Ctrl+Home").await;
    site.see(".segment.selected", "shared").await;
    for _ in 0..7 {
        site.press(EDITOR, "End").await;
        site.press(EDITOR, "ArrowRight").await;
    }
    site.see(".pane.after .is-selected", "call void @fill()").await;
    site.see(".card", "Fits: 64 bytes").await;
}

#[wasm_bindgen_test]
async fn kernels_are_found_by_name() {
    let site = Site::with_ir(SHARED).await;
    site.click(".menu-button", "Kernel").await;
    site.insert("#kernels input", "SMA").await;
    site.see_no("#kernels button", "large").await;
    site.click("#kernels button", "small").await;
    site.see(".card", "Fits: 64 bytes").await;
    site.see(".pane.after .is-selected", "@small").await;
}

#[wasm_bindgen_test]
async fn the_editing_keys_work() {
    let site = Site::with_ir("; one two\n  ; three").await;
    for key in [
        "Home",
        "Backspace",
        "Backspace",
        "Ctrl+Backspace",
        "Enter",
        "Ctrl+End",
        "Ctrl+ArrowLeft",
        "Enter",
    ] {
        site.press(EDITOR, key).await;
    }
    assert_eq!(site.texts(".pane.before .cm-line"), ["; one ", "; ", "three"]);
}

#[wasm_bindgen_test]
async fn a_search_opens_the_fold_that_holds_its_match() {
    let filler: String = (0..30).map(|n| format!("; filler {n}.\n")).collect();
    let site = Site::with_ir(&format!("{filler}{ARRAY}")).await;
    site.see(".pane.after .fold", "").await;
    site.press(EDITOR, "Ctrl+f").await;
    site.insert(".cm-search input", "filler 15.").await;
    let commit = "document.querySelector('.cm-search input').dispatchEvent(new Event('change'));";
    site.run(commit, "").await;
    site.click(".cm-search button", "next").await;
    site.see(LOWERED, "filler 15.").await;
    assert_eq!(misalignment(&site, "filler 15.").await, "0");
}
