//! Puts one atomic's findings on the chosen GPUs into the report's terms.

use rustc_hash::FxHashMap;

use super::edits::{Instruction, TextEditor};
use super::front_end::{Call, FrontEnd};
use super::recipes::Written;
use super::{diagnostics, fixes, notes, reason, remarks};
use crate::report::model::{
    Atomic, AtomicCacheCost, AtomicFix, AtomicKind, AtomicOutcome, AtomicVerdict, Diagnostic,
    GpuAtomic, Llvm19Choice, LostInstruction,
};
use crate::report::places::{Places, position};
use ldscope_base::words::group;
use ldscope_gpu::Gpu;
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{AddrSpace, Body, GlobalId, InstId, MdKind, Module, Origin};
use ldscope_llc::passes::atomic::answer::{Answer, Gap};
use ldscope_llc::passes::atomic::examine::{CacheCost, Finding, Verdict};
use ldscope_llc::passes::atomic::facts::{Form, Operation};
use ldscope_llc::passes::atomic::fix::Change;
use ldscope_llc::passes::atomic::select::{Failure, Mechanism, Selection};
use ldscope_llc::passes::atomic::site::{
    Site, buffer_operation, is_site, pointer, scope_name, value_type,
};
use ldscope_llc::passes::atomic::wave::Reduction;

/// One atomic of the input, with those of its compiled copies that fare alike.
pub struct Entry {
    pub atomic: Atomic,
    /// For an `atomicrmw`, one for each GPU.
    pub per_gpu: Vec<GpuAtomic>,
    pub diagnostics: Vec<Diagnostic>,
    /// The function that holds each copy.
    pub holders: Vec<GlobalId>,
}

pub struct Describer<'a> {
    input: &'a Module,
    places: &'a Places<'a>,
    gpus: &'a [&'a Gpu],
    rules: &'static Rules,
    front_end: FrontEnd,
    editor: TextEditor<'a>,
    /// The input's atomics, by where they start. A pass may have replaced or copied them.
    written_at: FxHashMap<u32, Original<'a>>,
}

#[derive(Clone, Copy)]
struct Original<'a> {
    function: GlobalId,
    body: &'a Body,
    inst: InstId,
}

/// One atomic, with all that its wording depends on but the GPU.
struct Subject<'a> {
    site: &'a Site,
    written: Written,
    /// `None` where the text does not spell out the instruction that is compiled.
    text: Option<Instruction>,
}

