//! Private arrays, against answers recorded from `llc`.

use ldscope::{Code, Home, PrivateMemory, RegionKind, Report, Standing};
use ldscope_llc::pipeline::Stage;

use crate::command::report;
use crate::inlining::{after, recorded};

const RECORDED: &str = include_str!("promotion/recorded.ll");

fn memory<'a>(report: &'a Report, kernel: &str) -> &'a PrivateMemory {
    let usage = report.gpus[0].kernels.iter().find(|usage| usage.name == kernel).unwrap();
    usage.private.as_deref().unwrap()
}

fn with_struct(count: u32, attributes: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(i32 %i) {attributes} {{
           %a = alloca [{count} x {{ i32, i8 }}], addrspace(5)
           %p = getelementptr inbounds i64, ptr addrspace(5) %a, i32 %i
           store i32 0, ptr addrspace(5) %p
           ret void
         }}"
    )
}

#[test]
fn each_kernel_has_the_lds_that_each_release_gives_it() {
    for (column, release) in ["19", "20", "21", "22"].into_iter().enumerate() {
        for gpu in &report(RECORDED, &format!("--gpu gfx942,gfx1100 --llvm {release}")).gpus {
            let answers = recorded(RECORDED, &format!("; {}: ", gpu.gpu));
            assert_eq!(gpu.kernels.len(), answers.len());
            for (usage, answer) in gpu.kernels.iter().zip(answers) {
                let bytes = answer.split(' ').nth(column).unwrap();
                assert_eq!(
                    usage.lds_bytes.to_string(),
                    bytes,
                    "{} {} {release}",
                    usage.name,
                    gpu.gpu
                );
            }
        }
    }
}

#[test]
fn each_array_has_the_home_that_llc_gives_it() {
    let report = report(RECORDED, "--gpu gfx942 --llvm 22");
    for (kernel, answer) in report.kernels.iter().zip(recorded(RECORDED, "; homes: ")) {
        let arrays = memory(&report, &kernel.name).arrays.iter();
        let mut homes: Vec<_> = arrays.map(|it| format!("{} {}", it.name, it.home)).collect();
        homes.sort();
        assert_eq!(homes.join(", "), answer, "{}", kernel.name);
    }
}

#[test]
fn a_gpus_byte_map_carries_on_where_the_kernels_ends() {
    let report = report(RECORDED, "--gpu gfx942");
    for (kernel, usage) in report.kernels.iter().zip(&report.gpus[0].kernels) {
        let mut end = kernel.lds_bytes;
        for region in &memory(&report, &kernel.name).frame {
            assert_eq!(region.offset, Some(end), "{}", kernel.name);
            end += region.bytes.unwrap();
        }
        assert_eq!(end, usage.lds_bytes, "{}", kernel.name);
    }
    let kinds = memory(&report, "after_own_lds").frame.iter().map(|region| region.kind);
    assert!(kinds.eq([RegionKind::Padding, RegionKind::Private]));
}

#[test]
fn the_rewritten_ir_has_the_same_lds_and_only_the_arrays_that_stay() {
    let (before, rewritten) = (report(RECORDED, "--gpu gfx942"), after(Stage::Promotion, RECORDED));
    for (kernel, usage) in before.kernels.iter().zip(&before.gpus[0].kernels) {
        let (_, rest) = rewritten.split_once(&format!("void @{}(", kernel.name)).unwrap();
        let (body, _) = rest.split_once("\n}").unwrap();
        for array in &usage.private.as_ref().unwrap().arrays {
            let variable = format!("@{}.{} = ", kernel.name, &array.name[1..]);
            assert_eq!(rewritten.contains(&variable), array.home == Home::Lds, "{variable}");
            let is_alloca = body.contains(&format!("{} = alloca", array.name));
            assert_eq!(is_alloca, array.home == Home::Scratch, "{body}");
        }
    }
}

#[test]
fn a_vector_gets_a_phi_where_its_versions_meet() {
    let ir = "
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %counts = alloca [4 x i32], addrspace(5)
  %pair = alloca { i32, i32 }, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %counts, i8 0, i32 16, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr addrspace(5) %counts, i32 %i
  store i32 %n, ptr addrspace(5) %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %first = load float, ptr addrspace(5) %counts
  store float %first, ptr addrspace(5) %pair
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %out, ptr addrspace(5) %pair, i32 8, i1 false)
  ret void
}
";
    insta::with_settings!({ snapshot_path => "promotion", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("counts", after(Stage::Promotion, ir));
    });
}

