//! The descriptor wins over the metadata, and the code tells whether a launch may add LDS.

use ldscope_builds::assembly::{Code, describe};
use ldscope_builds::descriptor::Descriptor;
use ldscope_builds::module::Module;
use ldscope_builds::{Window, code_object};

use super::*;

const BY_LLVM: &str = ".agpr_count: 0, .vgpr_spill_count: 0";

fn counts(descriptor: &str, metadata: &str) -> (u16, Option<u16>, u16) {
    let figures = only_kernel(assembly("", descriptor, metadata)).figures;
    (figures.vgprs, figures.agprs, figures.sgprs)
}

#[test]
fn agprs_that_only_the_descriptor_counts_are_counted() {
    let tensile = ".vgpr_count: 256, .sgpr_count: 38, .vgpr_spill_count: 0";
    assert_eq!(counts(&registers(320, 256, 32), tensile), (320, Some(64), 38));
    // LLVM's padding for one wave takes as many.
    assert_eq!(counts(&registers(264, 256, 32), tensile), (264, Some(8), 38));
}

#[test]
fn llvms_counts_stand_where_its_padding_explains_the_descriptor() {
    let metadata = format!(".vgpr_count: 20, .sgpr_count: 16, {BY_LLVM}");
    assert_eq!(counts(&registers(169, 20, 96), &metadata), (20, Some(0), 16));
    // Somebody has edited the descriptor, and not the metadata.
    assert_eq!(counts(&registers(200, 200, 10), &metadata), (200, Some(0), 16));
    assert_eq!(counts(&registers(20, 20, 100), &metadata), (20, Some(0), 106));
    assert_eq!(counts(&registers(20, 20, 2), &metadata), (20, Some(0), 8));
}

#[test]
fn the_descriptor_wins_over_stale_metadata() {
    let metadata = ".vgpr_count: 200, .sgpr_count: 112, .group_segment_fixed_size: 0";
    let descriptor = registers(64, 64, 20) + "|.amdhsa_group_segment_fixed_size 0x100";
    let figures = only_kernel(assembly("", &descriptor, metadata)).figures;
    assert_eq!((figures.vgprs, figures.sgprs, figures.lds_bytes), (64, 26, 256));
}

#[test]
fn a_launch_may_add_lds_only_if_the_code_can_reach_it() {
    let takes_lds = |code| only_kernel(assembly(code, &registers(4, 4, 8), "")).dynamic_lds;
    assert_eq!(takes_lds("ds_bpermute_b32 v0, v1, v2"), Some(false));
    assert_eq!(takes_lds("flat_load_dword v0, v[0:1]"), None);
    for code in [
        "ds_read_b32 v0, v1",
        "global_load_lds_dword v[0:1], off",
        "buffer_load_dword v0, s[0:3], 0 offen lds",
    ] {
        assert_eq!(takes_lds(code), Some(true), "{code}");
    }
}

#[test]
fn the_release_that_wrote_the_code_is_known() {
    for form in ["hip/kernels.s", "hip/kernels.hsaco"] {
        assert_eq!(try_kernels(fixture(form)).unwrap()[0].llvm_major, Some(22), "{form}");
    }
    let by_hand = assembly(".ident \"clang version 22.1.8\"", &registers(4, 4, 8), "");
    assert_eq!(only_kernel(by_hand).llvm_major, None);
}

struct Modules(Vec<Module>);

impl Code for Modules {
    fn statement(&mut self, _: u32, _: &str) -> Result<(), Problem> {
        Ok(())
    }

    fn end_module(&mut self, module: Module) -> Result<(), Problem> {
        self.0.push(module);
        Ok(())
    }
}

#[test]
fn directives_and_bytes_give_the_same_descriptor_and_arguments() {
    const GFX1100: &str = "triton/A47QEQVF7NQ4DYOUQDYPKDTX3H5QY2EM5KACYAD53TENAVXDCJPQ/histogram";
    for (stem, extension) in [("hip/kernels", "s"), (GFX1100, "amdgcn")] {
        let (object, mut modules) = (fixture(&format!("{stem}.hsaco")), Modules(Vec::new()));
        let stored = code_object::describe(Window::new(&&object[..])).unwrap().kernels;
        let text = String::from_utf8(fixture(&format!("{stem}.{extension}"))).unwrap();
        assert!(describe(&text, None, &mut modules).is_ok());
        assert_eq!(modules.0[0].kernels.len(), stored.len());
        for (written, stored) in modules.0[0].kernels.iter().zip(stored) {
            assert_eq!(written.metadata.arguments, stored.metadata.arguments);
            let (written, stored) =
                (written.descriptor.clone().unwrap(), stored.descriptor.unwrap());
            assert_eq!(written.vgprs.next_multiple_of(8), stored.vgprs);
            let Descriptor { vgprs, sgprs, entry_offset, .. } = stored;
            assert_eq!(Descriptor { vgprs, sgprs, entry_offset, ..written }, stored);
        }
    }
}