impl<'a> Describer<'a> {
    pub fn new(input: &'a Module, places: &'a Places, gpus: &'a [&'a Gpu], llvm: Llvm) -> Self {
        let mut written_at = FxHashMap::default();
        for (function, body) in input.bodies() {
            for (inst, line) in body.iter() {
                if is_site(input, body, inst) || intrinsic_name(input, body, inst).is_some() {
                    written_at.insert(line.origin.span().start, Original { function, body, inst });
                }
            }
        }
        let (rules, editor) = (Rules::for_passes(llvm), TextEditor::new(&input.source));
        Self { input, places, gpus, rules, front_end: FrontEnd::of(input), editor, written_at }
    }

    /// `None` for a load, store, fence or single `cmpxchg` of which there is nothing to say.
    pub fn site(&self, holder: GlobalId, site: &Site, findings: &[&Finding]) -> Option<Entry> {
        let kind = kind_of(site);
        if kind.is_minor() && !findings.iter().any(|finding| is_costly(finding)) {
            return None;
        }
        let (module, body) = (self.places.module, self.places.module.globals[holder].body()?);
        let span = body[site.inst].origin.span();
        let original = *self.written_at.get(&span.start)?;
        let is_moved = self.written_space(original) == Some(AddrSpace::LOCAL)
            && site.facts.space != AddrSpace::LOCAL;
        let is_verbatim = matches!(original.body[original.inst].origin, Origin::Source(_));
        let location = body.attachment(site.inst, MdKind::DBG);
        let subject = Subject {
            site,
            written: Written {
                front_end: self.front_end,
                call: Call::of(module, self.places.name(original.function), location, &site.facts),
                rules: &self.rules.atomics,
                facts: site.facts,
            },
            text: (is_verbatim && !is_moved).then_some(Instruction {
                span,
                scope: site.facts.scope,
                function_name: module.globals[holder].name_span,
            }),
        };

        let mut atomic = self.located(original, (holder, site.inst), kind);
        self.add_operands(&mut atomic, original, site);
        atomic.remarks.extend(is_moved.then(|| remarks::MOVED_BY_SANITIZER.to_owned()));
        atomic.remarks.extend(remarks::remarks(module, body, site, self.rules));
        for (reduction, gpus) in self.by_gpu(findings, |finding| finding.reduction) {
            let some = (gpus.len() < self.gpus.len()).then_some(&gpus[..]);
            atomic.remarks.push(remarks::wave_reduction(reduction, site, some));
        }
        for (verdict, gpus) in self.by_gpu(findings, |finding| Some(&finding.verdict)) {
            atomic.verdicts.push(self.verdict(&subject, verdict, owned(&gpus)));
        }
        for (cost, gpus) in self.by_gpu(findings, |finding| finding.cache.as_ref()) {
            atomic.caches.push(self.cache_cost(&subject, cost, owned(&gpus)));
        }

        let diagnostics = if findings.iter().any(|it| failure(it) == Some(Failure::UnknownScope)) {
            vec![diagnostics::unknown_scope(&atomic, self.rules)]
        } else {
            diagnostics::raised_by(&atomic, self.front_end).collect()
        };
        let per_gpu = findings.iter().filter(|_| kind == AtomicKind::Atomicrmw);
        let per_gpu = per_gpu.map(|finding| gpu_entry(&atomic, finding)).collect();
        Some(Entry { atomic, per_gpu, diagnostics, holders: vec![holder] })
    }

    /// A call to an atomic intrinsic that is not modelled.
    pub fn other_intrinsic(&self, holder: GlobalId, inst: InstId) -> Option<Entry> {
        let (module, body) = (self.places.module, self.places.module.globals[holder].body()?);
        intrinsic_name(module, body, inst)
            .filter(|_| buffer_operation(module, body, inst).is_none())?;
        let original = *self.written_at.get(&body[inst].origin.span().start)?;
        let mut atomic = self.located(original, (holder, inst), AtomicKind::Intrinsic);
        let gpus = self.gpus.iter().map(|gpu| gpu.name.to_owned()).collect();
        atomic.verdicts.push(not_modelled(Gap::Intrinsic, gpus));
        Some(Entry { atomic, per_gpu: Vec::new(), diagnostics: Vec::new(), holders: vec![holder] })
    }

    /// The distinct values that a part of the findings has, each with its GPUs.
    fn by_gpu<'f, T: PartialEq>(
        &self,
        findings: &[&'f Finding],
        part: impl Fn(&'f Finding) -> Option<T>,
    ) -> Vec<(T, Vec<&'static str>)> {
        group(
            findings
                .iter()
                .zip(self.gpus)
                .filter_map(|(finding, gpu)| Some((part(finding)?, gpu.name))),
        )
    }

    fn verdict(&self, subject: &Subject, verdict: &Verdict, gpus: Vec<String>) -> AtomicVerdict {
        let modelled = match &*verdict.answer {
            Answer::Modelled(modelled) => modelled,
            Answer::NotModelled(gap) => return not_modelled(*gap, gpus),
        };
        let (outcome, instructions) = outcome_of(&modelled.selection);
        let advised = fixes::in_advised_order(&modelled.fixes, &subject.written);
        let mut fixes = advised.into_iter().filter_map(|changes| self.fix(subject, changes));
        let is_handwritten = subject.site.context.retry.is_some();
        AtomicVerdict {
            reason: reason::reason(&subject.site.facts, modelled, is_handwritten, &gpus),
            gpus,
            outcome,
            instructions,
            fix: fixes.next(),
            other_fixes: fixes.collect(),
            llvm19: verdict.by_attribute.as_ref().map(|choice| {
                let (outcome, instructions) = outcome_of(&choice.selection);
                Llvm19Choice { outcome, instructions, lost: choice.is_lost }
            }),
            notes: notes::notes(modelled, &subject.written, subject.site.context.retry),
            lost: verdict.lost.as_ref().map(|lost| LostInstruction {
                last: lost.last,
                loop_from: lost.loop_from,
                instructions: lost.instructions.clone(),
                fix: lost.fix.as_ref().and_then(|changes| self.fix(subject, changes)),
            }),
        }
    }

    fn cache_cost(
        &self,
        subject: &Subject,
        cost: &CacheCost,
        gpus: Vec<String>,
    ) -> AtomicCacheCost {
        let fixes = cost.lighter.iter().filter_map(|&(change, left)| {
            let mut fix = self.fix(subject, &[change])?;
            fix.title += &reason::leaves(left);
            Some(fix)
        });
        AtomicCacheCost {
            gpus,
            before: owned(cost.operations.before),
            after: owned(cost.operations.after),
            on_every_try: cost.on_every_try,
            fixes: fixes.collect(),
        }
    }

    fn fix(&self, subject: &Subject, changes: &[Change]) -> Option<AtomicFix> {
        Some(fixes::fix(changes, &subject.written, self.editor.edits(subject.text?, changes)))
    }

    /// An entry that says where the instruction is and, for an intrinsic, which it is.
    fn located(
        &self,
        original: Original,
        compiled: (GlobalId, InstId),
        kind: AtomicKind,
    ) -> Atomic {
        let Original { function, body, inst } = original;
        let (line, column) = position(&self.input.source, body[inst].origin.span());
        Atomic {
            function: self.places.symbol(function),
            display_name: self.places.name(function).into(),
            line,
            column,
            source: self.places.source(compiled),
            kind,
            operation: String::from_utf8_lossy(
                intrinsic_name(self.input, body, inst).unwrap_or_default(),
            )
            .into(),
            value_type: self.input.types.spell(value_type(self.input, function, body, inst)),
            address_space: String::new(),
            scope: String::new(),
            result_used: false,
            verdicts: Vec::new(),
            remarks: Vec::new(),
            ordering: String::new(),
            caches: Vec::new(),
            in_loop: false,
            is_runtime: false,
            copies: 1,
            kernels: Vec::new(),
        }
    }

    fn add_operands(&self, atomic: &mut Atomic, original: Original, site: &Site) {
        atomic.result_used = site.facts.result_used;
        atomic.in_loop =
            site.context.called_in_loop || site.context.in_loop && site.context.retry.is_none();
        atomic.is_runtime = site.context.is_runtime;
        let Some(scope) = scope_name(self.input, original.body[original.inst].op) else {
            return;
        };
        atomic.operation = match site.facts.operation {
            Operation::Rmw(op) => op.keyword(),
            Operation::CmpXchg => "cmpxchg",
            Operation::Load => "load",
            Operation::Store => "store",
            Operation::Fence => "fence",
        }
        .into();
        atomic.address_space =
            self.written_space(original).map(reason::space_name).unwrap_or_default();
        atomic.scope = if scope.is_empty() { "system" } else { scope }.into();
        atomic.ordering = site.facts.ordering.keyword().into();
    }

    fn written_space(&self, Original { function, body, inst }: Original) -> Option<AddrSpace> {
        self.input.types.address_space(self.input.type_of(function, pointer(body, inst)?))
    }
}

