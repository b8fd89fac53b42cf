//! The functions and options of the Rust crate, used as a program would use them.

use std::error::Error;

use ldscope::{Abi, Code, Diagnostic, Llvm, Mode, OptionError, Options, Pass, Report, Strategy};

use super::SMALL;

#[test]
fn the_functions_keep_their_signatures() {
    let analyze: fn(&str, &Options) -> Report = ldscope::analyze;
    let optimize: fn(&str, &Options) -> Result<String, Diagnostic> = ldscope::optimize;
    let granule: fn(&str, Llvm) -> Option<u64> = ldscope::encoding_granule;
    let options = Options::default();
    assert_eq!(analyze(SMALL, &options).kernels[0].lds_bytes, 8252);
    assert!(!analyze(SMALL, &options).has_errors());
    assert!(optimize(SMALL, &options).unwrap().contains("@llvm.amdgcn.kernel.k.lds"));
    assert_eq!(granule("gfx950", Llvm::Main), Some(1280));
    assert_eq!(granule("gfx950", Llvm::V22), Some(2048));

    let refusal = optimize("define", &options).unwrap_err();
    assert_eq!(refusal.code, Code::Syntax);
    assert!(
        Box::<dyn Error + Send + Sync>::from(refusal)
            .to_string()
            .starts_with("1:7: error[syntax]: ")
    );
}

#[test]
fn each_option_keeps_its_field_its_type_and_its_name() {
    let mut by_field = Options::default();
    by_field.gpu = vec![String::from("gfx1030"), String::from("gfx942")];
    by_field.llvm = Llvm::V23;
    by_field.abi = Some(Abi::Pal);
    by_field.strategy = Strategy::Table;
    by_field.workgroup_size = Some(256u32);
    by_field.dynamic_lds = Some(2048u64);
    by_field.vgprs = Some(40u32);
    by_field.wave_size = Some(64u32);
    by_field.mode = Some(Mode::Cu);
    by_field.asan = true;
    by_field.asan_instrument_lds = false;
    by_field.passes = vec![Pass::SwLowerLds, Pass::AtomicExpand];

    let mut by_name = Options::default();
    for (name, value) in [
        ("gpu", "gfx1030,gfx942"),
        ("llvm", "23"),
        ("abi", "pal"),
        ("strategy", "table"),
        ("workgroup_size", "256"),
        ("dynamic_lds", "2k"),
        ("vgprs", "40"),
        ("wave_size", "64"),
        ("mode", "cu"),
        ("asan", "true"),
        ("asan_instrument_lds", "false"),
        ("passes", "amdgpu-sw-lower-lds,atomic-expand"),
    ] {
        assert!(Options::NAMES.contains(&name));
        by_name.set(name, value).unwrap();
        by_name.set(&name.replace('_', "-"), value).unwrap();
    }
    assert_eq!(by_name, by_field.clone());
}

#[test]
fn a_wrong_option_keeps_its_error() {
    let error: OptionError = Options::default().set("vgprs", "many").unwrap_err();
    let (option, problem): (String, String) = (error.option.clone(), error.problem.clone());
    assert_eq!(option, "vgprs");
    assert!(Box::<dyn Error + Send + Sync>::from(error).to_string().ends_with(&problem));
}
