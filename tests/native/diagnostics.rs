//! `docs/diagnostics.md` lists every code, each with an example that raises it.

use ldscope::{Argument, Code, Options, RunOptions, analyze, run};

use crate::command::commands_in;

const PAGE: &str = include_str!("../../docs/diagnostics.md");

/// The options on an example's `; ldscope` line, if it has one.
fn options_of(example: &str) -> Options {
    let mut options = Options::default();
    for flag in commands_in(example).concat().join(" ").split(" --").skip(1) {
        let (name, value) = flag.split_once(' ').unwrap_or((flag, ""));
        if name != "arg" {
            options.set(name, value).unwrap();
        }
    }
    options
}

#[test]
fn each_code_has_an_example_that_raises_it() {
    for &code in Code::ALL {
        let (_, rest) = PAGE
            .split_once(&format!("### `{code}`\n"))
            .unwrap_or_else(|| panic!("{code} is not listed"));
        let section = rest.split("\n##").next().unwrap();
        let (_, example) = section.split("```").nth(1).unwrap().split_once('\n').unwrap();
        let diagnostics = if let Some(arguments) = example.strip_prefix("ldscope report ") {
            crate::builds::report(&arguments.replace("tests/", "")).diagnostics
        } else if let Some(arguments) = example.strip_prefix("ldscope check ") {
            let findings = crate::check::check(&arguments.replace("tests/", "")).diagnostics;
            findings.into_iter().map(|it| it.diagnostic).collect()
        } else if example.starts_with("; ldscope run") {
            let mut given = RunOptions::default();
            if example.contains("--arg 0=@empty") {
                given.give("0", Argument::Bytes(Vec::new()));
            }
            run(example, &options_of(example), &given).diagnostics
        } else {
            analyze(example, &options_of(example)).diagnostics
        };
        let found = diagnostics.iter().find(|found| found.code == code);
        let found = found.unwrap_or_else(|| panic!("{code}: {diagnostics:?}"));
        let severity = section.trim_start().to_lowercase();
        assert!(severity.starts_with(found.severity.name()), "{code} is a {}", found.severity);
    }
}
