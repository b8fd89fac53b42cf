//! The remarks of `-Rpass-analysis=kernel-resource-usage`.

use super::*;

fn remarks(location: &str, name: &str, vgprs: u32, lds: u32, waves: u32) -> Vec<String> {
    let fields = format!(
        "Function Name: {name}|    TotalSGPRs: 20|    VGPRs: {vgprs}|    AGPRs: 8|\
         ScratchSize [bytes/lane]: 12|Dynamic Stack: False|Occupancy [waves/SIMD]: {waves}|\
         SGPRs Spill: 1|VGPRs Spill: 3|LDS Size [bytes/block]: {lds}"
    );
    let line =
        |field| format!("{location}: remark: {field} [-Rpass-analysis=kernel-resource-usage]\n");
    fields.split('|').map(line).collect()
}

fn log(vgprs: u32, lds: u32, waves: u32) -> String {
    remarks("k.hip:2:1", "k", vgprs, lds, waves).concat()
}

#[test]
fn a_log_gives_every_figure_with_the_agprs_counted_as_the_gpu_does() {
    let read = |gpu, waves| kernels_for(gpu, log(41, 512, waves)).unwrap().remove(0).figures;
    let figures = read("gfx942", 8);
    assert_eq!((figures.vgprs, figures.agprs, figures.sgprs), (52, Some(8), 20));
    assert_eq!((figures.lds_bytes, figures.scratch_bytes), (512, 12));
    assert_eq!((figures.vgpr_spills, figures.sgpr_spills), (Some(3), Some(1)));
    assert_eq!(read("gfx908", 5).vgprs, 41);
}

#[test]
fn the_launch_bounds_are_those_that_explain_the_registers_and_the_occupancy() {
    let read = |log| kernels_for("gfx942", log).unwrap().remove(0);
    assert_eq!(read(log(40, 0, 8)).figures.max_workgroup_size, 1024);
    assert_eq!(read(log(240, 0, 2)).figures.max_workgroup_size, 512);
    assert_eq!(read(log(40, 32768, 2)).figures.max_workgroup_size, 256);
    assert!(read(log(40, 32768, 2)).reserved_vgprs.is_none());
    assert!(read(log(40, 0, 2)).reserved_vgprs.is_some(), "only a cap explains it");
}

#[test]
fn colours_time_stamps_and_a_parallel_build_change_nothing() {
    let [a, b] = [("a.hip:1:1", "a", 12), ("b.hip:9:1", "b", 32)]
        .map(|(location, name, vgprs)| remarks(location, name, vgprs, 0, 8));
    let mixed = a.iter().zip(&b).flat_map(|(a, b)| [a, b]).enumerate().map(|(second, line)| {
        let coloured = line.replace("remark: ", "\x1b[0m\x1b[34mremark: \x1b[0m\x1b[1m");
        let reset = if second < 2 { "" } else { "\x1b[0m" };
        format!("12:00:{second:02}Z {reset}\x1b[1m{coloured}    1 | // VGPRs: 99\r\n")
    });
    let clean = kernels_for("gfx942", [a.concat(), b.concat()].concat()).unwrap();
    assert_eq!(clean.len(), 2);
    assert_eq!(kernels_for("gfx942", mixed.collect::<String>()).unwrap(), clean);
}

#[test]
fn the_gpu_is_never_guessed() {
    let message = |gpus, log: &str| kernels_for(gpus, log).unwrap_err().message;
    let one = log(40, 0, 8);
    assert!(message("", &one).contains("`--gpu`"));
    assert!(message("gfx90a gfx942", &one).contains("gfx90a or gfx942"));
    assert!(message("gfx1100", &one).contains("not one for gfx1100"));
    assert!(message("gfx942", &(log(44, 0, 8) + &one)).contains("several sets of figures"));
    let command = "hipcc --offload-arch=gfx1100 --offload-arch=gfx90a -c k.hip\n";
    assert_eq!(only_kernel(command.to_owned() + &one).target, "gfx90a");
}
