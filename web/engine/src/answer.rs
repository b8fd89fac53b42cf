//! Cuts a report to the part that answers a query.

use ldscope::{Diagnostic, Options};
use ldscope_gpu::Target;
use ldscope_protocol::answer::{ATOMICS_PER_PAGE, Answer, AtomicEntry, Form, KernelEntry, Subject};
use ldscope_protocol::query::Query;
use ldscope_report::present::atomics::{AtomicGroup, groups as atomic_groups};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::demangle::demangle;
use ldscope_report::report::model::{Atomic, Kernel, KernelList, ModuleReport, Premises, Usage};

use crate::overloads;

/// Cuts `report`, made for `options`, to what `query` shows on the GPU at `in_view`.
pub fn of_module(
    analysis: &Analysis,
    options: &Options,
    query: &Query,
    mut report: ModuleReport,
    in_view: usize,
) -> Answer {
    let gpu = report.targets[in_view].gpu.name;
    let kernels =
        told_apart(report.kernels.iter().map(|kernel| kernel_entry(kernel, in_view)).collect());
    let kernel = query.kernel_in_view(&kernels);
    let groups = groups_for(&report, kernel);
    let last_page = groups.len().saturating_sub(1) / ATOMICS_PER_PAGE;
    let atomics_page = query.document.atomics_page.min(last_page);
    let atomics = atomic_entries(&report, &groups, gpu);
    let subject = match kernel {
        Some(index) => Subject::Kernel(report.kernels.swap_remove(index).into()),
        None => Subject::Functions(report.atomic_counts(gpu)),
    };
    // The core keeps a byte map short, however many variables there are.
    let held: Vec<_> = subject.kernel().iter().flat_map(|kernel| kernel.variables()).collect();
    report.variables.retain(|variable| held.contains(&&*variable.name.symbol));

    let stages = analysis.stages();
    // For another GPU a command drops the IR's features, and with them its wave size.
    let mut repeated = options.clone();
    let wave_size = subject.kernel().map(|kernel| kernel.usages[in_view].residency.wave_size);
    repeated.wave_size = options.wave_size.or(wave_size.filter(|&size| size == 64));
    let commands = query.stage(&stages).map(|last| analysis.commands(&repeated, gpu, last));
    let commands = commands.map(|it| vec![("opt".into(), it.opt), ("llc".into(), it.llc)]);
    // A curve knows nothing of the compiler's registers.
    let drawn = kernel.filter(|_| query.document.compiled.is_none());
    Answer {
        release: Some(report.release),
        in_view,
        variables: report.variables,
        traces: report.traces,
        curves: drawn.map(|index| analysis.curves(index, options)).unwrap_or_default(),
        kernels,
        atomics,
        atomic_group_count: groups.len(),
        atomic_groups: groups
            .into_iter()
            .skip(atomics_page * ATOMICS_PER_PAGE)
            .take(ATOMICS_PER_PAGE)
            .collect(),
        atomics_page,
        stages,
        commands: commands.unwrap_or_default(),
        diagnostics: report.diagnostics,
        ..about(Form::Ir, subject, report.premises, report.targets, options, query)
    }
}

/// For a kernel of compiled code, if it has one.
pub fn of_code(
    mut list: KernelList,
    form: Form,
    options: &Options,
    query: &Query,
) -> Result<Answer, Vec<Diagnostic>> {
    // A text may have its kernels once for each of several GPUs.
    let gpu = list.targets.get(query.gpu_in_view(&list.targets, &[])).map(|it| it.gpu);
    list.kernels.retain(|it| Some(it.usage.target.gpu) == gpu);
    let kernels = told_apart(kernels_in_text(&list, &query.document.text));
    let Some(in_view) = query.kernel_in_view(&kernels) else {
        return Err(list.diagnostics);
    };
    let usage = list.kernels.swap_remove(in_view).usage;
    let (targets, subject) = (vec![usage.target], Subject::Code(usage.into()));
    Ok(Answer {
        kernels,
        diagnostics: list.diagnostics,
        ..about(form, subject, list.premises, targets, options, query)
    })
}

