//! Picks out of an answer the facts that decided it, and what else is worth saying.

use crate::report::model::AddressCheck;
use crate::report::model::DenormalWaiver;
use crate::report::model::Expansion;
use crate::report::model::NoFix;
use crate::report::model::Note;
use crate::report::model::PathEnd;
use crate::report::model::Reason;
use crate::report::model::Remark;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::{ClangPromises, FloatPermit};
use ldscope_ir::{Body, Module, RmwOp};
use ldscope_llc::passes::atomic::answer::{Modelled, Prospect};
use ldscope_llc::passes::atomic::decide::Permit;
use ldscope_llc::passes::atomic::facts::{Form, Operation};
use ldscope_llc::passes::atomic::lowering::{End, Rewrite};
use ldscope_llc::passes::atomic::select::{Failure, Mechanism};
use ldscope_llc::passes::atomic::site::{Site, attachment};

/// What LLVM's bitcode reader makes of the old attribute, and no pass reads.
const UNREAD_METADATA: [&str; 2] =
    ["amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access"];

pub fn reason(site: &Site, modelled: &Modelled) -> Reason {
    let (llvm, path) = (modelled.llvm, modelled.lowering.main_path());
    let is_loop = match &modelled.selection {
        Ok(selection) => selection.outcome == Mechanism::Loop,
        Err(Failure::NoPattern) if path.facts.form == Form::BufferIntrinsic => {
            return Reason::NoBufferInstruction {
                llvm,
                only_for_result: modelled.native_without_result,
            };
        }
        &Err(failure) => return Reason::Fails { failure, llvm, space: path.facts.space },
    };
    match site.facts.operation {
        _ if site.context.retry.is_some() => Reason::Handwritten,
        Operation::Fence if !is_loop => Reason::Fence,
        Operation::CmpXchg | Operation::Load | Operation::Store if !is_loop => Reason::NeedsNoLoop,
        _ => Reason::Expanded(expansion(site, modelled, is_loop)),
    }
}

fn expansion(site: &Site, modelled: &Modelled, is_loop: bool) -> Expansion {
    let (lowering, path) = (&modelled.lowering, modelled.lowering.main_path());
    let (later, check) = match &lowering.end {
        End::Checked { why, lds, rest } => {
            let is_avoidable = modelled.checks_are_avoidable;
            (
                &rest.rewrites[..],
                Some(AddressCheck { why: *why, has_lds_branch: lds.is_some(), is_avoidable }),
            )
        }
        _ => (&[][..], None),
    };
    let shows = |rewrite: &&Rewrite| !matches!(rewrite, Rewrite::ToInteger | Rewrite::Infer(_));
    Expansion {
        llvm: modelled.llvm,
        rewrites: lowering.rewrites.iter().chain(later).filter(shows).copied().collect(),
        end: match path.end {
            End::Plain => Some(PathEnd::Plain),
            End::Kept(_) if path.facts.operation == Operation::Load => None,
            End::Kept(permit) => Some(PathEnd::Kept(permit, denormal_waiver(modelled))),
            End::Loop(blocker) => Some(PathEnd::Loop(blocker, path.facts.space)),
            End::Checked { .. } | End::Refused(_) => None,
        },
        no_fix: (is_loop && modelled.fixes.is_empty()).then(|| NoFix {
            native_on: modelled.native_on.clone(),
            only_for_result: modelled.native_without_result,
            is_float_subtraction: site.facts.is(RmwOp::FSub),
        }),
        check,
        may_crash: modelled.is_unfinished && is_loop,
    }
}

fn denormal_waiver(modelled: &Modelled) -> Option<DenormalWaiver> {
    let facts = modelled.lowering.facts;
    modelled.flushes_denormals.then_some(match modelled.lowering.end {
        End::Kept(Permit::Intrinsic) => DenormalWaiver::Intrinsic,
        _ if facts.promises.ignore_denormals => DenormalWaiver::Metadata,
        _ if facts.flushes_denormals => DenormalWaiver::FunctionMode,
        _ => DenormalWaiver::UnsafeAttribute,
    })
}

pub fn note(site: &Site, modelled: &Modelled, rules: &Rules) -> Option<Note> {
    match (modelled.selection.as_ref().ok()?.outcome, site.context.retry) {
        (Mechanism::Native, _) if modelled.is_unguarded => Some(Note::Unguarded(modelled.llvm)),
        (Mechanism::Native, _) => {
            let (end, promises) = (&modelled.lowering.main_path().end, site.facts.promises);
            // Clang's defaults come as a pair.
            let is_default = promises.no_fine_grained
                && promises.no_remote
                && rules.atomics.clang == ClangPromises::Attribute;
            matches!(end, End::Kept(Permit::NoFineGrained | Permit::NoRemote))
                .then_some(if is_default { Note::PromisedByDefault } else { Note::Promised })
        }
        (Mechanism::Loop, Some(retry)) => Some(Note::Replacement {
            builtin: modelled.builtin.clone(),
            may_be_minimum: retry.may_be_minimum,
        }),
        (Mechanism::Loop, None) => {
            modelled.packed.clone().filter(|it| *it != Prospect::Loop).map(Note::Packed)
        }
        (Mechanism::Plain, _) => None,
    }
}

pub fn remarks(module: &Module, body: &Body, site: &Site, rules: &Rules) -> Vec<Remark> {
    let facts = &site.facts;
    let is_ignored = rules.atomics.float_permit == FloatPermit::Metadata
        && facts.unsafe_attribute
        && facts.space.may_be_remote()
        && facts.is_float();
    let unread = UNREAD_METADATA
        .into_iter()
        .filter(|kind| attachment(module, body, site.inst, kind).is_some());
    let mut remarks = Vec::from_iter(site.context.inferred.map(Remark::Inferred));
    remarks.extend(is_ignored.then_some(Remark::AttributeIgnored));
    remarks.extend(unread.map(Remark::UnreadMetadata));
    remarks
}