#[test]
fn a_reason_names_the_line_that_is_in_the_way() {
    let report = report(RECORDED, "--gpu gfx942");
    for (kernel, culprit, deed) in [
        ("nested_with_two_indices", "i32 %i, i32 %j\n", "indexes it with two variables"),
        ("volatile", "store volatile i32 0, ptr addrspace(5) %a\n  ret", "is volatile"),
        ("without_inbounds", "getelementptr i32", "computes an address without `inbounds`"),
    ] {
        let line = RECORDED[..RECORDED.find(culprit).unwrap()].lines().count();
        let reason = &memory(&report, kernel).arrays[0].reason;
        assert!(reason.contains(&format!("line {line} {deed}")), "{reason}");
    }
}

#[test]
fn following_the_advice_moves_the_array() {
    let bounded = r#""amdgpu-flat-work-group-size"="1,256""#;
    let before = report(&with_struct(5, bounded), "--gpu gfx942");
    let array = &memory(&before, "k").arrays[0];
    assert_eq!(array.home, Home::Scratch);
    assert!(
        array
            .advice
            .as_ref()
            .unwrap()
            .starts_with("With `amdgpu_waves_per_eu(1, 6)` it goes to LDS")
    );
    for (most, home) in [(7, Home::Scratch), (6, Home::Lds)] {
        let attributes = format!(r#"{bounded} "amdgpu-waves-per-eu"="1,{most}""#);
        let after = report(&with_struct(5, &attributes), "--gpu gfx942");
        assert_eq!(memory(&after, "k").arrays[0].home, home);
    }
}

#[test]
fn a_small_launch_pays_for_the_copies_of_the_largest() {
    let small = report(&with_struct(3, ""), "--gpu gfx942 --workgroup-size 64");
    assert_eq!(small.gpus[0].kernels[0].lds_bytes, 24_576);
    assert!(memory(&small, "k").cost.as_ref().unwrap().ends_with("from 8 to 1."));
    let largest = report(&with_struct(3, ""), "--gpu gfx942 --workgroup-size 1024");
    assert_eq!(memory(&largest, "k").cost, None);
}

#[test]
fn the_switch_leaves_arrays_in_scratch_but_not_out_of_registers() {
    let report = report(RECORDED, "--gpu gfx942 --disable-promote-alloca-to-lds");
    assert_eq!(memory(&report, "default_bounds").arrays[0].home, Home::Scratch);
    assert_eq!(memory(&report, "sixteen_words").arrays[0].home, Home::Registers);
    assert!(report.diagnostics.iter().all(|found| found.code != Code::AllocaMayMoveToLds));
}

#[test]
fn a_release_that_would_use_other_lds_is_named() {
    let report = report(RECORDED, "--gpu gfx942 --llvm 22");
    let about = |kernel: &str| {
        let mut found = report.diagnostics.iter().filter(|it| it.code == Code::ReleaseDiffers);
        found.find(|it| it.kernel.as_deref() == Some(kernel)).map(|it| &it.message)
    };
    let message = about("seventeen_words").unwrap();
    assert!(
        message.ends_with("0 bytes of LDS in LLVM 22, but 4,352 in LLVM 19, 20 and 21"),
        "{message}"
    );
    assert_eq!(about("sixteen_words"), None);
}

#[test]
fn a_cast_that_an_older_release_may_undo_puts_the_size_in_doubt() {
    for (user, in_doubt) in [
        ("store i32 0, ptr %flat", "19 20"),
        ("call void @f(ptr %flat)", "19"),
        ("store ptr %flat, ptr %out", ""),
    ] {
        let ir = format!(
            "declare void @f(ptr nocapture)
             define amdgpu_kernel void @k(ptr %out) {{
               %a = alloca {{ i32, i32 }}, addrspace(5)
               %flat = addrspacecast ptr addrspace(5) %a to ptr
               {user}
               ret void
             }}"
        );
        for release in ["19", "20", "21"] {
            let report = report(&ir, &format!("--gpu gfx942 --llvm {release}"));
            let standing = report.gpus[0].kernels[0].standing.lds;
            assert_eq!(
                standing == Standing::Assumed,
                in_doubt.contains(release),
                "{user} {release}"
            );
        }
    }
}

#[test]
fn an_array_is_named_as_its_debug_record_names_it() {
    let ir = r#"
        define amdgpu_kernel void @k() {
          %1 = alloca { i32, i32 }, addrspace(5)
            #dbg_declare(ptr addrspace(5) %1, !1, !DIExpression(), !2)
          store i32 0, ptr addrspace(5) %1
          ret void
        }
        !0 = !DIFile(filename: "k.hip", directory: "")
        !1 = !DILocalVariable(name: "pair", file: !0, line: 7)
        !2 = !DILocation(line: 7, scope: !0)"#;
    let report = report(ir, "--gpu gfx942");
    let array = &memory(&report, "k").arrays[0];
    assert_eq!((&*array.name, array.source.as_ref().unwrap().line), ("pair", 7));
    assert!(!after(Stage::Promotion, ir).contains("#dbg_declare"));
}
