//! Options by name and text, which is how the element, share links and the JS API give them.

use ldscope::{Code, Llvm, Options};

#[test]
fn values_are_read_as_people_type_them() {
    let mut options = Options::default();
    for (name, value) in
        [("gpu", "gfx950, gfx1030"), ("llvm", "22"), ("dynamic-lds", "32 KiB"), ("asan", "")]
    {
        options.set(name, value).unwrap();
    }
    assert_eq!(options.gpu, ["gfx950", "gfx1030"]);
    assert_eq!((options.llvm, options.dynamic_lds, options.asan), (Llvm::V22, Some(32768), true));
}

#[test]
fn a_wrong_option_is_rejected_by_name() {
    for (name, value) in
        [("gpus", "gfx950"), ("llvm", "18"), ("vgprs", "-1"), ("strategy", "[object Object]")]
    {
        let error = Options::default().set(name, value).unwrap_err().to_string();
        assert!(error.starts_with(&format!("option \"{name}\": ")), "{error}");
    }
}

#[test]
fn the_library_refuses_an_unknown_gpu() {
    let mut options = Options::default();
    options.gpu = vec!["gfx9000".into()];
    assert_eq!(ldscope::analyze("", &options).diagnostics[0].code, Code::InvalidOption);
    assert_eq!(ldscope::optimize("", &options).unwrap_err().code, Code::InvalidOption);
}
