//! Runs the command line in this process, since Cargo gives a binary's path only to its own package.

pub struct Outcome {
    pub status: u8,
    pub stdout: String,
    pub stderr: String,
}

pub fn ldscope(args: &[&str], stdin: impl AsRef<[u8]>) -> Outcome {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let args = ["ldscope"].iter().chain(args);
    let status = ldscope::cli::run(args, &mut stdin.as_ref(), &mut stdout, &mut stderr, None);
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status, stdout, stderr }
}

/// The arguments on each `; ldscope …` line of a file.
pub fn commands_in(ir: &str) -> Vec<Vec<&str>> {
    let lines = ir.lines().filter_map(|line| line.strip_prefix("; ldscope "));
    lines.map(|line| line.split_whitespace().collect()).collect()
}

pub fn report(ir: &str, flags: &str) -> ldscope::Report {
    let mut args = vec!["report", "-", "--format", "json"];
    args.extend(flags.split_whitespace());
    let outcome = ldscope(&args, ir);
    serde_json::from_str(&outcome.stdout)
        .unwrap_or_else(|error| panic!("{error}: {}", outcome.stderr))
}
