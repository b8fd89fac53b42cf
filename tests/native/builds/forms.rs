//! Every form gives the compiler's figures, and the forms of one compile make one entry.

use ldscope::{Limit, Standing};

use super::*;

/// Each kernel's LDS, VGPRs and occupancy on gfx942, as clang 22 prints them in `hip/kernels.s`.
const RECORDED: [(&str, u64, u32, u32); 4] =
    [(TILED, 16384, 2, 4), ("hungry", 0, 138, 3), ("capped", 0, 0, 2), ("counter", 0, 2, 8)];

pub fn assert_recorded(report: &Report, form: &str) {
    for (name, lds, vgprs, waves) in RECORDED {
        let found = kernel(report, "gfx942", name);
        let figures =
            (found.lds_bytes, found.vgprs, found.occupancy, found.occupancy_is_upper_bound);
        assert_eq!(figures, (lds, Some(vgprs), waves, false), "{name} in {form}");
    }
}

#[test]
fn every_form_gives_the_compilers_figures() {
    for form in ["hip/kernels.s", "hip/kernels.hsaco", "bundle.co", "library.so", "hip"] {
        assert_recorded(&report(&format!("builds/{form} --llvm 22")), form);
    }
}

#[test]
fn a_form_is_told_by_its_content_whatever_its_name() {
    for form in ["hip/kernels.s", "hip/kernels.hsaco", "bundle.co", "library.so"] {
        assert_recorded(&analyze(&[("kernels.ll", &fixture(form))]), form);
        let piped = ldscope(&["report", "-", "--format", "json"], fixture(form));
        assert_recorded(&serde_json::from_str(&piped.stdout).unwrap(), form);
    }
}

#[test]
fn assembly_as_windows_saves_it_gives_the_clean_result() {
    let saved = format!("\u{feff}{}", text("hip/kernels.s").replace('\n', "\r\n"));
    let utf16: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = analyze(&[("k.s", &fixture("hip/kernels.s"))]);
    assert_eq!(analyze(&[("k.s", saved.as_bytes())]), clean);
    assert_eq!(analyze(&[("k.s", &utf16)]), clean);
}

#[test]
fn each_version_and_method_of_compression_is_read_up_to_the_next_bundle() {
    let plain = bundle(&fixture("hip/kernels.hsaco"));
    for (version, method) in [1, 2, 3].into_iter().flat_map(|it| [(it, ZLIB), (it, ZSTD)]) {
        let mut file = compressed(version, method, &stored(method, &plain), plain.len() as u64);
        file.resize(file.len().next_multiple_of(4096), 0);
        file.extend(fixture("bundle.co"));
        let report = analyze(&[("fat", &file)]);
        assert_eq!(codes(&report), [], "{version} {method}");
        assert_eq!(kernel_count(&report), 8, "a kernel in both bundles is listed once");
    }
}

#[test]
fn a_static_library_is_read_member_by_member() {
    let mut archive = b"!<arch>\n".to_vec();
    for (name, member) in [("notes.txt/", b"text".to_vec()), ("k.o/", fixture("library.so"))] {
        archive.extend(
            format!("{name:16}{:12}{:6}{:6}{:8}{:<10}`\n", 0, 0, 0, 644, member.len()).bytes(),
        );
        archive.extend(member);
    }
    assert_recorded(&analyze(&[("libk.a", &archive)]), "an archive");
}

#[test]
fn a_text_bundle_of_assembly_gives_each_target_its_kernels() {
    let one = text("hip/kernels.s");
    let (other, host) = (one.replace("gfx942", "gfx950"), "counter:\n\t.quad stub");
    let entry = |id, text| {
        format!(
            "\n# __CLANG_OFFLOAD_BUNDLE____START__ {id}\n{text}\n# __CLANG_OFFLOAD_BUNDLE____END__ {id}\n"
        )
    };
    let bundle = entry("host-x86_64", host)
        + &entry("hip-amdgcn--gfx942", &one)
        + &entry("hip-amdgcn--gfx950", &other);
    let report = analyze(&[("k.s", bundle.as_bytes())]);
    assert_eq!(kernel(&report, "gfx950", "hungry").vgprs, Some(138));
    assert_eq!(kernel_count(&report), 8);
    let counts =
        |gpu| kernel(&report, gpu, "counter").compiled.as_ref().unwrap().instructions.unwrap();
    assert!(counts("gfx950").atomics > 0 && counts("gfx950") == counts("gfx942"));
}

