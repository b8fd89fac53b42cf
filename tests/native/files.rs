//! Each `tests/files/*.ll` shows one behaviour. Its `; ldscope …` lines say what to run on it, and
//! the snapshot beside it holds the output. `INSTA_UPDATE=always cargo test` accepts a change.

use crate::command::{commands_in, ldscope};

#[test]
fn each_file_gives_its_snapshot() {
    insta::glob!("../files", "*.ll", |path| {
        let ir = std::fs::read_to_string(path).unwrap();
        let commands = commands_in(&ir);
        assert!(!commands.is_empty(), "{} says nothing to run", path.display());
        let transcript = |args: &Vec<&str>| {
            let outcome = ldscope(&[args.as_slice(), &["-"]].concat(), &ir);
            let (command, status) = (args.join(" "), outcome.status);
            format!(
                "$ ldscope {command}\n{}{}[exit status {status}]\n",
                outcome.stdout, outcome.stderr
            )
        };
        let output: Vec<_> = commands.iter().map(transcript).collect();
        let name = path.file_stem().unwrap().to_str().unwrap();
        insta::with_settings!({
            snapshot_path => "../files",
            snapshot_suffix => "",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, output.join("\n"));
        });
    });
}
