//! Puts each atomic's findings on the chosen GPUs into the report's terms.

use crate::report::model::Atomic;
use crate::report::model::AtomicFate;
use crate::report::model::AtomicKind;
use crate::report::model::AtomicOutcome;
use crate::report::model::AtomicSpelling;
use crate::report::model::CacheCost;
use crate::report::model::Call;
use crate::report::model::Fix;
use crate::report::model::FrontEnd;
use crate::report::model::Location;
use crate::report::model::Lost;
use crate::report::model::OnGpus;
use crate::report::model::Reason;
use crate::report::model::Remark;
use crate::report::model::Verdict;
use crate::report::model::Written;
use ldscope_base::words::group;
use std::collections::BTreeMap;

use ldscope_gpu::Gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{AddrSpace, Body, GlobalId, InstId, MdKind, Module, Origin};
use ldscope_llc::passes::atomic::AtomicPlans;
use ldscope_llc::passes::atomic::answer::{Answer, Gap};
use ldscope_llc::passes::atomic::examine::{self, Examiner, Finding};
use ldscope_llc::passes::atomic::facts::{Form, Operation};
use ldscope_llc::passes::atomic::fix::Change;
use ldscope_llc::passes::atomic::select::{Mechanism, Selection};
use ldscope_llc::passes::atomic::site::{
    Site, buffer_operation, is_site, pointer, scope_name, value_type,
};
use rustc_hash::FxHashMap;

use super::edits::{Instruction, TextEditor};
use super::verdicts;
use crate::report::places::{Places, position};

/// An atomic that no kernel has been given yet, and the function that holds each of its copies.
pub type Held = (Atomic, Vec<GlobalId>);

pub struct Describer<'a> {
    input: &'a Module,
    places: &'a Places<'a>,
    gpus: &'a [&'static Gpu],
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

