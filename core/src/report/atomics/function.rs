//! Gathers one function's atomics, and each one's answers on the chosen GPUs.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::answer::{Answer, Answers, Gap, Question};
use super::edits::TextEditor;
use super::remarks::{Circumstances, remarks};
use super::{Described, diagnostics, fixes, reason};
use crate::analysis::uniformity::Spread;
use crate::gpu::atomics::AtomicTarget;
use crate::ir::{AddrSpace, Body, GlobalId, InstId, MdKind, Module, Op, Origin, Value};
use crate::passes::atomic::facts::Operation;
use crate::passes::atomic::flow::Flow;
use crate::passes::atomic::lowering::{AtomicLowering, End};
use crate::passes::atomic::site::{Site, is_atomic, sites, value_type};
use crate::passes::atomic::{OwnTarget, Unexpandable, lower};
use crate::report::debug_loc::debug_location;
use crate::report::model::SourceLocation;
use crate::report::model::{Atomic, AtomicKind, AtomicOutcome, AtomicVerdict, GpuAtomic};
use crate::report::places::{Places, position};
use crate::words::group;

pub struct FunctionAtomics<'a> {
    input: &'a Module,
    lowered: &'a Module,
    function: GlobalId,
    /// The body in the input, and in the lowered module.
    written: &'a Body,
    body: &'a Body,
    /// The input's atomic instructions, by where they start. A pass may have replaced them.
    written_at: FxHashMap<u32, InstId>,
    gpus: &'a [&'a str],
    /// What each GPU is without the function's features, if LLVM 22 knows it.
    plain_targets: &'a [Option<AtomicTarget>],
    editor: &'a TextEditor<'a>,
    optimized: bool,
    display_name: &'a str,
}

