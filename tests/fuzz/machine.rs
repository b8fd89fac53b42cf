//! Fuzzes the executor of machine code: any input runs to its end or says why not.
#![no_main]

use ldscope::{Code, Options, RunOptions};
use ldscope_builds::code::is_machine_code;
use ldscope_report::report::run::run_machine;
use libfuzzer_sys::{Corpus, fuzz_target};

const GPUS: [&str; 7] = ["gfx908", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

/// Few changes to a whole file reach its instructions. So other input is the body of a kernel, as
/// text or as bytes, and its first byte picks the GPU.
fn kernel_around(bytes: &[u8]) -> Option<String> {
    let (&first, body) = bytes.split_first()?;
    let gpu = GPUS[usize::from(first) % GPUS.len()];
    let word = |&word: &[u8; 4]| format!(".long {}\n", u32::from_le_bytes(word));
    let as_words = |_| body.as_chunks().0.iter().map(word).collect();
    let body = str::from_utf8(body).map_or_else(as_words, str::to_owned);
    let accumulators =
        if matches!(gpu, "gfx90a" | "gfx950") { ".amdhsa_accum_offset 128" } else { "" };
    Some(format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--{gpu}\"
        counter:
        {body}
        s_endpgm
        .amdhsa_kernel counter
          .amdhsa_group_segment_fixed_size 4096
          .amdhsa_user_sgpr_kernarg_segment_ptr 1
          .amdhsa_next_free_vgpr 256
          .amdhsa_next_free_sgpr 96
          {accumulators}
        .end_amdhsa_kernel"
    ))
}

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let (mut options, mut run) = (Options::default(), RunOptions::default());
    options.workgroup_size = Some(96);
    run.max_steps = Some(20_000);
    let wrapped = kernel_around(bytes).filter(|_| !is_machine_code(&bytes));
    let file = wrapped.as_ref().map_or(bytes, String::as_bytes);
    run.kernel = file.windows(7).any(|it| it == b"counter").then(|| "counter".into());
    let Ok(ran) = run_machine(&file, false, &options, &run) else { return Corpus::Reject };
    let has_stopped = ran.report.diagnostics.iter().any(|found| found.code == Code::RunIncomplete);
    assert_eq!(ran.report.complete, !has_stopped);
    Corpus::Keep
});
