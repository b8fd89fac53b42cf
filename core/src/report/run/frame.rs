//! Where each variable lies in a workgroup's LDS.
//!
//! The module runs as it is before LDS lowering, with each variable at the address that lowering
//! and code generation give it. So banks are right, and each variable keeps its own bounds.

use cranelift_entity::EntityRef;

use crate::analysis::variables::{is_dynamic, size_of};
use crate::ir::GlobalId;
use crate::limits::MAX_RUN_LDS_BYTES;
use crate::options::Abi;
use crate::pipeline::Compilation;
use crate::resources::frame::{FinalFrame, absolute_address};
use crate::resources::mentions::LdsMentions;
use crate::run::event::{LdsVariable, Owner};

/// What a pointer argument's LDS is aligned to.
const ARGUMENT_ALIGN: u64 = 16;

pub struct Frame {
    /// By rising address.
    pub variables: Vec<LdsVariable>,
    pub static_bytes: u32,
    /// `None` if the kernel uses no launch-time LDS.
    pub dynamic_bytes: Option<u32>,
    pub dynamic_is_made_up: bool,
}

/// What the launch adds.
pub struct Dynamic<'a> {
    pub given: Option<u64>,
    /// Each pointer argument, with its own size if that is given.
    pub arguments: &'a [(u32, Option<u64>)],
    /// The most LDS that a workgroup may have.
    pub limit: u64,
}

impl Frame {
    /// Fails with the bytes needed if they are past the limit of a run.
    pub fn of(
        compilation: &Compilation,
        kernel: GlobalId,
        abi: Abi,
        dynamic: &Dynamic,
    ) -> Result<Self, u64> {
        let lowered = compilation.lowered();
        let finished =
            FinalFrame::new(lowered.module, &LdsMentions::new(lowered.module), kernel, abi);
        let position = lowered.reach.kernels.iter().position(|reach| reach.kernel == kernel);
        let reached = position
            .iter()
            .map(|&at| &lowered.reach.kernels[at])
            .flat_map(|it| it.direct.iter().chain(&it.indirect));
        let mut placed: Vec<_> = finished.fixed.iter().chain(&finished.placed).copied().collect();
        placed.extend(
            reached.clone().filter_map(|&it| Some((it, absolute_address(lowered.before, it)?))),
        );
        if let Some(frame) = position.and_then(|at| lowered.plan.frames.get(at)) {
            let shared = lowered
                .plan
                .module_struct
                .iter()
                .filter(|_| frame.has_module_struct)
                .map(|it| (0, it));
            for (start, layout) in shared.chain(frame.own.iter().map(|(start, own)| (*start, own)))
            {
                placed.extend(
                    layout.fields.iter().map(|field| (field.variable, start + field.offset)),
                );
            }
        }
        let mut end = finished.size;
        for &variable in &finished.left_to_linker {
            placed.push((variable, lowered.module.alignment(variable).round_up(end)));
            end = placed[placed.len() - 1].1 + size_of(lowered.module, variable);
        }
        let is_own = |variable: GlobalId| variable.index() < lowered.before.globals.len();
        placed.retain(|&(variable, _)| is_own(variable) && !is_dynamic(lowered.before, variable));
        let mut spans: Vec<_> = placed
            .iter()
            .map(|&(it, at)| (Owner::Global(it), at, size_of(lowered.before, it), false))
            .collect();
        end = spans.iter().fold(end, |end, &(_, at, size, _)| end.max(at + size));

        let mut arrays: Vec<_> = reached.chain(&finished.dynamic).copied().collect();
        arrays.retain(|&variable| is_own(variable) && is_dynamic(lowered.before, variable));
        let (input, input_reach) = compilation.unlowered();
        let sanitized = input_reach
            .kernels
            .iter()
            .filter(|it| it.kernel == kernel)
            .flat_map(|it| it.direct.iter().chain(&it.indirect));
        let has_array = !arrays.is_empty() || sanitized.clone().any(|&it| is_dynamic(input, it));

        // Launch-time LDS goes to the arguments that have a size, then in equal shares to the others.
        let sized = dynamic
            .arguments
            .iter()
            .filter_map(|it| it.1)
            .map(|size| size.min(1 << 32).next_multiple_of(ARGUMENT_ALIGN))
            .sum();
        let sharers = dynamic.arguments.iter().filter(|it| it.1.is_none()).count() as u64;
        let is_made_up = dynamic.given.is_none() && (has_array || sharers > 0);
        let total = match dynamic.given {
            _ if !has_array && sharers == 0 => sized,
            Some(given) => given.min(1 << 40).max(sized),
            None => dynamic.limit.saturating_sub(end).max(sized),
        };
        spans.extend(arrays.iter().map(|&it| (Owner::Global(it), end, total, is_made_up)));
        let (share, mut next) = ((total - sized) / sharers.max(1), end);
        for &(index, size) in dynamic.arguments {
            let (start, share) = (
                next.next_multiple_of(ARGUMENT_ALIGN),
                if sharers > 1 { share & !(ARGUMENT_ALIGN - 1) } else { share },
            );
            spans.push((
                Owner::Argument(index),
                start,
                size.unwrap_or(share),
                size.is_none() && (is_made_up || sharers > 1),
            ));
            next = start + size.unwrap_or(share).min(1 << 40);
        }
        let all = next.max(end + total);
        if all > MAX_RUN_LDS_BYTES {
            return Err(all);
        }
        let variable = |(owner, address, size, size_is_made_up)| LdsVariable {
            owner,
            address: address as u32,
            size: size as u32,
            size_is_made_up,
        };
        let mut variables: Vec<_> = spans.into_iter().map(variable).collect();
        variables.sort_by_key(|it| (it.address, it.owner));
        variables.dedup();
        let dynamic_bytes =
            (has_array || !dynamic.arguments.is_empty()).then_some((all - end) as u32);
        Ok(Self {
            variables,
            static_bytes: end as u32,
            dynamic_bytes,
            dynamic_is_made_up: is_made_up,
        })
    }

    pub fn bytes(&self) -> u32 {
        self.static_bytes + self.dynamic_bytes.unwrap_or(0)
    }
}