impl<'a> FunctionAtomics<'a> {
    pub fn new(
        input: &'a Module,
        places: &'a Places,
        function: GlobalId,
        gpus: &'a [&'a str],
        plain_targets: &'a [Option<AtomicTarget>],
        editor: &'a TextEditor<'a>,
    ) -> Option<Self> {
        let lowered = places.module;
        let (written, body) = (input.globals[function].body()?, lowered.globals[function].body()?);
        let atomics = written.iter().filter(|(_, inst)| is_atomic(inst));
        let written_at: FxHashMap<_, _> =
            atomics.map(|(id, inst)| (inst.origin.span().start, id)).collect();
        if written_at.is_empty() {
            written.iter().find_map(|(inst, _)| intrinsic_operation(input, written, inst))?;
        }
        Some(Self {
            input,
            lowered,
            function,
            written,
            body,
            written_at,
            gpus,
            plain_targets,
            editor,
            optimized: !input.has_attribute(input.globals[function].attrs(), "optnone"),
            display_name: places.name(function),
        })
    }

    pub fn describe(&self, known: &mut Answers, described: &mut Described) {
        let first = described.atomics.len();
        self.describe_instructions(known, described);
        described.atomics.extend(self.written.iter().filter_map(|(inst, _)| self.intrinsic(inst)));
        described.atomics[first..].sort_by_key(|atomic| (atomic.line, atomic.column));
    }

    fn describe_instructions(&self, known: &mut Answers, described: &mut Described) {
        let flow = Flow::new(self.lowered, self.function, self.body);
        let (sites, space_of) =
            (sites(self.lowered, self.function, self.body), flow.address_spaces());
        let (uniformity, retried) = (flow.uniformity(), flow.retried_exchanges());
        let (targets, target_of_gpu) = self.distinct_targets();
        let lower_for = |target: Option<_>| Some((target?, lower(&sites, target?).into_iter()));
        let mut per_target: Vec<_> = targets.into_iter().map(lower_for).collect();
        for site in &sites {
            let next = per_target
                .iter_mut()
                .map(|each| each.as_mut().and_then(|(target, rest)| Some((*target, rest.next()?))));
            let lowerings: Vec<_> = next.collect();
            let kind = match site.facts.operation {
                Operation::Rmw(_) => AtomicKind::Atomicrmw,
                Operation::CmpXchg if retried.contains(site.inst) => AtomicKind::CmpxchgLoop,
                _ => {
                    if let End::Refused(flaw) =
                        AtomicLowering::of(site.facts, AtomicTarget::FEATURELESS).end
                    {
                        let span = self.body[site.inst].origin.span();
                        described.diagnostics.push(diagnostics::refused(
                            &self.input.source,
                            Unexpandable { span, flaw },
                        ));
                    }
                    continue;
                }
            };
            let inferred = self.inferred_space(site, &space_of);
            let circumstances = Circumstances {
                inferred,
                moved_by_sanitizer: self.written_space(self.original(site)) == AddrSpace::LOCAL
                    && site.facts.space != AddrSpace::LOCAL,
                same_address_possible: uniformity.spread(pointer(self.body, site.inst))
                    != Spread::PerLane,
            };
            let answers: Vec<_> = lowerings
                .into_iter()
                .map(|lowering| self.answer(known, site, inferred, lowering))
                .collect();
            let answers: Vec<_> = target_of_gpu.iter().map(|&at| &*answers[at]).collect();
            let atomic = self.atomic(site, kind, &answers, circumstances);
            if kind == AtomicKind::Atomicrmw {
                for (entries, answer) in described.per_gpu.iter_mut().zip(&answers) {
                    entries.push(gpu_entry(&atomic, answer));
                }
            }
            described.diagnostics.extend(diagnostics::raised_by(&atomic));
            described.atomics.push(atomic);
        }
    }

    /// Many GPUs are alike, so each target is asked once. With them, each GPU's index among them.
    fn distinct_targets(&self) -> (Vec<Option<AtomicTarget>>, Vec<usize>) {
        let own = OwnTarget::of(self.lowered, self.function);
        let mut targets = IndexSet::<_, FxBuildHasher>::default();
        let indices = self
            .gpus
            .iter()
            .zip(self.plain_targets)
            .map(|(gpu, plain)| targets.insert_full(plain.map(|plain| own.on(gpu, plain))).0)
            .collect();
        (targets.into_iter().collect(), indices)
    }

    /// Where an atomic's flat pointer leads, if LLVM's optimizer would find out and use that.
    fn inferred_space(
        &self,
        site: &Site,
        space_of: impl Fn(Value) -> AddrSpace,
    ) -> Option<AddrSpace> {
        let (access, _) = self.body[site.inst].op.access()?;
        let space = space_of(pointer(self.body, site.inst));
        (self.optimized && !access.volatile && space != site.facts.space).then_some(space)
    }

    fn answer(
        &self,
        known: &mut Answers,
        site: &Site,
        inferred: Option<AddrSpace>,
        lowering: Option<(AtomicTarget, AtomicLowering)>,
    ) -> Rc<Answer> {
        // An old intrinsic always gave its instruction, whatever the attribute said.
        let compared = site.facts.unsafe_attribute && self.is_verbatim(self.original(site));
        // Unlike LLVM 22's, LLVM 19's `llc` inferred address spaces itself.
        let in_llvm_19 =
            compared.then(|| site.facts.in_space(inferred.unwrap_or(site.facts.space)));
        match lowering {
            _ if site.is_newer_than_llvm_22() => Answer::NotModelled(Gap::NewOperation).into(),
            None => Answer::NotModelled(Gap::UnknownGpu).into(),
            Some((target, lowering)) => {
                known.to(Question { facts: site.facts, lowering, target, in_llvm_19 })
            }
        }
    }

    fn atomic(
        &self,
        site: &Site,
        kind: AtomicKind,
        answers: &[&Answer],
        circumstances: Circumstances,
    ) -> Atomic {
        let (input, inst) = (self.input, self.original(site));
        let groups =
            group(answers.iter().copied().zip(self.gpus.iter().map(|&gpu| gpu.to_owned())));
        let editable = self.is_verbatim(inst) && !circumstances.moved_by_sanitizer;
        let scope =
            self.written[inst].op.access().map_or("", |(access, _)| input.scope_name(access.scope));
        Atomic {
            operation: match site.facts.operation {
                Operation::Rmw(op) => op.keyword().into(),
                _ => "cmpxchg".into(),
            },
            value_type: input.types.spell(value_type(input, self.function, self.written, inst)),
            address_space: reason::space_name(self.written_space(inst)),
            scope: if scope.is_empty() { "system" } else { scope }.into(),
            result_used: site.facts.result_used,
            verdicts: groups
                .into_iter()
                .map(|(answer, gpus)| self.verdict(site, answer, gpus, editable))
                .collect(),
            remarks: remarks(self.lowered, self.body, site, circumstances),
            ..self.unexplained(inst, kind)
        }
    }

    fn verdict(
        &self,
        site: &Site,
        answer: &Answer,
        gpus: Vec<String>,
        editable: bool,
    ) -> AtomicVerdict {
        let (mut outcome, instructions) = answer.outcome();
        if site.facts.operation == Operation::CmpXchg && matches!(outcome, AtomicOutcome::Native) {
            outcome = AtomicOutcome::CasLoop;
        }
        let changes = match answer {
            Answer::Modelled(modelled) if editable => modelled.fixes.as_slice(),
            _ => &[],
        };
        let span = self.body[site.inst].origin.span();
        let mut fixes =
            changes.iter().map(|changes| fixes::fix(changes, self.editor.edits(span, changes)));
        AtomicVerdict {
            reason: reason::reason(&site.facts, answer, &gpus),
            gpus,
            outcome,
            instructions,
            fix: fixes.next(),
            other_fixes: fixes.collect(),
            llvm19: answer.llvm19(),
        }
    }

    fn intrinsic(&self, inst: InstId) -> Option<Atomic> {
        let operation = intrinsic_operation(self.input, self.written, inst)?;
        let verdict = AtomicVerdict {
            gpus: self.gpus.iter().map(|&gpu| gpu.into()).collect(),
            outcome: AtomicOutcome::NotModelled,
            instructions: Vec::new(),
            reason: reason::gap(Gap::Intrinsic, &[]),
            fix: None,
            other_fixes: Vec::new(),
            llvm19: None,
        };
        Some(Atomic {
            operation: String::from_utf8_lossy(operation).into(),
            value_type: self.input.types.spell(self.written[inst].ty),
            verdicts: vec![verdict],
            ..self.unexplained(inst, AtomicKind::Intrinsic)
        })
    }

    /// An entry that says only where the instruction is.
    fn unexplained(&self, inst: InstId, kind: AtomicKind) -> Atomic {
        let (line, column) = position(&self.input.source, self.written[inst].origin.span());
        let location = self
            .written
            .attachment(inst, MdKind::DBG)
            .and_then(|node| debug_location(self.input, node));
        Atomic {
            function: self.input.globals[self.function].name.plain().into(),
            display_name: self.display_name.into(),
            line,
            column,
            source: location.map(|(file, line)| SourceLocation { file, line }),
            kind,
            operation: String::new(),
            value_type: String::new(),
            address_space: String::new(),
            scope: String::new(),
            result_used: false,
            verdicts: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// The input's instruction for a site; no pass before the expansion adds an atomic.
    fn original(&self, site: &Site) -> InstId {
        self.written_at[&self.body[site.inst].origin.span().start]
    }

    /// Whether the text spells out this very instruction, rather than an old intrinsic.
    fn is_verbatim(&self, inst: InstId) -> bool {
        matches!(self.written[inst].origin, Origin::Source(_))
    }

    fn written_space(&self, inst: InstId) -> AddrSpace {
        let ty = self.input.type_of(self.function, pointer(self.written, inst));
        self.input.types.address_space(ty).unwrap_or(AddrSpace::FLAT)
    }
}

fn pointer(body: &Body, access: InstId) -> Value {
    body.operands(access)[usize::from(matches!(body[access].op, Op::Store(_)))]
}

/// The name, after `llvm.amdgcn.`, of the atomic intrinsic that an instruction calls.
fn intrinsic_operation<'m>(module: &'m Module, body: &Body, inst: InstId) -> Option<&'m [u8]> {
    let name =
        module.globals[module.callee(body, inst)?].name.bytes().strip_prefix(b"llvm.amdgcn.")?;
    let mut words = name.split(|&byte| byte == b'.');
    (words.clone().any(|word| word == b"atomic") && !words.any(|word| word == b"load"))
        .then_some(name)
}

fn gpu_entry(atomic: &Atomic, answer: &Answer) -> GpuAtomic {
    let (outcome, instructions) = answer.outcome();
    GpuAtomic {
        function: atomic.function.clone(),
        line: atomic.line,
        outcome,
        instructions,
        cas_loop: outcome == AtomicOutcome::CasLoop,
    }
}
