//! A check as a SARIF log, for code scanning.

use std::path::Path;

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, Location, Message, Notification, PhysicalLocation, Region,
    ReportingDescriptor, ResultLevel, Run, Sarif, Tool, ToolComponent, Version,
};

use ldscope_report::present::check::{gaps, particulars};
use ldscope_report::report::check::model::{Check, Finding, Line};
use ldscope_report::report::model::Severity;

const ENCODED_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(check: &Check) -> Sarif {
    let findings = check.findings();
    let codes: IndexSet<_> = findings.iter().map(|it| it.diagnostic.code.name()).collect();
    let rules = codes.into_iter().map(|code| ReportingDescriptor::builder().id(code).build());
    let driver = ToolComponent::builder()
        .name("ldscope")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(Vec::from_iter(rules))
        .build();
    let gap = |it| Notification::builder().message(message(&format!("Not covered: {it}"))).build();
    let invocation = Invocation::builder()
        .execution_successful(!check.kernels.is_empty())
        .tool_execution_notifications(Vec::from_iter(gaps(check).into_iter().map(gap)))
        .build();
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .invocations(vec![invocation])
        .results(Vec::from_iter(findings.iter().map(|finding| result(check, finding))))
        .build();
    Sarif::builder().version(Version::V2_1_0.to_string()).runs(vec![run]).build()
}

fn result(check: &Check, finding: &Finding) -> sarif::Result {
    let found = &finding.diagnostic;
    let level = match found.severity {
        Severity::Error => ResultLevel::Error,
        Severity::Warning => ResultLevel::Warning,
        Severity::Note => ResultLevel::Note,
    };
    let lines =
        Vec::from_iter([found.message.clone()].into_iter().chain(particulars(check, finding)));
    let whole_file = || Some(location(found.file.as_ref()?, None));
    let own = finding.at.as_ref().map(|line| location(&line.file, Some(line))).or_else(whole_file);
    let related =
        finding.related.iter().zip(&found.related).zip(1..).filter_map(|((line, it), id)| {
            let line = line.as_ref()?;
            Some(Location {
                id: Some(id),
                message: Some(message(&it.message)),
                ..location(&line.file, Some(line))
            })
        });
    sarif::Result::builder()
        .rule_id(found.code.name())
        .level(level)
        .message(message(&lines.join("\n")))
        .locations(Vec::from_iter(own))
        .related_locations(Vec::from_iter(related))
        .build()
}

/// In SARIF's plain text, square brackets can make a link.
fn message(text: &str) -> Message {
    Message::builder().text(text.replace("](", "]\\(")).build()
}

fn location(file: &str, line: Option<&Line>) -> Location {
    let slashed = file.replace(std::path::MAIN_SEPARATOR, "/");
    let uri = match Path::new(file).is_absolute() {
        true => format!(
            "file:///{}",
            utf8_percent_encode(slashed.trim_start_matches('/'), ENCODED_IN_PATH)
        ),
        false => utf8_percent_encode(&slashed, ENCODED_IN_PATH).to_string(),
    };
    let mut place = PhysicalLocation::builder()
        .artifact_location(ArtifactLocation::builder().uri(uri).build())
        .build();
    place.region = line
        .map(|it| Region::builder().start_line(it.number).start_column(it.column() as i64).build());
    Location::builder().physical_location(place).build()
}