impl<'a> Describer<'a> {
    /// The atomics of `input` are described as they stand in the module of `places`.
    pub fn new(
        input: &'a Module,
        places: &'a Places,
        gpus: &'a [&'static Gpu],
        rules: &'static Rules,
        front_end: FrontEnd,
    ) -> Self {
        let mut written_at = FxHashMap::default();
        for (function, body) in input.bodies() {
            for (inst, line) in body.iter() {
                if is_site(input, body, inst) || intrinsic_name(input, body, inst).is_some() {
                    written_at.insert(line.origin.span().start, Original { function, body, inst });
                }
            }
        }
        Self {
            input,
            places,
            gpus,
            rules,
            front_end,
            editor: TextEditor::new(&input.source),
            written_at,
        }
    }

    /// In the input's order.
    pub fn all(&self, plans: &AtomicPlans) -> Vec<Held> {
        let mut by_place = BTreeMap::<_, Vec<Held>>::new();
        let mut add = |atomic: Option<Atomic>, holder| {
            let Some(atomic) = atomic else { return };
            let call = atomic.at.source.as_ref().map(|source| (source.file.clone(), source.line));
            let copies = by_place.entry((atomic.at.line, atomic.column, call)).or_default();
            match copies.iter_mut().find(|(other, _)| fare_alike(other, &atomic)) {
                Some((_, holders)) => holders.push(holder),
                None => copies.push((atomic, vec![holder])),
            }
        };
        let mut examiner = Examiner::default();
        for planned in &plans.functions {
            let holder = planned.function;
            examiner
                .examine(planned, |site, findings| add(self.site(holder, site, findings), holder));
        }
        for (holder, body) in self.places.module.bodies() {
            body.order
                .iter()
                .for_each(|&inst| add(self.other_intrinsic(holder, body, inst), holder));
        }
        by_place.into_values().flatten().collect()
    }

    /// `None` for a load, store, fence or single `cmpxchg` of which there is nothing to say.
    fn site(&self, holder: GlobalId, site: &Site, findings: &[&Finding]) -> Option<Atomic> {
        let kind = kind_of(site);
        if kind.is_minor() && !findings.iter().any(|finding| is_costly(finding)) {
            return None;
        }
        let (module, body) = (self.places.module, self.places.module.globals[holder].body()?);
        let (span, facts, context) = (body[site.inst].origin.span(), site.facts, site.context);
        let original = *self.written_at.get(&span.start)?;
        let space = self.written_space(original);
        let is_moved = space == Some(AddrSpace::LOCAL) && facts.space != AddrSpace::LOCAL;
        let is_verbatim = matches!(original.body[original.inst].origin, Origin::Source(_));
        let function_name = module.globals[holder].name_span;
        // There is no fix where the text does not spell out the instruction that is compiled.
        let text = (is_verbatim && !is_moved).then_some(Instruction {
            span,
            scope: facts.scope,
            function_name,
        });
        let fix = |changes: &[Change]| {
            Some(Fix {
                changes: changes.to_vec(),
                edits: self.editor.edits(text?, changes),
                leaves: None,
            })
        };
        let cache_cost = |cost: &examine::CacheCost| {
            let lighter = |&(change, left)| Some(Fix { leaves: Some(left), ..fix(&[change])? });
            let fixes = cost.lighter.iter().filter_map(lighter).collect();
            CacheCost { operations: cost.operations, on_every_try: cost.on_every_try, fixes }
        };

        let mut atomic = self.located(original, (holder, site.inst), kind);
        if let Some(scope) = scope_name(self.input, original.body[original.inst].op) {
            let (operation, scope, ordering) = (facts.operation, scope.to_owned(), facts.ordering);
            atomic.spelling = AtomicSpelling::Instruction { operation, space, scope, ordering };
        }
        let location = body.attachment(site.inst, MdKind::DBG);
        let call = Call::of(module, self.places.name(original.function), location, &facts);
        atomic.written =
            Some(Written { front_end: self.front_end, call, llvm: self.rules.llvm, facts });
        let mut remarks = Vec::from_iter(is_moved.then_some(Remark::MovedBySanitizer));
        remarks.extend(verdicts::remarks(module, body, site, self.rules));
        atomic.fate = AtomicFate {
            verdicts: self.by_gpu(
                findings,
                |it| Some(&it.verdict),
                |it| self.verdict(site, it, &fix),
            ),
            caches: self.by_gpu(findings, |it| it.cache.as_ref(), cache_cost),
            reductions: self.by_gpu(findings, |it| it.reduction, |it| it),
            remarks,
            result_used: facts.result_used,
            in_loop: context.called_in_loop || context.in_loop && context.retry.is_none(),
            is_runtime: context.is_runtime,
        };
        Some(atomic)
    }

    /// A call to an atomic intrinsic that is not modelled.
    fn other_intrinsic(&self, holder: GlobalId, body: &Body, inst: InstId) -> Option<Atomic> {
        let module = self.places.module;
        intrinsic_name(module, body, inst)
            .filter(|_| buffer_operation(module, body, inst).is_none())?;
        let original = *self.written_at.get(&body[inst].origin.span().start)?;
        let mut atomic = self.located(original, (holder, inst), AtomicKind::Intrinsic);
        let gpus = self.gpus.iter().map(|gpu| gpu.name).collect();
        atomic.fate.verdicts.push((not_modelled(Gap::Intrinsic), gpus));
        Some(atomic)
    }

    /// The distinct values that a part of the findings has, each described once, with its GPUs.
    fn by_gpu<'f, Part: PartialEq, T>(
        &self,
        findings: &[&'f Finding],
        part: impl Fn(&'f Finding) -> Option<Part>,
        describe: impl Fn(Part) -> T,
    ) -> Vec<OnGpus<T>> {
        let parts =
            findings.iter().zip(self.gpus).filter_map(|(it, gpu)| Some((part(it)?, gpu.name)));
        group(parts).into_iter().map(|(part, gpus)| (describe(part), gpus)).collect()
    }

    fn verdict(
        &self,
        site: &Site,
        found: &examine::Verdict,
        fix: &dyn Fn(&[Change]) -> Option<Fix>,
    ) -> Verdict {
        let modelled = match &*found.answer {
            Answer::Modelled(modelled) => modelled,
            Answer::NotModelled(gap) => return not_modelled(*gap),
        };
        let mut fixes: Vec<_> = modelled.fixes.iter().filter_map(|changes| fix(changes)).collect();
        if self.front_end == FrontEnd::Triton {
            // Its users can change a scope, but cannot make a promise.
            fixes.sort_by_key(|fix| fix.changes != [Change::AgentScope]);
        }
        let selection = modelled.selection.as_ref().ok();
        Verdict {
            outcome: match selection.map(|it| it.outcome) {
                Some(Mechanism::Native) => AtomicOutcome::Native,
                Some(Mechanism::Loop) => AtomicOutcome::CasLoop,
                Some(Mechanism::Plain) => AtomicOutcome::Plain,
                None => AtomicOutcome::Unsupported,
            },
            instructions: selection.map(|it| it.instructions.clone()).unwrap_or_default(),
            reason: verdicts::reason(site, modelled),
            fixes,
            note: verdicts::note(site, modelled, self.rules),
            lost: found.lost.as_ref().map(|lost| Lost {
                last: lost.last,
                loop_from: lost.loop_from,
                instructions: lost.instructions.clone(),
                fix: lost.fix.as_deref().and_then(fix),
            }),
        }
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
        let name = intrinsic_name(self.input, body, inst).unwrap_or_default();
        Atomic {
            function: self.places.names(function),
            at: Location { line, source: self.places.source(compiled) },
            column,
            kind,
            spelling: AtomicSpelling::Intrinsic(String::from_utf8_lossy(name).into()),
            value_type: self.input.types.spell(value_type(self.input, function, body, inst)),
            written: None,
            fate: AtomicFate::default(),
            copies: 1,
            kernels: Vec::new(),
        }
    }

    fn written_space(&self, Original { function, body, inst }: Original) -> Option<AddrSpace> {
        self.input.types.address_space(self.input.type_of(function, pointer(body, inst)?))
    }
}

/// For two copies of one atomic.
fn fare_alike(one: &Atomic, other: &Atomic) -> bool {
    let [own_call, other_call] = [one, other].map(|it| it.written.as_ref().map(|it| &it.call));
    (one.kind, &one.fate, own_call) == (other.kind, &other.fate, other_call)
}

fn not_modelled(gap: Gap) -> Verdict {
    let (outcome, reason) = (AtomicOutcome::NotModelled, Reason::NotModelled(gap));
    Verdict { outcome, instructions: Vec::new(), reason, fixes: Vec::new(), note: None, lost: None }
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

fn is_costly(finding: &Finding) -> bool {
    let is_cheap = |selection: &Result<Selection, _>| {
        selection.as_ref().is_ok_and(|it| it.outcome != Mechanism::Loop)
    };
    finding.cache.is_some()
        || *finding.verdict.answer == Answer::NotModelled(Gap::CallerMayRetry)
        || !finding.verdict.answer.selection().is_none_or(is_cheap)
}