#[test]
fn a_code_object_whose_metadata_names_no_target_takes_it_from_its_header() {
    let mut object = fixture("hip/kernels.hsaco");
    let key = object.windows(13).position(|bytes| bytes == b"amdhsa.target").unwrap();
    object[key] = b'x';
    assert_recorded(&analyze(&[("k.co", &object)]), "an object without a target");
}

#[test]
fn a_processor_that_is_there_twice_has_a_row_for_each_target() {
    let report = report("builds/library.so --gpu gfx90a");
    let targets = report.gpus[0].kernels.iter().map(|it| &*it.compiled.as_ref().unwrap().target);
    assert_eq!(targets.collect::<Vec<_>>(), ["gfx90a:xnack+", "gfx90a:xnack-"]);
    assert!(report.gpus[0].kernels.iter().all(|kernel| kernel.vgpr_spills > Some(0)));
    assert!(codes(&report).contains(&Code::RegisterSpills));
}

#[test]
fn padded_registers_show_a_cap_on_the_waves_but_not_where_lds_caused_them() {
    for form in ["hip/kernels.s", "hip/kernels.hsaco"] {
        let report = report(&format!("builds/{form}"));
        let limit = |name| kernel(&report, "gfx942", name).residency.hardware_limited_by;
        assert_eq!(
            [limit("capped"), limit(TILED), limit("hungry")],
            [Limit::WavesPerEu, Limit::Lds, Limit::Vgprs]
        );
        assert_eq!(kernel(&report, "gfx942", TILED).next_step.unwrap().occupancy, 5);
    }
}

#[test]
fn ir_and_code_make_one_entry_under_any_names() {
    let (ir, code) = (fixture("hip/kernels.ll"), fixture("hip/kernels.hsaco"));
    for code_name in ["k.hsaco", "out/other.co"] {
        let report = analyze(&[("k.ll", &ir), (code_name, &code)]);
        assert_recorded(&report, code_name);
        assert_eq!((report.builds.len(), kernel_count(&report), report.kernels.len()), (1, 4, 4));
        assert_eq!(report.variables[0].bytes, 16384);
    }
}

#[test]
fn code_that_two_modules_could_own_is_given_to_neither() {
    let (ir, code) = (fixture("hip/kernels.ll"), fixture("hip/kernels.hsaco"));
    let report = analyze(&[("a.ll", &ir), ("b.ll", &ir), ("c.hsaco", &code)]);
    let compiled = report.gpus[0].kernels.iter().filter(|kernel| kernel.vgprs.is_some());
    assert!(compiled.map(|kernel| kernel.build).eq([Some(2); 4]));
    assert_eq!(report.builds[0].report.as_ref().unwrap().kernels.len(), 4);
}

#[test]
fn the_files_of_save_temps_give_each_kernel_once() {
    let report = analyze(&[
        ("k-hip-amdgcn-amd-amdhsa-gfx942.o", &fixture("hip/kernels.hsaco")),
        ("k-hip-amdgcn-amd-amdhsa-gfx942.s", &fixture("hip/kernels.s")),
        ("k.hip-hip-amdgcn-amd-amdhsa.hipfb", &fixture("hip/kernels.hsaco")),
        ("k.o", &fixture("bundle.co")),
    ]);
    assert_eq!(report.gpus.iter().map(|gpu| gpu.kernels.len()).collect::<Vec<_>>(), [4, 4]);
}

#[test]
fn kernels_that_the_ir_lacks_are_listed_too() {
    let report = analyze(&[("k.ll", &fixture("hip/kernels.ll")), ("k.co", &fixture("bundle.co"))]);
    assert_eq!((report.builds.len(), kernel_count(&report)), (1, 8));
}

#[test]
fn where_they_disagree_the_compiled_figure_wins_and_a_note_says_so() {
    let ir = text("hip/kernels.ll").replace("16384 x i8", "100 x i8");
    let report = analyze(&[("k.ll", ir.as_bytes()), ("k.s", &fixture("hip/kernels.s"))]);
    assert_eq!(kernel(&report, "gfx942", TILED).lds_bytes, 16384);
    let note = report.diagnostics.iter().find(|found| found.code == Code::CompiledDiffers).unwrap();
    assert!(
        note.message.ends_with("has 16,384 bytes of static LDS where its IR gives 100"),
        "{note}"
    );
    assert!(!codes(&super::report("builds/hip")).contains(&Code::CompiledDiffers));
}

