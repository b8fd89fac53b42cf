//! `analyze` and `optimize`, as `ldscope.js` exports them.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::site::Site;
use crate::{ARRAY, SHARED};

/// The value of an expression that may use the two functions and `ir`.
async fn evaluate(expression: &str, ir: &str) -> String {
    let script = format!(
        "const {{ analyze, optimize }} = await import('/site/ldscope.js');
        const ir = argument;
        return {expression};"
    );
    Site::host("").await.run(&script, ir).await
}

#[wasm_bindgen_test]
async fn analyze_gives_the_reports_json() {
    let call =
        "analyze(ir, { gpu: ['gfx950'], llvm: '22' }).then(({ gpus: [{ gpu, kernels: [k] }] }) =>
        JSON.stringify([gpu, k.name, k.granulated_lds_size, k.encoded_bytes, k.fits]))";
    assert_eq!(evaluate(call, ARRAY).await, r#"["gfx950","k",5,6400,true]"#);
}

#[wasm_bindgen_test]
async fn optimize_gives_the_lowered_text() {
    let text = evaluate("optimize(ir, { strategy: 'table' })", SHARED).await;
    assert!(text.contains("@llvm.amdgcn.lds.offset.table = "), "{text}");
}

#[wasm_bindgen_test]
async fn a_wrong_option_is_rejected_by_name() {
    for (options, name) in [
        ("{ stratgy: 'table' }", "stratgy"),
        ("{ llvm: '7' }", "llvm"),
        ("{ gpu: ['gfx9999'] }", "gfx9999"),
        ("{ vgprs: -1 }", "vgprs"),
    ] {
        let call = format!("analyze(ir, {options}).then(() => 'accepted', String)");
        let error = evaluate(&call, ARRAY).await;
        assert!(error.starts_with("TypeError") && error.contains(name), "{error}");
    }
}

#[wasm_bindgen_test]
async fn bad_ir_is_a_diagnostic_of_analyze_and_a_rejection_of_optimize() {
    let broken = ARRAY.replace("store", "stor");
    let call = "analyze(ir).then(({ diagnostics: [d] }) => [d.code, d.line])";
    assert_eq!(evaluate(call, &broken).await, "syntax,3");
    let call = "optimize(ir).catch(({ diagnostic: d }) => [d.code, d.line])";
    assert_eq!(evaluate(call, &broken).await, "syntax,3");
}

#[wasm_bindgen_test]
async fn names_are_demangled() {
    let ir = ARRAY.replace("@k", "@_Z4gemmIfLi16EEvv");
    let name = evaluate("analyze(ir).then((r) => r.kernels[0].display_name)", &ir).await;
    assert_eq!(name, "gemm<float, 16>");
    let page = Site::with_ir(&ir).await;
    page.see(".menu-button", "gemm<float, 16>").await;
}
