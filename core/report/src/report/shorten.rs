//! The array to shorten for a kernel's next step of occupancy, found by packing its frame again.
//!
//! Bytes cut from an array can come back as padding. With `a[1000]` before a 16-aligned `b`, cutting
//! 8 bytes from `a` saves 16, and cutting 7 saves none.

use crate::report::model::Name;
use crate::report::model::Shortening;
use crate::report::model::Usage;
use crate::report::places::Places;
use ldscope_gpu::Target;
use ldscope_ir::{GlobalId, Type};
use ldscope_llc::passes::lds::Frame;
use ldscope_llc::pipeline::Lowered;
use ldscope_llc::resources::frame::FinalFrame;
use ldscope_llc::resources::promotion::PrivateArrays;
use std::cmp::Reverse;
/// Lengths tried after the one that would do if there were no padding.
const MOST_TRIES: usize = 64;

pub struct Shortener<'a> {
    pub places: &'a Places<'a>,
    pub lowered: Lowered<'a>,
    pub frame: &'a Frame,
    pub finished: &'a FinalFrame,
    pub arrays: Option<&'a PrivateArrays>,
}

impl Shortener<'_> {
    /// Names the largest array, and makes the step's saving the bytes that it loses.
    pub fn advise(&self, usages: &mut [Usage]) {
        let Some((variable, length, stride)) = self.largest_array() else { return };
        let mut known = Vec::new();
        for usage in usages {
            let (target, bytes) = (usage.target, usage.lds_bytes);
            let Some(step) = usage.next_step.as_mut().filter(|step| step.save_bytes > 0) else {
                continue;
            };
            let size = |length: u64| self.size_with(variable, length * stride, target);
            let search = || {
                let (most, longest) = (
                    bytes.checked_sub(step.save_bytes)?,
                    length.checked_sub(step.save_bytes.div_ceil(stride))?,
                );
                // Compiled code may not have the frame that the IR explains.
                (size(length) == bytes).then_some(())?;
                (1..=longest).rev().take(MOST_TRIES).find(|&length| size(length) <= most)
            };
            // Only private arrays make the packing depend on the GPU.
            let question = (bytes, step.save_bytes, self.arrays.map(|_| target));
            let answer = known
                .iter()
                .find(|(asked, _)| *asked == question)
                .map_or_else(search, |&(_, it)| it);
            known.push((question, answer));
            if let Some(new_length) = answer {
                step.save_bytes = (length - new_length) * stride;
                let Name { symbol: variable, display: display_name } = self.places.names(variable);
                usage.shortening =
                    Some(Box::new(Shortening { variable, display_name, length, new_length }));
            }
        }
    }

    /// With its outermost dimension, and the bytes of one step in that.
    fn largest_array(&self) -> Option<(GlobalId, u64, u64)> {
        let module = self.lowered.before;
        let shared =
            self.lowered.plan.module_struct.as_ref().filter(|_| self.frame.has_module_struct);
        let structs = shared.into_iter().chain(self.frame.own.as_ref().map(|(_, own)| own));
        let arrays = structs.flat_map(|it| &it.fields).filter_map(|field| {
            match module.types[module.globals[field.variable].value_ty] {
                Type::Array { len: len @ 2.., .. } => Some((field.variable, len, field.size / len)),
                _ => None,
            }
        });
        arrays.min_by_key(|&(_, length, stride)| Reverse(length * stride))
    }

    fn size_with(&self, variable: GlobalId, bytes: u64, target: Target) -> u64 {
        let shared = self.lowered.plan.module_struct.as_ref();
        let claimed = self.frame.size_with(self.lowered.before, shared, variable, bytes);
        let size = self.finished.size_after(self.lowered.module, claimed);
        self.arrays
            .map_or(size, |it| it.lds_bytes(&it.compiled_for(target), size, self.finished.size))
    }
}
