//! Options as JSON, which is how the JS API gets them.

use ldscope::{Code, Llvm, Options, Pass};

fn read(json: &str) -> Result<Options, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

#[test]
fn values_may_be_typed_or_text() {
    let typed = read(
        r#"{"gpu": ["gfx950", "gfx1030"], "llvm": 22, "dynamic_lds": 32768, "asan": true, "abi": null}"#,
    );
    let text =
        read(r#"{"gpu": "gfx950, gfx1030", "llvm": "22", "dynamic-lds": "32 KiB", "asan": ""}"#);
    assert_eq!(typed, text);
    let options = typed.unwrap();
    assert_eq!(
        (
            options.gpu.len(),
            options.llvm,
            options.dynamic_lds,
            options.asan
        ),
        (2, Llvm::V22, Some(32768), true)
    );
}

#[test]
fn a_wrong_option_is_rejected_by_name() {
    for (json, name) in [
        (r#"{"gpus": ["gfx950"]}"#, "gpus"),
        (r#"{"colour": null}"#, "colour"),
        (r#"{"llvm": "21"}"#, "llvm"),
        (r#"{"vgprs": -1}"#, "vgprs"),
        (r#"{"strategy": {}}"#, "strategy"),
    ] {
        assert!(
            read(json)
                .unwrap_err()
                .starts_with(&format!("option \"{name}\": ")),
            "{json}"
        );
    }
}

#[test]
fn options_survive_json_under_their_listed_names() {
    let mut options = Options::default();
    options.passes = vec![Pass::SwLowerLds, Pass::AtomicExpand];
    options.vgprs = Some(96);
    let json = serde_json::to_value(&options).unwrap();
    assert_eq!(read(&json.to_string()), Ok(options));
    let mut names = Options::NAMES.to_vec();
    names.sort_unstable();
    assert!(json.as_object().unwrap().keys().eq(names));
}

#[test]
fn the_library_refuses_an_unknown_gpu() {
    let options = read(r#"{"gpu": "gfx9000"}"#).unwrap();
    assert_eq!(
        ldscope::analyze("", &options).diagnostics[0].code,
        Code::InvalidOption
    );
    assert_eq!(
        ldscope::optimize("", &options).unwrap_err().code,
        Code::InvalidOption
    );
}
