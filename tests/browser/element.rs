//! `<ldscope-demo>` and the iframe form, on someone else's page.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::sharing::VERSION_1;
use crate::site::Site;
use crate::{ARRAY, SHARED};

const EDITOR: &str = r#"ldscope-demo >> [aria-label="LLVM IR"]"#;
const LOWERED: &str = r#"ldscope-demo >> [aria-label="Lowered IR"]"#;

fn demo(attributes: &str, ir: &str) -> String {
    format!("<ldscope-demo {attributes}><pre>{ir}</pre></ldscope-demo>")
}

#[wasm_bindgen_test]
async fn attributes_are_options_and_edits_leave_the_host_alone() {
    let site = Site::host(&demo(r#"gpu="gfx950,gfx1030" strategy="table""#, SHARED)).await;
    site.see(LOWERED, "@llvm.amdgcn.lds.offset.table").await;
    let gpus = site.texts("ldscope-demo >> .gpus tbody button");
    assert_eq!(gpus, ["gfx950", "gfx1030"]);
    site.see("ldscope-demo >> a[href*='index.html#v=1']", "Open in ldscope").await;

    site.run("onkeydown = () => { location.hash = 'shortcut'; };", "").await;
    site.paste(EDITOR, ARRAY).await;
    site.see("ldscope-demo >> tbody", "9,216").await;
    let traces = "return [localStorage.length, sessionStorage.length, location.hash,
        document.styleSheets.length, document.adoptedStyleSheets.length];";
    assert_eq!(site.run(traces, "").await, "0,0,,0,0");

    let change = "document.querySelector('ldscope-demo').setAttribute('gpu', 'gfx600');";
    site.run(change, "").await;
    site.see("ldscope-demo >> tbody", "gfx600").await;
    site.see(EDITOR, "8252").await;
    site.click("ldscope-demo >> button", "Reset").await;
    site.see(EDITOR, "@shared").await;
}

#[wasm_bindgen_test]
async fn it_loads_src_chooses_panels_and_can_be_read_only() {
    let attributes = r#"src="/site/examples/tour.ll" panels="ir,bytes" readonly"#;
    let site = Site::host(&demo(attributes, "")).await;
    site.see("ldscope-demo >> .segment", "tile").await;
    assert!(site.texts("ldscope-demo >> .gpus").is_empty());
    site.paste(EDITOR, ARRAY).await;
    site.press(EDITOR, "Enter").await;
    site.see(EDITOR, "@reduce").await;
    site.see_no("ldscope-demo >> button", "Reset").await;
}

#[wasm_bindgen_test]
async fn mistakes_in_attributes_are_named() {
    let demos = [r#"strategy="fast""#, r#"panels="tabel""#, r#"src="/site/absent.ll""#];
    let site = Site::host(&demos.map(|attributes| demo(attributes, "")).concat()).await;
    site.see("ldscope-demo >> [role=alert]", "Strategy: expected").await;
    site.see("ldscope-demo >> [role=alert]", "tabel").await;
    site.run("scrollTo(0, 9999);", "").await;
    site.see("ldscope-demo >> [role=alert]", "absent.ll").await;
}

#[wasm_bindgen_test]
async fn demos_start_in_view_and_share_one_download_and_one_worker() {
    let gap = r#"<div style="height: 4000px"></div>"#;
    let site =
        Site::host(&[demo("", ARRAY), gap.to_owned(), demo("id=far", SHARED)].concat()).await;
    site.see(LOWERED, "kernel.k.lds").await;
    assert!(site.texts("#far >> .ldscope").is_empty());
    site.run("far.scrollIntoView();", "").await;
    site.see(LOWERED, "kernel.large.lds").await;
    let loads = "return performance.getEntriesByType('resource').map(({ name }) => name.split('/').pop()).sort();";
    let loads = site.run(loads, "").await;
    assert_eq!(loads, "demo.js,ldscope-engine_bg.wasm,ldscope-web_bg.wasm,ldscope.js,worker.js");
}

#[wasm_bindgen_test]
async fn it_works_where_no_worker_can_start() {
    let no_worker =
        "<script>window.Worker = class { constructor() { throw new Error(); } };</script>";
    let site = Site::host(&format!("{no_worker}{}", demo("", ARRAY))).await;
    site.see(LOWERED, "kernel.k.lds").await;
}

#[wasm_bindgen_test]
async fn the_share_menus_snippets_work_as_written() {
    let page = Site::with_ir(&ARRAY.replace("[8252 x i8]", "<2 x half>")).await;
    page.choose_gpu("gfx1100").await;
    let (element, iframe) = (page.shared("Element").await, page.shared("Iframe").await);

    let site = Site::host(&element).await;
    site.see(LOWERED, "type { <2 x half> }").await;
    site.see("ldscope-demo >> tr.selected", "gfx1100").await;

    let source = iframe.split('"').nth(1).unwrap().replace("&amp;", "&");
    let site = Site::open(source.split_once("/site/").unwrap().1).await;
    site.see(LOWERED, "type { <2 x half> }").await;
    site.see("ldscope-demo >> tr.selected", "gfx1100").await;
}

#[wasm_bindgen_test]
async fn an_iframes_fragment_sets_only_the_demos_own_attributes() {
    let fields = "panels=ir&onclick=alert(1)&style=color:red&src=/site/examples/tour.ll";
    let site = Site::open(&format!("embed.html#{fields}&{VERSION_1}")).await;
    site.see(LOWERED, "kernel.k.lds").await;
    let names = "return document.querySelector('ldscope-demo').getAttributeNames();";
    assert_eq!(site.run(names, "").await, "panels,gpu,llvm,kernel,selected-gpu");
}