fn kind_of(site: &Site) -> AtomicKind {
    match site.facts.operation {
        _ if site.facts.form == Form::BufferIntrinsic => AtomicKind::Intrinsic,
        Operation::Rmw(_) => AtomicKind::Atomicrmw,
        Operation::CmpXchg if site.context.retry.is_some() => AtomicKind::CmpxchgLoop,
        Operation::CmpXchg => AtomicKind::Cmpxchg,
        Operation::Load => AtomicKind::Load,
        Operation::Store => AtomicKind::Store,
        Operation::Fence => AtomicKind::Fence,
    }
}

/// The name, after `llvm.amdgcn.`, of the atomic intrinsic that an instruction calls.
fn intrinsic_name<'m>(module: &'m Module, body: &Body, inst: InstId) -> Option<&'m [u8]> {
    let callee = &module.globals[module.callee(body, inst)?];
    callee
        .name
        .bytes()
        .strip_prefix(b"llvm.amdgcn.")
        .filter(|_| callee.intrinsic().is_some_and(|it| it.is_atomic()))
}

fn failure(finding: &Finding) -> Option<Failure> {
    finding.verdict.answer.selection()?.as_ref().err().copied()
}

fn is_costly(finding: &Finding) -> bool {
    let is_cheap = |selection: &Result<Selection, _>| {
        selection.as_ref().is_ok_and(|it| it.outcome != Mechanism::Loop)
    };
    finding.cache.is_some()
        || *finding.verdict.answer == Answer::NotModelled(Gap::CallerMayRetry)
        || !finding.verdict.answer.selection().is_none_or(is_cheap)
}

fn outcome_of(selection: &Result<Selection, Failure>) -> (AtomicOutcome, Vec<String>) {
    let Ok(selection) = selection else {
        return (AtomicOutcome::Unsupported, Vec::new());
    };
    let outcome = match selection.outcome {
        Mechanism::Native => AtomicOutcome::Native,
        Mechanism::Loop => AtomicOutcome::CasLoop,
        Mechanism::Plain => AtomicOutcome::Plain,
    };
    (outcome, selection.instructions.clone())
}

fn not_modelled(gap: Gap, gpus: Vec<String>) -> AtomicVerdict {
    AtomicVerdict {
        reason: reason::gap(gap, &gpus),
        gpus,
        outcome: AtomicOutcome::NotModelled,
        instructions: Vec::new(),
        fix: None,
        other_fixes: Vec::new(),
        llvm19: None,
        notes: Vec::new(),
        lost: None,
    }
}

fn gpu_entry(atomic: &Atomic, finding: &Finding) -> GpuAtomic {
    let selection = finding.verdict.answer.selection();
    let (outcome, instructions) =
        selection.map_or((AtomicOutcome::NotModelled, Vec::new()), outcome_of);
    let operations = finding.cache.as_ref().map(|cost| cost.operations).unwrap_or_default();
    GpuAtomic {
        function: atomic.function.clone(),
        line: atomic.line,
        outcome,
        instructions,
        cas_loop: outcome == AtomicOutcome::CasLoop,
        cache_operations: owned(&[operations.before, operations.after].concat()),
        wave_reduction: finding.reduction.is_some_and(|it| it != Reduction::Undecided),
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
