//! ldscope gives the answers that LLVM gave, as kept in `tests/recorded`.

mod normal_form;
mod questions;
mod rewritten;
mod table;

use std::path::{Path, PathBuf};

use table::Table;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("recorded")
}

fn check(name: &str) {
    let text = std::fs::read_to_string(folder().join(format!("{name}.txt"))).unwrap();
    let table = Table::parse(&text);
    let (mut asked, mut wrong) = (0, Vec::new());
    for release in table.releases() {
        for batch in table.batches() {
            let answers = questions::ask(&table, &release, batch);
            for (gpu, answers) in release.gpus.iter().zip(answers) {
                assert_eq!(answers.len(), batch.len(), "{name}: {}", batch[0].row);
                for (case, ours) in batch.iter().zip(answers) {
                    let theirs = table.recorded(case, release.major, gpu);
                    asked += 1;
                    if ours != theirs {
                        let (row, major) = (case.row, release.major);
                        wrong
                            .push(format!("{row} on {gpu}: LLVM {major} {theirs}; ldscope {ours}"));
                    }
                }
            }
        }
    }
    assert!(asked > 0, "{name} has no cases");
    assert!(wrong.is_empty(), "{} of {asked} differ:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn each_operation_type_and_address_space_selects_llvms_instructions() {
    check("atomic-selection");
}

#[test]
fn each_operation_type_and_address_space_expands_as_in_llvm() {
    check("atomic-expansion");
}

#[test]
fn scopes_promises_and_attributes_choose_a_loop_where_llvm_does() {
    check("atomic-conditions");
}

#[test]
fn cache_operations_and_wave_reduction_are_llvms() {
    check("atomic-surroundings");
}

#[test]
fn every_gpu_has_the_atomics_of_its_family() {
    check("atomic-families");
}

#[test]
fn every_gpu_has_llvms_encoding_and_occupancy() {
    check("encoding");
}

#[test]
fn cu_mode_and_wave_size_change_occupancy_as_in_llvm() {
    check("encoding-modes");
}

#[test]
fn registers_limit_occupancy_as_in_llvm() {
    check("encoding-registers");
}

#[test]
fn each_strategy_charges_each_kernel_what_llvm_does() {
    check("lds-sizes");
}

#[test]
fn named_barriers_take_no_lds() {
    check("lds-named-barriers");
}

#[test]
fn private_arrays_take_the_lds_that_llvm_gives_them() {
    check("private-arrays");
}
