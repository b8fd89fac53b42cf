//! What the page is given of a build's runs, with a real engine and real files.

use std::rc::Rc;

use ldscope::Code;
use ldscope_builds::{Build, Bytes};
use ldscope_machine::run_build;
use ldscope_protocol::run::{Findings, KernelKey, KernelLaunch, Purpose, RunReply, RunRequest};
use ldscope_report::report::check::Host;
use ldscope_report::report::run::timeline::{RowKind, Timeline};

struct Repository;

impl Host for Repository {
    fn open(&self, file: &str) -> Option<Box<dyn Bytes + '_>> {
        Some(Box::new(std::fs::read(format!("{}/../../{file}", env!("CARGO_MANIFEST_DIR"))).ok()?))
    }

    fn source(&self, _: Option<&str>, file: &str) -> (String, Option<String>) {
        (file.to_owned(), None)
    }

    fn run_command(&self, _: &Build, _: &[String]) -> Option<String> {
        None
    }
}

fn reply(ir: &str, code_file: Option<&str>, symbol: &str, purpose: Purpose) -> RunReply {
    let target = code_file.map(|_| "gfx942".to_owned());
    let key =
        KernelKey { build: 0, symbol: symbol.into(), gpu: "gfx942".into(), target, namesakes: 0 };
    let request = RunRequest {
        ir: Rc::new(ir.to_owned()),
        triton: None,
        code_files: code_file.into_iter().map(String::from).collect(),
        settings: Default::default(),
        kernels: vec![KernelLaunch { key, has_ir: !ir.is_empty(), launch: Vec::new() }],
        purpose,
    };
    let mut replies = Vec::new();
    // As they come from the worker.
    run_build(&request, &Repository, &mut |it| replies.push(postcard::to_allocvec(&it).unwrap()));
    assert_eq!(replies.len(), 1);
    postcard::from_bytes(&replies[0]).unwrap()
}

fn findings(ir: &str, code_file: Option<&str>, symbol: &str) -> Rc<Findings> {
    match reply(ir, code_file, symbol, Purpose::Findings) {
        RunReply::Findings(findings) => findings,
        other => panic!("{other:?}"),
    }
}

/// A line for each row: the flights that it lies in, `!` for the one that is let down, and its kind.
fn drawn(timeline: &Timeline) -> Vec<String> {
    let row = |(at, kind): (usize, RowKind)| {
        let bars = timeline.flights.iter().map(|it| {
            match it.start <= Some(at) && it.end.is_none_or(|end| at < end) {
                true if it.is_let_down => '!',
                true => '|',
                false => ' ',
            }
        });
        format!("{} {kind:?}", String::from_iter(bars))
    };
    timeline.rows.iter().map(|it| it.kind).enumerate().map(row).collect()
}

const WEAK_WAIT: &str = include_str!("../../../static/examples/weak-wait.ll");

#[test]
fn a_timeline_has_another_waves_access_straight_after_the_barrier() {
    let timeline = findings(WEAK_WAIT, None, "pipeline").runs.first.timeline.clone().unwrap();
    assert_eq!(timeline.wave, 3);
    let expected = [
        "!  Copy",
        "!| Copy",
        "!| Wait",
        "!| Barrier",
        "!| Early",
        " | Access",
        "   Wait",
        "   Barrier",
    ];
    assert_eq!(drawn(&timeline), expected);
}

#[test]
fn a_sound_pipeline_has_a_timeline_with_no_fault_and_a_kernel_with_no_copy_has_none() {
    let sound = WEAK_WAIT.replace("\"s_waitcnt vmcnt(2)", "\"s_waitcnt vmcnt(1)");
    let timeline = findings(&sound, None, "pipeline").runs.first.timeline.clone().unwrap();
    assert_eq!(drawn(&timeline)[..4], ["|  Copy", "|| Copy", " | Wait", " | Barrier"]);
    assert!(!timeline.shows_fault());
    let plain = include_str!("../../../static/examples/missing-barrier.ll");
    assert_eq!(findings(plain, None, "reverse").runs.first.timeline, None);
}

#[test]
fn a_wait_names_the_same_instructions_in_assembly_and_in_its_code_object() {
    for file in ["tests/dist/debug/tile.s", "tests/dist/debug/tile.hsaco"] {
        let RunReply::Listing(listing) = reply("", Some(file), "racy", Purpose::Listing) else {
            panic!("{file}")
        };
        let mnemonic = |&line: &u32| {
            let row = listing.rows.iter().find(|row| row.line == Some(line)).unwrap();
            row.text.split(' ').find(|word| !word.ends_with(':')).unwrap()
        };
        let waits = findings("", Some(file), "racy").runs.first.waits.clone();
        let ended: Vec<_> =
            waits.iter().map(|wait| Vec::from_iter(wait.ended.iter().map(mnemonic))).collect();
        assert_eq!(
            ended,
            [&["s_load_dwordx2"][..], &["global_load_dword"], &["ds_write_b32", "ds_read_b32"]],
            "{file}"
        );
        assert!(
            waits.iter().all(|wait| mnemonic(&wait.line) == "s_waitcnt" && wait.left.is_empty())
        );
    }
}

#[test]
fn a_build_with_both_forms_has_the_fault_that_only_its_machine_code_shows() {
    let ir = include_str!("../../../tests/dist/debug/tile.ll");
    let waits = |code_file| {
        let found = findings(ir, code_file, "unawaited");
        found.report().diagnostics.iter().filter(|it| it.code == Code::MissingWait).count()
    };
    assert_eq!([waits(None), waits(Some("tests/dist/debug/tile.hsaco"))], [0, 1]);
}