/// Each from its label, or its first mention, to the next one's. Without a text they have no lines.
fn kernels_in_text(list: &KernelList, text: &str) -> Vec<KernelEntry> {
    let entry = |usage: &Usage| {
        let name = &usage.name;
        let label = text.find(&format!("\n{name}:")).map(|at| at + 1);
        let start =
            label.or_else(|| text.find(&format!("Name: {name} "))).or_else(|| text.find(name));
        let line = start.map_or(0, |at| text[..at].matches('\n').count() as u32 + 1);
        entry(usage, demangle(name), line, 0)
    };
    let mut all: Vec<_> = list.kernels.iter().map(|it| entry(&it.usage)).collect();
    let mut starts: Vec<_> = all.iter().map(|it| it.line).collect();
    starts.sort_unstable();
    // What follows the last kernel's code describes them all.
    let end =
        text.rfind("s_endpgm").map_or(u32::MAX, |at| text[..at].matches('\n').count() as u32 + 1);
    for kernel in all.iter_mut().filter(|it| it.line > 0) {
        let next = starts.get(starts.partition_point(|&start| start <= kernel.line));
        kernel.last_line = next.map_or(end, |next| next - 1);
    }
    all
}

fn about(
    form: Form,
    subject: Subject,
    premises: Premises,
    targets: Vec<Target>,
    options: &Options,
    query: &Query,
) -> Answer {
    let launch = [
        ("dynamic-lds", options.dynamic_lds),
        ("workgroup-size", options.workgroup_size.map(u64::from)),
        ("wave-size", options.wave_size.map(u64::from)),
    ];
    let launch =
        launch.into_iter().filter(|(name, _)| query.document.settings.get(name).is_empty());
    Answer {
        form,
        premises,
        release: None,
        targets,
        in_view: 0,
        subject,
        variables: Vec::new(),
        traces: Vec::new(),
        diagnostics: Vec::new(),
        launch: launch
            .filter_map(|(name, value)| Some((name.into(), value?.to_string())))
            .collect(),
        curves: Vec::new(),
        kernels: Vec::new(),
        atomics: Vec::new(),
        atomic_groups: Vec::new(),
        atomic_group_count: 0,
        atomics_page: 0,
        stages: Vec::new(),
        commands: Vec::new(),
    }
}

/// The kernel's groups, and then those that no kernel reaches.
fn groups_for(report: &ModuleReport, kernel: Option<usize>) -> Vec<AtomicGroup> {
    let mut groups = atomic_groups(report, kernel);
    let unreached = report.atomics.iter().filter(|it| it.kernels.is_empty() && !it.kind.is_minor());
    let unreached: Vec<_> = unreached.map(|atomic| atomic.at.line).collect();
    if kernel.is_some() && !unreached.is_empty() {
        let all = atomic_groups(report, None).into_iter();
        groups.extend(all.filter(|group| unreached.binary_search(&group.lines[0]).is_ok()));
    }
    groups
}

fn atomic_entries(report: &ModuleReport, groups: &[AtomicGroup], gpu: &str) -> Vec<AtomicEntry> {
    let entry =
        |it: &Atomic| AtomicEntry { line: it.at.line, outcome: it.verdict(gpu).outcome, page: 0 };
    let mut entries: Vec<_> =
        report.atomics.iter().filter(|it| !it.kind.is_minor()).map(entry).collect();
    for (index, group) in groups.iter().enumerate() {
        for line in &group.lines {
            if let Ok(at) = entries.binary_search_by_key(line, |entry| entry.line) {
                entries[at].page = index / ATOMICS_PER_PAGE;
            }
        }
    }
    entries
}

fn told_apart(mut kernels: Vec<KernelEntry>) -> Vec<KernelEntry> {
    let suffixes = overloads::suffixes(&Vec::from_iter(
        kernels.iter().map(|it| (&*it.name, &*it.display_name)),
    ));
    kernels.iter_mut().zip(suffixes).for_each(|(kernel, suffix)| kernel.display_name += &suffix);
    kernels
}

fn kernel_entry(kernel: &Kernel, gpu: usize) -> KernelEntry {
    entry(&kernel.usages[gpu], kernel.name.display.clone(), kernel.at.line, kernel.last_line)
}

fn entry(usage: &Usage, display_name: String, line: u32, last_line: u32) -> KernelEntry {
    KernelEntry {
        name: usage.name.clone(),
        display_name,
        line,
        last_line,
        bytes: usage.total_bytes,
        fits: usage.fits,
        target: usage.compiled.as_ref().map(|it| it.target.clone()),
    }
}