#[test]
fn any_file_of_a_triton_compile_finds_its_siblings() {
    for file in ["", "/histogram.llir", "/histogram.hsaco", "/histogram.amdgcn", "/histogram.json"]
    {
        let report = report(&format!("{TRITON_GFX942}{file}"));
        let found = kernel(&report, "gfx942", "histogram");
        assert_eq!((found.total_bytes, found.vgprs), (1024, Some(24)), "{file}");
        assert_eq!(
            (found.residency.min_workgroup_size, found.standing.occupancy),
            (256, Standing::Compiled)
        );
        assert_eq!(report.kernels.len(), 1);
    }
}

#[test]
fn tritons_code_without_its_json_is_not_said_to_have_no_lds() {
    for extension in ["hsaco", "amdgcn"] {
        let bytes = fs::read(format!("{TRITON_GFX942}/histogram.{extension}")).unwrap();
        let report = analyze(&[("histogram", &bytes)]);
        assert_eq!(kernel(&report, "gfx942", "histogram").standing.fits, Standing::Unknown);
        assert!(codes(&report).contains(&Code::DynamicLdsUnknown));
    }
}

#[test]
fn a_triton_kernel_with_too_much_lds_is_an_error_with_or_without_its_ir() {
    let folder = tempfile::tempdir().unwrap();
    copy_triton(folder.path(), "\"shared\": 1024", "\"shared\": 65537");
    for _ in ["with", "without"] {
        let report = report(folder.path().to_str().unwrap());
        assert_eq!(kernel(&report, "gfx942", "histogram").fits, Some(false));
        assert_eq!(codes(&report)[0], Code::LdsOverLimit);
        let _ = fs::remove_file(folder.path().join("histogram.llir"));
    }
}

#[test]
fn a_chosen_gpu_picks_the_builds_compiled_for_it_or_else_tries_the_ir() {
    let picked = report("builds/triton --gpu gfx942");
    assert_eq!((kernel_count(&picked), picked.gpus[0].kernels[0].vgprs), (1, Some(24)));
    let tried = report("builds/triton --gpu gfx950");
    assert_eq!((kernel_count(&tried), tried.gpus[0].kernels[0].vgprs), (2, None));
    let neither = run("report builds/bundle.co --gpu gfx950");
    assert!(neither.stdout.contains("There is code for gfx942 and gfx1100."));
    assert_eq!(neither.status, 1);
}

#[test]
fn a_recorded_112_sgprs_do_not_hide_the_vgprs() {
    let assembly = text("hip/kernels.s").replace("sgpr_count:     ", "sgpr_count: 112 ; ");
    let assembly = assembly.replace(".amdhsa_next_free_sgpr", ".amdhsa_next_free_sgpr 102 ;");
    let report = analyze(&[("k.s", assembly.as_bytes())]);
    let found = kernel(&report, "gfx942", "hungry");
    assert_eq!((found.sgprs, found.residency.hardware_occupancy), (Some(112), 3));
    assert_eq!(found.residency.hardware_limited_by, Limit::Vgprs);
}

#[test]
fn generic_code_has_the_occupancy_of_the_gpu_that_loads_it() {
    let assembly = text("half-written/idle.s").replace("gfx1100", "gfx11-generic");
    let assembly = assembly.replace("next_free_vgpr 1", "next_free_vgpr 120");
    let outcome = ldscope(&["report", "-", "--format=json", "--gpu=gfx1100,gfx1102"], assembly);
    let report: Report = serde_json::from_str(&outcome.stdout).unwrap();
    let waves = |gpu| kernel(&report, gpu, "idle").residency.hardware_occupancy;
    assert_eq!((waves("gfx1100"), waves("gfx1102"), kernel_count(&report)), (12, 8, 2));
}

#[test]
fn a_hand_written_kernel_is_not_taken_to_have_llvms_padding() {
    // LLVM would plan for 9 waves, and pad the SGPRs so far that a SIMD holds 8.
    let assembly = text("half-written/idle.s").replace("gfx1100", "gfx906").replace(
        ".end_amdhsa_kernel",
        ".amdhsa_group_segment_fixed_size 10992\n.end_amdhsa_kernel",
    );
    let report = analyze(&[("k.s", assembly.as_bytes())]);
    assert_eq!(kernel(&report, "gfx906", "idle").residency.hardware_occupancy, 10);
}
